package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// alloyFlags are the flags of export that only alloy takes.
type alloyFlags struct {
	boundFlags
	bits int
	own  *pflag.FlagSet
}

func (f *alloyFlags) register(cmd *cobra.Command) {
	f.own = pflag.NewFlagSet("alloy", pflag.ContinueOnError)
	f.registerLimits(f.own, "up to a few more than the least")
	f.own.IntVar(&f.bits, "bits", 0, "give integers `N` bits (default: as many as the constants and sums need)")
	f.own.VisitAll(func(flag *pflag.Flag) { flag.Usage = "alloy: " + flag.Usage })
	cmd.Flags().AddFlagSet(f.own)
}

// suits refuses these flags beside another format.
func (f *alloyFlags) suits(cmd *cobra.Command, format string) (err error) {
	f.own.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && format != "alloy" {
			err = usageError(cmd, "--%s is for export alloy, and not %s", flag.Name, format)
		}
	})
	return err
}

func (a *app) exportAlloy(flags *exportFlags, args []string) error {
	spec, bounds, err := flags.alloy.read(&flags.specFlags, args)
	if err != nil {
		return err
	}
	module, err := spec.Alloy(modelsmith.AlloyOptions{Bounds: bounds, Bits: flags.alloy.bits})
	if err != nil {
		return err
	}
	if flags.output == "-" {
		_, err = a.stdout.Write(module.Text)
	} else {
		err = module.WriteFile(flags.output)
	}
	switch {
	case err != nil:
	case a.json:
		err = a.printJSON(struct {
			Format    string              `json:"format"`
			File      string              `json:"file"`
			Metamodel modelsmith.SpecInfo `json:"metamodel"`
			*modelsmith.AlloyModule
		}{"alloy", flags.output, spec.Info(), module})
	case flags.output == "-":
		err = a.describeAlloy(a.stderr, "the module", module)
	default:
		err = a.describeAlloy(a.stdout, flags.output, module)
	}
	if err == nil && len(module.LeftOut) > 0 {
		return exit(exitUndecided, nil)
	}
	return err
}

func (a *app) describeAlloy(w io.Writer, file string, m *modelsmith.AlloyModule) error {
	a.printDiagnostics(m.LeftOut)
	var text strings.Builder
	fmt.Fprintf(&text, "wrote %s: %s over up to %s, with integers of %d bits\n",
		printable(file), diag.Count(len(m.Commands), "command"), diag.Count(m.Objects, "object"), m.Bits)
	if len(m.Approximated) > 0 {
		text.WriteString("approximated:\n")
	}
	for _, d := range m.Approximated {
		fmt.Fprintf(&text, "  %s\n", printable(d.String()))
	}
	if len(m.LeftOut) > 0 {
		fmt.Fprintf(&text, "left out: %s, so an instance may be no valid model, and a check may miss a fault\n", diag.Count(len(m.LeftOut), "constraint"))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
