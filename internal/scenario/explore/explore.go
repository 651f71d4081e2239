// Package explore searches a graph of states breadth first, within limits, and finds shortest paths
// and lassos in it. It knows nothing of what the states mean.
package explore

import (
	"context"
	"slices"
)

// A System numbers its states from 0, the initial one, in the order in which it first names them.
type System interface {
	// Expand names the successors of a state, by Graph.Link. It reports whether the search should go on.
	Expand(state int32, g *Graph) bool
	Spent() Cost
}

// A Tag is a set of up to three properties of an edge.
type Tag uint8

const idBits = 29

type edge uint32 // a tag above the state that it leads to

func (e edge) to() int32        { return int32(e & (1<<idBits - 1)) }
func (e edge) has(tag Tag) bool { return Tag(e>>idBits)&tag == tag }

// A Graph is the part of a system that a search has seen.
type Graph struct {
	// Limit says which limit ended the search, or is empty.
	Limit string

	parents []int32 // by state: the one from which it was first reached
	ends    []int   // by expanded state: where its edges end
	edges   []edge
	tags    Tag // that some edge has
}

// Search expands states in the order of their numbers until none is left, the system or the context
// says stop, or it has seen more than mostStates, for which 0 is the default.
func Search(ctx context.Context, system System, mostStates int) *Graph {
	g, limits := &Graph{parents: []int32{-1}}, budget{asked: mostStates}
	for more := true; more && len(g.ends) < len(g.parents); {
		cost := system.Spent()
		cost.Bytes += 4*len(g.parents) + 8*len(g.ends) + 4*len(g.edges)
		if g.Limit = limits.reached(ctx, len(g.parents), cost); g.Limit != "" {
			break
		}
		more = system.Expand(int32(len(g.ends)), g)
		g.ends = Append(g.ends, len(g.edges))
	}
	return g
}

// Append doubles a list that is full. A long one would otherwise grow by quarters, and leave four times
// its size as garbage.
func Append[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+1), list...)
	}
	return append(list, item)
}

// Link adds an edge from the state that is being expanded.
func (g *Graph) Link(to int32, tag Tag) {
	if g.edges, g.tags = Append(g.edges, edge(tag)<<idBits|edge(to)), g.tags|tag; int(to) == len(g.parents) {
		g.parents = Append(g.parents, int32(len(g.ends)))
	}
}

// States returns the number of states seen.
func (g *Graph) States() int { return len(g.parents) }

// Edges returns the number of edges seen.
func (g *Graph) Edges() int { return len(g.edges) }

// Path returns a shortest path from the initial state to another, with both.
func (g *Graph) Path(state int32) (path []int32) {
	for ; state >= 0; state = g.parents[state] {
		path = append(path, state)
	}
	slices.Reverse(path)
	return path
}

func (g *Graph) from(state int32) []edge {
	switch {
	case int(state) >= len(g.ends):
		return nil
	case state == 0:
		return g.edges[:g.ends[0]]
	}
	return g.edges[g.ends[state-1]:g.ends[state]]
}
