package draw

import (
	"cmp"
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A part is what an object does in a spatial layout.
type part struct{ tied, holds, straddles bool }

// dress gives an object the shape that the legend has for it. If there is none, and it cannot stay a
// UML box, it gets a plain one.
func (d *objectDiagram) dress(o model.Object, does part) {
	n, entry, place := d.nodes[o], d.Syntax.Legend.For(d.m, o), d.placeOf(o)
	switch need := n.umlSize(); {
	case entry != nil:
		n.Shape, n.Box = &Shape{Look: entry.Look}, layout.Rect{W: max(entry.Box.W, 10), H: max(entry.Box.H, 10)}
		if n.Shape.Caption.Colour = entry.Labels[0].Colour; entry.Look.Kind == "" {
			n.Shape.Look = plainLook(d.m.Class(o), does)
		}
	case does.straddles:
		n.Shape, n.Box = &Shape{Look: plainLook(d.m.Class(o), does)}, layout.Rect{W: 22, H: 22}
	case does.tied || place.W > 0 && (place.W < need.W || place.H < need.H):
		n.Shape, n.Box = &Shape{Look: plainLook(d.m.Class(o), does)}, layout.Rect{W: 130, H: 90}
	default:
		n.Box = layout.Rect{W: need.W, H: need.H}
		return
	}
	s := n.Shape
	s.Caption.Text.Text, s.Caption.FontSize, s.Class = cmp.Or(d.label(o), n.Name), textSize, n.Class
	switch {
	case does.holds:
		s.Caption.Placement, s.Class = graphml.TopLeft, ""
		n.Box.W = max(n.Box.W, s.textSize().W+2*inset)
	case does.straddles: // it has no room to grow into
	case s.Icon != "" || n.Box.H < lineHeight+4:
		s.Caption.Placement, s.Class = graphml.Below, ""
		s.Snug = s.Icon != "" && does.tied && n.Box.H >= 3*lineHeight
	default:
		for tries := 0; tries < 40 && !s.fits(s.textSize(), layout.Size{W: n.Box.W - inset, H: n.Box.H}); tries++ {
			if n.Box.W = math.Ceil(n.Box.W * 1.1); !s.fits(layout.Size{H: s.textSize().H}, layout.Size{W: n.Box.W, H: n.Box.H * .7}) {
				n.Box.H = math.Ceil(n.Box.H * 1.1)
			}
		}
	}
}

func (d *objectDiagram) placeOf(o model.Object) layout.Rect {
	if int(o) < len(d.Places) && d.Places[o].W > 0 && d.Places[o].H > 0 {
		return d.Places[o]
	}
	return layout.Rect{}
}

// label returns the value that can stand as an object's label, or "".
func (d *objectDiagram) label(o model.Object) string {
	if f := concrete.LabelAttribute(d.m.Class(o)); f != nil && d.m.Len(o, f) == 1 {
		if text := d.m.Text(d.m.Values(o, f)[0]); concrete.IsPlainLabel(text, d.m.Meta) {
			return text
		}
	}
	return ""
}

func plainLook(c *meta.Class, does part) graphml.Look {
	fills := [...]string{"#DCE9F7", "#DFF0DC", "#FBE9CF", "#EBE0F4", "#D7F0EE", "#F8DFE0", "#F4F1CC", "#E4E7EB"}
	look := graphml.Look{
		Kind: graphml.ShapeNode, Shape: "rectangle", Fill: fills[c.ID%len(fills)],
		Border: graphml.Stroke{Colour: "#57606A", Type: "line", Width: 1},
	}
	if does.holds {
		look.Fill = "#F6F8FA"
	}
	return look
}

// textSize is that of the caption and the class under it.
func (s *Shape) textSize() layout.Size {
	size := layout.Size{W: textWidth(shown(s.Caption.Text.Text), s.Caption.FontSize), H: s.Caption.FontSize + 2}
	if s.Class != "" {
		size = layout.Size{W: max(size.W, textWidth(shown(s.Class), labelFont)), H: size.H + lineHeight}
	}
	return size
}

// trimCaption gives up text until the rest fits the box: the class, some size, and at last all of it.
func (s *Shape) trimCaption(box layout.Size) {
	const smallest = 9
	if s.Caption.Placement == graphml.Below && !s.Snug {
		return
	}
	if !s.fits(s.textSize(), box) {
		s.Class = ""
	}
	for ; !s.fits(s.textSize(), box); s.Caption.FontSize-- {
		if s.Caption.FontSize == smallest {
			s.Caption.Text.Text = ""
			return
		}
	}
}
