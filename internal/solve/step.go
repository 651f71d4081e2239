package solve

import (
	"context"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A Transition is a valid model and a second state of the same objects.
type Transition struct {
	Before, After *model.Model
	Arguments     []eval.Value // of the step's variables
}

// FindStep returns a small model within the bounds that can take the step. Its errors are as for
// Prepare, and a conflict may hold the reasons of goals.
func (problem Problem) FindStep(ctx context.Context, step *ground.Step, seed uint64) (*Transition, error) {
	p := problem.begin(ctx, seed)
	p.step = step
	if _, impossible := p.catalogue.Populate(orAny(p.Bounds.Size), orAny(p.Bounds.Roots)); impossible {
		return nil, p.noModel(ctx)
	}
	if p.refutesByValues() || p.climb(1, p.thorough(), false) {
		return nil, p.proved(ctx)
	}
	// Only the formula can read @pre, so its model must rest on no guess.
	if p.obstacle.Verdict == ground.Found && p.obstacle.Sure {
		s := p.newSearch(build.LimitsFor(p.catalogue))
		w, t := s.NewWorker(), &Transition{Before: s.NewModel()}
		w.Seed(seed, 0)
		t.After, t.Arguments = p.obstacle.Write(t.Before, func() { w.builder.Adopt(t.Before, s.Uniform()) })
		if w.accepts(t.Before) && validate.New(&core.Spec{Meta: p.Spec.Meta}).Valid(t.After) && t.meets(p.Spec, step) {
			return t, nil
		}
	}
	return nil, p.undecided(ctx)
}

// meets checks the goals that the evaluator can, which are those on one state.
func (t *Transition) meets(spec *core.Spec, step *ground.Step) bool {
	env := eval.NewEnv(spec)
	for i, v := range step.Variables {
		*env.Cell(v.Var) = t.Arguments[i]
	}
	for _, goal := range step.Goals {
		state := t.Before
		if goal.After {
			state = t.After
		}
		var holds bool
		switch env.SetModel(state); {
		case goal.Invariant != nil:
			holds = validate.New(&core.Spec{Meta: spec.Meta, Invariants: []*core.Invariant{goal.Invariant}}).Valid(state)
		case slices.ContainsFunc(slices.Collect(goal.Condition.Reachable()), readsBothStates):
			continue
		default:
			holds = env.Eval(goal.Condition).IsTrue()
		}
		if holds == goal.Negated || env.Err() != nil {
			return false
		}
	}
	return true
}

func readsBothStates(e *core.Expr) bool { return e.Name == core.AtPre || e.Name == "oclIsNew" }
