package lint

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/generate"
	"github.com/modelsmith-dev/modelsmith/internal/lint/unfold"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// workPerEffort is about a second's worth, for classes and references, and again for invariants.
const workPerEffort = 3_000_000

// A survey puts the questions that only a solver can answer.
type survey struct {
	*Report
	ctx  context.Context
	all  *core.Spec
	spec *core.Spec // without the invariants that cannot be evaluated
	work int        // that is left

	classes    []*meta.Class   // the user's own concrete ones
	references []*meta.Feature // one end of each
	// used holds the classes and references that a valid model has shown.
	used map[any]bool
	// dead holds those that no model can have, with the finding that says so.
	dead    map[any]*Finding
	sampler *solve.Inquiry // nil after a death, which it must learn of
}

func newSurvey(ctx context.Context, spec *core.Spec, r *Report) *survey {
	s := &survey{Report: r, ctx: ctx, all: spec, used: map[any]bool{}, dead: map[any]*Finding{}}
	s.spec = withInvariants(spec, slices.DeleteFunc(slices.Clone(spec.Invariants), s.setAside))
	for _, c := range spec.Meta.Classes {
		if c.Package.Origin != meta.Main {
			continue
		}
		if !c.Abstract {
			s.classes = append(s.classes, c)
		}
		for _, f := range c.Own {
			if isAsked(f) && (f.Opposite == nil || !isAsked(f.Opposite) || f.Containment || !f.IsContainer() && f.ID <= f.Opposite.ID) {
				s.references = append(s.references, f)
			}
		}
	}
	return s
}

// isAsked leaves out the references whose values are computed, or which are declared to have none.
func isAsked(f *meta.Feature) bool {
	return f.Target != nil && !f.Derived && f.Upper > 0 && f.Owner.Package.Origin == meta.Main && len(f.Owner.Concrete) > 0
}

func withInvariants(spec *core.Spec, invariants []*core.Invariant) *core.Spec {
	return &core.Spec{Meta: spec.Meta, Invariants: invariants}
}

// setAside reports whether an invariant reads something that only Java code knows, and says so.
func (s *survey) setAside(inv *core.Invariant) bool {
	for e := range inv.Body.Reachable() {
		if e.Op != core.Library || e.Name != core.Unknown && e.Name != core.Stored {
			continue
		}
		why := e.Value
		if e.Name == core.Stored {
			why = fmt.Sprintf("the derived feature %v has no OCL derivation", e.Feature)
		}
		s.Open = append(s.Open, Open{inv.Pos, inv.String(), fmt.Sprintf("whether %v can hold and can fail", inv), fmt.Sprint(why, "; the other answers leave it out")})
		return true
	}
	return false
}

func (s *survey) run() {
	s.work, s.Classes, s.References = s.config.Effort*workPerEffort, len(s.classes), len(s.references)
	s.sampler = solve.Inquire(s.ctx, s.spec, count.Bounds{}, &s.work)
	s.countDeaths(s.sampler)
	s.sampleWidely()
	s.settle(s.usageQuestions())
	if !s.noteEmptiness() && s.config.wants(neverFails, implied, idleSoFar) {
		s.work = s.config.Effort * workPerEffort
		s.checkInvariants()
	}
}

func (s *survey) spent() bool { return s.work <= 0 || s.ctx.Err() != nil }

// A question asks for a valid model with an instance of a class, of which more may be asked.
type question struct {
	unfold.Question
	pos            diag.Pos
	subject, words string
	settled        func() bool
	// try looks for a model in a cheap way.
	try func()
	// found and refuted take the answer. A refutation that is of no use returns false.
	found   func(*model.Model)
	refuted func(*solve.Refutation) bool

	inquiry *solve.Inquiry
	why     string // it stays open, once all has been tried
}

// settle takes each step for all questions before the next, which costs more.
func (s *survey) settle(questions []*question) {
	for _, step := range [...]func(*question){s.refuteLocally, func(q *question) { q.try() }, s.refuteByCounts, s.climb} {
		for _, q := range questions {
			if !q.settled() && !s.spent() {
				step(q)
			}
		}
	}
	for _, q := range questions {
		if q.why == "" {
			q.why = "the work that --effort allows ran out"
		}
		if !q.settled() {
			s.Open = append(s.Open, Open{q.pos, q.subject, q.words, q.why})
		}
	}
}

// accept passes a refutation on, unless a file could get round it by making an attribute with a default null.
func (q *question) accept(r *solve.Refutation) {
	if limitation, ok := restsOnNil(append(slices.Clip(r.Conflict), count.Reason{Invariant: q.Breaks})); ok {
		q.why = limitation.String()
	} else if !q.refuted(r) {
		q.why = fmt.Sprintf("no model of up to %s shows it, but larger ones well may", diag.Count(r.UpTo, "object"))
	}
}

func restsOnNil(conflict []count.Reason) (count.Reason, bool) {
	for _, r := range conflict {
		if r.Invariant == nil {
			continue
		}
		if limitation, ok := count.NilTest(r.Invariant.Body); ok {
			return limitation, true
		}
	}
	return count.Reason{}, false
}

