package lint

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve/unfold"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// eachSmallModel visits the first few well-formed models of each size, with the invariants that they break.
func eachSmallModel(spec *core.Spec, visit func(m *model.Model, broken []*core.Invariant)) {
	const largest, mostOfASize = 3, 200
	structure := validate.New(withInvariants(spec, nil))
	var checkers []*validate.Validator
	for _, inv := range spec.Invariants {
		checkers = append(checkers, validate.New(withInvariants(spec, []*core.Invariant{inv})))
	}
	for size := 1; size <= largest; size++ {
		n := 0
		for m := range spectest.Enumerate(spec.Meta, size) {
			if n++; n > mostOfASize {
				break
			}
			var broken []*core.Invariant
			for i, checker := range checkers {
				if !checker.Valid(m) {
					broken = append(broken, spec.Invariants[i])
				}
			}
			if structure.Valid(m) {
				visit(m, broken)
			}
		}
	}
}

func TestNoSmallModelContradictsAFinding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := spectest.Random(t, 2)
		spec := spectest.Spec(t, metamodel, ocl)
		config := NewConfig()
		s := newSurvey(context.Background(), spec, &Report{config: config})
		s.allowance = 50_000
		s.run()
		eachSmallModel(spec, func(m *model.Model, broken []*core.Invariant) {
			if len(broken) > 0 && !slices.ContainsFunc(broken, func(inv *core.Invariant) bool { return s.dead[inv] == nil }) {
				t.Fatalf("only %v rule out a model, yet all are reported\n%s\n%s", broken, metamodel, ocl)
			}
			for subject, finding := range s.dead {
				if len(broken) == 0 && shows(m, subject) {
					t.Fatalf("a valid model contradicts: %s\n%s\n%s", finding.Message, metamodel, ocl)
				}
			}
		})
	})
}

func TestUnfoldingRefutesNothingThatHasAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := spectest.Random(t, 3)
		spec := spectest.Spec(t, metamodel, ocl)
		for _, inv := range spec.Invariants {
			if rapid.Bool().Draw(t, "negated") {
				inv.Body = expr.Node(core.Not, core.Boolean, inv.Body)
			}
		}
		var possible []unfold.Question
		add := func(q unfold.Question) {
			if !slices.ContainsFunc(possible, func(p unfold.Question) bool { return p.Class == q.Class && p.Links == q.Links && p.Breaks == q.Breaks }) {
				possible = append(possible, q)
			}
		}
		eachSmallModel(spec, func(m *model.Model, broken []*core.Invariant) {
			if len(broken) == 1 {
				add(unfold.Question{Spec: withInvariants(spec, without(spec.Invariants, broken[0])), Class: broken[0].Context, Breaks: broken[0]})
			}
			for o := range m.Objects() {
				for _, f := range m.Class(o).Features {
					if len(broken) == 0 && f.Target != nil && m.Len(o, f) > 0 {
						add(unfold.Question{Spec: spec, Class: m.Class(o), Links: f})
					}
				}
				if len(broken) == 0 {
					add(unfold.Question{Spec: spec, Class: m.Class(o)})
				}
			}
		})
		for _, q := range possible {
			if conflict, refuted := q.Refute(context.Background(), 30_000, new(int)); refuted {
				t.Fatalf("%v refutes %v, %v, %v\n%s\n%s", conflict, q.Class, q.Links, q.Breaks, metamodel, ocl)
			}
		}
	})
}
