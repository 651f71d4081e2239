package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// An object is a place for one, which a model may leave empty.
type object struct {
	index   int
	exists  lit
	classes []*meta.Class // that it may have
	has     []lit         // by classes; exactly one holds if it exists
	value   *value
	// Neighbours with the same group, other than 0, are interchangeable.
	group int
	// origin is what it is in the partial model, or in the model whose neighbourhood is free.
	origin model.Object
	fixed  bool // outside that neighbourhood
	extra  bool // one of a crowd, which no single variable needs to tell from the others
	unborn bool // it only stands for a variable
	first  lit  // it is the first root; only if some condition is about that
	kinds  map[*meta.Class]lit
}

// among is true where the object exists and has an accepted class.
func (e *encoder) among(o *object, accept func(*meta.Class) bool) lit {
	var lits []lit
	for i, c := range o.classes {
		if accept(c) {
			lits = append(lits, o.has[i])
		}
	}
	if len(lits) > 0 && len(lits) == len(o.classes) {
		return o.exists
	}
	return e.Or(lits...)
}

// is is true where the object is an instance of the class.
func (e *encoder) is(o *object, class *meta.Class) lit {
	if len(o.classes) == 1 {
		return e.And(o.exists, always.Is(o.classes[0].Is(class)))
	}
	l, ok := o.kinds[class]
	if !ok {
		l = e.among(o, func(c *meta.Class) bool { return c.Is(class) })
		o.kinds[class] = l
	}
	return l
}

func (e *encoder) addObject(classes []*meta.Class, exists lit, group int) *object {
	e.spend(1 + len(classes))
	o := &object{index: len(e.objects), exists: exists, group: group}
	o.classes = slices.DeleteFunc(slices.Clone(classes), func(c *meta.Class) bool { return !e.IsAlive(c) })
	o.value = &value{kind: objectKind, options: []option{{o.index, always}}}
	if o.has = []lit{exists}; len(o.classes) != 1 {
		o.has, o.kinds = e.oneOf(len(o.classes), exists), map[*meta.Class]lit{}
	}
	e.objects = append(e.objects, o)
	return o
}

// oneOf returns n variables, of which one is true where the condition holds, and none elsewhere.
func (e *encoder) oneOf(n int, condition lit) []lit {
	lits := make([]lit, n)
	for i := range lits {
		lits[i] = e.Input()
		e.Require(lits[i].Not(), condition)
	}
	e.Require(append(slices.Clone(lits), condition.Not())...)
	e.Require(e.AtLeast(2, lits).Not())
	return lits
}

// base returns the model that has the origins of objects, or nil.
func (e *encoder) base() *model.Model {
	if e.Free != nil {
		return e.Like
	}
	return e.seed
}

// populate makes the objects: those given, those that the counts demand, and then any others.
func (e *encoder) populate() {
	if e.Scene != nil {
		e.castPlaces()
		return
	}
	if e.Alone != nil {
		e.addObject([]*meta.Class{e.Alone}, always, 0)
		return
	}
	if base := e.base(); base != nil {
		for origin := range base.Objects() {
			classes := []*meta.Class{base.Class(origin)}
			if e.Free == nil && e.Bounds.OpenSeed {
				classes = classes[0].Concrete
			}
			o := e.addObject(classes, always, 0)
			o.origin, o.fixed = origin, e.Free != nil && !slices.Contains(e.Free, origin)
		}
	}
	if e.Free != nil {
		return
	}
	if e.Query.Size.Max > e.Gates/10 {
		panic(TooLarge)
	}
	others, group := e.addCounted(), len(e.Bounds.Counts)+1
	if e.addLimited(others, group) {
		e.Require(e.Between(e.Query.Size.Min, e.Query.Size.Max, e.each(func(o *object) lit { return o.exists })))
		return
	}
	for len(others) > 0 && len(e.objects) < e.Query.Size.Max {
		exists := always
		if len(e.objects) >= e.Query.Size.Min {
			exists = e.Input()
		}
		if n := len(e.objects); n > 0 {
			e.Require(exists.Not(), e.objects[n-1].exists)
		}
		e.addObject(others, exists, group)
	}
	if n := len(e.objects); n < e.Query.Size.Min || n > e.Query.Size.Max {
		e.Require()
	}
}

// addCounted makes objects for the counts, the narrowest first, and returns the classes that can
// have more. It passes over a count that the objects so far may or may not contribute to.
func (e *encoder) addCounted() (others []*meta.Class) {
	others = slices.Clone(e.Alive)
	counts := slices.Clone(e.Bounds.Counts)
	slices.SortStableFunc(counts, func(a, b count.ClassCount) int { return len(a.Class.Concrete) - len(b.Class.Concrete) })
	for i, c := range counts {
		inside := func(class *meta.Class) bool { return class.Is(c.Class) }
		outside := func(class *meta.Class) bool { return !inside(class) }
		have, nested := 0, e.Heeds(c.Reason())
		for _, o := range e.objects {
			if slices.ContainsFunc(o.classes, inside) {
				have, nested = have+1, nested && !slices.ContainsFunc(o.classes, outside)
			}
		}
		for classes := slices.DeleteFunc(slices.Clone(others), outside); nested && have < c.Min; have++ {
			e.addObject(classes, always, i+1)
		}
		if nested && have >= c.Max {
			others = slices.DeleteFunc(others, inside)
		}
	}
	return others
}

