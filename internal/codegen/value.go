package codegen

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A level is how loosely an operator binds. Java and Go agree on all that are used.
type level uint8

const (
	primary level = iota
	unary
	product
	sum
	comparison
	conjunction
	disjunction
	conditional
)

// A value is an expression of the target language. Null is the language's own, and invalid is thrown.
type value struct {
	shape
	code  string
	level level

	canFail  bool // it may be invalid
	isLoose  bool // the compiler sees another type than the shape's, which converts implicitly
	isBoxed  bool // in Java it is a wrapper of a primitive, on which == compares identities
	isOld    bool // an argument of the operation, which was there before it
	isSimple bool // a variable or a constant, which can be repeated

	constant   any // its value if that is known: null{}, core.Invalid, or as in core.Expr
	least, max float64
	isRanged   bool // an integer lies between least and max

	terms  []value // of a chain of && or of ||
	pinned string  // the variable that it compares with a constant

	negation *value // a neater way to say its opposite
	nonNull  string // a neater way to say that it is invalid if it is null
	receiver string // a neater way to call its methods: what stands before their names
	isSelf   bool
	method   string // a neater way to pass it as a function: it only calls this method of self

	// As statements it is a declaration and then the rest, or a choice between then and the rest.
	declaration           []string
	condition, then, rest *value
}

type null struct{}

// derive returns a value that is computed from some operands, and so fails if they do.
func derive(s shape, code string, operands ...value) value {
	return value{shape: s, code: code, canFail: slices.ContainsFunc(operands, func(v value) bool { return v.canFail })}
}

func (v value) failing() value {
	v.canFail = true
	return v
}

func (v value) boxed() value {
	v.isBoxed = true
	return v
}

func (v value) binding(l level) value {
	v.level = l
	return v
}

// operand returns the code for a place that needs at least that tight a binding.
func (v value) operand(l level) string {
	if v.level > l || v.level == conjunction && l == disjunction { // the latter only for the reader
		return "(" + v.code + ")"
	}
	return v.code
}

// dot returns what stands before the name of one of its methods.
func (v value) dot() string { return v.operand(primary) + "." }

// near is like dot for a method that no subclass overrides.
func (v value) near() string {
	if v.isSelf {
		return v.receiver
	}
	return v.dot()
}

// far is like dot for any method.
func (v value) far() string {
	if v.isSelf && v.receiver == "" {
		return ""
	}
	return v.dot()
}

func binary(s shape, a value, operator string, b value, l level) value {
	left, right := l, l-1
	switch l {
	case comparison:
		left = l - 1
	case conjunction, disjunction:
		right = l
	}
	return derive(s, a.operand(left)+" "+operator+" "+b.operand(right), a, b).binding(l)
}

func compare(a value, operator, opposite string, b value) value {
	v := binary(boolean, a, operator, b, comparison)
	v.negation = new(binary(boolean, a, opposite, b, comparison))
	if a.isSimple && b.constant != nil {
		v.pinned, v.negation.pinned = a.code, a.code
	}
	return v
}

func truth(b bool) value {
	return value{shape: boolean, code: strconv.FormatBool(b), constant: b, isSimple: true}
}

func negate(v value) value {
	if b, ok := v.constant.(bool); ok {
		return truth(!b)
	}
	opposite := derive(boolean, "!"+v.operand(primary), v).binding(unary)
	if v.negation != nil {
		opposite = *v.negation
	}
	opposite.negation = &v
	return opposite
}

func codes(values []value) (all []string) {
	for _, v := range values {
		all = append(all, v.code)
	}
	return all
}

func invocation(name string, args ...string) string {
	return name + "(" + strings.Join(args, ", ") + ")"
}

// call calls a function of the support library.
func (p *plan) call(name string, result shape, args ...value) value {
	return derive(result, p.lang.support(name, nil, codes(args)...), args...)
}

// generic calls one with type parameters, which are spelled only where inference could go wrong.
func (p *plan) generic(name string, result shape, types []shape, args ...value) value {
	if len(args) > 0 && !slices.ContainsFunc(args, func(v value) bool { return v.isLoose }) {
		types = nil
	}
	return derive(result, p.lang.support(name, types, codes(args)...), args...).boxed()
}

func (p *plan) nullOf(s shape) value {
	return value{shape: s.withNull(true), code: p.null, constant: null{}, isSimple: true, isLoose: true}
}

func (p *plan) invalid(s shape) value {
	v := p.generic("Ocl.invalid", s, []shape{s}).failing()
	v.constant = core.Invalid{}
	return v
}

