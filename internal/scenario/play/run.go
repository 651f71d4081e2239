package play

import (
	"cmp"
	"context"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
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
	// NeverGiven are the inputs of the environment that no state allows, if all states were seen.
	NeverGiven []Input
	Space      *Space // nil unless it was explored
}

// Explores reports whether running the script is an exploration.
func (s *Script) Explores() bool { return s.Paths != FirstPath || s.Claim != nil }

// Run runs a script on a copy of a model. If the context ends, that is a Limit.
func (s *Script) Run(ctx context.Context, start Start, limits Limits) *Result {
	if s.Explores() {
		_, result := s.search(ctx, start, limits.States, false)
		return result
	}
	w, c, began := s.newWalker(start), cursor{}, time.Now()
	if w.now = limits.Now; w.now == nil {
		w.now = func() time.Duration { return time.Since(began) }
	}
	w.startClock(&c)
	const workPerStep = 200
	r, most := &Result{Trace: &Trace{Script: s, Start: start}}, cmp.Or(limits.Steps, rewrite.DefaultMaxSteps)
	for idling, workBefore := 0, 0; r.Cause == running; idling++ {
		switch {
		case idling >= most:
			r.Limit = "the limit of " + diag.Count(most, "step")
		case (w.m.Work()-workBefore)/workPerStep > max(most, rewrite.DefaultMaxSteps):
			r.Limit = "the limit on work"
		case ctx.Err() != nil:
			r.Limit = "the time-out"
		}
		if r.Limit != "" {
			r.Cause = Limit
			break
		}
		if r.Cause, r.Trace.moves = w.prepare(&c), r.Trace.moves+1; r.Cause == running {
			r.Cause = w.take(&c, w.options[0])
		}
		if r.Cause == running && w.input && (w.progress || s.Phases[c.phase].Steps > 0 || s.Phases[c.phase].Time > 0) {
			idling, workBefore = -1, w.m.Work()
		}
	}
	r.Phase, r.Err, r.Fired, r.Trace.Cause = int(c.phase), w.m.Err(), w.m.Fired, r.Cause
	return r
}
