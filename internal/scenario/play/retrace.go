package play

import (
	"github.com/modelsmith-dev/modelsmith/internal/scenario/explore"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/state"
)

// A retracer follows a path of the search on the real model, whose objects may play other parts than
// those of the stored states.
type retracer struct {
	*product
	search *search
	at     spot
	trace  *Trace
}

func (x *search) retrace(to int32, cause Cause) *retracer {
	r := &retracer{product: x.newProduct(x.start, x.store), search: x, at: x.spots[0], trace: &Trace{Script: x.Script, Start: x.start, Cause: cause}}
	for _, id := range x.graph.Path(to)[1:] {
		r.follow(func(l link) bool { return l.cause == running && l.to == x.spots[id] })
	}
	return r
}

// follow takes the first link that suits. If none does, the language has told isomorphic states apart.
func (r *retracer) follow(suits func(link) bool) {
	found := false
	if !r.search.biased {
		r.links(r.at, func(l link) bool {
			l.to.model = r.store.Settle(r.store, l.to.model)
			if found = suits(l); found {
				r.at, r.trace.picks, r.trace.moves = l.to, append(r.trace.picks, l.pick), r.trace.moves+1
			}
			return !found
		})
	}
	r.m.Commit()
	r.store.Forget()
	r.search.biased = !found
}

func (x *search) traceTo(e *ending) *Trace {
	r := x.retrace(e.from, e.cause)
	if e.pick != noMove {
		r.follow(func(l link) bool {
			return l.cause == e.cause && l.rule == e.rule && (l.cause != running || l.to == e.to)
		})
	}
	return r.trace
}

// traceRound goes round a cycle until the objects are back in their own parts, and not only in like ones.
func (x *search) traceRound(cycle []int32, cause Cause) *Trace {
	const mostRounds = 1000
	r := x.retrace(cycle[0], cause)
	exact := state.NewStore(x.start.Model, x.Language.Roles, state.Options{Pinned: x.lasting(x.start.Model)})
	var starts []int // of each round
	for !x.biased {
		if round := int(exact.Number(r.m.Model, r.marks)); round < len(starts) || len(starts) == mostRounds {
			r.trace.endless, r.trace.loop = true, starts[min(round, len(starts)-1)]
			break
		}
		starts = append(starts, r.trace.moves)
		for _, id := range cycle[1:] {
			r.follow(func(l link) bool { return l.cause == running && l.to == x.spots[id] && l.tag&tagOf(cause) != 0 })
		}
	}
	return r.trace
}

func tagOf(endless Cause) explore.Tag {
	return map[Cause]explore.Tag{Livelock: noInput, Starved: owed, Stalled: waiting}[endless]
}
