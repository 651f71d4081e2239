package draw

import (
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// annotate gives a shape the properties by which an import knows all that the shape does not show.
func (d *objectDiagram) annotate(o model.Object) {
	n, entry := d.nodes[o], d.Syntax.Legend.For(d.m, o)
	if entry == nil || entry.Class != d.m.Class(o) || entry.Look != n.Shape.Look {
		n.property(concrete.TypeProperty, n.Class)
	}
	labelled := d.label(o) != "" && n.Shape.Caption.Text.Text != "" && d.label(o) != n.Name
	for _, row := range d.values(o, func(f *meta.Feature) bool {
		return labelled && f == concrete.LabelAttribute(d.m.Class(o)) || entry != nil && entry.Says[f] != ""
	}) {
		n.property(concrete.ValuesProperty, row)
	}
}

// property adds a line to one of a node's properties.
func (n *Node) property(name, line string) {
	for i := range n.properties {
		if p := &n.properties[i]; p.Name == name {
			p.Text.Text += "\n" + line
			return
		}
	}
	n.properties = append(n.properties, graphml.Property{Name: name, Text: graphml.Text{Text: line}})
}

// noteOrder keeps the order of an object's lists of links, which neither lines nor places show.
func (d *objectDiagram) noteOrder(o model.Object) {
	for _, f := range d.m.Class(o).Features {
		if f.Target == nil || f.Derived {
			continue
		}
		var drawn []model.Object
		for _, value := range d.m.Values(o, f) {
			if d.nodes[model.Object(value)] != nil {
				drawn = append(drawn, model.Object(value))
			}
		}
		if len(drawn) > 1 {
			d.nodes[o].property(concrete.OrderProperty, d.slot(f.Name, drawn...))
		}
	}
}

// number keeps the order of the nodes, and so of the roots, before they are stacked.
func (p *Picture) number() {
	for i, n := range p.Nodes {
		n.property(concrete.NumberProperty, strconv.Itoa(i+1))
	}
}

// slot spells links to objects for a property.
func (d *objectDiagram) slot(feature string, objects ...model.Object) string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = syntax.QuoteName(visible(d.Names[o]))
	}
	return syntax.QuoteName(feature) + " = " + strings.Join(names, ", ")
}
