package solve

import (
	"context"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/repair"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A Worker constructs models for one goroutine. What it builds depends only on the seed last given
// to it and on the weights.
type Worker struct {
	*build.Random
	// Obstacles gathers what made constructions fail.
	Obstacles Obstacles
	// Work is the effort of the last construction, in units of about one object built.
	Work int

	search    *Search
	builder   *build.Builder
	repairer  *repair.Repairer // made when first needed
	validator *validate.Validator
}

// NewWorker returns a worker.
func (s *Search) NewWorker() *Worker {
	builder := build.New(s.Plan)
	return &Worker{Random: &builder.Random, search: s, builder: builder, validator: validate.New(s.Problem.Spec)}
}

// AppendUses appends the choices that made the last model.
func (w *Worker) AppendUses(dst []build.Use) []build.Use { return w.builder.AppendUses(dst) }

// Construct replaces m by a valid model within the bounds, or reports that its attempts ran out.
// The error is an *Undecided for a time-out, or the cause of the context's end.
func (w *Worker) Construct(ctx context.Context, m *model.Model, weights *trait.Weights) (bool, error) {
	return w.construct(ctx, m, weights, w.search.Attempts, deadlineAfter(w.search.Timeout))
}

func deadlineAfter(timeout time.Duration) time.Time {
	if timeout == 0 {
		return time.Time{}
	}
	return time.Now().Add(timeout)
}

func (w *Worker) construct(ctx context.Context, m *model.Model, weights *trait.Weights, attempts int, deadline time.Time) (bool, error) {
	stopped := func() bool { return ctx.Err() != nil || !deadline.IsZero() && time.Now().After(deadline) }
	w.Work = 0
	for attempt := 0; attempt < attempts && !stopped(); attempt++ {
		tactic := w.search.rules.TacticFor(attempt, w.Random)
		outcome := w.build(m, weights, build.Attempt{Failures: attempt, Sparse: tactic.Staged})
		if outcome == build.Failed {
			w.Obstacles.growth++
			continue
		}
		if outcome == build.Whole && w.search.rules.Validated() && w.validator.Valid(m) {
			return true, nil
		}
		if w.repairer == nil {
			w.repairer = repair.New(w.search.rules, w.builder)
		}
		mended, steps := w.repairer.Mend(m, tactic, stopped)
		if w.Work += steps; !mended {
			w.Obstacles.blame(w.repairer.Unmet())
		} else if w.validator.Valid(m) {
			return true, nil
		} else {
			w.Obstacles.rejected(w.validator.Check(m))
		}
	}
	if ctx.Err() != nil || !stopped() {
		return false, context.Cause(ctx)
	}
	undecided := w.Obstacles.Undecided(w.search.Facts)
	undecided.Timeout = w.search.Timeout
	return false, undecided
}

// build grows trees until one has the size asked, since that costs little beside a repair.
func (w *Worker) build(m *model.Model, weights *trait.Weights, attempt build.Attempt) (outcome build.Outcome) {
	const mostTries, mostObjects = 30, 20_000
	for tries, objects := 0, 0; outcome == build.Failed && tries < mostTries && objects < mostObjects; tries++ {
		outcome = w.builder.Build(m, weights, attempt)
		attempt.Retry = true
		objects += m.Size()
		w.Work += m.Size() + 1
	}
	return outcome
}
