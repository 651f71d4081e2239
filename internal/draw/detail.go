package draw

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Detail is all that a node stands for, of which a picture may show little.
type Detail struct {
	Object model.Object // or None
	Class  *meta.Class  // of a class's own node
	Slots  []Slot       // nil where the node's compartments say it all
}

// A Slot is a feature with its values, or in a class diagram with its type.
type Slot struct {
	Name   string
	Values []string
	Links  bool   // the values name nodes, which may be left out of the picture
	Remark string // such as a multiplicity
	More   int    // values that are not listed
}

const mostValues = 50

// Detail returns what a node stands for.
func (p *Picture) Detail(n *Node) Detail {
	if detail := p.details[n]; detail != nil {
		return detail()
	}
	return Detail{}
}

func (p *Picture) describe(n *Node, detail func() Detail) {
	if p.details == nil {
		p.details = map[*Node]func() Detail{}
	}
	p.details[n] = detail
}

func (d *objectDiagram) detail(o model.Object) Detail {
	detail := Detail{Object: o, Slots: []Slot{}}
	if container := d.m.Container(o); container != model.None && d.m.ContainedBy(o).Opposite == nil {
		detail.Slots = append(detail.Slots, Slot{Name: "(container)", Values: []string{d.Names[container]}, Links: true})
	}
	for _, f := range d.m.Class(o).Features {
		if f.Auxiliary || f.Derived && d.m.Len(o, f) == 0 {
			continue
		}
		values := d.valuesOf(o, f)
		slot := Slot{Name: f.Name, Links: f.Target != nil, More: max(0, len(values)-mostValues)}
		for _, value := range values[:len(values)-slot.More] {
			if slot.Links {
				slot.Values = append(slot.Values, d.Names[value])
			} else {
				slot.Values = append(slot.Values, sketch.Literal(d.m, f, value))
			}
		}
		detail.Slots = append(detail.Slots, slot)
	}
	return detail
}

// valuesOf gives an attribute that is not set its default.
func (d *objectDiagram) valuesOf(o model.Object, f *meta.Feature) []meta.Cell {
	if d.m.Len(o, f) == 0 && f.HasDefault && !f.Many() && !f.Unsettable && d.Asked == nil {
		return []meta.Cell{f.Default}
	}
	return d.m.Values(o, f)
}

func (d *classDiagram) detail(c *meta.Class) Detail {
	detail, supers := Detail{Class: c, Slots: []Slot{}}, Slot{Name: "(extends)", Links: true}
	for _, super := range c.Supers {
		if d.isDrawn(super) {
			supers.Values = append(supers.Values, d.mm.ClassName(super))
		}
	}
	if supers.Values != nil {
		detail.Slots = append(detail.Slots, supers)
	}
	for _, f := range c.Features {
		slot := Slot{Name: role(f), Links: d.isDrawn(f.Target), Remark: multiplicity(f.Drawn().Lower, f.Drawn().Upper)}
		if f.Target != nil {
			slot.Values = []string{d.mm.ClassName(f.Target)}
		} else if f.Data != nil {
			slot.Values = []string{d.notation.nameOf(f.Data)}
		}
		if f.Owner != c {
			slot.Remark += ", from " + f.Owner.Name
		}
		detail.Slots = append(detail.Slots, slot)
	}
	return detail
}
