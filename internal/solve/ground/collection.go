package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// collection is invalid where an item is. The items of a unique shape must be distinct already.
func (e *encoder) collection(shape core.TypeKind, items []item) *value {
	e.spend(1 + len(items))
	if slices.ContainsFunc(items, func(it item) bool { return it.value.kind == collectionKind }) {
		return e.gap("nested collections")
	}
	items = slices.DeleteFunc(slices.Clone(items), func(it item) bool { return it.when == never })
	return &value{status: e.spoilt(items), kind: collectionKind, shape: shape, items: items, inOrder: len(items) < 2}
}

// spoilt is the status of a result that needs no item to be invalid.
func (e *encoder) spoilt(items []item) status {
	return e.failing([]lit{e.some(items, func(v *value) lit { return v.invalid })}, []lit{e.some(items, func(v *value) lit { return v.vague })})
}

// gather makes a collection of any items, which are in the evaluator's order or not.
func (e *encoder) gather(shape core.TypeKind, items []item, inOrder bool) *value {
	c := e.collection(shape, items)
	c.inOrder = c.inOrder || inOrder
	switch {
	case !shape.IsUnique() || len(c.items) < 2:
	case ofObjects(c.items) && !fewButOpen(c.items):
		c.items, c.inOrder = e.byObject(c.items), false
	default:
		c.inOrder = c.inOrder && !ofObjects(c.items)
		for i, it := range slices.Backward(c.items) {
			c.items[i].when = e.And(it.when, e.includes(c.items[:i], it.value).Not())
		}
	}
	return c
}

// fewButOpen holds of a handful of items that may each be one of more objects. To count those by object
// would leave SAT to find out, pigeon by pigeon, that three items are never four objects.
func fewButOpen(items []item) bool {
	const handful = 8
	return len(items) <= handful && slices.ContainsFunc(items, func(it item) bool { return len(it.value.options) > len(items) })
}

func ofObjects(items []item) bool {
	return !slices.ContainsFunc(items, func(it item) bool { return it.value.kind != objectKind && it.value.kind != noKind })
}

// byObject returns one item for each object among the items, and one for null.
func (e *encoder) byObject(items []item) (distinct []item) {
	for _, o := range e.options(items) {
		distinct = append(distinct, item{o.when, e.objects[o.id].value})
	}
	if null := e.holdsNull(&value{items: items}); null != never {
		distinct = append(distinct, item{null, e.null})
	}
	return distinct
}

func (e *encoder) holdsNull(c *value) lit {
	return e.some(c.items, func(v *value) lit { return v.null })
}

func (e *encoder) appendIf(dst []item, condition lit, items []item) []item {
	e.spend(len(items))
	for _, it := range items {
		if when := e.And(condition, it.when); when != never {
			dst = append(dst, item{when, it.value})
		}
	}
	return dst
}

// appendFlat appends the items of a collection, or else the value itself.
func (e *encoder) appendFlat(dst []item, it item) []item {
	v := it.value
	if v.kind != collectionKind {
		return append(dst, it)
	}
	defined := e.defined(v.status)
	dst = e.appendIf(dst, e.And(it.when, defined), v.items)
	return e.appendIf(dst, it.when, []item{{defined.Not(), &value{status: v.status}}})
}

func (e *encoder) includes(items []item, sought *value) lit {
	return e.some(items, func(v *value) lit { return e.same(v, sought) })
}

// matches tells for each item whether it is there and is the one sought.
func (e *encoder) matches(items []item, sought *value) []lit {
	lits := make([]lit, len(items))
	for i, it := range items {
		lits[i] = e.And(it.when, e.same(it.value, sought))
	}
	return lits
}

func (e *encoder) convert(c *value, shape core.TypeKind) *value {
	if shape == core.CollectionType {
		return c
	}
	if shape.IsUnique() && !c.shape.IsUnique() {
		return e.gather(shape, c.items, c.inOrder)
	}
	return &value{kind: collectionKind, shape: shape, items: c.items, inOrder: c.inOrder}
}

