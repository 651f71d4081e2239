package graphml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
)

type writer struct {
	xmlfile.Markup
	keys  [2][]string // the names of the properties of nodes, and of edges
	icons []Look
}

// Write returns a drawing as a file that yEd opens.
func Write(g *Graph) []byte {
	var body, file writer
	for _, n := range g.Nodes {
		body.node(n)
	}
	for _, e := range g.Edges {
		body.edge(e)
	}
	file.Put(`<?xml version="1.0" encoding="UTF-8" standalone="no"?>`+"\n"+`<graphml xmlns="%" xmlns:y="%" xmlns:xsi="%"`+
		` xsi:schemaLocation="% http://www.yworks.com/xml/schema/graphml/1.1/ygraphml.xsd">`+"\n", namespace, yWorks, xmlfile.XSI, namespace)
	for kind, of := range []string{"node", "edge"} {
		for i, name := range body.keys[kind] {
			file.Put(`  <key attr.name="%" attr.type="string" for="%" id="d%%"/>`+"\n", name, of, kind, i)
		}
		file.Put(`  <key for="%" id="%s" yfiles.type="%graphics"/>`+"\n", of, of, of)
	}
	file.Put(`  <key for="graphml" id="resources" yfiles.type="resources"/>` + "\n" + `  <graph edgedefault="directed" id="G">` + "\n")
	file.Markup = append(file.Markup, body.Markup...)
	file.Put("  </graph>\n" + `  <data key="resources">` + "\n    <y:Resources>\n")
	for i, icon := range body.icons {
		if file.Put(`      <y:Resource id="%"`, i+1); icon.Kind == ImageNode {
			file.Put(` type="java.awt.image.BufferedImage"`)
		}
		file.Put(` xml:space="preserve">%</y:Resource>`+"\n", icon.Icon)
	}
	file.Put("    </y:Resources>\n  </data>\n</graphml>\n")
	return file.Markup
}

// indexIn returns the index of an item, which it adds to the list if need be.
func indexIn[T comparable](list *[]T, item T) int {
	if i := slices.Index(*list, item); i >= 0 {
		return i
	}
	*list = append(*list, item)
	return len(*list) - 1
}

func (w *writer) properties(kind int, it *Item) {
	for _, p := range it.Properties {
		if p.Text.Text != "" {
			w.Put(`      <data key="d%%" xml:space="preserve">%</data>`+"\n", kind, indexIn(&w.keys[kind], p.Name), p.Text.Text)
		}
	}
}

// line starts a line within the graphics of a node or an edge.
func (w *writer) line(template string, values ...any) { w.Put("\n        "+template, values...) }

func (w *writer) node(n *Node) {
	w.Put(`    <node id="%">`+"\n", n.ID)
	w.properties(0, &n.Item)
	if w.Put(`      <data key="nodes"><y:%`, n.Look.Kind); n.Look.Kind != ShapeNode && n.Look.Shape != "" {
		w.Put(` configuration="%"`, n.Look.Shape)
	}
	w.Put(">")
	w.line(`<y:Geometry height="%" width="%" x="%" y="%"/>`, n.Box.H, n.Box.W, n.Box.X, n.Box.Y)
	w.line("<y:Fill")
	w.colour(n.Look.Fill)
	w.Put(` transparent="false"/>`)
	w.stroke("BorderStyle", n.Look.Border)
	for _, l := range n.Labels {
		model := [...]string{Centre: "internal", Top: "internal", TopLeft: "internal", Below: "sandwich"}[l.Placement]
		w.label("NodeLabel", l, model, [...]string{Centre: "c", Top: "t", TopLeft: "tl", Below: "s"}[l.Placement])
	}
	w.details(n)
	w.Put("\n      </y:%></data>\n    </node>\n", n.Look.Kind)
}

