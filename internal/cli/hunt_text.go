package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/hunt"
)

func passedText(r *modelsmith.HuntResult, flags *huntFlags) string {
	text := fmt.Sprintf("no failure in %s of %d to %d objects", plural(r.Tried, "model"), r.Smallest, r.Largest)
	if r.Smallest == r.Largest {
		text = fmt.Sprintf("no failure in %s of %s", plural(r.Tried, "model"), plural(r.Largest, "object"))
	}
	if flags.target == "" && len(flags.targetOCL) == 0 {
		text += "; outputs were not checked, which --target does"
	}
	return text + "\n"
}

func failureText(r *modelsmith.HuntResult, s style) string {
	const mostDiagnostics, mostObjects = 5, 30
	f := r.Failure
	text := fmt.Sprintf("%smodel %d fails: %s%s\n", s.bold, r.Tried, printable(f.Summary), s.reset) + indented(ends(f.Output), "  ")
	for _, d := range f.Diagnostics[:min(len(f.Diagnostics), mostDiagnostics)] {
		text += indented(render(d, style{}), "  ")
	}
	if more := len(f.Diagnostics) - mostDiagnostics; more > 0 {
		text += fmt.Sprintf("  and %d more\n", more)
	}
	shrunk := fmt.Sprintf("shrunk from %d to %s in %s", f.FirstSize, plural(f.Model.Size(), "object"), plural(f.ShrinkRuns, "run"))
	if f.FirstSize == f.Model.Size() {
		shrunk = fmt.Sprintf("simplified in %s, and still of %s", plural(f.ShrinkRuns, "run"), plural(f.FirstSize, "object"))
	}
	text += map[string]string{
		"minimal":     shrunk,
		"out of runs": shrunk + ", which is all that --shrink-runs allows",
		"interrupted": shrunk + ", until interrupted",
		"flaky":       "not shrunk, since it did not fail in the same way a second time; if runs disturb each other, try --jobs 1",
	}[f.Shrinking] + "\n"
	if f.Model.Size() <= mostObjects {
		text += indented(f.Model.Sketch(), "  ")
	}
	return text + "saved as " + printable(f.File) + "\n"
}

// ends returns the first and last lines of an output, where errors are told.
func ends(output string) string {
	const kept, width = 8, 200
	lines := strings.Split(strings.ReplaceAll(strings.TrimRight(output, "\r\n"), "\r\n", "\n"), "\n")
	if len(lines) > 2*kept+1 {
		lines = slices.Concat(lines[:kept], []string{"..."}, lines[len(lines)-kept:])
	}
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.*s", width, line)
	}
	return strings.Join(lines, "\n")
}

// replay returns the line for a POSIX shell that shows a saved failure again.
func (f *huntFlags) replay(subject modelsmith.Subject, failure *modelsmith.Failure) string {
	input, checks := failure.File, failure.Kind == string(hunt.InvalidOutput)
	if strings.HasPrefix(input, "-") {
		input = "./" + input
	}
	output, target, line := strings.TrimSuffix(input, ".xmi")+".out.xmi", f.target, ""
	if t, ok := subject.(*modelsmith.TransformationUnderTest); ok {
		target = t.Target().Info().Files[0]
		line = shellescape.QuoteCommand(slices.Concat([]string{"modelsmith", "run", f.module, input, "-o", output}, f.libraries.args("--lib"), f.metamodelsOf(t).args("--mm"), repeated("--path", f.path)))
	} else {
		command := hunt.Command{Args: f.program.Args}
		if line = shellescape.QuoteCommand(command.ArgsFor(input, output)); !command.Mentions(hunt.InputMark) {
			line += " < " + shellescape.Quote(input)
		}
		if checks && !command.Mentions(hunt.OutputMark) {
			line += " > " + shellescape.Quote(output)
		}
	}
	if checks {
		line += " && " + shellescape.QuoteCommand(slices.Concat([]string{"modelsmith", "validate", target}, f.targetOCL, []string{output}, repeated("--path", f.path)))
	}
	return line
}

func repeated(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// metamodelsOf returns the --mm flags, and that which the first argument stands for.
func (f *huntFlags) metamodelsOf(t *modelsmith.TransformationUnderTest) namedFiles {
	files := namedFiles{}
	if maps.Copy(files, f.metamodels); f.source != "" {
		files[t.Inputs()[0].Metamodel] = f.source
	}
	return files
}

func (n namedFiles) args(flag string) (args []string) {
	for _, name := range slices.Sorted(maps.Keys(n)) {
		args = append(args, flag, name+"="+n[name])
	}
	return args
}
