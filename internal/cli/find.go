package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
)

type findFlags struct {
	specFlags
	boundFlags
	opts   modelsmith.FindOptions
	output string
}

func (a *app) findCommand() *cobra.Command {
	var flags findFlags
	cmd := &cobra.Command{
		Use:   "find MM [OCL...]",
		Short: "Find the smallest valid model, or say why there is none",
		Long: `Print the smallest valid model that the bounds allow, or write it as XMI. If there is none, name the
invariants, multiplicities and bounds that clash, and the bound to change.

Exits 0 with a model, 1 if there is provably none, and 3 if none was found.`,
		Example: `  modelsmith find library.ecore library.ocl --where 'members->exists(age < 18)'
  modelsmith find library.ecore library.ocl --count Shelf=40 --count Book=150 -o large.xmi
  modelsmith find library.ecore library.ocl --from partial.xmi -o whole.xmi`,
		Args: needsMetamodel,
		RunE: func(cmd *cobra.Command, args []string) error { return a.find(cmd, &flags, args) },
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVarP(&flags.output, "output", "o", "", "write the model to `FILE` as XMI, or by its extension as .od, .svg, .graphml or .dot; - is standard output")
	flags.boundFlags.register(cmd, "the smallest")
	set.Uint64Var(&flags.opts.Seed, "seed", 1, "the same `N` gives the same model")
	set.IntVar(&flags.opts.Attempts, "attempts", modelsmith.DefaultColony().Attempts, "the search at one size starts afresh at most `N` times")
	flags.registerInduced(cmd)
	flags.registerLegend(cmd)
	flags.specFlags.register(cmd)
	return cmd
}

func (a *app) find(cmd *cobra.Command, flags *findFlags, args []string) error {
	if err := flags.onlyOCL(cmd, args); err != nil {
		return err
	}
	if flags.opts.Attempts < 1 {
		return usageError(cmd, "--attempts must be at least 1")
	}
	document := a.stdout
	if flags.output == "-" {
		a.stdout = a.stderr // the XMI is the result, and all else a message
	}
	debug.SetGCPercent(200) // less than for a suite, because one model can be very large
	spec, bounds, err := flags.read(&flags.specFlags, args)
	if err != nil {
		return err
	}
	flags.opts.Bounds = bounds
	bar := startProgress(a.stderr, "models")
	found, err := spec.Find(cmd.Context(), flags.opts)
	bar.stop()
	skipped := spec.Info().Skipped
	switch {
	case err != nil:
		return a.tellVerdict(err, flags.leftOut(skipped))
	case flags.output == "-":
		err = found.WriteXMI(document, modelsmith.WriteOptions{Dir: "."})
	case flags.output != "":
		err = found.WriteFile(flags.output)
	}
	if err != nil {
		return err
	}
	return a.tellFound(found, flags, skipped)
}

func (a *app) tellFound(found *modelsmith.Found, flags *findFlags, skipped []string) error {
	var text, sketch string
	what, smallness := found.Summary()
	notes := "; " + smallness + "\n" + flags.leftOut(skipped) + pictureNotes(found.Picture)
	if flags.output == "" {
		// As comments, the notes can be pasted along with the model.
		for line := range strings.Lines(what + notes) {
			text += "-- " + line
		}
		sketch = found.Sketch()
	} else {
		text = "wrote " + what + " to " + destination(flags.output) + notes
	}
	return a.printResult(struct {
		Verdict       string   `json:"verdict"`
		Objects       int      `json:"objects"`
		Roots         int      `json:"roots"`
		Smallest      bool     `json:"smallest"`
		UndecidedSize int      `json:"undecided_size,omitempty"`
		TimedOut      bool     `json:"timed_out,omitempty"`
		Output        string   `json:"output,omitempty"`
		Sketch        string   `json:"sketch,omitempty"`
		Skipped       []string `json:"skipped,omitempty"`
		NoOCL         bool     `json:"no_ocl,omitempty"`

		Picture *modelsmith.Picture `json:"picture,omitempty"`
	}{"found", found.Size(), found.Roots, found.UndecidedSize == 0, found.UndecidedSize, found.TimedOut, flags.output, sketch, skipped, flags.noOCL, found.Picture}, text+sketch)
}

// destination names what -o stands for.
func destination(output string) string {
	if output == "-" {
		return "standard output"
	}
	return printable(output)
}
