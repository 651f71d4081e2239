package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// canAdd reports whether counting lets a witness with no needless object add that many of a class.
func (c *census) canAdd(class *meta.Class, n int) bool {
	if !slices.ContainsFunc(c.addable, func(k *kind) bool { return k.Is(class) }) {
		return false
	}
	_, verdict := c.solve(c.rules, func(p *program) { p.between(n, ilp.Infinity, p.added(class)...) })
	return verdict != ilp.Infeasible
}

// A floor demands objects of a class, beyond what counting sees the need for: added ones, if there can be any.
type floor struct {
	class *meta.Class
	least int
}

// populate returns a solution that retypes the fewest objects, and then adds the fewest, or nil.
func (c *census) populate(floors []floor) *program {
	costs := [...]func(*program) []ilp.Term{(*program).disliked, func(p *program) []ilp.Term { return p.added(c.mm.Object) }}
	caps := [len(costs)]int{ilp.Infinity, ilp.Infinity}
	try := func() *program {
		p, _ := c.solve(c.rules, func(p *program) {
			for _, f := range floors {
				p.between(f.least, ilp.Infinity, p.floored(f.class)...)
			}
			for i, cost := range costs {
				if caps[i] != ilp.Infinity {
					p.between(0, caps[i], cost(p)...)
				}
			}
		})
		return p
	}
	best := try()
	for i := 0; i < len(costs) && best != nil; i++ {
		// Doubling from below, since the least is mostly small.
		for low := 0; low < best.value(costs[i](best)); {
			caps[i] = min(2*low, (low+best.value(costs[i](best))-1)/2)
			if p := try(); p != nil {
				best = p
			} else {
				low = caps[i] + 1
			}
		}
		caps[i] = best.value(costs[i](best))
	}
	return best
}

func (c *census) settledKinds() []*kind {
	kinds := make([]*kind, len(c.domains))
	for o, domain := range c.domains {
		if len(domain) == 1 {
			kinds[o] = domain[0]
		}
	}
	return kinds
}

// plan returns the class of each shown object and each added one, or nil.
func (c *census) plan(floors []floor) []*kind {
	p, kinds := c.populate(floors), c.settledKinds()
	if p == nil || c.isTooLarge(p.value(p.added(c.mm.Object)), 0) {
		return nil
	}
	for i, g := range c.groups {
		rest := g.objects
		for j, k := range g.kinds {
			n := p.Value(p.taken[i][j])
			for _, o := range rest[:n] {
				kinds[o] = k
			}
			rest = rest[n:]
		}
	}
	for _, k := range c.addable {
		kinds = append(kinds, slices.Repeat([]*kind{k}, p.Value(p.fresh[k]))...)
	}
	return kinds
}

// floored counts those of a world's objects that a floor of a class speaks of.
func (t *trial) floored(kinds []*kind, class *meta.Class) (n int) {
	if t.keys.Has(semantics.Objects) {
		kinds = kinds[len(t.objects):]
	}
	for _, k := range kinds {
		if k != nil && k.Is(class) {
			n++
		}
	}
	return n
}