func (e *encoder) union(x *core.Expr, a, b *value) *value {
	if x.Type.Kind == core.CollectionType {
		return e.gap("the union of collections of no stated kind")
	}
	return e.gather(x.Type.Kind, slices.Concat(a.items, b.items), a.inOrder && b.inOrder)
}

// orderMatters is true where the collection may have another order than that of its items.
func (e *encoder) orderMatters(c *value) lit {
	if c.inOrder {
		return never
	}
	return e.And(e.defined(c.status), e.AtLeast(2, presence(c.items)))
}

// positions returns the place of each item, from 1, where it is there.
func (e *encoder) positions(items []item) []logic.Word {
	places, next := make([]logic.Word, len(items)), logic.Constant(1)
	for i, it := range items {
		places[i], next = next, e.Add(next, e.Count([]lit{it.when}))
	}
	return places
}

// equalCollections compares two collections, where both are defined.
func (e *encoder) equalCollections(a, b *value) *value {
	if a.shape != b.shape {
		return e.constant(false)
	}
	var agree []lit
	for _, it := range e.gather(core.SetType, slices.Concat(a.items, b.items), false).items {
		inA, inB := e.matches(a.items, it.value), e.matches(b.items, it.value)
		equal := e.Xor(e.Or(inA...), e.Or(inB...)).Not()
		if !a.shape.IsUnique() {
			equal = e.Equal(e.Count(inA), e.Count(inB))
		}
		agree = append(agree, e.Or(it.when.Not(), equal))
	}
	sameItems := e.And(agree...)
	if !a.shape.IsOrdered() {
		return e.boolean(status{}, sameItems)
	}
	placesA, placesB := e.positions(a.items), e.positions(b.items)
	for i, x := range a.items {
		for j, y := range b.items {
			agree = append(agree, e.And(x.when, y.when, e.Equal(placesA[i], placesB[j]), e.same(x.value, y.value).Not()).Not())
		}
	}
	return e.guess(e.And(sameItems, e.Or(e.orderMatters(a), e.orderMatters(b))), e.boolean(status{}, e.And(agree...)))
}

// firstOf tells for each literal whether it is the first that holds.
func (e *encoder) firstOf(lits []lit) []lit {
	first, earlier := make([]lit, len(lits)), never
	for i, l := range lits {
		first[i], earlier = e.And(l, earlier.Not()), e.Or(earlier, l)
	}
	return first
}

// positional gives their meaning to first, last, at and indexOf.
func (e *encoder) positional(name string, c, argument *value) *value {
	cases := slices.Clone(c.items)
	if name == "last" {
		slices.Reverse(cases)
	}
	guards := presence(cases)
	switch name {
	case "at":
		for i, place := range e.positions(cases) {
			guards[i] = e.And(guards[i], e.Equal(place, e.wordOf(argument)))
		}
	case "indexOf":
		guards = e.matches(cases, argument)
		for i, place := range e.positions(cases) {
			cases[i].value = number(place)
		}
	}
	for i, guard := range e.firstOf(guards) {
		cases[i].when = guard
	}
	return e.unless(status{invalid: e.Or(guards...).Not()}, e.guess(e.orderMatters(c), e.choose(cases)))
}

// paired returns the items of a that pair off with one of b, or else those that do not.
func (e *encoder) paired(a, b *value, wanted bool) []item {
	items := slices.Clone(a.items)
	for i, it := range a.items {
		left := e.Less(e.Count(e.matches(a.items[:i], it.value)), e.Count(e.matches(b.items, it.value)))
		items[i].when = e.And(it.when, left.Is(wanted))
	}
	return items
}

func (e *encoder) integerRange(first, last *value) *value {
	const longest = 1000
	from, fromOK := e.fixed(first)
	to, toOK := e.fixed(last)
	if last.counted {
		to, toOK = len(last.tally), true
	}
	if !fromOK || !toOK || to-from > longest {
		return e.gap("a range of integers that is long or has open ends")
	}
	var items []item
	for n := from; n <= to; n++ {
		v := e.constant(int64(n))
		items = append(items, item{e.below(last, v).Not(), v})
	}
	return e.gather(core.SequenceType, items, true)
}
