package alloy

import (
	"fmt"
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// An env is where an expression is translated.
type env struct {
	outer *env
	v     *core.Var
	value *value
	after bool // features are read in the state after the operation
}

func (in *env) with(v *core.Var, to *value) *env { return &env{in, v, to, in.after} }

func (in *env) inState(after bool) *env { return &env{outer: in, after: after} }

func (in *env) lookUp(v *core.Var) *value {
	for in.v != v {
		in = in.outer
	}
	if in.value == nil {
		refuse("it reads the result of a body that is left out")
	}
	return in.value
}

// A refusal says why a condition has no translation. It is the panic that ends one.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

// mostSteps bounds the work on one condition, since functions and bags are translated at each use.
const mostSteps = 20_000

func (t *translator) spend() {
	if t.steps++; t.steps > mostSteps {
		refuse("its translation is too long")
	}
}

func (t *translator) translate(x *core.Expr, in *env) *value {
	t.spend()
	if x.Op != core.Const {
		checkType(x.Type)
	}
	switch x.Op {
	case core.Const:
		return t.constant(x.Value)
	case core.Variable:
		return in.lookUp(x.Var)
	case core.Let:
		return t.let(x, in)
	case core.ForAll, core.Exists, core.Select, core.Collect, core.IsUnique, core.Closure:
		source := t.translate(x.Args[0], in)
		return t.iteration(x, source.items, in).needing(1, source)
	case core.Equal:
		if v := t.idiom(x, in); v != nil {
			return v
		}
	case core.Library:
		if x.Name == core.AtPre {
			return t.atPre(x.Args[0], in)
		}
		if x.Var != nil {
			return unknownOperation(x)
		}
	}
	return t.node(x, t.operands(x, in), in)
}

func checkType(of *core.Type) {
	switch {
	case of.Kind == core.TupleType || of.Kind == core.MapType:
		refuse("it uses a %v", of.Kind)
	case of.IsCollection() && of.Elem.IsCollection():
		refuse("it nests collections")
	case of.IsCollection():
		checkType(of.Elem)
	}
}

func (t *translator) operands(x *core.Expr, in *env) []*value {
	args := make([]*value, len(x.Args))
	for i, arg := range x.Args {
		if arg.Type.IsCollection() && widens(x, i) {
			refuse("it takes a collection for a single value")
		}
		args[i] = t.translate(arg, in)
	}
	return args
}

// widens reports whether a node wants a single value as that argument, although any type conforms.
func widens(x *core.Expr, i int) bool {
	switch x.Op {
	case core.If:
		return !x.Type.IsCollection()
	case core.Call:
		return i > 0 && !x.Func.Params[i-1].Type.IsCollection()
	case core.Includes:
		return i > 0
	}
	return x.Op == core.Collection || x.Name == "count" && i > 0
}

// node translates the nodes that take the values of all their arguments.
func (t *translator) node(x *core.Expr, args []*value, in *env) *value {
	switch x.Op {
	case core.If:
		return t.pick(x.Type, args[0].yes, args[1], args[2]).needing(1, args[0])
	case core.Call:
		return t.call(x, args, in.after)
	case core.Get:
		return t.get(args[0].atom, x.Feature, in.after).needing(1, args...)
	case core.Container:
		return t.container(args[0].atom, t.contents(in.after)).needing(1, args...)
	case core.AllInstances:
		return setOf(x.Type.Elem, t.instances(x.Class))
	case core.IsKind, core.IsType, core.Cast:
		return t.classTest(x, args[0])
	case core.Not:
		return negation(args[0])
	case core.And, core.Or:
		return connected(x, args[0], args[1])
	case core.IsUndefined:
		return boolean(args[0].undefined())
	case core.Equal:
		return t.equality(x, args[0], args[1])
	case core.Less, core.LessEqual:
		return t.compare(x, args[0], args[1])
	case core.Add, core.Subtract, core.Multiply:
		return defined(t.arithmetic(x.Op, args[0].atom, args[1].atom)).needing(2, args...)
	case core.Length:
		return defined(t.lengthOf(args[0].atom)).needing(1, args...)
	case core.Collection:
		return t.literal(x, args)
	case core.AsSet:
		return setOf(x.Type.Elem, t.atomOf(args[0])).needing(0, args...)
	case core.Convert:
		return t.convert(x.Type, x.Args[0].Type, args[0].items).needing(1, args...)
	case core.Size:
		return defined(t.size(args[0].items)).needing(1, args...)
	case core.Sum:
		terms := t.each(args[0].items, "", itself)
		return defined(t.total(terms, t.atomOf)).unless(terms.some(whereNull)).needing(1, args...)
	case core.Includes:
		return boolean(t.includes(args[0].items, args[1], x.Args[1].Type)).needing(1, args...)
	case core.Union:
		return t.unite(x.Type, args[0].items, args[1].items).needing(2, args...)
	}
	return t.library(x, args, in)
}

func (t *translator) constant(c any) *value {
	switch c := c.(type) {
	case nil:
		return nullValue()
	case core.Invalid:
		return invalidValue()
	case bool:
		return boolean(truth(c))
	case int64:
		return defined(t.number(c))
	case float64:
		if c != math.Trunc(c) || math.Abs(c) > huge {
			refuse("Alloy has no real numbers such as %v", c)
		}
		return defined(t.number(int64(c)))
	case string:
		return defined(t.text(c))
	case core.EnumValue:
		return defined(constantAtom(t.enumeration(c.Type).literals[c.Index]))
	}
	refuse("it takes a type for a value")
	return nil
}

func (t *translator) let(x *core.Expr, in *env) *value {
	if x.Args[0].Type.IsCollection() && !x.Var.Type.IsCollection() {
		refuse("it takes a collection for a single value")
	}
	bound := t.translate(x.Args[0], in)
	if x.Variant != core.Strict {
		return t.translate(x.Args[1], in.with(x.Var, bound))
	}
	body := t.translate(x.Args[1], in.with(x.Var, bound.element()))
	if x.Var.Type.IsCollection() {
		return body.needing(1, bound)
	}
	return body.needing(0, bound)
}

// atPre takes the last step of an expression in the state before.
func (t *translator) atPre(x *core.Expr, in *env) *value {
	switch {
	case x.Op == core.Convert:
		return t.node(x, []*value{t.atPre(x.Args[0], in)}, in)
	case x.Op != core.Get && x.Op != core.Call && x.Op != core.Container && x.Op != core.AllInstances && x.Name != "containerBy":
		refuse("it puts @pre on %s", x.Pos.Text())
	}
	return t.node(x, t.operands(x, in), in.inState(false))
}

func negation(a *value) *value {
	v := defined(expr{})
	v.yes, v.no, v.null, v.invalid = a.no, a.yes, a.null, a.invalid
	return v
}

func connected(x *core.Expr, a, b *value) *value {
	operands := results{{guard: truth(true), elem: a}, {guard: truth(true), elem: b}}
	if x.Op == core.And {
		return quantified(core.ForAll, operands)
	}
	v := quantified(core.Exists, operands)
	if x.Variant == core.Implication {
		v.yes = implies(not(a.yes), b.yes)
	}
	return v
}

func (t *translator) equality(x *core.Expr, a, b *value) *value {
	left, right := x.Args[0].Type, x.Args[1].Type
	var v *value
	switch {
	case left.IsCollection() && right.IsCollection():
		v = boolean(either(or(a.null, b.null), and(a.null, b.null), t.equalCollections(x, a.items, b.items)))
	case left.IsCollection() || right.IsCollection() || disjoint(left, right):
		v = boolean(and(a.null, b.null))
	default:
		t.noteThreshold(x, a.atom, b.atom, 0, 0)
		v = boolean(t.same(a, b))
	}
	if x.Variant == core.KeepsNull {
		v = t.pick(core.Boolean, or(a.null, b.null), nullValue(), v)
	}
	return v.needing(0, a, b)
}

// idiom translates the equations that Alloy has a better way to say, or returns nil.
func (t *translator) idiom(x *core.Expr, in *env) *value {
	a, b := x.Args[0], x.Args[1]
	switch {
	case a.Op == core.Size && (b.Value == int64(0) || b.Value == int64(1)):
		source := t.translate(a.Args[0], in)
		switch c := source.items; {
		case b.Value == int64(0):
			return boolean(t.isEmpty(c)).needing(1, source)
		case c.strands == nil && c.hasNull.isFalse():
			return boolean(has("one", c.set)).needing(1, source)
		default:
			return boolean(equal(t.size(c), integer(1))).needing(1, source)
		}
	case a.Name == "oclType" || b.Name == "oclType":
		return t.sameClass(a, b, in)
	}
	return nil
}

func (t *translator) library(x *core.Expr, args []*value, in *env) *value {
	if len(args) == 0 || x.Name == core.Stored {
		return unknownOperation(x)
	}
	switch receiver := x.Args[0].Type; {
	case x.Name == "oclIsInvalid":
		return boolean(args[0].invalid)
	case x.Name == "..":
		return t.interval(args[0].atom, args[1].atom).needing(2, args...)
	case x.Name == "containerBy":
		return t.container(args[0].atom, t.relations(x.Value.([]*meta.Feature), in.after)).needing(1, args...)
	case x.Name == "eContents":
		return t.reached(x, args[0].atom.join(t.contents(in.after))).needing(1, args...)
	case x.Name == "eAllContents":
		return t.reached(x, args[0].atom.join(t.contents(in.after).under("^", 1))).needing(1, args...)
	case receiver.IsCollection():
		return t.onCollection(x, args)
	case isNumber(receiver):
		return t.onNumber(x, args)
	}
	return unknownOperation(x)
}

func unknownOperation(x *core.Expr) *value {
	switch {
	case x.Name == core.Unknown:
		refuse("%v", x.Value)
	case x.Name == core.Stored:
		refuse("the derived feature %v has no derivation", x.Feature)
	case x.Name == "oclIsNew":
		refuse("both states have the same objects, so none is new")
	case len(x.Args) > 0 && x.Args[0].Type.Kind == core.StringType:
		refuse("%s needs the characters of a string", x.Name)
	}
	refuse("Alloy has no %s", x.Name)
	return nil
}
