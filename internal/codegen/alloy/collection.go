package alloy

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// asSet drops the repeats of a collection.
func (t *translator) asSet(c *collection) *collection {
	switch {
	case c.strands == nil:
		return c
	case c.set.text != "":
		return &collection{elem: c.elem, set: c.set, hasNull: truth(false)}
	}
	var parts []expr
	var nulls results
	for s := range c.strands {
		parts, nulls = append(parts, t.image(c.elem, s)), append(nulls, s)
	}
	set := union(parts...)
	if c.elem.Kind == core.ObjectType {
		set.most = min(set.most, t.most(c.elem.Class))
	}
	return &collection{elem: c.elem, set: set, hasNull: nulls.some(whereNull)}
}

// image returns the elements of a strand: by joins where it only navigates, and else by a comprehension.
func (t *translator) image(elem *core.Type, s strand) expr {
	set, guard, binders := t.atomOf(s.elem), s.guard, s.binders
	for ; len(binders) > 0 && !set.isNone(); binders = binders[:len(binders)-1] {
		b := binders[len(binders)-1]
		path, navigates := pathFrom(b.name, set)
		if !navigates {
			break
		}
		from := filter(b, guard)
		if guard = truth(true); path == "" {
			set = from
		} else {
			set = from.join(set.spelled(path))
		}
	}
	if len(binders) == 0 || set.isNone() {
		return choose(guard, set, none())
	}
	y, item, release := t.bind("", t.atomsOf(elem))
	defer release()
	y.domain.most, y.domain.span = set.most, set.span
	for _, b := range binders {
		y.domain.most = product(y.domain.most, b.domain.most)
	}
	return filter(y, results{{binders, guard, s.elem}}.some(func(*value) *formula { return subset(item, set) }))
}

// pathFrom returns the joins, if any, by which an expression leads on from a variable.
func pathFrom(name string, e expr) (path string, navigates bool) {
	if e.text == name {
		return "", true
	}
	path, navigates = strings.CutPrefix(e.text, name+".")
	return path, navigates && !e.loose && !mentions(path, name) && !strings.Contains(path, "[")
}

func (t *translator) literal(x *core.Expr, items []*value) *value {
	c := &collection{elem: x.Type.Elem, strands: func(yield func(strand) bool) {
		for _, item := range items {
			if !yield(strand{guard: truth(true), elem: item.element()}) {
				return
			}
		}
	}}
	if x.Type.Kind.IsUnique() || len(items) < 2 {
		c = t.asSet(c)
	}
	return collected(c).needing(0, items...)
}

func (t *translator) convert(to *core.Type, from *core.Type, c *collection) *value {
	converted := *c
	if to.Kind.IsUnique() {
		converted = *t.asSet(c)
	}
	if !to.Kind.IsOrdered() || !from.Kind.IsOrdered() {
		converted.list = nil
	}
	return collected(&converted)
}

func (t *translator) unite(of *core.Type, a, b *collection) *value {
	if !of.Kind.IsUnique() {
		return collected(&collection{elem: of.Elem, strands: chain(t.strands(a, ""), t.strands(b, ""))})
	}
	a, b = t.asSet(a), t.asSet(b)
	return collected(&collection{elem: of.Elem, set: union(a.set, b.set), hasNull: or(a.hasNull, b.hasNull)})
}

func (t *translator) includes(c *collection, item *value, of *core.Type) *formula {
	if c.strands != nil && isNumber(c.elem) {
		return t.each(c, "", itself).some(func(v *value) *formula { return t.same(v, item) })
	}
	c = t.asSet(c)
	if c.set.isNone() || disjoint(c.elem, of) {
		return and(item.null, c.hasNull)
	}
	return either(item.null, c.hasNull, subset(t.atomOf(item), c.set))
}

// disjoint reports whether two types have only null in common. Alloy warns of comparing such.
func disjoint(a, b *core.Type) bool {
	if a.Kind == core.ObjectType && b.Kind == core.ObjectType {
		return !a.Class.Overlaps(b.Class)
	}
	return !a.Conforms(b) && !b.Conforms(a)
}

// same compares two single values that are not invalid.
func (t *translator) same(a, b *value) *formula {
	switch {
	case a.null.isTrue():
		return b.null
	case b.null.isTrue():
		return a.null
	case a.atom.text == "" || b.atom.text == "":
		if isTruth := func(v *value) bool { return !v.yes.isFalse() || !v.no.isFalse() }; isTruth(a) && isTruth(b) {
			return or(and(a.yes, b.yes), and(a.no, b.no), and(a.null, b.null))
		}
	}
	return equal(t.atomOf(a), t.atomOf(b))
}

func (t *translator) isEmpty(c *collection) *formula {
	if c.strands != nil && c.set.text == "" {
		return not(t.each(c, "", itself).some(func(*value) *formula { return truth(true) }))
	}
	c = t.asSet(c)
	return and(no(c.set), not(c.hasNull))
}

func (t *translator) size(c *collection) expr {
	return t.total(t.each(c, "", itself), func(*value) expr { return integer(1) })
}

func (t *translator) count(c *collection, item *value) expr {
	return t.total(t.each(c, "", itself), func(v *value) expr { return choose(t.same(v, item), integer(1), integer(0)) })
}

