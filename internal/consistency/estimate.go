package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// An estimate is a population that follows the lower bounds greedily. It takes time in proportion to
// the class diagram, where a program takes far more, and is mostly right; its failure proves nothing.
type estimate struct {
	*census
	cost   map[*kind]int // roughly, the objects that one brings with it
	extent []int         // by class ID
	kinds  []*kind
}

// estimate is like populate.
func (c *census) estimate(floors []floor) []*kind {
	e := &estimate{census: c, cost: c.costs(), extent: make([]int, len(c.mm.Classes)), kinds: c.settledKinds()}
	for _, g := range c.groups {
		var liked []*kind
		for i, k := range g.kinds {
			if g.liked[i] {
				liked = append(liked, k)
			}
		}
		k := e.cheapest(liked)
		for _, o := range g.objects {
			e.kinds[o] = k
		}
	}
	for _, k := range e.kinds {
		e.tally(k, 1)
	}
	for _, f := range floors {
		if !e.add(f.class, f.least-c.floored(e.kinds, f.class)) {
			return nil
		}
	}
	const rounds = 100
	for range rounds {
		before := len(e.kinds)
		for _, r := range c.rules {
			if class, n := e.need(r); !e.add(class, n-e.extent[class.ID]) {
				return nil
			}
		}
		if len(e.kinds) == before {
			return e.kinds
		}
	}
	return nil
}

// costs looks only a few links ahead, since requirements may go round in circles.
func (c *census) costs() map[*kind]int {
	const depth = 4
	cost := map[*kind]int{}
	for range depth {
		next := make(map[*kind]int, len(c.present))
		for _, k := range c.present {
			next[k] = 1
			for _, e := range k.ends {
				least := mostAdded
				for i := 0; e.Lower > 0 && i < len(c.kindsOf(e.target)); i++ {
					least = min(least, cost[c.kindsOf(e.target)[i]])
				}
				next[k] = min(next[k]+e.Lower*least, mostAdded)
			}
		}
		cost = next
	}
	return cost
}

func (e *estimate) cheapest(kinds []*kind) *kind {
	return slices.MinFunc(kinds, func(a, b *kind) int { return e.cost[a] - e.cost[b] })
}

func (e *estimate) tally(k *kind, n int) {
	for i := 0; k != nil && i < len(k.Ancestors); i++ {
		e.extent[k.Ancestors[i].ID] += n
	}
}

// need returns the instances of a class that a rule calls for, given the objects so far.
func (e *estimate) need(r rule) (*meta.Class, int) {
	if r.end == nil {
		return r.class, 1
	} else if owners := e.extent[r.end.owner.ID]; r.demand == lowerBound && owners > 0 {
		room := max(1, r.end.opposite.most())
		return r.end.target, max(r.end.Lower, (owners*r.end.Lower+e.excess[r.end.id]+room-1)/room)
	}
	return r.end.target, 0
}

func (e *estimate) add(class *meta.Class, n int) bool {
	if n <= 0 {
		return true
	}
	choices := slices.DeleteFunc(slices.Clone(e.addable), func(k *kind) bool { return !k.Is(class) })
	if len(choices) == 0 || len(e.kinds)-len(e.objects)+n > mostAdded {
		return false
	}
	k := e.cheapest(choices)
	e.kinds = append(e.kinds, slices.Repeat([]*kind{k}, n)...)
	e.tally(k, n)
	return true
}
