package ground

import (
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

const (
	exactBits  = 53  // of a whole number in floating point
	widestWord = 260 // the product of four numbers of 64 bits
)

// fixed returns the value of a number that has only one.
func (e *encoder) fixed(v *value) (int, bool) {
	if v.kind != numberKind || v.counted {
		return 0, false
	}
	return v.word.Fixed()
}

// equalNumbers and below count in unary where they compare a size with a constant.
func (e *encoder) equalNumbers(a, b *value) lit {
	if b.counted {
		a, b = b, a
	}
	if n, ok := e.fixed(b); ok && a.counted {
		return e.Between(n, n, a.tally)
	}
	return e.Equal(e.wordOf(a), e.wordOf(b))
}

func (e *encoder) below(a, b *value) lit {
	if n, ok := e.fixed(b); ok && a.counted {
		return e.AtLeast(n, a.tally).Not()
	}
	if n, ok := e.fixed(a); ok && b.counted {
		return e.AtLeast(n+1, b.tally)
	}
	return e.Less(e.wordOf(a), e.wordOf(b))
}

func (e *encoder) compare(op core.Op, a, b *value) *value {
	switch s := e.needing(2, a, b); {
	case a.kind == textKind || b.kind == textKind:
		return e.unless(s, e.gap("the order of strings"))
	case op == core.Less:
		return e.boolean(s, e.below(a, b))
	default:
		return e.boolean(s, e.below(b, a).Not())
	}
}

func (e *encoder) arithmetic(op core.Op, a, b *value) *value {
	x, y := e.wordOf(a), e.wordOf(b)
	var result logic.Word
	switch {
	case x.Width()+y.Width() > widestWord:
		return e.unless(e.needing(2, a, b), e.gap("integers of hundreds of bits"))
	case op == core.Add:
		result = e.Add(x, y)
	case op == core.Subtract:
		result = e.Subtract(x, y)
	default:
		result = e.Multiply(x, y)
	}
	return e.unless(e.needing(2, a, b), e.computed(result, a.real || b.real, x, y))
}

// computed is the result of some operands. It is vague where floating point might round.
func (e *encoder) computed(result logic.Word, isReal bool, operands ...logic.Word) *value {
	v := number(result)
	if v.real = isReal; isReal {
		for _, w := range append(operands, result) {
			v.vague = e.Or(v.vague, e.Within(w, -1<<exactBits, 1<<exactBits).Not())
		}
		e.note(v.vague, "real numbers")
	}
	return v
}

func (e *encoder) sum(c *value) *value {
	var words []logic.Word
	isReal := false
	for _, it := range c.items {
		words = append(words, e.Select([]lit{it.when, it.when.Not()}, []logic.Word{e.wordOf(it.value), logic.Constant(0)}))
		isReal = isReal || it.value.real
	}
	var largest []logic.Word // no partial sum, in any order, is beyond it
	if isReal {
		for _, w := range words {
			largest = append(largest, e.Abs(w))
		}
	}
	return e.unless(status{invalid: e.holdsNull(c)}, e.computed(e.Sum(words), isReal, e.Sum(largest)))
}

func (e *encoder) divide(name string, a, b *value) *value {
	divisor := e.wordOf(b)
	quotient, remainder := e.Divide(e.wordOf(a), divisor)
	result := number(quotient)
	switch name {
	case "mod":
		result = number(remainder)
	case "/":
		result = e.computed(quotient, true, e.wordOf(a), divisor)
		result = e.unless(status{vague: e.Equal(remainder, logic.Constant(0)).Not()}, result)
		e.note(result.vague, "real numbers")
	}
	return e.unless(status{invalid: e.Equal(divisor, logic.Constant(0))}, result)
}

// extreme returns the greatest or the least of the items, and invalid if there is none.
func (e *encoder) extreme(greatest bool, items []item) *value {
	best, seen := e.constant(core.Invalid{}), never
	for _, it := range items {
		if it.value.kind == textKind {
			return e.gap("the order of strings")
		}
		low, high := best, it.value
		if !greatest {
			low, high = high, low
		}
		best = e.either(e.And(it.when, e.Or(seen.Not(), e.below(low, high))), it.value, best)
		seen = e.Or(seen, it.when)
	}
	return e.unless(status{invalid: e.holdsNull(&value{items: items})}, best)
}
