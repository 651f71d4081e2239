package trait

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Programs join objects by their texts, as when a call names its routine. Which attributes they join
// cannot be told from outside, so each pair has the trait of sharing a text in one model.

// MaxKeys is the most attributes that are paired.
const MaxKeys = 16

// chooseKeys prefers required attributes, since names and references to them mostly are.
func (c *Catalogue) chooseKeys() {
	for _, required := range [...]bool{true, false} {
		for _, s := range c.Slots {
			f := s.Feature
			if len(c.Keys) < MaxKeys && isOpen(s) && f.Data != nil && s.Max > 0 && IsFreeText(s) && f.Data.Facets == nil &&
				(f.Lower > 0 || f.IsID) == required && !slices.Contains(c.Keys, f) {
				c.Keys = append(c.Keys, f)
				c.Features[f.ID].Key = len(c.Keys)
			}
		}
	}
}

// Match returns the trait of two keys, by their places in Keys, or of one key's two values.
func (c *Catalogue) Match(a, b int) ID { return c.firstMatch + ID(min(a, b)*len(c.Keys)+max(a, b)) }

// Matched undoes Match. It is nil for any other trait.
func (c *Catalogue) Matched(id ID) (a, b *meta.Feature) {
	if id < c.firstMatch {
		return nil, nil
	}
	return c.Keys[int(id-c.firstMatch)/len(c.Keys)], c.Keys[int(id-c.firstMatch)%len(c.Keys)]
}

func (c *Catalogue) addMatchGoals() {
	canRepeat := func(f *meta.Feature) bool {
		return slices.ContainsFunc(c.Slots, func(s *count.Slot) bool {
			return s.Feature == f && !s.Distinct && slices.ContainsFunc(s.Owners, func(owner *meta.Class) bool { return len(c.Classes[owner.ID].Homes) > 0 })
		})
	}
	for i, a := range c.Keys {
		for j, b := range c.Keys[:i+1] {
			if !(a.IsID && b.IsID) && (a != b || canRepeat(a)) {
				c.Goals[Matches].Add(int(c.Match(i, j)))
			}
		}
	}
}
