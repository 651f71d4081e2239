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
	case isMapEntries(source.Type) && len(e.Decls) > 0 && e.Decls[0].With != nil:
		source = entriesAsMap(source)
	}
	switch {
	case source.Type.Kind == MapType:
		return p.with(source, func(entries *Expr) *Expr { return c.overMap(e, entries) })
	case !slices.ContainsFunc(e.Decls, func(d *syntax.Decl) bool { return d.With != nil }):
		return c.lowerLoop(e, c.loop(e, source, func(item *Expr) (*Expr, *Expr) { return item, nil }))
	case !source.Type.Kind.IsOrdered() || name == "closure" || name == "collectBy":
		return c.fail(e.Decls[0].Pos, "ocl/wrong-arguments", "%s on %s has no second variable after \"with\"", name, source.Type)
	}
	return p.with(source, func(items *Expr) *Expr { return c.overIndexes(e, items) })
}

// overMap iterates over the keys of a map.
func (c *checker) overMap(e *syntax.Expr, entries *Expr) *Expr {
	p, t := at(e.Pos), entries.Type
	keys := at(entries.Pos).library("keys", collectionOf(SetType, t.Key), entries)
	withValue := func(key *Expr) (*Expr, *Expr) { return key, p.library("at", t.Elem, entries, key) }
	result := c.lowerLoop(e, c.loop(e, keys, withValue))
	if name := e.Path.Last(); name != "select" && name != "reject" {
		return result
	}
	key, value := withValue(p.variable(&Var{Type: t.Key}))
	return p.collectBy(key.Var, result, key, value)
}

// overIndexes iterates over the positions of a list, and turns any that it gives into elements.
func (c *checker) overIndexes(e *syntax.Expr, items *Expr) *Expr {
	p, t := at(e.Pos), items.Type
	indexes := p.library("..", collectionOf(SequenceType, Integer), p.constant(Integer, int64(1)), p.node(Size, Integer, items))
	itemAt := func(index *Expr) *Expr { return p.library("at", t.Elem, items, index) }
	result := c.lowerLoop(e, c.loop(e, indexes, func(index *Expr) (*Expr, *Expr) { return itemAt(index), index }))
	switch e.Path.Last() {
	case "any":
		return itemAt(result)
	case "select", "reject", "sortedBy":
		index := &Var{Type: Integer}
		return p.convert(p.libraryLoop("collectNested", collectionOf(SequenceType, t.Elem), index, result, itemAt(p.variable(index))), t.Kind)
	}
	return result
}

// loop declares the variables of an iteration. For an item of source, values gives what the
// author's variable holds, and what a second one after "with" does.
func (c *checker) loop(e *syntax.Expr, source *Expr, values func(item *Expr) (first, second *Expr)) *loop {
	l := &loop{source: source}
	if e.Decls == nil {
		l.vars = []*Var{{Type: source.Type.Elem}}
		l.visible = l.vars
	}
	for _, d := range e.Decls {
		item := at(d.Pos).variable(&Var{Type: source.Type.Elem})
		first, second := values(item)
		v := &Var{d.Name, first.Type}
		if d.Type != nil {
			v.Type = c.typ(d.Type)
		}
		if first == item && item.Type.Conforms(v.Type) {
			item.Var = v
		} else {
			l.lets = append(l.lets, let{v, c.adapt(first, v.Type, "the element "+d.Name)})
		}
		l.vars, l.visible = append(l.vars, item.Var), append(l.visible, v)
		if d.With != nil {
			with := &Var{d.With.Name, second.Type}
			l.visible, l.lets = append(l.visible, with), append(l.lets, let{with, second})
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
		return p.libraryLoop(name, collectionOf(CollectionKind(true, source.Type.Kind.IsUnique()), source.Type.Elem), v, source, body)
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
	if !reached.Conforms(v.Type) && v.Type != Void {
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