func (s *survey) refuteLocally(q *question) {
	if len(q.Spec.Invariants) == 0 && q.Breaks == nil {
		return
	}
	if conflict, ok := q.Refute(s.ctx, &s.work); ok {
		q.refuted(&solve.Refutation{Conflict: conflict})
	}
}

func (s *survey) inquire(q *question) *solve.Inquiry {
	if q.inquiry == nil {
		q.inquiry = solve.Inquire(s.ctx, q.Spec, q.bounds(), &s.work)
	}
	return q.inquiry
}

func (s *survey) refuteByCounts(q *question) {
	if r := s.inquire(q).Refute(); r != nil {
		q.accept(r)
	} else if m := s.sampleFor(q.inquiry, q.Class, 2); m != nil {
		q.found(m)
	}
}

// spareObjects is how far SAT goes beyond the least tree of the class in question.
const spareObjects = 9

func (s *survey) climb(q *question) {
	q.why = "neither a model nor a proof was found"
	switch m, r := s.inquire(q).Climb(leastSize(q.inquiry.Analysis, q.Class) + spareObjects); {
	case m != nil:
		q.found(m)
	case r != nil:
		q.accept(r)
	}
	q.inquiry = nil
}

// leastSize estimates the objects of a model with an instance of the class, from below.
func leastSize(a *count.Analysis, class *meta.Class) int {
	least := count.Endless
	for _, c := range class.Concrete {
		if a.IsAlive(c) {
			least = min(least, a.Classes[c.ID].Cost+a.Classes[c.ID].Depth)
		}
	}
	return least % count.Endless
}

func oneOrMore(c *meta.Class) count.ClassCount {
	return count.ClassCount{Class: c, Range: count.Range{Min: 1, Max: meta.Unbounded}}
}

func boolean(op core.Op, args ...*core.Expr) *core.Expr {
	return &core.Expr{Op: op, Type: core.Boolean, Args: args}
}

// bounds states the question to the solver.
func (q *question) bounds() count.Bounds {
	b := count.Bounds{Counts: []count.ClassCount{oneOrMore(q.Class)}}
	instance := &core.Var{Type: core.ClassType(q.Class)}
	var wanted *core.Expr
	switch f := q.Links; {
	case q.Breaks != nil:
		instance, wanted = q.Breaks.Self, boolean(core.Or, boolean(core.Not, q.Breaks.Body), boolean(core.IsUndefined, q.Breaks.Body))
	case f != nil:
		values := &core.Expr{Op: core.Get, Type: core.FeatureType(f), Feature: f, Args: []*core.Expr{{Op: core.Variable, Type: instance.Type, Var: instance}}}
		if wanted = boolean(core.Not, boolean(core.IsUndefined, values)); f.Many() {
			one := &core.Expr{Op: core.Const, Type: core.Integer, Value: int64(1)}
			wanted = boolean(core.LessEqual, one, &core.Expr{Op: core.Size, Type: core.Integer, Args: []*core.Expr{values}})
		}
		if !q.Class.Is(f.Target) {
			b.Counts = append(b.Counts, oneOrMore(f.Target))
		}
	default:
		return b
	}
	exists := boolean(core.Exists, &core.Expr{Op: core.AllInstances, Type: &core.Type{Kind: core.SetType, Elem: core.ClassType(q.Class)}, Class: q.Class}, wanted)
	exists.Var = instance
	anyRoot := q.Spec.Meta.Object
	b.Where = []*core.Invariant{{Name: q.words, Context: anyRoot, Self: &core.Var{Type: core.ClassType(anyRoot)}, Body: exists}}
	return b
}

// goals returns the traits of a class or a reference that counting allows.
func goals(c *trait.Catalogue, subject any) (ids []trait.ID) {
	switch subject := subject.(type) {
	case *meta.Class:
		if !subject.Abstract && c.IsAlive(subject) {
			return []trait.ID{trait.OfClass(subject.ID)}
		}
		for _, class := range subject.Concrete {
			ids = append(ids, trait.OfClass(class.ID))
		}
	case *meta.Feature:
		for _, class := range subject.Target.Concrete {
			ids = append(ids, c.Features[subject.ID].Target(class.ID))
		}
	}
	return slices.DeleteFunc(ids, func(id trait.ID) bool { return !c.AllGoals.Has(int(id)) })
}

// sample builds a valid model that seeks some classes and references, or returns nil.
func sample(q *solve.Inquiry, size, attempt int, subjects ...any) *model.Model {
	catalogue, random := q.Steering()
	var sought []trait.ID
	for _, subject := range subjects {
		if ids := goals(catalogue, subject); len(ids) > 0 {
			sought = append(sought, ids[random.Below(len(ids))])
		}
	}
	if sought == nil {
		return nil
	}
	weights := generate.Aim(catalogue, random, sought, size)
	weights.Wild = true // lets any class be the first root
	return q.Sample(weights, size, attempt)
}

// sampleFor makes some attempts at a small model.
func (s *survey) sampleFor(q *solve.Inquiry, class *meta.Class, attempts int) *model.Model {
	for attempt := 0; attempt < attempts && !s.spent(); attempt++ {
		if m := sample(q, 2+attempt*4, attempt, class); m != nil {
			return m
		}
	}
	return nil
}
