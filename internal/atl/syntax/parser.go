package syntax

import (
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	ocl "github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A parser descends recursively. After its first error it sees only the end of the text, so that
// every rule unwinds.
type parser struct {
	src     *diag.Source
	scanner ocl.Scanner
	token   ocl.Token
	lastEnd int
	depth   int
	fault   *diag.Diagnostic
}

func isKeyword(word string) bool {
	switch word {
	case "module", "create", "refining", "from", "library", "query", "uses", "helper", "def", "context",
		"nodefault", "abstract", "rule", "extends", "using", "unique", "lazy", "entrypoint", "endpoint",
		"in", "to", "mapsTo", "distinct", "foreach", "drop", "do", "for", "if", "then", "else", "endif",
		"iterate", "OclUndefined", "true", "false", "super", "let", "Tuple",
		"not", "div", "mod", "and", "or", "xor", "implies":
		return true
	}
	return isTypeKeyword(word)
}

func isTypeKeyword(word string) bool {
	switch word {
	case "OclType", "OclAny", "Integer", "Real", "Boolean", "String", "TupleType", "Map":
		return true
	}
	return ocl.IsCollectionName(word)
}

// QuoteName returns a name as ATL must spell it.
func QuoteName(name string) string {
	scanner := ocl.NewScanner(&diag.Source{Text: name})
	if t := scanner.NextATL(); t.Kind == ocl.Word && t.Text == name && !isKeyword(name) {
		return name
	}
	return strconv.Quote(name)
}

func is(t ocl.Token, text string) bool {
	return t.Text == text && (t.Kind == ocl.Word || t.Kind == ocl.Symbol)
}

func isName(t ocl.Token) bool {
	return t.Kind == ocl.QuotedWord || t.Kind == ocl.Word && !isKeyword(t.Text)
}

func (p *parser) at(text string) bool { return is(p.token, text) }

// take returns the present token as a name, and moves on.
func (p *parser) take() Name {
	t := p.token
	if p.fault == nil {
		p.lastEnd, p.token = t.End, p.scanner.NextATL()
	}
	return Name{t.Text, p.src.At(t.Start, t.End)}
}

// peek returns the token after the present one.
func (p *parser) peek() ocl.Token {
	ahead := p.scanner
	return ahead.NextATL()
}

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(`"` + text + `"`)
	}
}

func (p *parser) expected(what string) {
	switch t := p.token; t.Kind {
	case ocl.Bad:
		p.fail("atl/syntax", "%s", t.Text)
	case ocl.End:
		p.token.Start, p.token.End = p.lastEnd, p.lastEnd
		p.fail("atl/syntax", "expected %s, but the text ends", what)
	default:
		p.fail("atl/syntax", "expected %s, found %q", what, p.src.Text[t.Start:t.End])
	}
}

func (p *parser) fail(code, format string, args ...any) {
	if p.fault == nil {
		p.fault = diag.New(p.src.At(p.token.Start, p.token.End), code, format, args...)
		p.token = ocl.Token{Start: p.lastEnd, End: p.lastEnd}
	}
}

func (p *parser) checkNesting(depth int) {
	if depth > ocl.MaxNesting {
		p.fail("atl/too-deep", "this is nested more than %d deep", ocl.MaxNesting)
	}
}

func (p *parser) enter() {
	p.depth++
	p.checkNesting(p.depth)
}

func (p *parser) leave() { p.depth-- }

// since returns the range from start to the end of the last token, or the empty range there.
func (p *parser) since(start int) diag.Pos { return p.src.At(min(start, p.lastEnd), p.lastEnd) }

func (p *parser) name() Name {
	if t := p.token; t.Kind == ocl.Word && isKeyword(t.Text) {
		p.fail("atl/syntax", "expected a name, found the keyword %s (as a name it is written %[1]q)", t.Text)
	} else if !isName(t) {
		p.expected("a name")
	}
	return p.take()
}

// anyName reads a name where a keyword can mean nothing else.
func (p *parser) anyName() Name {
	if p.token.Kind == ocl.Word {
		return p.take()
	}
	return p.name()
}

// some reads one item or more, separated by commas.
func some[T any](p *parser, item func() T) (items []T) {
	for more := true; more; more = p.accept(",") {
		items = append(items, item())
	}
	return items
}

// list reads any number of items between brackets.
func list[T any](p *parser, opening, closing string, item func() T) (items []T) {
	if p.expect(opening); !p.at(closing) {
		items = some(p, item)
	}
	p.expect(closing)
	return items
}

func (p *parser) typ() *Type {
	p.enter()
	defer p.leave()
	start, t := p.token.Start, &Type{}
	switch {
	case isName(p.token):
		t.Metamodel = p.take()
		p.expect("!")
		t.Name = p.name()
	case p.token.Kind == ocl.Word && isTypeKeyword(p.token.Text):
		t.Name = p.take()
		p.typeArguments(t)
	default:
		p.expected("a type")
	}
	t.Pos = p.since(start)
	return t
}

func (p *parser) typeArguments(t *Type) {
	switch name := t.Name.Text; {
	case name == "TupleType":
		t.Parts = list(p, "(", ")", p.parameter)
	case name == "Map" || ocl.IsCollectionName(name):
		p.expect("(")
		t.Args = []*Type{p.typ()}
		if name == "Map" {
			p.expect(",")
			t.Args = append(t.Args, p.typ())
		}
		p.expect(")")
	}
}

func (p *parser) iterator() *Decl {
	name := p.name()
	return &Decl{Pos: name.Pos, Name: name}
}

// parameter reads "name : Type".
func (p *parser) parameter() *Decl {
	d := p.iterator()
	p.expect(":")
	d.Type = p.typ()
	d.Pos = p.since(d.Pos.Start)
	return d
}

// variable reads "name : Type = value".
func (p *parser) variable() *Decl { return p.initialized(p.parameter()) }

func (p *parser) initialized(d *Decl) *Decl {
	p.expect("=")
	d.Init = p.expression()
	d.Pos = p.since(d.Pos.Start)
	return d
}
