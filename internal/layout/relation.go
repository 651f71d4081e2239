package layout

import (
	"iter"
	"math"
	"slices"
)

// A Relation says how a box b lies to a box a.
type Relation uint8

// The relations. Those of the four sides are in the order up, down, left, right.
const (
	AdjoinsUp Relation = iota // b's bottom is a's top, and their x ranges share some length
	AdjoinsDown
	AdjoinsLeft
	AdjoinsRight
	OverlapUp // b straddles a's top, within a's x range
	OverlapDown
	OverlapLeft
	OverlapRight
	Contains            // b is within a
	AlignedVertically   // the same x and width
	AlignedHorizontally // the same y and height
)

// Names returns the name of each relation, as annotations spell it.
func Names() []string {
	return []string{
		"adjoinsUp", "adjoinsDown", "adjoinsLeft", "adjoinsRight", "overlapUp", "overlapDown", "overlapLeft", "overlapRight",
		"contains", "alignedVertically", "alignedHorizontally",
	}
}

func (r Relation) String() string { return Names()[r] }

// Adjoins reports whether the relation is one of the four that begin so.
func (r Relation) Adjoins() bool { return r <= AdjoinsRight }

// Overlaps reports whether the relation is one of the four that begin so.
func (r Relation) Overlaps() bool { return r >= OverlapUp && r <= OverlapRight }

// Side returns 0 to 3 for the side of a that b adjoins or overlaps.
func (r Relation) Side() int { return int(r) % 4 }

// axis returns 0 if the relation is about x, or about the left or right side, and otherwise 1.
func (r Relation) axis() int {
	if r == AlignedVertically || r < Contains && r.Side() >= 2 {
		return 0
	}
	return 1
}

// A Set of relations holds when all of them do.
type Set uint16

// SetOf returns the set of some relations.
func SetOf(relations ...Relation) (s Set) {
	for _, r := range relations {
		s |= 1 << r
	}
	return s
}

// Has reports whether a relation is in the set.
func (s Set) Has(r Relation) bool { return s&(1<<r) != 0 }

// All yields the relations in order.
func (s Set) All() iter.Seq[Relation] {
	return func(yield func(Relation) bool) {
		for r := range AlignedHorizontally + 1 {
			if s.Has(r) && !yield(r) {
				return
			}
		}
	}
}

// Reversed returns those of the relations that have a name from b to a too, under that name.
func (s Set) Reversed() Set {
	const first, second = 1<<AdjoinsUp | 1<<AdjoinsLeft, 1<<AdjoinsDown | 1<<AdjoinsRight
	return s&first<<1 | s&second>>1 | s&SetOf(AlignedVertically, AlignedHorizontally)
}

// Tolerance is how far apart two edges of a drawing may be, and still count as one.
const Tolerance = 3

// A span is the range of a box on one axis.
type span struct{ low, high float64 }

func spansOf(r Rect) [2]span { return [2]span{{r.X, r.Right()}, {r.Y, r.Bottom()}} }

func near(a, b float64) bool { return math.Abs(a-b) <= Tolerance }

func (a span) holds(b span) bool { return b.low >= a.low-Tolerance && b.high <= a.high+Tolerance }

// Between returns the relations in which b lies to a.
func Between(a, b Rect) (s Set) {
	as, bs := spansOf(a), spansOf(b)
	for axis, aligned := range []Relation{AlignedVertically, AlignedHorizontally} {
		if near(as[axis].low, bs[axis].low) && near(as[axis].high, bs[axis].high) {
			s |= 1 << aligned
		}
	}
	if !a.Grown(2 * Tolerance).Meets(b) {
		return s
	}
	if as[0].holds(bs[0]) && as[1].holds(bs[1]) {
		return s | 1<<Contains
	}
	for r := range OverlapUp {
		along, across := r.axis(), 1-r.axis()
		wall, facing := as[along].low, bs[along].high
		if slices.Contains([]Relation{AdjoinsDown, AdjoinsRight}, r) {
			wall, facing = as[along].high, bs[along].low
		}
		if near(wall, facing) && min(as[across].high, bs[across].high)-max(as[across].low, bs[across].low) > Tolerance {
			s |= 1 << r
		} else if bs[along].low < wall-Tolerance && bs[along].high > wall+Tolerance && as[across].holds(bs[across]) {
			s |= 1 << (r + OverlapUp)
		}
	}
	return s
}
