package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// countSeed says that a model has as many objects of each class as the seed.
func (f *Facts) countSeed() {
	seed, least := f.Bounds.Seed, make([]int, len(f.Spec.Meta.Classes))
	for o := range seed.Objects() {
		for _, c := range seed.Class(o).Ancestors {
			if f.Bounds.OpenSeed || c == seed.Class(o) {
				least[c.ID]++
			}
		}
	}
	for _, c := range f.Spec.Meta.Classes {
		if len(seed.Extent(c)) > 0 {
			f.addCount(SeedReason, f.Bounds.classesFor(c), Range{least[c.ID], meta.Unbounded})
		}
	}
}

// classesFor returns the classes that a seed object of that class may have in a model.
func (b Bounds) classesFor(c *meta.Class) []*meta.Class {
	if b.OpenSeed {
		return c.Concrete
	}
	return []*meta.Class{c}
}

// SeedClasses returns the living classes that an object of the seed may have.
func (a *Analysis) SeedClasses(o model.Object) []*meta.Class {
	return among(a.Bounds.classesFor(a.Bounds.Seed.Class(o)), a.alive)
}

// seedIsTyped reports whether every object of the seed keeps its class, so that OCL can be tried on it.
func (b Bounds) seedIsTyped() bool {
	return !slices.ContainsFunc(b.Seed.Meta.Classes, func(c *meta.Class) bool {
		return len(b.Seed.Extent(c)) > 0 && !slices.Equal(b.classesFor(c), []*meta.Class{c})
	})
}

// seedFaults finds an invariant that fails on the seed in a way that no addition can mend.
func (p *prober) seedFaults(spec *core.Spec, seed *model.Model) []Row {
	for _, inv := range spec.Invariants {
		for _, conjunct := range inv.Body.Conjuncts() {
			ranges := rangesOf(conjunct)
			isOpen := func(place model.Place) bool { return ranges.canMend(seed, place) }
			for _, c := range inv.Context.Concrete {
				for _, o := range seed.Extent(c) {
					if *p.env.Cell(inv.Self) = eval.ObjectValue(o); p.fails(conjunct) && !slices.ContainsFunc(p.reads, isOpen) {
						return []Row{{Reason: Reason{Invariant: inv}, Also: Reason{Bound: validate.Name(seed, o) + " in " + SeedReason.Bound}, Min: 1}}
					}
				}
			}
		}
	}
	return nil
}

// ranges are the collections that a condition only quantifies over, so that more elements cannot
// make it true. Each is a Get or an AllInstances.
type ranges []*core.Expr

func rangesOf(condition *core.Expr) (all ranges) {
	for e := condition; e.Op == core.ForAll || e.Op == core.IsUnique; e = e.Args[1] {
		if source := e.Args[0]; source.Op == core.AllInstances || source.Op == core.Get && source.Args[0].Op == core.Variable {
			all = append(all, source)
		}
		if e.Op == core.IsUnique {
			break
		}
	}
	for e := range condition.Reachable() {
		if e.Op == core.Library && len(e.Args) > 0 && e.Args[0].Type.Class != nil {
			return nil // it may read any feature by reflection
		}
		if !slices.Contains(all, e) && slices.ContainsFunc(all, func(source *core.Expr) bool {
			return e.Op == source.Op && (e.Op == core.AllInstances || e.Feature == source.Feature)
		}) {
			return nil
		}
	}
	return all
}

// canMend reports whether completing the seed can change a place in a way that helps.
func (r ranges) canMend(seed *model.Model, place model.Place) bool {
	switch f, class := seed.Describe(place); {
	case class != nil:
		return !slices.ContainsFunc(r, func(e *core.Expr) bool { return e.Op == core.AllInstances })
	case f == nil:
		return seed.Container(place.Object) == model.None
	default:
		return !r.has(f) && (f.Many() || seed.Len(place.Object, f) == 0)
	}
}

func (r ranges) has(f *meta.Feature) bool {
	return slices.ContainsFunc(r, func(e *core.Expr) bool { return e.Op == core.Get && e.Feature == f })
}
