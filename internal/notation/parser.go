// Package notation is what the project's small languages share: a parser of tokens on OCL's
// scanner, quantifiers, and conditions joined by and, or and not.
//
// Names, literals and comments are OCL's in all of them. No word is reserved.
package notation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// MaxNesting bounds the depth of conditions, and with it the stack of all that walks one.
const MaxNesting = 100

// A Parser reads a source a token at a time. After its first error it sees only the end of the
// text, so every rule unwinds by itself, provided that loops go on More or on Accept.
type Parser struct {
	Token syntax.Token // the next to be taken

	src     *diag.Source
	scanner syntax.Scanner
	lastEnd int
	depth   int
	tried   []string // words that would have done in place of Token, among which a near one is sought
	err     *diag.Diagnostic
}

// A Name is a name, or the text of a string, with its place.
type Name struct {
	Text string
	Pos  diag.Pos
}

// NewParser returns a parser at the start of a source.
func NewParser(src *diag.Source) *Parser {
	p := &Parser{src: src, scanner: syntax.NewScanner(src)}
	p.Advance()
	return p
}

// Err returns the error at which the parser stopped, or nil.
func (p *Parser) Err() error {
	if p.err == nil {
		return nil
	}
	return p.err
}

// Recover forgets the error, and goes on at the first line from there on that begins as the function
// wants and is indented no further than the line of an earlier place.
func (p *Parser) Recover(since diag.Pos, begins func() bool) {
	indent := func(at int) (width int, first bool) {
		before := strings.TrimRight(p.src.Text[:at], " \t")
		return at - len(before), before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
	}
	most, _ := indent(since.Start)
	from := max(p.lastEnd, since.End)
	p.err = nil
	p.scanner.MoveTo(from)
	for p.Advance(); p.More(); p.Advance() {
		if width, first := indent(p.Token.Start); first && width <= most && begins() {
			return
		}
	}
}

// More reports whether the text goes on, and has had no error.
func (p *Parser) More() bool { return p.Token.Kind != syntax.End }

// scan adds the symbol => to OCL's.
func (p *Parser) scan(s *syntax.Scanner) syntax.Token {
	t := s.Next()
	if t.Kind == syntax.Symbol && strings.HasPrefix(p.src.Text[t.Start:], "=>") {
		t.Text, t.End = "=>", t.Start+len("=>")
		s.MoveTo(t.End)
	}
	return t
}

// Advance takes the token and returns it.
func (p *Parser) Advance() syntax.Token {
	taken := p.Token
	if p.err == nil {
		p.lastEnd, p.Token, p.tried = taken.End, p.scan(&p.scanner), p.tried[:0]
	}
	return taken
}

// Peek returns the n-th token after the present one.
func (p *Parser) Peek(n int) syntax.Token {
	ahead, t := p.scanner, p.Token
	for ; n > 0 && p.err == nil; n-- {
		t = p.scan(&ahead)
	}
	return t
}

// Is reports whether a token is that unquoted word or that symbol.
func Is(t syntax.Token, text string) bool {
	return (t.Kind == syntax.Word || t.Kind == syntax.Symbol) && t.Text == text
}

// IsName reports whether a token is a word, quoted or not.
func IsName(t syntax.Token) bool { return t.Kind == syntax.Word || t.Kind == syntax.QuotedWord }

// At reports whether these words and symbols come next. A word such as sub-to is "sub", "-", "to".
func (p *Parser) At(texts ...string) bool {
	if !Is(p.Token, texts[0]) {
		p.tried = append(p.tried, texts[0])
		return false
	}
	for i, text := range texts[1:] {
		if !Is(p.Peek(i+1), text) {
			return false
		}
	}
	return true
}

// Accept takes these words and symbols if they all come next.
func (p *Parser) Accept(texts ...string) bool {
	if !p.At(texts...) {
		return false
	}
	for range texts {
		p.Advance()
	}
	return true
}

// Expect takes these words and symbols, or fails.
func (p *Parser) Expect(texts ...string) {
	for _, text := range texts {
		if !p.Accept(text) {
			p.Expected(strconv.Quote(text))
		}
	}
}

