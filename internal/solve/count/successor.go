package count

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A successor is the way to the objects that a condition is about, and the variable for them, if any.
type successor struct {
	via  *meta.Feature
	name *core.Var
}

// readSuccessors records what follows from e, which is true wherever self has that successor.
func (r reader) readSuccessors(e *core.Expr, next successor) {
	switch r, e = r.resolve(e); e.Op {
	case core.And:
		r.readSuccessors(e.Args[0], next)
		r.readSuccessors(e.Args[1], next)
	case core.Or:
		for i, guard := range e.Args {
			if _, rest := r.resolve(e.Args[1-i]); next.via == nil && rest.Op != core.Or {
				if f := r.emptiedBy(guard); f != nil {
					r.readSuccessors(rest, successor{via: f})
				}
			}
		}
	case core.ForAll:
		if m, ok := r.members(e.Args[0]); ok && m.feature != nil && m.surely != nil && m.whole() && (next.via == nil || next.via == m.feature) {
			r.readSuccessors(e.Args[1], successor{m.feature, e.Var})
		}
	case core.Not:
		r.readLoopless(e.Args[0], next)
	case core.Includes:
		r.readMutual(e, next)
	case core.Equal, core.Less, core.LessEqual:
		r.readMutual(e, next)
		r.addDifference(e, next)
	}
}

// emptiedBy returns the first reference of self that is empty wherever e is true.
func (r reader) emptiedBy(e *core.Expr) *meta.Feature {
	follows := r.suppose(e, true)
	for _, f := range r.context.Features {
		if f.Target != nil && follows[f] != nil && slotOf(follows[f]).Max <= 0 {
			return f
		}
	}
	return nil
}

// successorBy returns the reference of self of which e stands for every value, or nil.
func (r reader) successorBy(e *core.Expr, next successor) *meta.Feature {
	if f := r.own(e); f != nil && !f.Many() {
		return f
	}
	if _, e = r.resolve(e); e.Op == core.Variable && e.Var == next.name {
		return next.via
	}
	return nil
}
