package count

import (
	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// unbuildable is the cost of a class whose required containments never end.
const unbuildable = Endless + 1

// findCosts finds the least tree under each class, and kills the classes that have no finite one.
func (a *Analysis) findCosts() {
	for _, c := range a.Alive {
		a.Classes[c.ID].Cost = unbuildable
	}
	for changed := true; changed; {
		changed = false
		for _, s := range a.Slots {
			if s.Feature.Containment && s.Required() {
				s.Cost = a.slotCost(s)
			}
		}
		for _, c := range a.Alive {
			class, cost := &a.Classes[c.ID], 1
			for _, s := range class.Slots {
				cost = plus(cost, s.Cost)
			}
			if cost < class.Cost {
				class.Cost, changed = cost, true
			}
		}
	}
	for _, c := range a.Alive {
		if a.Classes[c.ID].Cost == unbuildable {
			a.alive.Remove(c.ID)
		}
	}
}

func plus(a, b int) int {
	if a == unbuildable || b == unbuildable {
		return unbuildable
	}
	return min(a+b, Endless)
}

// slotCost lets the children of a narrow quota serve every wider quota that they might.
func (a *Analysis) slotCost(s *Slot) int {
	cost, children := 0, 0
	added := make([]int, len(s.Quotas))
	for i, q := range s.Quotas {
		added[i] = q.Min
		for j, earlier := range s.Quotas[:i] {
			if q.Of.Shared(earlier.Of) > 0 {
				added[i] = max(added[i]-added[j], 0)
			}
		}
		cost, children = plus(cost, a.cheapest(s, q.Of, added[i])), children+added[i]
	}
	return plus(cost, a.cheapest(s, nil, s.Min-children))
}

func (a *Analysis) cheapest(s *Slot, of bitset.Set, children int) int {
	if children <= 0 {
		return 0
	}
	least := unbuildable
	for _, c := range s.Targets {
		if of == nil || of.Has(c.ID) {
			least = min(least, a.Classes[c.ID].Cost)
		}
	}
	if least == unbuildable {
		return least
	}
	return min(children*least, Endless)
}

// findDepths walks down from the roots, and kills the classes that it does not reach.
func (a *Analysis) findDepths() {
	reached := bitset.New(len(a.Classes))
	var queue []*meta.Class
	reach := func(c *meta.Class, depth int) {
		if !reached.Has(c.ID) {
			reached.Add(c.ID)
			a.Classes[c.ID].Depth, a.Classes[c.ID].Homes = depth, nil
			queue = append(queue, c)
		}
	}
	for _, c := range a.roots {
		if a.CanBeRoot(c) {
			reach(c, 0)
		}
	}
	walked := bitset.New(len(a.Slots))
	for ; len(queue) > 0; queue = queue[1:] {
		class := &a.Classes[queue[0].ID]
		for _, s := range class.Slots {
			if !s.Feature.Containment || walked.Has(s.ID) {
				continue
			}
			walked.Add(s.ID)
			for _, c := range s.Targets {
				if a.IsAlive(c) {
					reach(c, class.Depth+1)
					a.Classes[c.ID].Homes = append(a.Classes[c.ID].Homes, s)
				}
			}
		}
	}
	a.alive = reached
}

// findMosts finds the largest tree under each class. A class met again on the way down can nest
// without end.
func (a *Analysis) findMosts() {
	var most func(c *meta.Class) int
	most = func(c *meta.Class) int {
		class := &a.Classes[c.ID]
		if class.Most != 0 {
			return class.Most
		}
		class.Most = Endless
		total := 1
		for _, s := range class.Slots {
			if s.Feature.Containment {
				for _, child := range s.Targets {
					s.Most = max(s.Most, most(child))
				}
				total = min(total+s.Room(0), Endless)
			}
		}
		class.Most = total
		return total
	}
	for _, c := range a.Alive {
		most(c)
	}
}

// Room returns how many more objects can go under a containment that has that many children.
func (s *Slot) Room(children int) int { return min(max(s.Max-children, 0)*s.Most, Endless) }
