package unfold

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// SAT has no fractions, and takes long to learn that sums commute. So each comparison of linear terms also
// gets a flag, and arithmetic.go tells SAT which flags exclude each other. Reals are OCL's here, with no rounding.

// A piece is the linear form that a number has where a condition holds.
type piece struct {
	when *core.Expr
	form
}

const mostPieces = 16

// compareLinearly returns nil if it has nothing to add to what SAT makes of the comparison.
func (u *unfolder) compareLinearly(e *core.Expr, s *scope) *core.Expr {
	isNumber := func(x *core.Expr) bool { return x.Type.Kind == core.IntegerType || x.Type.Kind == core.RealType }
	if !u.inMemory || !isNumber(e.Args[0]) || !isNumber(e.Args[1]) {
		return nil
	}
	whole := e.Args[0].Type.Kind == core.IntegerType && e.Args[1].Type.Kind == core.IntegerType
	pieces := u.pieces(expr.Node(core.Subtract, core.Real, u.number(e.Args[0], s), u.number(e.Args[1], s)))
	if len(pieces) == 0 || len(pieces) > mostPieces {
		return nil
	}
	result := expr.Constant(core.Void, core.Invalid{})
	if e.Op == core.Equal {
		result = u.free(e, s, &meta.DataType{Kind: meta.Bool}) // null may equal null
	}
	var exact *core.Expr
	if whole {
		exact = u.rebuild(e, s)
	}
	for _, p := range pieces {
		holds := u.atom(p.form, whole)
		if negated := p.times(big.NewRat(-1, 1)); e.Op == core.Less {
			holds = expr.Not(u.atom(negated, whole))
		} else if e.Op == core.Equal {
			holds = expr.And(holds, u.atom(negated, whole))
		}
		if result = expr.If(p.when, holds, result); exact != nil {
			u.define(expr.Implies(p.when, expr.Equal(holds, exact)))
		}
	}
	if exact != nil {
		return exact
	}
	return result
}

func (u *unfolder) isNoNumber(e *core.Expr, s *scope) *core.Expr {
	pieces, defined := u.pieces(u.number(e, s)), expr.Truth(false)
	if len(pieces) > mostPieces {
		return nil
	}
	for _, p := range pieces {
		defined = expr.Or(defined, p.when)
	}
	return expr.Not(defined)
}

// number is like value, but gives only what pieces can read. An integer stands in for each unknown real.
func (u *unfolder) number(e *core.Expr, s *scope) *core.Expr {
	e, s = u.resolve(e, s)
	switch {
	case e.Op == core.Const:
		return e
	case e.Op == core.If:
		return expr.Node(core.If, e.Type, u.condition(e.Args[0], s), u.number(e.Args[1], s), u.number(e.Args[2], s))
	case e.Op == core.Add || e.Op == core.Subtract || e.Op == core.Multiply:
		return expr.Node(e.Op, e.Type, u.number(e.Args[0], s), u.number(e.Args[1], s))
	case e.Op == core.Sum:
		source := e.Args[0]
		for source.Op == core.Collect {
			source = source.Args[0]
		}
		if c, defined := u.set(source, s); c != nil {
			return given(defined, expr.If(positive(c.size), u.standIn(u.keyOf(e, s), false), expr.Number(0)))
		}
	case e.Type.Kind == core.IntegerType:
		if v := u.value(e, s); v != nil {
			return v
		}
	case e.Op == core.Get:
		if o := u.object(e.Args[0], s); o != nil {
			f := e.Feature
			return given(o.there, u.standIn(fmt.Sprintf("%s.%d", o.term.key, f.ID), f.HasDefault || f.Lower > 0 && !f.Derived))
		}
	case e.Op == core.Variable && u.find(s, e.Var).value != nil:
		return given(u.find(s, e.Var).there, u.standIn(u.keyOf(e, s), true))
	}
	return u.standIn(u.keyOf(e, s), false)
}

func (u *unfolder) standIn(key string, defined bool) *core.Expr {
	e, _ := u.attribute("number "+key, &meta.DataType{Kind: meta.Int, Primitive: defined})
	return e
}

// pieces have conditions that exclude each other, and the number is undefined where none holds.
func (u *unfolder) pieces(v *core.Expr) (all []piece) {
	switch v.Op {
	case core.Const:
		if n, ok := v.Value.(int64); ok {
			return []piece{{expr.Truth(true), form{constant: big.NewRat(n, 1)}}}
		} else if x, ok := v.Value.(float64); ok && new(big.Rat).SetFloat64(x) != nil {
			return []piece{{expr.Truth(true), form{constant: new(big.Rat).SetFloat64(x)}}}
		} else if !ok {
			return nil
		}
	case core.If:
		for i, when := range []*core.Expr{expr.IsTrue(v.Args[0]), expr.IsTrue(expr.Not(v.Args[0]))} {
			for _, p := range u.pieces(v.Args[1+i]) {
				all = append(all, piece{expr.And(when, p.when), p.form})
			}
		}
		return all
	case core.Add, core.Subtract, core.Multiply:
		left, right := u.pieces(v.Args[0]), u.pieces(v.Args[1])
		for _, a := range left[:min(len(left), mostPieces+1)] {
			for _, b := range right[:min(len(right), mostPieces+1)] {
				all = append(all, piece{expr.And(a.when, b.when), u.combined(v.Op, a.form, b.form)})
			}
		}
		return all
	}
	if !slices.Contains(u.unknowns, v) {
		u.unknowns = append(u.unknowns, v)
	}
	unknown := form{constant: new(big.Rat), terms: []summand{{slices.Index(u.unknowns, v), big.NewRat(1, 1)}}}
	return []piece{{expr.Not(expr.Undefined(v)), unknown}}
}

func (u *unfolder) combined(op core.Op, a, b form) form {
	switch {
	case op == core.Add:
		return a.plus(b)
	case op == core.Subtract:
		return a.plus(b.times(big.NewRat(-1, 1)))
	case len(a.terms) == 0:
		return b.times(a.constant)
	case len(b.terms) == 0:
		return a.times(b.constant)
	}
	return u.pieces(u.standIn(fmt.Sprint(a, " times ", b), true))[0].form
}

// atom returns the flag of f <= 0.
func (u *unfolder) atom(f form, whole bool) *core.Expr {
	if len(f.terms) == 0 {
		return expr.Truth(f.constant.Sign() <= 0)
	}
	key := fmt.Sprint(f, " <= 0")
	isNew := u.attributes["flag "+key] == nil
	flag := u.flag(key)
	if isNew {
		opposite := inequality{f.times(big.NewRat(-1, 1)), true, expr.Not(flag)}
		if whole {
			opposite.constant, opposite.strict = new(big.Rat).Add(opposite.constant, big.NewRat(1, 1)), false
		}
		u.inequalities = append(u.inequalities, inequality{f, false, flag}, opposite)
	}
	return flag
}
