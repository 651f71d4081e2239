package count

import (
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A load compares the total weight of what a reference holds with a limit. With the ranges of
// both, it bounds the number of links.
type load struct {
	reason            Reason
	context           *meta.Class
	reference, weight *meta.Feature
	limit             linear // a constant, and at most one attribute of self
	atMost            bool
}

// readLoad records a true comparison of a sum over a reference of self.
func (r reader) readLoad(e *core.Expr) {
	for side, operand := range e.Args {
		reference, weight := r.weighed(operand)
		if reference == nil {
			continue
		}
		limit, ok := r.linear(e.Args[1-side])
		if !ok || len(limit.terms) > 1 || len(limit.terms) == 1 && (limit.terms[0].coefficient != 1 || !isSingle(limit.terms[0].attribute, meta.Int)) {
			continue
		}
		if e.Op == core.Less {
			limit.constant += int64(2*side - 1)
		}
		r.loads = append(r.loads, load{r.reason, r.context, reference, weight, limit, side == 0})
		if e.Op == core.Equal {
			r.loads = append(r.loads, load{r.reason, r.context, reference, weight, limit, side != 0})
		}
		r.ownSlots(reference)
	}
}

// weighed recognises the sum of an integer attribute over all values of a reference of self.
func (r reader) weighed(e *core.Expr) (reference, weight *meta.Feature) {
	if r, e = r.resolve(e); e.Op != core.Sum {
		return nil, nil
	}
	if r, e = r.resolve(e.Args[0]); e.Op != core.Collect {
		return nil, nil
	}
	reference, body := r.own(e.Args[0]), e.Args[1]
	if reference == nil || reference.Target == nil || body.Op != core.Get || body.Args[0].Op != core.Variable || body.Args[0].Var != e.Var ||
		!isSingle(body.Feature, meta.Int) || !reference.Target.Is(body.Feature.Owner) {
		return nil, nil
	}
	return reference, body.Feature
}

func (a *Analysis) applyLoads() {
	for _, fact := range a.loads {
		if !a.counts(fact.reason) {
			continue
		}
		weights := interval{math.MaxInt64, math.MinInt64}
		for _, c := range among(fact.reference.Target.Concrete, a.alive) {
			d := &a.Slot(c.ID, fact.weight).Domain
			weights = interval{min(weights.low, d.Min), max(weights.high, d.Max)}
		}
		for _, c := range among(fact.context.Concrete, a.alive) {
			s := a.Slot(c.ID, fact.reference)
			s.Range = s.Within(a.linksWithin(fact, c, weights))
		}
	}
}

func (a *Analysis) linksWithin(fact load, c *meta.Class, weights interval) Range {
	var own interval
	if fact.limit.terms != nil {
		d := &a.Slot(c.ID, fact.limit.terms[0].attribute).Domain
		own = interval{d.Min, d.Max}
	}
	modest := func(n int64) bool { return -maxConstant <= n && n <= maxConstant }
	switch {
	case fact.atMost && weights.low > 0 && modest(weights.low) && modest(own.high):
		return solveFor(weights.low, interval{-infinite, own.high + fact.limit.constant}).counts()
	case !fact.atMost && weights.high > 0 && modest(weights.high) && modest(own.low):
		return solveFor(weights.high, interval{own.low + fact.limit.constant, infinite}).counts()
	}
	return Any
}
