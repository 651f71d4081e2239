package alloy

import (
	"strconv"
	"strings"
)

// An expr is a relational or integer expression.
type expr struct {
	text string
	// loose tells that it needs parentheses as the operand of a join or of #.
	loose bool
	// counted tells that Alloy holds it as a number, and not as a set of them.
	counted bool
	// fixed tells that it is a constant, which equals no other.
	fixed bool
	most  int  // of its elements, within the scope
	span  span // of its elements, if they are integers
	// variable and condition are the parts of a comprehension.
	variable  *binder
	condition *formula
}

// A span holds every value that an integer can have within the scope.
type span struct{ low, high int }

const (
	huge    = 1 << 30 // where sizes and spans saturate
	longest = 50_000  // the most text for one expression
)

func saturate(n int64) int { return int(max(-huge, min(n, huge))) }

func (s span) hull(o span) span { return span{min(s.low, o.low), max(s.high, o.high)} }
func (s span) magnitude() int   { return max(-s.low, s.high) }
func (s span) negate() span     { return span{-s.high, -s.low} }

func (s span) plus(o span) span {
	return span{saturate(int64(s.low) + int64(o.low)), saturate(int64(s.high) + int64(o.high))}
}

func product(a, b int) int { return saturate(int64(a) * int64(b)) }

func (s span) times(o span) span {
	a, b, c, d := product(s.low, o.low), product(s.low, o.high), product(s.high, o.low), product(s.high, o.high)
	return span{min(a, b, c, d), max(a, b, c, d)}
}

func none() expr { return expr{text: "none"} }

func (e expr) isNone() bool { return e.text == "none" }

func named(name string, most int) expr { return expr{text: name, most: most} }

func constantAtom(name string) expr { return expr{text: name, fixed: true, most: 1} }

func integer(n int) expr {
	text := strconv.Itoa(n)
	if n < 0 {
		text = "(" + text + ")" // at the start of a line it would subtract from the line before
	}
	return expr{text: text, fixed: true, most: 1, span: span{n, n}}
}

func (e expr) tight() string {
	if e.loose {
		return "(" + e.text + ")"
	}
	return e.text
}

// spelled returns the expression with another text.
func (e expr) spelled(text string) expr {
	if len(text) > longest {
		refuse("its translation is too long")
	}
	return expr{text: text, most: e.most, span: e.span}
}

// join navigates a relation, whose most and span are those of the image of one atom.
func (e expr) join(relation expr) expr {
	if e.isNone() || relation.isNone() {
		return none()
	}
	joined := relation.spelled(e.tight() + "." + relation.tight())
	joined.most = product(e.most, relation.most)
	return joined
}

// under returns a relation after a prefix such as ~ or ^.
func (e expr) under(operator string, most int) expr {
	if e.isNone() {
		return e
	}
	return named(operator+e.tight(), most)
}

func apply(name string, args ...expr) expr {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	if len(args) > 0 {
		name += "[" + strings.Join(texts, ", ") + "]"
	}
	return named("", 1).spelled(name)
}

func union(sets ...expr) expr {
	all := none()
	for _, set := range sets {
		switch {
		case set.isNone():
		case all.isNone():
			all = set
		default:
			all = all.spelled(all.text + " + " + set.tight())
			all.loose, all.most, all.span = true, min(all.most+set.most, huge), all.span.hull(set.span)
		}
	}
	return all
}

// without and within are difference and intersection.
func (e expr) without(other expr) expr { return e.narrowed(" - ", other) }

func (e expr) within(other expr) expr {
	if other.isNone() {
		return other
	}
	return e.narrowed(" & ", other)
}

func (e expr) narrowed(operator string, other expr) expr {
	if e.isNone() || other.isNone() {
		return e
	}
	e = e.spelled(e.tight() + operator + other.tight())
	e.loose = true
	return e
}

// filter returns the elements of the binder's domain that meet a condition.
func filter(b binder, condition *formula) expr {
	if !condition.mentions(b.name) {
		return choose(condition, b.domain, none())
	}
	if b.domain.isNone() {
		return b.domain
	}
	if narrowed, ok := narrow(b, condition); ok {
		return narrowed
	}
	set := b.domain.spelled("{" + b.String() + " | " + condition.String() + "}")
	set.variable, set.condition = &b, condition
	return set
}

// narrow is filter without a comprehension, where the condition only asks for membership.
func narrow(b binder, condition *formula) (expr, bool) {
	switch m := condition.membership; {
	case m == nil || m.element != b.name || mentions(m.set.text, b.name):
		return expr{}, false
	case m.outside:
		return b.domain.without(m.set), true
	default:
		return b.domain.within(m.set), true
	}
}

func choose(condition *formula, then, otherwise expr) expr {
	switch {
	case condition.isTrue() || then.text == otherwise.text:
		return then
	case condition.isFalse():
		return otherwise
	case then.counted && otherwise.isNone():
		// Alloy gives both branches the form of the first, and as a number none is 0.
		return choose(not(condition), otherwise, then)
	case then.counted && !otherwise.counted && !otherwise.fixed:
		then = then.spelled("(none + " + then.tight() + ")")
	}
	chosen := then.spelled("(" + condition.operand() + " => " + then.text + " else " + otherwise.text + ")")
	chosen.counted, chosen.most, chosen.span = then.counted, max(then.most, otherwise.most), then.span.hull(otherwise.span)
	return chosen
}

func some(e expr) *formula {
	if e.isNone() {
		return truth(false)
	}
	return atomic("some "+e.text, "no "+e.text)
}

func no(e expr) *formula { return not(some(e)) }

// has is the formula that a set has a multiplicity: one or lone.
func has(multiplicity string, e expr) *formula {
	if e.isNone() {
		return truth(multiplicity == "lone")
	}
	return atomic(multiplicity+" "+e.text, "not ("+multiplicity+" "+e.text+")")
}

func relate(a expr, operator, opposite string, b expr) *formula {
	return atomic(a.text+" "+operator+" "+b.text, a.text+" "+opposite+" "+b.text)
}

func equal(a, b expr) *formula {
	switch {
	case a.text == b.text:
		return truth(true)
	case a.fixed && b.fixed:
		return truth(false)
	case a.isNone():
		return no(b)
	case b.isNone():
		return no(a)
	}
	f := relate(a, "=", "!=", b)
	if b.most == 1 {
		f.membership = &membership{element: a.text, set: b}
	}
	return f
}

func subset(a, b expr) *formula {
	if a.text == b.text || a.isNone() {
		return truth(true)
	}
	if b.isNone() {
		return no(a)
	}
	f := relate(a, "in", "not in", b)
	f.membership = &membership{element: a.text, set: b}
	return f
}

// less compares integers, and puts a constant last, as people do.
func less(a, b expr) *formula {
	switch {
	case a.isNone() || b.isNone(): // the comparison is invalid anyway
		return truth(false)
	case a.fixed && b.fixed:
		return truth(a.span.low < b.span.low)
	case a.fixed:
		return relate(b, ">", "<=", a)
	}
	return relate(a, "<", ">=", b)
}

func atMost(a, b expr) *formula {
	if a.fixed || b.fixed || a.isNone() || b.isNone() {
		return not(less(b, a))
	}
	return relate(a, "<=", ">", b)
}