func (p *plan) textOf(s string) value {
	return value{shape: text, code: p.lang.quote(s), constant: s, isSimple: true}
}

func (p *plan) kindOf(kind core.TypeKind) value { return value{code: p.kinds[kind-core.SetType]} }

// integerOf spells an integer in the narrowest form that is at least as wide as s.
func (p *plan) integerOf(n int64, s shape) value {
	if s.form != longForm {
		s = integer
	}
	if n != int64(int32(n)) {
		s = long
	}
	v := p.lang.fixedInt(n, s)
	v.constant, v.isSimple, v.isRanged, v.least, v.max = n, true, true, float64(n), float64(n)
	if n < 0 {
		v.level = max(v.level, unary)
	}
	return v
}

func (p *plan) realOf(x float64) value {
	if math.IsInf(x, 0) {
		v := p.call("Numbers.infinity", double, p.integerOf(int64(math.Copysign(1, x)), integer))
		v.isSimple = true
		return v
	}
	v := value{shape: double, code: strconv.FormatFloat(x, 'g', -1, 64), constant: x, isSimple: true}
	if math.Abs(x) >= 1e-4 && math.Abs(x) < 1e15 {
		v.code = strconv.FormatFloat(x, 'f', -1, 64)
	}
	if !strings.ContainsAny(v.code, ".e") {
		v.code += ".0"
	}
	if math.Signbit(x) {
		v.level = unary
	}
	return v
}

// isPointer reports whether it takes another type to let a shape be null.
func (p *plan) isPointer(s shape) bool {
	return p.lang.typeArgument(s) != p.lang.typeArgument(s.withNull(false))
}

// defined makes null invalid.
func (p *plan) defined(v value) value {
	s := v.withNull(false)
	switch {
	case !v.nullable:
		return v
	case v.constant == null{}:
		return p.invalid(s)
	case v.nonNull != "":
		return derive(s, v.nonNull).failing()
	case p.isPointer(v.shape):
		return derive(s, "*"+p.call("Ocl.defined", s, v).code).failing().binding(unary)
	}
	return p.generic("Ocl.defined", s, []shape{v.shape}, v).failing()
}

// coerce converts a value, which becomes invalid if it does not fit.
func (p *plan) coerce(v value, to shape) value {
	if v.same(to) {
		return v
	}
	if !to.nullable {
		v = p.defined(v)
	}
	switch constant := v.constant.(type) {
	case null:
		return p.nullOf(to)
	case core.Invalid:
		return p.invalid(to)
	case int64:
		if to.form == longForm {
			v = p.integerOf(constant, long)
		} else if to.form == doubleForm {
			v = p.realOf(float64(constant))
		}
	}
	if v.isFixedInt() && !v.nullable && v.form < to.form && to.isPrimitive() {
		least, most := v.bounds()
		cast := p.lang.cast(v, to)
		v = derive(to.withNull(false), cast.code, v).binding(cast.level)
		v.least, v.max, v.isRanged = least, most, true
	}
	if p.lang.typeOf(v.shape) == p.lang.typeOf(to) && v.form != nothingForm {
		v.shape = to
		return v
	}
	converted := p.lang.convert(v, to)
	converted.canFail = v.canFail || !v.within(to) && !join(v.shape, to).same(to)
	return converted
}

// returns gives the statements that end a function with a value.
func (p *plan) returns(v value, to shape, more ...string) []string {
	switch {
	case v.declaration != nil:
		return slices.Concat(v.declaration, p.returns(*v.rest, to, more...))
	case v.condition != nil:
		return slices.Concat([]string{format(p.ifOpen, v.condition.code)}, p.returns(*v.then, to, more...), []string{"}"}, p.returns(*v.rest, to, more...))
	}
	return []string{"return " + strings.Join(append([]string{p.coerce(v, to).code}, more...), ", ") + p.end}
}

// function makes a lambda, which fails where its body does.
func (p *plan) function(body value, to shape, params ...param) value {
	if body.method != "" && len(params) == 0 && body.same(to) {
		return derive(to, body.method, body)
	}
	converted := p.coerce(body, to)
	v := derive(to, p.lang.lambda(params, p.lang.typeOf(to), p.returns(body, to)), converted)
	v.isLoose = !p.hasErrors && (converted.isLoose || body.rest != nil) // Go declares the result
	return v
}

func (p *plan) supplier(body value) value { return p.function(body, body.shape) }
