package codegen

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// test translates the question whether a condition has the wanted value. The answer is never null, and
// may be thrown as invalid only where it is no. That freedom is what lets plain && and || stand for
// OCL's four-valued connectives.
func (t *translator) test(e *core.Expr, wanted bool) value {
	inner := func(e *core.Expr) value { return t.test(e, wanted) }
	switch e.Op {
	case core.Not:
		return t.test(e.Args[0], !wanted)
	case core.And, core.Or:
		a, b := inner(e.Args[0]), inner(e.Args[1])
		if wanted == (e.Op == core.And) {
			return connect(a, true, b)
		}
		return connect(t.holds(a), false, b)
	case core.ForAll, core.Exists:
		source := t.items(e.Args[0])
		if wanted == (e.Op == core.ForAll) {
			return t.quantify(source, true, t.loop(e, *source.elem, inner))
		}
		return t.quantify(source, false, t.loop(e, *source.elem, func(e *core.Expr) value { return t.holds(inner(e)) }))
	case core.Let:
		return t.let(e, inner, &wanted)
	case core.If:
		return t.choice(e, inner)
	}
	v := t.as(e, boolean)
	if !wanted {
		return negate(v)
	}
	return v
}

// holds turns invalid into false.
func (t *translator) holds(v value) value {
	if !v.canFail {
		return v
	}
	return derive(boolean, t.call("Ocl.holds", boolean, t.supplier(v)).code)
}

// connect joins two conditions. It drops repeated terms, and settles x == 1 && x == 2, both of which go vet refuses.
func connect(a value, isAnd bool, b value) value {
	operator, l, exclusive := "||", disjunction, " != "
	if isAnd {
		operator, l, exclusive = "&&", conjunction, " == "
	}
	termsOf := func(v value) []value {
		if v.level == l && v.terms != nil {
			return v.terms
		}
		return []value{v}
	}
	for _, term := range termsOf(b) {
		terms := termsOf(a)
		if slices.ContainsFunc(terms, func(v value) bool {
			return v.code != term.code && v.pinned == term.pinned && strings.HasPrefix(v.code, v.pinned+exclusive) && strings.HasPrefix(term.code, v.pinned+exclusive)
		}) {
			term = truth(!isAnd)
		}
		switch {
		case a.constant == isAnd:
			a = term
		case a.constant != !isAnd && term.constant != isAnd && !slices.Contains(codes(terms), term.code):
			a = binary(boolean, a, operator, term, l)
			a.terms = append(slices.Clip(terms), term)
		}
	}
	return a
}

// condition translates a Boolean that may be null.
func (t *translator) condition(e *core.Expr) value {
	v := t.value(e)
	return t.coerce(v, boolean.withNull(v.nullable))
}

func (t *translator) logic(e *core.Expr) value {
	a := t.condition(e.Args[0])
	switch {
	case e.Op == core.Not && a.nullable:
		return t.call("Ocl.not", a.shape, a)
	case e.Op == core.Not:
		return negate(a)
	}
	b := t.condition(e.Args[1])
	s, name := join(a.shape, b.shape), "Ocl.or"
	if !s.nullable && !a.canFail {
		return connect(a, e.Op == core.And, b)
	}
	if e.Op == core.And {
		name = "Ocl.and"
	}
	return t.call(name, s, t.function(a, s), t.function(b, s)).boxed()
}

func (t *translator) isNull(v value) value {
	switch {
	case v.constant == null{}:
		return truth(true)
	case v.nullable:
		return compare(v, "==", "!=", t.nullOf(v.shape))
	case v.canFail:
		return t.call("Ocl.equal", boolean, v, t.nullOf(v.shape))
	}
	return truth(false)
}

func (t *translator) isUndefined(v value) value {
	if !v.canFail {
		return t.isNull(v)
	}
	return derive(boolean, t.call("Ocl.isUndefined", boolean, t.supplier(v)).code)
}

func (t *translator) equal(e *core.Expr) value {
	a, b := t.value(e.Args[0]), t.value(e.Args[1])
	if a.constant != nil {
		a, b = b, a
	}
	isSure := !a.nullable && !b.nullable
	switch flag, isFlag := b.constant.(bool); {
	case e.Variant == core.KeepsNull && !isSure:
		s := boolean.withNull(true)
		return t.call("Ocl.equivalent", s, t.coerce(a, s), t.coerce(b, s))
	case b.constant == null{}:
		return t.isNull(a)
	case a.constant != nil && a.shape == b.shape && !a.canFail && !b.canFail && !a.nullable:
		return truth(a.constant == b.constant)
	case isFlag && a.shape == boolean && flag:
		return a
	case isFlag && a.shape == boolean:
		return negate(a)
	case isSure && a.form == textForm && b.form == textForm:
		return t.lang.sameText(a, b)
	case isSure && t.areNative(a, b) && !(a.isBoxed && b.isBoxed):
		a, b = t.balance(a, b)
		return compare(a, "==", "!=", b)
	case t.haveIdentity(a, b), isSure && a.shape == boolean && b.shape == boolean && !(a.isBoxed && b.isBoxed):
		return compare(a, "==", "!=", b)
	}
	return t.call("Ocl.equal", boolean, a, b)
}

// haveIdentity reports whether the language's == compares two objects or literals as OCL does.
func (t *translator) haveIdentity(a, b value) bool {
	switch {
	case a.isLoose || b.isLoose || a.form != b.form:
		return false
	case a.form == enumForm:
		return a.enum == b.enum && !t.isPointer(a.shape) && !t.isPointer(b.shape)
	case a.form == objectForm:
		isTypedNil := t.hasErrors && (a.nullable || b.nullable) // in Go a nil pointer differs from a nil interface
		return a.class == b.class || (a.within(b.shape) || b.within(a.shape)) && !isTypedNil
	}
	return false
}

func (t *translator) less(e *core.Expr) value {
	a, b := t.sure(e.Args[0]), t.sure(e.Args[1])
	operator, opposite := "<", ">="
	if e.Op == core.LessEqual {
		operator, opposite = "<=", ">"
	}
	if e.Args[0].Pos.Start > e.Args[1].Pos.Start { // it was written the other way round
		a, b, operator, opposite = b, a, ">"+operator[1:], "<"+opposite[1:]
	}
	if t.areNative(a, b) {
		a, b = t.balance(a, b)
		return compare(a, operator, opposite, b)
	}
	return compare(t.call("Ocl.compare", integer, a, b), operator, opposite, t.integerOf(0, integer))
}
