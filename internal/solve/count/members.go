package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

type classes = bitset.Set

// members describes a collection as part of a feature of self, or of the whole model. It holds all
// values there of the classes in surely, and none outside maybe. Both are nil for an attribute.
type members struct {
	feature       *meta.Feature
	surely, maybe classes
}

func (m members) exact() bool { return slices.Equal(m.surely, m.maybe) }

func (m members) whole() bool {
	return m.surely == nil || m.surely.Len() == len(m.feature.Target.Concrete)
}

func (r reader) members(e *core.Expr) (members, bool) {
	switch r, e = r.resolve(e); e.Op {
	case core.AllInstances:
		all := r.classSet(e.Class.Concrete)
		return members{nil, all, all}, true
	case core.Convert:
		m, ok := r.members(e.Args[0])
		return m, ok && (m.feature == nil || m.feature.Unique && m.feature.Target != nil)
	case core.Select:
		m, ok := r.members(e.Args[0])
		if !ok || m.surely == nil {
			return m, false
		}
		return r.filter(m, e, func(t trit) bool { return t == yes }), true
	case core.AsSet:
		e = e.Args[0]
	}
	f := r.own(e)
	if f == nil || f.HasDefault {
		return members{}, false
	}
	if f.Target == nil {
		return members{feature: f}, true
	}
	all := r.classSet(f.Target.Concrete)
	return members{f, all, all}, true
}

// filter keeps the members for which the body of the iteration has an accepted value.
func (r reader) filter(m members, iteration *core.Expr, accept func(trit) bool) members {
	if m.surely == nil {
		return members{feature: m.feature, surely: r.classSet(nil)}
	}
	m.surely, m.maybe = slices.Clone(m.surely), slices.Clone(m.maybe)
	for id := range slices.Clone(m.maybe).All() {
		if t := classTest(iteration.Args[1], iteration.Var, r.Spec.Meta.Classes[id]); !accept(t) {
			if m.surely.Remove(id); t != unknown {
				m.maybe.Remove(id)
			}
		}
	}
	return m
}

type trit int8

const (
	no trit = iota - 1
	unknown
	yes
)

func tritOf(b bool) trit {
	if b {
		return yes
	}
	return no
}

// ClassDecides reports whether a predicate has one value for all objects of class c as v, and which.
func ClassDecides(predicate *core.Expr, v *core.Var, c *meta.Class) (value, decided bool) {
	t := classTest(predicate, v, c)
	return t == yes, t != unknown
}

func classTest(e *core.Expr, v *core.Var, c *meta.Class) trit {
	switch e.Op {
	case core.Const:
		if b, ok := e.Value.(bool); ok {
			return tritOf(b)
		}
	case core.Not:
		return -classTest(e.Args[0], v, c)
	case core.And:
		return min(classTest(e.Args[0], v, c), classTest(e.Args[1], v, c))
	case core.Or:
		return max(classTest(e.Args[0], v, c), classTest(e.Args[1], v, c))
	case core.IsKind, core.IsType:
		if e.Args[0].Op == core.Variable && e.Args[0].Var == v && e.Class != nil {
			return tritOf(c == e.Class || e.Op == core.IsKind && c.Is(e.Class))
		}
	}
	return unknown
}
