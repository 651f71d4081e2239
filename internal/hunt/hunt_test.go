package hunt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/generate"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

const programs = `
Program { name:String[1,1] *routines:Routine[1,*] *globals:Variable[0,*] }
Routine { name:String[1,1] lines:Int[1,1] *locals:Variable[0,4] *body:Statement[0,*] }
Variable { name:String[1,1] tint:Colour weight:Real *initial:Expression }
abstract Statement
Assign < Statement { target:Variable[1,1] *value:Expression[1,1] }
Loop < Statement { *guard:Expression[1,1] *body:Statement[0,*] }
abstract Expression
Number < Expression { value:Int[1,1] }
Use < Expression { variable:Variable[1,1] }
Call < Expression { routine:Routine[1,1] *arguments:Expression[0,*] }
Sum < Expression { *terms:Expression[2,3] }`

// Deleting a statement breaks this, so shrinking needs repair.
const countedLines = `context Routine inv: lines = body->size()`

// failsIf returns a subject that fails on every model of which a condition holds, with the first
// such condition as its cause. It also checks that it is only ever given valid models.
func failsIf(t spectest.Failer, spec *core.Spec, conditions ...string) Subject {
	env, validator := eval.NewEnv(spec), validate.New(spec)
	var bodies []*core.Expr
	for _, condition := range conditions {
		body, _, err := spec.Expression(&diag.Source{Text: condition}, nil)
		if err != nil {
			t.Fatalf("%v", err)
		}
		bodies = append(bodies, body)
	}
	return func(_ context.Context, m *model.Model, _ time.Duration) (*Failure, error) {
		if !validator.Valid(m) {
			return nil, diag.New(diag.Pos{}, "test", "an invalid model was run:\n%s", sketch.Print(m))
		}
		env.SetModel(m)
		for i, body := range bodies {
			if env.Release(); env.Eval(body).IsTrue() {
				return &Failure{Kind: Crash, Causes: conditions[i : i+1]}, nil
			}
		}
		return nil, nil
	}
}

func hunt(t spectest.Failer, spec *core.Spec, size *count.Range, seed uint64, subjects ...Subject) *Result {
	s, err := solve.Prepare(context.Background(), solve.Problem{Spec: spec, Attempts: 10, Bounds: count.Bounds{Size: size}}, seed)
	if err != nil {
		t.Fatalf("%v", err)
	}
	opts := generate.Options{Models: 400, Elites: 10, Seed: seed, Shards: 1, Shapes: true, Ants: 10, Iterations: 1, Alpha: 1, Beta: 1}
	for c := range trait.Criteria {
		opts.Criteria = append(opts.Criteria, c)
	}
	r, err := Run(context.Background(), s, Options{Options: opts, Subjects: subjects, RunLimit: time.Minute, ShrinkRuns: 5000})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return r
}

func TestShrinksToTheLeastSize(t *testing.T) {
	for _, c := range []struct {
		ocl, condition string
		size           int
		has            string
	}{
		{"", "Number.allInstances()->exists(value > 41)", 4, "value = 42"},
		{"", "Number.allInstances()->exists(value < -6)", 4, "value = -7"},
		{"", "Variable.allInstances()->exists(weight > 0 and tint = Colour::blue)", 3, "weight = 1.0"},
		{"", "Loop.allInstances()->exists(body->exists(oclIsKindOf(Loop)))", 6, ""},
		{"", "Routine.allInstances()->exists(locals->size() = 3)", 5, ""},
		{"", "Assign.allInstances()->exists(target.oclContainer().oclIsKindOf(Program))", 5, ""},
		{"", "not Variable.allInstances()->isUnique(name)", 4, ""},
		{countedLines, "Routine.allInstances()->exists(body->size() > 1)", 6, "lines = 2"},
	} {
		spec := spectest.Spec(t, programs, c.ocl)
		for seed := range uint64(5) {
			r := hunt(t, spec, &count.Range{Min: 40, Max: 60}, seed, failsIf(t, spec, c.condition))
			if r.Failure == nil {
				t.Fatalf("%s, seed %d: no failure in %d models", c.condition, seed, r.Tried)
			}
			if text := sketch.Print(r.Model); r.Model.Size() != c.size || !strings.Contains(text, c.has) || r.Ending != Minimal {
				t.Errorf("%s, seed %d: want %d objects and %q, but it ended as %s with\n%s", c.condition, seed, c.size, c.has, r.Ending, text)
			}
		}
	}
}

func TestShrinkingKeepsToOneFault(t *testing.T) {
	spec := spectest.Spec(t, programs, "")
	const deep, shallow = "Sum.allInstances()->notEmpty()", "true"
	r := hunt(t, spec, &count.Range{Min: 200, Max: 200}, 1, failsIf(t, spec, deep, shallow))
	if r.Failure.Causes[0] != deep || r.Model.Size() != 6 {
		t.Errorf("it ended at %q with\n%s", r.Failure.Causes[0], sketch.Print(r.Model))
	}
}

