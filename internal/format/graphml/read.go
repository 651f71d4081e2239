package graphml

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

type reader struct {
	Graph
	properties map[string]string     // their names, by the id of their key
	defaults   map[string][]Property // for a node, and for an edge
	resources  map[string]*xmlfile.Element
	shared     map[string]*xmlfile.Element // the resources of yEd Live
	digests    map[*xmlfile.Element]uint64
	nodes      map[string]*Node
	edges      []*xmlfile.Element
	errors     diag.List
}

// Read reads a drawing.
func Read(src *diag.Source) (*Graph, error) {
	root, err := xmlfile.Parse(src)
	if err != nil {
		return nil, err
	}
	if root.Name.Local != "graphml" {
		return nil, diag.New(root.Pos, "graphml/not-graphml", "this is no GraphML file: it begins with <%s>", root.Name.Local)
	}
	r := &reader{
		properties: map[string]string{}, defaults: map[string][]Property{}, nodes: map[string]*Node{},
		resources: map[string]*xmlfile.Element{}, shared: map[string]*xmlfile.Element{}, digests: map[*xmlfile.Element]uint64{},
	}
	for key := range root.Named("key") {
		r.key(key)
	}
	r.readShared(root)
	if resources := graphicsOf(root); resources != nil {
		for resource := range resources.Named("Resource") {
			r.resources[resource.Get("id")] = resource
		}
	}
	r.graphsIn(root, nil)
	for _, e := range r.edges {
		r.edge(e)
	}
	return &r.Graph, r.errors.Err()
}

func (r *reader) key(key *xmlfile.Element) {
	p := Property{key.Get("attr.name"), textOf(part(key, "default"))}
	r.properties[key.Get("id")] = p.Name
	for _, kind := range []string{"node", "edge"} {
		if of := cmp.Or(key.Get("for"), "all"); p.Text.Text != "" && (of == kind || of == "all") {
			r.defaults[kind] = append(r.defaults[kind], p)
		}
	}
}

func (r *reader) graphsIn(e *xmlfile.Element, group *Node) {
	for graph := range e.Named("graph") {
		for child := range graph.Named("node") {
			r.graphsIn(child, r.node(child, group))
		}
		r.edges = slices.AppendSeq(r.edges, graph.Named("edge"))
		if hyperedge := graph.Child("hyperedge"); hyperedge != nil {
			r.errors.Add(hyperedge.Pos, "graphml/unsupported", "an edge with more than two ends cannot be read")
		}
	}
}

// graphicsOf returns the element of yEd's among the data of e, or nil. Of a group's two forms it
// takes the one that is shown.
func graphicsOf(e *xmlfile.Element) *xmlfile.Element {
	for data := range e.Named("data") {
		for _, graphics := range data.Children {
			if forms := graphics.Child("Realizers"); forms != nil && len(forms.Children) > 0 {
				active, _ := strconv.Atoi(forms.Get("active"))
				return forms.Children[max(0, min(active, len(forms.Children)-1))]
			} else if graphics.Name.Space == yWorks {
				return graphics
			}
		}
	}
	return nil
}

// part returns a child, or an empty element if there is none.
func part(e *xmlfile.Element, name string) *xmlfile.Element {
	if child := e.Child(name); child != nil {
		return child
	}
	return &xmlfile.Element{}
}

func textOf(e *xmlfile.Element) Text {
	if e.Pos.Source == nil {
		return Text{}
	}
	content := e.Content()
	return Text{strings.TrimSpace(content.Text), content}
}

func (r *reader) item(e, graphics *xmlfile.Element, labelTag string) Item {
	it := Item{ID: e.Get("id"), Pos: e.Pos}
	for data := range e.Named("data") {
		if name := r.properties[data.Get("key")]; name != "" {
			it.Properties = append(it.Properties, Property{name, textOf(data)})
		}
	}
	for _, p := range r.defaults[e.Name.Local] {
		if !slices.ContainsFunc(it.Properties, func(stated Property) bool { return stated.Name == p.Name }) {
			it.Properties = append(it.Properties, p)
		}
	}
	it.Properties = slices.DeleteFunc(it.Properties, func(p Property) bool { return p.Text.Text == "" })
	for label := range graphics.Named(labelTag) {
		if text := labelText(label.Content()); text.Text != "" {
			it.Labels = append(it.Labels, Label{Text: text, Colour: colour(label, "textColor")})
		}
	}
	if plain := cmp.Or(it.Property("label"), it.Property("Label")); len(it.Labels) == 0 && plain.Text != "" {
		it.Labels = []Label{{Text: plain}} // as editors without yEd's graphics write it
	}
	return it
}

