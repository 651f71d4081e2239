package umlp

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A header is what stands before a diagram's body.
type header struct {
	name
	pack    string
	imports []name // those of a whole package end in .*
}

func (p *parser) header(keyword string) (h header) {
	if p.accept("package") {
		h.pack = p.qualifiedName().text
		p.expect(";")
	}
	for p.accept("import") || p.accept("targetimport") {
		imported := p.qualifiedName()
		if p.accept(".") {
			p.expect("*")
			imported.text += ".*"
		}
		h.imports = append(h.imports, imported)
		p.expect(";")
	}
	if p.modifiers(); !p.accept(keyword) {
		p.expected(`"`+keyword+`"`, keyword)
	}
	h.name = p.name()
	p.expect("{")
	return h
}

func (p *parser) end() error {
	if p.token.Kind != syntax.End {
		p.expected("nothing after the diagram")
	}
	if p.err != nil {
		return p.err
	}
	return nil
}

type modifiers struct {
	abstract, derived, static, singleton bool
	spatial                              []string // the stereotypes that name spatial relations
}

// modifiers leaves a word such as "final" alone where it can only be a name.
func (p *parser) modifiers() (m modifiers) {
	for p.stereotypes(&m); p.isModifier(); p.stereotypes(&m) {
		if next := p.peek(); p.token.Kind == syntax.Word && slices.ContainsFunc([]string{"=", ";", ":", "->", ",", "(", "."}, func(after string) bool { return spells(next, after) }) {
			break
		}
		m.add(p.advance().Text)
	}
	return m
}

// skipModifiers passes over all but the stereotypes that name spatial relations.
func (p *parser) skipModifiers() (spatial []string) {
	var m modifiers
	for p.stereotypes(&m); p.isModifier(); {
		p.advance()
	}
	return m.spatial
}

func (p *parser) isModifier() bool {
	switch p.token.Text {
	case "public", "private", "protected", "final", "abstract", "local", "derived", "readonly", "static", "+", "-", "#", "/", "?":
		return p.at(p.token.Text) && !p.ahead("--")
	}
	return false
}

func (m *modifiers) add(word string) {
	switch word {
	case "abstract":
		m.abstract = true
	case "derived", "/":
		m.derived = true
	case "static":
		m.static = true
	}
}

func (p *parser) stereotypes(m *modifiers) {
	for p.at("<") && p.ahead("<<") {
		p.skip(len("<<"))
		for more := true; more; more = p.accept(",") {
			word := p.name().text
			m.singleton = m.singleton || strings.EqualFold(word, "singleton")
			if slices.Contains(layout.Names(), word) {
				m.spatial = append(m.spatial, word)
			}
			if p.accept("=") {
				p.skipTo(",", ">")
			}
		}
		p.expect(">")
		p.expect(">")
	}
}

// skipTo passes over an expression, up to one of some symbols outside all brackets.
func (p *parser) skipTo(stops ...string) {
	for depth := 0; ; p.advance() {
		switch {
		case p.token.Kind == syntax.End || p.token.Kind == syntax.Bad || p.at("{") || p.at("}"):
			p.expected(`"` + stops[0] + `"`)
			return
		case depth == 0 && (p.at(";") || p.atAny(stops...)):
			return
		case p.atAny("(", "["):
			depth++
		case p.atAny(")", "]"):
			depth--
		}
	}
}

func (p *parser) atAny(texts ...string) bool { return slices.ContainsFunc(texts, p.at) }

// A typeRef is a type as it is written.
type typeRef struct {
	name
	arguments  []typeRef
	dimensions int
}

func (p *parser) typeRef() typeRef {
	p.enter()
	defer p.leave()
	if start := p.token.Start; p.accept("?") {
		if p.accept("extends") || p.accept("super") {
			return p.typeRef()
		}
		return typeRef{name: name{"Object", p.since(start)}}
	}
	t := typeRef{name: p.qualifiedName()}
	for p.at("<") && !p.ahead("<<") && !p.ahead("<-") {
		p.advance()
		for more := !p.at(">"); more; more = p.accept(",") {
			t.arguments = append(t.arguments, p.typeRef())
		}
		if p.expect(">"); p.accept(".") {
			t.text, t.arguments = t.text+"."+p.qualifiedName().text, nil
		}
	}
	for p.at("[") && spells(p.peek(), "]") {
		p.advance()
		p.advance()
		t.dimensions++
	}
	return t
}

// A direction tells the ends to which an association or a link points. With "--" it has neither.
type direction struct{ left, right bool }

func (p *parser) direction() direction {
	for _, arrow := range [...]string{"<->", "->", "<-", "--"} {
		if p.ahead(arrow) {
			p.skip(len(arrow))
			return direction{arrow[0] == '<', arrow[len(arrow)-1] == '>'}
		}
	}
	p.expected("->, <-, <-> or --")
	return direction{}
}

func (p *parser) role() (role name) {
	if p.accept("(") {
		role = p.name()
		p.expect(")")
	}
	return role
}

// A Qualifier is [[attribute]], or else a class diagram's [Type] or a link's [value].
type Qualifier struct {
	Text        string // as it is written
	IsAttribute bool
	Pos         diag.Pos
}

func (p *parser) qualifier() *Qualifier {
	start := p.token.Start
	if !p.accept("[") {
		return nil
	}
	q := &Qualifier{IsAttribute: p.accept("[")}
	inner := p.token.Start
	p.skipTo("]")
	if q.Text = p.since(inner).Text(); q.IsAttribute {
		p.expect("]")
	}
	p.expect("]")
	q.Pos = p.since(start)
	return q
}
