package play

import (
	"github.com/modelsmith-dev/modelsmith/internal/mutate/graph"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/explore"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/state"
)

// An atlas numbers spots. Most models occur at few, which need no hashing.
type atlas struct {
	spots []spot
	early [][4]int32 // by model: its first spots, and then zeros
	index state.Index
	late  []int32 // by id in the index: all other spots
}

// number returns the number of a spot, which is new if it has none.
func (a *atlas) number(s spot) int32 {
	next := int32(len(a.spots))
	if int(s.model) == len(a.early) {
		a.early, a.spots = explore.Append(a.early, [4]int32{next}), explore.Append(a.spots, s)
		return next
	}
	early := &a.early[s.model]
	for i, id := range early {
		if i > 0 && id == 0 {
			early[i], a.spots = next, explore.Append(a.spots, s)
			return next
		} else if a.spots[id] == s {
			return id
		}
	}
	hash := s.hash()
	if at := a.index.Find(hash, func(at int32) bool { return a.spots[a.late[at]] == s }); at >= 0 {
		return a.late[at]
	}
	a.index.Add(hash)
	a.late, a.spots = explore.Append(a.late, next), explore.Append(a.spots, s)
	return next
}

// isFirst reports whether no earlier spot has the same model.
func (a *atlas) isFirst(id int32) bool { return a.early[a.spots[id].model][0] == id }

func (a *atlas) bytes() int {
	const spotBytes = 24
	return spotBytes*len(a.spots) + 16*len(a.early) + a.index.Bytes() + 4*len(a.late)
}

func (s spot) hash() uint64 {
	flags := uint64(0)
	for _, flag := range [...]bool{s.atInput, s.quiet, s.owing, s.through} {
		if flags <<= 1; flag {
			flags++
		}
	}
	return graph.Mix(uint64(s.model)<<32^uint64(s.node+1)<<4^flags, uint64(s.phase)<<44^uint64(s.age)<<22^uint64(s.spent))
}
