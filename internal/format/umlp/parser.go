package umlp

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

const maxNesting = 200

// A parser has the rules that both languages share. After an error it sees only the end of the text.
type parser struct {
	language string // "cd" or "od", which begins its codes
	src      *diag.Source
	scanner  syntax.Scanner
	token    syntax.Token
	lastEnd  int
	depth    int
	err      *diag.Diagnostic
}

func newParser(language string, src *diag.Source) parser {
	p := parser{language: language, src: src, scanner: syntax.NewScanner(src)}
	p.advance()
	return p
}

func (p *parser) advance() syntax.Token {
	previous := p.token
	if p.err == nil {
		p.lastEnd, p.token = previous.End, p.scanner.NextJava()
	}
	return previous
}

func (p *parser) peek() syntax.Token {
	ahead := p.scanner
	return ahead.NextJava()
}

func spells(t syntax.Token, text string) bool {
	return t.Text == text && (t.Kind == syntax.Word || t.Kind == syntax.Symbol)
}

func isName(t syntax.Token) bool { return t.Kind == syntax.Word || t.Kind == syntax.QuotedWord }

func (p *parser) at(text string) bool { return spells(p.token, text) }

// ahead reports whether the source goes on with a text, which may be several tokens.
func (p *parser) ahead(text string) bool {
	return p.err == nil && strings.HasPrefix(p.src.Text[p.token.Start:], text)
}

func (p *parser) skip(length int) {
	for end := p.token.Start + length; p.token.Start < end && p.token.Kind != syntax.End; {
		p.advance()
	}
}

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(`"` + text + `"`)
	}
}

// until reports whether a list goes on, and otherwise reads the symbol that closes it.
func (p *parser) until(closing string) bool {
	if p.token.Kind == syntax.End {
		p.expect(closing)
	}
	return p.err == nil && !p.accept(closing)
}

func (p *parser) expected(what string, keywords ...string) {
	switch t := p.token; t.Kind {
	case syntax.Bad:
		p.fail(p.here(), "syntax", "%s", t.Text)
	case syntax.End:
		p.fail(p.src.At(p.lastEnd, p.lastEnd), "syntax", "expected %s, but the text ends", what)
	default:
		p.fail(p.here(), "syntax", "expected %s, found %.40q%s", what, p.here().Text(), diag.Suggest(t.Text, keywords))
	}
}

func (p *parser) fail(pos diag.Pos, code, format string, args ...any) {
	if p.err == nil {
		p.err = diag.New(pos, p.language+"/"+code, format, args...)
		p.token = syntax.Token{Start: p.lastEnd, End: p.lastEnd}
	}
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.here(), "too-deep", "this is nested more than %d deep", maxNesting)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) here() diag.Pos { return p.src.At(p.token.Start, p.token.End) }

func (p *parser) since(start int) diag.Pos { return p.src.At(start, max(start, p.lastEnd)) }

// A name is an identifier, or several with dots between.
type name struct {
	text string
	pos  diag.Pos
}

func (p *parser) name() name {
	if !isName(p.token) {
		p.expected("a name")
	}
	pos := p.here()
	return name{p.advance().Text, pos}
}

func (p *parser) qualifiedName() name {
	n := p.name()
	for p.at(".") && isName(p.peek()) {
		p.advance()
		n.text += "." + p.name().text
	}
	n.pos.End = max(n.pos.End, p.lastEnd)
	return n
}

func lastPart(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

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

type modifiers struct{ abstract, derived, static, singleton bool }

// modifiers leaves a word such as "final" alone where it can only be a name.
func (p *parser) modifiers() (m modifiers) {
	for p.stereotypes(&m); p.isModifier(); p.stereotypes(&m) {
		if next := p.peek(); p.token.Kind == syntax.Word && next.Kind == syntax.Symbol && strings.Contains("= ; : -> , ( .", next.Text) {
			break
		}
		m.add(p.advance().Text)
	}
	return m
}

func (p *parser) trailingModifiers() (m modifiers) {
	for p.stereotypes(&m); p.isModifier(); {
		m.add(p.advance().Text)
	}
	return m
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

func (p *parser) atAny(texts ...string) bool {
	for _, text := range texts {
		if p.at(text) {
			return true
		}
	}
	return false
}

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

// qualifier passes over [[attribute]], [Type] or [value].
func (p *parser) qualifier() bool {
	if !p.accept("[") {
		return false
	}
	p.skipTo("]")
	p.expect("]")
	return true
}
