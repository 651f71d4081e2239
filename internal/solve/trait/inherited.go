package trait

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A program tends to have a rule or a method for each concrete class, so what one subclass shows of
// an inherited feature says nothing of the next. Each therefore has traits of its own: no value, some
// value, and each target class or literal.

// MaxHeirs is the most concrete classes, and the most target classes or literals, that a feature
// has such traits for. They grow as the product of the two.
const MaxHeirs = 32

const (
	heirNone ID = iota
	heirUsed
	heirFirstValue
)

// numberHeirs appends the traits of a feature's subclasses to its own.
func (t *Feature) numberHeirs(f *meta.Feature, ranksOf func(*meta.Class) []int32) {
	t.firstHeir = t.End
	owners := len(f.Owner.Concrete)
	if owners < 2 || owners > MaxHeirs || f.IsContainer() {
		return
	}
	var values int
	if f.Target != nil {
		values = len(f.Target.Concrete)
	} else {
		values = count.Choices(f.Data)
	}
	if t.perHeir, t.heirRanks = heirFirstValue, ranksOf(f.Owner); values > 1 && values <= MaxHeirs {
		t.perHeir += ID(values)
	}
	t.End += t.perHeir * ID(owners)
}

// In returns the trait of a concrete class for one of the feature's own: None, Used, a Target or a
// literal. It is false if there is none.
func (t *Feature) In(classID int, id ID) (ID, bool) {
	offset := heirFirstValue + id - t.firstValue()
	switch id - t.Base {
	case None:
		offset = heirNone
	case Used:
		offset = heirUsed
	}
	if offset >= t.perHeir {
		return 0, false
	}
	return t.firstHeir + ID(t.heirRanks[classID])*t.perHeir + offset, true
}

func (t *Feature) firstValue() ID {
	if t.ranks != nil {
		return t.Base + firstTarget
	}
	return t.Base + FirstValue
}

// Heir undoes In. For any other trait it returns that trait and nil.
func (c *Catalogue) Heir(id ID) (ID, *meta.Class) {
	f := c.featureOf(id)
	if f == nil || id < c.Features[f.ID].firstHeir {
		return id, nil
	}
	t := &c.Features[f.ID]
	heir := f.Owner.Concrete[(id-t.firstHeir)/t.perHeir]
	switch offset := (id - t.firstHeir) % t.perHeir; offset {
	case heirNone:
		return t.Base + None, heir
	case heirUsed:
		return t.Base + Used, heir
	default:
		return t.firstValue() + offset - heirFirstValue, heir
	}
}

func (c *Catalogue) addInheritedGoals(s *count.Slot) {
	f, t := s.Feature, &c.Features[s.Feature.ID]
	if t.perHeir == 0 || s.Max == 0 || !slices.ContainsFunc(f.Owner.Concrete, func(other *meta.Class) bool { return other != s.Owners[0] && c.IsAlive(other) }) {
		return
	}
	var choices []ID
	if s.Min == 0 {
		choices = append(choices, t.Base+None, t.Base+Used)
	}
	if len(s.Targets) > 1 {
		for _, target := range s.Targets {
			choices = append(choices, t.Target(target.ID))
		}
	} else if f.Data != nil && f.Data.Facets == nil {
		for value := range count.Choices(f.Data) {
			if !slices.Contains(s.Domain.Excluded, value) {
				choices = append(choices, t.firstValue()+ID(value))
			}
		}
	}
	for _, owner := range s.Owners {
		for _, choice := range choices {
			if id, ok := t.In(owner.ID, choice); ok {
				c.Goals[Inherited].Add(int(id))
			}
		}
	}
}
