// Package cli is the command line: flags and printing, with one file for each command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An app is what the commands of one run share.
type app struct {
	stdout, stderr io.Writer
	json           bool
	printedJSON    bool
}

// commands makes each command. To add one, give it a file and a line here.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.initCommand(),
		a.generateCommand(),
		a.findCommand(),
		a.huntCommand(),
		a.validateCommand(),
		a.consistentCommand(),
		a.testCommand(),
		a.lintCommand(),
		a.runCommand(),
		a.exploreCommand(),
		a.mutateCommand(),
		a.coverageCommand(),
		a.evalCommand(),
		a.exportCommand(),
		a.drawCommand(),
		a.annotateCommand(),
		a.serveCommand(),
	}
}

// Main runs the command that the process was started with, and returns its exit status. Ctrl-C and
// SIGTERM cancel the command's context; a second signal ends the process at once.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	return a.run(ctx, os.Args[1:])
}

func (a *app) run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:   "modelsmith",
		Short: "Generate test models, and test metamodels, diagrams and transformations",
		Long: `Generate test models from an Ecore, UML or .cd metamodel with OCL, and test metamodels, diagrams and
transformations.

Exit status: 0 yes (valid, found, passed), 1 no (invalid, none, failed), 2 bad input or usage,
3 undecided (a time-out, a stated limit or an unsupported construct).`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addVersionFlag(root)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document in place of the text")
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(a.commands()...)
	addCompletions(root, args)
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	err := root.ExecuteContext(ctx)
	a.json = a.json || slices.Contains(args, "--json") // a bad flag stops the parsing of those after it
	return a.finish(err)
}

// flagError keeps the words of Go's number parser from the user.
func flagError(cmd *cobra.Command, err error) error {
	bad, isValue := errors.AsType[*pflag.InvalidValueError](err)
	if _, isNumber := errors.AsType[*strconv.NumError](err); !isValue || !isNumber {
		return usageError(cmd, "%v", err)
	}
	kind := map[string]string{"bool": "true or false", "uint64": "a whole number from 0", "float64": "a number"}[bad.GetFlag().Value.Type()]
	return usageError(cmd, "--%s takes %s, not %q", bad.GetFlag().Name, cmp.Or(kind, "a whole number"), bad.GetValue())
}

// addVersionFlag stands in for cobra's, whose wording only a template can change. Linking text/template
// keeps every dead method in the binary.
func addVersionFlag(root *cobra.Command) {
	asked := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*asked {
			return cmd.Help()
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "modelsmith", version())
		return err
	}
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(devel)"
	}
	return cmp.Or(info.Main.Version, "(devel)")
}
