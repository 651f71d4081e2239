package syntax

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	ocl "github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// Parse reads a module, a library or a query. Its error is the first *diag.Diagnostic.
func Parse(src *diag.Source) (*Unit, error) {
	return Reparse(src, func(int) (*Rule, *Helper) { return nil, nil })
}

// Reparse is Parse for a text much like an earlier one. At the start of each rule or helper, known
// may return one that was parsed before and has the very text that starts there.
func Reparse(src *diag.Source, known func(start int) (*Rule, *Helper)) (*Unit, error) {
	p := &parser{src: src, scanner: ocl.NewScanner(src)}
	p.take()
	u := p.header()
	for p.accept("uses") {
		u.Uses = append(u.Uses, p.name())
		p.expect(";")
	}
	for p.token.Kind != ocl.End {
		switch rule, helper := known(p.token.Start); {
		case helper != nil:
			u.Helpers = append(u.Helpers, helper)
			p.skip(helper.Pos)
		case rule != nil && u.Kind == Module:
			u.Rules = append(u.Rules, rule)
			p.skip(rule.Pos)
		case p.at("helper") || u.Kind != Module:
			u.Helpers = append(u.Helpers, p.helper())
		default:
			u.Rules = append(u.Rules, p.rule())
		}
	}
	if p.fault != nil {
		return nil, p.fault
	}
	return u, nil
}

// skip passes over as much text as a range has.
func (p *parser) skip(like diag.Pos) {
	p.token.End = p.token.Start + like.End - like.Start
	p.scanner.MoveTo(p.token.End)
	p.take()
}

func (p *parser) header() *Unit {
	u := &Unit{Source: p.src}
	switch {
	case p.accept("library"):
		u.Kind, u.Name = Library, p.name()
	case p.accept("query"):
		u.Kind, u.Name = Query, p.name()
		p.expect("=")
		u.Body = p.expression()
	default:
		p.expect("module")
		u.Name = p.name()
		p.expect(";")
		p.expect("create")
		if u.Outputs = some(p, p.model); p.at("refining") {
			u.Refining = p.take().Pos
		} else {
			p.expect("from")
		}
		u.Inputs = some(p, p.model)
	}
	p.expect(";")
	return u
}

func (p *parser) model() Model {
	name := p.name()
	p.expect(":")
	return Model{name, p.name()}
}

func (p *parser) helper() *Helper {
	start, h := p.token.Start, &Helper{}
	if p.expect("helper"); p.accept("context") {
		h.Context = p.typ()
	}
	p.expect("def")
	p.expect(":")
	if h.Name = p.name(); p.at("(") {
		h.IsOperation, h.Params = true, list(p, "(", ")", p.parameter)
	}
	p.expect(":")
	h.Type = p.typ()
	p.expect("=")
	h.Body = p.expression()
	p.expect(";")
	h.Pos = p.since(start)
	return h
}

func (p *parser) rule() *Rule {
	start := p.token.Start
	r := p.ruleHeader()
	if p.expect("{"); r.Kind != Called {
		p.inPattern(r)
	}
	if p.accept("using") {
		for p.expect("{"); isName(p.token); p.expect(";") {
			r.Using = append(r.Using, p.variable())
		}
		p.expect("}")
	}
	if to := p.token.Start; p.accept("to") {
		if p.accept("drop"); !p.at("do") && !p.at("}") {
			r.To = some(p, p.outElement)
		}
		r.ToPos = p.since(to)
	}
	if do := p.token.Start; p.accept("do") {
		r.Do = p.block()
		r.DoPos = p.since(do)
	}
	p.expect("}")
	r.Pos = p.since(start)
	return r
}

func (p *parser) ruleHeader() *Rule {
	start, r := p.token.Start, &Rule{Entrypoint: p.accept("entrypoint"), Endpoint: p.accept("endpoint")}
	switch {
	case r.Entrypoint || r.Endpoint:
		r.Kind = Called
	case p.accept("unique"):
		p.expect("lazy")
		r.Kind = UniqueLazy
	case p.accept("lazy"):
		r.Kind = Lazy
	default:
		r.NoDefault = p.accept("nodefault")
	}
	if r.Kind != Called {
		r.Abstract = p.accept("abstract")
		p.accept("refining")
	}
	plain := p.token.Start == start
	if plain && !p.at("rule") {
		p.expected("a rule or a helper")
	}
	p.expect("rule")
	if r.Name = p.name(); r.Kind == Called || plain && p.at("(") {
		r.Kind, r.Params = Called, list(p, "(", ")", p.parameter)
	} else if p.accept("extends") {
		r.Extends = p.name()
	}
	return r
}

