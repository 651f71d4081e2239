package umlp

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

const maxNesting = 200

// A parser reads tokens for both languages. After an error it sees only the end of the text.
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

// inBlock reports whether a block goes on, and otherwise reads the brace that closes it.
func (p *parser) inBlock() bool {
	if p.token.Kind == syntax.End {
		p.expect("}")
	}
	return p.err == nil && !p.accept("}")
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
