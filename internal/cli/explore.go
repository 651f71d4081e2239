package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/suite"
)

type exploreFlags struct {
	specFlags
	opts      modelsmith.ExploreOptions
	maxInputs int
	output    string
}

func (a *app) exploreCommand() *cobra.Command {
	var flags exploreFlags
	cmd := &cobra.Command{
		Use:   "explore LANGUAGE.rules [OCL...] MODEL",
		Short: "Count the states of a reactive model, and make scenarios that apply every rule",
		Long: `Visit every state that the rules and the inputs can bring a model to, and count them up to isomorphism.
At each input point the environment gives one event or none. To check a property of all those runs, write
it in an .mtest file.

Exits 0 if every state was seen, 1 if a run ends in an error or a livelock, and 3 at a limit.`,
		Example: `  modelsmith explore examples/philosophers/philosophers.rules examples/philosophers/five.xmi
  modelsmith explore examples/elevator/elevator.rules examples/elevator/three-floors.xmi \
    --event 'b : Button { pressed = true }' -o every-rule.mtest`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.explore(cmd, &flags, args) },
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVarP(&flags.output, "output", "o", "", "write scenarios that apply every rule to `FILE`.mtest")
	set.StringArrayVar(&flags.opts.Events, "event", nil, "allow only events that match a `PATTERN` (repeatable; default any value for any event feature)")
	set.IntVar(&flags.maxInputs, "max-inputs", 0, "allow at most `N` events in a run (default any number)")
	registerMaxStates(cmd, &flags.opts.MaxStates)
	set.DurationVar(&flags.opts.Timeout, "timeout", 0, "leave it undecided if it takes longer than `D`, such as 30s")
	flags.register(cmd)
	return cmd
}

func registerMaxStates(cmd *cobra.Command, states *int) {
	cmd.Flags().IntVar(states, "max-states", 0,
		fmt.Sprintf("leave an exploration undecided after `N` configurations (default %d)", modelsmith.DefaultMaxStates))
}

func (a *app) explore(cmd *cobra.Command, flags *exploreFlags, args []string) error {
	if len(args) == 0 || !isRules(args[0]) {
		return usageError(cmd, "name a .rules file")
	}
	if flags.output != "" && !suite.IsTestFile(flags.output) {
		return usageError(cmd, "-o takes a file whose name ends in .mtest")
	}
	rules, models, err := flags.loadRules(args)
	if err != nil {
		return err
	} else if len(models) != 1 {
		return usageError(cmd, "name one model to explore")
	}
	start, err := rules.Spec().ReadModel(models[0])
	if err != nil {
		return err
	}
	if flags.opts.Cover = flags.output != ""; cmd.Flags().Changed("max-inputs") {
		flags.opts.MaxInputs = &flags.maxInputs
	}
	e, err := rules.Explore(cmd.Context(), start, flags.opts)
	if err != nil {
		return err
	}
	text := explorationText(e)
	status := map[modelsmith.TestStatus]int{modelsmith.TestFailed: exitNo, modelsmith.TestUndecided: exitUndecided}[e.Status]
	if flags.opts.Cover && len(e.Scenarios) == 0 {
		text, status = text+"wrote no scenarios, since no run applies a rule and then reaches an input point\n", cmp.Or(status, exitNo)
	} else if flags.opts.Cover {
		if err := e.WriteScenarios(flags.output); err != nil {
			return err
		}
		text += coveringText(e, flags.output)
	}
	if err := a.printResult(e, text+flags.leftOut(rules.Spec().Info().Skipped)); err != nil {
		return err
	}
	return exit(status, nil)
}

func explorationText(e *modelsmith.Exploration) string {
	var out strings.Builder
	least, how := "", "up to isomorphism"
	if e.Problem != nil {
		least = "at least "
		out.WriteString(indented(e.Problem.Summary, "") + indented(e.Problem.Detail(), "  "))
	}
	if e.Ordered {
		how = "with the order of like objects, on which the rules depend"
	}
	fmt.Fprintf(&out, "%s%s %s, %d of them at rest\n", least, plural(e.States, "state"), how, e.AtRest)
	fmt.Fprintf(&out, "%s%s and %s\n", least, plural(e.Configurations, "configuration"), plural(e.Transitions, "transition"))
	return out.String() + "rules applied: " + appliedText(modelsmith.LanguageCoverage{Rules: e.Rules}, "")
}

func coveringText(e *modelsmith.Exploration, file string) string {
	covered := modelsmith.LanguageCoverage{Rules: slices.Clone(e.Rules)}
	for i, r := range covered.Rules {
		if !slices.ContainsFunc(e.Scenarios, func(s modelsmith.CoveringScenario) bool { return slices.Contains(s.Rules, r.Rule) }) {
			covered.Rules[i].Fired = 0
		}
	}
	return fmt.Sprintf("wrote %s to %s, with rule coverage %s", plural(len(e.Scenarios), "scenario"), printable(file), appliedText(covered, ""))
}

// appliedText ends a line with how many rules were applied, and names the others.
func appliedText(c modelsmith.LanguageCoverage, where string) string {
	missed := c.Missed()
	text := fmt.Sprintf("%d of %d%s", len(c.Rules)-len(missed), len(c.Rules), where)
	if len(missed) > 0 {
		text += "; never applied: " + strings.Join(missed, ", ")
	}
	return printable(text) + "\n"
}
