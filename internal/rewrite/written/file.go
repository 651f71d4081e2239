package written

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

const mostErrors = 20

// ParseFile reads a .rules file. The error lists the first mistake of each rule.
//
//	file ::= "metamodel" STRING ("constraints" STRING | "path" STRING)* (rule | schedule)*
func ParseFile(src *diag.Source) (*File, error) {
	p, f := notation.NewParser(src), &File{}
	if !p.Accept("metamodel") {
		p.Expected(`the first line, such as metamodel "elevator.ecore"`)
	}
	f.Metamodel = p.String("the path of a metamodel")
	for more := true; more; {
		switch {
		case p.Accept("constraints"):
			f.Constraints = append(f.Constraints, p.String("the path of an OCL file"))
		case p.Accept("path"):
			f.Paths = append(f.Paths, p.String("the path of a folder"))
		default:
			more = false
		}
	}
	errs := diag.From(p.Err())
	for p.More() && len(errs) < mostErrors {
		start := p.Pos()
		if f.parsePart(p); p.Err() != nil {
			errs = append(errs, diag.From(p.Err())...)
			p.Recover(start, func() bool { return p.At("rule") && p.Peek(2).Is("{") || p.At("schedule", "{") })
		}
	}
	return f, errs.Err()
}

func (f *File) parsePart(p *notation.Parser) {
	switch start := p.Pos(); {
	case p.Accept("rule"):
		f.Rules = append(f.Rules, parseRule(p))
	case !p.Accept("schedule"):
		p.Expected(`"rule" or "schedule"`)
	case f.Schedule != nil:
		p.Fail(start, "rules/two-schedules", "a file has one schedule")
	default:
		p.Expect("{")
		for first := true; first || notation.IsName(p.Token); first = false {
			f.Schedule = append(f.Schedule, parseNode(p))
		}
		p.Expect("}")
	}
}

// parseRule reads what follows the keyword:
//
//	rule ::= "rule" NAME "{" body ["then" (object | "delete" NAME ("," NAME)*)*] "}"
func parseRule(p *notation.Parser) *Rule {
	r := &Rule{Name: p.Name("the name of a rule")}
	p.Expect("{")
	r.Left = ParseBody(p)
	expected := `an object, "where", "unless", "then" or "}"`
	for more := p.Accept("then"); more; {
		switch expected = `an object, "delete" or "}"`; {
		case !atDeclaration(p) && p.Accept("delete"):
			r.Deleted = append(r.Deleted, notation.Commas(p, func() notation.Name { return p.Name("a label") })...)
		case p.Token.Is("where") && !atDeclaration(p), p.Token.Is("unless") && !atDeclaration(p):
			p.Fail(p.Pos(), "rules/misplaced", `%q must come before "then"`, p.Token.Text)
		case atObject(p):
			parseObjects(p, &r.Right)
		default:
			more = false
		}
	}
	if !p.Accept("}") {
		p.Expected(expected)
	}
	return r
}

// parseNode reads a line of a schedule:
//
//	node  ::= [NAME ":"] group ("," group)* ["then" edge] ["else" edge]
//	group ::= ["any"] NAME ("|" NAME)*
//	edge  ::= ["traced" | "untraced"] ["input"] (NAME | "end")
func parseNode(p *notation.Parser) *Node {
	n := &Node{Then: Edge{Traced: true}}
	if p.Peek(1).Is(":") {
		n.Name = p.Name("the name of a node")
		p.Advance()
	}
	n.Groups = notation.Commas(p, func() Group {
		g := Group{AnyMatch: p.Accept("any")}
		for more := true; more; more = p.Accept("|") {
			g.Rules = append(g.Rules, p.Name("a rule"))
		}
		return g
	})
	if n.Name.Text == "" {
		n.Name = n.Groups[0].Rules[0]
	}
	if n.Name.Pos.Source != nil && n.Name.Pos.Text() == "end" {
		p.Fail(n.Name.Pos, "rules/ambiguous", `an edge to "end" ends the run, so this line needs another name, as in last: ...`)
	}
	if p.Accept("then") {
		n.Then.parse(p)
	}
	if p.Accept("else") {
		n.Else.parse(p)
	}
	return n
}

func (e *Edge) parse(p *notation.Parser) {
	e.Traced = p.Accept("traced") || !p.Accept("untraced") && e.Traced
	if e.Input = p.Accept("input"); !p.Accept("end") {
		e.To = p.Name(`a node of the schedule, or "end"`)
	}
}

// ParseInput reads an input sequence:
//
//	input ::= ("event" "{" body "}" | "wait" [COUNT])*
func ParseInput(src *diag.Source) (all []Input, err error) {
	p := notation.NewParser(src)
	for p.More() {
		item := Input{Pos: p.Pos()}
		switch {
		case p.Accept("event"):
			item.Event = ParsePattern(p)
		case !p.Accept("wait"):
			p.Expected(`"event" or "wait"`)
		case notation.IsName(p.Token) || !p.More():
			item.Wait = 1
		default:
			item.Wait = p.Count()
		}
		item.Pos = p.Since(item.Pos)
		all = append(all, item)
	}
	return all, p.Err()
}
