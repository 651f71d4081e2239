package draw

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
)

// colours returns those of the line and of the heading of something with these marks.
func (m Marks) colours() (line, head string) {
	switch c := light(); {
	case len(m.Faults) > 0:
		return c.fault, c.faultHead
	case m.New:
		return c.added, c.addedHead
	default:
		return c.line, c.head
	}
}

// remarks words the marks, a line for each.
func (p *Picture) remarks(m Marks) string {
	var lines []string
	if m.New {
		lines = append(lines, "new: not in the seed")
	}
	for _, number := range m.Faults {
		lines = append(lines, visible(p.Faults[number-1]))
	}
	return strings.Join(lines, "\n")
}

func (p *Picture) item(id string, m Marks) graphml.Item {
	return graphml.Item{ID: id, Properties: []graphml.Property{{Name: "description", Text: graphml.Text{Text: p.remarks(m)}}}}
}

// label keeps yEd from taking a text for HTML.
func label(text string) graphml.Text {
	if text = visible(text); strings.HasPrefix(strings.ToLower(text), "<html") {
		text = " " + text
	}
	return graphml.Text{Text: text}
}

func (p *Picture) graphML() *graphml.Graph {
	g, index := &graphml.Graph{}, p.index()
	for i, n := range p.Nodes {
		g.Nodes = append(g.Nodes, n.graphML(p.item("n"+strconv.Itoa(i), n.Marks)))
	}
	arrows := [...]string{Plain: "none", Arrow: "plain", Triangle: "white_delta", Diamond: "diamond"}
	for i, e := range p.Edges {
		edge := &graphml.Edge{
			Item: p.item("e"+strconv.Itoa(i), e.Marks), Source: g.Nodes[index[e.Ends[0].Node]], Target: g.Nodes[index[e.Ends[1].Node]],
			Arrows: [2]string{arrows[e.Ends[0].Tip], arrows[e.Ends[1].Tip]}, Points: e.Points, Stroke: graphml.Stroke{Width: 1},
		}
		if edge.Stroke.Colour, _ = e.colours(); e.Dashed {
			edge.Stroke.Type = "dashed"
		}
		ends := e.Ends
		ends[1].Texts[0] = cmp.Or(e.role, ends[1].Texts[0])
		for j, end := range slices.Backward(ends[:]) { // an import goes by the first label
			for side, text := range end.Texts {
				if text != "" {
					edge.Labels = append(edge.Labels, graphml.Label{Text: label(text), Placement: graphml.AtSource + graphml.Placement(j), OtherSide: side == 1, FontSize: labelFont})
				}
			}
		}
		if e.Name != "" {
			edge.Labels = append(edge.Labels, graphml.Label{Text: label(e.Name), Italic: true, FontSize: labelFont})
		}
		g.Edges = append(g.Edges, edge)
	}
	return g
}

func (n *Node) graphML(item graphml.Item) *graphml.Node {
	node := &graphml.Node{Item: item, Box: n.Box, Stereotype: visible(n.Stereotype)}
	if n.Kind == "object" {
		node.Properties = append(node.Properties, graphml.Property{Name: concrete.ObjectProperty, Text: graphml.Text{Text: visible(n.Name)}})
	}
	node.Properties = append(node.Properties, n.properties...)
	line, head := n.colours()
	if n.Shape != nil {
		caption := n.Shape.Caption
		if caption.Text = label(caption.Text.Text); n.New || len(n.Faults) > 0 {
			caption.Colour, caption.Bold = line, true // any other change would hide its class
		}
		node.Look, node.Labels = n.Shape.Look, []graphml.Label{caption}
		return node
	}
	node.Look = graphml.Look{Kind: graphml.UMLClassNode, Fill: head, Border: graphml.Stroke{Colour: line, Width: 1}}
	node.Labels = []graphml.Label{{Text: label(n.Heading), Placement: graphml.Top, Bold: true, Italic: n.Abstract, Underlined: n.Kind == "object", FontSize: textSize}}
	for i, rows := range n.Compartments {
		var lines []string
		for _, row := range rows {
			lines = append(lines, label(row).Text)
		}
		node.Compartments[i].Text = strings.Join(lines, "\n")
	}
	return node
}
