package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/modelsmith-dev/modelsmith"
)

// boundFlags are the flags of every command that searches for models.
type boundFlags struct {
	bounds modelsmith.Bounds
	from   string
}

func (f *boundFlags) register(cmd *cobra.Command, defaultSize string) {
	flags, b := cmd.Flags(), &f.bounds
	f.registerLimits(flags, defaultSize)
	flags.StringVar(&f.from, "from", "", "a partial `MODEL` to complete")
	flags.DurationVar(&b.Timeout, "timeout", 0, "stop if the search for one model takes longer than `D`, such as 30s")
}

// registerLimits adds the flags that say which models are meant.
func (f *boundFlags) registerLimits(flags *pflag.FlagSet, defaultSize string) {
	b := &f.bounds
	flags.Func("size", "objects in a model, roots included: `N` or A..B (default: "+defaultSize+")", func(text string) (err error) {
		b.Size, err = modelsmith.ParseRange(text)
		return err
	})
	flags.Func("count", "instances of a class and its subclasses: `Class=N` or Class=A..B (repeatable)", b.AddCount)
	flags.StringSliceVar(&b.RootClasses, "root", nil, "the `Class` of root objects (repeatable; default: the fewest that reach all)")
	flags.Func("roots", "root objects: `N` or A..B (default: as few as will do)", func(text string) (err error) {
		b.Roots, err = modelsmith.ParseRange(text)
		return err
	})
	flags.StringArrayVar(&b.Where, "where", nil, "a further OCL condition `EXPR`, with self the first root (repeatable)")
}

// onlyOCL refuses a model among the arguments of a command that searches for models.
func (f *specFlags) onlyOCL(cmd *cobra.Command, args []string) error {
	if _, models := f.split(args); len(models) > 0 {
		return usageError(cmd, "%s is no .ocl file; a partial model goes after --from", models[0])
	}
	return nil
}

// read loads the spec, and returns it with the bounds, their partial model read.
func (f *boundFlags) read(inputs *specFlags, args []string) (spec *modelsmith.Spec, bounds modelsmith.Bounds, err error) {
	if spec, _, err = inputs.load(args); err == nil {
		bounds, err = f.of(spec)
	}
	return spec, bounds, err
}

// of returns the bounds, with their partial model read as one of the spec.
func (f *boundFlags) of(spec *modelsmith.Spec) (bounds modelsmith.Bounds, err error) {
	if bounds = f.bounds; f.from != "" {
		bounds.From, err = spec.ReadModel(f.from)
	}
	return bounds, err
}
