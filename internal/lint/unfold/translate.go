package unfold

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// value translates a Boolean, a number or the like. It is nil only for what is no Boolean.
func (u *unfolder) value(e *core.Expr, s *scope) *core.Expr {
	wanted := e.Type
	e, s = u.resolve(e, s)
	if u.nodes++; u.nodes < u.mostNodes {
		if v := u.lookInto(e, s); v != nil {
			return v
		}
	}
	var t *meta.DataType
	switch {
	case wanted.Kind == core.BooleanType:
		t = &meta.DataType{Kind: meta.Bool}
	case e.Op == core.Size:
		t = &meta.DataType{Kind: meta.Int, Max: mostElements, Primitive: true}
	default:
		return nil
	}
	key := u.keyOf(e, s)
	free, _ := u.attribute(key, t)
	return given(u.flag("valid "+key), free)
}

// lookInto is nil where a value can only be left free.
func (u *unfolder) lookInto(e *core.Expr, s *scope) *core.Expr {
	switch e.Op {
	case core.Const:
		if e.Type.Kind != core.ClassifierType {
			return e
		}
	case core.Get:
		if o := u.object(e.Args[0], s); o != nil && e.Feature.Data != nil && !e.Feature.Many() {
			return given(o.there, u.read(o.term, e.Feature))
		}
	case core.Call:
		return u.inline(e, s)
	case core.ForAll, core.Exists:
		return u.quantify(e, s)
	case core.IsKind, core.IsType:
		return u.classTest(e, s)
	case core.Size:
		if c, defined := u.set(e.Args[0], s); c != nil {
			return given(defined, c.size)
		}
		return u.rebuild(e, s)
	case core.Includes:
		return u.includes(e, s)
	case core.IsUndefined, core.Equal:
		if slices.ContainsFunc(e.Args, func(arg *core.Expr) bool { return arg.Type.Kind == core.ObjectType }) {
			return u.identity(e, s)
		}
		return u.rebuild(e, s)
	case core.Less, core.LessEqual:
		if comparison := u.compareReals(e, s); comparison != nil {
			return comparison
		}
		return u.rebuild(e, s)
	case core.Not, core.And, core.Or, core.If, core.Add, core.Subtract, core.Multiply, core.Length, core.AsSet:
		return u.rebuild(e, s)
	case core.Library:
		// SAT reads these exactly. To free the others lets it see that they recur.
		if slices.Contains([]string{"abs", "max", "min", "div", "mod", "concat"}, e.Name) {
			return u.rebuild(e, s)
		}
		if e.Name == "oclIsKindOf" && e.Variant == core.Plain && e.Args[1].Op == core.Const && e.Args[0].Type.Conforms(e.Args[1].Type.Elem) &&
			e.Args[0].Type.Kind != core.RealType {
			if v := u.value(e.Args[0], s); v != nil {
				return equal(v, v) // true unless it is invalid
			}
		}
	}
	return nil
}

func (u *unfolder) rebuild(e *core.Expr, s *scope) *core.Expr {
	rebuilt := *e
	rebuilt.Args = make([]*core.Expr, len(e.Args))
	for i, arg := range e.Args {
		if rebuilt.Args[i] = u.value(arg, s); rebuilt.Args[i] == nil {
			return nil
		}
	}
	return &rebuilt
}

// read returns a single attribute of a term. The copy has no default, since a file can make that null.
func (u *unfolder) read(t *term, f *meta.Feature) *core.Expr {
	value, isNew := u.attribute(fmt.Sprintf("%s.%d", t.key, f.ID), f.Data)
	if isNew && f.Data.Kind != meta.Real { // a real may be unequal to itself
		t.values, t.asked = append(t.values, value), append(t.asked, f)
	}
	if isNew && f.Lower > 0 && !f.Derived && !f.HasDefault {
		u.assume(reasonOf(f), implies(u.kind(t, f.Owner), not(undefined(value))))
	}
	return value
}

func (u *unfolder) inline(e *core.Expr, s *scope) *core.Expr {
	const deepest = 3
	if len(e.Args) > 1 || len(e.Func.Overrides) > 0 || e.Func.Body == nil || e.Variant == core.Static || u.nested == deepest {
		return nil
	}
	o := u.object(e.Args[0], s)
	if o == nil {
		return nil
	}
	u.nested++
	defer func() { u.nested-- }()
	if body := u.value(e.Func.Body, bind(nil, e.Func.Self, o)); body != nil {
		return given(o.there, body)
	}
	return nil
}

func (u *unfolder) quantify(e *core.Expr, s *scope) *core.Expr {
	c, defined := u.set(e.Args[0], s)
	if c == nil || c.pick == nil {
		return nil
	}
	// An exists is the negation of the forAll of its negation.
	polarised := func(x *core.Expr) *core.Expr {
		if e.Op == core.Exists {
			return not(x)
		}
		return x
	}
	worst := u.decider(u.keyOf(e, s), c, func(o *object) *core.Expr { return polarised(u.value(e.Args[1], bind(s, e.Var, o))) })
	return given(defined, polarised(choose(positive(c.size), worst, truth(true))))
}

