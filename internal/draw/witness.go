package draw

import (
	"cmp"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// Witness returns a picture of an object diagram that completes another, with what it adds or retypes
// marked. No model need be able to hold it: it may have foreign objects and undeclared attributes.
func Witness(d, original *umlp.ObjectDiagram, mm *meta.Metamodel) (*Picture, error) {
	if err := CheckSize(len(d.Objects), 0); err != nil {
		return nil, err
	}
	p, v, nodes := &Picture{Title: d.Name.Text}, umlp.NewVocabulary(mm), map[string]*Node{}
	for i, o := range d.Objects {
		n := &Node{Kind: "object", Name: o.Name.Text, Class: o.Type.Text, Marks: Marks{New: i >= len(original.Objects)}}
		if n.Heading = n.Name + " : " + n.Class; !n.New && original.Objects[i].Type.Text != n.Class {
			n.Stereotype = "retyped from " + cmp.Or(original.Objects[i].Type.Text, "Object")
		}
		for _, slot := range o.Slots {
			if slot.Nature != sketch.Attribute {
				continue
			}
			row := slot.Feature.Text + " = " + v.Spell(o, slot)
			if slot.Pos.Source == nil && !n.New {
				row += " {new}"
			}
			n.Compartments[0] = append(n.Compartments[0], row)
		}
		nodes[n.Name], p.Nodes = n, append(p.Nodes, n)
	}
	if p.Edges = witnessEdges(d, v, nodes); len(p.Edges) > MaxLines {
		return nil, CheckSize(0, len(p.Edges))
	}
	return p, p.arrange(false)
}

// witnessEdges has one edge for both slots of a link, which is new if neither was shown.
func witnessEdges(d *umlp.ObjectDiagram, v *umlp.Vocabulary, nodes map[string]*Node) (edges []*Edge) {
	drawn := map[string]*Edge{}
	for _, o := range d.Objects {
		for _, slot := range o.Slots {
			f := &meta.Feature{Name: slot.Feature.Text, Owner: &meta.Class{Name: o.Type.Text}}
			if declared := v.Features(v.Class(o.Type.Text), f.Name); declared != nil {
				f = declared[0]
			}
			for i := 0; i < len(slot.Values) && slot.Nature == sketch.Reference; i++ {
				from, along, to := o.Name.Text, f.Forward(), slot.Values[i].Text
				if along != f || f.Opposite == f && to < from {
					from, to = to, from
				}
				key := strings.Join([]string{from, along.String(), to}, "\n")
				if drawn[key] == nil {
					e := edgeOf("link", along, nodes[from], nodes[to])
					if e.New, e.role = true, along.Name; along.Containment {
						e.order = layout.Preferred
					}
					drawn[key], edges = e, append(edges, e)
				}
				drawn[key].New = drawn[key].New && slot.Values[i].Pos.Source == nil
			}
		}
	}
	return edges
}
