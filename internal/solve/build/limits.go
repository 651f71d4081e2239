package build

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// MaxSize is the most objects that a model is built with.
const MaxSize = 10_000_000

// large is the size from which the builder gives up some variety to spare repair much work.
const large = 500

// Limits say how large a model is to be.
type Limits struct {
	Size count.Range // every model's size is in it
	Aim  count.Range // growth stops at a size drawn from it
	// Loose says that Size is our choice and not the user's, so a model need not be made to grow.
	Loose bool
	// Roots bounds the root objects. Without it there is at most one of each root class, unless the
	// size or a required reference demands more.
	Roots *count.Range
	// Population, by class ID, fixes the number of objects of each class.
	Population []int
}

// LimitsFor turns the user's bounds into limits.
func LimitsFor(c *trait.Catalogue) Limits {
	bounds := c.Bounds
	if size := bounds.Size; size != nil {
		limits := Limits{Size: size.Within(count.Range{Max: MaxSize}), Roots: bounds.Roots}
		if limits.Aim = limits.Size; size.Max == meta.Unbounded {
			usual, _ := usualSize(c)
			limits.Aim.Max = min(max(2*size.Min, usual), MaxSize)
		}
		return limits
	}
	usual, demanded := usualSize(c)
	if bounds.Roots != nil {
		demanded += bounds.Roots.Min * usual
	}
	return Limits{
		Size: count.Range{Min: 1, Max: min(2*usual+4*demanded, MaxSize)}, Aim: count.Range{Min: usual / 3, Max: usual},
		Loose: true, Roots: bounds.Roots,
	}
}

// usualSize allows a few objects for each class, and room for the dearest class with what it needs.
// It also estimates the objects that every model must have.
func usualSize(c *trait.Catalogue) (usual, demanded int) {
	const perClass, fewest, most, mostForOneClass = 4, 18, 450, 20_000
	usual = min(max(perClass*len(c.Alive), fewest), most)
	afford := func(objects int) {
		if objects <= mostForOneClass {
			usual = max(usual, 2*objects)
		}
	}
	for _, class := range c.Alive {
		afford(c.Classes[class.ID].Cost + c.Classes[class.ID].Depth)
	}
	for _, row := range c.Demands() {
		dearest := 1
		for _, t := range row.Terms {
			dearest = max(dearest, min(c.Classes[t.Class.ID].Cost, usual))
		}
		if row.When == nil {
			demanded += max(row.Min, 0) * dearest
		} else if row.Min > 1 {
			afford(row.Min * dearest)
		}
	}
	return usual, demanded
}
