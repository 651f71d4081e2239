package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// typeOf returns the most specific type of a value. A value of a data type that OCL has no type
// for does not know it, so static says what is known from the text.
func (env *Env) typeOf(v Value, static *core.Type) *core.Type {
	switch {
	case static.Kind == core.OpaqueType && v.kind != Null:
		return static
	case v.kind == Object:
		return core.ClassType(env.model.Class(v.Object()))
	case v.kind == Enum:
		return &core.Type{Kind: core.EnumType, Data: v.enum()}
	case v.kind == Type:
		return &core.Type{Kind: core.ClassifierType, Elem: v.typ()}
	case v.kind == Tuple:
		parts := slices.Clone(v.Items()[0].typ().Parts)
		for i := range parts {
			parts[i].Type = env.typeOf(v.Items()[i+1], parts[i].Type)
		}
		return &core.Type{Kind: core.TupleType, Parts: parts}
	case v.kind == Map:
		return &core.Type{Kind: core.MapType, Key: env.commonType(v.Items(), 0, 2, static.Key), Elem: env.commonType(v.Items(), 1, 2, static.Elem)}
	case v.IsCollection():
		return &core.Type{Kind: core.SetType + core.TypeKind(v.kind-Set), Elem: env.commonType(v.Items(), 0, 1, static.Elem)}
	case v.kind == Date:
		return &core.Type{Kind: core.OpaqueType, Data: &meta.DataType{Name: "EDate", Kind: meta.Date}}
	case v.kind == Real && !isFinite(v) && static.Kind != core.RealType:
		return core.Integer
	}
	return [...]*core.Type{core.Void, core.Void, core.Boolean, core.Integer, core.Real, core.String}[v.kind]
}

func (env *Env) commonType(items []Value, first, stride int, static *core.Type) *core.Type {
	if static == nil {
		static = core.Any
	}
	common := core.Void
	for i := first; i < len(items); i += stride {
		common = core.Common(common, env.typeOf(items[i], static))
	}
	return common
}

// typeTest gives their meaning to oclType, oclIsKindOf, oclIsTypeOf and oclAsType.
func (env *Env) typeTest(e *core.Expr, v, wanted Value) Value {
	static := e.Args[0].Type
	if !env.spend(v.weight()) {
		return InvalidValue()
	}
	switch actual := env.typeOf(v, static); {
	case e.Name == "oclType":
		return typeValue(actual)
	case v.kind == Null && e.Variant == core.NullIsFalse && e.Name == "oclIsKindOf":
		return BoolValue(false)
	case e.Name == "oclIsTypeOf":
		return BoolValue(actual.Same(wanted.typ()) || v.hasItems() && static.Same(wanted.typ()))
	case e.Name == "oclIsKindOf":
		return BoolValue(actual.Conforms(wanted.typ()))
	case actual.Conforms(wanted.typ()) || static.Conforms(wanted.typ()):
		return v
	}
	return InvalidValue()
}

// aboutType gives their meaning to the operations and properties of a type t.
func (env *Env) aboutType(name string, t, other *core.Type) Value {
	class, height := t.Class, len(env.stack)
	switch {
	case name == "conformsTo":
		return BoolValue(t.Conforms(other))
	case name == "name" && core.SetType <= t.Kind && t.Kind <= core.MapType:
		return StringValue(t.Kind.String())
	case name == "name":
		return StringValue(t.String())
	case name == "allInstances" && t.Kind == core.EnumType:
		for i := range t.Data.Literals {
			env.push(EnumValue(t.Data, i))
		}
		return env.copyOf(Set, env.pop(height))
	case name == "allInstances" && t.Kind == core.BooleanType:
		return env.copyOf(Set, []Value{BoolValue(false), BoolValue(true)})
	case name == "allInstances" && t.Kind == core.VoidType:
		return env.copyOf(Set, []Value{{}})
	case class == nil:
		return InvalidValue()
	case name == "allInstances":
		return env.instances(class)
	case name == "abstract":
		return BoolValue(class.Abstract)
	case name == "interface":
		return BoolValue(class.Interface)
	}
	for _, super := range class.Ancestors[1:] {
		if slices.Contains(class.Supers, super) || name == "eAllSuperTypes" && super != env.model.Meta.Object {
			env.push(typeValue(core.ClassType(super)))
		}
	}
	return env.copyOf(OrderedSet, env.pop(height))
}
