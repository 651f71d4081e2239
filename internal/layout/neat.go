package layout

import (
	"cmp"
	"math"
	"slices"
)

const padding = 16 // within a container

// wish adds bounds if they fit, and have not been dropped.
func (s *solver) wish(bounds ...bound) {
	if s.wishes++; !s.dropped[s.wishes] {
		s.addForGood(cause{wished, s.wishes, 0}, bounds...)
	}
}

// A tidier makes wishes from the innermost boxes outwards, since a container's size rests on its contents.
type tidier struct {
	*solver
	members [][]int // by cluster
	ties    [][]Tie // by cluster
	inside  [][]int // by box: the clusters that it is the first to contain
	done    []bool  // by cluster
}

// An arrangement has the offset from its corner of one box of each of some clusters.
type arrangement struct {
	Size
	boxes   []int
	offsets []Point
}

func (s *solver) makeNeat() {
	n := slices.Max(s.cluster) + 1
	t := &tidier{s, make([][]int, n), make([][]Tie, n), make([][]int, len(s.Boxes)), make([]bool, n)}
	for b, c := range s.cluster {
		t.members[c] = append(t.members[c], b)
	}
	contained, first := make([]bool, n), map[int]int{}
	var shared []Tie // from a further container
	for _, tie := range s.Ties {
		switch c := s.cluster[tie.B]; {
		case tie.Relation != Contains:
			t.ties[c] = append(t.ties[c], tie)
		case !contained[c] && s.cluster[tie.A] != c:
			t.inside[tie.A], contained[c], first[c] = append(t.inside[tie.A], c), true, tie.A
		case first[c] != tie.A:
			shared = append(shared, tie)
		}
	}
	var outermost []int
	for c := range n {
		if !contained[c] {
			outermost = append(outermost, c)
		}
	}
	all := t.arrange(outermost)
	for _, tie := range shared {
		t.wishOffset(tie.A, tie.B, padding, padding+s.Boxes[tie.A].Title)
	}
	for i, b := range all.boxes {
		t.wishOffset(all.boxes[0], b, all.offsets[i].X-all.offsets[0].X, all.offsets[i].Y-all.offsets[0].Y)
	}
	for c := range n {
		t.shape(c) // those that contain each other's members
	}
	for _, tie := range s.Ties {
		if tie.Relation == Contains && !s.isPinned(tie.B) {
			s.wish(tie.within(0, padding/2, padding/2)...)
			s.wish(tie.within(1, s.Boxes[tie.A].Title+padding/2, padding/2)...)
		}
	}
}

func (t *tidier) wishOffset(from, to int, dx, dy float64) {
	t.wish(append(about(low(from, 0), low(to, 0), math.Round(dx), 0), about(low(from, 1), low(to, 1), math.Round(dy), 0)...)...)
}

// arrange shapes some clusters, and lays them out as a graph. Those with pinned boxes move as one.
func (t *tidier) arrange(clusters []int) (a arrangement) {
	var bounds []Rect
	partOf, fixed := map[int]int{}, -1
	for _, c := range clusters {
		t.shape(c)
	}
	for _, c := range clusters {
		part := len(bounds)
		if slices.ContainsFunc(t.members[c], t.isPinned) {
			if fixed < 0 {
				fixed = part
			}
			part = fixed
		}
		if part == len(bounds) {
			bounds, a.boxes = append(bounds, Rect{}), append(a.boxes, t.members[c][0])
		}
		for _, b := range t.members[c] {
			bounds[part], partOf[b] = bounds[part].Union(t.rect(b)), part
		}
	}
	plan := t.planOf(bounds, partOf)
	for part, b := range a.boxes {
		at := t.rect(b)
		a.offsets = append(a.offsets, Point{plan.Boxes[part].X + at.X - bounds[part].X, plan.Boxes[part].Y + at.Y - bounds[part].Y})
	}
	a.Size = plan.Size
	return a
}

func (t *tidier) planOf(bounds []Rect, partOf map[int]int) *Plan {
	var g Graph
	for _, r := range bounds {
		g.Boxes = append(g.Boxes, r.Size())
	}
	for i := 0; i < len(t.Lines) && len(bounds) > 1; i++ {
		l := t.Lines[i]
		from, hasFrom := partOf[l.Ends[0].Box]
		if to, hasTo := partOf[l.Ends[1].Box]; hasFrom && hasTo && from != to {
			l.Ends[0].Box, l.Ends[1].Box, l.Order = from, to, min(l.Order, Preferred)
			g.Lines = append(g.Lines, l)
		}
	}
	t.steps += 2000 * len(g.Lines)
	plan, err := Layered(g)
	if err != nil {
		plan, _ = Layered(Graph{Boxes: g.Boxes}) // which cannot fail, having no lines
	}
	return plan
}

