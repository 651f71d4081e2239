package alloy

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// field returns a feature as a relation, in one of the states.
func (t *translator) field(f *meta.Feature, after bool) expr {
	if f.Hidden {
		return t.field(f.Inverse, after).under("~", t.most(f.Target))
	}
	name, declared := t.fields[f]
	if !declared {
		return none() // no instance has it
	}
	if after && t.changing[f] {
		name += "'"
	}
	relation := named(name, min(max(f.Upper, 1), t.valuesOf(f).most))
	if t.changing[f] && f.Many() {
		relation.most = t.valuesOf(f).most // its upper bound is an invariant, which may break
	}
	if isWhole(f.Data) {
		relation.span = t.scope.rangeOf(f).span.hull(span{}) // Alloy reads no value as 0
	}
	return relation
}

func (t *translator) relations(features []*meta.Feature, after bool) expr {
	all := none()
	for _, f := range features {
		all = union(all, t.field(f, after))
	}
	return all
}

func (t *translator) get(object expr, f *meta.Feature, after bool) *value {
	of := core.FeatureType(f)
	values := object.join(t.field(f, after))
	switch {
	case of.Kind == core.AnyType || f.Data != nil && f.Data.Kind == meta.FeatureMap:
		refuse("%v may hold values of any type", f)
	case multiplicity(f) == "one" && !(after && t.breakable(f)):
		return t.single(of, values, truth(false))
	case !f.Many():
		return t.single(of, values, no(values))
	}
	v := setOf(of.Elem, values)
	if values.isNone() || !t.canList(f) {
		return v
	}
	list := func() expr {
		l := object.join(named(t.list(f), t.scope.places(f)))
		l.span = values.span
		return l
	}
	if f.Ordered {
		v.items.list = list
	}
	if repeats(f) {
		v.items.strands = func(yield func(strand) bool) {
			places := apply("inds", list())
			places.most = t.scope.places(f)
			b, i, release := t.bind("i", places)
			defer release()
			item := values.spelled(apply(list().text, i).text)
			item.most = 1
			yield(strand{[]binder{b}, truth(true), t.single(of.Elem, item, truth(false))})
		}
	}
	return v
}

// repeats reports whether a feature may hold a value twice.
func repeats(f *meta.Feature) bool { return f.Many() && !f.Unique && !f.Containment && !f.Hidden }

// canList reports whether a feature can have a sequence beside its set. Alloy numbers the tuples of
// a relation in 31 bits, which a sequence exceeds if it also changes, or if there are many integers.
func (t *translator) canList(f *meta.Feature) bool {
	return !f.Hidden && !t.changing[f] && t.scope.ceiling <= usualBits
}

// list returns the name of the sequence that holds the values of a feature in order.
func (t *translator) list(f *meta.Feature) string {
	if t.lists[f] == "" {
		t.lists[f] = t.declare(t.fields[f] + "List")
	}
	return t.lists[f]
}

func (t *translator) contents(after bool) expr {
	switch {
	case len(t.containments) == 0:
		return none()
	case after && slices.ContainsFunc(t.containments, func(f *meta.Feature) bool { return t.changing[f] }):
		return named(t.own.contents+"'", t.scope.size.Max)
	}
	return named(t.own.contents, t.scope.size.Max)
}

func (t *translator) container(object, containments expr) *value {
	holder := object.join(containments.under("~", 1))
	return t.single(core.Any, holder, no(holder))
}

func (t *translator) reached(x *core.Expr, objects expr) *value {
	objects.most = t.scope.size.Max
	return setOf(x.Type.Elem, objects)
}

func (t *translator) classTest(x *core.Expr, v *value) *value {
	tested, object := x.Args[0].Type, t.atomOf(v)
	if tested.IsCollection() {
		refuse("it asks for the class of a collection")
	}
	conforms := subset(object, t.instances(x.Class))
	switch {
	case disjoint(tested, core.ClassType(x.Class)):
		conforms = v.null
		if x.Op == core.Cast {
			return nullValue().unless(v.invalid, not(conforms))
		}
	case x.Op == core.IsType && tested.Kind == core.ObjectType && !x.Class.Is(tested.Class):
		conforms = truth(false)
	case x.Op == core.IsType:
		conforms = subset(object, t.directInstances(x.Class))
	case tested.Conforms(core.ClassType(x.Class)):
		conforms = truth(true)
	}
	switch {
	case x.Op == core.Cast:
		return v.unless(not(conforms))
	case x.Op == core.IsType || x.Variant == core.NullIsFalse:
		conforms = and(not(v.null), conforms)
	}
	return boolean(conforms).needing(0, v)
}

// sameClass translates an equation between the class of an object and another, or a named class.
func (t *translator) sameClass(a, b *core.Expr, in *env) *value {
	if a.Name != "oclType" {
		a, b = b, a
	}
	named, _ := b.Value.(*core.Type)
	if a.Args[0].Type.Kind != core.ObjectType || (named == nil || named.Class == nil) && (b.Name != "oclType" || b.Args[0].Type.Kind != core.ObjectType) {
		return nil
	}
	one := t.translate(a.Args[0], in)
	if named != nil {
		return boolean(and(not(one.null), subset(one.atom, t.directInstances(named.Class)))).needing(0, one)
	}
	other := t.translate(b.Args[0], in)
	var cases []*formula
	for _, c := range a.Args[0].Type.Class.Concrete {
		if c.Is(b.Args[0].Type.Class) && t.sigs[c] != nil {
			cases = append(cases, subset(union(one.atom, other.atom), t.directInstances(c)))
		}
	}
	return boolean(either(or(one.null, other.null), and(one.null, other.null), or(cases...))).needing(0, one, other)
}
