package codegen

import (
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// Integers never wrap, because each is held in a form that its bounds are proved to fit.

func (v value) bounds() (least, most float64) {
	switch {
	case v.isRanged:
		return v.least, v.max
	case v.form == intForm:
		return math.MinInt32, math.MaxInt32
	}
	return math.MinInt64, math.MaxInt64
}

// asCount bounds a size by that of the longest array of a Java machine, so that size + 1 is an int.
func asCount(v value) value {
	v.isRanged, v.least, v.max = true, 0, math.MaxInt32-8
	return v
}

func (t *translator) numeric(e *core.Expr) value {
	v := t.sure(e)
	if !v.isNumber() {
		return t.coerce(v, number)
	}
	return v
}

// areNative reports whether the language compares two numbers exactly.
func (t *translator) areNative(a, b value) bool {
	return a.isNumber() && a.isPrimitive() && b.isNumber() && b.isPrimitive() && (a.form == b.form || min(a.form, b.form) == intForm)
}

// balance gives two native numbers one form, if the language needs that.
func (t *translator) balance(a, b value) (value, value) {
	if t.mixesNumbers {
		return a, b
	}
	s := shape{form: max(a.form, b.form)}
	return t.coerce(a, s), t.coerce(b, s)
}

func (t *translator) arithmetic(op core.Op, a, b value) value {
	operator, l := [...]string{"+", "-", "*"}[op-core.Add], sum
	if op == core.Multiply {
		l = product
	}
	if a.isFixedInt() && b.isFixedInt() {
		const safe = 0x1p63 - 0x1p12 // the bounds are rounded
		if least, most := resultBounds(op, a, b); -safe < least && most < safe {
			s := shape{form: max(a.form, b.form)}
			if least < math.MinInt32 || most > math.MaxInt32 {
				s = long
			}
			v := binary(s, t.coerce(a, s), operator, t.coerce(b, s), l)
			v.isRanged, v.least, v.max, v.isLoose = true, least, most, t.coerce(a, s).isLoose && t.coerce(b, s).isLoose
			if least == most && math.Abs(least) < 0x1p53 && !v.canFail {
				return t.integerOf(int64(least), s)
			}
			return v
		}
	} else if a.isPrimitive() && b.isPrimitive() && (a.constant == nil || b.constant == nil) { // Go's constants do not round
		return t.call("Numbers.finite", double, binary(double, t.coerce(a, double), operator, t.coerce(b, double), l)).failing()
	}
	v := t.call("Numbers."+[...]string{"add", "subtract", "multiply"}[op-core.Add], number, a, b)
	v.canFail = v.canFail || !a.isFixedInt() || !b.isFixedInt()
	return v
}

func resultBounds(op core.Op, a, b value) (least, most float64) {
	a0, a1 := a.bounds()
	b0, b1 := b.bounds()
	if max(-a0, a1, -b0, b1) > 0x1p53 && a.constant != nil && b.constant != nil {
		return math.Inf(-1), math.Inf(1)
	}
	switch op {
	case core.Add:
		return a0 + b0, a1 + b1
	case core.Subtract:
		return a0 - b1, a1 - b0
	}
	return min(a0*b0, a0*b1, a1*b0, a1*b1), max(a0*b0, a0*b1, a1*b0, a1*b1)
}

func (t *translator) sum(source value) value {
	if *source.elem != integer {
		if !source.elem.isNumber() {
			source = t.coerce(source, collectionOf(number.withNull(true)))
		}
		return t.call("Numbers.sum", number, source).failing()
	}
	v := t.call("Numbers.sumInts", long, source)
	v.isRanged, v.least, v.max = true, -0x1p62, 0x1p62
	return v
}

// numberOperation translates the library's operations on numbers.
func (t *translator) numberOperation(e *core.Expr) value {
	a, b := t.numeric(e.Args[0]), value{}
	if len(e.Args) > 1 {
		b = t.numeric(e.Args[1])
	}
	switch divisor, _ := b.constant.(int64); {
	case e.Name == "/":
		return t.call("Numbers.divide", double, a, b).failing()
	case e.Name == "max" || e.Name == "min":
		both := t.literal(core.SequenceType, a, b)
		return t.call("OclCollections."+e.Name, *both.elem, both).boxed()
	case divisor > 0 && a.isFixedInt():
		s, operator := join(a.shape, b.shape), "/"
		if e.Name == "mod" {
			operator = "%"
		}
		v := binary(s, t.coerce(a, s), operator, t.coerce(b, s), product)
		v.isLoose = t.coerce(a, s).isLoose
		return v
	case len(e.Args) > 1:
		return t.call("Numbers."+e.Name, number, a, b).failing()
	case a.isFixedInt() && e.Name != "abs" && e.Name != "toUnlimitedNatural":
		return a
	case e.Name == "toInteger":
		return t.call("Numbers.floor", number, a).failing()
	}
	return t.call("Numbers."+e.Name, number, a).failing()
}
