package graph

import (
	"bytes"
	"cmp"
	"slices"
)

// A matcher pairs the nodes of two graphs, those of the second numbered after those of the first.
//
// Every isomorphism that keeps the pairs so far keeps the colours too. So a colour that one node has
// on each side forces a pair, and one that the sides have unequally often refutes. What stays unpaired
// falls into components, which are matched independently; only within one is there any guessing.
type matcher struct {
	a, b   *Graph
	half   int32
	arcs   [][]arc
	colour []uint64
	mate   []int32
	marks  []uint64 // the stamp of the last visit
	stamp  uint64
}

// An arc is a link as one of its ends sees it.
type arc struct {
	label uint64
	to    int32
}

const unpaired = -1

func isomorphic(a, b *Graph) bool {
	size := 2 * len(a.ends)
	m := &matcher{
		a: a, b: b, half: int32(size / 2), arcs: make([][]arc, size), colour: slices.Concat(a.hashes, b.hashes),
		mate: make([]int32, size), marks: make([]uint64, size),
	}
	for side, g := range []*Graph{a, b} {
		for _, l := range g.links {
			from, to := l.from+int32(side)*m.half, l.to+int32(side)*m.half
			m.arcs[from] = append(m.arcs[from], arc{l.label, to})
			m.arcs[to] = append(m.arcs[to], arc{^l.label, from})
		}
	}
	nodes := make([]int32, size)
	for i := range nodes {
		nodes[i], m.mate[i] = int32(i), unpaired
	}
	return m.match(nodes)
}

// match pairs all the nodes, none of which has an unpaired neighbour that is not among them.
func (m *matcher) match(nodes []int32) bool {
	nodes, ok := m.refine(nodes)
	if !ok || len(nodes) == 0 {
		return ok
	}
	left, right := m.components(nodes)
	if len(left) != len(right) {
		return false
	} else if len(left) == 1 {
		return m.guess(nodes)
	}
	// To be isomorphic is an equivalence, so the first partner that fits is as good as any.
	alike := map[uint64][][]int32{}
	for _, component := range right {
		key := m.signature(component)
		alike[key] = append(alike[key], component)
	}
	for _, component := range left {
		key := m.signature(component)
		partners := alike[key]
		i := slices.IndexFunc(partners, func(partner []int32) bool {
			both := slices.Concat(component, partner)
			return m.try(both, func() bool { return m.match(both) })
		})
		if i < 0 {
			return false
		}
		partners[i] = partners[0]
		alike[key] = partners[1:]
	}
	return true
}

// guess tries each partner for one node.
func (m *matcher) guess(nodes []int32) bool {
	one := slices.Min(nodes)
	return slices.ContainsFunc(nodes, func(other int32) bool {
		return other >= m.half && m.colour[other] == m.colour[one] &&
			m.try(nodes, func() bool { return m.force([]int32{one, other}) && m.match(nodes) })
	})
}

// try undoes an attempt to pair the nodes, if it fails.
func (m *matcher) try(nodes []int32, attempt func() bool) bool {
	before := make([]uint64, len(nodes))
	for i, v := range nodes {
		before[i] = m.colour[v]
	}
	if attempt() {
		return true
	}
	for i, v := range nodes {
		m.colour[v], m.mate[v] = before[i], unpaired
	}
	return false
}

// refine colours nodes by their neighbours until that tells no more apart, and returns the unpaired.
func (m *matcher) refine(nodes []int32) (rest []int32, ok bool) {
	for rest = nodes; ; {
		if !m.force(rest) {
			return nil, false
		}
		rest = m.open(rest)
		before, next := len(m.classes(rest)), make([]uint64, len(rest))
		for i, v := range rest {
			next[i] = Mix(m.colour[v], 0)
			for _, a := range m.arcs[v] {
				next[i] += Mix(a.label, m.colour[a.to])
			}
		}
		for i, v := range rest {
			m.colour[v] = next[i]
		}
		if len(m.classes(rest)) <= before {
			return rest, true
		}
	}
}

// force makes the pairs that colours force among the nodes, and then among each pair's neighbours.
func (m *matcher) force(nodes []int32) bool {
	for pending := [][]int32{nodes}; len(pending) > 0; pending = pending[1:] {
		for _, class := range m.classes(m.open(pending[0])) {
			if half := len(class) / 2; len(class)%2 == 1 || class[half-1] >= m.half || class[half] < m.half {
				return false
			} else if half > 1 {
				continue
			}
			if !m.pair(class[0], class[1]) {
				return false
			}
			pending = append(pending, m.colourNeighbours(class))
		}
	}
	return true
}

// pair reports whether two nodes have the same label, and the same links to all that is paired.
func (m *matcher) pair(a, b int32) bool {
	m.mate[a], m.mate[b] = b, a
	settled := func(v int32) (arcs []arc) {
		for _, x := range m.arcs[v] {
			if mate := m.mate[x.to]; mate != unpaired {
				arcs = append(arcs, arc{x.label, min(x.to, mate)})
			}
		}
		slices.SortFunc(arcs, func(x, y arc) int { return cmp.Or(cmp.Compare(x.label, y.label), cmp.Compare(x.to, y.to)) })
		return arcs
	}
	return bytes.Equal(m.a.label(a), m.b.label(b-m.half)) && slices.Equal(settled(a), settled(b))
}

// colourNeighbours gives a new pair a colour of its own, and returns the unpaired nodes that see it.
func (m *matcher) colourNeighbours(pair []int32) (neighbours []int32) {
	m.stamp++
	for _, v := range pair {
		m.colour[v] = Mix(m.stamp, 1)
		for _, a := range m.arcs[v] {
			if m.mate[a.to] != unpaired {
				continue
			}
			if m.colour[a.to] += Mix(a.label, m.colour[v]); m.marks[a.to] != m.stamp {
				m.marks[a.to], neighbours = m.stamp, append(neighbours, a.to)
			}
		}
	}
	return neighbours
}

func (m *matcher) open(nodes []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(nodes), func(v int32) bool { return m.mate[v] != unpaired })
}

// classes sorts the nodes and cuts them by colour.
func (m *matcher) classes(nodes []int32) (classes [][]int32) {
	slices.SortFunc(nodes, func(v, w int32) int { return cmp.Or(cmp.Compare(m.colour[v], m.colour[w]), cmp.Compare(v, w)) })
	start := 0
	for i, v := range nodes {
		if i+1 == len(nodes) || m.colour[nodes[i+1]] != m.colour[v] {
			classes, start = append(classes, nodes[start:i+1]), i+1
		}
	}
	return classes
}

// components splits unpaired nodes into the connected sets of each graph.
func (m *matcher) components(nodes []int32) (left, right [][]int32) {
	m.stamp++
	for _, v := range nodes {
		if m.marks[v] == m.stamp {
			continue
		}
		m.marks[v] = m.stamp
		component := []int32{v}
		for i := 0; i < len(component); i++ {
			for _, a := range m.arcs[component[i]] {
				if m.mate[a.to] == unpaired && m.marks[a.to] != m.stamp {
					m.marks[a.to], component = m.stamp, append(component, a.to)
				}
			}
		}
		if v < m.half {
			left = append(left, component)
		} else {
			right = append(right, component)
		}
	}
	return left, right
}

func (m *matcher) signature(component []int32) (sum uint64) {
	for _, v := range component {
		sum += Mix(m.colour[v], 2)
	}
	return sum
}
