// Package graphml reads and writes drawings in GraphML, with the graphics of the editor yEd. It also reads
// those of yEd Live.
package graphml

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

const (
	namespace = "http://graphml.graphdrawing.org/xmlns"
	yWorks    = "http://www.yworks.com/xml/graphml"
)

// A Graph is a drawing. Later nodes lie over earlier ones.
type Graph struct {
	Nodes []*Node // a group comes before its members
	Edges []*Edge
}

// An Item is what nodes and edges have in common.
type Item struct {
	ID         string
	Pos        diag.Pos
	Labels     []Label
	Properties []Property // what yEd shows on the Data tab
}

// A Text is a piece of a drawing's text. Its Source, if it was read, has it with positions in the file.
type Text struct {
	Text   string
	Source *diag.Source
}

// A Property is a named text.
type Property struct {
	Name string
	Text
}

// Property returns the text of a property, which is empty if the item has none.
func (it *Item) Property(name string) Text {
	for _, p := range it.Properties {
		if p.Name == name {
			return p.Text
		}
	}
	return Text{}
}

// A Placement says where a label goes.
type Placement uint8

// The placements. The last two are for edges.
const (
	Centre Placement = iota
	Top
	TopLeft
	Below
	AtSource
	AtTarget
)

// A Label is text on a node or an edge. Only its Text and Colour are read.
type Label struct {
	Text
	Colour                   string
	Placement                Placement
	OtherSide                bool // of an edge
	Bold, Italic, Underlined bool
	FontSize                 float64
}

// A Node is a shape or an icon.
type Node struct {
	Item
	Box   layout.Rect // zero if the file gives none
	Look  Look
	Group *Node // that holds it, or nil; it is not written
	// Closed groups hide their members, whose boxes then say nothing of where they lie to other nodes.
	Closed bool
	// Stereotype and Compartments, which are the attributes and the methods, belong to a UMLClassNode.
	Stereotype   string
	Compartments [2]Text
}

// The kinds of nodes that we tell apart. yEd has others.
const (
	ShapeNode    = "ShapeNode"
	GenericNode  = "GenericNode"
	SVGNode      = "SVGNode"
	ImageNode    = "ImageNode"
	UMLClassNode = "UMLClassNode"
)

// A Look is how a node appears, whatever its size and its text. Colours are #RRGGBB, #RRGGBBAA or empty.
type Look struct {
	Kind   string // a group is a ShapeNode; empty if the file has no graphics
	Shape  string // such as "ellipse", or the configuration of a GenericNode
	Fill   string
	Border Stroke
	Icon   string // the SVG text of an SVGNode, or the base 64 of an ImageNode
	// Style holds the further choices of a GenericNode, as the class, name and value of each, all ended by tabs.
	Style string
}

// A Stroke is how a line is drawn.
type Stroke struct {
	Colour string
	Type   string // line, dashed, dotted or dashed_dotted
	Width  float64
}

// An Edge joins two nodes.
type Edge struct {
	Item
	Source, Target *Node
	Arrows         [2]string // at the source and the target, such as "none", "standard" or "diamond"
	// Stroke and Points, which include both ends, are only written.
	Stroke Stroke
	Points []layout.Point
}
