package play

import (
	"cmp"
	"context"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/explore"
)

// Limits end a run that would not end. Zero stands for the default.
type Limits struct {
	Steps  int // moves of one run while the script gets no further and has no time-out to end it
	States int // of an exploration
	// Now is the clock for time-outs in real time. Nil is the wall's.
	Now func() time.Duration
}

// A Result is how a script ended on a model.
type Result struct {
	Cause
	Phase int    // in which it ended
	Err   error  // of a Fault, or of a Limit of the machine
	Limit string // that was reached, otherwise
	// Trace leads to the end. It is nil if all paths pass, or a limit ends an exploration.
	Trace *Trace
	Fired []int // by rule
	// Vacuous tells that the trigger of the claim never matched.
	Vacuous bool
	Space   *Space // nil unless it was explored
}

// Run runs a script on a copy of a model. If the context ends, that is a Limit.
func (s *Script) Run(ctx context.Context, start Start, limits Limits) *Result {
	if s.Paths != FirstPath || s.Claim != nil {
		return s.explore(ctx, start, cmp.Or(limits.States, explore.DefaultStates))
	}
	w, c, began := s.newWalker(start), cursor{}, time.Now()
	if w.now = limits.Now; w.now == nil {
		w.now = func() time.Duration { return time.Since(began) }
	}
	w.startClock(&c)
	const movesPerGlance = 1 << 10
	r, most := &Result{Trace: &Trace{Script: s, Start: start}}, cmp.Or(limits.Steps, rewrite.DefaultMaxSteps)
	for idling := 0; r.Cause == running; idling++ {
		if idling >= most {
			r.Cause, r.Limit = Limit, "the limit of "+diag.Count(most, "step")
			break
		} else if r.Trace.moves%movesPerGlance == 0 && ctx.Err() != nil {
			r.Cause, r.Limit = Limit, "the time-out"
			break
		}
		if r.Cause, r.Trace.moves = w.prepare(&c), r.Trace.moves+1; r.Cause == running {
			r.Cause = w.take(&c, w.options[0])
		}
		if r.Cause == running && w.input && (w.progress || s.Phases[c.phase].Steps > 0 || s.Phases[c.phase].Time > 0) {
			idling = -1
		}
	}
	r.Phase, r.Err, r.Fired, r.Trace.Cause = int(c.phase), w.m.Err(), w.m.Fired, r.Cause
	return r
}
