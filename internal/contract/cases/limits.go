package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// A limit is one comparison of numbers in a guard. A boundary value is one that tells the guard from a variant
// in which that comparison is slightly off.
type limit struct {
	comparison       *core.Expr
	looser, stricter []variant
}

// A variant is a comparison that is slightly off, or in a limit the whole guard with that.
type variant struct {
	body *core.Expr
	side string // of an equation, in words
}

const mostLimits = 6 // of one guard

func limitsOf(guard *core.Expr) (limits []limit) {
	var visit func(e *core.Expr, negated bool)
	visit = func(e *core.Expr, negated bool) {
		if wider, narrower := variants(e); len(wider)+len(narrower) > 0 && len(limits) < mostLimits {
			if negated {
				wider, narrower = narrower, wider
			}
			for _, all := range [][]variant{wider, narrower} {
				for i, v := range all {
					all[i].body = replaced(guard, e, v.body)
				}
			}
			limits = append(limits, limit{e, wider, narrower})
			return
		}
		for _, arg := range e.Args {
			visit(arg, negated != (e.Op == core.Not))
		}
	}
	visit(guard, false)
	return limits
}

// variants returns comparisons that hold of one number more, and of one fewer. A real has no next one, so only
// the limit itself is in question. A test for emptiness has no limit.
func variants(e *core.Expr) (wider, narrower []variant) {
	if e.Op != core.Less && e.Op != core.LessEqual && e.Op != core.Equal {
		return nil, nil
	}
	a, b := e.Args[0], e.Args[1]
	both := func(kinds ...core.TypeKind) bool {
		return slices.Contains(kinds, a.Type.Kind) && slices.Contains(kinds, b.Type.Kind)
	}
	next := func(x *core.Expr) *core.Expr { return expr.Node(core.Add, x.Type, x, expr.Number(1)) }
	less := func(x, y *core.Expr) *core.Expr { return expr.Node(core.Less, core.Boolean, x, y) }
	switch whole := both(core.IntegerType); {
	case !both(core.IntegerType, core.RealType):
	case e.Op == core.Less:
		if wider = append(wider, variant{body: expr.AtMost(a, b)}); whole {
			narrower = append(narrower, variant{body: less(next(a), b)})
		}
	case e.Op == core.LessEqual:
		if narrower = append(narrower, variant{body: less(a, b)}); whole {
			wider = append(wider, variant{body: expr.AtMost(a, next(b))})
		}
	case whole && (a.Op != core.Size || b.Value != int64(0)):
		wider = []variant{{expr.Or(e, expr.Equal(next(a), b)), ", below it"}, {expr.Or(e, expr.Equal(a, next(b))), ", above it"}}
		narrower = []variant{{body: expr.Truth(false)}}
	}
	return wider, narrower
}

func replaced(e, part, by *core.Expr) *core.Expr {
	if e == part {
		return by
	}
	return expr.Map(e, func(arg *core.Expr) *core.Expr { return replaced(arg, part, by) })
}

func (l limit) words(v variant) string {
	if text := l.comparison.Pos.Text(); text != "" {
		return "the limit " + strings.Join(strings.Fields(text), " ") + v.side
	}
	return "its bound"
}

func (c *chooser) pastLimit(g *contract.Guard, limit, action string, answer witness.Answer) {
	if answer.Witness == nil {
		c.miss(g, fmt.Sprintf("a use of %s just past %s", action, limit), answer)
		return
	}
	c.add(answer.Witness, g, "refused just past the limit of "+g.Short(), fmt.Sprintf("The %v %v refuses what lies just past %s.", g.Kind, g, limit))
}

func (c *chooser) withinLimit(g *contract.Guard, limit, action string, answer witness.Answer) {
	if answer.Witness == nil {
		c.miss(g, fmt.Sprintf("a use of %s that comes just within %s", action, limit), answer)
		return
	}
	c.add(answer.Witness, nil, "succeeds at the limit of "+g.Short(), fmt.Sprintf("The %v %v accepts what lies just within %s.", g.Kind, g, limit))
}
