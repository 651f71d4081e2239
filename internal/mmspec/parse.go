// Package mmspec is the language of properties of a metamodel: select elements, filter them, and
// check a condition.
//
//	property ::= [NAME ":"] selector "=>" (cond | "exists") "."
//	selector ::= quantifier kind [VARIABLE] ["{" cond ("," cond)* "}"] | NAME
//	atom     ::= primitive ["{" option ("," option)* "}"] [argument] | selector
//
// Quantifiers and connectives are those of package notation.
package mmspec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Property has been parsed, and knows no metamodel yet.
type Property struct {
	Name notation.Name // its own text, if it has none
	Pos  diag.Pos
	// Heuristic tells that it guesses at English words.
	Heuristic bool

	subject *selector
	claim   *condition // nil for "exists"
}

type condition = notation.Condition[*atom]

// A selector is some elements of a kind, or else those with a name, or a text.
type selector struct {
	notation.Quantifier
	kind     kind
	variable notation.Name
	filter   *condition

	name   notation.Name
	isText bool
}

// An atom applies a primitive. With no primitive, its argument is a claim about the whole metamodel.
type atom struct {
	*primitive
	options
	pos      diag.Pos
	argument *selector
	allowed  span // of a measure
}

type options struct {
	distance                                          span
	orEqual, own, inherited, containment, inheritance bool
	declared                                          bool
}

// A span holds the numbers from least to most, or if negated all others.
type span struct {
	least, most int
	negated     bool
}

func (s span) has(n int) bool { return (s.least <= n && n <= s.most) != s.negated }

// Parse reads a property. It leaves a mistake in the parser.
func Parse(p *notation.Parser) *Property {
	property := &Property{Pos: p.Pos()}
	if p.Peek(1).Is(":") {
		property.Name = p.Name("the name of a property")
		p.Expect(":")
	}
	property.subject = parseSelector(p)
	if p.Expect("=>"); !p.Accept("exists") {
		property.claim = parseCondition(p)
	}
	p.Expect(".")
	property.Heuristic = guesses(property.subject.filter) || guesses(property.claim)
	if property.Pos = p.Since(property.Pos); property.Name.Text == "" {
		property.Name = notation.Name{Text: strings.Join(strings.Fields(property.Pos.Text()), " "), Pos: property.Pos}
	}
	return property
}

// Subject names what the property selects, as "a class".
func (p *Property) Subject() string {
	if p.subject.kind == 0 {
		return p.subject.name.Text
	}
	return withArticle(p.subject.kind)
}

func guesses(cond *condition) (found bool) {
	cond.EachAtom(func(a *atom) {
		found = found || a.primitive != nil && a.heuristic || a.argument != nil && guesses(a.argument.filter)
	})
	return found
}

func parseCondition(p *notation.Parser) *condition {
	return notation.ParseCondition(p, func() *atom { return parseAtom(p) })
}

func parseSelector(p *notation.Parser) *selector {
	defer p.Nest()()
	s := &selector{}
	if !p.AtQuantifier() {
		s.name = p.Path("a quantifier (every, no, some, strictly N, N or A..B) or a name")
		if next := p.Peek(1); p.Token.Is(".") && notation.IsName(next) && next.Start == s.name.Pos.End+1 {
			p.Advance()
			s.name.Text += "." + p.Name("a feature").Text
			s.name.Pos = p.Since(s.name.Pos)
		}
		if kindNamed(p.Token.Text) != 0 && notation.IsName(p.Token) {
			p.Fail(s.name.Pos, "notation/syntax", "%q is no quantifier%s", s.name.Text, diag.Suggest(s.name.Text, []string{"every", "no", "some"}))
		}
		return s
	}
	s.Quantifier = p.Quantifier()
	for _, k := range kinds() {
		if s.kind == 0 && p.Accept(k.word) {
			s.kind = k.kind
		}
	}
	if s.kind == 0 {
		p.Expected("class, attribute, reference, feature, datatype, element or path")
	}
	if notation.IsName(p.Token) {
		s.variable = p.Name("a variable")
		if !p.At("{") && !p.At("=>") {
			p.Fail(s.variable.Pos, "notation/syntax", `expected "{" or "=>" after the variable %s; a filter is written in braces`, s.variable.Text)
		}
	}
	s.filter = notation.ParseFilter(p, func() *atom { return parseAtom(p) })
	return s
}

// Word reads a word that may have hyphens, such as sub-to.
func Word(p *notation.Parser, what string) notation.Name {
	word := p.Name(what)
	for p.Accept("-") {
		word.Text += "-" + p.Name("the rest of "+word.Text).Text
	}
	return notation.Name{Text: word.Text, Pos: p.Since(word.Pos)}
}

func parseAtom(p *notation.Parser) *atom {
	a := &atom{pos: p.Pos(), options: options{distance: span{least: 1, most: meta.Unbounded}}}
	if p.AtQuantifier() {
		a.argument = parseSelector(p)
		return a
	}
	word := Word(p, "a condition")
	at := slices.IndexFunc(primitives(), func(prim *primitive) bool { return prim.word == word.Text })
	if at < 0 {
		words := []string{"and", "or", "not", "exists", "every", "some", "strictly"}
		for _, prim := range primitives() {
			words = append(words, prim.word)
		}
		p.Fail(word.Pos, "mmspec/unknown-condition", "there is no condition %s%s", word.Text, diag.Suggest(word.Text, words))
		return a
	}
	if a.primitive, a.pos = primitives()[at], word.Pos; p.At("{") && a.takes != nil {
		notation.Braces(p, func() bool { a.parseOption(p); return true })
	}
	if a.word == "name" {
		p.Expect("=")
	}
	switch {
	case a.measure != nil:
		a.allowed = parseSpan(p)
	case a.compare != nil && p.Token.Kind == syntax.String:
		a.argument = &selector{name: p.String("a text"), isText: true}
	case a.test != nil && (a.related == nil || !notation.IsName(p.Token) && p.Token.Kind != syntax.Integer):
	default:
		a.argument = parseSelector(p)
	}
	return a
}

func (a *atom) parseOption(p *notation.Parser) {
	word := Word(p, "an option")
	if !slices.Contains(a.takes, word.Text) {
		p.Fail(word.Pos, "mmspec/unknown-option", "%s takes %s, not %s%s", a.word, diag.Series(a.takes, "and"), word.Text, diag.Suggest(word.Text, a.takes))
	}
	switch word.Text {
	case "depth", "jumps":
		a.distance = parseSpan(p)
	case "or-equal":
		a.orEqual = true
	case "own":
		a.own = true
	case "inherited":
		a.inherited = true
	case "containment":
		a.containment = true
	case "inheritance":
		a.inheritance = true
	case "declared":
		a.declared = true
	}
}

// parseSpan reads a comparison with a number, or a range. A star is the unbounded.
func parseSpan(p *notation.Parser) span {
	number := func() int {
		if p.Accept("*") {
			return meta.Unbounded
		}
		return p.Count()
	}
	switch {
	case p.Accept("<="):
		return span{most: number()}
	case p.Accept("<"):
		return span{most: number() - 1}
	case p.Accept(">="):
		return span{least: number(), most: meta.Unbounded}
	case p.Accept(">"):
		return span{most: number(), negated: true}
	case p.Token.Kind == syntax.Integer:
		least, most := p.Range()
		return span{least: least, most: most}
	}
	negated := p.Accept("<>")
	if !negated && !p.Accept("=") && !p.At("*") {
		p.Expected("a number, a range, or a comparison such as " + strconv.Quote("<= 5"))
	}
	n := number()
	return span{n, n, negated}
}
