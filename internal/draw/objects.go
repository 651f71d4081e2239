package draw

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Link is one value of a reference.
type Link struct {
	From    model.Object
	Feature *meta.Feature
	To      model.Object
}

// forward returns the one spelling of a link that may be given at either end.
func (l Link) forward() Link {
	turned := concrete.Link{From: int(l.From), Feature: l.Feature, To: int(l.To)}.Forward()
	return Link{model.Object(turned.From), turned.Feature, model.Object(turned.To)}
}

// A Fault is something wrong with an object, or else with a link.
type Fault struct {
	Object  model.Object
	Link    Link
	Message string
}

// ObjectOptions say what to draw of a model, and how. The zero options draw all of it as a UML object diagram.
type ObjectOptions struct {
	Names    []string                // by object; one that has none is named as in a sketch
	Seed     func(model.Object) bool // unless it is nil, the other objects are marked as new
	SeedLink func(Link) bool         // likewise; it is asked about both ends of a link
	Faults   []Fault
	// Asked, unless it is nil, makes the objects those of a pattern: by object, its lines in place of values.
	Asked [][]string

	Around []model.Object // only these, and those within Depth links of them
	Depth  int

	// Syntax, unless it is nil, gives objects their shapes, and draws spatial references as places.
	Syntax *concrete.Syntax
	Places []layout.Rect // by object: the box that it keeps, or the zero Rect
	// Done, once it is closed, ends the search for a spatial layout as its budget would.
	Done <-chan struct{}
}

type objectDiagram struct {
	Picture
	ObjectOptions
	m          *model.Model
	objects    []model.Object
	nodes      map[model.Object]*Node
	links      []Link
	linkFaults map[Link][]int
	framed     map[Link]bool // nil where no frames are to be drawn
}

// Objects returns a picture of a model. One whose spatial relations allow no layout is drawn as an
// object diagram, with the Conflict marked.
func Objects(m *model.Model, opts ObjectOptions) (*Picture, error) {
	d, err := newObjectDiagram(m, opts)
	if err != nil {
		return nil, err
	}
	if opts.Syntax == nil {
		return d.inLevels()
	}
	d.framed = map[Link]bool{}
	if err = d.inOwnSyntax(); err != nil && len(d.framed) > 0 {
		d, _ = newObjectDiagram(m, opts) // frames are our idea, so they must not stand in the way
		err = d.inOwnSyntax()
	}
	conflict, impossible := errors.AsType[*Conflict](err)
	if !impossible {
		return &d.Picture, err
	}
	opts.Syntax, opts.Faults = nil, append(conflict.faults(), opts.Faults...)
	p, err := Objects(m, opts)
	if err == nil {
		p.Conflict = conflict
	}
	return p, err
}

func newObjectDiagram(m *model.Model, opts ObjectOptions) (*objectDiagram, error) {
	d := &objectDiagram{ObjectOptions: opts, m: m, nodes: map[model.Object]*Node{}, linkFaults: map[Link][]int{}}
	d.Title = m.Meta.Packages[0].Name
	if d.Around == nil {
		d.Around, d.Depth = slices.Collect(m.Objects()), 0
	}
	var err error
	if d.objects, err = neighbourhood(d.Around, d.Depth, d.neighbours); err != nil {
		return nil, err
	}
	slices.Sort(d.objects)
	d.Names, d.Omitted = sketch.Names(m, opts.Names), m.Size()-len(d.objects)
	classes := make([]string, len(m.Meta.Classes))
	for _, o := range d.objects {
		if classes[m.ClassID(o)] == "" {
			classes[m.ClassID(o)] = m.Meta.ClassName(m.Class(o))
		}
		n := &Node{Kind: "object", Name: d.Names[o], Class: classes[m.ClassID(o)], Marks: Marks{New: d.Seed != nil && !d.Seed(o)}}
		n.Heading, n.Compartments[0] = n.Name+" : "+n.Class, d.values(o, nil)
		d.nodes[o], d.Nodes = n, append(d.Nodes, n)
		d.describe(n, func() Detail { return d.detail(o) })
	}
	for _, o := range d.objects {
		if d.addLinks(o); len(d.links) > MaxLines {
			return nil, CheckSize(0, len(d.links))
		}
		d.noteOrder(o)
	}
	d.numberFaults()
	return d, nil
}

