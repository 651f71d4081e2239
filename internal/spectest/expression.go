package spectest

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"
)

// A place is where an expression is drawn: beside a variable of some class, with room to nest.
type place struct {
	class, self string
	depth       int
}

func (p place) inside() place { return place{p.class, p.self, p.depth - 1} }

func (d *draft) variable() string {
	d.variables++
	return fmt.Sprint("x", d.variables)
}

func (d *draft) comparison() string { return d.pick(" = ", " > ", " <= ", " <> ", " < ", " >= ") }

func (d *draft) endsOf(class string) []end {
	return slices.DeleteFunc(slices.Clone(d.ends), func(e end) bool { return e.owner != class })
}

// kind draws one of the first few kinds where there is no room to nest, one of the tame ones where
// there is, and one of all in a wild draft.
func (d *draft) kind(p place, flat, tame, all int) int {
	n := all
	if p.depth <= 0 {
		n = flat
	} else if !d.wild {
		n = tame
	}
	return d.below(n)
}

func (d *draft) operation() string {
	if !d.oneIn(3) {
		return ""
	}
	body := d.integer(place{"A", "self", 1}) + d.pick(" + k", " * k", "")
	if d.callable = true; d.wild && d.oneIn(2) {
		body = "if k <= 0 or k > 3 then " + body + " else f(k - 1) + 1 endif"
	}
	return "context A def: f(k : Integer) : Integer = " + body + "\n"
}

// object may be null or invalid.
func (d *draft) object(p place) (text, class string) {
	single := slices.DeleteFunc(d.endsOf(p.class), func(e end) bool { return e.many })
	switch kind := d.kind(p, 3, 5, 7); {
	case kind == 2 && len(single) > 0:
		e := rapid.SampledFrom(single).Draw(d.t, "end")
		return p.self + "." + e.name, e.target
	case kind == 3:
		class = d.pick(d.names...)
		return p.self + ".oclContainer().oclAsType(" + class + ")", class
	case kind == 4:
		text, class = d.object(p.inside())
		return fmt.Sprintf("(if %s then %s else null endif)", d.nested(p), text), class
	case kind >= 5:
		text, class = d.objects(p.inside())
		return text + d.pick("->any(true)", "->asSequence()->last()", "->asSequence()->at(2)"), class
	}
	return p.self, p.class
}

// attribute reads one of A, or gives the other text if there is no such attribute.
func (d *draft) attribute(p place, name, otherwise string) string {
	if !slices.Contains(d.attributes, name) {
		return otherwise
	}
	return d.someA(p) + "." + name
}

func (d *draft) someA(p place) string {
	text, class := d.object(p.inside())
	if class != "A" {
		text += ".oclAsType(A)"
	}
	return text
}

func (d *draft) nested(p place) string { return d.condition(p.class, p.self, p.depth-1) }

// over draws an iteration's source and variable, and the place of its body.
func (d *draft) over(p place) (source, variable string, body place) {
	source, class := d.objects(p.inside())
	variable = d.variable()
	return source, variable, place{class, variable, p.depth - 1}
}

func (d *draft) objects(p place) (text, class string) {
	kind, own := d.kind(p, 3, 8, 9), d.endsOf(p.class)
	if kind == 0 || kind < 3 && len(own) == 0 {
		class = d.pick(d.names...)
		return class + ".allInstances()", class
	}
	if kind < 3 {
		e := rapid.SampledFrom(own).Draw(d.t, "end")
		if text = p.self + "." + e.name; !e.many {
			text += "->asSet()"
		}
		return text, e.target
	}
	source, v, body := d.over(p)
	onward := d.endsOf(body.class)
	loops := slices.DeleteFunc(slices.Clone(onward), func(e end) bool { return e.target != body.class })
	switch {
	case kind <= 4 && len(loops) > 0:
		return fmt.Sprintf("%s->closure(%s | %s.%s)", source, v, v, rapid.SampledFrom(loops).Draw(d.t, "end").name), body.class
	case kind <= 5 && len(onward) > 0:
		e := rapid.SampledFrom(onward).Draw(d.t, "end")
		return source + "." + e.name, e.target
	case kind == 6:
		other := body.class + ".allInstances()"
		return source + d.pick("->asSet()", "->asBag()->union("+other+")", "->intersection("+other+")", "->excluding("+p.self+")"), body.class
	case kind == 8:
		return source + d.pick(".eAllContents()", ".eContents()") + "->selectByKind(A)", "A"
	}
	return fmt.Sprintf("%s->%s(%s | %s)", source, d.pick("select", "reject"), v, d.condition(body.class, v, body.depth)), body.class
}