// addLimited makes a place for each further object that the counts allow, if they limit all the classes
// and that takes few more places than the size does. A place that is for some classes only has far
// fewer links than one that is for any. It reports whether it did.
func (e *encoder) addLimited(classes []*meta.Class, group int) bool {
	type family struct {
		classes []*meta.Class
		places  int
	}
	var families []family
	room, places := e.Query.Size.Max-len(e.objects), 0
	for _, c := range e.Bounds.Counts {
		inside := func(class *meta.Class) bool { return class.Is(c.Class) }
		outside := func(class *meta.Class) bool { return !inside(class) }
		if c.Max == meta.Unbounded || !e.Heeds(c.Reason()) || !slices.ContainsFunc(classes, inside) {
			continue
		}
		f := family{slices.DeleteFunc(slices.Clone(classes), outside), c.Max}
		for _, o := range e.objects {
			if !slices.ContainsFunc(o.classes, outside) {
				f.places--
			}
		}
		f.places = max(min(f.places, room), 0)
		families, places, classes = append(families, f), places+f.places, slices.DeleteFunc(slices.Clone(classes), inside)
	}
	if len(families) < 2 || len(classes) > 0 || places > 2*room {
		return false
	}
	for i, f := range families {
		for previous := always; f.places > 0; f.places-- {
			exists := e.Input()
			e.Require(exists.Not(), previous)
			previous = e.addObject(f.classes, exists, group+i).exists
		}
	}
	return true
}

func (e *encoder) each(test func(*object) lit) []lit {
	lits := make([]lit, len(e.objects))
	for i, o := range e.objects {
		lits[i] = test(o)
	}
	return lits
}

func (e *encoder) requireBounds() {
	s := e.state
	for _, c := range e.Bounds.Counts {
		if e.Heeds(c.Reason()) {
			e.require(c.Reason(), e.Between(c.Min, c.Max, e.each(func(o *object) lit { return e.is(o, c.Class) })))
		}
	}
	if r := e.Bounds.Roots; r != nil && e.Heeds(count.RootsReason(*r)) {
		e.require(count.RootsReason(*r), e.Between(r.Min, r.Max, s.isRoot))
	}
	for _, o := range e.objects {
		if !e.Excused[o.origin] {
			e.Require(s.isRoot[o.index].Not(), e.among(o, func(c *meta.Class) bool { return slices.Contains(e.Roots, c) }))
		}
	}
	e.Require(e.each(func(o *object) lit { return e.And(s.isRoot[o.index], e.among(o, e.CanBeFirstRoot)) })...)
	if len(e.Bounds.Where) > 0 {
		e.chooseFirstRoot()
	}
	for _, condition := range e.conditions() {
		for _, o := range e.objects {
			e.requireOf(count.WhereReason(condition), condition, o, o.first)
		}
	}
}

// chooseFirstRoot follows the order of the objects that are given. Any new one can be made first.
func (e *encoder) chooseFirstRoot() {
	earlier := never
	for _, o := range e.objects {
		can := e.And(e.is(o, e.Bounds.Where[0].Context), e.among(o, e.CanBeFirstRoot))
		if o.first = e.And(e.state.isRoot[o.index], earlier.Not()); o.origin == model.None {
			o.first = e.And(o.first, can, e.Input())
		}
		e.Require(o.first.Not(), e.is(o, e.Bounds.Where[0].Context))
		earlier = e.Or(earlier, o.first)
	}
	e.Require(earlier)
}

// breakSymmetry demands that swapping two interchangeable neighbours makes no model greater, as a
// word of its classes and links. The greatest of any set of isomorphic models passes.
func (e *encoder) breakSymmetry() {
	const mostLinks = 40
	for i := 1; i < len(e.objects); i++ {
		a, b := e.objects[i-1], e.objects[i]
		if a.group == 0 || a.group != b.group {
			continue
		}
		mine, swapped := append([]lit{a.exists}, a.has...), append([]lit{b.exists}, b.has...)
		limit := len(mine) + mostLinks
		for from, to := range e.state.swappedLinks(a, b) {
			if mine, swapped = append(mine, from), append(swapped, to); len(mine) == limit {
				break
			}
		}
		tied := always
		for j := range mine {
			e.Require(tied.Not(), mine[j], swapped[j].Not())
			tied = e.And(tied, e.Or(mine[j].Not(), swapped[j]))
		}
	}
}