func (w *writer) details(n *Node) {
	switch n.Look.Kind {
	case ShapeNode:
		w.line(`<y:Shape type="%"/>`, n.Look.Shape)
	case GenericNode:
		w.line("<y:StyleProperties>")
		for style := strings.Split(n.Look.Style, "\t"); len(style) > 3; style = style[3:] {
			w.Put(`<y:Property class="%" name="%" value="%"/>`, style[0], style[1], style[2])
		}
		w.Put("</y:StyleProperties>")
	case SVGNode:
		w.line(`<y:SVGNodeProperties usingVisualBounds="true"/>`)
		w.line(`<y:SVGModel svgBoundsPolicy="0"><y:SVGContent refid="%"/></y:SVGModel>`, indexIn(&w.icons, n.Look)+1)
	case ImageNode:
		w.line(`<y:Image alphaImage="true" refid="%"/>`, indexIn(&w.icons, n.Look)+1)
	case UMLClassNode:
		w.line(`<y:UML clipContent="true" constraint="" omitDetails="false" stereotype="%" use3DEffect="false">`, n.Stereotype)
		w.line(`  <y:AttributeLabel xml:space="preserve">%</y:AttributeLabel>`, n.Compartments[0].Text)
		w.line(`  <y:MethodLabel xml:space="preserve">%</y:MethodLabel>`, n.Compartments[1].Text)
		w.line("</y:UML>")
	}
}

func (w *writer) colour(colour string) {
	if colour == "" {
		w.Put(` hasColor="false"`)
	} else {
		w.Put(` color="%"`, colour)
	}
}

func (w *writer) stroke(tag string, s Stroke) {
	w.line("<y:%", tag)
	w.colour(s.Colour)
	w.Put(` type="%" width="%"/>`, cmp.Or(s.Type, "line"), s.Width)
}

func (w *writer) label(tag string, l Label, model, position string) {
	style := ""
	if l.Bold {
		style = "bold"
	}
	if l.Italic {
		style += "italic"
	}
	w.line(`<y:% alignment="center" fontFamily="Dialog" fontSize="%" fontStyle="%" hasBackgroundColor="false" hasLineColor="false"`,
		tag, int(l.FontSize), cmp.Or(style, "plain"))
	w.Put(` modelName="%" modelPosition="%" textColor="%" underlinedText="%" visible="true" xml:space="preserve">%</y:%>`,
		model, position, cmp.Or(l.Colour, "#000000"), l.Underlined, l.Text.Text, tag)
}

func (w *writer) edge(e *Edge) {
	w.Put(`    <edge id="%" source="%" target="%">`+"\n", e.ID, e.Source.ID, e.Target.ID)
	w.properties(1, &e.Item)
	w.Put(`      <data key="edges"><y:PolyLineEdge>`)
	if last := len(e.Points) - 1; last > 0 {
		from, to := e.Source.Box.Centre(), e.Target.Box.Centre()
		w.line(`<y:Path sx="%" sy="%" tx="%" ty="%">`, e.Points[0].X-from.X, e.Points[0].Y-from.Y, e.Points[last].X-to.X, e.Points[last].Y-to.Y)
		for _, bend := range e.Points[1:last] {
			w.Put(`<y:Point x="%" y="%"/>`, bend.X, bend.Y)
		}
		w.Put("</y:Path>")
	}
	w.stroke("LineStyle", e.Stroke)
	w.line(`<y:Arrows source="%" target="%"/>`, e.Arrows[0], e.Arrows[1])
	for _, l := range e.Labels {
		end, side := "t", "head"
		if l.Placement == AtSource {
			end = "s"
		}
		if l.OtherSide {
			side = "tail"
		}
		if l.Placement == Centre {
			end = ""
		}
		w.label("EdgeLabel", l, "six_pos", end+side)
	}
	w.line(`<y:BendStyle smoothed="true"/>`)
	w.Put("\n      </y:PolyLineEdge></data>\n    </edge>\n")
}
