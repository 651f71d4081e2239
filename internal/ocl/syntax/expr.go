package syntax

import (
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// ParseExpr parses a source that holds one expression.
func ParseExpr(src *diag.Source) (*Expr, error) {
	p := newParser(src)
	e := p.expression()
	if p.token.Kind != End {
		p.expected("an operator or the end of the expression")
	}
	if p.failed {
		return nil, p.errors
	}
	return e, nil
}

// level returns how tightly a binary operator binds, or 0. All associate to the left.
func level(t Token) int {
	if t.Kind != Word && t.Kind != Symbol {
		return 0
	}
	switch t.Text {
	case "implies":
		return 1
	case "xor":
		return 2
	case "or":
		return 3
	case "and":
		return 4
	case "=", "<>":
		return 5
	case "<", ">", "<=", ">=":
		return 6
	case "+", "-":
		return 7
	case "*", "/", "div", "mod":
		return 8
	}
	return 0
}

// finish gives a node its position, and refuses a tree that has grown too high.
func (p *parser) finish(start int, e *Expr) *Expr {
	e.Pos = p.since(start)
	above := func(child *Expr) {
		if child != nil {
			e.height = max(e.height, child.height+1)
		}
	}
	above(e.Source)
	for _, arg := range e.Args {
		above(arg)
	}
	for _, d := range e.Decls {
		above(d.Init)
	}
	if e.Accumulator != nil {
		above(e.Accumulator.Init)
	}
	e.height += len(e.Decls)
	p.checkNesting(e.height)
	return e
}

func (p *parser) expression() *Expr { return p.binary(1) }

func (p *parser) binary(least int) *Expr {
	start := p.token.Start
	left := p.unary()
	for level(p.token) >= least {
		operator := p.advance()
		right := p.binary(level(operator) + 1)
		left = p.finish(start, &Expr{Form: Binary, Operator: operator.Text, Args: []*Expr{left, right}})
	}
	return left
}

func (p *parser) unary() *Expr {
	p.enter()
	defer p.leave()
	start := p.token.Start
	switch {
	case p.token.is("not"), p.token.is("-"):
		operator := p.advance().Text
		return p.finish(start, &Expr{Form: Unary, Operator: operator, Args: []*Expr{p.unary()}})
	case p.accept("let"):
		return p.let(start)
	}
	e := p.primary()
	for p.token.is(".") || p.token.is("->") || p.token.is("?.") || p.token.is("?->") {
		operator := p.advance().Text
		e = p.member(start, &Expr{Source: e, Arrow: operator[len(operator)-1] == '>', Safe: operator[0] == '?'})
	}
	if p.token.is("^") || p.token.is("^^") {
		p.fail("ocl/unsupported", "message expressions (%s) are not supported: a model holds no record of messages", p.token.Text)
	}
	return e
}

func (p *parser) let(start int) *Expr {
	p.enter()
	defer p.leave()
	e := &Expr{Form: Let, Decls: []*Decl{p.binding()}}
	if p.accept(",") {
		e.Args = []*Expr{p.let(p.token.Start)}
	} else {
		p.expect("in")
		e.Args = []*Expr{p.expression()}
	}
	return p.finish(start, e)
}

func (p *parser) conditional(start int) *Expr {
	p.enter()
	defer p.leave()
	condition := p.expression()
	p.expect("then")
	e := &Expr{Form: If, Args: []*Expr{condition, p.expression(), nil}}
	if next := p.token.Start; p.accept("elseif") {
		e.Args[2] = p.conditional(next)
	} else {
		p.expect("else")
		e.Args[2] = p.expression()
		p.expect("endif")
	}
	return p.finish(start, e)
}

func (p *parser) primary() *Expr {
	start := p.token.Start
	switch {
	case p.accept("("):
		e := p.expression()
		p.expect(")")
		return e
	case p.accept("if"):
		return p.conditional(start)
	case p.token.isTypeConstructor() && (p.peek().is("{") || p.peek().is("(")):
		return p.finish(start, p.constructed())
	case p.token.isName() && !p.atDeclaration(), p.accept("#"):
		return p.member(start, &Expr{})
	}
	return p.finish(start, &Expr{Form: Literal, Value: p.literal()})
}

func (p *parser) literal() (value any) {
	var err error
	switch t := p.token; {
	case t.Kind == Integer:
		value = BigInteger(t.Text)
		if n, err := strconv.ParseInt(t.Text, 10, 64); err == nil {
			value = n
		}
	case t.Kind == Real:
		value, err = strconv.ParseFloat(t.Text, 64)
	case t.Kind == String:
		return p.adjacentStrings()
	case t.is("true"), t.is("false"):
		value = t.Text == "true"
	case t.is("invalid"):
		value = Invalid{}
	case t.is("*"):
		value = Unlimited{}
	case !t.is("null"):
		p.expected("an expression")
	}
	if err != nil {
		p.fail("ocl/number-range", "the number %s is too large for a Real", p.token.Text)
	}
	p.advance()
	return value
}

// adjacentStrings joins 'a' 'b' as the standard says, and reads 'it”s' as classic Eclipse does.
func (p *parser) adjacentStrings() string {
	text := []byte(p.advance().Text)
	for p.token.Kind == String {
		if p.token.Start == p.lastEnd {
			text = append(text, p.src.Text[p.token.Start])
		}
		text = append(text, p.advance().Text...)
	}
	return string(text)
}

// constructed reads a collection, tuple or map literal, or just such a type.
func (p *parser) constructed() *Expr {
	e := &Expr{Form: TypeLiteral, Type: p.typ()}
	if !p.accept("{") {
		return e
	}
	switch name := e.Type.Path.Last(); {
	case IsCollectionName(name):
		e.Form, e.Args = CollectionLiteral, list(p, "}", p.collectionPart)
	case name == "Map":
		e.Form = MapLiteral
		for _, entry := range list(p, "}", p.mapEntry) {
			e.Args = append(e.Args, entry[:]...)
		}
	default:
		e.Form, e.Decls = TupleLiteral, list(p, "}", p.binding)
	}
	return e
}

func (p *parser) collectionPart() *Expr {
	start := p.token.Start
	first := p.expression()
	if !p.accept("..") {
		return first
	}
	return p.finish(start, &Expr{Form: Range, Args: []*Expr{first, p.expression()}})
}

// mapEntry reads "k with v", or the older "k <- v".
func (p *parser) mapEntry() [2]*Expr {
	key := p.binary(level(Token{Kind: Symbol, Text: "+"}))
	if !p.acceptWith() {
		p.expected(`"with" or "<-"`)
	}
	return [2]*Expr{key, p.expression()}
}

// acceptWith takes <- as two symbols, because x<-1 is a comparison.
func (p *parser) acceptWith() bool {
	return p.accept("with") || p.token.is("<") && p.peek().is("-") && p.accept("<") && p.accept("-")
}

// member reads a name or a call into e, which holds its source if it has one.
func (p *parser) member(start int, e *Expr) *Expr {
	e.Form = Name
	if operator := p.token; operator.Kind == Symbol && level(operator) > 0 && p.peek().is("(") {
		p.advance()
		e.Path = Path{[]string{operator.Text}, p.since(operator.Start)}
	} else {
		e.Path = p.path()
	}
	if e.Source == nil && p.accept("{") {
		return p.finish(start, p.shadow(e.Path))
	}
	if p.accept("[") {
		e.Args = list(p, "]", p.expression)
	}
	if p.accept("@") {
		p.expect("pre")
		e.AtPre = true
	}
	if e.Args == nil && p.accept("(") {
		e.Form = Call
		p.iterators(e)
		e.Args = list(p, ")", p.expression)
	}
	return p.finish(start, e)
}

func (p *parser) shadow(path Path) *Expr {
	e := &Expr{Form: Shadow, Type: &Type{Path: path, Pos: path.Pos}}
	if p.token.Kind == String {
		e.Args = list(p, "}", p.expression)
	} else {
		e.Decls = list(p, "}", p.binding)
	}
	return e
}

// iterators reads the variables of an iteration, up to its bar, if a call has any.
func (p *parser) iterators(e *Expr) {
	if !p.atIterators(e) {
		return
	}
	for more := true; more; more = p.accept(",") {
		d := p.declaration()
		if p.acceptWith() {
			d.With = p.declaration()
		}
		if p.accept("=") {
			d.Init = p.expression()
			e.Accumulator = d
			break
		}
		e.Decls = append(e.Decls, d)
	}
	if e.Accumulator == nil && p.accept(";") {
		e.Accumulator = p.binding()
	}
	p.expect("|")
}

func (p *parser) atIterators(call *Expr) bool {
	for ahead, t := p.scanner, p.token; t.isName(); t = ahead.Next() {
		switch next := ahead.Next(); {
		case next.is("|"), next.is(":"), next.is(";"), next.is("with"):
			return true
		case next.is("="):
			return call.Path.Last() == "iterate"
		case next.is("<"):
			return ahead.Next().is("-") && ahead.Next().isName() && ahead.Next().is("|")
		case !next.is(","):
			return false
		}
	}
	return false
}
