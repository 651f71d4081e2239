package repair

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// mayAdd draws whether to create an object rather than move one. That seldom pays where the user
// has counted them.
func (r *Repairer) mayAdd() bool {
	if r.counted() {
		return r.pinned.Len() < len(r.Alive) && r.OneIn(4)
	}
	return r.OneIn(2)
}

// vacancy returns a containment with room for an object of the class, among the allowed ones.
func (r *Repairer) vacancy(c *meta.Class, allowed func(owner model.Object, f *meta.Feature) bool) (model.Object, *count.Slot) {
	homes := r.Classes[c.ID].Homes
	for i, first := 0, r.Below(len(homes)); i < len(homes); i++ {
		s := homes[(first+i)%len(homes)]
		if owner := r.sample(s.Owners, func(owner model.Object) bool {
			return build.Fits(r.m, owner, s, c.ID) && (allowed == nil || allowed(owner, s.Feature))
		}); owner != model.None {
			return owner, s
		}
	}
	return model.None, nil
}

// create adds an object of an allowed class wherever it fits, with a container if it needs one.
func (r *Repairer) create(allowed func(*meta.Class) bool) model.Object {
	c := r.pickClass(r.Alive, func(c *meta.Class) bool { return !r.pinned.Has(c.ID) && !r.isFull(c) && allowed(c) })
	if r.fuel -= walkFuel / 16; c == nil || r.fuel < -walkFuel {
		return model.None
	}
	if owner, s := r.vacancy(c, nil); s != nil {
		return r.createIn(owner, s, c)
	}
	homes := r.Classes[c.ID].Homes
	// A second root of a kind that has room without end is for the builder to decide on.
	if r.CanBeRoot(c) && r.Kind[c] != nil && (!r.hasRoot(r.Kind[c]) || len(homes) == 0 && (r.Limits.Roots != nil || r.Classes[c.ID].Most < count.Endless)) {
		return r.createIn(model.None, nil, c)
	}
	if len(homes) == 0 {
		return model.None
	}
	home := build.Pick(r.Random, homes)
	if owner := r.create(func(c *meta.Class) bool { return slices.Contains(home.Owners, c) }); owner != model.None {
		return r.createIn(owner, home, c)
	}
	return model.None
}

func (r *Repairer) hasRoot(kind *meta.Class) bool {
	return slices.ContainsFunc(r.Facts.Roots, func(c *meta.Class) bool {
		return r.Kind[c] == kind && slices.ContainsFunc(r.m.Extent(c), func(o model.Object) bool { return r.m.Container(o) == model.None })
	})
}

// createIn adds an object to a slot, in place of another if that is full. With no slot it is a root.
func (r *Repairer) createIn(owner model.Object, s *count.Slot, c *meta.Class) model.Object {
	if c == nil || r.pinned.Has(c.ID) || r.isFull(c) {
		return model.None
	}
	o := r.m.Create(c)
	if r.builder.Furnish(o); s != nil {
		r.adopt(owner, s.Feature, o, r.displaced(owner, s.Feature, o, false))
	}
	return o
}

// rehome moves an object to another containment that has room.
func (r *Repairer) rehome(o model.Object) bool {
	owner, s := r.vacancy(r.m.Class(o), func(owner model.Object, f *meta.Feature) bool { return r.canLink(owner, f, o) })
	return s != nil && r.link(owner, s.Feature, o)
}

func (r *Repairer) moveUnder(o, owner model.Object) {
	homes := r.Classes[r.m.ClassID(o)].Homes
	for i, first := 0, r.Below(len(homes)); i < len(homes); i++ {
		if r.link(owner, homes[(first+i)%len(homes)].Feature, o) {
			return
		}
	}
}

// evict moves an object out of its place, or deletes it.
func (r *Repairer) evict(o model.Object) {
	if r.fuel--; r.m.Exists(o) && (r.fuel < -walkFuel || r.mayAdd() && r.OneIn(2) || !r.rehome(o)) {
		r.delete(o)
	}
}

func (r *Repairer) delete(o model.Object) {
	if r.m.Exists(o) && r.dormant == 0 && !r.pinned.Has(r.m.ClassID(o)) && r.fitsReach(o) && !r.indispensable(o) {
		r.m.Delete(o)
	}
}

