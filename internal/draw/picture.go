// Package draw makes pictures of metamodels and models. Classes and Objects give a Picture, in which
// everything has its place, and Print spells that as SVG, as GraphML for yEd, or as DOT.
package draw

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

// The most that one picture holds.
const (
	MaxBoxes = 2000
	MaxLines = 10000
)

// A Picture is boxes and lines in their places.
type Picture struct {
	Title string
	Nodes []*Node // later ones lie over earlier ones
	Edges []*Edge
	// Faults are the messages for the red numbers, which count from 1.
	Faults []string
	// Omitted counts the objects or classes that are too far from the chosen one.
	Omitted int
	// Spatial tells that places carry meaning, so that a printer must keep them.
	Spatial bool
	// Conflict is why a model is drawn as an object diagram in spite of its spatial relations, or nil.
	Conflict *Conflict
	// Warnings say how the picture could mislead.
	Warnings []string

	details map[*Node]func() Detail
}

// Marks set a node or an edge apart.
type Marks struct {
	New    bool  // it is not in the seed
	Faults []int // by their numbers
}

// A Node is a class, an enumeration or an object.
type Node struct {
	Marks
	Kind  string // "class", "enumeration" or "object"
	Name  string // unique among those of its kind
	Class string // of an object
	Box   layout.Rect

	// A node is a UML box unless it has a Shape. Then these are only its tooltip.
	Stereotype   string
	Heading      string
	Abstract     bool
	Compartments [2][]string
	Further      int // its neighbours that are left out
	Shape        *Shape

	properties []graphml.Property
}

// A Shape is an object in its language's own notation.
type Shape struct {
	graphml.Look
	Caption graphml.Label // its text is empty if there is no room for it
	Class   string        // a second line, if there is room
	// Snug tells that the caption under an icon shares the icon's box, since a neighbour may lie right below.
	Snug bool
}

// A Tip is what a line ends in.
type Tip uint8

// The tips.
const (
	Plain Tip = iota
	Arrow
	Triangle
	Diamond
)

// An Edge is an association, a generalisation or a link.
type Edge struct {
	Marks
	Kind    string // "association", "generalisation" or "link"
	Feature string // as Class.name
	Ends    [2]End
	Dashed  bool
	Points  []layout.Point
	Name    string // of an association, if it has one
	NameAt  layout.Rect

	order layout.Order
	role  string // of a link, as the metamodel spells it
}

// An End is where an edge meets a node.
type End struct {
	Node   *Node
	Tip    Tip
	Texts  [2]string // the role and the multiplicity
	Labels [2]layout.Rect
}

// A Format is a language that a picture is printed in.
type Format string

// The formats.
const (
	SVG     Format = "svg"
	GraphML Format = "graphml"
	DOT     Format = "dot"
)

// FormatOf returns the format that a file's extension stands for, or that a bare word names.
func FormatOf(path string) (Format, error) {
	names := []string{string(SVG), string(GraphML), string(DOT)}
	name := strings.ToLower(filepath.Ext("." + path)[1:])
	if name == "gv" {
		return DOT, nil
	} else if !slices.Contains(names, name) {
		return "", diag.New(diag.Pos{}, "usage", "a picture is written as .svg, .graphml or .dot, and %s is none of them%s", path, diag.Suggest(name, names))
	}
	return Format(name), nil
}

// Print spells the picture in a format.
func (p *Picture) Print(format Format) []byte {
	switch format {
	case GraphML:
		return graphml.Write(p.graphML())
	case DOT:
		return p.dot()
	}
	return p.svg()
}

func tooLarge(format string, args ...any) error {
	d := diag.New(diag.Pos{}, "limit/unsupported", format, args...)
	d.Notes = []diag.Note{{Message: "draw a part of it with --around NAME, and a small --depth"}}
	return d
}

// CheckSize refuses more boxes or lines than a picture holds.
func CheckSize(boxes, lines int) error {
	if boxes > MaxBoxes {
		return tooLarge("a picture holds at most %d boxes, and this one would have %d", MaxBoxes, boxes)
	} else if lines > MaxLines {
		return tooLarge("a picture holds at most %d lines, and this one would have more", MaxLines)
	}
	return nil
}

// lines returns the edges as a layout wants them. Ends of one kind of line that look alike may merge,
// unless that would hide a link that is there twice.
func (p *Picture) lines() []layout.Line {
	type look struct {
		feature       string
		end           int
		added, dashed bool
	}
	type route struct {
		feature  string
		from, to *Node
	}
	index, shares, taken := p.index(), map[look]int{}, map[route]bool{}
	lines := make([]layout.Line, len(p.Edges))
	for i, e := range p.Edges {
		twin := route{e.Feature, e.Ends[0].Node, e.Ends[1].Node}
		lines[i].Order = e.order
		for j, end := range e.Ends {
			l := &lines[i].Ends[j]
			l.Box, l.Tipped, l.Labels = index[end.Node], end.Tip != Plain, [2]layout.Size{labelSize(end.Texts[0]), labelSize(end.Texts[1])}
			if key := (look{e.Feature, j, e.New, e.Dashed}); len(e.Faults) == 0 && !taken[twin] {
				if shares[key] == 0 {
					shares[key] = len(shares) + 1
				}
				l.Share = shares[key]
			}
		}
		taken[twin] = true
	}
	return lines
}

func (p *Picture) index() map[*Node]int {
	index := make(map[*Node]int, len(p.Nodes))
	for i, n := range p.Nodes {
		index[n] = i
	}
	return index
}

// arrange lays the picture out in levels.
func (p *Picture) arrange(upright bool) error {
	g := layout.Graph{Lines: p.lines(), Upright: upright}
	for _, n := range p.Nodes {
		g.Boxes = append(g.Boxes, n.footprint())
	}
	plan, err := layout.Layered(g)
	if errors.Is(err, layout.ErrTangled) {
		return tooLarge("these %d lines between %d boxes are too tangled to be drawn", len(p.Edges), len(p.Nodes))
	} else if err != nil {
		return err
	}
	for i, n := range p.Nodes {
		n.settleIn(plan.Boxes[i])
	}
	for i, e := range p.Edges {
		e.Points, e.Ends[0].Labels, e.Ends[1].Labels = plan.Routes[i].Points, plan.Routes[i].Labels[0], plan.Routes[i].Labels[1]
		for _, end := range slices.Backward(e.Ends[:]) {
			e.Points = end.Node.reachedBy(e.Points)
			slices.Reverse(e.Points)
		}
	}
	return nil
}

// neighbourhood returns what lies within so many steps of the start, the nearest first. It stops once
// that is more than a picture holds.
func neighbourhood[T comparable](start []T, depth int, next func(T, func(T))) (near []T, err error) {
	seen := map[T]bool{}
	visit := func(item T) {
		if !seen[item] {
			seen[item], near = true, append(near, item)
		}
	}
	for _, item := range start {
		visit(item)
	}
	for done := 0; depth > 0 && done < len(near) && len(near) <= MaxBoxes; depth-- {
		ring := near[done:]
		done = len(near)
		for _, item := range ring {
			next(item, visit)
		}
	}
	return near, CheckSize(len(near), 0)
}