func (r *reader) node(e *xmlfile.Element, group *Node) *Node {
	graphics := cmp.Or(graphicsOf(e), &xmlfile.Element{})
	geometry, uml := part(graphics, "Geometry"), part(graphics, "UML")
	n := &Node{
		Item: r.item(e, graphics, "NodeLabel"), Look: r.look(graphics), Group: group, Stereotype: uml.Get("stereotype"),
		Box:          layout.Rect{X: r.number(geometry, "x"), Y: r.number(geometry, "y"), W: r.number(geometry, "width"), H: r.number(geometry, "height")},
		Compartments: [2]Text{textOf(part(uml, "AttributeLabel")), textOf(part(uml, "MethodLabel"))},
	}
	n.Closed = part(graphics, "State").Get("closed") == "true" || n.Property("Expanded").Text == "false"
	r.liveNode(e, n)
	if r.nodes[n.ID] != nil {
		r.errors.Add(e.AttrPos("id"), "graphml/duplicate-id", "there is already a node with the id %q", n.ID)
	}
	r.nodes[n.ID], r.Nodes = n, append(r.Nodes, n)
	return n
}

func (r *reader) look(graphics *xmlfile.Element) Look {
	border := part(graphics, "BorderStyle")
	look := Look{
		Kind: graphics.Name.Local, Shape: cmp.Or(graphics.Get("configuration"), part(graphics, "Shape").Get("type")),
		Fill:   colour(part(graphics, "Fill"), "color"),
		Border: Stroke{colour(border, "color"), cmp.Or(border.Get("type"), "line"), r.number(border, "width")},
	}
	switch look.Kind {
	case ShapeNode, "GroupNode":
		look.Kind, look.Shape = ShapeNode, cmp.Or(look.Shape, "rectangle")
	case GenericNode, "GenericGroupNode":
		look.Kind = GenericNode
		for p := range part(graphics, "StyleProperties").Named("Property") {
			look.Style += p.Get("class") + "\t" + p.Get("name") + "\t" + p.Get("value") + "\t"
		}
	case SVGNode: // yEd shows neither the fill nor the border of an icon
		return svgLook(r.resource(part(part(graphics, "SVGModel"), "SVGContent")))
	case ImageNode:
		return Look{Kind: ImageNode, Icon: strings.Join(strings.Fields(r.resource(part(graphics, "Image"))), "")}
	}
	return look
}

func svgLook(svg string) Look {
	return Look{Kind: SVGNode, Icon: strings.TrimSpace(strings.ReplaceAll(svg, "\r", ""))}
}

func (r *reader) resource(user *xmlfile.Element) string {
	id := user.Get("refid")
	if r.resources[id] != nil {
		return textOf(r.resources[id]).Text
	} else if id != "" {
		r.errors.Add(user.AttrPos("refid"), "graphml/unresolved", "there is no resource with the id %q", id)
	}
	return ""
}

// colour returns the colour in an attribute, or "" unless it shows.
func colour(e *xmlfile.Element, name string) string {
	if e.Get("hasColor") == "false" || e.Get("transparent") == "true" {
		return ""
	}
	return hexColour(e.Get(name))
}

func (r *reader) number(e *xmlfile.Element, name string) float64 {
	const most = 1e7
	text := cmp.Or(e.Get(name), "0")
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(x) <= most) || x < 0 && len(name) > 1 {
		r.errors.Add(e.AttrPos(name), "graphml/bad-number", "%q cannot be the %s of a shape", text, strings.ToLower(name))
		return 0
	}
	return x
}

func (r *reader) edge(e *xmlfile.Element) {
	end := func(name string) *Node {
		n := r.nodes[e.Get(name)]
		if n == nil {
			r.errors.Add(e.AttrPos(name), "graphml/unresolved", "there is no node with the id %q", e.Get(name))
		}
		return n
	}
	graphics := cmp.Or(graphicsOf(e), &xmlfile.Element{})
	arrows := part(graphics, "Arrows")
	edge := &Edge{
		Item: r.item(e, graphics, "EdgeLabel"), Source: end("source"), Target: end("target"),
		Arrows: [2]string{cmp.Or(arrows.Get("source"), "none"), cmp.Or(arrows.Get("target"), "none")},
	}
	r.liveEdge(e, edge)
	r.Edges = append(r.Edges, edge)
}