func (d *draft) integers(p place) string {
	switch d.kind(p, 2, 6, 8) {
	case 0, 1:
		return d.attribute(p, "ns", fmt.Sprintf("%s{%s, %s}", d.pick("Bag", "Set", "Sequence"), d.integer(p.inside()), d.integer(p.inside())))
	case 2, 3, 4:
		source, v, body := d.over(p)
		return fmt.Sprintf("%s->collect(%s | %s)", source, v, d.integer(body))
	case 5:
		return d.integers(p.inside()) + d.pick("->asSet()", "->including(1)", "->excluding(0)", "->asBag()->intersection(Bag{1, 1, 2})")
	case 6:
		return d.integers(p.inside()) + "->asSequence()" + d.pick("->append(1)", "->prepend(null)", "->reverse()", "->flatten()")
	}
	source, _ := d.objects(p.inside())
	return d.pick("Sequence{1.."+source+"->size()}", d.integers(p.inside())+"->asSet()->symmetricDifference(Set{0, 1})")
}

func (d *draft) integer(p place) string {
	literal := d.pick("1", "0", "2", "(-1)", "3")
	switch kind := d.kind(p, 3, 12, 15); {
	case kind == 1 || kind == 2 || kind == 3:
		return d.attribute(p, "n", literal)
	case kind == 4:
		source, _ := d.objects(p.inside())
		return source + "->size()"
	case kind == 5 || kind == 6:
		return d.integers(p.inside()) + d.pick("->sum()", "->size()", "->count(1)", "->max()", "->min()")
	case kind == 7:
		return "(" + d.integer(p.inside()) + d.pick(" + ", " - ", " * ") + d.integer(p.inside()) + ")"
	case kind == 8:
		return "(" + d.integer(p.inside()) + ")" + d.pick(".mod(", ".div(", ".max(", ".min(", ".abs().max(") + d.integer(p.inside()) + ")"
	case kind == 9:
		return fmt.Sprintf("(if %s then %s else %s endif)", d.nested(p), d.integer(p.inside()), d.integer(p.inside()))
	case kind == 10 && d.callable:
		return d.someA(p) + ".f(" + d.integer(p.inside()) + ")"
	case kind == 10 || kind == 11:
		return d.attribute(p, "s", "'ab'") + ".size()"
	case kind == 12:
		return d.integers(p.inside()) + "->asSequence()" + d.pick("->first()", "->indexOf(1)", "->at(2)")
	case kind == 13:
		return d.integers(p.inside()) + "->iterate(i; sum : Integer = 0 | 2 * sum + i)"
	case kind == 14:
		return "(" + d.attribute(p, "r", "1.0") + d.pick(" / ", " * ") + d.integer(p.inside()) + ").floor()"
	}
	return literal
}

func (d *draft) richCondition(p place) string {
	switch d.kind(p, 4, 13, 15) {
	case 0:
		return d.attribute(p, "s", "'a'") + d.pick(" = ", " <> ") + d.pick("'a'", "''", "null", d.attribute(p, "s", "'b'"))
	case 1:
		return d.attribute(p, "c", "Colour::red") + d.pick(" = ", " <> ") + d.pick("Colour::red", "Colour::blue", d.attribute(p, "c", "null"))
	case 4:
		source, v, body := d.over(p)
		return fmt.Sprintf("%s->isUnique(%s | %s)", source, v, d.pick(d.attribute(body, "s", v), d.attribute(body, "c", v), d.integer(body)))
	case 5:
		source, v, body := d.over(p)
		return fmt.Sprintf("%s->%s(%s | %s)", source, d.pick("forAll", "exists", "one"), v, d.condition(body.class, v, body.depth))
	case 6:
		source, _ := d.objects(p)
		object, _ := d.object(p.inside())
		return source + d.pick("->includes(", "->excludes(") + object + ")"
	case 7:
		a, _ := d.objects(p.inside())
		b, _ := d.objects(p.inside())
		return d.pick(a+"->asSet() = "+b+"->asSet()", a+"->asBag() <> "+b+"->asBag()", a+"->includesAll("+b+")")
	case 8:
		object, class := d.object(p)
		v := d.variable()
		return fmt.Sprintf("(let %s = %s in %s)", v, object, d.condition(class, v, p.depth-1))
	case 9:
		return fmt.Sprintf("(if %s then %s else %s endif)", d.nested(p), d.nested(p), d.pick(d.nested(p), "null"))
	case 10:
		return "(" + d.pick(d.nested(p), d.integer(p)) + ")" + d.pick(".oclIsUndefined()", ".oclIsInvalid()")
	case 11:
		return "((" + d.nested(p) + ")" + d.pick(" xor ", " = ", " or ", " and ") + "(" + d.nested(p) + "))"
	case 13:
		return d.integers(p.inside()) + "->asSequence() = " + d.integers(p.inside()) + "->asSequence()"
	case 14:
		return d.pick(d.attribute(p, "d", "1")+d.comparison()+d.attribute(p, "d", "2"), d.attribute(p, "s", "'a'")+".matches('a+')",
			p.self+".oclType() = "+d.someA(p)+".oclType()")
	}
	return d.integer(p) + d.comparison() + d.integer(p)
}
