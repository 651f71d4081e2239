package solve

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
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

func drawProblem(t *rapid.T, size, features int) Problem {
	metamodel, ocl := spectest.Random(t, features)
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

// addGivens may give a problem a partial model, and a condition on its first root.
func addGivens(t *rapid.T, p *Problem, size int) {
	if rapid.IntRange(0, 3).Draw(t, "partial") == 2 {
		skip := rapid.IntRange(0, 60).Draw(t, "which")
		for m := range spectest.Enumerate(p.Spec.Meta, rapid.IntRange(1, min(size, 2)).Draw(t, "given")) {
			if p.Bounds.Seed == nil {
				p.Bounds.Seed = model.New(m.Meta)
			}
			if p.Bounds.Seed.CopyFrom(m); skip == 0 {
				break
			}
			skip--
		}
	}
	root := count.FirstRootClass(p.Spec, p.Bounds)
	if at := slices.IndexFunc(p.Spec.Invariants, func(inv *core.Invariant) bool { return inv.Context == root }); at >= 0 && rapid.Bool().Draw(t, "where") {
		p.Bounds.Where = []*core.Invariant{p.Spec.Invariants[at]}
		p.Spec.Invariants = slices.Delete(p.Spec.Invariants, at, at+1)
	}
}

func keepsSeed(m, seed *model.Model) bool {
	for o := range seed.Objects() {
		for _, f := range seed.Class(o).Features {
			if given := seed.Values(o, f); m.Class(o) != seed.Class(o) || m.Len(o, f) < len(given) || !slices.Equal(m.Values(o, f)[:len(given)], given) {
				return false
			}
		}
	}
	return true
}

// SAT and construction are each other's judges where there are givens, which Enumerate knows nothing of.
func TestSATHeedsPartialModelsAndConditions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 6).Draw(t, "size")
		p := drawProblem(t, size, 3)
		addGivens(t, &p, size)
		s, err := (&preparation{Problem: p, seed: 1}).run(context.Background())
		if err != nil {
			return
		}
		checkFormula(t, s)
		w, m := s.NewWorker(), s.NewModel()
		w.grown = w.build(m, s.Uniform(), build.Attempt{}) != build.Failed
		if !w.rescue(m, s.Uniform(), 0, func() bool { return false }) {
			return
		}
		if !w.accepts(m) || !withinBounds(m, s.Facts) || p.Bounds.Seed != nil && !keepsSeed(m, p.Bounds.Seed) {
			t.Fatal("the rescued model is wrong")
		}
	})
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

// onlyWith returns a problem's spec and bounds with no other invariants and, unless it is to keep
// them, no other bounds than those named.
func onlyWith(facts *count.Facts, reasons []count.Reason, keepBounds bool) (*core.Spec, *count.Facts) {
	spec, loose := *facts.Spec, *facts
	spec.Invariants = slices.DeleteFunc(slices.Clone(spec.Invariants), func(inv *core.Invariant) bool {
		return !slices.Contains(reasons, count.Reason{Invariant: inv})
	})
	if b := &loose.Bounds; !keepBounds {
		b.Counts = slices.DeleteFunc(slices.Clone(b.Counts), func(c count.ClassCount) bool { return !slices.Contains(reasons, c.Reason()) })
		if !slices.Contains(reasons, count.RootsReason(orAny(b.Roots))) {
			b.Roots = nil
		}
		if !slices.Contains(reasons, count.SizeReason(orAny(b.Size))) {
			b.Size = nil
		}
	}
	return &spec, &loose
}

// checkSound fails if the reasons named, with no other lower bound on a feature, leave a model.
func checkSound(t *rapid.T, facts *count.Facts, conflict []count.Reason, size int) {
	for _, f := range facts.Spec.Meta.Features {
		if !slices.Contains(conflict, count.Reason{Feature: f}) {
			defer func(lower int) { f.Lower = lower }(f.Lower)
			f.Lower = 0
		}
	}
	spec, loose := onlyWith(facts, conflict, false)
	for n := size; n > 0; n-- {
		if orAny(loose.Bounds.Size).Has(n) && exists(spec, loose, n) {
			t.Fatalf("there is a model of %d objects, but the conflict is %v", n, conflict)
		}
	}
}