// total adds up a weight of each element.
func (t *translator) total(elements results, weight func(*value) expr) expr {
	all := integer(0)
	for _, s := range elements {
		part, guard := weight(s.elem), s.guard
		if part.isNone() {
			continue
		}
		for _, b := range slices.Backward(s.binders) {
			if b.domain, guard = filter(b, guard), truth(true); part.text == "1" {
				part = t.cardinality(b.domain)
			} else {
				part = t.sum(b, part)
			}
		}
		all = t.arithmetic(core.Add, all, choose(guard, part, integer(0)))
	}
	return all
}

func (t *translator) equalCollections(x *core.Expr, a, b *collection) *formula {
	left, right := x.Args[0].Type, x.Args[1].Type
	switch {
	case left.Kind == core.CollectionType || right.Kind == core.CollectionType:
		refuse("it compares a Collection, whose kind is known only at run time")
	case left.Kind != right.Kind:
		return truth(false)
	case left.Kind.IsOrdered() && a.list != nil && b.list != nil:
		return equal(a.list(), b.list())
	case left.Kind.IsOrdered():
		t.approximate("it compares ordered collections without their order")
	}
	return t.sameElements(a, b)
}

func (t *translator) sameElements(a, b *collection) *formula {
	if a.strands == nil && b.strands == nil {
		return and(equal(a.set, b.set), either(a.hasNull, b.hasNull, not(b.hasNull)))
	}
	both := t.unite(&core.Type{Kind: core.SetType, Elem: core.Common(a.elem, b.elem)}, a, b)
	return t.each(both.items, "", func(v *value) *value { return boolean(equal(t.count(a, v), t.count(b, v))) }).all(whereTrue)
}

// onCollection translates the library's operations on a collection.
func (t *translator) onCollection(x *core.Expr, args []*value) *value {
	c, last := args[0].items, args[len(args)-1]
	switch x.Name {
	case "count":
		return defined(t.count(c, last)).needing(1, args...)
	case "flatten":
		return args[0].needing(1, args...)
	case "max", "min":
		if c = t.asSet(c); isNumber(c.elem) {
			extreme := c.set.spelled(apply(x.Name, c.set).text)
			extreme.most = 1
			return defined(extreme).unless(no(c.set), c.hasNull).needing(1, args...)
		}
	case "symmetricDifference":
		a, b := t.asSet(c), t.asSet(last.items)
		set := union(a.set.without(b.set), b.set.without(a.set))
		return collected(&collection{elem: x.Type.Elem, set: set, hasNull: either(a.hasNull, not(b.hasNull), b.hasNull)}).needing(2, args...)
	case "reverse":
		return t.convert(core.Void, core.Void, c).needing(1, args...)
	case "append", "prepend":
		return t.unite(x.Type, c, t.literal(x, args[1:]).items).needing(1, args...)
	case "appendAll", "prependAll":
		return t.unite(x.Type, c, last.items).needing(2, args...)
	case "first", "last", "at", "indexOf":
		return t.positional(x, args)
	}
	return unknownOperation(x)
}

func (t *translator) positional(x *core.Expr, args []*value) *value {
	c, last := args[0].items, args[len(args)-1]
	if c.list == nil {
		return t.ranked(x, c, last).needing(1, args...)
	}
	list := c.list()
	place := func(atom expr) *value {
		atom.most, atom.span = 1, list.span
		return t.single(x.Type, atom, truth(false)).unless(no(atom))
	}
	switch x.Name {
	case "at":
		return place(apply(list.text, t.arithmetic(core.Subtract, last.atom, integer(1)))).needing(2, args...)
	case "indexOf":
		index := apply("idxOf", list, t.atomOf(last))
		index.span = span{0, list.most}
		return defined(t.arithmetic(core.Add, index, integer(1))).unless(no(index)).needing(1, args...)
	}
	return place(apply(x.Name, list)).needing(1, args...)
}

// ranked stands for a position where the order is not modelled. Only the ends of a bag are those of its set.
func (t *translator) ranked(x *core.Expr, c *collection, arg *value) *value {
	isEnd, mayRepeat := x.Name == "first" || x.Name == "last" || x.Name == "at" && arg.atom.text == "1", c.strands != nil
	if c = t.asSet(c); !isEnd && mayRepeat || c.elem.Kind != core.ObjectType || !c.hasNull.isFalse() {
		refuse("%s needs the order of a collection, which is modelled only for a feature that no operation changes", x.Name)
	}
	t.approximate("it takes several objects in an arbitrary order")
	later := named(t.ranking(), 0)
	place := func(item expr) expr {
		return t.arithmetic(core.Add, t.cardinality(c.set.within(later.join(item))), integer(1))
	}
	var chosen expr
	switch {
	case x.Name == "indexOf":
		return defined(place(t.atomOf(arg))).unless(not(t.includes(c, arg, x.Args[1].Type)))
	case x.Name == "last":
		chosen = c.set.without(c.set.join(later.under("~", 0)))
	case isEnd:
		chosen = c.set.without(c.set.join(later))
	default:
		b, item, release := t.bind("", c.set)
		defer release()
		chosen = filter(b, equal(place(item), arg.atom))
		chosen.most = 1
		return defined(chosen).unless(no(chosen))
	}
	chosen.most = 1
	return defined(chosen).unless(no(c.set))
}
