package trait

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A Criterion is a family of goals.
type Criterion int

// The criteria, in the order of a report.
const (
	Classes Criterion = iota
	References
	Targets
	Multiplicities
	Optionals
	Literals
	Numbers
	Links
	Texts
	Inherited
	Matches
	Bare
	// Criteria is their number.
	Criteria
)

func (c Criterion) String() string {
	return [...]string{"classes", "references", "targets", "multiplicities", "optionals", "literals", "numbers", "links", "texts", "inherited", "matches", "bare"}[c]
}

// MaxBoundGoal is the highest upper bound that a suite is expected to reach.
const MaxBoundGoal = 1000

func (c *Catalogue) findGoals() {
	for i := range c.Goals {
		c.Goals[i] = bitset.New(c.Len)
	}
	for _, class := range c.Alive {
		c.Goals[Classes].Add(int(OfClass(class.ID)))
		c.Goals[Bare].Add(int(c.InBareModel(class.ID)))
	}
	slots := slices.DeleteFunc(slices.Clone(c.Slots), func(s *count.Slot) bool { return !isOpen(s) })
	for _, s := range slots {
		c.widen(s)
	}
	parents := c.findParents()
	for _, s := range slots {
		if f := s.Feature; f.Data != nil && s.Max > 0 && !f.Auxiliary {
			c.addSizeGoals(s)
			c.addValueGoals(s)
		} else if len(s.Targets) > 0 {
			c.addReferenceGoals(s, parents)
		} else {
			continue
		}
		c.addInheritedGoals(s)
	}
	for id := c.firstBack; id < c.firstBare; id++ {
		c.Goals[Links].Add(int(id))
	}
	c.addMatchGoals()
	c.AllGoals = bitset.New(c.Len)
	for _, goals := range c.Goals {
		c.AllGoals.AddAll(goals)
	}
}

// isOpen reports whether a slot is one that models fill.
func isOpen(s *count.Slot) bool {
	return !s.Feature.Hidden && !s.Feature.Derived && !s.Feature.Auxiliary && len(s.Owners) > 0
}

func (c *Catalogue) goal(criterion Criterion, s *count.Slot, offset ID, possible bool) {
	if possible {
		c.Goals[criterion].Add(int(c.Features[s.Feature.ID].Base + offset))
	}
}

// widen makes a feature's extremes take in those of one of its slots.
func (c *Catalogue) widen(s *count.Slot) {
	traits := &c.Features[s.Feature.ID]
	first := traits.Size.Min == meta.Unbounded
	traits.Size = count.Range{Min: min(traits.Size.Min, s.Min), Max: max(traits.Size.Max, s.Max)}
	if t := s.Feature.Data; t != nil && (t.Kind == meta.Int || t.Kind == meta.Real) {
		lowest, highest := Extremes(s)
		if first || Less(t, lowest, traits.Lowest) {
			traits.Lowest = lowest
		}
		if first || Less(t, traits.Highest, highest) {
			traits.Highest = highest
		}
	}
}

// Less compares two integers or two reals.
func Less(t *meta.DataType, a, b meta.Cell) bool {
	if t.Kind == meta.Real {
		return a.Real() < b.Real()
	}
	return a.Int() < b.Int()
}

// tame is how far a number that invariants calculate with goes, where they set no bound.
const tame = 1000

// Extremes returns the lowest and the highest value that an integer or a real is given.
func Extremes(s *count.Slot) (lowest, highest meta.Cell) {
	t, d := s.Feature.Data, s.Domain
	if t.Kind == meta.Int {
		if d.Computed && d.Min == t.Min {
			d.Min = max(d.Min, min(d.Max, 0)-tame)
		}
		if d.Computed && d.Max == t.Max {
			d.Max = min(d.Max, max(d.Min, 0)+tame)
		}
		return meta.Cell(d.Min), meta.Cell(d.Max)
	}
	reach := math.MaxFloat64
	if t.Single {
		reach = math.MaxFloat32
	}
	if d.Computed {
		reach = tame
	}
	if math.IsInf(d.Low, 0) {
		d.Low = min(-reach, d.High)
	}
	if math.IsInf(d.High, 0) {
		d.High = max(reach, d.Low)
	}
	return meta.RealCell(d.Low), meta.RealCell(d.High)
}

