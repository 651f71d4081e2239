package unfold

import (
	"math/big"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// sized returns a collection whose members cannot be looked into, such as a list of numbers. Only its size is known.
func (u *unfolder) sized(e *core.Expr, s *scope) (c *set, defined *core.Expr) {
	key := "sized " + u.keyOf(e, s)
	if defined = u.flag(key); u.sets[key] == nil {
		u.sets[key] = u.anySet(key, nil)
		if when, size := u.sizeOf(key, e, s); size != nil {
			when = u.named("regular "+key, expr.IsTrue(when))
			u.sets[key].size = expr.If(when, size, u.sets[key].size)
			if u.define(expr.Implies(when, defined)); isExcerpt(e) {
				u.define(expr.Implies(defined, when))
			}
		}
	}
	return u.sets[key], defined
}

func isExcerpt(e *core.Expr) bool { return e.Name == "subSequence" || e.Name == "subOrderedSet" }

// sizeOf returns a condition under which a collection is defined, and its size there, or nil.
func (u *unfolder) sizeOf(key string, e *core.Expr, s *scope) (when, size *core.Expr) {
	plus := func(a, b *core.Expr) *core.Expr { return expr.Node(core.Add, core.Integer, a, b) }
	minus := func(a, b *core.Expr) *core.Expr { return expr.Node(core.Subtract, core.Integer, a, b) }
	upTo := func(most *core.Expr) *core.Expr {
		lost := u.counter("lost by "+key, mostElements)
		u.define(expr.Or(expr.Not(positive(lost)), expr.AtMost(lost, most)))
		u.define(u.atom(u.pieces(lost)[0].times(big.NewRat(-1, 1)), true)) // linear arithmetic must know that it is not negative
		return minus(most, lost)
	}
	gathers := func(n *core.Expr) *core.Expr {
		if e.Type.Kind.IsUnique() && n.Value != int64(0) && n.Value != int64(1) {
			return upTo(n)
		}
		return n
	}
	if e.Op == core.Collection || e.Op == core.AsSet {
		return u.allDefined(e.Args, s), gathers(expr.Number(len(e.Args)))
	}
	if len(e.Args) == 0 {
		return nil, nil
	}
	source, defined := u.set(e.Args[0], s)
	switch {
	case source == nil:
	case e.Op == core.Convert:
		return defined, gathers(source.size)
	case e.Op == core.Union:
		if other, alsoDefined := u.set(e.Args[1], s); other != nil {
			return expr.And(defined, alsoDefined), gathers(plus(source.size, other.size))
		}
	case e.Op == core.Select && e.Args[0].Op == core.Get && expr.Excluded(e) != nil:
		return expr.And(defined, u.allDefined([]*core.Expr{expr.Excluded(e)}, s)), upTo(source.size)
	case e.Name == "append" || e.Name == "prepend":
		return expr.And(defined, u.allDefined(e.Args[1:], s)), gathers(plus(source.size, expr.Number(1)))
	case isExcerpt(e):
		if first, last := u.value(e.Args[1], s), u.value(e.Args[2], s); first != nil && last != nil {
			return expr.And(defined, positive(first), expr.AtMost(first, last), expr.AtMost(last, source.size)), minus(plus(last, expr.Number(1)), first)
		}
	}
	return nil, nil
}

func (u *unfolder) allDefined(values []*core.Expr, s *scope) *core.Expr {
	all := expr.Truth(true)
	for _, v := range values {
		all = expr.And(all, expr.Not(u.condition(expr.Undefined(v), s)))
	}
	return all
}
