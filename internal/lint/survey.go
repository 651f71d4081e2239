package lint

import (
	"context"
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// workPerEffort is about a second's worth, for classes and references, and again for invariants.
const workPerEffort = 3_000_000

// A survey puts the questions that only a solver can answer.
type survey struct {
	*Report
	ctx       context.Context
	authored  map[*core.Expr]bool
	spec      *core.Spec // without the invariants that cannot be evaluated
	allowance int        // of work for one kind of question
	work      int        // that is left

	classes    []*meta.Class   // the user's own concrete ones
	references []*meta.Feature // one end of each
	// containers holds those that a diagram requires of each class.
	containers map[*meta.Class][]*meta.Feature
	// used holds the classes and references that a valid model has shown.
	used map[any]bool
	// examples holds the smallest of those models for each class.
	examples map[*meta.Class]*model.Model
	// dead holds those that no model can have, with the finding that says so.
	dead    map[any]*Finding
	causes  []cause
	counter *solve.Inquiry
	sampler *sampler // nil after a death, which it must learn of
}

func newSurvey(ctx context.Context, spec *core.Spec, r *Report) *survey {
	s := &survey{Report: r, ctx: ctx, authored: authored(spec), allowance: r.config.Effort * workPerEffort, used: map[any]bool{}, examples: map[*meta.Class]*model.Model{}, dead: map[any]*Finding{}}
	s.spec = withInvariants(spec, s.setAside(spec))
	s.containers = map[*meta.Class][]*meta.Feature{}
	for _, inv := range s.spec.Invariants {
		if f := requiredContainer(inv); f != nil {
			for _, c := range inv.Context.Concrete {
				s.containers[c] = append(s.containers[c], f)
			}
		}
	}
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

// isAsked leaves out the references whose values are computed, may be anything, or are declared to be none.
func isAsked(f *meta.Feature) bool {
	return f.Target != nil && !hasUngenerated(f.Target) && !f.Derived && f.Upper > 0 && f.Owner.Package.Origin == meta.Main && len(f.Owner.Concrete) > 0
}

func withInvariants(spec *core.Spec, invariants []*core.Invariant) *core.Spec {
	return &core.Spec{Meta: spec.Meta, Invariants: invariants}
}

// setAside returns the invariants that can be evaluated, and lists the others as undecided.
func (s *survey) setAside(all *core.Spec) (evaluable []*core.Invariant) {
	const consequence = "; the other answers go without it"
	var foreign []*core.Invariant
	for _, inv := range all.Invariants {
		switch why := inv.Body.Unknowable(); {
		case why == "":
			evaluable = append(evaluable, inv)
		case s.authored[inv.Body]:
			s.Open = append(s.Open, Open{inv.Pos, inv.String(), fmt.Sprintf("whether %v can hold and can fail", inv), why + consequence})
		default:
			foreign = append(foreign, inv)
		}
	}
	if foreign != nil {
		question := fmt.Sprintf("whether %s can hold", few(foreign, (*core.Invariant).String))
		s.Open = append(s.Open, Open{foreign[0].Pos, foreign[0].String(), question, "each reads something that OCL does not define" + consequence})
	}
	return evaluable
}

// authored returns the bodies of the invariants that the user wrote on classes, in the metamodel's file or
// an OCL file. The others are imported, or stand for a data type's.
func authored(spec *core.Spec) map[*core.Expr]bool {
	bodies := map[*core.Expr]bool{}
	for _, clause := range spec.Clauses {
		if clause.Kind == core.InvariantClause && clause.Context.Kind == core.ObjectType {
			at := clause.Body.Pos
			bodies[clause.Body] = at == at.InFile() || clause.Context.Class.Package.Origin == meta.Main
		}
	}
	return bodies
}

func (s *survey) run() {
	s.work, s.Classes, s.References = s.allowance, len(s.classes), len(s.references)
	s.sampler = s.inquire(s.spec, count.Bounds{})
	s.counter = s.sampler.Inquiry
	s.countDeaths(s.counter)
	s.work = s.allowance
	s.sampleWidely()
	s.settle(s.usageQuestions(unsettled(s, s.classes)))
	s.work = max(s.work, s.allowance/3)
	s.settle(s.usageQuestions(unsettled(s, s.references)))
	if !s.noteEmptiness() && s.config.wants(neverFails, implied, idleSoFar) {
		s.checkInvariants()
	}
}

func (s *survey) spent() bool { return s.work <= 0 || s.ctx.Err() != nil }
