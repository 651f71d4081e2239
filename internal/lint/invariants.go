package lint

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/unfold"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// This file finds out which invariants are needed: those for which some model breaks no other.

// checkInvariants asks about the last first, so that of two that say the same, the later is reported.
func (s *survey) checkInvariants() {
	asked := slices.DeleteFunc(slices.Clone(s.spec.Invariants), func(inv *core.Invariant) bool {
		return !s.authored[inv.Body] || isImplied(inv) || len(inv.Context.Concrete) == 0 || s.isDead(inv.Context)
	})
	const workPerInvariant = 20_000
	s.Invariants, s.work = len(asked), s.allowance+workPerInvariant*len(asked)
	s.sampleOffenders(asked)
	var questions []*question
	for _, inv := range slices.Backward(asked) {
		q := &question{
			Question: unfold.Question{Spec: withInvariants(s.spec, without(s.spec.Invariants, inv)), Class: inv.Context, Breaks: inv},
			pos:      inv.Pos, subject: inv.String(), words: fmt.Sprintf("whether %v can fail while the other invariants hold", inv),
			settled: func() bool { return s.isSettled(inv) },
			found:   func(*model.Model) { s.used[inv] = true },
		}
		q.try = func(attempt, work int) { s.tryOpposite(q, attempt, work) }
		s.needs(q, inv.Context)
		q.refuted = func(r *solve.Refutation) bool {
			if r.UpTo > 0 && !s.isTelling(q, r) {
				return false
			}
			s.dead[inv] = s.reportIdle(inv, r)
			// All that is reported can go together, so no later proof may lean on this one.
			for _, other := range questions {
				if other.soFar != nil && slices.Contains(invariantsOf(other.soFar.Conflict), inv) {
					other.soFar = nil
				}
				if !other.settled() {
					other.Spec, other.inquiry = withInvariants(s.spec, without(other.Spec.Invariants, inv)), nil
				}
			}
			return true
		}
		questions = append(questions, q)
	}
	s.settle(questions)
}

func without(invariants []*core.Invariant, inv *core.Invariant) []*core.Invariant {
	return slices.DeleteFunc(slices.Clone(invariants), func(other *core.Invariant) bool { return other == inv })
}

// sampleOffenders spoils valid models, and builds small ones with no regard to the invariants. One that
// breaks just one shows that it is needed. Unlike a question, neither costs an analysis of the metamodel.
func (s *survey) sampleOffenders(asked []*core.Invariant) {
	const rounds, workPerSample = 6, 5_000
	if len(asked) == 0 {
		return
	}
	bare, validator := s.inquire(withInvariants(s.spec, nil), count.Bounds{}), validate.New(s.spec)
	judge := func(m *model.Model) {
		report := validator.Check(m)
		s.work -= 20 * report.Checks
		isOther := func(v validate.Violation) bool { return v.Undecided || v.Invariant != report.Violations[0].Invariant }
		if !report.Valid() && !slices.ContainsFunc(report.Violations, isOther) {
			s.used[report.Violations[0].Invariant] = true
		}
	}
	spoilt := model.New(s.spec.Meta)
	for round := range rounds {
		for _, inv := range asked {
			if from := s.examples[inv.Context]; from != nil && !s.used[inv] && s.work > s.allowance/2 && !s.spent() {
				spoilt.CopyFrom(from)
				bare.Spoil(spoilt, inv)
				judge(spoilt)
			}
			if s.used[inv] || s.work < s.allowance*3/4 || s.spent() {
				continue
			}
			if m := bare.sample(leastSize(bare.Analysis, inv.Context)+round, 0, workPerSample, inv.Context); m != nil {
				judge(m)
			}
		}
	}
}

// tryOpposite looks for a model in which every instance breaks the invariant. That asks for more than
// is needed, but in a form from which counting and the builder can read what to do.
func (s *survey) tryOpposite(q *question, attempt, work int) {
	opposite := *q.Breaks
	opposite.Body, opposite.Message = expr.Not(opposite.Body), nil
	spec := withInvariants(q.Spec, append(slices.Clone(q.Spec.Invariants), &opposite))
	if m := s.inquire(spec, count.Bounds{Counts: []count.ClassCount{oneOrMore(q.Class)}}).small(attempt, work, q.Class); m != nil {
		q.found(m)
	}
}

func (s *survey) reportIdle(inv *core.Invariant, r *solve.Refutation) *Finding {
	code, claim := neverFails, fmt.Sprintf("the invariant %v can never fail", inv)
	if others := slices.DeleteFunc(invariantsOf(r.Conflict), isImplied); len(others) > 0 {
		code, claim = implied, fmt.Sprintf("the invariant %v follows from %s", inv, few(others, (*core.Invariant).String))
	}
	if r.UpTo > 0 {
		code, claim = idleSoFar, fmt.Sprintf("%s in models of up to %s; larger ones were not examined", claim, diag.Count(r.UpTo, "object"))
	}
	f := s.add(code, inv.Pos, inv.String(), "%s", claim)
	f.UpTo = r.UpTo
	f.explain(asDrawn(r.Conflict))
	if c := childless(append(slices.Clip(r.Conflict), count.Reason{Invariant: inv})...); c != nil {
		f.Notes = append(f.Notes, note("that may change if another metamodel gives %v a concrete subclass", c))
	}
	return f
}
