package unfold

import (
	"fmt"
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// compareReals orders real attributes and constants by their ranks among all floating-point numbers, since
// SAT has no fractions. It is nil for any other comparison.
func (u *unfolder) compareReals(e *core.Expr, s *scope) *core.Expr {
	a, b := u.rank(e.Args[0], s), u.rank(e.Args[1], s)
	if a == nil || b == nil {
		return nil
	}
	return expr.Node(e.Op, core.Boolean, a, b)
}

func (u *unfolder) rank(e *core.Expr, s *scope) *core.Expr {
	const exact = 1 << 53
	e, s = u.resolve(e, s)
	if n, ok := e.Value.(int64); ok && -exact <= n && n <= exact {
		return expr.Constant(core.Integer, rankOf(float64(n)))
	}
	if x, ok := e.Value.(float64); ok {
		return expr.Constant(core.Integer, rankOf(x))
	}
	if e.Op != core.Get || e.Feature.Many() || e.Feature.Data == nil || e.Feature.Data.Kind != meta.Real && e.Feature.Data.Kind != meta.Decimal {
		return nil
	}
	o := u.object(e.Args[0], s)
	if o == nil {
		return nil
	}
	key := fmt.Sprintf("rank of %s.%d", o.term.key, e.Feature.ID)
	rank, _ := u.attribute(key, &meta.DataType{Kind: meta.Int, Primitive: true, Min: rankOf(math.Inf(-1)), Max: rankOf(math.Inf(1))})
	return given(expr.And(o.there, u.flag(key)), rank) // null and NaN have no rank
}

func rankOf(x float64) int64 {
	rank := int64(math.Float64bits(math.Abs(x)))
	if x < 0 {
		return -rank
	}
	return rank
}
