package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
)

// isEntangled reports whether an object still has a choice of classes, and one that matters to others.
func (t *trial) isEntangled(o int32) bool {
	// A class that one object gives a further attribute is closed to those that do not show it.
	all := t.keys.Has(semantics.CDAttrs) && !t.keys.Has(semantics.ODAttrs)
	return len(t.domains[o]) > 1 && (all || len(t.objects[o].Slots)+len(t.objects[o].in) > 0)
}

// branch returns a trial of the same question, whose domains can shrink further.
func (t *trial) branch() *trial {
	return &trial{Pair: t.Pair, ctx: t.ctx, keys: t.keys, budget: t.budget, domains: slices.Clone(t.domains), excused: slices.Clone(t.excused)}
}

// dive chooses the classes of entangled objects, which counting takes for independent. It settles a
// batch of them by the numbers that counting suggests, and counts again. A batch that leads nowhere is
// halved. It never goes further back, so its failure proves nothing.
func (t *trial) dive(c *census) bool {
	const rounds, share = 120, 4
	open := slices.DeleteFunc(slices.Collect(t.all()), func(o int32) bool { return !t.isEntangled(o) })
	if len(open) == 0 {
		return false
	}
	at, plan := t.branch(), c.populate(nil)
	for round, batch := 0, 1; round < rounds && plan != nil && len(open) > 0; round++ {
		next := at.branch()
		first, sound := next.settle(open[:min(batch, len(open))], plan)
		if p := next.recount(sound); p != nil {
			at, plan = next, p
			open = slices.DeleteFunc(open, func(o int32) bool { return !at.isEntangled(o) })
			batch = min(2*batch, 1+len(open)/share)
		} else if batch > 1 {
			batch /= 2
		} else {
			at.domains[open[0]] = slices.DeleteFunc(slices.Clone(at.domains[open[0]]), func(k *kind) bool { return k == first })
			plan = at.recount(true)
			open = slices.DeleteFunc(open, func(o int32) bool { return !at.isEntangled(o) })
		}
	}
	return plan != nil && t.attempt(plan.census.plan)
}

func (t *trial) recount(sound bool) *program {
	if !sound || !t.propagate() {
		return nil
	}
	return t.newCensus(t.domains).populate(nil)
}

// settle gives each object the class that the plan has most left of, and returns that of the first.
func (t *trial) settle(objects []int32, plan *program) (first *kind, sound bool) {
	left := map[*kind]int{}
	for k, v := range plan.number {
		left[k] = plan.Value(v) - plan.census.settled[k]
	}
	for _, o := range objects {
		k := slices.MaxFunc(t.domains[o], func(a, b *kind) int { return left[a] - left[b] })
		if left[k]--; first == nil {
			first = k
		}
		if len(t.domains[o]) > 1 {
			t.domains[o] = []*kind{k}
			t.narrowByLinks(t.neighbours(o), t.isEntangled)
		}
	}
	return first, t.faults == 0
}

// pinEntangled keeps the classes that a world gives the entangled objects.
func (t *trial) pinEntangled(w *world) [][]*kind {
	domains := slices.Clone(t.domains)
	for o := range t.all() {
		if t.isEntangled(o) {
			domains[o] = w.kinds[o : o+1]
		}
	}
	return domains
}
