package umlp

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A link is a statement that relates every left name to every right name.
type link struct {
	association string
	direction
	names      [2][]name
	roles      [2]string
	qualifiers [2]*Qualifier
	stated     bool // the left objects' slot, whatever the class diagram says
	pos        diag.Pos
}

type odParser struct {
	parser
	objects  []*sketch.Object
	links    []link
	warnings diag.List
	// nested holds each object that is written as a value, by where it starts, since it may have no name yet.
	nested map[int]*sketch.Object
}

func parseOD(src *diag.Source) (*odParser, header, error) {
	p := &odParser{parser: newParser("od", src), nested: map[int]*sketch.Object{}}
	h := p.header("objectdiagram")
	for p.inBlock() {
		if p.modifiers(); p.atObject() {
			p.object()
		} else if p.atAny("link", "aggregation", "composition") {
			p.link()
		} else {
			p.expected("an object, such as name:Class {}, or a link", "link", "aggregation", "composition")
		}
		p.expect(";")
	}
	return p, h, p.end()
}

// objectName also reads the names in MontiCore's reports, such as @a!Class(1,2).
func (p *odParser) objectName() name {
	start := p.token.Start
	if !p.accept("@") {
		return p.name()
	}
	for p.token.Start == p.lastEnd && (isName(p.token) || p.at("!") || p.token.Kind == syntax.Integer) {
		p.advance()
	}
	if p.token.Start == p.lastEnd && p.accept("(") {
		p.skipTo(")")
		p.expect(")")
	}
	return name{p.since(start).Text(), p.since(start)}
}

func (p *odParser) atObject() bool {
	if !p.at("@") {
		return p.at(":") || isName(p.token) && spells(p.peek(), ":")
	}
	rest := odParser{parser: p.parser}
	rest.objectName()
	return rest.at(":")
}

func (p *odParser) object() *sketch.Object {
	p.enter()
	defer p.leave()
	own := name{pos: p.here()}
	if !p.at(":") {
		own = p.objectName()
	}
	p.expect(":")
	class := p.typeRef()
	o := &sketch.Object{Name: notation.Name{Text: own.text, Pos: own.pos}, Type: notation.Name{Text: class.text, Pos: class.pos}}
	p.objects = append(p.objects, o)
	p.expect("{")
	for p.inBlock() {
		o.Slots = append(o.Slots, p.attribute())
	}
	return o
}

// attribute passes over the type before a name, since a value has only to fit the class's.
func (p *odParser) attribute() *sketch.Slot {
	start := p.token.Start
	p.modifiers()
	feature := p.typeRef().name
	if isName(p.token) {
		feature = p.name()
	}
	slot := &sketch.Slot{Feature: notation.Name{Text: feature.text, Pos: feature.pos}}
	switch {
	case !p.accept("=") && !p.accept("->"):
		mark(slot, unknownMark)
	case p.at("["):
		p.collection(slot)
	default:
		p.item(slot, ";")
	}
	slot.Pos = p.since(start)
	p.expect(";")
	return slot
}

func (p *odParser) collection(slot *sketch.Slot) {
	start, shape := p.token.Start, listMark
	p.expect("[")
	for more := !p.at("]"); more; more = p.accept(",") {
		if p.item(slot, ",", "]", "->"); p.accept("->") {
			shape = mapMark
			p.item(slot, ",", "]")
		}
	}
	p.expect("]")
	slot.Annotations = append(slot.Annotations, notation.Name{Text: shape, Pos: p.since(start)})
}

func (p *odParser) item(slot *sketch.Slot, stops ...string) {
	p.enter()
	defer p.leave()
	start := p.token.Start
	if p.ahead("<<") || isName(p.token) && p.isModifier() && isName(p.peek()) {
		p.modifiers()
	}
	switch {
	case p.atObject():
		p.nested[start] = p.object()
		slot.Values = append(slot.Values, sketch.Value{Kind: sketch.Name, Pos: p.since(start)})
	case p.at("@"):
		slot.Values = append(slot.Values, sketch.Value{Kind: sketch.Name, Text: p.objectName().text, Pos: p.since(start)})
	case p.at("["):
		p.collection(&sketch.Slot{})
		slot.Values = append(slot.Values, sketch.Value{Kind: sketch.Spelled, Text: p.since(start).Text(), Pos: p.since(start)})
	case p.ahead("Optional.empty()"):
		p.skip(len("Optional.empty()"))
	case p.ahead("Optional.of("):
		p.skip(len("Optional.of("))
		p.item(slot, ")")
		p.expect(")")
	default:
		p.add(slot, p.simpleValue(stops...))
	}
}

func (p *odParser) add(slot *sketch.Slot, v sketch.Value) {
	switch v.Kind {
	case computedValue:
		p.warnings.Add(v.Pos, "od/unchecked", "this expression is not evaluated: write its value")
		mark(slot, unknownMark)
		mark(slot, computedMark)
	case unknownValue:
		mark(slot, unknownMark)
	case sketch.Name:
		v.Text = strings.ReplaceAll(v.Text, ".", "::")
		fallthrough
	default:
		slot.Values = append(slot.Values, v)
	}
}

func (p *odParser) link() {
	var l link
	start := p.advance().Start
	p.accept("/")
	if next := p.peek(); isName(p.token) && !p.isModifier() && (isName(next) || spells(next, "@") || strings.HasPrefix(p.src.Text[next.Start:], "<<")) {
		l.association = p.name().text
	}
	p.modifiers()
	l.names[0] = p.objectNames()
	l.qualifiers[0] = p.qualifier()
	l.roles[0], l.direction, l.roles[1] = p.role().text, p.direction(), p.role().text
	l.qualifiers[1] = p.qualifier()
	l.names[1] = p.objectNames()
	p.skipModifiers()
	l.pos = p.since(start)
	p.links = append(p.links, l)
}

func (p *odParser) objectNames() (names []name) {
	for more := true; more; more = p.accept(",") {
		names = append(names, p.objectName())
	}
	return names
}
