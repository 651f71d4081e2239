package example

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A rule is one of:
//
//	rule  ::= ID "=>" cond "." | group ["=>" cond] "." | ocl "."
//	group ::= quant ["new"] TYPE ["{" cond ("," cond)* "}"]
//	atom  ::= ("reference" | "contain") ["{" "via" path "}"] target
//	        | "reach" ["{" ["via" NAME ("," NAME)*] [","] ["within" N] "}"] target
//	        | "attr" path ("=" | "<>" | "<" | "<=" | ">" | ">=") (value | (ID | "self") "." path)
//	        | ocl
//	target ::= ID | "self" | group
//	ocl   ::= "ocl" "{" expression "}"
type rule struct {
	subject target
	then    *condition // may be nil after a group
	ocl     *syntax.Expr
	pos     diag.Pos
}

type condition = notation.Condition[*atom]

// A target is a group, or else an object.
type target struct {
	group  *group
	object notation.Name
}

type group struct {
	quantifier notation.Quantifier
	onlyNew    bool
	class      notation.Name
	filter     *condition
}

type verb uint8

const (
	reference verb = iota
	contain
	reach
	compare
	satisfy
)

// An atom says something of one object.
type atom struct {
	verb verb
	// path leads to the target or the attribute. For reach it lists the references to choose from.
	path   []notation.Name
	within int // the most steps of a reach, or 0
	target target

	operator notation.Name
	value    sketch.Value    // a literal, or the object at which other starts
	other    []notation.Name // the path to a second attribute, or nil

	ocl *syntax.Expr
}

const self = "self"

func parseRule(p *notation.Parser) *rule {
	r := &rule{pos: p.Pos()}
	switch {
	case p.Peek(1).Is("=>"):
		r.subject.object = p.Name("an object of the seed")
	case p.At("ocl"):
		r.ocl = parseOCL(p)
	case p.AtQuantifier():
		r.subject.group = parseGroup(p)
	default:
		p.Expected(`a rule, which begins with a quantifier such as "some", with "ocl", or with an object and "=>"`)
	}
	if r.ocl == nil && p.Accept("=>") {
		r.then = notation.ParseCondition(p, func() *atom { return parseAtom(p) })
	}
	if r.pos = p.Since(r.pos); !p.Accept(".") {
		p.Expected(`the "." that ends a rule`)
	}
	return r
}

func parseOCL(p *notation.Parser) *syntax.Expr {
	p.Expect("ocl", "{")
	e := p.Expression()
	if !p.Accept("}") {
		p.Expected(`an operator, or the "}" that ends the OCL`)
	}
	return e
}

func parseGroup(p *notation.Parser) *group {
	g := &group{quantifier: p.Quantifier()}
	if notation.IsName(p.Peek(1)) {
		g.onlyNew = p.Accept("new")
	}
	g.class = p.Path("a class")
	g.filter = notation.ParseFilter(p, func() *atom { return parseAtom(p) })
	return g
}

func parseAtom(p *notation.Parser) *atom {
	a := &atom{}
	switch {
	case p.Accept("reference"):
		a.verb, a.path = reference, parseVia(p)
	case p.Accept("contain"):
		a.verb, a.path = contain, parseVia(p)
	case p.Accept("reach"):
		a.parseReach(p)
	case p.Accept("attr"):
		a.parseComparison(p)
		return a
	case p.At("ocl"):
		return &atom{verb: satisfy, ocl: parseOCL(p)}
	default:
		p.Expected(`a condition: "reference", "contain", "reach", "attr", "ocl", "and", "or" or "not"`)
		return a
	}
	if next := p.Peek(1); p.AtQuantifier() && (p.Token.Kind == syntax.Integer || next.Kind != syntax.Symbol) {
		a.target.group = parseGroup(p)
	} else if notation.IsName(p.Token) && (notation.IsName(next) || next.Kind == syntax.Integer) && onOneLine(p, next) {
		p.Quantifier() // fails, with a near word
	} else {
		a.target.object = p.Name("an object of the seed, or a quantifier and a class")
	}
	return a
}

// onOneLine tells a misspelled quantifier from an object after which the full stop is missing.
func onOneLine(p *notation.Parser, next syntax.Token) bool {
	return next.Start == p.Token.End+1 && p.Pos().Source.Text[p.Token.End] == ' '
}

func parseVia(p *notation.Parser) (path []notation.Name) {
	if p.Accept("{") {
		p.Expect("via")
		path = parsePath(p, "a reference")
		p.Expect("}")
	}
	return path
}

func parsePath(p *notation.Parser, what string) []notation.Name {
	path := []notation.Name{p.Name(what)}
	for p.Accept(".") {
		if path = append(path, p.Name(what)); len(path) > notation.MaxNesting {
			p.Fail(p.Pos(), "notation/too-deep", "a path may have at most %d steps", notation.MaxNesting)
		}
	}
	return path
}

func (a *atom) parseReach(p *notation.Parser) {
	if a.verb = reach; !p.Accept("{") {
		return
	}
	atLimit := func() bool { return p.At("within") && p.Peek(1).Kind == syntax.Integer }
	if !atLimit() {
		p.Expect("via")
		for more := true; more; more = p.Accept(",") && !atLimit() {
			a.path = append(a.path, p.Name("a reference"))
		}
	}
	if start := p.Pos(); p.Accept("within") {
		if a.within = p.Count(); a.within < 1 || a.within > notation.MaxNesting {
			p.Fail(p.Since(start), "notation/number-range", "the number of steps must be from 1 to %d", notation.MaxNesting)
		}
	}
	p.Expect("}")
}

func (a *atom) parseComparison(p *notation.Parser) {
	a.verb, a.path = compare, parsePath(p, "an attribute")
	if !slices.ContainsFunc([]string{"=", "<>", "<", "<=", ">", ">="}, func(operator string) bool { return p.At(operator) }) {
		p.Expected("a comparison: =, <>, <, <=, > or >=")
	}
	a.operator.Pos = p.Pos()
	a.operator.Text = p.Advance().Text
	a.value = sketch.ParseValue(p)
	// A full stop that a name follows at once is a step, and any other ends the rule.
	for a.value.Kind == sketch.Name && p.At(".") && notation.IsName(p.Peek(1)) && p.Peek(1).Start == p.Token.End && len(a.other) < notation.MaxNesting {
		p.Advance()
		a.other = append(a.other, p.Name("an attribute"))
	}
}
