package concrete

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// The properties of a node by which an export says what its shapes cannot.
const (
	TypeProperty   = "Type"   // its class, unless its look tells
	ObjectProperty = "Object" // the name that we gave it, which is no value of an attribute
	ValuesProperty = "Values" // slots
	// UnlinkedProperty has slots for links that its place shows only by chance, by the ObjectProperty of their targets.
	UnlinkedProperty = "Not linked"
	// PartOfProperty has a composition with no annotation, and likewise the owner whose frame is around it.
	PartOfProperty = "Part of"
	// OrderProperty has slots that give the order of its lists of links, likewise.
	OrderProperty = "Order"
	// NumberProperty is its place among the objects, where the order of the nodes says which lies on top.
	NumberProperty = "Number"
)

// MaxShapes is the most shapes that a drawing can have. Each is compared with every other.
const MaxShapes = 2000

// A Syntax is how the models of one metamodel are drawn.
type Syntax struct {
	Meta    *meta.Metamodel
	Spatial Spatial
	Legend  *Legend
}

// A Drawing is the objects that a file shows.
type Drawing struct {
	Sketch  *sketch.Sketch
	Source  *diag.Source
	figures []Figure // by the index of their objects
	edges   []Link   // that were drawn as lines
}

type reader struct {
	*Syntax
	Drawing
	index  map[*graphml.Node]int
	taken  map[string]bool // the names of objects
	muddle muddle
	errors diag.List
}

// Read reads a drawing. What does not fit the metamodel is left for sketch.Bind to report, where a
// sketch can say it.
func (s *Syntax) Read(src *diag.Source) (*Drawing, error) {
	g, err := graphml.Read(src)
	if err != nil {
		return nil, err
	}
	if len(g.Nodes) > MaxShapes {
		return nil, diag.New(g.Nodes[MaxShapes].Pos, "limit/unsupported", "a drawing can have %d shapes, and this one has %d", MaxShapes, len(g.Nodes))
	}
	r := &reader{Syntax: s, Drawing: Drawing{Sketch: &sketch.Sketch{}, Source: src}, index: map[*graphml.Node]int{}, taken: map[string]bool{}, muddle: muddleOf(g)}
	nodes := slices.DeleteFunc(slices.Clone(g.Nodes), isRemark)
	slices.SortStableFunc(nodes, func(a, b *graphml.Node) int { return cmp.Compare(number(a), number(b)) })
	for _, n := range nodes {
		r.node(n)
	}
	if i := slices.IndexFunc(nodes, func(n *graphml.Node) bool { return n.Group != nil && n.Group.Closed }); i >= 0 && len(s.Spatial) > 0 {
		r.errors.Add(nodes[i].Group.Pos, "drawing/closed-group", "this group is closed, so its members have no places: open it, and save the drawing again")
	}
	r.nameTheRest()
	if len(r.errors) > 0 {
		return nil, r.errors
	}
	for _, e := range g.Edges {
		if !isRemark(e.Source) && !isRemark(e.Target) {
			r.edge(e)
		}
	}
	r.nameTheRest()
	r.spatialLinks(nodes)
	r.order(nodes)
	return &r.Drawing, r.errors.Err()
}

// number puts the nodes that were added to an export last.
func number(n *graphml.Node) int {
	if place, err := strconv.Atoi(n.Property(NumberProperty).Text); err == nil {
		return place
	}
	return math.MaxInt
}

// LabelAttribute returns the attribute whose value a label is, or nil.
func LabelAttribute(c *meta.Class) *meta.Feature {
	if f := c.Feature("name"); f != nil && f.Data != nil && f.Data.Kind == meta.String && !f.Many() && !f.Derived {
		return f
	}
	return nil
}

