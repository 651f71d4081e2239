package lint

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/lint/unfold"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// This file finds out which classes and references can be used.

func lifeless(a *count.Analysis, c *meta.Class) bool {
	return !slices.ContainsFunc(c.Concrete, a.IsAlive)
}

func linkless(a *count.Analysis, f *meta.Feature) bool {
	return !slices.ContainsFunc(f.Owner.Concrete, func(c *meta.Class) bool { return a.IsAlive(c) && len(a.Slot(c.ID, f).Targets) > 0 })
}

// countDeaths reports what counting alone rules out. A conflict that is least among all the dead is
// a cause rather than a consequence. Those that need no abstract class to stay childless come first.
func (s *survey) countDeaths(q *solve.Inquiry) {
	sound := slices.DeleteFunc(q.Reasons(), func(r count.Reason) bool {
		_, rests := restsOnNil([]count.Reason{r})
		return rests
	})
	if slices.ContainsFunc(s.classes, func(c *meta.Class) bool { return lifeless(q.Analysis, c) }) {
		for _, reasons := range [][]count.Reason{slices.DeleteFunc(slices.Clone(sound), func(r count.Reason) bool { return childless(r) != nil }), sound} {
			s.countDeadClasses(q, reasons)
		}
	}
	for _, f := range s.references {
		switch {
		case s.isSettled(f) || !linkless(q.Analysis, f):
		case len(f.Target.Concrete) == 0:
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
			s.buryClasses(newlyDead(all), &solve.Refutation{}).notef(newlyDead(all)[0].Pos.InFile(), "counting proves it; more --effort would name the reasons")
			return
		}
		conflict := count.Shrink(reasons, func(some []count.Reason) bool { return len(newlyDead(q.Under(some))) > 0 })
		s.buryClasses(newlyDead(q.Under(conflict)), &solve.Refutation{Conflict: conflict})
	}
}

// isDead reports whether the class has concrete descendants, and none can have an instance.
func (s *survey) isDead(class *meta.Class) bool {
	return len(class.Concrete) > 0 && !slices.ContainsFunc(class.Instantiable, func(c *meta.Class) bool { return s.dead[c] == nil })
}

// isSettled is true too of a reference with a dead end, since the finding on that class covers it.
func (s *survey) isSettled(subject any) bool {
	if f, ok := subject.(*meta.Feature); ok && (s.isDead(f.Owner) || s.isDead(f.Target)) {
		return true
	}
	return s.used[subject] || s.dead[subject] != nil
}

func (s *survey) unsettled() (subjects []any) {
	for _, c := range s.classes {
		subjects = append(subjects, c)
	}
	for _, f := range s.references {
		subjects = append(subjects, f)
	}
	return slices.DeleteFunc(subjects, s.isSettled)
}

// witness notes all that a valid model uses.
func (s *survey) witness(m *model.Model) {
	for o := range m.Objects() {
		if class := m.Class(o); !s.used[class] {
			for _, c := range class.Ancestors {
				s.used[c] = true
			}
		}
		for _, f := range m.Class(o).Features {
			if f.Target != nil && m.Len(o, f) > 0 {
				s.used[f] = true
			}
		}
	}
}

// living returns the inquiry from which samples come, which builds nothing that is known to be dead.
func (s *survey) living() *solve.Inquiry {
	if s.sampler == nil {
		invariants := slices.Clone(s.spec.Invariants)
		for _, c := range s.classes {
			if s.dead[c] != nil {
				never := &core.Expr{Op: core.Const, Type: core.Boolean, Value: false}
				invariants = append(invariants, &core.Invariant{Context: c, Self: &core.Var{Type: core.ClassType(c)}, Body: never})
			}
		}
		s.sampler = solve.Inquire(s.ctx, withInvariants(s.spec, invariants), count.Bounds{}, &s.work)
	}
	return s.sampler
}

