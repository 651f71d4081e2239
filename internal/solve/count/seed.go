package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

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
