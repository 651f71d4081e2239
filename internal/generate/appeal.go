package generate

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// appeal is the heuristic: how much each trait promises for coverage, the first time in a model and
// again. It never changes.
type appeal struct {
	missing      bitset.Set
	first, again []uint8
}

const (
	mostAppeal  = 24 // of a missing goal
	classAppeal = 12 // of a class that a missing goal needs. It fades with each container on the way.
)

func newAppeal(c *trait.Catalogue, missing bitset.Set) *appeal {
	a := &appeal{slices.Clone(missing), slices.Repeat([]uint8{2}, c.Len), slices.Repeat([]uint8{1}, c.Len)}
	lead := func(id trait.ID, promise uint8) {
		a.first[id], a.again[id] = max(a.first[id], promise), max(a.again[id], promise/4)
	}
	promise := promises(c, missing)
	for _, class := range c.Alive {
		lead(trait.OfClass(class.ID), promise[class.ID])
		for _, home := range c.Classes[class.ID].Homes {
			traits := &c.Features[home.Feature.ID]
			lead(traits.Target(class.ID), promise[class.ID])
			lead(traits.Base+trait.Used, promise[class.ID]/2)
			if missing.Has(int(traits.Target(class.ID))) {
				lead(traits.Base+trait.Used, classAppeal/2)
			}
		}
	}
	for id := range missing.All() {
		a.first[id] = mostAppeal
	}
	for id := trait.EmptyText; id <= trait.MarkupText; id++ {
		if !missing.Has(int(id)) {
			a.first[id] = 1
		}
	}
	return a
}

// promises rates each class by how near it is to the missing goals.
func promises(c *trait.Catalogue, missing bitset.Set) []uint8 {
	promise := make([]uint8, len(c.Classes))
	var raise func(classID int, to uint8)
	raise = func(classID int, to uint8) {
		if promise[classID] >= to {
			return
		}
		promise[classID] = to
		for _, home := range c.Classes[classID].Homes {
			for _, owner := range home.Owners {
				raise(owner.ID, to*2/3)
			}
		}
	}
	for _, class := range c.Alive {
		if missing.Has(int(trait.OfClass(class.ID))) {
			raise(class.ID, classAppeal)
		}
	}
	for _, s := range c.Slots {
		if s.Feature.Hidden || !c.Features[s.Feature.ID].AnyIn(missing) {
			continue
		}
		for _, owner := range s.Owners {
			raise(owner.ID, classAppeal)
		}
		for _, target := range s.Targets {
			if !s.Feature.Containment && missing.Has(int(c.Features[s.Feature.ID].Target(target.ID))) {
				raise(target.ID, classAppeal)
			}
		}
	}
	return promise
}
