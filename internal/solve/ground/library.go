package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// library gives their meaning to the operations of the library that have an encoding.
func (e *encoder) library(x *core.Expr) *value {
	switch {
	case x.Name == "iterate":
		c := e.translate(x.Args[0])
		return e.unless(e.needing(1, c), e.fold(x, c))
	case x.Name == core.Unknown:
		return e.gap("what OCL leaves undefined")
	case x.Name == core.Stored:
		return e.gap("a derived feature with no derivation")
	case x.Var != nil || len(x.Args) == 0:
		return e.gap(x.Name)
	}
	args := e.operands(x)
	a, b := args[0], args[len(args)-1]
	switch t := x.Args[0].Type; {
	case x.Name == "oclIsInvalid":
		return e.boolean(status{vague: a.vague}, a.invalid)
	case x.Name == "..":
		return e.unless(e.needing(2, args...), e.integerRange(a, b))
	case t.IsCollection():
		return e.onCollection(x, args)
	case t.Kind == core.IntegerType || t.Kind == core.RealType:
		return e.onNumber(x, args)
	case t.Kind == core.StringType:
		return e.onText(x, args)
	case t.Kind == core.ObjectType:
		return e.onObject(x, a)
	case x.Name == "allInstances" && x.Args[0].Op == core.Const && t.Elem.Kind == core.EnumType:
		var literals []item
		for i := range t.Elem.Data.Literals {
			literals = append(literals, item{always, e.constant(core.EnumValue{Type: t.Elem.Data, Index: i})})
		}
		return e.gather(core.SetType, literals, true)
	}
	return e.gap(x.Name)
}

func (e *encoder) onNumber(x *core.Expr, args []*value) *value {
	a, b, s := args[0], args[len(args)-1], e.needing(len(args), args...)
	switch x.Name {
	case "abs":
		return e.unless(s, e.computed(e.Abs(e.wordOf(a)), a.real))
	case "floor", "round", "toInteger":
		return e.unless(s, number(e.wordOf(a)))
	case "max", "min":
		return e.unless(s, e.extreme(x.Name == "max", []item{{always, a}, {always, b}}))
	case "div", "mod", "/":
		return e.unless(s, e.divide(x.Name, a, b))
	}
	return e.gap(x.Name)
}

func (e *encoder) onCollection(x *core.Expr, args []*value) *value {
	c, last := args[0], args[len(args)-1]
	whole, withElement := e.needing(len(args), args...), e.needing(1, args...)
	switch name := x.Name; {
	case name == "count":
		return e.unless(withElement, tally(e.matches(c.items, last)))
	case name == "indexOf":
		return e.unless(withElement, e.positional(name, c, last))
	case name == "first" || name == "last" || name == "at":
		return e.unless(whole, e.positional(name, c, last))
	case name == "max" || name == "min":
		return e.unless(whole, e.extreme(name == "max", c.items))
	case name == "flatten":
		return e.unless(whole, c)
	case name == "intersection":
		shape := core.CollectionKind(false, c.shape.IsUnique() || last.shape.IsUnique())
		return e.unless(whole, e.gather(shape, e.paired(c, last, true), false))
	case name == "symmetricDifference":
		return e.unless(whole, e.collection(core.SetType, append(e.paired(c, last, false), e.paired(last, c, false)...)))
	case name == "reverse":
		reversed := *c
		reversed.items = slices.Clone(c.items)
		slices.Reverse(reversed.items)
		return e.unless(whole, &reversed)
	case name == "append" && c.shape == core.SequenceType:
		return e.unless(withElement, e.gather(c.shape, append(slices.Clip(c.items), item{always, last}), c.inOrder))
	case name == "prepend":
		return e.unless(withElement, e.gather(c.shape, append([]item{{always, last}}, c.items...), c.inOrder))
	}
	return e.gap(x.Name)
}

func (e *encoder) onObject(x *core.Expr, source *value) *value {
	switch x.Name {
	case "containerBy":
		return e.navigate(source, func(o *object) *value { return e.container(o, x.Value.([]*meta.Feature)) })
	case "eContents", "eAllContents":
		return e.navigate(source, func(o *object) *value { return e.contents(o, x.Name == "eAllContents") })
	case "oclType":
		e.note(source.null, "the type of null")
		return e.unless(status{vague: source.null}, e.navigate(source, e.classOf))
	}
	return e.gap(x.Name)
}