func (u *unfolder) classTest(e *core.Expr, s *scope) *core.Expr {
	o := u.object(e.Args[0], s)
	if o == nil {
		return nil
	}
	passes := u.kind(o.term, e.Class)
	if e.Op == core.IsType && !slices.Equal(e.Class.Instantiable, []*meta.Class{e.Class}) {
		passes = and(passes, u.flag(fmt.Sprintf("%s is exactly %d", o.term.key, e.Class.ID)))
	}
	return given(o.valid, choose(o.there, passes, truth(e.Op == core.IsKind && e.Variant != core.NullIsFalse)))
}

// same is true where two terms, both there, name one object.
func (u *unfolder) same(a, b *term) *core.Expr {
	if a == b {
		return truth(true)
	}
	if a.key > b.key {
		a, b = b, a
	}
	if !slices.Contains(u.compared, [2]*term{a, b}) {
		u.compared = append(u.compared, [2]*term{a, b})
	}
	return u.flag(a.key + " = " + b.key)
}

func (u *unfolder) identity(e *core.Expr, s *scope) *core.Expr {
	var objects []*object
	for _, arg := range e.Args {
		if arg.Op != core.Const || arg.Value != nil {
			objects = append(objects, u.object(arg, s))
		}
	}
	switch {
	case len(objects) == 0 || slices.Contains(objects, nil) || e.Variant == core.KeepsNull:
		return nil
	case e.Op == core.IsUndefined:
		return not(objects[0].there)
	case len(objects) == 1:
		return given(objects[0].valid, not(objects[0].there))
	}
	a, b := objects[0], objects[1]
	return given(and(a.valid, b.valid), choose(a.there, and(b.there, u.same(a.term, b.term)), not(b.there)))
}

func (u *unfolder) includes(e *core.Expr, s *scope) *core.Expr {
	c, defined := u.set(e.Args[0], s)
	o := u.object(e.Args[1], s)
	if c == nil || c.pick == nil || o == nil {
		return nil
	}
	key := c.key + " has " + o.term.key
	if u.deciders[key] == nil {
		has := u.flag(key)
		u.deciders[key] = has
		u.watch(c, func(m member) { u.define(implies(and(m.when, o.term.there, u.same(m.term, o.term)), has)) })
		u.define(implies(has, o.term.there))
		u.add(c, member{o.term, has})
	}
	return given(and(defined, o.valid), and(o.there, u.deciders[key]))
}

// object is nil for an expression of another type.
func (u *unfolder) object(e *core.Expr, s *scope) *object {
	if e, s = u.resolve(e, s); e.Op == core.Variable {
		return s.find(e.Var).object
	}
	if e.Type.Kind != core.ObjectType {
		return nil
	}
	key := u.keyOf(e, s)
	if e.Op == core.Get || e.Op == core.Cast {
		switch o := u.object(e.Args[0], s); {
		case o == nil:
		case e.Op == core.Get:
			value := u.slot(o.term, e.Feature).pick("")
			return &object{value.term, key, u.named("reaches "+key, and(o.there, value.there)), o.there}
		default:
			there := u.named("reaches "+key, and(o.there, u.kind(o.term, e.Class)))
			return &object{o.term, key, there, and(o.valid, or(there, not(o.there)))}
		}
	}
	t := u.term(key, e.Type.Class, 1, u.flag(key))
	return &object{t, key, t.there, or(t.there, u.flag("valid "+key))}
}

// set returns a collection and where it is defined, or nil if it cannot be looked into.
func (u *unfolder) set(e *core.Expr, s *scope) (c *set, defined *core.Expr) {
	switch e, s = u.resolve(e, s); e.Op {
	case core.AllInstances:
		if e.Class != nil {
			return u.extent(e.Class), truth(true)
		}
	case core.Get:
		if o := u.object(e.Args[0], s); o != nil && e.Feature.Many() {
			return u.slot(o.term, e.Feature), o.there
		}
	case core.AsSet:
		if o := u.object(e.Args[0], s); o != nil {
			return u.single(o), o.valid
		}
	case core.Convert:
		if from := e.Args[0].Type.Kind; from == core.SetType || from == core.OrderedSetType {
			return u.set(e.Args[0], s)
		}
	case core.Select:
		if c, defined = u.set(e.Args[0], s); c != nil && c.pick != nil {
			key, test := u.keyOf(e, s), func(o *object) *core.Expr { return u.value(e.Args[1], bind(s, e.Var, o)) }
			total := u.decider("total "+key, c, func(o *object) *core.Expr { return not(undefined(test(o))) })
			return u.subset(key, c, test), and(defined, implies(positive(c.size), total))
		}
	}
	return nil, nil
}
