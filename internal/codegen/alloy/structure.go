package alloy

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// structure states what the metamodel demands beyond the declarations.
func (t *translator) structure() section {
	s := section{title: "Structure"}
	var empty, opposites, bounds, keys, lists block
	for _, c := range t.classes {
		if own := t.sigs[c]; own.union && t.members(c).isNone() || !own.union && c.Abstract && t.children(c).isNone() {
			empty.require(no(t.instances(c)))
		}
	}
	if len(t.classes) == 0 {
		empty.require(no(t.instances(t.Spec.Meta.Object)))
	}
	for _, f := range t.features {
		if other := f.Opposite; other != nil && other.ID >= f.ID && t.fields[other] != "" {
			opposites.require(t.always(f, equal(t.field(f, false), t.field(other, false).under("~", 0))))
		}
		if !t.changing[f] {
			t.boundsOf(&bounds, f)
		}
		t.keysOf(&keys, f)
		t.leaveOutFacets(f)
	}
	t.identifiers(&keys)
	for _, f := range t.features {
		t.listOf(&lists, f)
	}
	s.addBlock("fact "+t.declare("noInstances"), empty)
	s.addBlock("fact "+t.declare("opposites"), opposites)
	s.addBlock("fact "+t.declare("multiplicities"), bounds)
	s.addBlock("fact "+t.declare("keys"), keys)
	s.addBlock("fact "+t.declare("lists"), lists)
	t.tree(&s)
	t.totalOrder(&s)
	return s
}

// always makes a formula about a feature hold in both states.
func (t *translator) always(f *meta.Feature, holds *formula) *formula {
	if !t.changing[f] || holds.isTrue() {
		return holds
	}
	return temporal("always", holds)
}

func temporal(operator string, f *formula) *formula {
	text := operator + " " + f.operand()
	return atomic(text, "not "+text)
}

// boundsOf states what the declaration of a field cannot.
func (t *translator) boundsOf(into *block, f *meta.Feature) {
	lower, upper := contract.Bounds(f)
	t.state(into, "the multiplicity of "+f.String(), f.Pos, func() *formula {
		owner, self, release := t.bind("self", t.instances(f.Owner))
		defer release()
		values, holds := self.join(t.field(f, false)), truth(true)
		if lower == 1 && t.breakable(f) {
			holds = some(values)
		}
		if lower <= 1 && (!f.Many() || upper == meta.Unbounded) {
			return forAll(owner, holds)
		}
		values.most = t.valuesOf(f).most
		size := t.cardinality(values)
		if repeats(f) && t.canList(f) && (lower > 1 || t.lists[f] != "") {
			size = t.cardinality(self.join(named(t.list(f), t.listScope())))
		}
		if lower > 1 {
			t.noteSize(lower, size)
			holds = atMost(t.number(int64(lower)), size)
		}
		if t.changing[f] && upper != meta.Unbounded && t.scope.holds(int64(upper)) {
			t.noteSize(upper+1, size)
		}
		switch {
		case upper == meta.Unbounded:
		case t.scope.holds(int64(upper)) || upper < size.span.high:
			holds = and(holds, atMost(size, t.number(int64(upper))))
		default:
			t.approximate("its upper bound of %d lies beyond the scope", upper)
		}
		return forAll(owner, holds)
	})
}

func (t *translator) listOf(into *block, f *meta.Feature) {
	if t.lists[f] == "" {
		return
	}
	owner, self, release := t.bind("self", t.instances(f.Owner))
	defer release()
	list := self.join(named(t.lists[f], 0))
	holds := equal(apply("elems", list), self.join(t.field(f, false)))
	if !repeats(f) {
		holds = and(holds, not(call("hasDups", list)))
	}
	into.require(forAll(owner, holds))
}

func (t *translator) keysOf(into *block, f *meta.Feature) {
	if f.Target == nil || !f.Many() {
		return
	}
	keys := f.DistinctBy()
	if len(keys) == 0 {
		return
	}
	owner, self, release := t.bind("self", t.instances(f.Owner))
	defer release()
	first, a, _ := t.bind("a", self.join(t.field(f, false)))
	second, b, _ := t.bind("b", first.domain.without(a))
	apart := truth(false)
	for _, key := range keys {
		apart = or(apart, not(equal(a.join(t.field(key, false)), b.join(t.field(key, false)))))
	}
	into.require(forAll(owner, forAll(first, forAll(second, apart))))
}