// indispensable reports whether o is self of a Where, or the only root of a main class.
func (r *Repairer) indispensable(o model.Object) bool {
	if len(r.Bounds.Where) > 0 {
		return r.m.Within(r.first, o)
	}
	isOtherRoot := func(other model.Object) bool { return other != o && r.m.Container(other) == model.None }
	return r.m.Container(o) == model.None &&
		!slices.ContainsFunc(r.Facts.Roots[:r.Main], func(c *meta.Class) bool { return slices.ContainsFunc(r.m.Extent(c), isOtherRoot) })
}

// discard gets rid of an object: it deletes it, or gives it another class.
func (r *Repairer) discard(o model.Object) {
	if o != model.None && (r.OneIn(2) || !r.retype(o, nil)) {
		r.delete(o)
	}
}

// retype puts an object of another allowed class in o's place, with all of its values that it can take.
func (r *Repairer) retype(o model.Object, allowed func(*meta.Class) bool) bool {
	owner, via, old := r.m.Container(o), r.m.ContainedBy(o), r.m.Class(o)
	if via == nil || r.Population != nil || r.m.Within(r.first, o) {
		return false
	}
	c := r.pickClass(r.Slot(r.m.ClassID(owner), via).Targets, func(c *meta.Class) bool {
		return c != old && (allowed == nil || allowed(c)) &&
			!slices.ContainsFunc(r.Bounds.Counts, func(n count.ClassCount) bool { return n.Min == n.Max && c.Is(n.Class) != old.Is(n.Class) })
	})
	if c == nil || !r.fitsReach(o) {
		return false
	}
	heir := r.m.Create(c)
	r.m.Add(owner, via, heir.Cell())
	r.builder.Furnish(heir)
	for _, f := range old.Slots {
		s := r.slot(heir, f)
		if s == nil || f.Data != nil || f.IsContainer() {
			continue
		}
		for _, cell := range slices.Clone(r.m.Values(o, f)) {
			if target := model.Object(cell); target != o && r.canLink(heir, f, target) && build.Fits(r.m, heir, s, r.m.ClassID(target)) {
				r.m.Add(heir, f, cell)
			}
		}
	}
	r.m.Delete(o)
	return true
}

func (r *Repairer) meetBounds() {
	_, row := r.Shortfall(r.population)
	switch {
	case row != nil && (r.size.Has(r.m.Size()) || r.OneIn(2)):
		r.meetRow(row)
	case r.rootsMiss() == 0:
		r.meetSize()
	case r.OneIn(2):
		r.createIn(model.None, nil, r.pickClass(r.Facts.Roots, r.CanBeRoot))
	default:
		r.delete(r.sample(r.Facts.Roots, func(o model.Object) bool { return r.m.Container(o) == model.None }))
	}
}

func (r *Repairer) meetRow(row *count.Row) {
	sign := func(c *meta.Class) (sum int) {
		for _, t := range row.Terms {
			if t.Class == c {
				sum += t.Coefficient
			}
		}
		return sum
	}
	helps := func(c *meta.Class) bool { return sign(c) > 0 }
	burdens := slices.DeleteFunc(slices.Clone(r.Alive), func(c *meta.Class) bool { return sign(c) >= 0 && !slices.Contains(row.When, c) })
	switch r.Below(3) {
	case 0:
		r.discard(r.sample(burdens, nil))
	case 1:
		if o := r.sample(r.Alive, func(o model.Object) bool { return !helps(r.m.Class(o)) }); o != model.None {
			r.retype(o, helps)
		}
	default:
		r.create(helps)
	}
}

// meetSize adds a cheap object, or deletes one that little depends on.
func (r *Repairer) meetSize() {
	if r.m.Size() < r.size.Min {
		r.create(func(c *meta.Class) bool { return r.Classes[c.ID].Cost <= r.size.Max-r.m.Size() })
		return
	}
	r.delete(r.choose(r.Alive, wish{suits: func(v eval.Value) bool { return r.isSpare(v.Object()) }}, func(o model.Object) bool { return !r.indispensable(o) }))
}

// isSpare reports whether an object has no children, and no other would be left short without it.
func (r *Repairer) isSpare(o model.Object) bool {
	needed := func(by model.Object, f *meta.Feature) bool { return r.m.Len(by, f) <= r.Slot(r.m.ClassID(by), f).Min }
	if via := r.m.ContainedBy(o); via != nil && needed(r.m.Container(o), via) {
		return false
	}
	for _, f := range r.m.Class(o).Slots {
		for _, cell := range r.m.Values(o, f) {
			if f.Containment || f.Target != nil && needed(model.Object(cell), f.Inverse) {
				return false
			}
		}
	}
	return true
}
