package umlp

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A header is what stands before a diagram's body.
type header struct {
	name
	pack    string
	imports []name // those of a whole package end in .*
}

func (p *parser) header(keyword string) (h header) {
	if p.Accept("package") {
		h.pack = p.qualifiedName().text
		p.Expect(";")
	}
	for p.Accept("import") || p.Accept("targetimport") {
		imported := p.qualifiedName()
		if p.Accept(".") {
			p.Expect("*")
			imported.text += ".*"
		}
		h.imports = append(h.imports, imported)
		p.Expect(";")
	}
	if p.modifiers(); !p.Accept(keyword) {
		p.Expected(`"`+keyword+`"`, keyword)
	}
	h.name = p.name()
	p.Expect("{")
	return h
}

func (p *parser) end() error {
	if p.Token.Kind != syntax.End {
		p.Expected("nothing after the diagram")
	}
	if p.Fault != nil {
		return p.Fault
	}
	return nil
}

type modifiers struct {
	abstract, derived, static, singleton bool
	annotations                          []meta.Annotation // from the stereotypes that name spatial relations or state
}

// modifiers leaves a word such as "final" alone where it can only be a name.
func (p *parser) modifiers() (m modifiers) {
	for p.stereotypes(&m); p.isModifier(); p.stereotypes(&m) {
		if next := p.Peek(1); p.Token.Kind == syntax.Word && slices.ContainsFunc([]string{"=", ";", ":", "->", ",", "(", "."}, next.Is) {
			break
		}
		m.add(p.Advance().Text)
	}
	return m
}

// skipModifiers passes over all but the stereotypes that become annotations.
func (p *parser) skipModifiers() []meta.Annotation {
	var m modifiers
	for p.stereotypes(&m); p.isModifier(); {
		p.Advance()
	}
	return m.annotations
}

func (p *parser) isModifier() bool {
	switch p.Token.Text {
	case "public", "private", "protected", "final", "abstract", "local", "derived", "readonly", "static", "+", "-", "#", "/", "?":
		return p.At(p.Token.Text) && !p.ahead("--")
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
	for p.At("<") && p.ahead("<<") {
		p.skip(len("<<"))
		for more := true; more; more = p.Accept(",") {
			word := p.name()
			m.singleton = m.singleton || strings.EqualFold(word.text, "singleton")
			if slices.Contains(layout.Names(), word.text) {
				m.annotations = append(m.annotations, meta.Annotation{Source: meta.LayoutSource, Key: word.text, Pos: word.pos})
			} else if key := meta.ReactiveKey(word.text); key != "" {
				m.annotations = append(m.annotations, meta.Annotation{Source: meta.ReactiveSource, Key: key, Pos: word.pos})
			}
			if p.Accept("=") {
				p.skipTo(",", ">")
			}
		}
		p.Expect(">")
		p.Expect(">")
	}
}

// skipTo passes over an expression, up to one of some symbols outside all brackets.
func (p *parser) skipTo(stops ...string) {
	for depth := 0; ; p.Advance() {
		switch {
		case p.Token.Kind == syntax.End || p.Token.Kind == syntax.Bad || p.At("{") || p.At("}"):
			p.Expected(`"` + stops[0] + `"`)
			return
		case depth == 0 && (p.At(";") || p.atAny(stops...)):
			return
		case p.atAny("(", "["):
			depth++
		case p.atAny(")", "]"):
			depth--
		}
	}
}

func (p *parser) atAny(texts ...string) bool { return slices.ContainsFunc(texts, p.At) }

// A typeRef is a type as it is written.
type typeRef struct {
	name
	arguments  []typeRef
	dimensions int
}

func (p *parser) typeRef() typeRef {
	p.Enter()
	defer p.Leave()
	if start := p.Token.Start; p.Accept("?") {
		if p.Accept("extends") || p.Accept("super") {
			return p.typeRef()
		}
		return typeRef{name: name{"Object", p.Since(start)}}
	}
	t := typeRef{name: p.qualifiedName()}
	for p.At("<") && !p.ahead("<<") && !p.ahead("<-") {
		p.Advance()
		for more := !p.At(">"); more; more = p.Accept(",") {
			t.arguments = append(t.arguments, p.typeRef())
		}
		if p.Expect(">"); p.Accept(".") {
			t.text, t.arguments = t.text+"."+p.qualifiedName().text, nil
		}
	}
	for p.At("[") && p.Peek(1).Is("]") {
		p.Advance()
		p.Advance()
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
	p.Expected("->, <-, <-> or --")
	return direction{}
}

func (p *parser) role() (role name) {
	if p.Accept("(") {
		role = p.name()
		p.Expect(")")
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
	start := p.Token.Start
	if !p.Accept("[") {
		return nil
	}
	q := &Qualifier{IsAttribute: p.Accept("[")}
	inner := p.Token.Start
	p.skipTo("]")
	if q.Text = p.Since(inner).Text(); q.IsAttribute {
		p.Expect("]")
	}
	p.Expect("]")
	q.Pos = p.Since(start)
	return q
}
