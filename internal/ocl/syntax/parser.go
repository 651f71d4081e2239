package syntax

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// MaxNesting bounds the height of an expression, and with it the stack of all that walks one.
const MaxNesting = 2000

// A parser descends recursively. After an error it sees only the end of the text, so that every
// rule unwinds, until a file's parser resumes at the next clause.
type parser struct {
	src     *diag.Source
	scanner Scanner
	token   Token
	lastEnd int
	depth   int
	failed  bool
	stopped Token // the token at which it failed
	errors  diag.List
}

func newParser(src *diag.Source) *parser {
	p := &parser{src: src, scanner: NewScanner(src)}
	p.advance()
	return p
}

func isReserved(word string) bool {
	switch word {
	case "and", "or", "xor", "not", "implies", "if", "then", "else", "elseif", "endif", "let", "in",
		"true", "false", "null", "invalid":
		return true
	}
	return false
}

func isClauseKeyword(word string) bool {
	switch word {
	case "inv", "def", "derive", "init", "body", "pre", "post", "static":
		return true
	}
	return false
}

// isStructural words shape a file. Real metamodels name features so, and expressions may use them.
func isStructural(word string) bool {
	return isClauseKeyword(word) || word == "context" || word == "package" || word == "endpackage"
}

func (p *parser) advance() Token {
	previous := p.token
	if !p.failed {
		p.lastEnd, p.token = previous.End, p.scanner.Next()
	}
	return previous
}

// peek returns the token after the present one.
func (p *parser) peek() Token {
	ahead := p.scanner
	return ahead.Next()
}

func (t Token) is(text string) bool { return (t.Kind == Word || t.Kind == Symbol) && t.Text == text }

func (t Token) isName() bool { return t.Kind == QuotedWord || t.Kind == Word && !isReserved(t.Text) }

func (p *parser) accept(text string) bool {
	if !p.token.is(text) {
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

func (p *parser) expected(what string) {
	switch t := p.token; t.Kind {
	case Bad:
		p.fail("ocl/syntax", "%s", t.Text)
	case End:
		p.token.Start, p.token.End = p.lastEnd, p.lastEnd
		p.fail("ocl/syntax", "expected %s, but the text ends", what)
	default:
		p.fail("ocl/syntax", "expected %s, found %q", what, p.src.Text[t.Start:t.End])
	}
}

func (p *parser) fail(code, format string, args ...any) {
	if !p.failed {
		p.errors.Add(p.src.At(p.token.Start, p.token.End), code, format, args...)
		p.failed, p.stopped = true, p.token
		p.token = Token{Start: p.lastEnd, End: p.lastEnd}
	}
}

func (p *parser) checkNesting(depth int) {
	if depth > MaxNesting {
		p.fail("ocl/too-deep", "this is nested more than %d deep", MaxNesting)
	}
}

func (p *parser) enter() {
	p.depth++
	p.checkNesting(p.depth)
}

func (p *parser) leave() { p.depth-- }

func (p *parser) since(start int) diag.Pos { return p.src.At(start, max(start, p.lastEnd)) }

func (p *parser) name() string {
	if t := p.token; t.Kind == String {
		p.fail("ocl/syntax", "expected a name, found the string %s (a quoted name is written _%[1]s)", Quote(t.Text))
	} else if !t.isName() {
		p.expected("a name")
	}
	return p.advance().Text
}

// anyName reads a name where not even a reserved word can mean anything else.
func (p *parser) anyName() string {
	if p.token.Kind == Word || p.token.Kind == String && p.src.Text[p.token.Start] == '"' {
		return p.advance().Text
	}
	return p.name()
}

func (p *parser) path() Path {
	start := p.token.Start
	names := []string{p.anyName()}
	for p.accept("::") {
		names = append(names, p.anyName())
	}
	return Path{names, p.since(start)}
}

// list reads items that are separated by commas, and the closing symbol.
func list[T any](p *parser, closing string, item func() T) (items []T) {
	for more := !p.token.is(closing); more; more = p.accept(",") {
		items = append(items, item())
	}
	p.expect(closing)
	return items
}

// IsCollectionName reports whether a name is that of a kind of collection.
func IsCollectionName(name string) bool {
	return slices.Contains([]string{"Set", "OrderedSet", "Bag", "Sequence", "Collection"}, name)
}

func (t Token) isTypeConstructor() bool {
	return t.Kind == Word && (IsCollectionName(t.Text) || t.Text == "Map" || t.Text == "Tuple" || t.Text == "TupleType")
}

func (p *parser) typ() *Type {
	p.enter()
	defer p.leave()
	first := p.token
	t := &Type{Path: p.path()}
	if first.isTypeConstructor() && p.accept("(") {
		if IsCollectionName(first.Text) || first.Text == "Map" {
			t.Args = list(p, ")", p.elementType)
		} else {
			t.Parts = list(p, ")", p.declaration)
		}
	}
	if p.accept("[") {
		t.Many = p.multiplicity()
	}
	t.Pos = p.since(first.Start)
	return t
}

// elementType passes over a multiplicity, which in Set(T[*]) describes the set.
func (p *parser) elementType() *Type {
	t := p.typ()
	t.Many = false
	return t
}

func (p *parser) multiplicity() (many bool) {
	for more := true; more; more = p.accept("..") {
		bound := p.token
		if bound.Kind != Integer && !bound.is("?") && !bound.is("*") && !bound.is("+") {
			p.expected("a multiplicity")
		}
		many = !slices.Contains([]string{"?", "0", "1"}, p.advance().Text)
	}
	if p.accept("|") && !p.accept("?") {
		if p.token.Text != "1" {
			p.expected(`"?" or "1"`)
		}
		p.advance()
	}
	p.expect("]")
	return many
}

// declaration reads "name [: Type]".
func (p *parser) declaration() *Decl {
	start := p.token.Start
	d := &Decl{Name: p.name(), Pos: p.since(start)}
	if p.accept(":") {
		d.Type = p.typ()
	}
	return d
}

// binding reads "name [: Type] = value".
func (p *parser) binding() *Decl {
	d := p.declaration()
	p.expect("=")
	d.Init = p.expression()
	return d
}
