package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// This file shows that a reference has no cycle because some attribute rises or falls all along it.

// A measure is an attribute of an object, or of each of its successors by a reference.
type measure struct{ attribute, via *meta.Feature }

// A difference says of every instance of a class: low ≤ high + slack. Between values that are not
// integers the slack is only 0, or -1 for "less".
type difference struct {
	reason    Reason
	context   *meta.Class
	low, high measure
	slack     int64
}

func (d difference) via() *meta.Feature {
	if d.low.via != nil {
		return d.low.via
	}
	return d.high.via
}

func (r reader) addDifference(e *core.Expr, next successor) {
	low, lowOffset := r.measure(e.Args[0], next)
	high, highOffset := r.measure(e.Args[1], next)
	if low.attribute == nil || high.attribute == nil || low.attribute.Data.Kind != high.attribute.Data.Kind {
		return
	}
	d := difference{r.reason, r.context, low, high, highOffset - lowOffset}
	if low.via != nil && high.via != nil && low.via != high.via || next.via != nil && d.via() != next.via {
		return
	}
	switch e.Op {
	case core.Less:
		d.slack--
	case core.Equal:
		r.differences = append(r.differences, difference{r.reason, r.context, high, low, -d.slack})
	}
	r.differences = append(r.differences, d)
}

// measure returns what e reads and the constant that it adds, or no attribute if e is anything else.
func (r reader) measure(e *core.Expr, next successor) (measure, int64) {
	r, e = r.resolve(e)
	if e.Op == core.Add || e.Op == core.Subtract {
		operand, constant := e.Args[0], e.Args[1]
		if e.Op == core.Add && operand.Op == core.Const {
			operand, constant = constant, operand
		}
		m, offset := r.measure(operand, next)
		step, ok := r.linear(constant)
		if !ok || step.terms != nil || !isSingle(m.attribute, meta.Int) || offset != 0 {
			return measure{}, 0
		} else if e.Op == core.Subtract {
			return m, -step.constant
		}
		return m, step.constant
	}
	if e.Op != core.Get || !isSingle(e.Feature, meta.Int) && !isSingle(e.Feature, meta.Real) && !isSingle(e.Feature, meta.Date) {
		return measure{}, 0
	}
	if via := r.successorBy(e.Args[0], next); via != nil || r.own(e) != nil {
		return measure{e.Feature, via}, 0
	}
	return measure{}, 0
}

// findDescents returns the references that have no cycle among the instances of some class.
func (a *Analysis) findDescents() (found []acyclic) {
	var tried []acyclic
	for _, d := range a.differences {
		fact := acyclic{context: d.context, feature: d.via()}
		if fact.feature == nil || !a.counts(d.reason) || slices.Contains(tried, fact) {
			continue
		}
		if tried = append(tried, fact); a.descends(fact.context, fact.feature) {
			fact.reason = d.reason
			found = append(found, fact)
		}
	}
	return found
}

// descends reports whether an attribute is surely less at one end of every link within the class.
func (a *Analysis) descends(c *meta.Class, via *meta.Feature) bool {
	var edges []difference
	for _, d := range a.differences {
		if !c.Is(d.context) || !a.counts(d.reason) || d.via() != nil && d.via() != via {
			continue
		}
		if edges = append(edges, d); d.via() == nil {
			d.low.via, d.high.via = via, via
			edges = append(edges, d)
		}
	}
	return slices.ContainsFunc(edges, func(first difference) bool {
		other := measure{attribute: first.low.attribute}
		if first.low.via == nil {
			other.via = via
		}
		return leastSlacks(edges, first.low)[other] < 0
	})
}

// leastSlacks returns, for each measure that short chains of differences lead to, by how much the
// first may exceed it.
func leastSlacks(edges []difference, from measure) map[measure]int64 {
	const rounds = 8
	least := map[measure]int64{from: 0}
	for range rounds {
		for _, e := range edges {
			sofar, reached := least[e.low]
			if known, ok := least[e.high]; reached && (!ok || sofar+e.slack < known) {
				least[e.high] = sofar + e.slack
			}
		}
	}
	return least
}
