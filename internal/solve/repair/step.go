package repair

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
)

// step tries one edit for a failing check, and returns the change that it kept.
func (r *Repairer) step(id int32) int {
	if r.checks[id].stale {
		r.rerun(id, false)
		return 0
	}
	mark, end, size := r.m.Mark(), r.m.End(), r.m.Size()
	change := r.trial(id, mark)
	kept := change < 0 || change == 0 && r.OneIn(2) && r.m.Size() <= max(size, 2*r.builtSize) // growth must pay
	switch r.finishWaking(kept); {
	case kept:
		r.keep()
	case change < math.MaxInt && r.m.End() == end && r.worthFollowing(id):
		change = r.followUp(id, mark, change)
		kept = change < 0
	default:
		r.m.Undo(mark)
		r.dropChecks()
	}
	switch c := &r.checks[id]; {
	case change < 0 && c.heavy():
		c.batch = min(2*c.batch+1, r.m.Size())
	case change >= 0 && !r.following:
		if c.batch /= 2; r.OneIn(4) {
			c.weight++
		}
	}
	if !kept {
		return 0
	}
	return change
}

// trial makes an edit and runs the checks that it disturbs. It returns the change in the weighted sum
// of penalties, or the greatest integer if the edit is none or is not allowed.
func (r *Repairer) trial(id int32, mark model.Mark) int {
	const proposals = 4
	size := r.m.Size()
	r.drawReach(&r.checks[id])
	for tries := 0; r.m.Mark() == mark && (tries == 0 || tries < proposals && !r.checks[id].heavy()); tries++ {
		r.propose(id)
		r.work += 1 + r.env.Spent()/4
	}
	r.tidy(mark, size)
	if r.work += int(r.m.Mark() - mark); r.m.Mark() == mark || !r.keepsSeed(mark) || !r.keepsReach(mark) || !r.keepsStage(mark) {
		return math.MaxInt
	}
	r.disturb(mark)
	r.enqueueWaking()
	return r.run(id)
}

// A chain is an edit that makes things worse, and the edits that then mend what it broke. It is kept
// or undone as a whole. Renaming a thing, for one, pays only once all that repeat the name follow.
type chain struct {
	following bool
	broken    []int32 // checks
}

// worthFollowing draws whether to start a chain with the edit on trial, which must help its check.
func (r *Repairer) worthFollowing(id int32) bool {
	return !r.following && r.dormant == 0 && !r.checks[id].heavy() && r.OneIn(2) &&
		slices.ContainsFunc(r.results, func(x result) bool { return x.check == id && x.penalty < r.checks[id].penalty })
}

func (r *Repairer) followUp(id int32, mark model.Mark, change int) int {
	const guard, stepsPerFault, mostSteps = 64, 4, 64
	r.following, r.broken = true, r.broken[:0]
	r.keep()
	r.checks[id].weight += guard // or the easiest way on would be back
	for steps := min(stepsPerFault*(1+len(r.broken)), mostSteps); steps > 0 && change >= 0 && len(r.broken) > 0; {
		if at := r.Below(len(r.broken)); r.checks[r.broken[at]].penalty == 0 {
			build.TakeAt(&r.broken, at)
		} else {
			change, steps = change+r.step(r.broken[at]), steps-1
		}
	}
	r.checks[id].weight -= guard
	if r.following = false; change >= 0 {
		r.disturb(mark)
		r.m.Undo(mark)
		r.run(noFocus)
		r.keep()
	}
	return change
}

func (r *Repairer) propose(id int32) {
	c := &r.checks[id]
	r.env.Release()
	clear(r.definitions)
	r.fuel, r.batch, r.focus = walkFuel, 1+c.batch, c.object
	switch {
	case id == boundsCheck:
		r.meetBounds()
	case c.part == nil:
		r.meetMultiplicity(c.object)
	case c.object != model.None && r.OneIn(24) && (!r.counted() || r.OneIn(8)):
		// Some objects cannot be mended where they are, or at all.
		r.discard(c.object)
	case c.part.via != nil && r.OneIn(8):
		r.rehome(c.object)
	case !r.bind(c):
	case c.part.tally != nil:
		r.makeTruth(c.part.expr, r.OneIn(2))
	case c.part.counts != nil && (r.dormant > 0 || !r.OneIn(2+r.m.Size()/16)):
		r.meetTally(id)
	default:
		mark := r.m.Mark()
		if r.makeTruth(c.part.expr, true); r.m.Mark() == mark && r.env.Err() != nil {
			// No walk can follow an endless recursion, but what it read on its way is known.
			r.env.Release()
			r.shake(c.part.expr)
		}
	}
}

// tidy completes an edit, most times, with those that it plainly calls for: a value for each slot
// that it left short, and an object for one that it cost.
func (r *Repairer) tidy(mark model.Mark, sizeBefore int) {
	const mostFills = 12
	fills := 0
	for from := mark; from < r.m.Mark() && fills < mostFills && !r.OneIn(8); {
		r.changed, from = slices.AppendSeq(r.changed[:0], r.m.Changes(from)), r.m.Mark()
		for _, place := range r.changed {
			if fills < mostFills && r.m.Exists(place.Object) {
				fills += r.complete(place.Object)
			}
		}
		for tries := 0; tries < 4 && r.size.Miss(r.m.Size()) > r.size.Miss(sizeBefore); tries++ {
			r.meetSize()
		}
	}
}

// keepsSeed reports whether the edits since the mark left all that the seed says.
func (r *Repairer) keepsSeed(mark model.Mark) bool {
	seed := r.Bounds.Seed
	if seed == nil {
		return true
	}
	for place := range r.m.Changes(mark) {
		o := place.Object
		if !seed.Exists(o) {
			continue
		}
		if !r.m.Exists(o) {
			return false
		}
		if f, _ := r.m.Describe(place); f != nil && seed.Class(o).Is(f.Owner) {
			// Lists only grow at their end, so the seed's values must still lead.
			if given, values := seed.Values(o, f), r.m.Values(o, f); len(values) < len(given) || !slices.Equal(given, values[:len(given)]) {
				return false
			}
		}
	}
	return true
}
