package explore

import "slices"

// Lasso returns a cycle whose edges all have the tag, from its first state round to that state again,
// or nil if there is none. Together with the Path to it, it is the shortest that a few passes over the
// graph can find, and in a small graph the shortest of all.
func (g *Graph) Lasso(tag Tag) (best []int32) {
	if g.tags&tag != tag {
		return nil
	}
	component := g.components(tag)
	if component == nil {
		return nil
	}
	f := &cycleFinder{Graph: g, tag: tag, component: component, before: make([]int32, g.States()), work: 4*len(g.edges) + 10_000_000}
	for i := range f.before {
		f.before[i] = -1
	}
	depths, shortest := make([]int32, g.States()), 2*g.States()
	for state := range int32(g.States()) {
		if state > 0 {
			depths[state] = depths[g.parents[state]] + 1
		}
		depth := int(depths[state])
		if best != nil && (depth+1 >= shortest || f.work < 0) {
			break
		}
		if component[state] == acyclic {
			continue
		}
		if cycle := f.through(state, shortest-depth-1); cycle != nil {
			best, shortest = cycle, depth+len(cycle)-1
		}
	}
	return best
}

type cycleFinder struct {
	*Graph
	tag       Tag
	component []int32
	before    []int32 // on the way from the start; -1 if not seen
	queue     []int32
	work      int
}

// through returns a shortest cycle through a state, if it has at most that many edges.
func (f *cycleFinder) through(start int32, longest int) []int32 {
	f.queue = append(f.queue[:0], start)
	defer func() {
		for _, state := range f.queue {
			f.before[state] = -1
		}
	}()
	for at, length, levelEnd := 0, 1, 1; at < len(f.queue) && length <= longest; at++ {
		state := f.queue[at]
		for _, e := range f.from(state) {
			switch f.work--; {
			case !e.has(f.tag) || f.component[e.to()] != f.component[start]:
			case e.to() == start:
				cycle := []int32{start}
				for ; state >= 0; state = f.before[state] {
					cycle = append(cycle, state)
				}
				slices.Reverse(cycle)
				return cycle
			case f.before[e.to()] < 0:
				f.before[e.to()], f.queue = state, append(f.queue, e.to())
			}
		}
		if at+1 == levelEnd {
			length, levelEnd = length+1, len(f.queue)
		}
	}
	return nil
}

const acyclic = -1

// components names the strongly connected component of each state that lies on a cycle with the tag, by
// Tarjan's algorithm. It returns nil if none does.
func (g *Graph) components(tag Tag) []int32 {
	type frame struct{ state, edges, number int32 }
	// low is 0 for a state not yet seen, and negative for one whose component is complete.
	low, cyclic := make([]int32, g.States()), false
	var calls []frame
	var open []int32
	enter := func(state int32) {
		open = append(open, state)
		low[state], calls = int32(len(open)), append(calls, frame{state, 0, int32(len(open))})
	}
	for root := range int32(len(g.ends)) {
		if low[root] == 0 {
			enter(root)
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			edges := g.from(top.state)
			if int(top.edges) < len(edges) {
				if e := edges[top.edges]; e.has(tag) && low[e.to()] == 0 {
					enter(e.to()) // and then look at this edge again
				} else if top.edges++; e.has(tag) && low[e.to()] > 0 {
					low[top.state] = min(low[top.state], low[e.to()])
				}
				continue
			}
			if calls = calls[:len(calls)-1]; low[top.state] < top.number {
				continue
			}
			members, name := open[top.number-1:], int32(acyclic)
			if len(members) > 1 || slices.ContainsFunc(edges, func(e edge) bool { return e.has(tag) && e.to() == top.state }) {
				name, cyclic = acyclic-1-top.state, true
			}
			for _, member := range members {
				low[member] = name
			}
			open = open[:top.number-1]
		}
	}
	if !cyclic {
		return nil
	}
	return low
}
