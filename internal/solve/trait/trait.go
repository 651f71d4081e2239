// Package trait numbers the things that a model can show: an object of a class, a link to a target
// class, an empty list, a negative number. The same numbers serve three ends. They are the goals
// of coverage, the options among which the builder chooses, and the trails that ants mark.
package trait

import (
	"fmt"
	"math"
	"sort"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// An ID is a trait.
type ID int32

// The traits of a model's texts come first. The trait of each class follows them.
const (
	EmptyText ID = iota
	RepeatedText
	NonASCIIText
	MarkupText
	firstClass
)

// OfClass returns the trait of having an object of exactly the class with that ID.
func OfClass(classID int) ID { return firstClass + ID(classID) }

// Offsets from a feature's Base: how many values an object has.
const (
	Used ID = iota // any number but none
	None
	One
	Many
	Lower // the lower bound, where that is above one
	Upper // the upper bound, where that is above two
	// FirstValue is false, or the first literal of an enumeration. The others follow.
	FirstValue
)

// Offsets of a number's traits.
const (
	Zero ID = FirstValue + iota
	Negative
	Positive
	Lowest
	Highest
	numberEnd
)

// Empty is the offset of the one trait of a string's value.
const Empty = FirstValue

// Offsets of a reference's traits: where a link goes. Those of its target classes follow.
const (
	ToSelf ID = FirstValue + iota
	ToContainer
	ToSibling
	ToFar
	firstTarget
)

// A Feature holds the traits of one feature.
type Feature struct {
	Base, End ID
	Size      count.Range // over all classes that have it
	// Lowest and Highest are the extremes of a number.
	Lowest, Highest meta.Cell
	Key             int // its place among the Keys, from 1; or 0

	ranks              []int32 // by class ID: place among the concrete target classes
	heirRanks          []int32 // likewise, among the concrete classes that have the feature
	firstHeir, perHeir ID
	backLinks          []BackLink
	firstBack          ID
}

// Target returns the trait of linking to the class with that ID.
func (t *Feature) Target(classID int) ID { return t.Base + firstTarget + ID(t.ranks[classID]) }

// AnyIn reports whether a set holds any of the feature's traits.
func (t *Feature) AnyIn(set bitset.Set) bool {
	anyOf := func(first, end ID) bool {
		for first < end && !set.Has(int(first)) {
			first++
		}
		return first < end
	}
	return anyOf(t.Base, t.End) || anyOf(t.firstBack, t.firstBack+ID(len(t.backLinks)))
}

// A Catalogue numbers the traits of a metamodel. It never changes.
type Catalogue struct {
	*count.Analysis
	Len      int
	Features []Feature // by feature ID, without the hidden ones
	// Goals are the traits that counting does not rule out, by criterion.
	Goals [Criteria]bitset.Set
	// AllGoals is their union.
	AllGoals bitset.Set
	// Keys are the text attributes whose values are to match.
	Keys []*meta.Feature

	backLinks []BackLink
	// These kinds of traits follow those of the features.
	firstBack, firstBare, firstMatch ID
}

// New numbers the traits.
func New(a *count.Analysis) *Catalogue {
	mm := a.Spec.Meta
	c := &Catalogue{Analysis: a, Features: make([]Feature, 0, len(mm.Features))}
	ranks := make([][]int32, len(mm.Classes))
	ranksOf := func(class *meta.Class) []int32 {
		if ranks[class.ID] == nil {
			ranks[class.ID] = make([]int32, len(mm.Classes))
			for rank, concrete := range class.Concrete {
				ranks[class.ID][concrete.ID] = int32(rank)
			}
		}
		return ranks[class.ID]
	}
	next := OfClass(len(mm.Classes))
	for _, f := range mm.Features {
		if f.Hidden {
			break
		}
		traits := Feature{Base: next, Size: count.Range{Min: meta.Unbounded}}
		switch {
		case f.Target != nil:
			traits.ranks, next = ranksOf(f.Target), next+firstTarget+ID(len(f.Target.Concrete))
		case IsNumber(f.Data):
			next += numberEnd
		case f.Data.Kind == meta.String:
			next += Empty + 1
		default:
			next += FirstValue + ID(count.Choices(f.Data))
		}
		traits.End = next
		traits.numberHeirs(f, ranksOf)
		c.Features, next = append(c.Features, traits), traits.End
	}
	c.firstBack = next
	c.findBackLinks()
	c.chooseKeys()
	c.firstBare = next + ID(len(c.backLinks))
	c.firstMatch = c.firstBare + ID(len(mm.Classes))
	c.Len = int(c.firstMatch) + len(c.Keys)*len(c.Keys)
	c.findGoals()
	return c
}

// IsNumber reports whether values of the type have a sign.
func IsNumber(t *meta.DataType) bool {
	return t.Kind == meta.Int || t.Kind == meta.Real || t.Kind == meta.BigInt || t.Kind == meta.Decimal
}

// Subject returns the feature that a trait is about, and the class: its own, or that of the target.
func (c *Catalogue) Subject(id ID) (f *meta.Feature, class *meta.Class) {
	mm := c.Spec.Meta
	if id >= firstClass && id < OfClass(len(mm.Classes)) {
		return nil, mm.Classes[id-firstClass]
	}
	if f = c.featureOf(id); f == nil {
		return nil, c.bareClass(id)
	}
	id, _ = c.Heir(id)
	if rank := id - c.Features[f.ID].Base - firstTarget; f.Target != nil && rank >= 0 {
		class = f.Target.Concrete[rank]
	}
	return f, class
}

func (c *Catalogue) featureOf(id ID) *meta.Feature {
	if id < OfClass(len(c.Spec.Meta.Classes)) || id >= c.firstBack {
		return nil
	}
	return c.Spec.Meta.Features[sort.Search(len(c.Features), func(i int) bool { return c.Features[i].End > id })]
}

// Name describes a goal in a few words.
func (c *Catalogue) Name(id ID) string {
	f, class := c.Subject(id)
	switch a, b := c.Matched(id); {
	case id == NonASCIIText:
		return "a non-ASCII text"
	case id == MarkupText:
		return "a text with XML's special characters"
	case a != nil && a == b:
		return a.String() + " with one text twice"
	case a != nil:
		return a.String() + " equal to " + b.String()
	case c.BackLink(id) != nil:
		return c.BackLink(id).Reference.String() + " back along " + c.BackLink(id).Containment.String()
	case c.bareClass(id) != nil:
		return class.Name + " in a bare model"
	case f == nil:
		return class.Name
	}
	id, heir := c.Heir(id)
	if heir == nil {
		return f.String() + c.valueName(f, id, class)
	}
	if id == c.Features[f.ID].Base+Used && f.Many() {
		return heir.Name + "." + f.Name + " with some"
	} else if id == c.Features[f.ID].Base+Used {
		id += One
	}
	return heir.Name + "." + f.Name + c.valueName(f, id, class)
}

func (c *Catalogue) valueName(f *meta.Feature, id ID, class *meta.Class) string {
	traits := &c.Features[f.ID]
	switch offset := id - traits.Base; {
	case offset < FirstValue:
		return sizeName(f, traits, offset)
	case f.Target != nil && offset < firstTarget:
		return [...]string{" to itself", " to its container", " to a sibling", " to a far object"}[offset-ToSelf]
	case f.Target != nil:
		return " to " + class.Name
	case f.Data.Kind == meta.String:
		return " empty"
	case !IsNumber(f.Data):
		return string(f.Data.Append([]byte(" = "), meta.Cell(offset-FirstValue)))
	case offset == Lowest:
		return string(f.Data.Append([]byte(" at its lowest, "), traits.Lowest))
	case offset == Highest:
		return string(f.Data.Append([]byte(" at its highest, "), traits.Highest))
	default:
		return [...]string{" zero", " negative", " positive"}[offset-Zero]
	}
}

func sizeName(f *meta.Feature, traits *Feature, offset ID) string {
	switch {
	case offset == Lower:
		return fmt.Sprintf(" at its lower bound, %d", traits.Size.Min)
	case offset == Upper:
		return fmt.Sprintf(" at its upper bound, %d", traits.Size.Max)
	case f.Many():
		return [...]string{"", " with none", " with one", " with many"}[offset]
	}
	return [...]string{"", " unset", " set"}[offset]
}

// Unit is the weight of an option that is neither favoured nor shunned.
const Unit = 16

// MaxWeight is the greatest weight.
const MaxWeight = math.MaxUint16

// Weights steer the builder. Each is indexed by trait, and is at least 1.
type Weights struct {
	First []uint16 // while the model under construction does not show the trait
	Again []uint16 // after that
	// Sought holds what is to be built first: root classes, and targets of containments with their Used.
	Sought bitset.Set
	// Links are made first, where the model has the objects for them.
	Links []Link
	// Bare leaves out all that a bare model does not have, as far as the size allows.
	Bare bool
	// Wild gives each model extreme proportions, which reach shapes that are otherwise all but never built.
	Wild bool
}

// A Link is a cross reference from an object of one concrete class to one of another.
type Link struct {
	From    *meta.Class
	Feature *meta.Feature
	To      *meta.Class
}

// Uniform returns weights that favour nothing.
func (c *Catalogue) Uniform() *Weights {
	w := &Weights{First: make([]uint16, c.Len), Again: make([]uint16, c.Len), Sought: bitset.New(c.Len)}
	for i := range w.First {
		w.First[i], w.Again[i] = Unit, Unit
	}
	return w
}
