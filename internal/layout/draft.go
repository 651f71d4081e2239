package layout

import (
	"cmp"
	"slices"
)

const (
	boxGap    = 26 // between boxes of a level
	lineGap   = 10 // between lines that pass a level
	levelGap  = 28 // the least between levels
	tipLength = 18
	tipReach  = 8 // from the line to the side of a tip, with some air
)

// A draft is one way to put a connected graph on levels. Its levels are rows: a sideways draft has
// all sizes turned, and its plan is turned back at the end.
type draft struct {
	*Graph
	sideways bool
	level    []int
	boxes    []Rect
	sides    [][2][]*port // by box: those on its top, and on its bottom
	ends     [][2]*port   // by line
	rows     []row
	work     int
	estimate float64 // of the cost
}

// A port is where one or more lines leave a box, square to its side and past their labels.
type port struct {
	End
	bottom      bool
	left, right float64 // the room that it needs beside the line
	depth       float64
	lines       []int
	x           float64
	pull        float64 // the sum of the x that its lines go on to
}

// A row is the band that a level's boxes and ports lie in. Lines cross it straight.
type row struct{ top, above, boxes, below, breadth float64 }

func (r row) bottom() float64 { return r.top + r.above + r.boxes + r.below }

func newDraft(g *Graph, level []int, sideways bool) *draft {
	d := &draft{
		Graph: g, sideways: sideways, level: level, sides: make([][2][]*port, len(g.Boxes)),
		ends: make([][2]*port, len(g.Lines)), rows: make([]row, slices.Max(level)+1), work: len(g.Boxes) + len(g.Lines),
	}
	shared := map[[3]int]*port{}
	for i, l := range g.Lines {
		for e, end := range l.Ends {
			side, other := 0, l.Ends[1-e].Box
			if level[other] >= level[end.Box] {
				side = 1
			}
			key, merges := [3]int{end.Box, side, end.Share}, end.Share != 0 && other != end.Box
			p := shared[key]
			if p == nil || !merges {
				p = d.newPort(end, side == 1)
				d.sides[end.Box][side] = append(d.sides[end.Box][side], p)
			}
			if merges {
				shared[key] = p
			}
			d.ends[i][e], p.lines = p, append(p.lines, i)
		}
	}
	for b := range g.Boxes {
		d.measure(b)
	}
	d.guess()
	return d
}

func (d *draft) newPort(end End, bottom bool) *port {
	p := &port{End: end, bottom: bottom, left: tipReach, right: tipReach, depth: 10}
	air := 7.0 // so that a label is nearer to its own line than to the next
	if d.sideways {
		air = 2
	}
	if end.Tipped {
		p.depth = tipLength + 6
	}
	for i := range end.Labels {
		if label := d.label(p, i); label.W > 0 {
			p.left, p.right, p.depth = max(p.left, air-label.X), max(p.right, label.Right()+air), max(p.depth, label.Bottom()+4)
		}
	}
	return p
}

// label returns the box of one of a port's labels, with the port at (0, 0) and its line going down.
func (d *draft) label(p *port, which int) Rect {
	size := turned(p.Labels[which], d.sideways)
	aside, along := 4.0, 3.0
	switch {
	case d.sideways && p.Tipped:
		aside, along = 1, tipLength+2
	case d.sideways:
		aside, along = 1, 5
	case p.Tipped:
		aside = tipReach
	}
	if (which == 0) == d.sideways {
		return Rect{-aside - size.W, along, size.W, size.H}
	}
	return Rect{aside, along, size.W, size.H}
}

// measure widens a box for its ports, and makes room for it in its row.
func (d *draft) measure(b int) {
	size, r := turned(d.Boxes[b], d.sideways), &d.rows[d.level[b]]
	for side, depth := range []*float64{&r.above, &r.below} {
		for _, p := range d.sides[b][side] {
			if *depth = max(*depth, p.depth); d.isLoop(p.lines[0]) {
				*depth = max(*depth, d.loopDepth(p.lines[0])+4)
			}
		}
		size.W = max(size.W, breadthOf(d.sides[b][side]))
	}
	r.boxes, r.breadth = max(r.boxes, size.H), r.breadth+size.W+boxGap
	d.boxes = append(d.boxes, Rect{W: size.W, H: size.H})
}

func breadthOf(ports []*port) (sum float64) {
	for _, p := range ports {
		sum += p.left + p.right
	}
	return sum
}

func (d *draft) isLoop(line int) bool { return d.ends[line][0].Box == d.ends[line][1].Box }

func (d *draft) loopDepth(line int) float64 {
	return max(d.ends[line][0].depth, d.ends[line][1].depth) + 6
}

// downwards returns the ports of a line, the upper first.
func (d *draft) downwards(line int) (upper, lower *port) {
	if ends := d.ends[line]; !ends[0].bottom {
		return ends[1], ends[0]
	}
	return d.ends[line][0], d.ends[line][1]
}

// guess sets the work, and the cost as it would be if every row were packed tight.
func (d *draft) guess() {
	passed := 0
	for b, sides := range d.sides {
		for _, p := range sides[1] {
			last := 0
			for _, line := range p.lines {
				_, lower := d.downwards(line)
				last, passed = max(last, d.level[lower.Box]), passed+d.level[lower.Box]-d.level[b]
			}
			for level := d.level[b] + 1; level < last; level++ {
				d.rows[level].breadth += lineGap
				d.work++
			}
		}
	}
	var size Size
	for _, r := range d.rows {
		size = Size{max(size.W, r.breadth), size.H + r.bottom() + 2*levelGap}
	}
	length := size.H/float64(len(d.rows))*float64(passed)/float64(max(1, len(d.Lines))) + size.W/8
	size.W *= 1.4
	d.estimate = d.cost(turned(size, d.sideways), length)
}

// spreadPorts sets the ports of one side evenly, in the order of where their lines go.
func spreadPorts(box Rect, ports []*port) {
	slices.SortStableFunc(ports, func(a, b *port) int {
		return cmp.Compare(a.pull/float64(len(a.lines)), b.pull/float64(len(b.lines)))
	})
	air := (box.W - breadthOf(ports)) / float64(len(ports)+1)
	x := box.X
	for _, p := range ports {
		p.x = x + air + p.left
		x = p.x + p.right
	}
	if len(ports) == 1 {
		p := ports[0]
		p.x = max(box.X+p.left, min(box.Centre().X, box.Right()-p.right))
	}
}
