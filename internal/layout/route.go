package layout

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/d2lang/dagro"
)

// plan has dagre order each level and find the x of boxes and lines, and does the rest itself.
func (d *draft) plan() (*Plan, error) {
	passes, err := d.across()
	if err != nil {
		return nil, err
	}
	d.placePorts(passes)
	d.placeRows(passes)
	plan := &Plan{Boxes: d.boxes, Routes: make([]Route, len(d.Lines))}
	var bounds Rect
	for _, box := range d.boxes {
		bounds = bounds.Union(box)
	}
	for i := range d.Lines {
		plan.Routes[i] = d.route(i, passes[i])
		for _, at := range plan.Routes[i].Points {
			bounds = bounds.Union(Rect{at.X, at.Y, 0, 0})
		}
	}
	plan.transform(func(r Rect) Rect { return Rect{r.X - bounds.X, r.Y - bounds.Y, r.W, r.H} })
	if plan.Size = turned(bounds.Size(), d.sideways); d.sideways {
		plan.transform(Rect.transposed)
	}
	return plan, nil
}

// A net is the graph that dagre is given. The lines of one port run as a trunk, which has a node
// wherever some of them branch off.
type net struct {
	dagro.LayoutInput
	level  []int
	direct map[[2]int]int // the edge between nodes of neighbouring levels
}

func (n *net) node(level int, width float64) int {
	n.Nodes = append(n.Nodes, dagro.LayoutNode{ID: strconv.Itoa(len(n.Nodes)), Parent: -1, Width: width, Height: 1})
	n.level = append(n.level, level)
	return len(n.Nodes) - 1
}

// edge holds its ends exactly their levels apart, which makes ours the only ranking in which all edges are tight.
func (n *net) edge(from, to int) int {
	e, span := dagro.NewLayoutEdge(from, to), n.level[to]-n.level[from]
	if known, ok := n.direct[[2]int{from, to}]; ok {
		return known
	} else if span == 1 {
		n.direct[[2]int{from, to}] = len(n.Edges)
	}
	e.Minlen, e.Name, e.HasName = float64(span), strconv.Itoa(len(n.Edges)), true
	n.Edges = append(n.Edges, e)
	return len(n.Edges) - 1
}

// trunk adds the lines that leave a port downwards, and notes the edges that each of them follows.
func (d *draft) trunk(n *net, p *port, paths [][]int) {
	target := func(line int) int { _, lower := d.downwards(line); return lower.Box }
	lines := slices.SortedStableFunc(slices.Values(p.lines), func(a, b int) int { return d.level[target(a)] - d.level[target(b)] })
	var path []int
	from := p.Box
	for i, line := range lines {
		if fork := d.level[target(line)] - 1; fork > n.level[from] && i < len(lines)-1 {
			next := n.node(fork, 0)
			from, path = next, append(path, n.edge(from, next))
		}
		paths[line] = append(slices.Clip(path), n.edge(from, target(line)))
	}
}

// across sets the x of the boxes, and returns the x at which each line passes each level between its ends.
func (d *draft) across() (passes [][]float64, err error) {
	passes = make([][]float64, len(d.Lines))
	if len(d.boxes) == 1 {
		return passes, nil
	}
	n := &net{LayoutInput: dagro.DefaultLayoutInput(), direct: map[[2]int]int{}}
	n.Ranker, n.NodeSep, n.EdgeSep = "tight-tree", lineGap, lineGap // its network simplex can cycle for ever
	for b, box := range d.boxes {
		n.node(d.level[b], box.W+boxGap-lineGap)
	}
	paths := make([][]int, len(d.Lines))
	for _, sides := range d.sides {
		for _, p := range sides[1] {
			if !d.isLoop(p.lines[0]) {
				d.trunk(n, p, paths)
			}
		}
	}
	// Dagre ties a hidden root to every node. A mast keeps that so far up that no such edge becomes tight.
	n.edge(n.node(-2*len(d.rows)-2, 0), slices.Index(d.level, 0))
	var out dagro.LayoutOutput
	if err := dagro.LayoutTyped(&n.LayoutInput, &out); err != nil {
		return nil, err
	}
	turn := d.readingOrder(out.Nodes)
	for b := range d.boxes {
		d.boxes[b].X = math.Round(turn*out.Nodes[b].X - d.boxes[b].W/2)
	}
	for line, path := range paths {
		for i, e := range path {
			points := out.Edges[e].Points // the odd ones lie between levels
			if len(points) != 2*int(n.Edges[e].Minlen)+1 {
				return nil, errors.New("dagre has changed the levels")
			}
			for j := 2; j < len(points)-1; j += 2 {
				passes[line] = append(passes[line], math.Round(turn*points[j].X))
			}
			if i < len(path)-1 {
				passes[line] = append(passes[line], math.Round(turn*out.Nodes[n.Edges[e].W].X))
			}
		}
	}
	return passes, nil
}

