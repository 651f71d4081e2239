package concrete

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

func (r *reader) link(from int, feature string, to int, pos diag.Pos) {
	o := r.Sketch.Objects[from]
	o.Slots = append(o.Slots, slotOf(feature, sketch.Name, r.Sketch.Objects[to].Name.Text, pos))
}

// between returns the references that could link one figure to another.
func between(figures []Figure, from, to int) (all []*meta.Feature) {
	if a, b := figures[from].Class, figures[to].Class; a != nil && b != nil {
		for _, f := range a.Features {
			if fits(f, a, b) && a.Feature(f.Name) == f {
				all = append(all, f)
			}
		}
	}
	return all
}

// edge makes a link of the reference that an edge's label names, or of the only one that could be meant.
func (r *reader) edge(e *graphml.Edge) {
	from, to := r.index[e.Source], r.index[e.Target]
	if class := e.Property(TypeProperty).Text; class != "" {
		r.edgeObject(e, class, from, to)
		return
	}
	isDiamond := func(arrow string) bool { return strings.HasSuffix(arrow, "diamond") }
	if isDiamond(e.Arrows[1]) || e.Arrows[0] != "none" && !isDiamond(e.Arrows[0]) && e.Arrows[1] == "none" {
		from, to = to, from
	}
	forward := between(r.figures, from, to)
	var meant []Link
	for _, f := range forward {
		meant = append(meant, Link{from, f, to})
	}
	for _, f := range between(r.figures, to, from) {
		if len(e.Labels) > 0 || len(forward) == 0 {
			meant = append(meant, Link{to, f, from})
		}
	}
	for _, label := range e.Labels {
		if i := slices.IndexFunc(meant, func(l Link) bool { return l.Feature.Name == label.Text.Text }); i >= 0 {
			r.drawn(meant[i], e.Pos)
			return
		}
	}
	switch {
	case len(e.Labels) > 0:
		r.link(from, e.Labels[0].Text.Text, to, e.Labels[0].Source.At(0, 0))
	case len(meant) == 1:
		r.drawn(meant[0], e.Pos)
	case r.figures[from].Class != nil && r.figures[to].Class != nil:
		r.unclear(e, from, to, meant)
	}
}

func (r *reader) drawn(l Link, pos diag.Pos) {
	r.edges = append(r.edges, l.Forward())
	r.link(l.From, l.Feature.Name, l.To, pos)
}

func (r *reader) unclear(e *graphml.Edge, from, to int, meant []Link) {
	a, b := r.Sketch.Objects[from], r.Sketch.Objects[to]
	if len(meant) == 0 {
		r.errors.Add(e.Pos, "drawing/no-reference", "an edge joins %s and %s, but no reference joins %s and %s", a.Name.Text, b.Name.Text, a.Type.Text, b.Type.Text)
		return
	}
	var names []string
	for _, l := range meant {
		names = append(names, l.Feature.Name)
	}
	r.errors.Add(e.Pos, "drawing/ambiguous-edge", "the edge from %s to %s needs a label: %s", a.Name.Text, b.Name.Text, diag.Series(names, "or"))
}

// spatialLinks adds the links that places show, and that a group has to its members, unless edges have.
func (r *reader) spatialLinks(nodes []*graphml.Node) {
	settled, held := map[Link]bool{}, map[int]bool{}
	r.stated(nodes, UnlinkedProperty, func(from int, feature string, to int) {
		settled[Link{from, r.figures[from].Class.Feature(feature), to}] = true
	})
	note := func(l Link) { settled[l], held[l.To] = true, held[l.To] || l.Feature.Containment }
	for _, l := range r.edges {
		note(l)
	}
	shown, err := r.Spatial.Shown(r.figures)
	if err != nil {
		r.errors = append(r.errors, diag.From(err)...)
		return
	}
	for _, l := range shown {
		if !settled[l] {
			note(l)
			r.link(l.From, l.Feature.Name, l.To, nodes[l.To].Pos)
		}
	}
	r.stated(nodes, PartOfProperty, func(part int, feature string, owner int) {
		if !held[part] && layout.Between(nodes[owner].Box, nodes[part].Box).Has(layout.Contains) {
			held[part] = true
			r.link(owner, feature, part, nodes[part].Pos)
		}
	})
	for member, n := range nodes {
		if group, ok := r.index[n.Group]; ok && !held[member] {
			parts := slices.DeleteFunc(between(r.figures, group, member), func(f *meta.Feature) bool { return !f.Containment })
			if len(parts) > 1 {
				r.errors.Add(n.Pos, "drawing/ambiguous-group", "the group could hold %s as %s or as %s: draw an edge with that label",
					r.Sketch.Objects[member].Name.Text, parts[0].Name, parts[1].Name)
			} else if len(parts) == 1 {
				r.link(group, parts[0].Name, member, n.Pos)
			}
		}
	}
}

// order passes on the order of lists, in which edges and places have none.
func (r *reader) order(nodes []*graphml.Node) {
	r.stated(nodes, OrderProperty, func(node int, feature string, named int) {
		o, next := r.Sketch.Objects[node], slotOf(feature, sketch.Name, r.Sketch.Objects[named].Name.Text, nodes[node].Pos)
		if i := slices.IndexFunc(o.Order, isFor(feature)); i >= 0 {
			o.Order[i].Values = append(o.Order[i].Values, next.Values...)
		} else {
			o.Order = append(o.Order, next)
		}
	})
}

// stated visits each slot of a property, with the indices of its node and of the node that it names.
func (r *reader) stated(nodes []*graphml.Node, property string, visit func(node int, feature string, named int)) {
	index := map[string]int{}
	for i, n := range slices.Backward(nodes) {
		index[n.Property(ObjectProperty).Text] = i
	}
	for i, n := range nodes {
		for _, slot := range r.slots(n.Property(property).Source) {
			for _, value := range slot.Values {
				if named, ok := index[value.Text]; ok && r.figures[i].Class != nil {
					visit(i, slot.Feature.Text, named)
				}
			}
		}
	}
}
