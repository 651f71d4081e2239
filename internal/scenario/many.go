package scenario

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
)

// A tally sums up the runs on many models. It shows one: the smallest of those with the worst result.
type tally struct {
	shown                  *play.Result
	start                  play.Start
	worst                  mtest.Status
	runs, alike, undecided int
	fired                  []int
	triggered              bool
	neverGiven             []play.Input // on any model
}

func (t *tally) add(start play.Start, r *play.Result, status mtest.Status) {
	for i, n := range r.Fired {
		t.fired[i] += n
	}
	if t.runs++; t.runs == 1 {
		t.neverGiven = r.NeverGiven
	}
	t.neverGiven = slices.DeleteFunc(t.neverGiven, func(a play.Input) bool {
		return !slices.ContainsFunc(r.NeverGiven, func(b play.Input) bool { return a.Event == b.Event })
	})
	if t.triggered = t.triggered || !r.Vacuous; status == mtest.Undecided {
		t.undecided++
	}
	if status > t.worst {
		t.worst, t.alike, t.shown = status, 0, nil
	}
	if status == t.worst {
		if t.alike++; t.shown == nil || start.Model.Size() < t.start.Model.Size() {
			t.shown, t.start = r, start
		}
	}
}

func (p pair) runOnMany(ctx context.Context) *mtest.Result {
	const mostUndecided = 4 // each of which has run up to a limit
	t, left := &tally{fired: make([]int, len(p.Language.Rules))}, 0
	err := p.each(ctx, p.file, func(next play.Start) {
		if t.undecided == mostUndecided {
			left++
			return
		}
		r := p.play(ctx, next)
		t.add(next, r, statusOf(r, p.fails))
	})
	if err != nil && t.worst != mtest.Failed {
		return noModels(err)
	}
	if t.shown == nil {
		return &mtest.Result{Status: mtest.Failed, Outcome: play.NotExecuted, Summary: "not executed: no state of the model is valid"}
	}
	t.shown.Fired, t.shown.Vacuous, t.shown.NeverGiven = t.fired, !t.triggered, t.neverGiven
	result := p.report(t.start, t.shown)
	result.Model = &mtest.Model{Model: t.start.Model, Names: t.start.Names, Found: result.Counterexample == ""}
	detail := result.Summary
	if result.Summary = fmt.Sprintf("%v on %d of %s", t.worst, t.alike, p.counted(t.runs+left)); left > 0 {
		result.Summary += fmt.Sprintf(", and %d not run after %d had reached a limit", left, mostUndecided)
	}
	if detail != t.worst.String() {
		result.Summary += map[bool]string{true: "; on the first: ", false: "; on the smallest: "}[p.varied] + detail
	}
	return result
}