// readingOrder is -1 if a layout, which is as good mirrored, has more boxes against their order than with it.
func (d *draft) readingOrder(nodes []dagro.NodeLayout) float64 {
	votes, last := 0.0, map[int]float64{}
	for b, level := range d.level {
		if x, ok := last[level]; ok {
			votes += math.Copysign(1, nodes[b].X-x)
		}
		last[level] = nodes[b].X
	}
	return math.Copysign(1, votes)
}

// onward returns the x at which a line from a port meets the next level.
func (d *draft) onward(p *port, line int, passes []float64) float64 {
	switch upper, lower := d.downwards(line); {
	case len(passes) == 0 && p == upper:
		return lower.x
	case len(passes) == 0:
		return upper.x
	case p == upper:
		return passes[0]
	}
	return passes[len(passes)-1]
}

func (d *draft) placePorts(passes [][]float64) {
	for _, ends := range d.ends {
		for _, p := range ends {
			p.x = d.boxes[p.Box].Centre().X
		}
	}
	for _, side := range []int{1, 0, 1, 0} { // each by where the other's ports are, so that parallel lines do not cross
		for b, sides := range d.sides {
			for _, p := range sides[side] {
				p.pull = 0
				for _, line := range p.lines {
					if p.pull += d.onward(p, line, passes[line]); d.isLoop(line) {
						p.pull = math.Inf(1)
					}
				}
			}
			spreadPorts(d.boxes[b], sides[side])
		}
	}
	for side := range 2 {
		for b, sides := range d.sides {
			d.straighten(d.boxes[b], sides[side], passes)
		}
	}
}

// straighten slides each port that has the room to where its only line needs no bend.
func (d *draft) straighten(box Rect, ports []*port, passes [][]float64) {
	for i, p := range ports {
		from, to, line := box.X, box.Right(), p.lines[0]
		if i > 0 {
			from = ports[i-1].x + ports[i-1].right
		}
		if i+1 < len(ports) {
			to = ports[i+1].x - ports[i+1].left
		}
		if x := d.onward(p, line, passes[line]); len(p.lines) == 1 && !d.isLoop(line) && from+p.left <= x && x+p.right <= to {
			p.x = x
		}
	}
}

// placeRows sets the y of rows and boxes. Where lines go far across, the gap is deeper, so that they
// can be told apart.
func (d *draft) placeRows(passes [][]float64) {
	widest := make([]float64, len(d.rows))
	for line := range d.Lines {
		if upper, lower := d.downwards(line); !d.isLoop(line) {
			x, level := upper.x, d.level[upper.Box]
			for i, next := range append(slices.Clip(passes[line]), lower.x) {
				widest[level+i], x = max(widest[level+i], math.Abs(next-x)), next
			}
		}
	}
	y := 0.0
	for i := range d.rows {
		d.rows[i].top = y
		y = math.Round(d.rows[i].bottom() + levelGap + min(widest[i]/7, 400))
	}
	for b := range d.boxes {
		r := d.rows[d.level[b]]
		if d.boxes[b].Y = r.top + r.above; d.sideways {
			d.boxes[b].Y += math.Round((r.boxes - d.boxes[b].H) / 2)
		}
	}
}

func (d *draft) route(line int, passes []float64) (r Route) {
	upper, lower := d.downwards(line)
	level, start := d.level[upper.Box], d.boxes[upper.Box].Bottom()
	if d.isLoop(line) {
		turn := start + d.loopDepth(line)
		r.Points = []Point{{upper.x, start}, {upper.x, turn}, {lower.x, turn}, {lower.x, start}}
	} else {
		r.Points = []Point{{upper.x, start}}
		for i, x := range append(slices.Clip(passes), lower.x) {
			if last := r.Points[len(r.Points)-1].X; last != x {
				r.Points = append(r.Points, Point{last, d.rows[level+i].bottom()}, Point{x, d.rows[level+i+1].top})
			}
		}
		r.Points = append(r.Points, Point{lower.x, d.boxes[lower.Box].Y})
	}
	if upper != d.ends[line][0] {
		slices.Reverse(r.Points)
	}
	for e, p := range d.ends[line] {
		for i, size := range p.Labels {
			label, box := d.label(p, i), d.boxes[p.Box]
			if size.W > 0 && p.bottom {
				r.Labels[e][i] = Rect{p.x + label.X, box.Bottom() + label.Y, label.W, label.H}
			} else if size.W > 0 {
				r.Labels[e][i] = Rect{p.x + label.X, box.Y - label.Bottom(), label.W, label.H}
			}
		}
	}
	return r
}
