package repair

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A Repairer mends the models of one builder, whose random stream it shares.
type Repairer struct {
	*Rules
	*build.Random
	builder *build.Builder
	env     *eval.Env

	m       *model.Model
	first   model.Object // the first root, which is self in a Where
	size    count.Range
	work    int
	shunned bitset.Set // classes that are not to be created
	ledger

	// definitions gives the expression behind each let variable and parameter on the way walked.
	definitions map[*core.Var]*core.Expr
	fuel        int // steps that the present walk may still take
	changed     []model.Place
}

// New returns a repairer.
func New(rules *Rules, builder *build.Builder) *Repairer {
	return &Repairer{
		Rules: rules, Random: &builder.Random, builder: builder,
		shunned: bitset.New(len(rules.Classes)),
		env:     eval.NewEnv(rules.Spec), definitions: map[*core.Var]*core.Expr{},
	}
}

const (
	// A search has stalled after so many steps, and more for each object, that bring no new best.
	patience, patiencePerObject = 400, 60
	// A hasty one waits only for the checks that fail.
	hastyPatience, hastyPatiencePerCheck = 100, 25
	// Any search ends after so much work, and more for each object, however it is going.
	budget, budgetPerObject = 1_000_000, 20_000
	maxSheds                = 8
)

// Mend edits the model that the builder last built until every check holds, and reports whether it
// got there and with how much work. It polls stopped.
//
// Unless the objects are counted, a search that stalls sheds those that it could not mend. That is
// soonest done in haste, but only patience keeps the classes whose invariants are hard.
func (r *Repairer) Mend(m *model.Model, hasty bool, stopped func() bool) (mended bool, work int) {
	r.m, r.first, r.size, r.work = m, m.FirstRoot(), r.Size, 0
	if r.Loose {
		// Deleting whatever offends would be the easiest repair, and would leave nothing to test.
		r.size.Min = max(r.size.Min, m.Size()*3/4)
	}
	r.env.SetModel(m)
	clear(r.shunned)
	defer m.Commit()
	r.startChecks()
	workLimit := budget + budgetPerObject*m.Size()
	for sheds := 0; !r.search(!r.counted() && (hasty || sheds > 0), workLimit, stopped); sheds++ {
		if r.counted() || sheds == maxSheds || r.work > workLimit || stopped() || !r.shed() {
			return false, r.work
		}
	}
	return true, r.work
}

// counted reports whether the numbers of objects of some classes are given.
func (r *Repairer) counted() bool { return len(r.Bounds.Counts) > 0 || r.Limits.Population != nil }

func (r *Repairer) search(hasty bool, workLimit int, stopped func() bool) bool {
	for steps, idle, best := 0, 0, r.total; len(r.failing) > 0; steps, idle = steps+1, idle+1 {
		stalled := idle > patience+patiencePerObject*r.m.Size() || hasty && idle > hastyPatience+hastyPatiencePerCheck*len(r.failing)
		if stalled || r.work > workLimit || steps%32 == 0 && stopped() {
			return false
		}
		if r.step(); r.total < best {
			best, idle = r.total, 0
		}
	}
	return true
}

// shed deletes the objects whose checks fail, and bars new ones of their classes. It is false if
// that changes nothing.
func (r *Repairer) shed() bool {
	r.m.Commit()
	start, before := r.m.Mark(), r.size
	for _, id := range r.failing {
		if o := r.checks[id].object; r.m.Exists(o) {
			mark := r.m.Mark()
			if r.delete(o); !r.keepsSeed(mark) {
				r.m.Undo(mark)
			}
			r.shunned.Add(r.m.ClassID(o))
		}
	}
	r.size.Min = r.Size.Min
	r.disturbed(start)
	if !slices.Contains(r.queue, boundsCheck) {
		r.queue = append(r.queue, boundsCheck)
	}
	r.run()
	r.keep()
	return r.m.Mark() > start || r.size != before
}

func (r *Repairer) step() {
	id := build.Pick(r.Random, r.failing)
	r.m.Commit()
	mark, size := r.m.Mark(), r.m.Size()
	r.propose(r.checks[id])
	r.tidy(mark, size)
	r.work += 1 + int(r.m.Mark()-mark)
	if r.m.Mark() > mark && r.keepsSeed(mark) {
		r.disturbed(mark)
		if change := r.run(); change < 0 || change == 0 && r.OneIn(2) {
			if r.keep(); change < 0 {
				return
			}
			mark = r.m.Mark()
		}
	}
	r.m.Undo(mark)
	r.dropChecks()
	if r.OneIn(4) {
		r.checks[id].weight++
	}
}

func (r *Repairer) propose(c check) {
	r.env.Release()
	clear(r.definitions)
	r.fuel = walkFuel
	switch {
	case c.part == nil && c.object == model.None:
		r.meetBounds()
	case c.part == nil:
		r.meetMultiplicity(c.object)
	case c.object != model.None && r.OneIn(24):
		// Some objects cannot be mended where they are, or at all.
		r.discard(c.object)
	case c.part.via != nil && r.OneIn(8):
		r.rehome(c.object)
	case r.bind(&c):
		r.makeTruth(c.part.expr, true)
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
		if f, _ := r.m.Describe(place); f != nil {
			// Lists only grow at their end, so the seed's values must still lead.
			if given, values := seed.Values(o, f), r.m.Values(o, f); len(values) < len(given) || !slices.Equal(given, values[:len(given)]) {
				return false
			}
		}
	}
	return true
}

// Unmet returns the reasons of the checks that failed when Mend gave up.
func (r *Repairer) Unmet() (reasons []count.Reason) {
	add := func(reason count.Reason) {
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	heaviest := slices.MaxFunc(r.checks, func(a, b check) int { return a.weight - b.weight }).weight
	for id, c := range r.checks {
		// A check that has gained most of the weight was fought over, even if it holds just now.
		if c.penalty == 0 && c.weight < heaviest/2+2 {
			continue
		}
		switch {
		case c.part != nil:
			add(c.part.reason)
		case id == boundsCheck:
			add(count.Reason{Bound: "the bounds on the numbers of objects"})
		case r.m.Exists(c.object):
			r.multiplicityPenalty(c.object, func(s *count.Slot) {
				if s.Feature.Lower > 0 || s.Feature.Upper < r.m.Len(c.object, s.Feature) {
					add(count.Reason{Feature: s.Feature})
				}
			})
		}
	}
	return reasons
}
