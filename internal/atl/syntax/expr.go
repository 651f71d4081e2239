package syntax

import (
	"strconv"

	ocl "github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// level returns how tightly a binary operator binds, or 0. All associate to the left. Unlike in
// OCL, the logical operators share one level, and so do the comparisons.
func level(t ocl.Token) int {
	if t.Kind != ocl.Word && t.Kind != ocl.Symbol {
		return 0
	}
	switch t.Text {
	case "and", "or", "xor", "implies":
		return 1
	case "=", "<>", "<", ">", "<=", ">=":
		return 2
	case "+", "-":
		return 3
	case "*", "/", "div", "mod":
		return 4
	}
	return 0
}

// finish gives a node its position, and refuses a tree that has grown too high.
func (p *parser) finish(start int, e *Expr) *Expr {
	e.Pos = p.since(start)
	e.eachPart(func(part *Expr) { e.height = max(e.height, part.height+1) })
	e.height += len(e.Decls)
	p.checkNesting(e.height)
	return e
}

func (p *parser) expression() *Expr {
	p.enter()
	defer p.leave()
	start := p.token.Start
	if !p.accept("let") {
		return p.binary(1)
	}
	e := &Expr{Form: Let, Decls: []*Decl{p.variable()}}
	p.expect("in")
	e.Args = []*Expr{p.expression()}
	return p.finish(start, e)
}

func (p *parser) binary(least int) *Expr {
	start := p.token.Start
	left := p.unary()
	for tightness := level(p.token); tightness >= least; tightness = level(p.token) {
		operator := p.take()
		left = p.finish(start, &Expr{Form: Binary, Name: operator, Args: []*Expr{left, p.binary(tightness + 1)}})
	}
	return left
}

func (p *parser) unary() *Expr {
	if !p.at("not") && !p.at("-") {
		return p.postfix()
	}
	operator := p.take()
	return p.finish(operator.Pos.Start, &Expr{Form: Unary, Name: operator, Args: []*Expr{p.postfix()}})
}

func (p *parser) postfix() *Expr {
	start := p.token.Start
	e := p.finish(start, p.primary())
	for p.at(".") || p.at("->") {
		e = &Expr{Form: Call, Source: e, Arrow: p.take().Text == "->"}
		p.member(e)
		p.finish(start, e)
	}
	return e
}

func (p *parser) member(e *Expr) {
	if !e.Arrow {
		if e.Name = p.anyName(); p.at("(") {
			e.Args = list(p, "(", ")", p.expression)
		} else {
			e.Form = Navigation
		}
		return
	}
	accumulates := p.at("iterate")
	if accumulates {
		e.Name = p.take()
	} else if e.Name = p.name(); !p.atIterators() {
		e.Args = list(p, "(", ")", p.expression)
		return
	}
	p.expect("(")
	e.Form, e.Decls = Iteration, some(p, p.iterator)
	if accumulates {
		p.expect(";")
		e.Decls = append(e.Decls, p.variable())
	}
	p.expect("|")
	e.Args = []*Expr{p.expression()}
	p.expect(")")
}

// atIterators reports whether the parenthesis at hand opens "a, b |".
func (p *parser) atIterators() bool {
	for ahead := p.scanner; isName(ahead.NextATL()); {
		if next := ahead.NextATL(); !is(next, ",") {
			return is(next, "|")
		}
	}
	return false
}

func (p *parser) primary() *Expr {
	switch t := p.token; {
	case isName(t) && !is(p.peek(), "!"):
		return &Expr{Form: Variable, Name: p.take()}
	case p.accept("("):
		e := p.expression()
		p.expect(")")
		return e
	case p.accept("if"):
		e := &Expr{Form: If}
		for _, closing := range [...]string{"then", "else", "endif"} {
			e.Args = append(e.Args, p.expression())
			p.expect(closing)
		}
		return e
	case p.accept("#"):
		return &Expr{Form: EnumLiteral, Name: p.name()}
	case p.accept("super"):
		return &Expr{Form: Super}
	case p.accept("Tuple"):
		return &Expr{Form: TupleLiteral, Decls: list(p, "{", "}", p.tuplePart)}
	case p.at("Map") && is(p.peek(), "{"):
		return p.mapLiteral()
	case t.Kind == ocl.Word && ocl.IsCollectionName(t.Text) && t.Text != "Collection" && is(p.peek(), "{"):
		return &Expr{Form: CollectionLiteral, Name: p.take(), Args: list(p, "{", "}", p.expression)}
	case isName(t), t.Kind == ocl.Word && isTypeKeyword(t.Text):
		return &Expr{Form: TypeLiteral, Type: p.typ()}
	}
	return &Expr{Form: Literal, Value: p.literal()}
}

func (p *parser) literal() (value any) {
	var err error
	switch t := p.token; {
	case t.Kind == ocl.Integer:
		value, err = strconv.ParseInt(t.Text, 10, 32)
	case t.Kind == ocl.Real:
		value, err = strconv.ParseFloat(t.Text, 64)
	case t.Kind == ocl.String:
		value = t.Text
	case p.at("true"), p.at("false"):
		value = t.Text == "true"
	case p.at("let"), p.at("not"):
		p.fail("atl/syntax", "ATL needs parentheses around %s here", t.Text)
	case !p.at("OclUndefined"):
		p.expected("an expression")
	}
	if err != nil {
		p.fail("atl/number-range", "the number %s is too large for ATL", p.token.Text)
	}
	p.take()
	return value
}

func (p *parser) tuplePart() *Decl {
	name := p.anyName()
	d := &Decl{Pos: name.Pos, Name: name}
	if p.accept(":") {
		d.Type = p.typ()
	}
	return p.initialized(d)
}

func (p *parser) mapLiteral() *Expr {
	e := &Expr{Form: MapLiteral, Name: p.take()}
	list(p, "{", "}", func() struct{} {
		p.expect("(")
		e.Args = append(e.Args, p.expression())
		p.expect(",")
		e.Args = append(e.Args, p.expression())
		p.expect(")")
		return struct{}{}
	})
	return e
}