// Expected fails at the token. If that is a word, it suggests a near one among those just tried.
func (p *Parser) Expected(what string) {
	switch t := p.Token; {
	case t.Kind == syntax.Bad:
		p.Fail(p.Pos(), "notation/syntax", "%s", t.Text)
	case t.Kind == syntax.End:
		p.Fail(p.src.At(p.lastEnd, p.lastEnd), "notation/syntax", "expected %s, but the text ends", what)
	case strings.HasPrefix(p.src.Text[t.Start:], "//"), Is(t, "#"):
		p.Fail(p.Pos(), "notation/syntax", "expected %s, found %q (a comment starts with --)", what, t.Text)
	case t.Kind == syntax.Word:
		words := slices.DeleteFunc(p.tried, func(text string) bool { return len(text) < 2 || text[0] < 'a' })
		p.Fail(p.Pos(), "notation/syntax", "expected %s, found %q%s", what, t.Text, diag.Suggest(t.Text, words))
	default:
		p.Fail(p.Pos(), "notation/syntax", "expected %s, found %q", what, p.Pos().Text())
	}
}

// Fail stops the parser, unless it has stopped already.
func (p *Parser) Fail(pos diag.Pos, code, format string, args ...any) {
	p.stop(diag.New(pos, code, format, args...))
}

func (p *Parser) stop(d *diag.Diagnostic) {
	if p.err == nil {
		p.err, p.Token = d, syntax.Token{Start: p.lastEnd, End: p.lastEnd}
	}
}

// Pos returns the place of the token.
func (p *Parser) Pos() diag.Pos { return p.src.At(p.Token.Start, p.Token.End) }

// Since returns the range from the start of an earlier Pos to the end of the last token taken.
func (p *Parser) Since(start diag.Pos) diag.Pos {
	return p.src.At(start.Start, max(start.Start, p.lastEnd))
}

// Nest guards a rule that may recur: defer p.Nest()().
func (p *Parser) Nest() (leave func()) {
	if p.depth++; p.depth > MaxNesting {
		p.Fail(p.Pos(), "notation/too-deep", "this is nested more than %d deep", MaxNesting)
	}
	return func() { p.depth-- }
}

// Name reads a name. What it names, as in "a class", is for the message if there is none.
func (p *Parser) Name(what string) Name {
	if !IsName(p.Token) {
		p.Expected(what)
	}
	pos := p.Pos()
	return Name{p.Advance().Text, pos}
}

// Path reads a name that may be qualified, as a::b. Its Text has the :: in it.
func (p *Parser) Path(what string) Name {
	path := p.Name(what)
	for p.Accept("::") {
		path.Text += "::" + p.Name(what).Text
	}
	return Name{path.Text, p.Since(path.Pos)}
}

// String reads a string, in either kind of quotes.
func (p *Parser) String(what string) Name {
	if p.Token.Kind != syntax.String {
		p.Expected(what + " in quotes")
	}
	pos := p.Pos()
	return Name{p.Advance().Text, pos}
}

// Count reads a whole number that is not negative.
func (p *Parser) Count() int {
	const most = 1_000_000_000
	if p.Token.Kind != syntax.Integer {
		p.Expected("a whole number")
	}
	n, err := strconv.Atoi(p.Token.Text)
	if err != nil || n > most {
		p.Fail(p.Pos(), "notation/number-range", "a count may be at most %d", most)
	}
	p.Advance()
	return n
}

// Expression reads the longest OCL expression that comes next. Its positions are in the parser's source.
func (p *Parser) Expression() *syntax.Expr {
	e, end, errs := syntax.ParseExprAt(p.src, p.Token.Start)
	if len(errs) > 0 {
		p.stop(errs[0])
	} else if p.err == nil {
		p.scanner.MoveTo(end)
		p.Token.End = end
		p.Advance()
	}
	return e
}

// Commas reads one or more items that commas part.
func Commas[T any](p *Parser, item func() T) []T {
	items := []T{item()}
	for p.Accept(",") {
		items = append(items, item())
	}
	return items
}

// Braces reads "{" item {"," item} "}".
func Braces[T any](p *Parser, item func() T) []T {
	p.Expect("{")
	items := Commas(p, item)
	if !p.Accept("}") {
		p.Expected(`"," or "}"`)
	}
	return items
}