func (c *Catalogue) addSizeGoals(s *count.Slot) {
	if !s.Feature.Many() {
		c.goal(Optionals, s, None, s.Min == 0)
		c.goal(Optionals, s, One, s.Feature.Lower == 0)
		return
	}
	size := c.Features[s.Feature.ID].Size
	c.goal(Multiplicities, s, None, s.Has(0))
	c.goal(Multiplicities, s, One, s.Has(1))
	c.goal(Multiplicities, s, Many, s.Max > 1)
	c.goal(Multiplicities, s, Lower, size.Min > 1 && size.Min < size.Max)
	c.goal(Multiplicities, s, Upper, size.Max > 2 && size.Min < size.Max && size.Max <= MaxBoundGoal)
}

func (c *Catalogue) addValueGoals(s *count.Slot) {
	t := s.Feature.Data
	if t.Facets != nil {
		return
	}
	for value := range count.Choices(t) {
		c.goal(Literals, s, FirstValue+ID(value), !slices.Contains(s.Domain.Excluded, value))
	}
	if IsNumber(t) {
		negative, zero, positive := Signs(s)
		c.goal(Numbers, s, Negative, negative)
		c.goal(Numbers, s, Zero, zero)
		c.goal(Numbers, s, Positive, positive)
		bounded := !t.Kind.IsText()
		c.goal(Numbers, s, Lowest, bounded && c.Features[s.Feature.ID].Lowest != 0)
		c.goal(Numbers, s, Highest, bounded && c.Features[s.Feature.ID].Highest != 0)
	}
	if IsFreeText(s) {
		c.Goals[Texts].Add(int(NonASCIIText))
		c.Goals[Texts].Add(int(MarkupText))
		c.goal(Texts, s, Empty, s.Domain.Length.Min == 0)
	}
}

// Signs reports which signs a number can have.
func Signs(s *count.Slot) (negative, zero, positive bool) {
	d := &s.Domain
	return d.Min < 0 && d.Low < 0, d.Min <= 0 && d.Max >= 0 && d.Low <= 0 && d.High >= 0, d.Max > 0 && d.High > 0
}

// IsFreeText reports whether an attribute takes any text, however odd.
func IsFreeText(s *count.Slot) bool {
	return s.Feature.Data.Kind == meta.String && !s.Plain && s.Domain.Length.Max > 0
}

// findParents returns, by class ID, the classes that can contain each class.
func (c *Catalogue) findParents() []bitset.Set {
	parents := make([]bitset.Set, len(c.Classes))
	for _, class := range c.Alive {
		parents[class.ID] = bitset.New(len(c.Classes))
		for _, home := range c.Classes[class.ID].Homes {
			for _, owner := range home.Owners {
				parents[class.ID].Add(owner.ID)
			}
		}
	}
	return parents
}

func (c *Catalogue) addReferenceGoals(s *count.Slot, parents []bitset.Set) {
	f := s.Feature
	c.goal(References, s, Used, true)
	for _, target := range s.Targets {
		c.Goals[Targets].Add(int(c.Features[f.ID].Target(target.ID)))
	}
	if f.IsContainer() {
		return
	}
	c.addSizeGoals(s)
	if f.Containment {
		return
	}
	parentsOf := func(classes []*meta.Class) bitset.Set {
		set := bitset.New(len(c.Classes))
		for _, class := range classes {
			set.AddAll(parents[class.ID])
		}
		return set
	}
	ours, theirs := parentsOf(s.Owners), parentsOf(s.Targets)
	isRoot := func(class *meta.Class) bool { return slices.Contains(c.Roots, class) }
	c.goal(Links, s, ToSelf, slices.ContainsFunc(s.Owners, func(owner *meta.Class) bool { return s.Accepts(owner.ID) }))
	c.goal(Links, s, ToContainer, slices.ContainsFunc(s.Targets, func(target *meta.Class) bool { return ours.Has(target.ID) }))
	c.goal(Links, s, ToSibling, ours.Shared(theirs) > 0)
	// Among the children of one root, nothing is far.
	onlyChildren := ours.Len() == 1 && !slices.ContainsFunc(s.Owners, isRoot) &&
		!slices.ContainsFunc(s.Targets, func(target *meta.Class) bool { return isRoot(target) && !ours.Has(target.ID) }) &&
		theirs.Shared(ours) == theirs.Len() && len(c.Classes[slices.Collect(ours.All())[0]].Homes) == 0
	c.goal(Links, s, ToFar, !onlyChildren)
}
