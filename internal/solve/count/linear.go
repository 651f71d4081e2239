package count

import (
	"cmp"
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A linear expression is a constant and multiples of quantities.
type linear struct {
	constant int64
	terms    []quantity
}

// A quantity is the number of members, or else the value or the length of an attribute of self.
type quantity struct {
	coefficient int64
	members     members
	attribute   *meta.Feature
}

// Constants and coefficients beyond these are not read, so that the arithmetic here cannot wrap.
const (
	maxConstant    = 1 << 40
	maxCoefficient = 1 << 16
)

func (l linear) plus(other linear, factor int64) (linear, bool) {
	if max(factor, -factor) > maxCoefficient {
		return l, false
	}
	sum := linear{l.constant + factor*other.constant, slices.Clone(l.terms)}
	for _, t := range other.terms {
		if t.coefficient *= factor; t.coefficient == 0 || max(t.coefficient, -t.coefficient) > maxCoefficient {
			return l, false
		}
		sum.terms = append(sum.terms, t)
	}
	return sum, max(sum.constant, -sum.constant) <= maxConstant
}

func (r reader) linear(e *core.Expr) (linear, bool) {
	switch r, e = r.resolve(e); e.Op {
	case core.Const:
		n, ok := e.Value.(int64)
		return linear{constant: n}, ok && -maxConstant <= n && n <= maxConstant
	case core.Size:
		m, ok := r.members(e.Args[0])
		return linear{terms: []quantity{{coefficient: 1, members: m}}}, ok
	case core.Get:
		f := r.own(e)
		return linear{terms: []quantity{{coefficient: 1, attribute: f}}}, isSingle(f, meta.Int)
	case core.Length:
		f := r.own(e.Args[0])
		return linear{terms: []quantity{{coefficient: 1, attribute: f}}}, isSingle(f, meta.String)
	case core.Add, core.Subtract, core.Multiply:
		return r.combine(e.Op, e.Args[0], e.Args[1])
	}
	return linear{}, false
}

func (r reader) combine(op core.Op, left, right *core.Expr) (linear, bool) {
	a, okA := r.linear(left)
	b, okB := r.linear(right)
	switch {
	case !okA || !okB:
		return linear{}, false
	case op == core.Add:
		return a.plus(b, 1)
	case op == core.Subtract:
		return a.plus(b, -1)
	case a.terms == nil:
		return linear{}.plus(b, a.constant)
	case b.terms == nil:
		return linear{}.plus(a, b.constant)
	}
	return linear{}, false
}

func isSingle(f *meta.Feature, kind meta.Kind) bool {
	return f != nil && f.Data != nil && f.Data.Kind == kind && !f.Many()
}

type interval struct{ low, high int64 }

// infinite is an open end. Dividing it by a coefficient leaves it beyond every constant.
const infinite = math.MaxInt64

// comparison returns a sum of quantities and the interval that it lies in, if e has that truth value.
func (r reader) comparison(e *core.Expr, truth bool) (linear, interval, bool) {
	if e.Op != core.Equal && e.Op != core.Less && e.Op != core.LessEqual {
		return linear{}, interval{}, false
	}
	sum, ok := r.combine(core.Subtract, e.Args[0], e.Args[1])
	pivot := -sum.constant
	if e.Op == core.Less {
		pivot--
	}
	switch {
	case !ok:
		return sum, interval{}, false
	case e.Op != core.Equal && truth:
		return sum, interval{-infinite, pivot}, true
	case e.Op != core.Equal:
		return sum, interval{pivot + 1, infinite}, true
	case truth:
		return sum, interval{pivot, pivot}, true
	}
	// Only a count that is not zero lies in one interval.
	isCount := len(sum.terms) == 1 && sum.terms[0].attribute == nil && sum.terms[0].coefficient > 0
	return sum, interval{1, infinite}, isCount && pivot == 0
}

// solveFor returns the interval of x when coefficient × x lies in the given one.
func solveFor(coefficient int64, in interval) interval {
	if coefficient < 0 {
		coefficient, in = -coefficient, interval{-in.high, -in.low}
	}
	floor := func(n int64) int64 {
		if n == infinite {
			return n
		}
		return (n - (n%coefficient+coefficient)%coefficient) / coefficient
	}
	return interval{-floor(-in.low), floor(in.high)}
}

func (in interval) counts() Range {
	return Range{int(min(max(in.low, 0), Endless)), int(min(max(in.high, -1), meta.Unbounded))}
}

func (r reader) compare(e *core.Expr, truth bool) {
	for i, operand := range e.Args {
		if _, other := r.resolve(e.Args[1-i]); other.Op == core.Const {
			r.compareWithConstant(e.Op, operand, other.Value, truth, i == 0)
		}
	}
	if truth {
		r.readLoad(e)
	}
	sum, in, ok := r.comparison(e, truth)
	switch {
	case !ok:
	case len(sum.terms) == 1:
		r.boundQuantity(sum.terms[0], solveFor(sum.terms[0].coefficient, in))
	default:
		r.addBalance(sum.terms, 1, in.low)
		r.addBalance(sum.terms, -1, -in.high)
	}
}

func (r reader) compareWithConstant(op core.Op, operand *core.Expr, constant any, truth, onLeft bool) {
	if op == core.Equal && constant == nil {
		r.unset(operand, truth)
	}
	if n, ok := constant.(int64); ok && float64(n) < 1<<53 && float64(n) > -(1<<53) {
		constant = float64(n)
	}
	x, ok := constant.(float64)
	if f := r.own(operand); ok && isSingle(f, meta.Real) && (op != core.Equal || truth) {
		d, strict := anyValue(), op != core.Equal && truth == (op == core.Less)
		if op == core.Equal || truth == onLeft {
			d.High = nearest(f.Data, x, -1, strict)
		}
		if op == core.Equal || truth != onLeft {
			d.Low = nearest(f.Data, x, 1, strict)
		}
		r.feature(f, featureFact{domain: &d})
	}
}

// nearest returns the first real of a type from x on in a direction, or beyond x if strict.
func nearest(t *meta.DataType, x float64, direction int, strict bool) float64 {
	if !t.Single && strict {
		return math.Nextafter(x, math.Inf(direction))
	}
	if single := float32(x); t.Single {
		if order := cmp.Compare(float64(single), x); order == -direction || order == 0 && strict {
			single = math.Nextafter32(single, float32(math.Inf(direction)))
		}
		return float64(single)
	}
	return x
}

func (r reader) boundQuantity(q quantity, in interval) {
	if q.attribute == nil {
		r.bound(q.members, in.counts())
		return
	}
	d := anyValue()
	if q.attribute.Data.Kind == meta.String {
		d.Length = in.counts()
	} else if d.Max = in.high; in.low != -infinite {
		d.Min = in.low
	}
	r.feature(q.attribute, featureFact{domain: &d})
}

// addBalance records sign × Σ terms ≥ least, if all terms count links of self or all count objects.
func (r reader) addBalance(terms []quantity, sign, least int64) {
	if max(least, -least) > Endless {
		return
	}
	b := balance{reason: r.reason, context: r.context, min: int(least)}
	var population []Term
	for _, t := range terms {
		switch m, f, coefficient := t.members, t.members.feature, int(sign*t.coefficient); {
		case t.attribute != nil || !m.exact():
			return
		case f == nil:
			population = append(population, times(coefficient, among(r.Spec.Meta.Object.Concrete, m.surely))...)
		case f.Target == nil || f.IsContainer() || f.Inverse == f || !m.whole():
			return
		default:
			b.sizes = append(b.sizes, sizeTerm{f, coefficient})
		}
	}
	if b.sizes == nil {
		r.population(population, b.min)
	} else if len(b.sizes) == len(terms) {
		r.balances = append(r.balances, b)
		for _, size := range b.sizes {
			r.ownSlots(size.feature)
		}
	}
}
