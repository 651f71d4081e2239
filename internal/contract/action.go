package contract

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// A Value is the simple values of an argument, a result or a feature. Null has none.
type Value []eval.Value

// An Edit is one use of a setter, an adder or a remover. A remover drops one occurrence.
type Edit struct {
	Object  model.Object
	Feature *meta.Feature
	Verb    Verb
	Value   Value
}

// A Call is an operation with its receiver and arguments.
type Call struct {
	Operation *Operation
	Receiver  model.Object
	Args      []Value
	Stub      *Stub // runs in place of the body, unless it is nil
}

// A Stub is a body that does one fixed thing.
type Stub struct {
	New    []*meta.Class // of the objects that it creates first
	Edits  []Edit
	Result Value
}

// Held returns the values of a feature, or its default.
func Held(env *eval.Env, m *model.Model, o model.Object, f *meta.Feature) (held Value) {
	env.SetModel(m)
	cells := m.Values(o, f)
	if len(cells) == 0 && f.HasDefault && !f.Many() {
		cells = []meta.Cell{f.Default}
	}
	for _, cell := range cells {
		held = append(held, env.FromCell(f, cell))
	}
	return held
}

func (v Value) index(item eval.Value) int {
	return slices.IndexFunc(v, func(other eval.Value) bool { return eval.Equal(item, other) })
}

// Without returns what is left when each of the others has taken one occurrence away.
func (v Value) Without(others Value) Value {
	left := slices.Clone(v)
	for _, item := range others {
		if i := left.index(item); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

// Diff returns edits that lead from one state to a later one, but for the order of lists.
// It gives a link at one end only: one of the preferred features, or else the forward one.
func Diff(env *eval.Env, before, after *model.Model, preferred ...*meta.Feature) (edits []Edit) {
	for o := range after.Objects() {
		for _, f := range after.Class(o).Features {
			if f.Derived || !slices.Contains(preferred, f) && (f.Forward() != f || slices.Contains(preferred, f.Opposite)) {
				continue
			}
			old, now := Value(nil), Held(env, after, o, f)
			if before.Exists(o) {
				old = Held(env, before, o, f)
			}
			if !f.Many() {
				if !slices.EqualFunc(old, now, eval.Equal) {
					edits = append(edits, Edit{o, f, Set, now})
				}
				continue
			}
			for _, item := range old.Without(now) {
				edits = append(edits, Edit{o, f, Remove, Value{item}})
			}
			for _, item := range now.Without(old) {
				edits = append(edits, Edit{o, f, Add, Value{item}})
			}
		}
	}
	return edits
}
