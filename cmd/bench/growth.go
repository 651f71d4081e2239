package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// growthCommands name the inputs of writeGrowthInputs. A number such as 10x grows with them.
const growthCommands = `validate org.ecore org.ocl wide.xmi
validate org.ecore org.ocl deep.xmi
validate org.ecore org.ocl linked.xmi
validate org.ecore org.ocl many
validate big.ecore big.ocl
eval Person.allInstances().knows.age->sum() org.ecore linked.xmi
coverage org.ecore wide.xmi
coverage org.ecore deep.xmi
coverage org.ecore linked.xmi
coverage org.ecore many
generate org.ecore org.ocl --size 100x -o OUT
generate org.ecore org.ocl -n 30x -o OUT
generate big.ecore -o OUT
generate big.ecore big.ocl -o OUT
find org.ecore org.ocl --size 1000x -o OUT.xmi
find org.ecore org.ocl --from wide.xmi -o OUT.xmi
find big.ecore big.ocl --size 30x -o OUT.xmi
lint big.ecore big.ocl
test org.mtest
consistent org.ecore wide.xmi
consistent org.ecore linked.xmi
run copy.atl wide.xmi -o OUT.xmi
run copy.atl deep.xmi -o OUT.xmi
run copy.atl linked.xmi -o OUT.xmi
mutate copy.atl many
hunt org.ecore org.ocl copy.atl -n 100x -o OUT
draw big.ecore -o OUT.svg
draw org.ecore small.xmi -o OUT.svg
export ecore big.ecore -o OUT.ecore
export ocl big.ecore big.ocl -o OUT.ocl
export alloy big.ecore big.ocl -o OUT.als
export java big.ecore big.ocl -o OUT
export go big.ecore big.ocl -o OUT`

// growth times each command on inputs of the usual size, and of 10 and 100 times that.
func (b *bench) growth() error {
	home, scales := cmp.Or(b.growthInputs, b.freshFolder()), []int{1, 10, 100}
	for _, times := range scales {
		if err := writeGrowthInputs(filepath.Join(home, strconv.Itoa(times)), times); err != nil {
			return err
		}
	}
	b.table("Growth: whole process, single runs", "Command", "1×", "10×", "100×", "Processor time at 100×", "Peak memory at 100×")
	for command := range strings.SplitSeq(growthCommands, "\n") {
		if !strings.Contains(command, b.growthOnly) {
			continue
		}
		cells := []string{"`" + command + "`"}
		var o outcome
		for _, times := range scales {
			var err error
			if o, err = b.execute(b.grown(command, filepath.Join(home, strconv.Itoa(times)), times), io.Discard); b.ctx.Err() != nil {
				return err
			}
			cells = append(cells, growthCell(o, err))
		}
		b.row(append(cells, milliseconds(o.processor), megabytes(o.peakBytes))...)
	}
	return nil
}

func growthCell(o outcome, err error) string {
	switch {
	case err != nil:
		return "did not finish"
	case o.status != 0:
		return fmt.Sprintf("%s, exit %d", milliseconds(o.elapsed), o.status)
	}
	return milliseconds(o.elapsed)
}

// grown returns a command's arguments for the inputs in dir.
func (b *bench) grown(command, dir string, times int) []string {
	args, isInput := strings.Fields(command), regexp.MustCompile(`^(\w+\.\w+|many)$`)
	for i, arg := range args {
		if usual, err := strconv.Atoi(strings.TrimSuffix(arg, "x")); err == nil && strings.HasSuffix(arg, "x") {
			args[i] = strconv.Itoa(usual * times)
		} else if extension, isOutput := strings.CutPrefix(arg, "OUT"); isOutput {
			args[i] = b.freshFolder() + extension
		} else if isInput.MatchString(arg) {
			args[i] = filepath.Join(dir, arg)
		}
	}
	return append([]string{b.binary}, args...)
}
