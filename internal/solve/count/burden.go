package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// Burdens estimates, by class ID, the objects and invariants that an instance needs within a few links.
func (a *Analysis) Burdens() []int {
	const links, most = 4, 1000
	own := slices.Repeat([]int{1}, len(a.Classes))
	for _, inv := range a.Spec.Invariants {
		for _, c := range inv.Context.Concrete {
			own[c.ID]++
		}
	}
	all := own
	for range links {
		next := slices.Clone(own)
		for _, s := range a.Slots {
			if s.Min == 0 || len(s.Targets) == 0 {
				continue
			}
			lightest := slices.MinFunc(s.Targets, func(x, y *meta.Class) int { return all[x.ID] - all[y.ID] })
			for _, c := range s.Owners {
				next[c.ID] = min(next[c.ID]+min(s.Min, most)*all[lightest.ID], most)
			}
		}
		all = next
	}
	return all
}