// identifiers follows EMF: only the first ID of a class counts, it is unique across classes, and one
// that equals its default is unset.
func (t *translator) identifiers(into *block) {
	var sorts []string
	pairs := map[string]expr{}
	for _, f := range t.features {
		holders := t.identified(f)
		if holders.isNone() {
			continue
		}
		t.state(into, "the uniqueness of the ID "+f.String(), f.Pos, func() *formula {
			all, ids := t.valuesOf(f), t.field(f, false)
			if holders.text != t.instances(f.Owner).text {
				ids = ids.within(arrow(holders, all))
			}
			if f.HasDefault && !f.Unsettable {
				ids = ids.without(arrow(holders, t.defaultOf(f)))
			}
			if !slices.Contains(sorts, all.text) {
				sorts, pairs[all.text] = append(sorts, all.text), none()
			}
			pairs[all.text] = union(pairs[all.text], ids)
			return truth(true)
		})
	}
	for _, sort := range sorts {
		b, id, release := t.bind("v", named(sort, 0))
		into.require(forAll(b, has("lone", pairs[sort].join(id))))
		release()
	}
}

// identified returns the objects whose ID a feature is.
func (t *translator) identified(f *meta.Feature) expr {
	if !f.IsID || f.Data == nil || f.Many() {
		return none()
	}
	holders := t.instances(f.Owner)
	for _, c := range f.Owner.Concrete {
		if c.Features[slices.IndexFunc(c.Features, func(f *meta.Feature) bool { return f.IsID })] != f {
			holders = holders.without(t.directInstances(c))
		}
	}
	return holders
}

func arrow(from, to expr) expr {
	if from.isNone() || to.isNone() {
		return none()
	}
	return none().spelled("(" + from.tight() + " -> " + to.tight() + ")")
}

func (t *translator) leaveOutFacets(f *meta.Feature) {
	if f.Data == nil {
		return
	}
	if f.Data.Kind == meta.Int && (f.Data.Min > int64(t.scope.window) || f.Data.Max < int64(-t.scope.window)) {
		t.remark(Remark{true, "the range of " + f.String(), "it lies beyond the integers", f.Pos})
	}
	for from := f.Data; from != nil && from.Facets != nil; from = from.Facets.Base {
		facets := from.Facets
		if f.Data.Kind != meta.Int || len(facets.Enumeration)+len(facets.Patterns)+len(facets.Members)+facets.TotalDigits > 0 {
			t.remark(Remark{true, "the restriction of the type " + f.Data.Name, "it rests on how values are spelled", f.Data.Pos})
		}
	}
}

// tree states that containments form trees.
func (t *translator) tree(s *section) {
	objects := t.instances(t.Spec.Meta.Object)
	roots := objects.without(objects.join(t.contents(false)))
	if len(t.containments) > 0 {
		s.add(block{t.relations(t.containments, false).text}.after("fun " + t.own.contents + ": " + objects.text + " -> " + objects.text))
	}
	s.add(block{roots.text}.after("fun " + t.own.roots + ": set " + objects.text))
	if len(t.containments) == 0 {
		return
	}
	contents := t.contents(false)
	b, o, release := t.bind("o", objects)
	defer release()
	holds := has("lone", contents.join(o))
	if mayNest(t.containments) {
		holds = and(holds, not(subset(o, o.join(contents.under("^", 0)))))
	}
	holds = forAll(b, holds)
	var lines block
	if slices.ContainsFunc(t.containments, func(f *meta.Feature) bool { return t.changing[f] }) {
		holds = temporal("always", holds)
	}
	lines.require(holds)
	for i, f := range t.containments {
		var rivals []*meta.Feature
		changing := f
		for _, g := range t.containments[:i] {
			if f.Owner.Overlaps(g.Owner) && f.Target.Overlaps(g.Target) {
				if rivals = append(rivals, g); t.changing[g] {
					changing = g
				}
			}
		}
		lines.require(t.always(changing, no(t.field(f, false).within(t.relations(rivals, false)))))
	}
	s.addBlock("fact "+t.declare("containment"), lines)
}

// mayNest reports whether the types of some containments let them form a cycle. If not, Alloy is spared a closure.
func mayNest(containments []*meta.Feature) bool {
	for {
		leading := slices.DeleteFunc(slices.Clone(containments), func(f *meta.Feature) bool {
			return !slices.ContainsFunc(containments, func(next *meta.Feature) bool { return next.Owner.Overlaps(f.Target) })
		})
		if len(leading) == len(containments) {
			return len(leading) > 0
		}
		containments = leading
	}
}

func (t *translator) totalOrder(s *section) {
	if t.rankingName == "" {
		return
	}
	objects, later := t.instances(t.Spec.Meta.Object), named(t.rankingName, 0)
	b, o, release := t.bind("o", objects)
	defer release()
	var lines block
	lines.require(forAll(b, equal(union(o.join(later), later.join(o)), objects.without(o))))
	lines.require(no(named("iden", 0).within(later.under("^", 0))))
	s.addBlock("fact "+t.declare("totalOrder"), lines)
}