// sampleWidely builds models that seek many things at once, for as long as that shows new ones.
func (s *survey) sampleWidely() {
	const objectsPerSubject, mostMisses = 4, 3
	most := 600
	if len(s.spec.Invariants) > 0 {
		most = 24 // one object that cannot be mended spoils a whole model
	}
	for misses, subjects := 0, s.unsettled(); len(subjects) > 0 && misses < mostMisses && s.work > s.config.Effort*workPerEffort/2 && !s.spent(); {
		if m := sample(s.living(), min(objectsPerSubject*len(subjects), most), 0, subjects...); m != nil {
			s.witness(m)
		} else {
			most = max(most/2, objectsPerSubject)
		}
		before := len(subjects)
		if subjects, misses = slices.DeleteFunc(subjects, s.isSettled), misses+1; len(subjects) < before {
			misses = 0
		}
	}
}

func (s *survey) usageQuestions() (questions []*question) {
	for _, subject := range s.unsettled() {
		q := &question{Question: unfold.Question{Spec: s.spec}, subject: fmt.Sprint(subject), found: s.witness}
		q.settled = func() bool { return s.isSettled(subject) }
		q.try = func() {
			const attempts = 4
			for attempt := 0; attempt < attempts && !q.settled() && !s.spent(); attempt++ {
				if m := sample(s.living(), 3+2*attempt, attempt%2, subject); m != nil {
					s.witness(m)
				}
			}
		}
		switch subject := subject.(type) {
		case *meta.Class:
			q.Class, q.pos, q.words = subject, subject.Pos, "whether "+subject.Name+" can have an instance"
		case *meta.Feature:
			q.Class, q.Links, q.pos, q.words = subject.Owner, subject, subject.Pos, "whether "+subject.String()+" can have a value"
		}
		q.refuted = func(r *solve.Refutation) bool { return s.bury(q, r) }
		questions = append(questions, q)
	}
	return questions
}

// bury takes the refutation of a question about use.
func (s *survey) bury(q *question, r *solve.Refutation) bool {
	if r.UpTo > 0 && !s.isTelling(q, r) {
		return false
	}
	if q.Links != nil {
		s.buryReference(q.Links, r)
		return true
	}
	f := s.buryClasses(slices.DeleteFunc(slices.Clone(q.Class.Concrete), func(c *meta.Class) bool { return s.dead[c] != nil }), r)
	if s.sampler = nil; q.inquiry != nil && r.UpTo == 0 {
		for _, sentence := range q.inquiry.Analysis.Argument(r.Conflict) {
			f.Notes = append(f.Notes, note("counting: %s", sentence))
		}
	}
	return true
}

// isTelling reports whether a refutation up to a size is worth a finding: it must rest on invariants that
// ask for no great numbers, and what it rules out must be easy to have without them.
func (s *survey) isTelling(q *question, r *solve.Refutation) bool {
	const margin = 3
	invariants := invariantsOf(r.Conflict)
	if q.Breaks != nil {
		invariants = append(invariants, q.Breaks)
	}
	if len(invariants) == 0 || r.UpTo <= margin || slices.ContainsFunc(invariants, func(inv *core.Invariant) bool { return countsBeyond(inv, r.UpTo-margin) }) {
		return false
	}
	easier := *q
	if easier.Breaks = nil; q.Breaks == nil {
		easier.Spec = withInvariants(q.Spec, slices.DeleteFunc(slices.Clone(q.Spec.Invariants), func(inv *core.Invariant) bool { return slices.Contains(invariants, inv) }))
	}
	m, _ := solve.Inquire(s.ctx, easier.Spec, easier.bounds(), &s.work).Climb(r.UpTo - margin)
	return m != nil
}

// countsBeyond reports whether an invariant may be about more than so many objects.
func countsBeyond(inv *core.Invariant, objects int) bool {
	counts, large := false, false
	for e := range inv.Body.Reachable() {
		n, _ := e.Value.(int64)
		counts, large = counts || e.Op == core.Size || e.Op == core.Sum || e.Op == core.Call || e.Accumulator != nil, large || n >= int64(objects)
	}
	return counts && large
}
