package repair

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A sweeping edit deletes a large subtree, or changes what a great many checks read. It seldom pays,
// and a few in every hundred steps would make the search quadratic. So each step draws the reach that
// it allows, such that an edit twice as dear is tried half as often.
const (
	sweepingFrom = 1500 // objects in a model
	usualReach   = 64
)

func (r *Repairer) drawReach(c *check) {
	if r.reach = math.MaxInt; r.m.Size() > sweepingFrom {
		r.reach = (usualReach*(1+c.batch) + c.cost) * r.m.Size() / (1 + r.Below(r.m.Size()))
	}
	// A batch of deletions would leave the size to be made up one object at a time.
	r.sparing = r.reach < math.MaxInt && c.batch >= bulk && !r.OneIn(16)
}

// isFull reports whether a large model has as many objects of a class as the user allows. One more
// would mend the size at the cost of the count, and no edit of little reach could mend that.
func (r *Repairer) isFull(c *meta.Class) bool {
	return r.m.Size() > sweepingFrom && slices.ContainsFunc(r.Bounds.Counts, func(n count.ClassCount) bool {
		return c.Is(n.Class) && n.Of(r.m) >= n.Max
	})
}

// fitsReach reports whether an object, with all that it contains, is small enough to edit.
func (r *Repairer) fitsReach(o model.Object) bool {
	left := r.reach
	for pending := []model.Object{o}; len(pending) > 0 && r.reach < r.m.Size(); {
		o, pending = pending[len(pending)-1], pending[:len(pending)-1]
		for _, f := range r.m.Class(o).Slots {
			if left -= r.m.Len(o, f); left < 0 {
				return false
			} else if f.Containment {
				for _, child := range r.m.Values(o, f) {
					pending = append(pending, model.Object(child))
				}
			}
		}
	}
	return !r.sparing
}

// keepsReach reports whether the edits since the mark disturb few enough checks.
func (r *Repairer) keepsReach(mark model.Mark) bool {
	if r.reach == math.MaxInt {
		return true
	}
	for place := range r.m.Changes(mark) {
		if index := r.m.Index(place); index < len(r.readers) && len(r.readers[index]) > 4*r.reach {
			return false
		}
	}
	return true
}