// shape gives the boxes of a cluster their sizes, their contents, and their places to one another.
func (t *tidier) shape(c int) {
	if t.done[c] {
		return
	}
	t.done[c] = true
	members := t.members[c]
	contents, sizes := make([]arrangement, len(members)), make([][2]float64, len(members))
	for i, b := range members {
		box := t.Boxes[b]
		if sizes[i] = [2]float64{box.W, box.H}; len(t.inside[b]) > 0 {
			contents[i] = t.arrange(t.inside[b])
			sizes[i] = [2]float64{max(box.W, contents[i].W+2*padding), max(box.H, contents[i].H+box.Title+2*padding)}
		}
	}
	walls := t.walls(c)
	t.wishSizes(c, sizes, walls)
	for _, tie := range t.ties[c] {
		if t.slack(tie.A, tie.B) > 0 {
			t.wish(tie.bounds(0)...)
		}
	}
	for _, wall := range walls {
		t.spread(wall)
	}
	for i, b := range members {
		room, held := t.rect(b), contents[i]
		if t.isPinned(b) && slices.ContainsFunc(t.inside[b], func(c int) bool { return slices.ContainsFunc(t.members[c], t.isPinned) }) {
			continue
		}
		for j, part := range held.boxes {
			t.wishOffset(b, part, held.offsets[j].X+(room.W-held.W)/2, held.offsets[j].Y+(room.H+t.Boxes[b].Title-held.H)/2)
		}
	}
}

// walls groups the ties of a cluster that put boxes on or against the same side of a box.
func (t *tidier) walls(c int) (walls [][]Tie) {
	ties := slices.DeleteFunc(slices.Clone(t.ties[c]), func(tie Tie) bool { return tie.Relation > Contains })
	order := func(a, b Tie) int { return cmp.Or(a.A-b.A, cmp.Compare(a.Relation, b.Relation)) }
	slices.SortStableFunc(ties, order)
	for i, tie := range ties {
		if i == 0 || order(ties[i-1], tie) != 0 {
			walls = append(walls, nil)
		}
		walls[len(walls)-1] = append(walls[len(walls)-1], tie)
	}
	slices.SortStableFunc(walls, func(a, b []Tie) int { return len(b) - len(a) }) // a crowded wall has the first say
	return walls
}

// wishSizes makes each wall long enough for what is on it, and aligned boxes as large as the largest.
func (t *tidier) wishSizes(c int, sizes [][2]float64, walls [][]Tie) {
	index := func(b int) int { i, _ := slices.BinarySearch(t.members[c], b); return i }
	for _, wall := range walls {
		across, length := 1-wall[0].Relation.axis(), 0.0
		for _, tie := range wall {
			length += sizes[index(tie.B)][across] + air
		}
		if size := &sizes[index(wall[0].A)][across]; wall[0].Relation.Overlaps() || len(wall) > 1 {
			*size = max(*size, length+air)
		}
	}
	for axis, relation := range []Relation{AlignedVertically, AlignedHorizontally} {
		aligned := newGroups(len(sizes))
		for _, tie := range t.ties[c] {
			if tie.Relation == relation {
				aligned.join(index(tie.A), index(tie.B))
			}
		}
		all, _ := aligned.members()
		for _, group := range all {
			size := 0.0
			for _, i := range group {
				size = max(size, sizes[i][axis])
			}
			if at := slices.IndexFunc(group, func(i int) bool { return t.isPinned(t.members[c][i]) }); at >= 0 {
				size = t.length(t.members[c][group[at]], axis)
			}
			for _, i := range group {
				t.wishLength(t.members[c][i], axis, size)
			}
		}
	}
}

// wishLength asks for a length, or failing that for one near it.
func (t *tidier) wishLength(b, axis int, length float64) {
	t.wish(atLeast(low(b, axis), high(b, axis), length/2))
	t.wish(atLeast(low(b, axis), high(b, axis), length))
	t.wish(atLeast(high(b, axis), low(b, axis), -2*length))
	t.wish(atLeast(high(b, axis), low(b, axis), -length))
}

func (t *tidier) length(b, axis int) float64 { return t.between(low(b, axis), high(b, axis)) }

// spread sets boxes evenly along a wall, and those that straddle it half on either side.
func (t *tidier) spread(ties []Tie) {
	axis, across := ties[0].Relation.axis(), 1-ties[0].Relation.axis()
	spare := t.length(ties[0].A, across)
	for _, tie := range ties {
		spare -= t.length(tie.B, across)
	}
	gap := spare / float64(len(ties)+1)
	at := gap
	for _, tie := range ties {
		t.wish(about(low(tie.A, across), low(tie.B, across), at, 0)...)
		at += t.length(tie.B, across) + gap
		if wall, _ := tie.wall(); tie.Relation.Overlaps() {
			t.wish(about(low(tie.B, axis), wall, t.length(tie.B, axis)/2, 0)...)
		}
	}
}
