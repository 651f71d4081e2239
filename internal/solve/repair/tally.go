package repair

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A tally maintains "so many elements satisfy a condition". Each element has a check that tells
// whether it counts, so an edit to one does not run the condition on all.
type tally struct {
	count int
	trial int // the count after the edit on trial
	round int // of that trial
	// counted holds the checks that count, among others that no longer do.
	counted []int32
}

// countedSelection recognises a comparison of the size of a select with a constant.
func countedSelection(e *core.Expr) (selection *core.Expr, allowed count.Range, ok bool) {
	negated := e.Op == core.Not
	if negated {
		e = e.Args[0]
	}
	if e.Op != core.Equal && (negated || e.Op != core.Less && e.Op != core.LessEqual) {
		return nil, allowed, false
	}
	for i, size := range e.Args {
		limit, isInteger := e.Args[1-i].Value.(int64)
		if size.Op != core.Size || size.Args[0].Op != core.Select || !isInteger || limit < 0 || limit >= count.Endless {
			continue
		}
		n, strict := int(limit), 0
		if e.Op == core.Less {
			strict = 1
		}
		switch {
		case negated:
			return size.Args[0], count.Range{Min: 1, Max: meta.Unbounded}, n == 0
		case e.Op == core.Equal:
			return size.Args[0], count.Range{Min: n, Max: n}, true
		case i == 0:
			return size.Args[0], count.Range{Max: n - strict}, true
		default:
			return size.Args[0], count.Range{Min: n + strict, Max: meta.Unbounded}, true
		}
	}
	return nil, allowed, false
}

// checkOf returns the check of a part on an object, or on the model.
func (r *Repairer) checkOf(p *part, o model.Object) int32 {
	if p.anySelf {
		return int32(1 + slices.Index(r.ofModel, p))
	}
	return r.firstCheck[o] + 1 + int32(slices.Index(r.ofClass[r.m.ClassID(o)], p))
}

// tallyOf returns the check of the tally that an element's check counts towards.
func (r *Repairer) tallyOf(element *check) int32 {
	return r.checkOf(element.part.tally, r.m.Container(element.object))
}

// onTrial returns the tally of a check, with its count as the present round has it.
func (r *Repairer) onTrial(c *check) *tally {
	if c.tally == nil {
		c.tally = &tally{}
	}
	if c.tally.round != r.round {
		c.tally.round, c.tally.trial = r.round, c.tally.count
	}
	return c.tally
}

func (r *Repairer) tallyMiss(c *check) int {
	if n := r.onTrial(c).trial; r.dormant == 0 || n > c.part.counts.Max {
		return c.part.counts.Miss(n)
	}
	return 0 // dormant elements may yet count
}

// runTallies adds up the results so far, and runs the tallies that they or the edit changed.
func (r *Repairer) runTallies() (change int) {
	move := func(id int32, by int) {
		if id != 0 {
			r.onTrial(&r.checks[id]).trial += by
			r.enqueue(id)
		}
	}
	for _, result := range r.results {
		if before := r.checks[result.check].countedIn; before != result.countedIn {
			move(before, -1)
			move(result.countedIn, 1)
		}
	}
	for _, id := range r.queue {
		if p := r.checks[id].part; p != nil && p.counts != nil {
			change += r.try(id, false)
		}
	}
	return change
}

// recount makes a kept result count.
func (r *Repairer) recount(result result) {
	c := &r.checks[result.check]
	if c.countedIn == result.countedIn {
		return
	}
	if c.countedIn != 0 {
		r.checks[c.countedIn].tally.count--
	}
	if c.countedIn = result.countedIn; c.countedIn != 0 {
		t := r.checks[c.countedIn].tally
		t.count, t.counted = t.count+1, append(t.counted, result.check)
	}
}

// meetTally edits one element towards the count asked. Unlike a walk of the whole expression it
// looks at no others, but it cannot move any in or out.
func (r *Repairer) meetTally(id int32) {
	c := &r.checks[id]
	t, element := c.tally, model.None
	for t.count > c.part.counts.Max && element == model.None {
		at := len(t.counted) - 1 // the latest is the likeliest culprit
		if r.dormant == 0 && r.OneIn(2) {
			at = r.Below(len(t.counted))
		}
		if other := &r.checks[t.counted[at]]; other.countedIn == id {
			element = other.object
		} else {
			build.TakeAt(&t.counted, at)
		}
	}
	selection, _, _ := countedSelection(c.part.expr)
	switch source := selection.Args[0]; {
	case element != model.None:
	case source.Op == core.Get:
		element = r.anyOf(c.object, source.Feature)
	default:
		element = r.sample(source.Class.Concrete, nil)
	}
	if r.focus = element; element != model.None {
		r.visit(selection, eval.ObjectValue(element))
		r.makeTruth(selection.Args[1], t.count < c.part.counts.Min)
	}
}
