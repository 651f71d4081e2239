package graphml

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"net/url"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

// yEd Live, the editor in a browser, keeps its graphics as XAML under keys with fixed names. A member of
// an object there is an attribute or a child, and either may refer to an object that several share.

// A liveValue is a literal or an object. It is zero where the default holds.
type liveValue struct {
	text   string
	object *xmlfile.Element
}

// liveData returns the object that an element has under a key, or an empty one.
func (r *reader) liveData(e *xmlfile.Element, key string) *xmlfile.Element {
	for data := range e.Named("data") {
		if r.properties[data.Get("key")] == key && len(data.Children) > 0 {
			return r.followed(data.Children[0])
		}
	}
	return &xmlfile.Element{}
}

func (r *reader) followed(e *xmlfile.Element) *xmlfile.Element {
	if e.Name.Local == "GraphMLReference" {
		return cmp.Or(r.shared[e.Get("ResourceKey")], e)
	}
	return e
}

func (r *reader) readShared(root *xmlfile.Element) {
	for _, object := range r.liveData(root, "SharedData").Children {
		for _, a := range object.Attrs {
			if a.Name.Local == "Key" {
				r.shared[a.Value] = object
			}
		}
	}
}

func (r *reader) literal(text string) liveValue {
	if key, ok := strings.CutPrefix(text, "{y:GraphMLReference "); ok {
		return liveValue{object: r.shared[strings.TrimSuffix(key, "}")]}
	}
	return liveValue{text: text}
}

func (r *reader) member(e *xmlfile.Element, name string) liveValue {
	if e == nil {
		return liveValue{}
	}
	child := e.Child(e.Name.Local + "." + name)
	if child == nil {
		return r.literal(e.Get(name))
	} else if len(child.Children) == 0 {
		return liveValue{text: textOf(child).Text}
	}
	return liveValue{object: r.followed(child.Children[0])}
}

// paint returns the colour of a stroke, a fill or a colour, or else that of the default.
func (r *reader) paint(v liveValue, otherwise string) string {
	for _, name := range []string{"fill", "color", "value"} {
		if inner := r.member(v.object, name); inner != (liveValue{}) {
			v = inner
		}
	}
	if css := r.member(v.object, "cssString").text; css != "" {
		return liveColour(css, true)
	} else if v.object != nil && v.object.Name.Local == "Null" {
		return ""
	}
	return liveColour(cmp.Or(v.text, otherwise), false)
}

func (r *reader) liveLabels(e *xmlfile.Element, key string) (labels []Label) {
	for label := range r.liveData(e, key).Named("Label") {
		src := label.Embedded("Text")
		if src == nil {
			src = cmp.Or(label.Child("Label.Text"), label).Content()
		}
		if text := labelText(src); text.Text != "" {
			labels = append(labels, Label{Text: text, Colour: r.paint(r.member(r.member(label, "Style").object, "textFill"), "")})
		}
	}
	return labels
}

// liveNode reads the graphics of a node, if it has them in this form.
func (r *reader) liveNode(e *xmlfile.Element, n *Node) {
	geometry := r.liveData(e, "NodeGeometry")
	if geometry.Name.Local == "" {
		return
	}
	n.Box = layout.Rect{X: r.number(geometry, "X"), Y: r.number(geometry, "Y"), W: r.number(geometry, "Width"), H: r.number(geometry, "Height")}
	n.Labels, n.Look = r.liveLabels(e, "NodeLabels"), r.liveLook(r.liveData(e, "NodeStyle"))
}

