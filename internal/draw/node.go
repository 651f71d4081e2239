package draw

import (
	"fmt"
	"math"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

const inset = 10 // from the side of a box to its text

// headHeight is that of the compartment with the name.
func (n *Node) headHeight() float64 {
	if n.Stereotype != "" {
		return 40
	}
	return 28
}

func compartmentHeight(rows []string) float64 {
	if len(rows) == 0 {
		return 0
	}
	return float64(len(rows))*lineHeight + 8
}

// further words the neighbours that are left out, or is "".
func (n *Node) further() string {
	if n.Further == 0 {
		return ""
	}
	return fmt.Sprintf("+ %d not shown", n.Further)
}

// umlSize is what the node needs as a UML box.
func (n *Node) umlSize() layout.Size {
	size := layout.Size{W: max(48, boldWidth(shown(n.Heading), headSize), textWidth(n.further(), labelFont)), H: n.headHeight()}
	if n.Stereotype != "" {
		size.W = max(size.W, textWidth("«"+shown(n.Stereotype)+"»", labelFont))
	}
	for _, rows := range n.Compartments {
		lines := folded(rows)
		size.H += compartmentHeight(lines)
		for _, line := range lines {
			size.W = max(size.W, textWidth(line, textSize))
		}
	}
	if n.Further > 0 {
		size.H += lineHeight + 2
	}
	size.W = 2*math.Ceil(size.W/2) + 2*inset
	return size
}

// footprint is the room that a node takes, with a caption under it. Until it has a place, the Box of a
// shape has just its size.
func (n *Node) footprint() layout.Size {
	if n.Shape == nil {
		return n.umlSize()
	}
	return n.Box.Union(n.captionBelow()).Size()
}

// captionBelow returns the place of a caption that is under its shape, or the zero Rect.
func (n *Node) captionBelow() layout.Rect {
	if n.Shape == nil || n.Shape.Caption.Placement != graphml.Below || n.Shape.Caption.Text.Text == "" {
		return layout.Rect{}
	}
	width := textWidth(shown(n.Shape.Caption.Text.Text), n.Shape.Caption.FontSize)
	if n.Shape.Snug {
		return layout.Rect{X: n.Box.Centre().X - width/2, Y: n.Box.Bottom() - lineHeight, W: width, H: lineHeight}
	}
	return layout.Rect{X: n.Box.Centre().X - width/2, Y: n.Box.Bottom(), W: width, H: lineHeight + 2}
}

// settleIn puts a node in the room that a layout gave it. It fills that, unless it is an icon or has a
// caption under it.
func (n *Node) settleIn(room layout.Rect) {
	if n.Shape != nil && (n.Shape.Icon != "" || n.captionBelow().W > 0) {
		room = layout.Rect{X: room.X + (room.W-n.Box.W)/2, Y: room.Y + (room.H-n.footprint().H)/2, W: n.Box.W, H: n.Box.H}
	}
	n.Box = room
}

// reachedBy carries a line on from the edge of the node's room to its outline: straight, if it can.
func (n *Node) reachedBy(points []layout.Point) []layout.Point {
	last := len(points) - 1
	if n.Shape == nil {
		return points
	}
	for step := 0.0; step <= max(n.Box.W, n.Box.H); step++ {
		if at := points[last].Towards(points[last-1], -step); n.holds(at) {
			points[last] = at
			return points
		}
	}
	return append(points, n.Box.Exit(points[last]))
}

// outline returns the corners of a shape in a box of size 1, as x and y in turn. It is nil for a round or
// a square one.
func outline(shape string) []float64 {
	switch strings.TrimPrefix(shape, "com.yworks.flowchart.") {
	case "diamond", "decision":
		return []float64{.5, 0, 1, .5, .5, 1, 0, .5}
	case "triangle":
		return []float64{.5, 0, 1, 1, 0, 1}
	case "triangle2":
		return []float64{0, 0, 1, 0, .5, 1}
	case "hexagon", "preparation":
		return []float64{.1, 0, .9, 0, 1, .5, .9, 1, .1, 1, 0, .5}
	case "octagon":
		return []float64{.29, 0, .71, 0, 1, .29, 1, .71, .71, 1, .29, 1, 0, .71, 0, .29}
	case "parallelogram", "data":
		return []float64{.1, 0, 1, 0, .9, 1, 0, 1}
	case "parallelogram2":
		return []float64{0, 0, .9, 0, 1, 1, .1, 1}
	case "trapezoid":
		return []float64{.25, 0, .75, 0, 1, 1, 0, 1}
	case "trapezoid2", "manualOperation":
		return []float64{0, 0, 1, 0, .75, 1, .25, 1}
	case "fatarrow":
		return []float64{0, 0, .9, 0, 1, .5, .9, 1, 0, 1, .1, .5}
	case "fatarrow2":
		return []float64{.1, 0, 1, 0, .9, .5, 1, 1, .1, 1, 0, .5}
	case "star5", "star6", "star8":
		return star(int(shape[4] - '0'))
	}
	return nil
}

func star(points int) (corners []float64) {
	for i := range 2 * points {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(points))
		radius := .5 - .22*float64(i%2)
		corners = append(corners, .5+radius*sin, .5-radius*cos)
	}
	return corners
}

func isRound(shape string) bool {
	switch strings.TrimPrefix(shape, "com.yworks.") {
	case "ellipse", "flowchart.start1", "flowchart.start2", "flowchart.onPageReference", "bpmn.Event", "bpmn.Event.withShadow":
		return true
	}
	return false
}

// holds reports whether a point, as fractions of the box, is inside the shape.
func (s *Shape) holds(x, y float64) (inside bool) {
	corners := outline(s.Shape)
	if isRound(s.Shape) {
		return math.Hypot(x-.5, y-.5) <= .5
	} else if corners == nil {
		return x >= 0 && x <= 1 && y >= 0 && y <= 1
	}
	for i, j := 0, len(corners)-2; i < len(corners); i, j = i+2, i {
		if x1, y1, x2, y2 := corners[i], corners[i+1], corners[j], corners[j+1]; y1 > y != (y2 > y) && x < x1+(x2-x1)*(y-y1)/(y2-y1) {
			inside = !inside
		}
	}
	return inside
}

// fits reports whether text of that size fits in the middle of the shape, when that has the other size.
func (s *Shape) fits(text, box layout.Size) bool {
	dx, dy := (text.W+6)/box.W/2, text.H/box.H/2
	return s.holds(.5-dx, .5-dy) && s.holds(.5+dx, .5-dy) && s.holds(.5-dx, .5+dy) && s.holds(.5+dx, .5+dy)
}

// holds reports whether a point is within the node's outline, or on the caption under it.
func (n *Node) holds(at layout.Point) bool {
	if caption := n.captionBelow(); caption.W > 0 && caption.Grown(1).Holds(at) {
		return true
	} else if n.Shape == nil {
		return n.Box.Holds(at)
	}
	return n.Shape.holds((at.X-n.Box.X)/n.Box.W, (at.Y-n.Box.Y)/n.Box.H)
}
