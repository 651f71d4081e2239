package lint

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// This file finds what counting rules out, which holds at every size and needs no model.

func lifeless(a *count.Analysis, c *meta.Class) bool {
	return !slices.ContainsFunc(c.Concrete, a.IsAlive)
}

func linkless(a *count.Analysis, f *meta.Feature) bool {
	return !slices.ContainsFunc(f.Owner.Concrete, func(c *meta.Class) bool { return a.IsAlive(c) && len(a.Slot(c.ID, f).Targets) > 0 })
}

// countDeaths reports what counting alone rules out. A conflict that is least among all the dead is
// a cause rather than a consequence. Those that need no abstract class to stay childless come first.
func (s *survey) countDeaths(q *solve.Inquiry) {
	sound := slices.DeleteFunc(q.Reasons(), func(r count.Reason) bool { return loophole(r) != "" })
	if slices.ContainsFunc(s.classes, func(c *meta.Class) bool { return lifeless(q.Analysis, c) }) {
		for _, reasons := range [][]count.Reason{slices.DeleteFunc(slices.Clone(sound), func(r count.Reason) bool { return childless(r) != nil }), sound} {
			s.countDeadClasses(q, reasons)
		}
	}
	for _, f := range s.references {
		switch {
		case s.isSettled(f) || !linkless(q.Analysis, f):
		case len(f.Target.Instantiable) == 0:
			s.buryReference(f, &solve.Refutation{})
		case !s.spent() && linkless(q.Under(sound), f):
			conflict := count.Shrink(sound, func(reasons []count.Reason) bool { return linkless(q.Under(reasons), f) })
			s.buryReference(f, &solve.Refutation{Conflict: conflict})
		}
	}
}

func (s *survey) countDeadClasses(q *solve.Inquiry, reasons []count.Reason) {
	newlyDead := func(a *count.Analysis) []*meta.Class {
		return slices.DeleteFunc(slices.Clone(s.classes), func(c *meta.Class) bool { return s.dead[c] != nil || !lifeless(a, c) })
	}
	for all := q.Under(reasons); len(newlyDead(all)) > 0 && s.ctx.Err() == nil; {
		if s.spent() {
			s.buryClasses(newlyDead(all), &solve.Refutation{}).notef(diag.Pos{}, "counting proves it; more --effort would name the reasons")
			return
		}
		conflict := count.Shrink(reasons, func(some []count.Reason) bool { return len(newlyDead(q.Under(some))) > 0 })
		s.buryClasses(newlyDead(q.Under(conflict)), &solve.Refutation{Conflict: conflict})
	}
}

// countNearby weighs the numbers of objects and links against the multiplicities at a class itself. In
// a large metamodel that is within reach where the whole is not. One such conflict often kills many.
func (s *survey) countNearby(q *question, _ int) {
	if q.Breaks != nil || q.Links != nil {
		return
	}
	var nearby []count.Reason
	for _, f := range q.Class.Features {
		if f.Opposite != nil && f.Lower > 0 && !hasUngenerated(f.Target) && !hasUngenerated(f.Owner) {
			nearby = append(nearby, count.Reason{Feature: f}, count.Reason{Feature: f.Opposite})
		}
	}
	kills := func(reasons []count.Reason) bool {
		s.work -= 4 * len(s.spec.Meta.Classes)
		return len(s.counter.Analysis.RuledOut(reasons, q.Class.Concrete)) == len(q.Class.Concrete)
	}
	if nearby == nil || !kills(nearby) {
		return
	}
	conflict := count.Shrink(nearby, kills)
	ruledOut := s.counter.Analysis.RuledOut(conflict, s.spec.Meta.Object.Concrete)
	dead := slices.DeleteFunc(slices.Clone(s.classes), func(c *meta.Class) bool {
		return s.dead[c] != nil || slices.ContainsFunc(c.Concrete, func(sub *meta.Class) bool { return !slices.Contains(ruledOut, sub) })
	})
	s.buryClasses(dead, &solve.Refutation{Conflict: conflict}).argue(s.ask(q).Analysis, append(conflict, oneOrMore(q.Class).Reason()))
}
