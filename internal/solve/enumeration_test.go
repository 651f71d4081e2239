package solve

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// withinBounds restates the bounds, sharing nothing with the search but the choice of root classes.
func withinBounds(m *model.Model, f *count.Facts) bool {
	roots, hasMain := 0, false
	for o := range m.Roots() {
		at := slices.Index(f.Roots, m.Class(o))
		if at < 0 {
			return false
		}
		roots, hasMain = roots+1, hasMain || at < f.Main
	}
	for _, c := range f.Bounds.Counts {
		n := 0
		for o := range m.Objects() {
			if m.Class(o).Is(c.Class) {
				n++
			}
		}
		if !c.Has(n) {
			return false
		}
	}
	return hasMain && orAny(f.Bounds.Size).Has(m.Size()) && orAny(f.Bounds.Roots).Has(roots)
}

func exists(spec *core.Spec, f *count.Facts, size int) bool {
	validator := validate.New(spec)
	for m := range spectest.Enumerate(spec.Meta, size) {
		if withinBounds(m, f) && validator.Valid(m) {
			return true
		}
	}
	return false
}

func drawProblem(t *rapid.T, size, crossReferences int) Problem {
	metamodel, ocl := spectest.Random(t, crossReferences)
	t.Logf("%s%s", metamodel, ocl)
	p := Problem{Spec: spectest.Spec(t, metamodel, ocl), Attempts: 10, Bounds: count.Bounds{Size: &count.Range{Min: size, Max: size}}}
	if n := rapid.IntRange(-6, 2).Draw(t, "count"); n >= 0 {
		p.Bounds.Counts = []count.ClassCount{{Class: spectest.Class(p.Spec, "A"), Range: count.Range{Min: n, Max: n + rapid.IntRange(0, 1).Draw(t, "slack")}}}
	}
	if n := rapid.IntRange(-4, 2).Draw(t, "roots"); n > 0 {
		p.Bounds.Roots = &count.Range{Min: n, Max: n}
	}
	return p
}

func checkModels(t *rapid.T, s *Search) {
	w, m := s.NewWorker(), model.New(s.Problem.Spec.Meta)
	for task := range uint64(3) {
		w.Seed(2, task)
		if found, _ := w.Construct(context.Background(), m, s.Uniform()); found && !withinBounds(m, s.Facts) {
			t.Fatalf("a model of %d objects is out of bounds", m.Size())
		} else if found && !validate.New(s.Problem.Spec).Valid(m) {
			t.Fatalf("a model is invalid")
		}
	}
}

func TestVerdictsAgreeWithEnumeration(t *testing.T) {
	satisfiable, missed, refuted := 0, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 4).Draw(t, "size")
		p := drawProblem(t, size, []int{1: 2, 2: 2, 3: 1, 4: 0}[size])
		facts := count.Read(p.Spec, p.Bounds)
		s, err := Prepare(context.Background(), p, 1)
		none, proved := errors.AsType[*NoModel](err)
		switch {
		case err == nil:
			satisfiable++
			checkModels(t, s)
		case proved:
			refuted++
			// The invariants that it names must be enough, and at a smaller size too if it says so.
			named := &core.Spec{Meta: p.Spec.Meta}
			for _, r := range none.Conflict {
				if r.Invariant != nil {
					named.Invariants = append(named.Invariants, r.Invariant)
				}
			}
			if none.AnySize {
				facts.Bounds.Size = nil
			}
			if exists(named, facts, size) || size > 1 && exists(named, facts, size-1) {
				t.Fatalf("there is a model, but: %v: %v", err, none.Conflict)
			}
		case exists(p.Spec, facts, size):
			satisfiable, missed = satisfiable+1, missed+1
			t.Logf("missed")
		}
	})
	t.Logf("%d satisfiable, %d of them missed; %d refuted", satisfiable, missed, refuted)
	if missed > 2+satisfiable/50 || satisfiable == 0 || refuted == 0 {
		t.Errorf("%d satisfiable, %d of them missed; %d refuted", satisfiable, missed, refuted)
	}
}

func TestLargerModelsAreValidAndWithinBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, rapid.IntRange(5, 30).Draw(t, "size"), 3)
		if p.Attempts = 1; rapid.Bool().Draw(t, "any size") {
			p.Bounds.Size = nil
		}
		if s, err := Prepare(context.Background(), p, 1); err == nil {
			checkModels(t, s)
		}
	})
}
