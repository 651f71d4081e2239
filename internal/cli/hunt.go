package cli

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/load"
)

type huntFlags struct {
	specFlags
	boundFlags
	atlFlags
	opts      modelsmith.HuntOptions
	program   modelsmith.Program
	target    string
	module    string
	source    string // MM, unless the module names it
	sourceOCL []string
}

func (a *app) huntCommand() *cobra.Command {
	var flags huntFlags
	cmd := &cobra.Command{
		Use:   "hunt MM [OCL...] (-- CMD {} | T.atl)",
		Short: "Feed generated models to a program, and shrink the first that fails",
		Long: `Run a program, or an ATL module in process, on valid models, small ones first. Shrink the first
failure to a smallest valid model that fails in the same way, save it, and print how to replay it.

A failure is an exit status other than 0, a crash, a time-out or, with --target, an invalid output.
CMD runs with no shell. {} stands for the model's file and {out} for the output's; without them they
are standard input and output. MM may be left out for a module that names its metamodels.

Exits 0 if no model fails, and 1 if one does.`,
		Example: `  modelsmith hunt library.ecore library.ocl -- python3 report.py {}
  modelsmith hunt library.ecore --target site.ecore --target-ocl site.ocl -- ./publish {} {out}
  modelsmith hunt library.ecore library.ocl Library2Site.atl --target site.ecore`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.hunt(cmd, &flags, args) },
	}
	set, opts := cmd.Flags(), &flags.opts
	set.SortFlags = false
	set.StringVarP(&opts.Dir, "output", "o", "failures", "the `DIR` in which the failing model is saved")
	set.IntVarP(&opts.Models, "models", "n", 0, "the number `N` of models to try (default 100, or 2000 for ATL)")
	set.Uint64Var(&opts.Seed, "seed", 1, "the same `N` gives the same models")
	set.StringVar(&flags.target, "target", "", "outputs must be valid models of the metamodel `MM`")
	set.DurationVar(&opts.RunTimeout, "run-timeout", 10*time.Second, "a run that takes longer than `D` has failed")
	set.Func("match", "count only the exits whose output matches `REGEXP`, all as one failure", func(text string) (err error) {
		flags.program.Match, err = regexp.Compile(text)
		return err
	})
	set.IntVarP(&opts.Jobs, "jobs", "j", 0, "make `N` runs at a time (default: one for each processor)")
	set.IntVar(&opts.ShrinkRuns, "shrink-runs", 5000, "stop shrinking after `N` runs")
	flags.boundFlags.register(cmd, "from the smallest up")
	set.Func("shard", "try only part I of N, given as `I/N`; the parts add up to all models", shardSetter(&opts.Shard, &opts.Shards))
	set.BoolVar(&opts.Force, "force", false, "replace a file in the way that was edited, or that no run wrote")
	flags.specFlags.register(cmd)
	flags.atlFlags.register(cmd)
	return cmd
}

// sortArguments takes the program or the module out of the arguments, and returns MM [OCL...].
func (f *huntFlags) sortArguments(cmd *cobra.Command, args []string) ([]string, error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.program.Args = args[:dash], args[dash:]
	}
	if at := slices.IndexFunc(args, isATL); at >= 0 {
		f.module, args = args[at], slices.Delete(slices.Clone(args), at, at+1)
	}
	for _, name := range [...]string{"models", "jobs", "shrink-runs", "run-timeout"} {
		if flag := cmd.Flag(name); flag.Changed && (flag.Value.String()[0] == '-' || slices.Contains([]string{"0", "0s"}, flag.Value.String())) {
			return nil, usageError(cmd, "--%s must be more than 0", name)
		}
	}
	hasProgram := len(f.program.Args) > 0
	switch {
	case hasProgram == (f.module != ""):
		return nil, usageError(cmd, "name one thing to test: a program after --, or an .atl file")
	case hasProgram && f.target == "" && len(f.targetOCL) > 0:
		return nil, usageError(cmd, "--target-ocl needs --target")
	case hasProgram && (cmd.Flag("mm").Changed || cmd.Flag("lib").Changed), !hasProgram && f.program.Match != nil:
		return nil, usageError(cmd, "--mm and --lib are for an ATL module, and --match is for a program")
	case f.opts.Dir == "" || f.opts.Dir == "-":
		return nil, usageError(cmd, "-o takes a folder")
	case hasProgram && len(args) == 0:
		return nil, needsMetamodel(cmd, args)
	}
	if len(args) == 0 || !hasProgram && load.IsOCL(args[0]) {
		args = append([]string{""}, args...) // the module names it
	}
	return args, f.onlyOCL(cmd, args)
}

// subject loads what is to be tested, and the Spec of its inputs.
func (f *huntFlags) subject(cmd *cobra.Command, args []string) (spec *modelsmith.Spec, _ modelsmith.Subject, err error) {
	var sourceOCL []string // unless it is loaded with MM
	if f.source, f.sourceOCL = args[0], args[1:]; f.source == "" {
		sourceOCL = f.sourceOCL
	} else if spec, _, err = f.specFlags.load(args); err != nil {
		return nil, nil, err
	}
	if f.module == "" {
		if f.target != "" {
			f.program.Target, err = modelsmith.Load(f.target, modelsmith.LoadOptions{OCL: f.targetOCL, Path: f.path})
		}
		return spec, &f.program, err
	}
	t, err := f.atlFlags.load(f.module, &f.specFlags, sourceOCL, spec)
	if err != nil {
		return nil, nil, err
	}
	if own := t.Target().Info().Files[0]; f.target != "" && !xmlfile.SameFile(f.target, own) {
		return nil, nil, usageError(cmd, "--target is %s, but the module writes models of %s", f.target, own)
	}
	return t.Source(), &modelsmith.TransformationUnderTest{Transformation: t, CheckOutput: f.target != "" || len(f.targetOCL) > 0}, nil
}

func (a *app) hunt(cmd *cobra.Command, flags *huntFlags, args []string) error {
	args, err := flags.sortArguments(cmd, args)
	if err != nil {
		return err
	}
	spec, subject, err := flags.subject(cmd, args)
	if err != nil {
		return err
	}
	if flags.opts.Bounds, err = flags.of(spec); err != nil {
		return err
	}
	bar := startProgress(a.stderr, "runs")
	flags.opts.Progress = bar.update
	result, err := spec.Hunt(cmd.Context(), subject, flags.opts)
	bar.stop()
	skipped := spec.Info().Skipped
	if err != nil {
		return a.tellVerdict(err, flags.leftOut(skipped))
	}
	document := struct {
		Verdict string `json:"verdict"`
		*modelsmith.HuntResult
		Objects int      `json:"objects,omitempty"`
		Sketch  string   `json:"sketch,omitempty"`
		Replay  string   `json:"replay,omitempty"`
		Skipped []string `json:"skipped,omitempty"`
		NoOCL   bool     `json:"no_ocl,omitempty"`
	}{Verdict: "passed", HuntResult: result, Skipped: skipped, NoOCL: flags.noOCL}
	f := result.Failure
	if f == nil {
		return a.printResult(document, passedText(result, flags)+flags.leftOut(skipped))
	}
	document.Verdict, document.Objects, document.Sketch, document.Replay = "failed", f.Model.Size(), f.Model.Sketch(), flags.replay(subject, f)
	text := failureText(result, styleFor(a.stdout)) + flags.leftOut(skipped) + "replay with\n  " + pastable(document.Replay) + "\n"
	return cmp.Or(a.printResult(document, text), cmd.Context().Err(), exit(exitNo, nil))
}