func (p *parser) inPattern(r *Rule) {
	p.expect("from")
	r.From = some(p, p.inElement)
	start := p.token.Start
	if p.accept("(") {
		r.Filter = p.expression()
		p.expect(")")
	}
	r.FilterPos = p.since(start)
}

func (p *parser) inElement() *InElement {
	d := p.parameter()
	e := &InElement{Name: d.Name, Type: d.Type}
	if p.accept("in") {
		e.Models = append(e.Models, p.name())
		for p.at(",") && !p.atNextElement() {
			p.take()
			e.Models = append(e.Models, p.name())
		}
	}
	e.Pos = p.since(d.Pos.Start)
	return e
}

// atNextElement tells the comma before "s : T" from one between the names of models.
func (p *parser) atNextElement() bool {
	ahead := p.scanner
	ahead.NextATL()
	return is(ahead.NextATL(), ":")
}

func (p *parser) outElement() *OutElement {
	e := &OutElement{Name: p.name()}
	p.expect(":")
	distinct := p.accept("distinct")
	if e.Type = p.typ(); distinct {
		p.expect("foreach")
		e.Iterator = p.loopHeader()
	} else if p.accept("in") {
		e.Model = p.name()
	}
	if p.accept("mapsTo") {
		e.MapsTo = p.name()
	}
	if p.at("->") {
		p.fail("atl/unsupported", "reverse bindings are not supported: bind the feature of the container instead")
	}
	start := p.token.Start
	if p.at("(") {
		e.Bindings = list(p, "(", ")", p.binding)
	}
	e.Pos, e.BindingsPos = p.since(e.Name.Pos.Start), p.since(start)
	return e
}

// loopHeader reads "(x in collection)".
func (p *parser) loopHeader() *Decl {
	p.expect("(")
	d := p.iterator()
	p.expect("in")
	d.Init = p.expression()
	p.expect(")")
	return d
}

func (p *parser) binding() *Binding {
	b := &Binding{Feature: p.anyName(), Assigns: p.arrow(), Value: p.expression()}
	b.Pos = p.since(b.Feature.Pos.Start)
	return b
}

func (p *parser) arrow() (assigns bool) {
	if p.accept("<:=") {
		return true
	}
	p.expect("<-")
	return false
}

func (p *parser) block() (statements []*Statement) {
	for p.expect("{"); !p.at("}") && p.token.Kind != ocl.End; {
		statements = append(statements, p.statement())
	}
	p.expect("}")
	return statements
}

func (p *parser) branch() []*Statement {
	if p.at("{") {
		return p.block()
	}
	return []*Statement{p.statement()}
}

func (p *parser) statement() *Statement {
	p.enter()
	defer p.leave()
	start, s := p.token.Start, &Statement{}
	switch {
	case p.accept("for"):
		s.Form, s.Iterator = Loop, p.loopHeader()
		s.Value, s.Iterator.Init, s.Body = s.Iterator.Init, nil, p.block()
	case p.atBranch():
		p.take()
		s.Form, s.Value = Branch, p.primary()
		if s.Body = p.branch(); p.accept("else") {
			s.Else = p.branch()
		}
	default:
		if s.Value = p.expression(); !p.at(";") {
			s.Form, s.Target, s.Assigns, s.Value = Assign, s.Value, p.arrow(), p.expression()
		}
		p.expect(";")
	}
	s.Pos = p.since(start)
	return s
}

// atBranch tells the statement "if (c) ..." from an expression that starts "if (c) then".
func (p *parser) atBranch() bool {
	ahead := p.scanner
	if !p.at("if") || !is(ahead.NextATL(), "(") {
		return false
	}
	for open := 1; open > 0; {
		switch t := ahead.NextATL(); {
		case t.Kind == ocl.End:
			return true
		case is(t, "("):
			open++
		case is(t, ")"):
			open--
		}
	}
	next := ahead.NextATL()
	return level(next) == 0 && !is(next, "then") && !is(next, ".") && !is(next, "->")
}
