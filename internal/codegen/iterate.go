package codegen

import "github.com/modelsmith-dev/modelsmith/internal/ocl/core"

// A loop is the body of an iteration, with its variable.
type loop struct{ item, body value }

func (t *translator) loop(e *core.Expr, elem shape, translate func(*core.Expr) value) loop {
	item := t.variable(e.Var.Name, elem).boxed()
	defer t.forget(item)
	return loop{item, t.with(e.Var, item, func() value { return translate(e.Args[1]) })}
}

func (t *translator) lambda(l loop, result shape) value {
	return t.function(l.body, result, t.param(l.item))
}

// quantify is for a body that is never null, and that may end the loop by being invalid.
func (t *translator) quantify(source value, all bool, l loop) value {
	method := t.some
	if all {
		method = t.all
	}
	body := t.lambda(l, boolean)
	return derive(boolean, invocation(source.dot()+method, body.code), source, body)
}

func (t *translator) iteration(e *core.Expr) value {
	source := t.items(e.Args[0])
	elem := *source.elem
	switch {
	case e.Op == core.ForAll || e.Op == core.Exists:
		l, name := t.loop(e, elem, t.condition), "Iterations.exists"
		if !l.body.nullable && !l.body.canFail {
			return t.quantify(source, e.Op == core.ForAll, l)
		}
		if e.Op == core.ForAll {
			name = "Iterations.forAll"
		}
		return t.call(name, l.body.shape, source, t.lambda(l, l.body.shape)).boxed()
	case e.Op == core.Select:
		return t.call("Iterations.select", source.shape, source, t.lambda(t.loop(e, elem, t.value), boolean))
	case e.Op == core.Closure:
		return t.closure(e, source)
	case e.Name == "iterate":
		return t.iterate(e, source)
	}
	l := t.loop(e, elem, t.value)
	body := t.lambda(l, l.body.shape)
	switch {
	case e.Op == core.IsUnique:
		return t.call("Iterations.isUnique", boolean, source, body)
	case e.Name == "sortedBy":
		v := t.call("Iterations.sortedBy", source.shape, source, body)
		v.canFail = v.canFail || l.body.nullable
		return v
	case e.Name == "collectBy":
		key := t.loop(e, elem, func(*core.Expr) value { return t.value(e.Args[2]) })
		return t.call("Table.collectBy", table, source, body, t.lambda(key, key.body.shape))
	}
	collected := t.generic("Iterations.collect", collectionOf(l.body.shape), []shape{elem, l.body.shape}, source, body)
	if e.Op == core.Collect {
		return t.flatten(collected)
	}
	return collected
}

func (t *translator) flatten(source value) value {
	if source.elem.form != collectionForm && source.elem.form != anyForm {
		return source
	}
	leaf, _ := source.elem.leaf()
	leaf.nullable = leaf.nullable || leaf.form == anyForm
	return derive(collectionOf(leaf), t.lang.support("OclCollections.flatten", []shape{leaf}, source.code), source)
}

// closure widens its variable until it holds all that the body leads to.
func (t *translator) closure(e *core.Expr, source value) value {
	name := "Iterations.closure"
	if e.Variant == core.WithoutSource {
		name = "Iterations.closureBeyond"
	}
	for elem := *source.elem; ; {
		l := t.loop(e, elem, t.value)
		reached, _ := l.body.leaf()
		if wider := join(elem, reached.withNull(false)); !wider.same(elem) {
			elem = wider
			continue
		}
		result := l.body.shape
		if !reached.within(elem) {
			result = result.withLeaf(elem)
		}
		return t.call(name, collectionOf(elem), t.coerce(source, collectionOf(elem)), t.lambda(l, result))
	}
}

// iterate widens its accumulator until it holds all that the body makes.
func (t *translator) iterate(e *core.Expr, source value) value {
	first := t.value(e.Args[2])
	for s := first.shape; ; {
		accumulator := t.variable(e.Accumulator.Name, s).boxed()
		l := t.loop(e, *source.elem, func(body *core.Expr) value {
			return t.with(e.Accumulator, accumulator, func() value { return t.value(body) })
		})
		t.forget(accumulator)
		if wider := join(s, l.body.shape); !wider.same(s) {
			s = wider
			continue
		}
		body := t.function(l.body, s, t.param(l.item), t.param(accumulator))
		return t.generic("Iterations.iterate", s, []shape{*source.elem, s}, source, t.coerce(first, s), body)
	}
}
