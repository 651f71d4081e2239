package sketch

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// Parse reads objects for as long as one comes next:
//
//	object ::= annot* NAME ":" TYPE "{" slot* "}"
//	slot   ::= annot* ["attr" | "ref"] NAME "=" value ("," value)*
//	annot  ::= "@" ["^"] NAME
func Parse(p *notation.Parser) *Sketch {
	s := &Sketch{}
	for p.At("@") || notation.IsName(p.Token) && p.Peek(1).Is(":") {
		s.Objects = append(s.Objects, parseObject(p))
	}
	return s
}

func parseObject(p *notation.Parser) *Object {
	parseAnnotations(p) // those of an object mean nothing
	o := &Object{Name: p.Name("the name of an object")}
	p.Expect(":")
	o.Type = p.Path("a class")
	for p.Expect("{"); p.At("@") || notation.IsName(p.Token) && !p.Peek(1).Is(":"); {
		o.Slots = append(o.Slots, parseSlot(p))
		CheckSlots(&p.Cursor, o.Slots)
	}
	if !p.Accept("}") {
		p.Expected(`a slot, or the "}" that ends ` + o.Name.Text)
	}
	return o
}

// ParseSlots reads slots, without an object around them, for as long as one comes next.
func ParseSlots(p *notation.Parser) (slots []*Slot) {
	for notation.IsName(p.Token) {
		slots = append(slots, parseSlot(p))
		CheckSlots(&p.Cursor, slots)
	}
	return slots
}

// MaxSlots is how many slots an object may be written with. Readers compare each with the others.
const MaxSlots = 10_000

// CheckSlots stops a parser that has read too many slots of one object.
func CheckSlots(c *syntax.Cursor, slots []*Slot) {
	if len(slots) > MaxSlots {
		c.Stop(diag.Limit(slots[MaxSlots].Feature.Pos, "this object has more than the limit of %d slots", MaxSlots))
	}
}

func parseAnnotations(p *notation.Parser) (all []notation.Name) {
	for p.Accept("@") {
		p.Accept("^")
		all = append(all, p.Name("an annotation"))
	}
	return all
}

func parseSlot(p *notation.Parser) *Slot {
	slot := &Slot{Annotations: parseAnnotations(p), Pos: p.Pos()}
	switch {
	case p.Peek(1).Is("="): // a feature may be called attr or ref
	case p.Accept("attr"):
		slot.Nature = Attribute
	case p.Accept("ref"):
		slot.Nature = Reference
	case p.Peek(2).Is("="):
		p.Expected(`"attr" or "ref"`)
	}
	slot.Feature = p.Name("a feature")
	p.Expect("=")
	slot.Values = notation.Commas(p, func() Value { return ParseValue(p) })
	slot.Pos = p.Since(slot.Pos)
	return slot
}

// ParseValue reads a literal, or a name that may be qualified.
func ParseValue(p *notation.Parser) Value {
	v := Value{Pos: p.Pos()}
	if p.Accept("-") {
		v.Text = "-"
	}
	switch t := p.Token; {
	case t.Kind == syntax.Integer:
		v.Kind = Integer
	case t.Kind == syntax.Real, v.Text != "" && (p.At("Infinity") || p.At("INF")):
		v.Kind = Real
	case v.Text != "":
		p.Expected("a number")
	case t.Kind == syntax.String:
		v.Kind = String
	case p.At("true"), p.At("false"):
		v.Kind = Boolean
	case p.At("null"):
		v.Kind = Null
	default:
		name := p.Path("a value")
		return Value{Name, name.Text, name.Pos}
	}
	v.Text += p.Advance().Text
	v.Pos = p.Since(v.Pos)
	return v
}