// hasWitness reports whether there is a valid model within the bounds. It asks the search for one only
// where Enumerate's few texts and short bags may not do, and checks that.
func hasWitness(spec *core.Spec, facts *count.Facts, size int) bool {
	if exists(spec, facts, size) {
		return true
	}
	p := &preparation{Problem: Problem{Spec: spec, Bounds: facts.Bounds, Attempts: 10}, seed: 1}
	_, err := p.run(context.Background())
	return err == nil && withinBounds(p.witness, facts) && validate.New(spec).Valid(p.witness)
}

// checkMinimal fails if an invariant of a conflict at one size can be spared.
func checkMinimal(t *rapid.T, facts *count.Facts, conflict []count.Reason, size int) {
	for i, r := range conflict {
		if spec, _ := onlyWith(facts, slices.Delete(slices.Clone(conflict), i, i+1), true); isInvariant(r) && !hasWitness(spec, facts, size) {
			t.Fatalf("%v can be spared from %v", r, conflict)
		}
	}
}

// checkGeneral fails if a conflict for any size is proved as well without one of its invariants. No
// enumeration can show that, since the model that an invariant forbids may be of any size.
func checkGeneral(t *rapid.T, facts *count.Facts, conflict []count.Reason) {
	for i, r := range conflict {
		rest := slices.Delete(slices.Clone(conflict), i, i+1)
		if isInvariant(r) && facts.RulesOut(func(r count.Reason) bool { return slices.Contains(rest, r) }, count.Any, nil) {
			t.Fatalf("%v can be spared from %v", r, conflict)
		}
	}
}

func TestVerdictsAgreeWithEnumeration(t *testing.T) {
	var found, foundBySAT, refuted, refutedBySAT, anySize int
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{2, 3, 1, 4}).Draw(t, "size")
		p := drawProblem(t, size, []int{1: 3, 2: 2, 3: 1, 4: 0}[size])
		facts := count.Read(p.Spec, p.Bounds)
		s, err := Prepare(context.Background(), p, 1)
		none, proved := errors.AsType[*NoModel](err)
		switch {
		case err == nil:
			if found++; s.grounded {
				foundBySAT++
			}
			checkModels(t, s)
			checkFormula(t, s)
		case proved:
			if refuted++; !facts.RulesOut(func(count.Reason) bool { return true }, *p.Bounds.Size, nil) {
				refutedBySAT++
			}
			if checkSound(t, facts, none.Conflict, size); none.AnySize {
				anySize++
				checkGeneral(t, facts, none.Conflict)
			} else {
				checkMinimal(t, facts, none.Conflict, size)
			}
		default:
			t.Fatalf("%v", err)
		}
	})
	t.Logf("%d with a model (%d by SAT alone); %d with none (%d beyond counting, %d at any size)", found, foundBySAT, refuted, refutedBySAT, anySize)
	if found == 0 || refuted == 0 {
		t.Error("the problems are one-sided")
	}
}

// checkFormula asks SAT too about a problem with a model, since construction mostly comes first.
func checkFormula(t *rapid.T, s *Search) {
	answer := ground.Solve(ground.Query{Analysis: s.Analysis, Size: *s.Facts.Bounds.Size, Gates: ground.MaxGates}, &logic.Budget{Work: earnestWork})
	if answer.Verdict != ground.Found {
		t.Fatalf("there is a model, but the formula's verdict is %d", answer.Verdict)
	}
	w, m := s.NewWorker(), s.NewModel()
	answer.Write(m, func() { w.builder.Adopt(m, s.Uniform()) })
	if answer.Sure && (!withinBounds(m, s.Facts) || !w.accepts(m) || s.Facts.Bounds.Seed != nil && !keepsSeed(m, s.Facts.Bounds.Seed)) {
		t.Fatalf("the formula's model is wrong: %+v", w.validator.Check(m).Violations)
	}
}

func TestLargerModelsAreValidAndWithinBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, rapid.IntRange(5, 30).Draw(t, "size"), 3)
		if p.Attempts = 1; rapid.Bool().Draw(t, "any size") {
			p.Bounds.Size = nil
		}
		// With no account of a "none", which at these sizes can take seconds.
		if s, err := (&preparation{Problem: p, seed: 1}).run(context.Background()); err == nil {
			checkModels(t, s)
		}
	})
}