// IsPlainLabel reports whether a label would be read as a name and nothing else.
func IsPlainLabel(text string, mm *meta.Metamodel) bool {
	_, err := mm.FindClass(text)
	return err != nil && text != "" && text == strings.Join(strings.Fields(text), " ") &&
		!strings.ContainsAny(text, ":=") && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

func (r *reader) node(n *graphml.Node) {
	o, entry := &sketch.Object{Place: n.Box}, r.Legend.find(n.Look)
	label := r.labels(n, o)
	label, o.Type = r.classOf(n, label, entry)
	if o.Type.Text == "" {
		r.errors = append(r.errors, r.Legend.missing(n))
	}
	class, _ := r.Meta.FindClass(o.Type.Text)
	o.Slots = slices.Concat(o.Slots, r.slots(n.Property(ValuesProperty).Source), r.slots(n.Compartments[0].Source), muddleSlots(&n.Item))
	if entry != nil && class != nil && class.Is(entry.Class) {
		for _, slot := range entry.Slots {
			o.Slots = append(slices.DeleteFunc(o.Slots, isFor(slot.Feature.Text)), slot)
		}
	}
	given := n.Property(ObjectProperty).Text
	if label != given {
		r.labelValue(o, class, label, n.Pos)
	}
	r.index[n] = r.add(o, cmp.Or(label, given), Figure{class, n.Box}, n.Pos)
}

func isFor(feature string) func(*sketch.Slot) bool {
	return func(s *sketch.Slot) bool { return s.Feature.Text == feature }
}

func (r *reader) add(o *sketch.Object, name string, figure Figure, pos diag.Pos) int {
	if o.Name.Pos = pos; name != "" && !r.taken[name] {
		o.Name.Text, r.taken[name] = name, true
	}
	r.Sketch.Objects, r.figures = append(r.Sketch.Objects, o), append(r.figures, figure)
	return len(r.figures) - 1
}

// nameTheRest names the objects that have no label, or that of an earlier one.
func (r *reader) nameTheRest() {
	counts := map[string]int{}
	for _, o := range r.Sketch.Objects {
		for stem := sketch.Stem(o.Type.Text); o.Name.Text == ""; {
			counts[stem]++
			if name := stem + strconv.Itoa(counts[stem]); !r.taken[name] {
				o.Name.Text, r.taken[name] = name, true
			}
		}
	}
}

// labels returns the words on a node. From a later line that has an equals sign on, they are slots.
func (r *reader) labels(n *graphml.Node, o *sketch.Object) string {
	var words []string
	for i, label := range n.Labels {
		text, start := label.Source.Text, 0
		for line := range strings.Lines(text) {
			if strings.Contains(line, "=") && len(words) > 0 || i > 0 && !strings.Contains(line, "=") {
				break
			}
			words, start = append(words, strings.Fields(line)...), start+len(line)
		}
		if strings.Contains(text[start:], "=") {
			o.Slots = append(o.Slots, r.slots(&diag.Source{Text: text[start:], Outer: func(at int) diag.Pos { return label.Source.At(start+at, start+at) }})...)
		}
	}
	return strings.Join(words, " ")
}

// classOf takes the class from a label `name : Class`, or else from the node's look, which its Type may
// refine or replace. It returns what is left of the label.
func (r *reader) classOf(n *graphml.Node, label string, entry *Entry) (string, notation.Name) {
	class := notation.Name{Text: n.Property(TypeProperty).Text, Pos: n.Pos}
	if stated, _ := r.Meta.FindClass(class.Text); entry != nil && (stated == nil || !stated.Is(entry.Class)) {
		class.Text = r.Meta.ClassName(entry.Class)
	}
	if colon := strings.LastIndex(strings.ReplaceAll(label, "::", "  "), ":"); colon >= 0 {
		name, stated := strings.TrimSpace(label[:colon]), strings.TrimSpace(label[colon+1:])
		if _, err := r.Meta.FindClass(stated); err == nil || class.Text == "" && stated == meta.Identifier(stated) {
			return name, notation.Name{Text: stated, Pos: n.Labels[0].Source.At(0, 0)}
		}
	}
	if label == class.Text || entry != nil && label == strings.Join(strings.Fields(entry.String()), " ") {
		return "", class // it was copied from the legend
	}
	return label, class
}

// labelValue gives a label to the attribute that labels stand for, unless that has a value.
func (r *reader) labelValue(o *sketch.Object, class *meta.Class, label string, pos diag.Pos) {
	feature := r.muddle.says(o.Type.Text, "Default")
	if feature == "" && class != nil && LabelAttribute(class) != nil {
		feature = LabelAttribute(class).Name
	}
	if label != "" && feature != "" && !slices.ContainsFunc(o.Slots, isFor(feature)) {
		o.Slots = append(o.Slots, slotOf(feature, sketch.Spelled, label, pos))
	}
}

func slotOf(feature string, kind sketch.ValueKind, value string, pos diag.Pos) *sketch.Slot {
	nature := sketch.Attribute
	if kind == sketch.Name {
		nature = sketch.Reference
	}
	return &sketch.Slot{Feature: notation.Name{Text: feature, Pos: pos}, Nature: nature, Values: []sketch.Value{{Kind: kind, Text: value, Pos: pos}}, Pos: pos}
}

func (r *reader) slots(src *diag.Source) []*sketch.Slot {
	if src == nil {
		return nil
	}
	p := notation.NewParser(src)
	slots := sketch.ParseSlots(p)
	if p.More() {
		p.Expected("a value, as in size = 3")
	}
	r.errors = append(r.errors, diag.From(p.Err())...)
	return slots
}
