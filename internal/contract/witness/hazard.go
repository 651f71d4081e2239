package witness

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
)

// A Mishap asks for a call whose preconditions hold, and whose body needs a value that is undefined.
type Mishap struct {
	Question
	Value *core.Expr
}

// Mishaps returns one for each expression of the body that has a partial step, such as a division.
func (a *Action) Mishaps() (all []Mishap) {
	add := func(value *core.Expr, mayBeNull bool) {
		steps := 1000
		hazard, undefined := a.hazard(value, &steps), expr.Undefined(value)
		if mayBeNull {
			undefined = expr.And(undefined, expr.Not(expr.IsTrue(expr.Equal(value, expr.Null()))))
		} else {
			hazard = expr.Or(hazard, a.absent(value))
		}
		if q := a.Entering(); hazard.Op != core.Const || hazard.Value != false {
			q.Detail, q.Brief = expr.And(hazard, undefined), true
			all = append(all, Mishap{q, value})
		}
	}
	if a.result != nil {
		add(a.result, true)
	}
	for _, u := range a.updates {
		add(u.Object, false)
		add(u.Value, u.Verb == contract.Set && !u.Feature.Many() && !u.Feature.HasDefault)
	}
	return all
}

// absent is true where an optional feature or argument has no value.
func (a *Action) absent(e *core.Expr) *core.Expr {
	isOptional := e.Op == core.Get && !e.Feature.Many() && e.Feature.Lower == 0 && !e.Feature.HasDefault ||
		e.Op == core.Variable && !e.Type.IsCollection() && slices.ContainsFunc(a.variables, func(v ground.Variable) bool { return v.Var == e.Var && v.Optional })
	if !isOptional {
		return expr.Truth(false)
	}
	return expr.Undefined(e)
}

// hazard is true where a step is taken outside its domain. It speaks of sizes and nulls, which proofs cover,
// and so leaves out overflows. It does not look into iterations and calls, nor past so many steps.
func (a *Action) hazard(e *core.Expr, steps *int) *core.Expr {
	*steps--
	switch {
	case *steps < 0, e.Op == core.IsUndefined, e.Op == core.And, e.Op == core.Or, e.Name == "oclIsInvalid":
		return expr.Truth(false)
	case e.Op == core.Let:
		return a.hazard(expr.Substitute(e.Args[1], map[*core.Var]*core.Expr{e.Var: e.Args[0]}), steps)
	case e.Op == core.If:
		when := func(condition, branch *core.Expr) *core.Expr {
			return expr.And(a.hazard(branch, steps), expr.IsTrue(condition))
		}
		return expr.Or(a.hazard(e.Args[0], steps), when(e.Args[0], e.Args[1]), when(expr.Not(e.Args[0]), e.Args[2]))
	case e.Var != nil && len(e.Args) > 0:
		return a.hazard(e.Args[0], steps)
	}
	hazard := a.outsideDomain(e)
	for _, arg := range e.Args {
		hazard = expr.Or(hazard, a.hazard(arg, steps))
	}
	return hazard
}

func (a *Action) outsideDomain(e *core.Expr) *core.Expr {
	switch {
	case e.Op == core.Get, e.Op == core.Call && len(e.Args) > 0:
		return a.absent(e.Args[0])
	case e.Op == core.Add, e.Op == core.Subtract, e.Op == core.Multiply:
		return expr.Or(a.absent(e.Args[0]), a.absent(e.Args[1]))
	case e.Op != core.Library:
	case e.Name == "/", e.Name == "div", e.Name == "mod":
		if e.Args[1].Op != core.Const {
			return expr.IsTrue(expr.Equal(e.Args[1], expr.Number(0)))
		}
	case slices.Contains([]string{"first", "last", "at", "subSequence", "subOrderedSet"}, e.Name) && e.Args[0].Type.IsCollection():
		rising, inOrder := slices.Concat([]*core.Expr{expr.Number(1)}, e.Args[1:], []*core.Expr{expr.Size(e.Args[0])}), expr.Truth(true)
		for i, next := range rising[1:] {
			inOrder = expr.And(inOrder, expr.AtMost(rising[i], next))
		}
		return expr.IsTrue(expr.Not(inOrder))
	}
	return expr.Truth(false)
}
