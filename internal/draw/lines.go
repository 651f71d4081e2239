package draw

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

// Where boxes have their places first, lines must find their way among them. They go round a box that
// stands alone. They cross one that touches or holds others, such as a room, but not its caption, and
// end at that caption, since its walls are its neighbours' too.

const (
	lineAir  = 10 // between a line and a corner that it goes round
	mostLane = 24 // between lines that join the same two boxes
)

// A target is the part of a node that lines go round, and end at.
type target struct {
	layout.Rect
	node *Node // nil if it is only a caption
}

func (p *Picture) targetOf(n *Node) target {
	touches := func(other *Node) bool {
		return n.Box.Grown(layout.Tolerance).Meets(other.Box) && !layout.Between(other.Box, n.Box).Has(layout.Contains)
	}
	if n.Shape == nil || n.Shape.Caption.Text.Text == "" || n.Shape.Caption.Placement == graphml.Below || !slices.ContainsFunc(p.Nodes, touches) {
		return target{n.Box.Union(n.captionBelow()), n}
	}
	size, at := n.Shape.textSize(), n.Box.Centre()
	if n.Shape.Caption.Placement == graphml.TopLeft {
		at = layout.Point{X: n.Box.X + inset + size.W/2, Y: n.Box.Y + lineHeight - 2}
	}
	return target{Rect: layout.Rect{X: at.X - size.W/2, Y: at.Y - size.H/2, W: size.W, H: size.H}.Grown(2)}
}

func (t target) holds(at layout.Point) bool {
	if t.node == nil {
		return t.Holds(at)
	}
	return t.node.holds(at)
}

// clip cuts off the start of a line where it leaves the target.
func (t target) clip(line []layout.Point) []layout.Point {
	for len(line) > 2 && t.holds(line[1]) {
		line = line[1:]
	}
	if in, out := line[0], line[1]; !t.holds(out) {
		for in.Distance(out) > .5 {
			if middle := in.Towards(out, in.Distance(out)/2); t.holds(middle) {
				in = middle
			} else {
				out = middle
			}
		}
		line[0] = in
	}
	return line
}

// routeAmongBoxes gives the edges their lines and labels.
func (p *Picture) routeAmongBoxes() {
	if len(p.Edges) == 0 {
		return
	}
	var field layout.Field
	targets, index := make([]target, len(p.Nodes)), p.index()
	for i, n := range p.Nodes {
		targets[i] = p.targetOf(n)
		field.Solid = append(field.Solid, targets[i].Rect)
	}
	pairOf := func(e *Edge) [2]int {
		a, b := index[e.Ends[0].Node], index[e.Ends[1].Node]
		return [2]int{min(a, b), max(a, b)}
	}
	lanes, used := map[[2]int]int{}, map[[2]int]int{}
	for _, e := range p.Edges {
		lanes[pairOf(e)]++
	}
	for _, e := range p.Edges {
		pair := pairOf(e)
		if e.Points = join(&field, targets[pair[0]], targets[pair[1]], used[pair], lanes[pair]); index[e.Ends[0].Node] != pair[0] {
			slices.Reverse(e.Points)
		}
		used[pair]++
	}
	p.placeRoles(&field)
}

// join returns the line in one of some lanes, which lie side by side.
func join(field *layout.Field, a, b target, lane, lanes int) []layout.Point {
	from, to := a.Centre(), b.Centre()
	length := from.Distance(to)
	if length < 1 {
		out, spread := a.Right()+mostLane+lineAir*float64(lane), min(a.H/2-1, 8+5*float64(lane))
		loop := a.clip([]layout.Point{from, {X: from.X, Y: from.Y + spread}, {X: out, Y: from.Y + spread}, {X: out, Y: from.Y - spread}, {X: from.X, Y: from.Y - spread}, to})
		return b.clipEnd(loop)
	}
	across := layout.Point{X: (to.Y - from.Y) / length, Y: (from.X - to.X) / length}
	moved := func(t target) layout.Point {
		at := t.Centre()
		room := at.Distance(t.Exit(layout.Point{X: at.X + across.X, Y: at.Y + across.Y}))
		by := min(mostLane, 2*room/float64(lanes)) * (float64(lane) - float64(lanes-1)/2)
		return layout.Point{X: at.X + by*across.X, Y: at.Y + by*across.Y}
	}
	return b.clipEnd(a.clip(field.Route(moved(a), moved(b), lineAir+6*float64(min(lane, 4)))))
}

func (t target) clipEnd(line []layout.Point) []layout.Point {
	slices.Reverse(line)
	line = t.clip(line)
	slices.Reverse(line)
	return line
}

// placeRoles puts a role in the middle of an arrow, and otherwise near its end.
func (p *Picture) placeRoles(field *layout.Field) {
	const tip, fromEnd = 7, 36
	for _, e := range p.Edges {
		field.Lines = append(field.Lines, e.Points)
		last := len(e.Points) - 1
		for _, at := range []layout.Point{e.Points[0].Towards(e.Points[1], tip), e.Points[last].Towards(e.Points[last-1], tip)} {
			field.Solid = append(field.Solid, layout.Rect{X: at.X, Y: at.Y}.Grown(tip))
		}
	}
	for line, e := range p.Edges {
		near := min(.3, fromEnd/max(1, layout.Length(e.Points)))
		if e.Ends[0].Texts[0] == "" && (e.Ends[1].Tip == Arrow || e.Ends[0].Tip == Diamond) {
			near = .5
		}
		for i, fraction := range []float64{near, 1 - near} {
			if end := &e.Ends[i]; end.Texts[0] != "" {
				end.Labels[0] = field.Label(line, labelSize(end.Texts[0]), fraction)
			}
		}
	}
}

// placeNames puts the name of each association near the middle of its line.
func (p *Picture) placeNames() {
	var field layout.Field
	for _, n := range p.Nodes {
		field.Solid = append(field.Solid, n.Box)
	}
	for _, e := range p.Edges {
		field.Lines = append(field.Lines, e.Points)
		for _, end := range e.Ends {
			field.Solid = append(field.Solid, end.Labels[:]...)
		}
	}
	for line, e := range p.Edges {
		if e.Name != "" {
			e.NameAt = field.Label(line, labelSize(e.Name), .5)
		}
	}
}
