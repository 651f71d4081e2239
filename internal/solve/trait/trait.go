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
	PlainText ID = iota
	EmptyText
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

	ranks []int32 // by class ID: place among the concrete target classes
}

// Target returns the trait of linking to the class with that ID.
func (f *Feature) Target(classID int) ID { return f.Base + firstTarget + ID(f.ranks[classID]) }

// AnyIn reports whether a set holds any of the feature's traits.
func (f *Feature) AnyIn(set bitset.Set) bool {
	for id := f.Base; id < f.End; id++ {
		if set.Has(int(id)) {
			return true
		}
	}
	return false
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
}

// New numbers the traits.
func New(a *count.Analysis) *Catalogue {
	mm := a.Spec.Meta
	c := &Catalogue{Analysis: a, Features: make([]Feature, 0, len(mm.Features))}
	ranks := make([][]int32, len(mm.Classes))
	next := OfClass(len(mm.Classes))
	for _, f := range mm.Features {
		if f.Hidden {
			break
		}
		traits := Feature{Base: next, Size: count.Range{Min: meta.Unbounded}}
		switch {
		case f.Target != nil:
			if ranks[f.Target.ID] == nil {
				ranks[f.Target.ID] = make([]int32, len(mm.Classes))
				for rank, target := range f.Target.Concrete {
					ranks[f.Target.ID][target.ID] = int32(rank)
				}
			}
			traits.ranks, next = ranks[f.Target.ID], next+firstTarget+ID(len(f.Target.Concrete))
		case IsNumber(f.Data):
			next += numberEnd
		default:
			next += FirstValue + ID(count.Choices(f.Data))
		}
		traits.End = next
		c.Features = append(c.Features, traits)
	}
	c.Len = int(next)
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
	if id < firstClass {
		return nil, nil
	}
	if id < OfClass(len(mm.Classes)) {
		return nil, mm.Classes[id-firstClass]
	}
	f = mm.Features[sort.Search(len(c.Features), func(i int) bool { return c.Features[i].End > id })]
	if rank := id - c.Features[f.ID].Base - firstTarget; f.Target != nil && rank >= 0 {
		class = f.Target.Concrete[rank]
	}
	return f, class
}

// Name describes a trait in a few words.
func (c *Catalogue) Name(id ID) string {
	f, class := c.Subject(id)
	if id < firstClass {
		return [...]string{"a plain text", "an empty text", "a text used twice", "a non-ASCII text", "a text with XML's special characters"}[id]
	}
	if f == nil {
		return class.Name
	}
	traits := &c.Features[f.ID]
	switch offset := id - traits.Base; {
	case offset < FirstValue:
		return f.String() + sizeName(f, traits, offset)
	case f.Target != nil && offset < firstTarget:
		return f.String() + [...]string{" to itself", " to its container", " to a sibling", " to a far object"}[offset-ToSelf]
	case f.Target != nil:
		return f.String() + " to " + class.Name
	case !IsNumber(f.Data):
		return string(f.Data.Append([]byte(f.String()+" = "), meta.Cell(offset-FirstValue)))
	case offset == Lowest:
		return string(f.Data.Append([]byte(f.String()+" at its lowest, "), traits.Lowest))
	case offset == Highest:
		return string(f.Data.Append([]byte(f.String()+" at its highest, "), traits.Highest))
	default:
		return f.String() + [...]string{" zero", " negative", " positive"}[offset-Zero]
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
	// Wild gives each model extreme proportions, which reach shapes that are otherwise all but never built.
	Wild bool
}

// Uniform returns weights that favour nothing.
func (c *Catalogue) Uniform() *Weights {
	w := &Weights{First: make([]uint16, c.Len), Again: make([]uint16, c.Len), Sought: bitset.New(c.Len)}
	for i := range w.First {
		w.First[i], w.Again[i] = Unit, Unit
	}
	return w
}