func (d *objectDiagram) neighbours(o model.Object, visit func(model.Object)) {
	if container := d.m.Container(o); container != model.None {
		visit(container)
	}
	for _, f := range d.m.Class(o).Slots {
		if f.Target != nil {
			for _, other := range d.m.Values(o, f) {
				visit(model.Object(other))
			}
		}
	}
}

// values returns a slot for each attribute that has a value, unless something else shows it.
func (d *objectDiagram) values(o model.Object, shown func(*meta.Feature) bool) (rows []string) {
	if d.Asked != nil {
		return d.Asked[o]
	}
	for _, f := range d.m.Class(o).Features {
		if f.Data == nil || !f.Written() || f.Auxiliary || shown != nil && shown(f) {
			continue
		}
		var literals []string
		for _, value := range d.valuesOf(o, f) {
			literals = append(literals, sketch.Literal(d.m, f, value))
		}
		if literals != nil {
			rows = append(rows, syntax.QuoteName(f.Name)+" = "+strings.Join(literals, ", "))
		}
	}
	return rows
}

func (d *objectDiagram) addLinks(o model.Object) {
	for _, f := range d.m.Class(o).Features {
		if f.Target == nil || f.Derived && (f.Opposite == nil || f.Opposite.Derived) {
			continue
		}
		for _, value := range d.m.Values(o, f) {
			if l := (Link{o, f, model.Object(value)}); d.nodes[l.To] != nil && l.forward() == l {
				d.links = append(d.links, l)
			}
		}
	}
	if d.Omitted > 0 {
		hidden := map[model.Object]bool{}
		d.neighbours(o, func(other model.Object) {
			if d.nodes[other] == nil {
				hidden[other] = true
			}
		})
		d.nodes[o].Further = len(hidden)
	}
}

// numberFaults lists the faults of what is drawn. Those that follow with the same message share a number.
func (d *objectDiagram) numberFaults() {
	for _, fault := range d.ObjectOptions.Faults {
		n := d.nodes[cmp.Or(fault.Object, fault.Link.From)]
		if n == nil || fault.Object == model.None && d.nodes[fault.Link.To] == nil {
			continue
		}
		if all := d.Picture.Faults; len(all) == 0 || all[len(all)-1] != fault.Message {
			d.Picture.Faults = append(d.Picture.Faults, fault.Message)
		}
		if number := len(d.Picture.Faults); fault.Object != model.None {
			n.Faults = slices.Compact(append(n.Faults, number))
		} else {
			d.linkFaults[fault.Link.forward()] = slices.Compact(append(d.linkFaults[fault.Link.forward()], number))
		}
	}
}

func (d *objectDiagram) addEdge(l Link) {
	e := edgeOf("link", l.Feature, d.nodes[l.From], d.nodes[l.To])
	e.Faults, e.role = d.linkFaults[l], l.Feature.Name
	if back := l.Feature.Opposite; d.SeedLink != nil {
		e.New = !d.SeedLink(l) && (back == nil || !d.SeedLink(Link{l.To, back, l.From}))
	}
	if l.Feature.Containment {
		e.order, e.Ends[0].Texts[0] = layout.Strict, "" // the diamond says it all
	}
	d.Edges = append(d.Edges, e)
}

func (d *objectDiagram) inLevels() (*Picture, error) {
	for _, l := range d.links {
		d.addEdge(l)
	}
	return &d.Picture, d.arrange(false)
}

// Places returns the box of each object that comes from a drawing, for ObjectOptions.
func Places(sources []*sketch.Object) []layout.Rect {
	places := make([]layout.Rect, len(sources))
	for o, source := range sources {
		if source != nil {
			places[o] = source.Place
		}
	}
	return places
}
