package codegen

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// once evaluates a value a single time for a body that repeats it.
func (t *translator) once(v value, body func(value) value) value {
	if v.isSimple {
		return body(v)
	}
	name := t.variable("value", v.shape)
	defer t.forget(name)
	return t.after([]string{t.lang.declare(name.code, v)}, v.canFail, body(name))
}

// after puts a declaration before a value.
func (t *translator) after(declaration []string, canFail bool, rest value) value {
	v := value{shape: rest.shape, canFail: canFail || rest.canFail, declaration: declaration, rest: &rest}
	return t.lang.inline(v)
}

// let is lazy where the variable may be invalid without making the body so.
func (t *translator) let(e *core.Expr, translate func(*core.Expr) value, wanted *bool) value {
	if whole, part := includesAll(e); whole != nil {
		a, b := t.items(whole), t.items(part)
		v := derive(boolean, invocation(a.dot()+t.lang.methodName("containsAll"), b.code), a, b)
		if wanted != nil && !*wanted {
			return negate(v)
		}
		return v
	}
	name := t.variable(e.Var.Name, shape{})
	defer t.forget(name)
	bound, isStrict := t.value(e.Args[0]), e.Variant == core.Strict
	if isStrict && e.Var.Type.IsCollection() {
		bound = t.defined(bound)
	}
	body := func() value { return translate(e.Args[1]) }
	if bound.isSimple {
		return t.with(e.Var, bound, body)
	}
	use, declaration := value{shape: bound.shape, code: name.code, isSimple: true}, t.lang.declare(name.code, bound)
	isLazy := bound.canFail && !isStrict && !needs(e.Args[1], e.Var, wanted)
	if isLazy {
		declaration, use.code = t.lang.lazy(name.code, bound.shape, t.supplier(bound).code)
		use.canFail, use.isSimple, use.isBoxed = true, false, true
	}
	rest, lines := t.with(e.Var, use, body), []string{declaration}
	if !mentions(rest.code, name.code) {
		if isLazy || !bound.canFail {
			return rest
		}
		lines = append(lines, t.lang.ignore(name.code)...)
	}
	return t.after(lines, bound.canFail && !isLazy, rest)
}

// includesAll recognises the lowering of whole->includesAll(part).
func includesAll(let *core.Expr) (whole, part *core.Expr) {
	loop := let.Args[1]
	if let.Variant != core.Strict || let.Var.Name != "" || loop.Op != core.ForAll || loop.Var.Name != "" {
		return nil, nil
	}
	if test := loop.Args[1]; test.Op == core.Includes && test.Args[0].Var == let.Var && test.Args[1].Var == loop.Var {
		return let.Args[0], loop.Args[0]
	}
	return nil, nil
}

// needs reports whether an expression is sure to be invalid if a variable is, or else not to have
// the wanted value.
func needs(e *core.Expr, v *core.Var, wanted *bool) bool {
	inAny := func(args []*core.Expr, wanted *bool) bool {
		return slices.ContainsFunc(args, func(arg *core.Expr) bool { return needs(arg, v, wanted) })
	}
	switch {
	case e.Op == core.Variable:
		return e.Var == v
	case e.Op == core.And || e.Op == core.Or:
		return wanted != nil && *wanted == (e.Op == core.And) && inAny(e.Args, wanted)
	case e.Op == core.Let:
		return needs(e.Args[1], v, wanted) || e.Variant == core.Strict && needs(e.Args[0], v, nil)
	case e.Op == core.If || e.Var != nil:
		return needs(e.Args[0], v, nil)
	}
	return e.Op != core.IsUndefined && e.Name != "oclIsInvalid" && inAny(e.Args, nil)
}

func (t *translator) choice(e *core.Expr, translate func(*core.Expr) value) value {
	condition, then, otherwise := t.as(e.Args[0], boolean), translate(e.Args[1]), translate(e.Args[2])
	v := derive(join(then.shape, otherwise.shape), "", condition, then, otherwise)
	v.condition, v.then, v.rest = &condition, &then, &otherwise
	return t.lang.inline(v)
}
