package ground

import (
	"iter"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A state holds the links and the attribute values of all objects.
type state struct {
	facts      *count.Analysis
	references []*meta.Feature // one end of each, those that are read first
	links      [][][]link      // by feature ID and object; nil for a feature that has none
	attributes [][]*attribute  // likewise
	holders    [][]holder      // by object
	isRoot     []lit
}

// A link is one occurrence of a target in a reference. In a bag, the next ones follow it.
type link struct {
	to   *object
	when lit
	more bool // it stands for any number of further occurrences too
}

// A holder is a way for an object to be contained.
type holder struct {
	link
	via *meta.Feature
}

func (s *state) row(o *object, f *meta.Feature) []link {
	if s.links[f.ID] == nil {
		return nil
	}
	return s.links[f.ID][o.index]
}

func (e *encoder) newState() *state {
	features := e.Spec.Meta.Features
	s := &state{facts: e.Analysis, links: make([][][]link, len(features)), attributes: make([][]*attribute, len(features))}
	if e.Alone == nil {
		s.references = e.references()
		e.refuseTooManyLinks(s)
	}
	for _, f := range s.references {
		e.relate(s, f)
	}
	for _, f := range features {
		if f.Data != nil && e.matters(f) {
			e.furnish(s, f)
		}
	}
	if e.Alone == nil {
		e.requireTree(s)
		e.requireMultiplicities(s)
		e.requireIdentities(s)
	}
	return s
}

func (e *encoder) references() []*meta.Feature {
	var read, others []*meta.Feature
	for _, f := range e.Spec.Meta.Features {
		switch {
		case f.Target == nil || !e.isCast(f.Owner) || !f.Containment && (f.IsContainer() || f.ID > f.Inverse.ID):
		case e.read[f] || e.read[f.Inverse]:
			read = append(read, f)
		case e.needsLinks(f):
			others = append(others, f)
		}
	}
	return append(read, others...)
}

// slots returns what the facts say of a feature in each class that the object may have.
func (s *state) slots(o *object, f *meta.Feature) (slots []*count.Slot) {
	for _, c := range o.classes {
		if c.Is(f.Owner) {
			if slot := s.facts.Slot(c.ID, f); slot.Max > 0 && !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}

// ends returns the objects whose links by a reference are open, at either end.
func (e *encoder) ends(s *state, f *meta.Feature) (sources, targets []*object) {
	var slots []*count.Slot
	for _, o := range e.objects {
		if o.fixed {
			continue
		}
		for i, slot := range s.slots(o, f) {
			if i == 0 {
				sources = append(sources, o)
			}
			if !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	}
	accepted := func(c *meta.Class) bool {
		return slices.ContainsFunc(slots, func(slot *count.Slot) bool { return slot.Accepts(c.ID) })
	}
	for _, o := range e.objects {
		if !o.fixed && slices.ContainsFunc(o.classes, accepted) {
			targets = append(targets, o)
		}
	}
	return sources, targets
}

func (e *encoder) refuseTooManyLinks(s *state) {
	const gatesPerLink = 3
	links := 0
	for _, f := range s.references {
		sources, targets := e.ends(s, f)
		if links += len(sources) * len(targets); links*gatesPerLink > e.Gates {
			panic(TooLarge)
		}
	}
}

// occurrences returns how often one link can be there, and whether that is only our cap.
func occurrences(f *meta.Feature) (n int, capped bool) {
	const usual = 3
	if f.Unique || f.Containment || f.Inverse.Unique || !f.Many() || !f.Inverse.Many() {
		return 1, false
	}
	return max(usual, f.Lower, f.Inverse.Lower) + 1, true
}

// relate makes the links of a reference and of its inverse.
func (e *encoder) relate(s *state, f *meta.Feature) {
	sources, targets := e.ends(s, f)
	given := e.givenLinks(s, f)
	most, capped := occurrences(f)
	for _, from := range sources {
		e.spend(len(targets))
		for _, to := range targets {
			if f.Containment && from == to || f.Inverse == f && to.index < from.index {
				continue
			}
			previous := e.And(e.is(from, f.Owner), e.is(to, f.Target))
			for n := given[[2]*object{from, to}]; n < most || capped && previous == always; n++ {
				l := link{to, e.Input(), capped && n >= most-1}
				e.Require(l.when.Not(), previous)
				e.addLink(s, f, from, l)
				previous = l.when
			}
		}
	}
}

func (e *encoder) addLink(s *state, f *meta.Feature, from *object, l link) {
	add := func(f *meta.Feature, from *object, l link) {
		if s.links[f.ID] == nil {
			s.links[f.ID] = make([][]link, len(e.objects))
		}
		s.links[f.ID][from.index] = append(s.links[f.ID][from.index], l)
	}
	if add(f, from, l); f.Inverse != nil && (f.Inverse != f || l.to != from) {
		add(f.Inverse, l.to, link{from, l.when, l.more})
	}
}

// givenLinks adds the links that every answer keeps, and counts those that could have been open.
func (e *encoder) givenLinks(s *state, f *meta.Feature) map[[2]*object]int {
	base, given := e.base(), map[[2]*object]int{}
	if base == nil {
		return nil
	}
	for _, from := range e.objects[:base.Size()] {
		if !base.Class(from.origin).Is(f.Owner) {
			continue
		}
		for i, cell := range base.Values(from.origin, f) {
			to := e.objectFor(model.Object(cell))
			open := !from.fixed && !to.fixed
			if f.Inverse == f && to.index < from.index || open && i >= len(e.seeded(from, f)) {
				continue
			}
			if e.addLink(s, f, from, link{to: to, when: always}); open {
				given[[2]*object{from, to}]++
			}
		}
	}
	return given
}

func (e *encoder) objectFor(origin model.Object) *object {
	at, _ := slices.BinarySearchFunc(e.objects[:e.base().Size()], origin, func(o *object, origin model.Object) int { return int(o.origin - origin) })
	return e.objects[at]
}

// seeded returns the values that the partial model gives a feature. They lead its list in any model.
func (e *encoder) seeded(o *object, f *meta.Feature) []meta.Cell {
	if e.seed == nil || !e.seed.Exists(o.origin) || !e.seed.Class(o.origin).Is(f.Owner) {
		return nil
	}
	return e.seed.Values(o.origin, f)
}

// requireTree gives each object at most one container, and rules out cycles by ranks.
func (e *encoder) requireTree(s *state) {
	s.holders, s.isRoot = make([][]holder, len(e.objects)), make([]lit, len(e.objects))
	for _, f := range s.references {
		for i, row := range s.links[f.ID] {
			for _, l := range row {
				if f.Containment {
					s.holders[l.to.index] = append(s.holders[l.to.index], holder{link{to: e.objects[i], when: l.when}, f})
				}
			}
		}
	}
	nests, ranks := e.nestingFeatures(s), map[*object]logic.Word{}
	rank := func(o *object) logic.Word {
		if _, ok := ranks[o]; !ok {
			ranks[o] = e.Integer(0, int64(len(e.objects)))
		}
		return ranks[o]
	}
	for _, o := range e.objects {
		var held []lit
		for _, h := range s.holders[o.index] {
			if held = append(held, h.when); nests[h.via] && h.when != always {
				e.requireAbove(s, h, o, rank)
			}
		}
		e.Require(e.AtLeast(2, held).Not())
		s.isRoot[o.index] = e.And(o.exists, e.Or(held...).Not())
	}
	e.requireTops(s, nests)
}

// requireAbove ranks a container before its child. An object whose container is given shares its
// rank, so that the fixed part of a model costs nothing.
func (e *encoder) requireAbove(s *state, h holder, child *object, rank func(*object) logic.Word) {
	top := h.to
	for {
		at := slices.IndexFunc(s.holders[top.index], func(h holder) bool { return h.when == always })
		if at < 0 {
			break
		}
		e.spend(1)
		top = s.holders[top.index][at].to
	}
	e.Require(h.when.Not(), e.Less(rank(top), rank(child)))
}

// nestingFeatures returns the containments that can lie on a cycle, as far as the classes tell.
func (e *encoder) nestingFeatures(s *state) map[*meta.Feature]bool {
	nests := map[*meta.Feature]bool{}
	for _, f := range s.references {
		if f.Containment && s.links[f.ID] != nil {
			nests[f] = true
		}
	}
	for before := -1; before != len(nests); {
		before = len(nests)
		for f := range nests {
			above, below := false, false
			for g := range nests {
				above, below = above || g.Target.Overlaps(f.Owner), below || f.Target.Overlaps(g.Owner)
			}
			if !above || !below {
				delete(nests, f)
			}
		}
	}
	return nests
}

func (e *encoder) requireMultiplicities(s *state) {
	for _, f := range e.Spec.Meta.Features {
		if f.Target == nil || f.Hidden {
			continue
		}
		for _, o := range e.objects {
			if e.is(o, f.Owner) != never && !e.Excused[o.origin] && !o.unborn {
				e.requireMultiplicity(s, o, f)
			}
		}
	}
}

func (e *encoder) requireMultiplicity(s *state, o *object, f *meta.Feature) {
	e.spend(1)
	var lits []lit
	for _, l := range s.row(o, f) {
		lits = append(lits, l.when)
	}
	if reason := (count.Reason{Feature: f}); e.Heeds(reason) {
		if !f.Derived {
			e.require(reason, e.is(o, f.Owner).Not(), e.AtLeast(f.Lower, lits))
		}
		e.require(reason, e.Between(0, max(f.Upper, 1), lits))
	}
	if !f.Many() && e.read[f] {
		e.Require(e.Between(0, 1, lits)) // OCL's types say so, whatever the reasons
	}
	if f.Owner.Package.URI != meta.EcoreURI {
		return
	}
	// Only the facts know what EMF asks of Ecore's own classes.
	for i, c := range o.classes {
		if !c.Is(f.Owner) {
			continue
		}
		slot := s.facts.Slot(c.ID, f)
		e.Require(o.has[i].Not(), e.AtLeast(slot.Min, lits))
		for _, l := range s.row(o, f) {
			if l.when != always {
				e.Require(o.has[i].Not(), l.when.Not(), e.among(l.to, func(c *meta.Class) bool { return slot.Accepts(c.ID) }))
			}
		}
	}
}

// swappedLinks yields each link that swapping a and the next object b moves, with the one that takes
// its place. The order is the same for all swaps, and of each exchanged pair only the first comes.
func (s *state) swappedLinks(a, b *object) iter.Seq2[lit, lit] {
	swapped := func(row []link, to *object) lit {
		switch to {
		case a:
			to = b
		case b:
			to = a
		}
		return row[slices.IndexFunc(row, func(l link) bool { return l.to == to })].when
	}
	return func(yield func(lit, lit) bool) {
		for _, f := range s.references {
			if most, _ := occurrences(f); most > 1 || f.Inverse == f {
				continue
			}
			for from, row := range s.links[f.ID] {
				for _, l := range row {
					switch {
					case from == a.index && !yield(l.when, swapped(s.links[f.ID][b.index], l.to)):
						return
					case from != a.index && from != b.index && l.to == a && !yield(l.when, swapped(row, a)):
						return
					}
				}
			}
		}
	}
}
