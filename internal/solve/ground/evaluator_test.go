package ground

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

// scatter wishes for a random value of every choice, and for no strictness, so that a value which
// is not vague claims to be right in any order.
func scatter(t *rapid.T, e *encoder) {
	e.wishes = nil
	either := func(l lit) { e.wish(l.Is(rapid.Bool().Draw(t, "choice"))) }
	for _, o := range e.objects {
		for _, l := range o.has {
			either(l)
		}
	}
	for _, l := range slices.Concat(slices.Concat(e.state.links...)...) {
		either(l.when)
	}
	for _, a := range slices.Concat(e.state.attributes...) {
		for i := 0; a != nil && i < len(a.entries); i++ {
			v := a.entries[i].value
			either(a.entries[i].when)
			either(v.yes)
			e.wish(v.vague.Not())
			for _, o := range v.options {
				either(o.when)
			}
			if v.kind == numberKind || v.kind == textKind || v.kind == dateKind {
				e.wish(e.Equal(v.word, logic.Constant(rapid.OneOf(rapid.Int64Range(-1, 3), rapid.Int64()).Draw(t, "number"))))
			}
		}
	}
	e.Require(e.strict.Not())
	for _, a := range slices.Concat(e.state.attributes...) {
		if a != nil && a.value.kind == textKind {
			e.Require(e.Within(a.value.length, 0, 3))
		}
		for i := 0; a != nil && i < len(a.entries); i++ {
			e.Require(a.entries[i].value.vague.Not())
		}
	}
}

// agrees compares a value of the formula with the evaluator's.
func agrees(d *decoder, v *value, want eval.Value) bool {
	switch holds := d.values.Holds; {
	case holds(v.null) || holds(v.invalid):
		return want.IsUndefined() && holds(v.null) == (want.Kind() == eval.Null) && holds(v.null) != holds(v.invalid) && !holds(v.yes) && !holds(v.no)
	case v.kind == numberKind && v.counted:
		return eval.Equal(want, eval.IntValue(int64(len(slices.DeleteFunc(slices.Clone(v.tally), func(l lit) bool { return !holds(l) })))))
	case v.kind == numberKind:
		n := d.values.Value(v.word)
		nearest, _ := new(big.Float).SetInt(n).Float64()
		return !want.IsUndefined() && want.Real() == nearest && (!n.IsInt64() || eval.Equal(want, eval.IntValue(n.Int64())))
	case v.kind != collectionKind:
		return eval.Equal(d.simple(v), want) && (v.kind != booleanKind || holds(v.yes) != holds(v.no))
	}
	left := slices.Clone(want.Items())
	for _, it := range v.items {
		if !d.values.Holds(it.when) {
			continue
		}
		at := slices.IndexFunc(left, func(other eval.Value) bool { return agrees(d, it.value, other) })
		if at < 0 || at > 0 && v.inOrder && v.shape.IsOrdered() {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return want.IsCollection() && len(left) == 0
}

func TestValuesAgreeWithTheEvaluator(t *testing.T) {
	compared, vague := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := spectest.RandomValue(t)
		t.Logf("%s%s", metamodel, ocl)
		spec := spectest.Spec(t, metamodel, ocl)
		inv, budget := spec.Invariants[0], &logic.Budget{Work: 20_000_000}
		// Without the lower bounds nearly every metamodel has models.
		facts := count.Read(spec, count.Bounds{}).Under(func(r count.Reason) bool { return r.Feature == nil || r.Feature.Lower == 0 })
		e := newEncoder(Query{Analysis: facts, Size: count.Range{Min: rapid.IntRange(1, 4).Draw(t, "size"), Max: 4}, Gates: 50_000}, budget)
		if e.encode() != Found {
			return
		}
		values := map[*object]*value{}
		for _, o := range e.objects {
			if e.is(o, inv.Context) != never {
				values[o] = e.with(inv.Self, o.value, inv.Body.Args[0])
			}
		}
		scatter(t, e)
		solver, a := logic.NewSolver(e.Circuit), &Answer{encoder: e}
		if solver.Solve(e.selectors, budget) != logic.Satisfiable {
			return
		}
		a.values = solver.Assignment()
		a.polish(solver, e.selectors, budget)
		m, d, env := model.New(spec.Meta), a.newDecoder(), eval.NewEnv(spec)
		d.write(m, func() {})
		env.SetModel(m)
		for i, o := range e.objects {
			if !a.values.Holds(e.is(o, inv.Context)) {
				continue
			}
			*env.Cell(inv.Self) = eval.ObjectValue(d.ids[i])
			if want := env.Eval(inv.Body.Args[0]); a.values.Holds(values[o].vague) {
				vague++
			} else if compared++; env.Err() != nil || !agrees(d, values[o], want) {
				t.Fatalf("object %d of %d: the evaluator gives %+v, error %v", d.ids[i], m.Size(), want, env.Err())
			}
		}
	})
	if t.Logf("%d values compared, %d vague", compared, vague); compared < 4*vague || compared == 0 {
		t.Errorf("%d values compared, %d vague", compared, vague)
	}
}
