package repair

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// The edits here keep every link well typed and the containment a tree whose only roots are the
// builder's. They may leave multiplicities unmet.

// slot returns the slot of a feature that the object can be given values for, or nil.
func (r *Repairer) slot(o model.Object, f *meta.Feature) *count.Slot {
	if !r.m.Exists(o) || !r.m.Class(o).Is(f.Owner) {
		return nil
	}
	if s := r.Slot(r.m.ClassID(o), f); s.Max > 0 {
		return s
	}
	return nil
}

func (r *Repairer) anyOf(o model.Object, f *meta.Feature) model.Object {
	if values := r.m.Values(o, f); len(values) > 0 {
		return model.Object(build.Pick(r.Random, values))
	}
	return model.None
}

func (r *Repairer) canLink(o model.Object, f *meta.Feature, target model.Object) bool {
	s := r.slot(o, f)
	switch {
	case s == nil || !r.m.Exists(target) || !s.Accepts(r.m.ClassID(target)):
		return false
	case f.IsContainer():
		return r.canLink(target, f.Opposite, o)
	case f.Containment && (r.m.Within(o, target) || r.m.Container(target) == model.None && r.CanBeRoot(r.m.Class(target))):
		return false
	}
	return !r.m.Linked(o, f, target) && !r.isLocked(o, f) && (f.Inverse == nil || !r.isLocked(target, f.Inverse))
}

// isLocked reports whether a single-valued reference has a link that may not be cut.
func (r *Repairer) isLocked(o model.Object, f *meta.Feature) bool {
	return r.dormant > 0 && !f.Many() && r.m.Len(o, f) > 0 && r.isFrozen(o, r.anyOf(o, f))
}

// link adds a link. Where an end is full, and now and then where none is, it displaces a link at
// each end and joins their loose ends, which leaves all four objects with as many links as before.
func (r *Repairer) link(o model.Object, f *meta.Feature, target model.Object) bool {
	if !r.canLink(o, f, target) {
		return false
	}
	if f.IsContainer() {
		o, f, target = target, f.Opposite, o
	}
	swap := r.dormant == 0 && r.OneIn(4)
	ours := r.displaced(o, f, target, swap)
	if f.Containment {
		r.adopt(o, f, target, ours)
		return true
	}
	theirs := model.None
	if r.unlink(o, f, ours); !f.Inverse.Hidden {
		theirs = r.displaced(target, f.Inverse, o, swap)
		r.unlink(theirs, f, target)
	}
	r.m.Add(o, f, target.Cell())
	if r.canLink(theirs, f, ours) {
		r.m.Add(theirs, f, ours.Cell())
	}
	return true
}

func (r *Repairer) unlink(o model.Object, f *meta.Feature, target model.Object) {
	if o != model.None && target != model.None {
		r.m.Remove(o, f, target.Cell())
	}
}

// displaced returns the target that must make way for a newcomer, or that does so if willing.
func (r *Repairer) displaced(o model.Object, f *meta.Feature, newcomer model.Object, willing bool) model.Object {
	s, classID := r.Slot(r.m.ClassID(o), f), r.m.ClassID(newcomer)
	if !willing && build.Fits(r.m, o, s, classID) {
		return model.None
	}
	// One of the same class leaves every quota as it was.
	values := r.m.Values(o, f)
	for i, first := 0, r.Below(len(values)); i < min(len(values), 16); i++ {
		if other := model.Object(values[(first+i)%len(values)]); r.m.ClassID(other) == classID {
			return other
		}
	}
	return r.anyOf(o, f)
}

// adopt moves child under o, and sends the displaced child, if any, where it came from.
func (r *Repairer) adopt(o model.Object, f *meta.Feature, child, displaced model.Object) {
	from, via := r.m.Container(child), r.m.ContainedBy(child)
	r.m.Add(o, f, child.Cell())
	switch {
	case displaced == model.None:
	case via != nil && r.canLink(from, via, displaced):
		r.m.Add(from, via, displaced.Cell())
	case r.m.Len(o, f) > r.Slot(r.m.ClassID(o), f).Max:
		r.evict(displaced)
	}
}

// drop takes a value out of a feature. A child that is dropped moves elsewhere or is deleted.
func (r *Repairer) drop(o model.Object, f *meta.Feature, cell meta.Cell) {
	switch {
	case !r.m.Exists(o):
	case f.Containment:
		r.evict(model.Object(cell))
	case f.IsContainer():
		r.evict(o)
	default:
		r.m.Remove(o, f, cell)
	}
}

// fill adds a value to a slot as wished, and returns it.
func (r *Repairer) fill(o model.Object, s *count.Slot, w wish) (meta.Cell, bool) {
	f := s.Feature
	if f.Data != nil {
		cell := r.builder.Value(s)
		for tries := 0; tries < 8 && !w.likes(r.env.FromCell(f, cell)); tries++ {
			cell = r.builder.Value(s)
		}
		return cell, r.put(o, s, cell)
	}
	roomy := func(v eval.Value) bool {
		return f.Inverse == nil || f.Containment || build.Fits(r.m, v.Object(), r.Slot(r.m.ClassID(v.Object()), f.Inverse), r.m.ClassID(o))
	}
	if !r.OneIn(4) {
		w = w.narrowed(roomy, nil)
	}
	target := model.None
	if !f.Containment || !r.mayAdd() {
		target = r.choose(s.Targets, w, func(target model.Object) bool { return r.canLink(o, f, target) })
	}
	if target == model.None || !f.Containment && r.OneIn(16) && r.mayAdd() {
		if f.Containment {
			target = r.createIn(o, s, r.pickClass(s.Targets, w.admits))
			return target.Cell(), target != model.None
		}
		target = r.create(func(c *meta.Class) bool { return s.Accepts(c.ID) && w.admits(c) })
	}
	return target.Cell(), r.link(o, f, target)
}

// mutate edits a feature at random.
func (r *Repairer) mutate(o model.Object, f *meta.Feature) {
	s := r.slot(o, f)
	if s == nil {
		return
	}
	values := r.m.Values(o, f)
	shrink := len(values) > s.Min && r.OneIn(3)
	if len(values) > 0 && (shrink || f.Many() && r.OneIn(2)) {
		r.drop(o, f, build.Pick(r.Random, values))
	}
	if !shrink && r.m.Exists(o) {
		r.fill(o, s, wish{})
	}
}

// complete adds a value to each slot of an object that is short of some, and returns their number.
func (r *Repairer) complete(o model.Object) (filled int) {
	for _, s := range r.Classes[r.m.ClassID(o)].Slots {
		if !s.Required() || !r.m.Exists(o) {
			continue
		}
		if of, missing := build.Lacks(r.m, o, s); missing > 0 {
			r.fill(o, s, wish{class: func(c *meta.Class) bool { return of == nil || of.Has(c.ID) }})
			filled++
		}
	}
	return filled
}

func (r *Repairer) meetMultiplicity(o model.Object) {
	if r.OneIn(24) {
		r.discard(o)
		return
	}
	if r.complete(o) > 0 {
		return
	}
	var faulty []*count.Slot
	r.multiplicityPenalty(o, func(s *count.Slot) { faulty = append(faulty, s) })
	f := build.Pick(r.Random, faulty).Feature
	r.drop(o, f, build.Pick(r.Random, r.m.Values(o, f)))
}
