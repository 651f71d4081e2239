package play

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
)

// inputPoint runs the script as far as an event. The end of the schedule is an input point too, after
// which the schedule starts again.
func (w *walker) inputPoint(c *cursor) Cause {
	w.input, w.idle, w.firstMatch, c.atInput = true, !c.atInput, false, false
	quiescent := w.idle && c.quiet
	if w.idle {
		c.node, c.quiet = 0, false
		w.note(Step{Kind: Idle, Phase: int(c.phase)})
	} else {
		w.note(Step{Kind: Reached, Phase: int(c.phase)})
	}
	if c.owing && w.Claim.Goal.Steps > 0 {
		if c.age++; int(c.age) >= w.Claim.Goal.Steps {
			return Late
		}
	}
	if w.Environment != nil {
		w.listInputs(c)
	} else if cause := w.runPhases(c); cause != running {
		return cause
	} else if quiescent && !w.progress {
		return Quiescent
	}
	if len(w.options) == 0 {
		w.offer(nil, nil)
	}
	return running
}

func (w *walker) runPhases(c *cursor) Cause {
	for int(c.phase) < len(w.Phases) {
		p := &w.Phases[c.phase]
		if p.Steps > 0 {
			c.spent++
		}
		switch expired := p.Steps > 0 && int(c.spent) >= p.Steps || p.Time > 0 && w.now()-w.since >= p.Time; {
		case p.Kind == Event:
			w.progress, w.firstMatch = true, w.first || !p.AnyMatch
			if w.list(p.Event, !w.firstMatch); len(w.options) == 0 {
				return Unmatched
			}
			return running
		case p.Kind == Wait:
			if w.progress = true; !expired {
				return running
			}
			w.complete(c, rewrite.Choice{})
		case expired:
			return TimedOut
		default:
			match, found := w.m.First(p.Pattern)
			if !found && p.Kind == Assert && p.Steps == 0 && p.Time == 0 {
				return Missed
			} else if !found {
				return running
			}
			w.progress = true
			w.complete(c, rewrite.Choice{Match: match})
		}
		if int(c.phase) < len(w.Phases) && !w.Phases[c.phase].Immediate {
			return running
		}
	}
	switch {
	case w.Claim != nil:
		return running // with no more input, for the claim's sake
	case w.Through != nil && !c.through:
		return Bypassed
	}
	return Done
}

func (w *walker) complete(c *cursor, how rewrite.Choice) {
	w.note(Step{Kind: Completed, Choice: how, Phase: int(c.phase)})
	if c.phase, c.spent = c.phase+1, 0; int(c.phase) == len(w.Phases) {
		c.phase -= int32(w.Repeated)
	}
	w.startClock(c)
}

func (w *walker) startClock(c *cursor) {
	if int(c.phase) < len(w.Phases) && w.Phases[c.phase].Time > 0 {
		w.since = w.now()
	}
}

func (w *walker) listInputs(c *cursor) {
	if w.offer(nil, nil); int(c.spent) == w.Environment.Most {
		return
	}
	for i, input := range w.Environment.Inputs {
		from := len(w.listed)
		if w.list(input.Event, true); input.Guard != nil {
			allowed := slices.DeleteFunc(w.listed[from:], func(option rewrite.Choice) bool {
				w.shared = pickOut(w.shared[:0], option.Match, input.Shared)
				return !w.m.Holds(input.Guard, w.shared...)
			})
			w.listed = w.listed[:from+len(allowed)]
		}
		w.offered[i] = w.offered[i] || len(w.listed) > from
	}
	w.options = w.listed
}
