package alloy

import (
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

func isNumber(t *core.Type) bool { return t.Kind == core.IntegerType || t.Kind == core.RealType }

// number returns a constant, for which the integers are then wide enough.
func (t *translator) number(n int64) expr {
	if !t.scope.holds(n) {
		width := bitsFor(int(min(max(n, -n), math.MaxInt32-1)) + 1)
		if width > MostBits || width > usualBits && len(t.changing) > 0 {
			refuse("%d needs integers of %d bits, more than Alloy can hold here", n, width)
		}
		refuse("%d needs integers of %d bits; see --bits", n, width)
	}
	return t.fit(integer(int(n)))
}

// fit widens the integers for an expression, as far as they go.
func (t *translator) fit(e expr) expr {
	magnitude := e.span.magnitude()
	if t.widest = max(t.widest, magnitude); bitsFor(magnitude) > t.scope.ceiling {
		t.approximate("its arithmetic may overflow %d bits, so turn on Alloy's option Prevent overflows", t.scope.ceiling)
	}
	return e
}

func (t *translator) calculated(text string, s span) expr {
	e := expr{most: 1, span: s}.spelled(text)
	e.counted = true
	return t.fit(e)
}

func (t *translator) cardinality(set expr) expr {
	if set.isNone() {
		return integer(0)
	}
	size := t.calculated("#"+set.tight(), span{0, set.most})
	size.loose = true
	return size
}

func (t *translator) sum(b binder, weight expr) expr {
	if b.domain.isNone() || !mentions(weight.text, b.name) {
		return t.arithmetic(core.Multiply, t.cardinality(b.domain), weight)
	}
	return t.calculated("(sum "+b.String()+" | "+weight.text+")", weight.span.times(span{0, b.domain.most}))
}

func (t *translator) arithmetic(op core.Op, a, b expr) expr {
	name, s := "plus", a.span.plus(b.span)
	switch op {
	case core.Subtract:
		name, s = "minus", a.span.plus(b.span.negate())
	case core.Multiply:
		name, s = "mul", a.span.times(b.span)
	}
	switch {
	case a.isNone() || b.isNone(): // the result is invalid anyway
		return integer(0)
	case a.fixed && b.fixed:
		return t.number(int64(s.low))
	case op == core.Add && a.text == "0":
		return b
	case op != core.Multiply && b.text == "0":
		return a
	}
	return t.calculated(apply(name, a, b).text, s)
}

// onNumber translates the library's operations on a number.
func (t *translator) onNumber(x *core.Expr, args []*value) *value {
	a, b := args[0].atom, args[len(args)-1].atom
	var v *value
	switch widest := a.span.magnitude(); {
	case a.isNone() || b.isNone():
		v = invalidValue()
	case x.Name == "abs":
		v = defined(choose(less(a, integer(0)), t.arithmetic(core.Subtract, integer(0), a), a))
	case x.Name == "floor" || x.Name == "round" || x.Name == "toInteger":
		v = defined(a)
	case x.Name == "max":
		v = defined(choose(less(a, b), b, a))
	case x.Name == "min":
		v = defined(choose(less(b, a), b, a))
	case x.Name == "div":
		v = defined(t.calculated(apply("div", a, divisor(b)).text, span{-widest, widest})).unless(equal(b, integer(0)))
	case x.Name == "mod":
		v = defined(t.calculated(apply("rem", a, divisor(b)).text, span{-widest, widest})).unless(equal(b, integer(0)))
	case x.Name == "/":
		refuse("it divides to a real number")
	default:
		return unknownOperation(x)
	}
	return v.needing(len(args), args...)
}

// divisor is never 0, which Alloy takes for an overflow even where the quotient does not matter.
func divisor(e expr) expr { return choose(equal(e, integer(0)), integer(1), e) }

// interval returns the integers from one to another.
func (t *translator) interval(from, to expr) *value {
	if from.isNone() || to.isNone() {
		return invalidValue()
	}
	all := expr{text: "Int", most: max(to.span.high-from.span.low+1, 0), span: from.span.hull(to.span)}
	b, i, release := t.bind("i", all)
	defer release()
	return setOf(core.Integer, filter(b, and(atMost(from, i), atMost(i, to))))
}

func (t *translator) compare(x *core.Expr, a, b *value) *value {
	if x.Args[0].Type.Kind == core.StringType || x.Args[1].Type.Kind == core.StringType {
		refuse("it orders strings, which have no characters here")
	}
	if x.Op == core.Less {
		t.noteThreshold(x, a.atom, b.atom, 0, 1)
		return boolean(less(a.atom, b.atom)).needing(2, a, b)
	}
	t.noteThreshold(x, a.atom, b.atom, 1, 0)
	return boolean(atMost(a.atom, b.atom)).needing(2, a, b)
}

// noteThreshold notes a comparison of a size with a constant that comes out the same throughout the
// scope. It would change at the constant plus onLeft or onRight, by the side that the size is on.
func (t *translator) noteThreshold(x *core.Expr, a, b expr, onLeft, onRight int) {
	switch {
	case x.Args[0].Op == core.Size && b.fixed:
		t.noteSize(b.span.low+onLeft, a)
	case x.Args[1].Op == core.Size && a.fixed:
		t.noteSize(a.span.low+onRight, b)
	}
}

func (t *translator) noteSize(threshold int, size expr) {
	if threshold > size.span.high && threshold > t.scope.size.Max {
		t.unreached = max(t.unreached, threshold)
	}
}
