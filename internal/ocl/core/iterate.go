package core

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

func iteratorNames() []string {
	return []string{
		"forAll", "exists", "select", "reject", "collect", "collectNested", "collectBy",
		"isUnique", "closure", "any", "one", "sortedBy", "iterate",
	}
}

// A loop is the head of an iteration.
type loop struct {
	source  *Expr
	vars    []*Var // bound to the elements, outermost first
	visible []*Var // what the body sees
	lets    []let  // how those of visible that are not in vars get their values
}

type let struct {
	v     *Var
	value *Expr
}

func (c *checker) iteration(e *syntax.Expr, source *Expr) *Expr {
	p, name := at(e.Pos), e.Path.Last()
	switch {
	case len(e.Args) != 1:
		return c.fail(e.Path.Pos, "ocl/wrong-arguments", "%s takes one expression", name)
	case (e.Accumulator != nil) != (name == "iterate"):
		return c.fail(e.Path.Pos, "ocl/wrong-arguments", "iterate, and nothing else, takes an accumulator: iterate(x; sum : Integer = 0 | sum + x)")
	case len(e.Decls) > 1 && name != "forAll" && name != "exists" && name != "iterate":
		return c.fail(e.Decls[1].Pos, "ocl/wrong-arguments", "%s takes one variable", name)
	case isMapEntries(source.Type) && len(e.Decls) > 0 && e.Decls[0].Key != nil:
		source = entriesAsMap(source)
	}
	if source.Type.Kind != MapType {
		return c.lowerLoop(e, c.loop(e, source, nil))
	}
	return p.with(source, func(entries *Expr) *Expr {
		keys := at(source.Pos).library("keys", collectionOf(SetType, source.Type.Key), entries)
		result := c.lowerLoop(e, c.loop(e, keys, entries))
		if name != "select" && name != "reject" {
			return result
		}
		key := p.variable(&Var{Type: source.Type.Key})
		return p.collectBy(key.Var, result, key, p.library("at", source.Type.Elem, entries, key))
	})
}

// loop declares the variables of an iteration over source, which is the keys of entries if set.
func (c *checker) loop(e *syntax.Expr, source, entries *Expr) *loop {
	l, elem := &loop{source: source}, source.Type.Elem
	if e.Decls == nil {
		l.vars = []*Var{{Type: elem}}
		l.visible = l.vars
	}
	for _, d := range e.Decls {
		p, v := at(d.Pos), &Var{d.Name, elem}
		if d.Type != nil {
			v.Type = c.typ(d.Type)
		}
		bound := v
		if !elem.Conforms(v.Type) {
			bound = &Var{Type: elem}
			l.lets = append(l.lets, let{v, c.adapt(p.variable(bound), v.Type, "the element "+d.Name)})
		}
		l.vars, l.visible = append(l.vars, bound), append(l.visible, v)
		switch {
		case d.Key == nil:
		case entries == nil:
			c.fail(d.Key.Pos, "ocl/wrong-arguments", "only an iteration over a Map has a second variable after \"with\"")
		default:
			value := &Var{d.Key.Name, entries.Type.Elem}
			l.visible = append(l.visible, value)
			l.lets = append(l.lets, let{value, at(d.Key.Pos).library("at", value.Type, entries, p.variable(bound))})
		}
	}
	return l
}

func (c *checker) loopBody(e *syntax.Expr, l *loop, more ...*Var) *Expr {
	body := c.within(e.Args[0], slices.Concat(l.visible, more)...)
	for _, let := range l.lets {
		body = at(body.Pos).bind(Let, body.Type, let.v, let.value, body)
	}
	return body
}

func (c *checker) lowerLoop(e *syntax.Expr, l *loop) *Expr {
	p, name := at(e.Pos), e.Path.Last()
	if name == "iterate" {
		return c.iterate(e, l)
	}
	v, source, body := l.vars[0], l.source, c.loopBody(e, l)
	switch name {
	case "collect":
		return p.iteration(Collect, v, source, body)
	case "isUnique":
		return p.iteration(IsUnique, v, source, body)
	case "closure":
		return c.closure(e, v, source, body)
	case "collectBy":
		return p.collectBy(v, source, p.variable(v), body)
	case "collectNested":
		return p.libraryLoop(name, collectionOf(source.Type.collectedKind(), body.Type), v, source, body)
	case "sortedBy":
		if !anOrderable.fits(body.Type) {
			return c.fail(body.Pos, "ocl/type-mismatch", "sortedBy needs numbers, strings or dates, but this is %s", body.Type)
		}
		return p.libraryLoop(name, collectionOf(CollectionKind(true, source.Type.isUnique()), source.Type.Elem), v, source, body)
	}
	return filter(p, name, l, c.require(body, Boolean, "the body of "+name))
}

func (p at) libraryLoop(name string, t *Type, v *Var, args ...*Expr) *Expr {
	e := p.library(name, t, args...)
	e.Var = v
	return e
}

// filter lowers the iterations whose body is a condition.
func filter(p at, name string, l *loop, body *Expr) *Expr {
	switch name {
	case "forAll", "exists":
		op := ForAll
		if name == "exists" {
			op = Exists
		}
		for _, v := range slices.Backward(l.vars) {
			body = p.iteration(op, v, l.source, body)
		}
		return body
	case "reject":
		body = at(body.Pos).not(body)
	}
	selected := p.iteration(Select, l.vars[0], l.source, body)
	switch name {
	case "one":
		return p.hasSize(selected, 1)
	case "any":
		return p.library("first", l.source.Type.Elem, selected)
	}
	return selected
}

func (c *checker) closure(e *syntax.Expr, v *Var, source, body *Expr) *Expr {
	reached := body.Type.innermost()
	if v.Type.Kind == VoidType {
		reached = Void
	}
	if !reached.Conforms(v.Type) {
		return c.fail(body.Pos, "ocl/type-mismatch", "the body of closure gives %s, which its variable of type %s cannot hold (declare it: x : %s | ...)",
			reached, v.Type, Common(reached, v.Type))
	}
	closure := at(e.Pos).iteration(Closure, v, source, body)
	closure.Type.Elem = Common(closure.Type.Elem, reached)
	if c.classic {
		closure.Variant, closure.Type.Elem = WithoutSource, reached
		c.respellClosure(e)
	}
	return closure
}

// iterate nests one iteration per variable; each inner one starts from the accumulator so far.
func (c *checker) iterate(e *syntax.Expr, l *loop) *Expr {
	p := at(e.Pos)
	accumulator, first := c.binding(e.Accumulator)
	body := c.require(c.loopBody(e, l, accumulator), accumulator.Type, "the body of iterate")
	for i, v := range slices.Backward(l.vars) {
		start := first
		if i > 0 {
			start = p.variable(accumulator)
		}
		body = p.libraryLoop("iterate", accumulator.Type, v, l.source, body, start)
		body.Accumulator = accumulator
	}
	return body
}
