package cases

import (
	"fmt"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// A limit is one comparison of numbers in a guard. A boundary value is one that tells the guard from a variant
// in which that comparison is off by one.
type limit struct {
	comparison       *core.Expr
	looser, stricter *core.Expr // the whole guard
}

const mostLimits = 6 // of one guard

func limitsOf(guard *core.Expr) (limits []limit) {
	var visit func(e *core.Expr, negated bool)
	visit = func(e *core.Expr, negated bool) {
		if isNumeric := (e.Op == core.Less || e.Op == core.LessEqual) && e.Args[0].Type.Conforms(core.Real); isNumeric && len(limits) < mostLimits {
			l := limit{e, replaced(guard, e, shifted(e, true)), replaced(guard, e, shifted(e, false))}
			if negated {
				l.looser, l.stricter = l.stricter, l.looser
			}
			limits = append(limits, l)
			return
		}
		for _, arg := range e.Args {
			visit(arg, negated != (e.Op == core.Not))
		}
	}
	visit(guard, false)
	return limits
}

func shifted(comparison *core.Expr, looser bool) *core.Expr {
	a, b := comparison.Args[0], comparison.Args[1]
	next := func(x *core.Expr) *core.Expr { return expr.Node(core.Add, x.Type, x, expr.Number(1)) }
	switch {
	case comparison.Op == core.Less && looser:
		return expr.AtMost(a, b)
	case comparison.Op == core.Less:
		return expr.Node(core.Less, core.Boolean, next(a), b)
	case looser:
		return expr.AtMost(a, next(b))
	}
	return expr.Node(core.Less, core.Boolean, a, b)
}

func replaced(e, part, by *core.Expr) *core.Expr {
	if e == part {
		return by
	}
	return expr.Map(e, func(arg *core.Expr) *core.Expr { return replaced(arg, part, by) })
}

func (l limit) words() string {
	if text := l.comparison.Pos.Text(); text != "" {
		return "the limit " + strings.Join(strings.Fields(text), " ")
	}
	return "its bound"
}

func (c *chooser) pastLimit(g *contract.Guard, l limit, action string, answer witness.Answer) {
	if answer.Witness == nil {
		c.miss(g, fmt.Sprintf("a use of %s just past %s", action, l.words()), answer)
		return
	}
	c.add(answer.Witness, g, "refused just past the limit of "+g.Short(), fmt.Sprintf("The %v %v refuses what lies just past %s.", g.Kind, g, l.words()))
}

func (c *chooser) withinLimit(g *contract.Guard, l limit, action string, answer witness.Answer) {
	if answer.Witness == nil {
		c.miss(g, fmt.Sprintf("a use of %s just within %s", action, l.words()), answer)
		return
	}
	c.add(answer.Witness, nil, "succeeds at the limit of "+g.Short(), fmt.Sprintf("The %v %v accepts what lies just within %s.", g.Kind, g, l.words()))
}
