package layout

import "slices"

// Dagre's own ranking makes every line point down, which in a graph with many cross links takes
// hundreds of levels and seconds of work. So we give it levels: only Strict lines must point down,
// others need just two different levels, and a level that grows too broad spills into the next.

// A link is a line as one of its boxes sees it.
type link struct {
	other int
	order Order
	leads bool // this box has the first end
}

func linksOf(g *Graph) [][]link {
	links := make([][]link, len(g.Boxes))
	for _, l := range g.Lines {
		if a, b := l.Ends[0].Box, l.Ends[1].Box; a != b {
			links[a], links[b] = append(links[a], link{b, l.Order, true}), append(links[b], link{a, l.Order, false})
		}
	}
	return links
}

type leveller struct {
	links    [][]link
	breadth  []float64 // by box
	capacity float64
	level    []int     // by box, from 1; 0 until it has one
	filled   []float64 // by level
	taken    []int     // by level: the stamp of the last box that has a neighbour there
	stamp    int
	queues   [2][]int // boxes whose ordered lines, and whose other lines, are still to be followed
}

// levels returns the level of each box of a connected graph. They count from 0, and none is empty.
func levels(g *Graph, links [][]link, sideways bool, capacity float64) []int {
	n := len(g.Boxes)
	v := &leveller{links: links, capacity: capacity, level: make([]int, n), filled: make([]float64, n+3), taken: make([]int, n+3)}
	for _, size := range g.Boxes {
		v.breadth = append(v.breadth, turned(size, sideways).W+boxGap)
	}
	v.spread()
	for range 4 {
		for b := range n {
			v.improve(b)
		}
	}
	used := slices.Compact(slices.Sorted(slices.Values(v.level)))
	for b, level := range v.level {
		v.level[b], _ = slices.BinarySearch(used, level)
	}
	return v.level
}

// fewestLevels gives up the direction of lines, for a graph that is too deep or too tangled otherwise.
func fewestLevels(links [][]link) []int {
	level := make([]int, len(links))
	for b := range links {
		for slices.ContainsFunc(links[b], func(l link) bool { return l.other < b && level[l.other] == level[b] }) {
			level[b]++
		}
	}
	return level
}

// spread starts from the box that leads most and follows least, and goes along ordered lines first.
func (v *leveller) spread() {
	start, best := 0, -1<<30
	for b, links := range v.links {
		merit := 0
		for _, l := range links {
			switch {
			case l.leads && l.order == Preferred:
				merit += 2
			case l.leads:
				merit++
			case l.order != Free:
				merit -= len(v.links)
			}
		}
		if merit > best {
			start, best = b, merit
		}
	}
	for v.place(start, 1); len(v.queues[1]) > 0; {
		q := 0
		if len(v.queues[0]) == 0 {
			q = 1
		}
		b := v.queues[q][0]
		v.queues[q] = v.queues[q][1:]
		for _, l := range v.links[b] {
			if l.leads && (q == 1 || l.order != Free) {
				v.place(l.other, v.level[b]+1)
			} else if q == 1 {
				v.place(l.other, max(1, v.level[b]-1))
			}
		}
	}
}

// place puts a box on the first level from floor on that suits it, after the boxes that must lead it.
func (v *leveller) place(b, floor int) {
	if v.level[b] != 0 {
		return
	}
	wanted := floor
	for _, l := range v.links[b] {
		if l.order == Strict && !l.leads {
			v.place(l.other, max(1, wanted-1))
			floor = max(floor, v.level[l.other]+1)
		}
	}
	for v.markNeighbours(b); !v.suits(b, floor); {
		floor++
	}
	v.level[b] = floor
	v.filled[floor] += v.breadth[b]
	v.queues[0], v.queues[1] = append(v.queues[0], b), append(v.queues[1], b)
}

func (v *leveller) markNeighbours(b int) {
	v.stamp++
	for _, l := range v.links[b] {
		v.taken[v.level[l.other]] = v.stamp
	}
}

func (v *leveller) suits(b, level int) bool {
	return v.taken[level] != v.stamp && (v.filled[level] < 1 || v.filled[level]+v.breadth[b] <= v.capacity)
}

// improve moves a box to a level near its own where its lines are shorter, or more of them point down.
func (v *leveller) improve(b int) {
	const reach = 8
	from := v.level[b]
	v.filled[from] -= v.breadth[b]
	v.markNeighbours(b)
	least := v.strain(b, from)
	for level := max(1, from-reach); level < min(len(v.filled), from+reach); level++ {
		if v.suits(b, level) {
			if strain := v.strain(b, level); strain < least {
				v.level[b], least = level, strain
			}
		}
	}
	v.filled[v.level[b]] += v.breadth[b]
}

func (v *leveller) strain(b, level int) (sum int) {
	for _, l := range v.links[b] {
		drop := v.level[l.other] - level
		if !l.leads {
			drop = -drop
		}
		if sum += 2 * max(drop, -drop); drop < 0 {
			sum += [...]int{Free: 1, Preferred: 6, Strict: 1 << 24}[l.order]
		}
	}
	return sum
}

// turned returns a size as it counts when levels are rows.
func turned(s Size, sideways bool) Size {
	if sideways {
		return Size{s.H, s.W}
	}
	return s
}
