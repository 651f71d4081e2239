package codegen

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

func (t *translator) library(e *core.Expr) value {
	if e.Var != nil {
		return t.iteration(e)
	}
	switch e.Name {
	case core.Unknown:
		return t.refuse(e.Pos, "this expression: %v", e.Value)
	case core.Stored:
		return t.get(e)
	case core.AtPre:
		return t.earlier(e.Args[0], 0)
	case "oclIsNew":
		v := t.value(e.Args[0])
		return derive(boolean, invocation(t.contract+"."+t.lang.methodName("oclIsNew"), v.code)).failing()
	case "oclIsInvalid":
		if v := t.value(e.Args[0]); v.canFail {
			return derive(boolean, t.call("Ocl.isInvalid", boolean, t.supplier(v)).code)
		}
		return truth(false)
	case "Tuple", "Map":
		return t.tableOf(e)
	case "part":
		name := e.Args[0].Type.Parts[e.Args[1].Value.(int64)].Name
		return t.coerce(t.call("Table.lookUp", unknown, t.as(e.Args[0], table), t.textOf(name)), general(e.Type))
	case "..":
		return t.call("OclCollections.range", collectionOf(long), t.as(e.Args[0], long), t.as(e.Args[1], long))
	case "toString":
		return t.spell(e)
	case "compareTo":
		return t.call("Ocl.compare", integer, t.sure(e.Args[0]), t.sure(e.Args[1]))
	case "oclType", "oclIsKindOf", "oclIsTypeOf", "oclAsType":
		return t.typeTest(e)
	case "conformsTo", "allInstances", "name", "abstract", "interface", "eSuperTypes", "eAllSuperTypes":
		return t.aboutType(e)
	case "eContents", "eAllContents", "eCrossReferences":
		return t.call("Ocl."+e.Name, collectionOf(t.anyObject()), t.object(e.Args[0], t.spec.Meta.Object))
	case "eContainingFeature":
		return t.call("Ocl."+e.Name, table.withNull(true), t.object(e.Args[0], t.spec.Meta.Object))
	case "containerBy":
		return t.containerBy(e)
	}
	switch receiver := e.Args[0].Type; {
	case receiver.Kind == core.MapType:
		return t.mapOperation(e)
	case receiver.IsCollection():
		return t.collectionOperation(e)
	case receiver.Kind == core.StringType:
		return t.textOperation(e)
	case receiver.Kind == core.VoidType:
		return t.invalid(shape{})
	}
	return t.numberOperation(e)
}

// earlier evaluates the operands of a step from the i-th on, and then the step in the state before.
func (t *translator) earlier(step *core.Expr, i int) value {
	if i == len(step.Args) || i > 0 && step.Var != nil {
		v := t.value(step)
		supplier, types := t.supplier(v), ""
		if supplier.isLoose {
			types = t.lang.typeArguments([]shape{v.shape})
		}
		return derive(v.shape, format(t.atPre, t.contract, supplier.code, types), supplier).boxed()
	}
	return t.once(t.existing(t.value(step.Args[i])), func(operand value) value {
		v, bound := &core.Var{Type: step.Args[i].Type}, *step
		bound.Args = slices.Clone(step.Args)
		bound.Args[i] = expr.Var(v)
		return t.with(v, operand, func() value { return t.earlier(&bound, i+1) })
	})
}

// existing makes an object invalid if the operation has made it, since it then has no state before.
func (t *translator) existing(v value) value {
	if v.isSelf || v.isOld || v.constant != nil || v.form != objectForm && v.form != anyForm {
		return v
	}
	return derive(v.shape, format(t.dialect.existing, t.contract, t.lang.exact(v).code)).failing()
}

func (t *translator) tableOf(e *core.Expr) value {
	var args []value
	for i, arg := range e.Args {
		if e.Name == "Tuple" {
			args = append(args, t.textOf(e.Type.Parts[i].Name))
		}
		args = append(args, t.value(arg))
	}
	return t.call("Table.table", table, args...)
}

func (t *translator) containerBy(e *core.Expr) value {
	args := []value{t.object(e.Args[0], t.spec.Meta.Object)}
	for _, containment := range e.Value.([]*meta.Feature) {
		if f := t.properties[containment]; f != nil && f.isStored {
			args = append(args, t.textOf(f.key))
		}
	}
	v := t.coerce(t.call("Ocl.containerBy", t.anyObject().withNull(true), args...), general(e.Type))
	v.canFail = args[0].canFail
	return v
}