func TestSmallModelsComeFirst(t *testing.T) {
	var sizes []int
	r := hunt(t, spectest.Spec(t, programs, ""), nil, 1, func(_ context.Context, m *model.Model, _ time.Duration) (*Failure, error) {
		sizes = append(sizes, m.Size())
		return nil, nil
	})
	if r.Tried != 400 || r.Failure != nil || r.Largest != slices.Max(sizes) || r.Smallest != 2 || r.Largest < 40 || slices.Max(sizes[:wave]) > 12 {
		t.Errorf("%+v after the sizes %v", r, sizes)
	}
}

func TestAFlakyFailureIsNotShrunk(t *testing.T) {
	runs := 0
	r := hunt(t, spectest.Spec(t, programs, ""), nil, 1, func(context.Context, *model.Model, time.Duration) (*Failure, error) {
		if runs++; runs == 3 {
			return &Failure{Kind: Exit, Causes: []string{""}}, nil
		}
		return nil, nil
	})
	if r.Ending != Flaky || r.Tried != 3 || r.Model.Size() != r.FirstSize {
		t.Errorf("%+v", r)
	}
}

func TestAHangIsConfirmedUnderTheFullLimit(t *testing.T) {
	spec := spectest.Spec(t, programs, "")
	hangs := failsIf(t, spec, "Loop.allInstances()->notEmpty()")
	r := hunt(t, spec, &count.Range{Min: 30, Max: 30}, 1, func(ctx context.Context, m *model.Model, limit time.Duration) (*Failure, error) {
		if failure, err := hangs(ctx, m, limit); failure == nil && limit == time.Minute {
			return nil, err
		}
		return TimedOut(limit, ""), nil // under a brief limit every model is too slow
	})
	if text := sketch.Print(r.Model); r.Model.Size() != 4 || !strings.Contains(text, "Loop") {
		t.Error(text)
	}
}

func TestShrunkModelsAreValidAndIndependentOfTheJobs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := spectest.Random(t, 4)
		spec, seed := spectest.Spec(t, metamodel, ocl), rapid.Uint64().Draw(t, "seed")
		size := &count.Range{Min: 4, Max: 9}
		// The time-out only passes over the few hard problems.
		s, err := solve.Prepare(t.Context(), solve.Problem{Spec: spec, Attempts: 2, Timeout: 30 * time.Millisecond, Bounds: count.Bounds{Size: size}}, seed)
		if err != nil {
			return
		}
		least := rapid.IntRange(1, 4).Draw(t, "least")
		var printed []string
		for _, jobs := range []int{1, 3} {
			var subjects []Subject
			for range jobs {
				checked := failsIf(t, spec)
				subjects = append(subjects, func(ctx context.Context, m *model.Model, limit time.Duration) (*Failure, error) {
					if _, err := checked(ctx, m, limit); err != nil || m.Size() < least {
						return nil, err
					}
					return &Failure{Kind: Crash, Causes: []string{""}}, nil
				})
			}
			opts := generate.Options{Models: 1, Elites: 1, Seed: seed, Shards: 1, Ants: 10, Iterations: 1}
			r, err := Run(t.Context(), s, Options{Options: opts, Subjects: subjects, RunLimit: time.Minute, ShrinkRuns: 60})
			if _, open := errors.AsType[*solve.Undecided](err); open {
				return
			} else if err != nil || r.Model.Size() < least || r.Model.Size() > r.FirstSize {
				t.Fatalf("%+v, %v", r, err)
			}
			printed = append(printed, fmt.Sprint(r.Runs, r.Ending, sketch.Print(r.Model)))
		}
		if printed[0] != printed[1] {
			t.Fatalf("one job gives\n%s\nand three give\n%s", printed[0], printed[1])
		}
	})
}

func TestMessagesAreAlikeButForWhatTheyQuote(t *testing.T) {
	failure := func(output string, texts ...string) *Failure {
		return &Failure{Kind: Exit, Causes: []string{siteOf(output)}, headline: wordsOf(headlineOf(output)), texts: texts}
	}
	python := func(line, last string) string {
		return "loading\nTraceback (most recent call last):\n  File \"a.py\", line 30, in <module>\n  File \"a.py\", line " + line + ", in f\n    raise_error()\n" + last + "\n"
	}
	for _, c := range []struct {
		first, second *Failure
		alike         bool
	}{
		{failure(python("7", "KeyError: 'acorn'"), "acorn"), failure(python("7", "KeyError: 'b'")), true},
		{failure(python("7", "KeyError: 'acorn'"), "acorn"), failure(python("9", "KeyError: 'acorn'"), "acorn"), false},
		{failure(python("7", "KeyError: 1")), failure(python("7", "IndexError: 1")), false},
		{failure("3 errors in getAcorn of Book@1b6d\ndone", "acorn"), failure("1 error in getFern of Book@77aa\ndone", "fern"), true},
		{failure("no shelf"), failure("no author"), false},
		{failure(""), failure(""), true},
	} {
		if got := c.first.alike(c.second); got != c.alike {
			t.Errorf("alike(%v, %v) = %v", c.first, c.second, got)
		}
	}
}
