package hunt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// What stands in a command's arguments for its input and its output, and the names of those files.
const (
	InputMark, OutputMark = "{}", "{out}"
	InputName, OutputName = "failure.xmi", "output.xmi"
)

// A Command is a program to test. Without the marks it reads standard input and writes standard output.
type Command struct {
	Args []string
	// Match, if set, picks the exits that are failures by their output, and makes them all alike.
	Match *regexp.Regexp
	// Judge, if set, is given the output of a run that succeeded.
	Judge func(path string) (*Failure, error)
}

// Mentions reports whether an argument holds the mark.
func (c *Command) Mentions(mark string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, mark) })
}

// ArgsFor returns the arguments with the marks replaced.
func (c *Command) ArgsFor(input, output string) []string {
	marks, args := strings.NewReplacer(InputMark, input, OutputMark, output), slices.Clone(c.Args)
	for i, arg := range args {
		args[i] = marks.Replace(arg)
	}
	return args
}

// Subject returns a subject that keeps its files in a folder of its own.
func (c *Command) Subject(mm *meta.Metamodel, dir string) Subject {
	writer, input, output := xmi.NewWriter(mm, xmi.WriteOptions{Dir: dir}), filepath.Join(dir, InputName), filepath.Join(dir, OutputName)
	var data []byte
	return func(ctx context.Context, m *model.Model, limit time.Duration) (*Failure, error) {
		data = writer.Append(data[:0], m)
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700), os.WriteFile(input, data, 0o600)); err != nil {
			return nil, err
		}
		failure, err := c.run(ctx, data, input, output, limit)
		if failure == nil {
			return nil, err
		}
		// The folder differs from run to run, and is gone when the user reads this.
		failure.Output = strings.ReplaceAll(failure.Output, dir+string(filepath.Separator), "")
		if failure.Kind != Exit {
			return failure, nil
		}
		if c.Match != nil && !c.Match.MatchString(failure.Output) {
			return nil, nil
		} else if c.Match != nil {
			failure.Causes = []string{"match"}
			return failure, nil
		}
		told := strings.NewReplacer(InputName, "", OutputName, "").Replace(failure.Output)
		failure.Causes, failure.headline, failure.texts = []string{failure.Summary + siteOf(told)}, wordsOf(headlineOf(told)), textsOf(m)
		return failure, nil
	}
}

func (c *Command) run(ctx context.Context, data []byte, input, output string, limit time.Duration) (*Failure, error) {
	const (
		cannotRun, notFound = 126, 127 // as POSIX has shells, env and the like exit
		drain               = 100 * time.Millisecond
	)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	args := c.ArgsFor(input, output)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	var stdout, stderr excerpt
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, drain
	if !c.Mentions(InputMark) {
		cmd.Stdin = bytes.NewReader(data)
	}
	if c.Judge != nil && !c.Mentions(OutputMark) {
		file, err := os.Create(output)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		cmd.Stdout = file
	}
	err := runWithDescendants(cmd)
	printed := cmp.Or(stderr.String(), stdout.String())
	switch state := cmd.ProcessState; {
	case (state == nil || !state.Success()) && ctx.Err() != nil:
		return TimedOut(limit, printed), nil
	case state == nil:
		return nil, cannotStart(args[0], err)
	case !state.Success():
		failure := &Failure{Kind: Exit, Summary: state.String(), Output: printed}
		if code := state.ExitCode(); code == cannotRun || code == notFound {
			failure.unstarted = diag.New(diag.Pos{}, "hunt/no-program", "%s could not run its program (%v): %s", args[0], state, headlineOf(printed))
		}
		return failure, nil
	case c.Judge != nil:
		return c.Judge(output)
	}
	return nil, nil
}

func cannotStart(program string, err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err
	} else if start, ok := errors.AsType[*fs.PathError](err); ok {
		err = start.Err
	}
	return diag.New(diag.Pos{}, "hunt/no-program", "cannot run %s: %v", program, err)
}

// An excerpt keeps the start and the end of a stream, so that a program that prints for ever does no harm.
type excerpt struct {
	head, tail []byte
	cut        bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	const kept = 16 << 10
	n := min(len(p), kept-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if len(e.tail) > kept {
		e.tail, e.cut = e.tail[:copy(e.tail, e.tail[len(e.tail)-kept:])], true
	}
	return len(p), nil
}

func (e *excerpt) String() string {
	if e.cut {
		return string(e.head) + "\n...\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}