func (t *translator) spell(e *core.Expr) value {
	switch v := t.value(e.Args[0]); {
	case v.shape == text:
		return v
	case !t.isProse && v.form > textForm && v.form != enumForm:
		return t.refuse(e.Pos, "toString of %v, whose text is not defined", e.Args[0].Type)
	default:
		return t.call("Strings.spell", text, v)
	}
}

func (t *translator) mapOperation(e *core.Expr) value {
	entries := t.as(e.Args[0], table)
	switch e.Name {
	case "at":
		return t.coerce(t.call("Table.lookUp", unknown, entries, t.value(e.Args[1])), general(e.Type)).failing()
	case "keys", "values":
		return t.coerce(t.call("Table."+e.Name, collectionOf(unknown), entries), general(e.Type).withNull(false))
	}
	return t.call("Table."+e.Name, general(e.Type).withNull(false), entries, t.as(e.Args[1], table))
}

func (t *translator) collectionOperation(e *core.Expr) value {
	source, last, name := t.items(e.Args[0]), e.Args[len(e.Args)-1], "OclCollections."+e.Name
	switch e.Name {
	case "flatten":
		return t.flatten(source)
	case "count":
		return asCount(t.call(name, integer, source, t.value(last)))
	case "indexOf":
		return asCount(t.call("OclCollections.position", integer, source, t.value(last))).failing()
	case "first", "last", "max", "min":
		return t.call(name, *source.elem, source).boxed().failing()
	case "at":
		return t.call(name, *source.elem, source, t.as(last, integer)).boxed().failing()
	case "reverse":
		return t.call(name, source.shape, source)
	case "subSequence", "subOrderedSet":
		return t.call("OclCollections.slice", source.shape, source, t.as(e.Args[1], integer), t.as(last, integer)).failing()
	case "intersection":
		return t.call(name, source.shape, source, t.items(last))
	case "product":
		return t.call(name, collectionOf(table), source, t.items(last))
	case "append", "prepend":
		a, b := t.both(source, t.literal(core.SequenceType, t.value(last)))
		return t.call(name+"All", a.shape, a, b)
	case "insertAt":
		item := t.value(last)
		elem := join(*source.elem, item.shape)
		return t.generic(name, collectionOf(elem), []shape{elem}, t.coerce(source, collectionOf(elem)), t.as(e.Args[1], integer), t.coerce(item, elem)).failing()
	}
	a, b := t.both(source, t.items(last))
	return t.call(name, a.shape, a, b)
}

func (t *translator) textOperation(e *core.Expr) value {
	var args []value
	for i, arg := range e.Args {
		switch {
		case i > 0 && (e.Name == "substring" || e.Name == "at"):
			args = append(args, t.as(arg, integer))
		case i == 2 && e.Name == "tokenize":
			args = append(args, t.as(arg, boolean))
		default:
			args = append(args, t.as(arg, text))
		}
	}
	result, name := general(e.Type).withNull(false), "Strings."+e.Name
	switch e.Name {
	case "concat":
		return binary(text, args[0], "+", args[1], sum)
	case "at":
		return t.call("Strings.characterAt", text, args...).failing()
	case "substring", "toInteger":
		return t.call(name, result, args...).failing()
	case "toReal":
		return t.call(name, double, args...).failing()
	case "toUpper", "toLower":
		name += "Case"
	case "indexOf", "lastIndexOf":
		return asCount(t.call(name, integer, args...))
	case "characters":
		result = collectionOf(text)
	case "tokenize":
		result, args = collectionOf(text), append(args, []value{t.textOf(" \t\n\r\f"), truth(false)}[len(args)-1:]...)
	case "toDate":
		return t.dateConstant(e)
	case "matches", "replaceAll", "replaceFirst":
		if written, ok := args[1].constant.(string); ok {
			pattern, lacking := t.lang.pattern(e, written)
			if args[1] = t.textOf(pattern); lacking != nil {
				t.unsupported[e.Pos] = lacking
			}
		}
		return t.call(name, result, args...).failing()
	}
	return t.call(name, result, args...)
}

func (t *translator) dateConstant(e *core.Expr) value {
	if e.Args[0].Op != core.Const {
		return t.refuse(e.Pos, "a date whose spelling only the run can tell")
	}
	return t.simpleValue(t.env.Eval(e), general(e.Type).withNull(false), nil)
}
