package play

import (
	"context"

	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/explore"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/state"
)

// A Space is what an exploration saw.
type Space struct {
	States int // models that differ up to isomorphism
	AtRest int // of those, the ones in which the schedule runs from its start to its end and applies no rule
	// Configurations count a model once for each place in the schedule and the script at which it occurs.
	Configurations, Transitions int
	// Ordered tells that the order of like objects counted, since the language depends on it.
	Ordered bool
}

// A search explores a product.
type search struct {
	*product
	start Start
	space Space
	graph *explore.Graph
	base  rewrite.Mark
	loads int
	at    int32 // the model that the machine holds

	ending  *ending // that decides, or else the one that came furthest
	decided bool
	uses    []ending // by rule: its first application; the zero ending if none
	unused  int      // rules whose use is still sought; negative if none is
	judged  int      // the number of models that the claim was tried on
	resting map[int32]bool
}

// An ending is the last link of a path.
type ending struct {
	from int32
	link
	err    error
	judged bool // the state itself ends the run, with no move
}

func (s *Script) explore(ctx context.Context, start Start, mostStates int) *Result {
	_, result := s.search(ctx, start, mostStates, false)
	return result
}

// search takes states up to isomorphism, unless the language proves to tell isomorphic ones apart. If it is
// for the uses of the rules alone, it ends when it has them all, and has no result.
func (s *Script) search(ctx context.Context, start Start, mostStates int, forUses bool) (*search, *Result) {
	for ordered := s.seesOrder(); ; ordered = true {
		store := state.NewStore(start.Model, s.Language.Roles, state.Options{Pinned: s.pinned(start), Ordered: ordered})
		x := &search{product: s.newProduct(start, store), start: start, at: -1, uses: make([]ending, len(s.Language.Rules)), resting: map[int32]bool{}}
		if x.unused = -1; forUses {
			x.unused = len(x.uses)
		}
		x.number(spot{store.Number(start.Model, nil), s.firstCursor()})
		x.graph = explore.Search(ctx, x, mostStates)
		x.space = Space{States: store.Len(), AtRest: len(x.resting), Configurations: x.graph.States(), Transitions: x.graph.Edges(), Ordered: ordered}
		if x.biased {
			continue
		} else if forUses {
			return x, nil
		}
		if result := x.conclude(); !x.biased {
			return x, result
		} else if ordered {
			return x, &Result{Cause: Limit, Limit: "a path that could not be run again", Space: &x.space}
		}
	}
}

// Spent is for explore.System.
func (x *search) Spent() (bytes, work int) {
	const spotBytes, costOfMatching = 24, 20
	return x.store.Bytes() + x.index.Bytes() + spotBytes*len(x.spots), x.store.Work + costOfMatching*x.work
}

// load puts a state into the machine.
func (x *search) load(number int32) {
	const loadsPerCopy = 1 << 10 // a model does not free the texts and lists that it no longer holds
	switch x.m.ClearErr(); {
	case number == x.at:
		return
	case x.loads%loadsPerCopy == 0:
		x.m.Commit()
		x.m.Model.CopyFrom(x.store.Base())
		x.m.Reset()
		x.base = x.m.Mark()
	case !x.store.Stable():
		x.m.Undo(x.base)
	}
	x.at, x.loads, x.marks = number, x.loads+1, x.store.Restore(number, x.m.Model, x.marks[:0])
}

// Expand is for explore.System.
func (x *search) Expand(id int32, g *explore.Graph) bool {
	from := x.spots[id]
	if id == 0 || !x.passesBlindly(from.cursor) {
		x.load(from.model)
	}
	if id == 0 && !x.admits(0) {
		return false
	}
	x.links(from, func(l link) bool {
		if l.rule != nil && x.uses[l.rule.Index].rule == nil {
			x.uses[l.rule.Index], x.unused = ending{from: id, link: l}, x.unused-1
		}
		if l.cause != running {
			x.end(ending{from: id, link: l})
			return !x.decided
		}
		if l.pick == 0 && x.idle && from.node == 0 && !from.atInput {
			x.resting[from.model] = true
		}
		to := x.number(l.to)
		g.Link(to, l.tag)
		return int(l.to.model) < x.judged || x.admits(to)
	})
	if x.m.Err() != nil && !x.decided && x.Paths != SomePath { // in the goal
		x.end(ending{from: id, link: link{cause: x.unless(Fault), to: from}, judged: true})
	}
	return !x.decided && !x.biased && x.unused != 0
}

// admits judges a model that is new, while the machine holds it. It reports whether the search goes on.
func (x *search) admits(id int32) bool {
	x.judged = x.store.Len()
	if cause := x.judge(); cause != running {
		x.end(ending{from: id, link: link{cause: cause, to: x.spots[id]}, judged: true})
	}
	return !x.decided
}

// passesBlindly reports whether the next move is an input point at which nothing looks at the model.
func (s *Script) passesBlindly(c cursor) bool {
	e := s.Environment
	return c.atInput && e != nil && (len(e.Inputs) == 0 || int(c.spent) == e.Most) && !c.owing && (s.Claim == nil || s.Claim.Trigger == nil)
}

// end notes the end of a path. One that passes decides for some path, and any other for all.
func (x *search) end(e ending) {
	e.err, x.decided = x.m.Err(), (e.cause == Done) == (x.Paths == SomePath)
	if last := x.ending; x.decided || e.cause != Done && (last == nil || e.cause == Limit || last.cause != Limit && e.to.phase > last.to.phase) {
		x.ending = &e
	}
}

func (x *search) conclude() *Result {
	r := &Result{Cause: Done, Fired: x.m.Fired, Space: &x.space, Vacuous: x.Claim != nil && x.Claim.Trigger != nil && !x.triggered}
	if e := x.ending; e != nil && (x.decided || x.graph.Limit == "") {
		r.Cause, r.Phase, r.Err, r.Trace = e.cause, int(e.to.phase), e.err, x.traceTo(e)
		if x.Paths == SomePath && !x.biased { // the paths that were given up test nothing
			r.Fired = r.Trace.Replay(func(Step, *rewrite.Machine) bool { return true }).Fired
		}
		return r
	}
	if x.Paths != SomePath || x.graph.Limit == "" {
		for _, cause := range [...]Cause{Livelock, Starved, Stalled} {
			if cycle := x.graph.Lasso(tagOf(cause)); cycle != nil {
				r.Cause, r.Phase, r.Trace = cause, int(x.spots[cycle[0]].phase), x.traceRound(cycle, cause)
				return r
			}
		}
	}
	if x.graph.Limit != "" {
		r.Cause, r.Limit = Limit, x.graph.Limit
	}
	return r
}
