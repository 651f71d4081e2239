package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
)

// atlFlags are the flags of every command that reads an ATL module.
type atlFlags struct {
	metamodels, libraries namedFiles
	targetOCL             []string
	stderr                func() io.Writer
}

func (f *atlFlags) register(cmd *cobra.Command) {
	f.stderr = cmd.ErrOrStderr
	flags := cmd.Flags()
	flags.Var(&f.metamodels, "mm", "a metamodel of the ATL module, as `Name=FILE` (repeatable)")
	flags.Var(&f.libraries, "lib", "a library of the ATL module, as `Name=FILE` (repeatable)")
	flags.StringArrayVar(&f.targetOCL, "target-ocl", nil, "a Complete OCL `FILE` that the output must satisfy (repeatable)")
}

// load reads a module. A source that is not nil is the metamodel of its first input.
func (f *atlFlags) load(path string, spec *specFlags, sourceOCL []string, source *modelsmith.Spec) (*modelsmith.Transformation, error) {
	t, err := modelsmith.LoadTransformation(path, modelsmith.TransformationOptions{
		Metamodels: f.metamodels, Libraries: f.libraries, Path: spec.path, Skip: spec.skip, NoOCL: spec.noOCL,
		SourceOCL: sourceOCL, TargetOCL: f.targetOCL, Source: source,
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range t.Warnings() {
		warning.Message = "warning: " + warning.Message
		fmt.Fprint(f.stderr(), render(warning, styleFor(f.stderr())))
	}
	return t, nil
}

func isATL(path string) bool { return strings.EqualFold(filepath.Ext(path), ".atl") }

// namedFiles is the value of a flag that is given as Name=FILE. A file's name may hold commas.
type namedFiles map[string]string

func (n *namedFiles) Set(text string) error {
	name, file, _ := strings.Cut(text, "=")
	switch {
	case name == "" || file == "":
		return errors.New("expected Name=FILE, with the name that the module uses")
	case (*n)[name] != "":
		return fmt.Errorf("%s is given twice", name)
	case *n == nil:
		*n = namedFiles{}
	}
	(*n)[name] = file
	return nil
}

func (n *namedFiles) String() string { return "" }

func (n *namedFiles) Type() string { return "Name=FILE" }
