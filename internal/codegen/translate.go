package codegen

import (
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A translator walks the expressions of one method.
type translator struct {
	*plan
	names    *namespace
	vars     map[*core.Var]value
	model    string
	contract string // the variable that knows the state before, in a postcondition
	isProse  bool   // the expression is a message, whose exact text does not matter
}

func (p *plan) translator(host *class) *translator {
	t := &translator{plan: p, vars: map[*core.Var]value{}, model: "model", contract: "contract"}
	t.names = newNamespace(func(name string) bool { return p.keywords(name) || p.globals.taken[name] })
	t.names.taken[t.model], t.names.taken[t.contract] = true, true
	if host != nil {
		self := p.lang.self(host)
		t.model = format(p.modelOf, self.code)
		if self.receiver != "" {
			t.names.taken[self.receiver[:len(self.receiver)-1]] = true
		}
	}
	return t
}

func (p *plan) refuse(pos diag.Pos, what string, args ...any) value {
	p.unsupported[pos] = diag.New(pos, "codegen/unsupported", "no code can be generated for %s", fmt.Sprintf(what, args...))
	return p.invalid(shape{})
}

// variable declares a name, which forget frees again.
func (t *translator) variable(name string, s shape) value {
	if name == "" && s.form == objectForm {
		name = s.class.Name
	} else if name == "" {
		name = "item"
	}
	return value{shape: s, code: take(lowerName(name), t.names), isSimple: true}
}

func (t *translator) forget(v value) { delete(t.names.taken, v.code) }

func (t *translator) param(v value) param { return param{v.code, t.lang.typeOf(v.shape)} }

// with translates something while a variable has a value.
func (t *translator) with(v *core.Var, bound value, translate func() value) value {
	outer := t.vars[v]
	t.vars[v] = bound
	defer func() { t.vars[v] = outer }()
	return translate()
}

func (t *translator) as(e *core.Expr, s shape) value { return t.coerce(t.value(e), s) }

// sure translates an operand that is invalid if it is null, and whose shape has the form of its type.
func (t *translator) sure(e *core.Expr) value {
	v := t.defined(t.value(e))
	if wanted := general(e.Type).withNull(false); v.form == nothingForm || v.form == anyForm {
		return t.coerce(v, wanted)
	}
	return v
}

func (t *translator) items(e *core.Expr) value {
	v := t.sure(e)
	if v.form != collectionForm {
		return t.coerce(v, collectionOf(unknown))
	}
	return v
}

func (t *translator) object(e *core.Expr, class *meta.Class) value {
	v := t.sure(e)
	if v.form != objectForm || !v.class.Is(class) {
		return t.coerce(v, objectOf(class))
	}
	return v
}

// value translates an expression exactly: to its value, to null, or to code that throws.
func (t *translator) value(e *core.Expr) value {
	switch e.Op {
	case core.Const:
		return t.constant(e)
	case core.Variable:
		return t.vars[e.Var]
	case core.Let:
		return t.let(e, t.value, nil)
	case core.If:
		return t.choice(e, t.value)
	case core.Call:
		return t.callRoutine(e)
	case core.Get:
		return t.get(e)
	case core.Container:
		return t.call("Ocl.container", t.anyObject().withNull(true), t.object(e.Args[0], t.spec.Meta.Object))
	case core.AllInstances:
		return derive(collectionOf(objectOf(e.Class)), format(t.allInstances, t.model, t.lang.typeOf(objectOf(e.Class))))
	case core.IsKind, core.IsType, core.Cast:
		return t.classTest(e)
	case core.Not, core.And, core.Or:
		return t.logic(e)
	case core.IsUndefined:
		return t.isUndefined(t.value(e.Args[0]))
	case core.Equal:
		return t.equal(e)
	case core.Less, core.LessEqual:
		return t.less(e)
	case core.Add, core.Subtract, core.Multiply:
		return t.arithmetic(e.Op, t.numeric(e.Args[0]), t.numeric(e.Args[1]))
	case core.Sum:
		return t.sum(t.items(e.Args[0]))
	case core.Length:
		return asCount(t.call("Strings.length", integer, t.as(e.Args[0], text)))
	case core.Size:
		source := t.items(e.Args[0])
		return asCount(derive(integer, source.dot()+t.size, source))
	case core.Includes:
		source, sought := t.items(e.Args[0]), t.value(e.Args[1])
		return derive(boolean, invocation(source.dot()+t.lang.methodName("contains"), sought.code), source, sought)
	case core.Collection:
		return t.literal(e.Type.Kind, t.values(e.Args)...)
	case core.AsSet:
		v := t.value(e.Args[0])
		elem := v.withNull(t.isPointer(v.shape))
		return t.generic("OclCollections.asSet", collectionOf(elem), []shape{elem}, v)
	case core.Convert:
		source := t.items(e.Args[0])
		return t.call("OclCollections.convert", source.shape, t.kindOf(e.Type.Kind), source)
	case core.Union:
		return t.union(e)
	case core.Library:
		return t.library(e)
	default:
		return t.iteration(e)
	}
}

func (t *translator) values(args []*core.Expr) (all []value) {
	for _, arg := range args {
		all = append(all, t.value(arg))
	}
	return all
}

func (p *plan) anyObject() shape { return objectOf(p.spec.Meta.Object) }

func (t *translator) constant(e *core.Expr) value {
	switch c := e.Value.(type) {
	case nil:
		return t.nullOf(shape{})
	case bool:
		return truth(c)
	case int64:
		return t.integerOf(c, integer)
	case float64:
		return t.realOf(c)
	case string:
		return t.textOf(c)
	case core.EnumValue:
		return t.enumValue(c.Type, c.Index)
	case *core.Type:
		if c.Class != nil {
			return t.textOf(t.spec.Meta.ClassName(c.Class))
		}
		return t.textOf(c.String())
	}
	return t.invalid(shape{})
}

func (p *plan) enumValue(d *meta.DataType, index int) value {
	return value{shape: dataShape(d), code: p.enum(d).literals[index], constant: core.EnumValue{Type: d, Index: index}, isSimple: true}
}

func (t *translator) get(e *core.Expr) value {
	f := t.properties[e.Feature]
	if f == nil {
		return t.refuse(e.Pos, "reading %v", e.Feature)
	}
	v := t.read(t.object(e.Args[0], f.Owner), f)
	if f.Data != nil && f.Data.Kind == meta.Int && f.Data.Name == "UnlimitedNatural" && !f.Many() {
		s := number.withNull(v.nullable)
		return t.call("Numbers.unlimited", s, t.coerce(v, s))
	}
	return v
}

func (p *plan) read(source value, f *property) value {
	v := derive(f.shape, source.near()+f.reader.name+"()", source)
	if f.orNull.name != "" {
		v.shape, v.code, v.nonNull = f.shape.withNull(true), source.near()+f.orNull.name+"()", v.code
	} else if source.isSelf {
		v.method = format(p.methodValue, source.receiver, f.reader.name)
	}
	return v
}

func (t *translator) classTest(e *core.Expr) value {
	v, wanted := t.value(e.Args[0]), objectOf(e.Class)
	switch {
	case e.Op == core.Cast && v.form == objectForm && v.class.Is(e.Class):
		return v
	case e.Op == core.Cast:
		return t.coerce(v, wanted.withNull(v.nullable))
	case e.Op == core.IsType:
		return t.lang.sameText(t.call("Ocl.typeOf", text, v), t.textOf(t.spec.Meta.ClassName(e.Class)))
	case !v.nullable || e.Variant == core.NullIsFalse:
		return t.lang.isKind(v, e.Class)
	}
	return t.once(v, func(v value) value {
		return binary(boolean, t.isNull(v), "||", t.lang.isKind(v, e.Class), disjunction)
	})
}

func (t *translator) literal(kind core.TypeKind, items ...value) value {
	var elem shape
	for _, item := range items {
		elem = join(elem, item.shape)
	}
	return t.literalOf(kind, elem, items)
}

func (p *plan) literalOf(kind core.TypeKind, elem shape, items []value) value {
	args := []value{p.kindOf(kind)}
	args[0].isLoose = len(items) == 0
	for _, item := range items {
		args = append(args, p.coerce(item, elem))
	}
	if len(items) == 1 && !p.hasErrors { // Java could take a lone argument for the array of them all
		return p.generic("OclCollections.single", collectionOf(elem), []shape{elem}, args...)
	}
	return p.generic("OclCollections.of", collectionOf(elem), []shape{elem}, args...)
}

// both converts two collections to one shape.
func (t *translator) both(a, b value) (value, value) {
	s := join(a.shape, b.shape)
	if s.form != collectionForm {
		s = collectionOf(unknown)
	}
	return t.coerce(a, s), t.coerce(b, s)
}

func (t *translator) union(e *core.Expr) value {
	a, b := t.both(t.items(e.Args[0]), t.items(e.Args[1]))
	switch {
	case e.Type.Kind != core.CollectionType:
		return t.call("OclCollections.union", a.shape, t.kindOf(e.Type.Kind), a, b)
	case e.Args[1].Op == core.Collection:
		return t.call("OclCollections.includingAll", a.shape, a, b)
	}
	return t.call("OclCollections.merge", a.shape, a, b)
}
