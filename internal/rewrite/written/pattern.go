package written

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// ParsePattern reads a pattern in braces.
func ParsePattern(p *notation.Parser) *Pattern {
	start := p.Pos()
	p.Expect("{")
	pattern := ParseBody(p)
	if !p.Accept("}") {
		p.Expected(`an object, "where", "unless" or "}"`)
	}
	pattern.Pos = p.Since(start)
	return pattern
}

// ParseBody reads the parts of a pattern for as long as one comes next:
//
//	body   ::= (object | "where" OCL | "unless" "{" body "}")*
//	object ::= ["@"] NAME ("," NAME)* ":" CLASS [slots] | NAME slots
//	slots  ::= "{" (["attr" | "ref"] NAME operator value ("," value)*)* "}"
//	value  ::= OCL | ["@"] NAME ":" CLASS [slots]
func ParseBody(p *notation.Parser) *Pattern {
	defer p.Nest()()
	pattern := &Pattern{Pos: p.Pos()}
	for {
		switch {
		case !atDeclaration(p) && p.Accept("where"):
			pattern.Conditions = append(pattern.Conditions, p.Expression())
		case !atDeclaration(p) && p.Accept("unless"):
			pattern.Forbidden = append(pattern.Forbidden, ParsePattern(p))
		case p.Token.Is("not") && p.Peek(1).Is("{"):
			p.Fail(p.Pos(), "notation/syntax", `a negative condition is written "unless { ... }"`)
		case atObject(p):
			parseObjects(p, &pattern.Objects)
		default:
			pattern.Pos = p.Since(pattern.Pos)
			return pattern
		}
	}
}

func atDeclaration(p *notation.Parser) bool {
	return p.Token.Is("@") || notation.IsName(p.Token) && p.Peek(1).Is(":")
}

// atObject also fails at label.feature, which is how other languages would go on.
func atObject(p *notation.Parser) bool {
	if notation.IsName(p.Token) && p.Peek(1).Is(".") {
		p.Fail(p.Pos(), "notation/syntax", `a feature goes in braces, as in %s { %s = ... }, or else in a condition after "where"`, p.Token.Text, p.Peek(2).Text)
	}
	return atDeclaration(p) || notation.IsName(p.Token) && !p.Token.Is("then") && (p.Peek(1).Is("{") || p.Peek(1).Is(","))
}

func parseObjects(p *notation.Parser, into *[]*Object) {
	objects := notation.Commas(p, func() *Object { return parseLabel(p) })
	*into = append(*into, objects...)
	if len(objects) > 1 || objects[0].Pinned || p.At(":") {
		parseClass(p, objects...)
	}
	slots := parseSlots(p, into)
	for _, o := range objects {
		o.Slots = slots
	}
}

func parseLabel(p *notation.Parser) *Object {
	pinned := p.Accept("@")
	return &Object{Pinned: pinned, Label: p.Name("a label")}
}

func parseClass(p *notation.Parser, objects ...*Object) {
	p.Expect(":")
	class := p.Path("a class")
	for _, o := range objects {
		o.Class = class
	}
}

func parseSlots(p *notation.Parser, nested *[]*Object) (slots []*Slot) {
	defer p.Nest()()
	if !p.Accept("{") {
		return nil
	}
	for notation.IsName(p.Token) && (!p.Peek(1).Is(":") || p.Peek(2).Is("=")) {
		slots = append(slots, parseSlot(p, nested))
		p.Accept(",")
	}
	if !p.Accept("}") {
		p.Expected(`a feature, or "}"`)
	}
	return slots
}

// Comparisons returns the operators that a slot of a pattern may have.
func Comparisons() []string { return []string{"=", "<>", "<=", ">=", "<", ">"} }

// operatorAt returns the operator that begins at the n-th token from the present one, or "".
func operatorAt(p *notation.Parser, n int) string {
	switch t := p.Peek(n); {
	case (t.Is("+") || t.Is("-")) && p.Peek(n+1).Is("="):
		return t.Text + "="
	case slices.ContainsFunc(Comparisons(), t.Is):
		return t.Text
	}
	return ""
}

func parseSlot(p *notation.Parser, nested *[]*Object) *Slot {
	slot := &Slot{Pos: p.Pos()}
	switch {
	case operatorAt(p, 1) != "": // a feature may be called attr or ref
	case p.Accept("attr"):
		slot.Nature = sketch.Attribute
	case p.Accept("ref"):
		slot.Nature = sketch.Reference
	}
	slot.Feature = p.Name("a feature")
	if slot.Operator = operatorAt(p, 0); slot.Operator == "" {
		p.Expected(`"=" or another operator`)
	} else if first := p.Advance(); first.Text != slot.Operator {
		p.Advance()
	}
	slot.Values = []*syntax.Expr{parseValue(p, nested)}
	for p.At(",") && !slotFollows(p) {
		p.Advance()
		slot.Values = append(slot.Values, parseValue(p, nested))
	}
	slot.Pos = p.Since(slot.Pos)
	return slot
}

// slotFollows tells a comma between slots from one between values.
func slotFollows(p *notation.Parser) bool {
	next := p.Peek(1)
	return notation.IsName(next) && (operatorAt(p, 2) != "" || (next.Is("attr") || next.Is("ref")) && operatorAt(p, 3) != "")
}

// parseOCLValue refuses { on = true and load > 3 }, which looks like two features but would be one.
func parseOCLValue(p *notation.Parser) *syntax.Expr {
	start := p.Pos()
	e := p.Expression()
	if p.Err() != nil {
		return e
	}
	if e.Form == syntax.Binary && e.Pos.Start == start.Start && slices.Contains([]string{"and", "or", "xor", "implies"}, e.Operator) {
		p.Fail(e.Pos, "rules/ambiguous", `%q does not join features: list them one after another, use "where", or put this value in parentheses`, e.Operator)
	}
	e.Pos = p.Since(start) // with its parentheses, so that it prints as it parses
	return e
}

func parseValue(p *notation.Parser, nested *[]*Object) *syntax.Expr {
	if !atDeclaration(p) {
		return parseOCLValue(p)
	}
	o := parseLabel(p)
	*nested = append(*nested, o)
	parseClass(p, o)
	o.Slots = parseSlots(p, nested)
	return Named(o.Label)
}
