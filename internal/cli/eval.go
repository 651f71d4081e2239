package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
)

func (a *app) evalCommand() *cobra.Command {
	var flags specFlags
	cmd := &cobra.Command{
		Use:   "eval EXPR [MM [OCL...] MODEL]",
		Short: "Print the value of an OCL expression",
		Long: `Print the value of an OCL expression as an OCL literal, with self the model's first root.

Exits 0 whatever the value, null and invalid included; 2 if the expression does not
compile; and 3 if it passes a limit or calls something that OCL does not define.`,
		Example: `  modelsmith eval 'Set{1..5}->select(n | n.mod(2) = 1)'
  modelsmith eval 'books->reject(available).title' library.ecore rules.ocl town.xmi`,
		DisableFlagParsing: true, // -1 is an expression
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := parseBesideMinus(cmd, args)
			switch help, _ := cmd.Flags().GetBool("help"); {
			case err != nil:
				return usageError(cmd, "%v", err)
			case help:
				return cmd.Help()
			case len(args) == 0:
				return usageError(cmd, "give an expression")
			}
			return a.eval(cmd, &flags, args[0], args[1:])
		},
	}
	flags.register(cmd)
	return cmd
}

// parseBesideMinus parses the flags, of which only -h has a single dash, and returns the arguments.
func parseBesideMinus(cmd *cobra.Command, args []string) ([]string, error) {
	const guard = "\x00" // no argument can hold it
	guarded := make([]string, len(args))
	for i, arg := range args {
		if guarded[i] = arg; strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && arg != "-h" {
			guarded[i] = guard + arg
		}
	}
	err := cmd.Flags().Parse(guarded)
	args = cmd.Flags().Args()
	for i := range args {
		args[i] = strings.TrimPrefix(args[i], guard)
	}
	return args, err
}

type evaluation struct {
	modelsmith.Value
	Skipped []string `json:"skipped,omitempty"`
	NoOCL   bool     `json:"no_ocl,omitempty"`
}

func (a *app) eval(cmd *cobra.Command, flags *specFlags, expression string, inputs []string) error {
	result, evaluate := evaluation{NoOCL: flags.noOCL}, modelsmith.Eval
	if len(inputs) > 0 {
		spec, models, err := flags.load(inputs)
		if err != nil {
			return err
		}
		if evaluate, err = evaluator(cmd, spec, models); err != nil {
			return err
		}
		result.Skipped = spec.Info().Skipped
	}
	var err error
	switch result.Value, err = evaluate(cmd.Context(), expression); {
	case errors.Is(err, modelsmith.ErrUndecided):
		return exit(exitUndecided, err)
	case err != nil:
		return err
	case a.json:
		return a.printJSON(result)
	}
	fmt.Fprint(a.stderr, flags.leftOut(result.Skipped))
	_, err = fmt.Fprintln(a.stdout, printable(result.Literal))
	return err
}

func evaluator(cmd *cobra.Command, spec *modelsmith.Spec, paths []string) (func(context.Context, string) (modelsmith.Value, error), error) {
	files, err := spec.ModelFiles(paths...)
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0:
		return spec.Eval, nil
	case len(files) > 1:
		return nil, usageError(cmd, "name one model, not %d", len(files))
	}
	m, err := spec.ReadModel(files[0])
	if err != nil {
		return nil, err
	}
	return m.Eval, nil
}