func (r *reader) liveLook(style *xmlfile.Element) Look {
	if icon := r.liveIcon(style); icon.Icon != "" {
		return icon
	} else if style.Name.Local == "Static" && strings.Contains(style.Get("Member"), "Void") {
		return Look{Kind: ShapeNode} // only its text shows
	}
	stroke := r.member(style, "stroke")
	look := Look{Kind: ShapeNode, Fill: r.paint(r.member(style, "fill"), "white"), Border: Stroke{r.paint(stroke, "black"), "line", 1}}
	if width, err := strconv.ParseFloat(r.member(stroke.object, "thickness").text, 32); err == nil && width >= 0 && width < 1000 {
		look.Border.Width = width
	}
	if dash := r.member(stroke.object, "dashStyle").text; strings.EqualFold(dash, "Dot") {
		look.Border.Type = "dotted"
	} else if strings.HasPrefix(strings.ToLower(dash), "dash") {
		look.Border.Type = "dashed"
	}
	look.Shape = liveShape(cmp.Or(style.Get("shape"), "RECTANGLE"))
	if look.Shape == "" || style.Name.Local != "ShapeNodeStyle" {
		// The other yEd has no such symbol, so it gets a box that only we can tell from others.
		look.Kind, look.Shape = GenericNode, "BevelNode"
		look.Style = fmt.Sprintf("java.lang.String\t%s\t%x\t", style.Name.Local, r.digest(style))
	}
	return look
}

// liveShape returns the other yEd's name for a shape, or "" if it has none.
func liveShape(name string) string {
	switch name = strings.ToLower(strings.ReplaceAll(name, "_", "")); name {
	case "shearedrectangle", "shearedrectangle2":
		return strings.Replace(name, "shearedrectangle", "parallelogram", 1)
	case "trapez", "trapez2":
		return strings.Replace(name, "trapez", "trapezoid", 1)
	case "rectangle", "roundrectangle", "ellipse", "triangle", "triangle2", "diamond", "hexagon", "octagon", "star5", "star6", "star8", "fatarrow", "fatarrow2":
		return name
	}
	return ""
}

// liveIcon returns the picture that a style holds as a data URL, or the zero Look.
func (r *reader) liveIcon(style *xmlfile.Element) Look {
	image := cmp.Or(r.member(style, "image"), r.member(style, "href"))
	if image.object != nil {
		image.text = textOf(image.object).Text
	}
	switch kind, data, _ := strings.Cut(image.text, ","); {
	case kind == "data:image/png;base64":
		return Look{Kind: ImageNode, Icon: data}
	case kind == "data:image/svg+xml;base64":
		svg, _ := base64.StdEncoding.DecodeString(data)
		return svgLook(string(svg))
	case strings.HasPrefix(kind, "data:image/svg+xml"):
		svg, _ := url.PathUnescape(data)
		return svgLook(svg)
	}
	return Look{}
}

// digest is the same for objects that say the same, whatever they share.
func (r *reader) digest(e *xmlfile.Element) uint64 {
	if sum, known := r.digests[e]; known || e == nil {
		return sum
	}
	r.digests[e] = 0 // it may refer to itself
	h := fnv.New64a()
	fmt.Fprintln(h, e.Name.Local, textOf(e).Text)
	for _, a := range e.Attrs {
		if v := r.literal(a.Value); a.Name.Space == "" {
			fmt.Fprintln(h, a.Name.Local, v.text, r.digest(v.object))
		}
	}
	for _, child := range e.Children {
		fmt.Fprintln(h, r.digest(r.followed(child)))
	}
	r.digests[e] = h.Sum64()
	return r.digests[e]
}

// liveEdge reads the graphics of an edge, if it has them in this form.
func (r *reader) liveEdge(e *xmlfile.Element, edge *Edge) {
	edge.Labels = append(edge.Labels, r.liveLabels(e, "EdgeLabels")...)
	for i, end := range []string{"sourceArrow", "targetArrow"} {
		if arrow := r.member(r.liveData(e, "EdgeStyle"), end); arrow.object != nil && arrow.object.Name.Local == "Arrow" {
			edge.Arrows[i] = strings.ToLower(cmp.Or(arrow.object.Get("type"), "standard"))
		} else if arrow.text != "" && !strings.Contains(strings.ToLower(arrow.text), "none") {
			edge.Arrows[i] = strings.ToLower(strings.TrimSuffix(arrow.text, "}"))
		}
	}
}
