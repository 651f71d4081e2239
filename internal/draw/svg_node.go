package draw

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

func (s *svg) node(n *Node) {
	s.bounds = s.bounds.Union(n.Box).Union(n.captionBelow())
	s.open("node "+n.Kind, n.Marks)
	if s.Put(` data-name="%"`, visible(n.Name)); n.Class != "" {
		s.Put(` data-class="%"`, visible(n.Class))
	}
	s.Put("><title>%</title>", n.tooltip())
	corner := n.Box
	if n.Shape == nil {
		s.umlBox(n)
	} else if s.shape(n); min(n.Box.W, n.Box.H) > 6*badge {
		corner = n.Box.Grown(-badge - 4) // a neighbour may touch the corner itself
	}
	if n.New {
		s.badge("added", layout.Point{X: corner.Right(), Y: corner.Y}, badge-2, "+")
		corner.Y = corner.Bottom()
	}
	if len(n.Faults) > 0 {
		s.numbers(layout.Point{X: corner.Right(), Y: corner.Y}, n.Faults)
	}
	s.Put("</g>\n")
}

// tooltip has the text that the box cuts short or leaves out.
func (n *Node) tooltip() string {
	lines := []string{visible(n.Heading)}
	for _, row := range slices.Concat(n.Compartments[0], n.Compartments[1]) {
		if n.Shape != nil || shortened(row, longestRow) != row {
			lines = append(lines, shortened(row, 1000))
		}
	}
	return strings.Join(lines, "\n")
}

func (s *svg) umlBox(n *Node) {
	box, centre := n.Box, n.Box.Centre().X
	head := layout.Rect{X: box.X, Y: box.Y, W: box.W, H: n.headHeight()}
	if n.umlSize().H == head.H {
		head.H = box.H
	}
	s.rect("box", box, 0)
	s.rect("head", head, 0)
	style, y := `class="ink" text-anchor="middle" font-weight="bold" `, head.Centre().Y
	if n.Stereotype != "" {
		s.text(`class="faint" text-anchor="middle" `, centre, y-8, labelFont, "«"+shown(n.Stereotype)+"»")
		y += 7
	}
	if n.Abstract {
		style += `font-style="italic" `
	} else if n.Kind == "object" {
		style += `text-decoration="underline" `
	}
	s.text(style, centre, y, headSize, shown(n.Heading))
	y = head.Bottom()
	for _, rows := range n.Compartments {
		if rows = folded(rows); len(rows) > 0 {
			s.path("line", []layout.Point{{X: box.X, Y: y}, {X: box.Right(), Y: y}}, false)
		}
		for i, row := range rows {
			s.text(`class="ink" `, box.X+inset, y+4+lineHeight*(float64(i)+.5), textSize, row)
		}
		y += compartmentHeight(rows)
	}
	if n.Further > 0 {
		s.text(`class="faint" text-anchor="middle" font-style="italic" `, centre, box.Bottom()-lineHeight/2-1, labelFont, n.further())
	}
	s.rect("line", box, 0)
}

func (s *svg) shape(n *Node) {
	shape, box := n.Shape, n.Box
	if shape.Snug { // the icon keeps its proportions
		scale := 1 - lineHeight/box.H
		box = layout.Rect{X: box.Centre().X - box.W*scale/2, Y: box.Y, W: box.W * scale, H: box.H * scale}
	}
	switch corners, c := outline(shape.Shape), box.Centre(); {
	case shape.Kind == graphml.SVGNode:
		s.image(box, "image/svg+xml", base64.StdEncoding.EncodeToString([]byte(shape.Icon)))
	case shape.Kind == graphml.ImageNode:
		s.image(box, "image/png", shape.Icon)
	case isRound(shape.Shape):
		s.Put(`<ellipse cx="%" cy="%" rx="%" ry="%"`, tenths(c.X), tenths(c.Y), tenths(box.W/2), tenths(box.H/2))
	case corners != nil:
		s.Put(`<polygon points="`)
		for corner := range slices.Chunk(corners, 2) {
			s.Put("%,% ", tenths(box.X+corner[0]*box.W), tenths(box.Y+corner[1]*box.H))
		}
		s.Put(`"`)
	default:
		if s.Put(`<rect x="%" y="%" width="%" height="%"`, tenths(box.X), tenths(box.Y), tenths(box.W), tenths(box.H)); shape.Shape != "rectangle" {
			s.Put(` rx="6"`)
		}
	}
	s.paint(shape.Look)
	if len(n.Faults) > 0 {
		s.rect("line", box.Grown(-1), 0)
	}
	s.caption(n)
}

// image embeds an icon as an image, in which a browser runs no script and from which it loads nothing.
func (s *svg) image(box layout.Rect, mediaType, data string) {
	s.Put(`<image x="%" y="%" width="%" height="%" preserveAspectRatio="none" href="data:%;base64,%"`,
		tenths(box.X), tenths(box.Y), tenths(box.W), tenths(box.H), mediaType, data)
}

func (s *svg) paint(look graphml.Look) {
	s.Put(` fill="%" stroke="%" stroke-width="%"`, cmp.Or(look.Fill, "none"), cmp.Or(look.Border.Colour, "none"), look.Border.Width)
	switch look.Border.Type {
	case "dashed", "dashed_dotted":
		s.Put(` stroke-dasharray="6 4"`)
	case "dotted":
		s.Put(` stroke-dasharray="2 3"`)
	}
	s.Put("/>")
}

func (s *svg) caption(n *Node) {
	caption, at := n.Shape.Caption, n.Box.Centre()
	if caption.Text.Text == "" {
		return
	}
	style := `fill="` + cmp.Or(caption.Colour, light().ink) + `" `
	switch {
	case caption.Placement == graphml.TopLeft:
		s.text(style, n.Box.X+inset, n.Box.Y+lineHeight-2, caption.FontSize, shown(caption.Text.Text))
		return
	case caption.Placement == graphml.Below:
		at, style = n.captionBelow().Centre(), `class="ink" `
	case n.Shape.Class != "":
		s.text(style+`text-anchor="middle" opacity=".7" `, at.X, at.Y+lineHeight/2, labelFont, shown(n.Shape.Class))
		at.Y -= lineHeight / 2
	}
	s.text(style+`text-anchor="middle" `, at.X, at.Y, caption.FontSize, shown(caption.Text.Text))
}
