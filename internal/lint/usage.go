package lint

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/unfold"
)

// This file finds out which classes and references can be used.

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

func unsettled[T any](s *survey, all []T) (subjects []any) {
	for _, subject := range all {
		if !s.isSettled(subject) {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}

// witness notes all that a valid model uses.
func (s *survey) witness(m *model.Model) {
	for o := range m.Objects() {
		for _, c := range m.Class(o).Ancestors {
			if s.used[c], s.HasModel = true, true; s.examples[c] == nil || m.Size() < s.examples[c].Size() {
				s.examples[c] = m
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
func (s *survey) living() *sampler {
	if s.sampler == nil {
		invariants := slices.Clone(s.spec.Invariants)
		for _, c := range s.classes {
			if s.dead[c] != nil {
				never := expr.Truth(false)
				invariants = append(invariants, &core.Invariant{Context: c, Self: &core.Var{Type: core.ClassType(c)}, Body: never})
			}
		}
		s.sampler = s.inquire(withInvariants(s.spec, invariants), count.Bounds{})
	}
	return s.sampler
}

// sampleWidely builds models that seek many things at once, for as long as that shows new ones.
func (s *survey) sampleWidely() {
	const objectsPerSubject, mostMisses, workPerSample = 4, 3, 20_000
	most := min(max(600, 2*len(s.classes)), 6000)
	if len(s.spec.Invariants) > 0 {
		most = 24 // one object that cannot be mended spoils a whole model
	}
	for misses, subjects := 0, append(unsettled(s, s.classes), unsettled(s, s.references)...); len(subjects) > 0 && misses < mostMisses && s.work > s.allowance/2 && !s.spent(); {
		work := s.work
		m := s.living().sample(min(objectsPerSubject*len(subjects), most), 0, workPerSample, subjects...)
		if m != nil {
			s.witness(m)
		}
		if m == nil || work-s.work > workPerSample+10*most {
			most = max(most/2, objectsPerSubject)
		}
		before := len(subjects)
		if subjects, misses = slices.DeleteFunc(subjects, s.isSettled), misses+1; len(subjects) < before {
			misses = 0
		}
	}
}

func (s *survey) usageQuestions(subjects []any) (questions []*question) {
	for _, subject := range subjects {
		q := &question{Question: unfold.Question{Spec: s.spec}, subject: fmt.Sprint(subject), found: s.witness}
		q.settled = func() bool { return s.isSettled(subject) }
		q.try = func(attempt, work int) {
			if m := s.living().small(attempt, work, subject); m != nil {
				s.witness(m)
			}
		}
		switch subject := subject.(type) {
		case *meta.Class:
			q.Class, q.pos, q.words = subject, subject.Pos, "whether "+subject.Name+" can have an instance"
		case *meta.Feature:
			q.Class, q.Links, q.pos, q.words = subject.Owner, subject, subject.Pos, "whether "+subject.String()+" can have a value"
			s.needs(q, subject.Owner, subject.Target)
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
	if q.inquiry != nil && r.UpTo == 0 {
		f.argue(q.inquiry.Analysis, r.Conflict)
	}
	return true
}

// isTelling reports whether a refutation up to a size is worth a finding: it must rest on invariants that
// name no great numbers, and without them half as many objects must do.
func (s *survey) isTelling(q *question, r *solve.Refutation) bool {
	leastTelling := min(max(2*len(s.classes), 6), 9) // room for two objects of each class, or what SAT mostly reaches
	invariants := invariantsOf(r.Conflict)
	small := r.UpTo / 2
	involved := invariants
	if q.Breaks != nil {
		involved = append(slices.Clip(invariants), q.Breaks)
	}
	if len(involved) == 0 || r.UpTo < leastTelling || countBeyond(involved, small) {
		return false
	}
	easier := *q
	easier.Spec = withInvariants(q.Spec, slices.DeleteFunc(slices.Clone(q.Spec.Invariants), func(inv *core.Invariant) bool { return slices.Contains(invariants, inv) }))
	if len(invariants) == 0 {
		easier.Breaks = nil
	}
	m, _ := s.inquire(easier.Spec, easier.bounds()).Climb(small, earnestWork)
	return m != nil
}

// countBeyond reports whether some invariants may be about more than so many objects. One may do the
// counting, into an attribute, while another names the number.
func countBeyond(invariants []*core.Invariant, objects int) bool {
	counts, large := false, false
	for _, inv := range invariants {
		for e := range inv.Body.Reachable() {
			n, _ := e.Value.(int64)
			counts = counts || slices.Contains([]core.Op{core.Size, core.Sum, core.Add, core.Subtract, core.Call}, e.Op) || e.Accumulator != nil
			large = large || n >= int64(objects) || n <= -int64(objects) || e.Op == core.Multiply
		}
	}
	return counts && large
}
