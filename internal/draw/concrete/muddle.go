package concrete

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// Eclipse Epsilon's "muddles" are yEd drawings whose nodes and edges have their class in a property.

// A muddle has the properties that one item states for all of its Type, by that Type and their name.
type muddle map[[2]string]string

func muddleOf(g *graphml.Graph) muddle {
	m := muddle{}
	note := func(it *graphml.Item) {
		for _, p := range it.Properties {
			m[[2]string{it.Property(TypeProperty).Text, p.Name}] = p.Text.Text
		}
	}
	for _, n := range g.Nodes {
		note(&n.Item)
	}
	for _, e := range g.Edges {
		note(&e.Item)
	}
	return m
}

// says returns the feature that a property of a class names, or "".
func (m muddle) says(class, property string) string { return declared(m[[2]string{class, property}]) }

// declared returns the name in a declaration such as "int mins" or "roads *".
func declared(text string) string {
	words := strings.Fields(strings.ReplaceAll(text, "*", " "))
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// muddleSlots reads lines such as "boolean start = true".
func muddleSlots(it *graphml.Item) (slots []*sketch.Slot) {
	for line := range strings.Lines(it.Property("Properties").Text) {
		if declaration, value, ok := strings.Cut(line, "="); ok {
			slots = append(slots, slotOf(declared(declaration), sketch.Spelled, strings.TrimSpace(value), it.Pos))
		}
	}
	return slots
}

// edgeObject reads an edge that is an object. Its references to its ends are those that the drawing
// names, or else the first that fit.
func (r *reader) edgeObject(e *graphml.Edge, className string, from, to int) {
	class, _ := r.Meta.FindClass(className)
	o, label := &sketch.Object{Type: notation.Name{Text: className, Pos: e.Pos}, Slots: muddleSlots(&e.Item)}, ""
	if len(e.Labels) > 0 {
		label = e.Labels[0].Text.Text
	}
	r.labelValue(o, class, label, e.Pos)
	self := r.add(o, label, Figure{Class: class}, e.Pos)
	var used *meta.Feature
	for i, end := range []int{from, to} {
		name := r.muddle.says(className, [...]string{"Source", "Target"}[i])
		free := slices.DeleteFunc(between(r.figures, self, end), func(f *meta.Feature) bool { return f == used && !f.Many() })
		if name == "" && len(free) > 0 {
			name, used = free[0].Name, free[0]
		}
		if name != "" {
			r.link(self, name, end, e.Pos)
		} else if class != nil {
			r.errors.Add(e.Pos, "drawing/no-reference", "this edge is an object of %v, which has no reference left for %s", class, r.Sketch.Objects[end].Name.Text)
		}
	}
}
