package written

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// String returns the pattern in braces, with nothing nested, as ParsePattern reads it.
func (p *Pattern) String() string {
	parts := []string{"{"}
	for _, o := range p.Objects {
		parts = append(parts, o.text())
	}
	for _, condition := range p.Conditions {
		parts = append(parts, "where "+condition.Pos.Text())
	}
	for _, forbidden := range p.Forbidden {
		parts = append(parts, "unless "+forbidden.String())
	}
	return strings.Join(append(parts, "}"), " ")
}

func (o *Object) text() string {
	text := syntax.QuoteName(o.Label.Text)
	if o.Pinned {
		text = "@" + text
	}
	if o.Class.Text != "" {
		text += " : " + o.Class.Pos.Text()
	}
	text += " {"
	for _, slot := range o.Slots {
		text += " " + syntax.QuoteName(slot.Feature.Text) + " " + slot.Operator + " " + slot.ValuesText() + " "
	}
	return text + "}"
}

// ValuesText returns what follows the operator, with labels for nested objects.
func (s *Slot) ValuesText() string {
	texts := make([]string, len(s.Values))
	for i, value := range s.Values {
		texts[i] = value.Pos.Text()
	}
	return strings.Join(texts, ", ")
}

// Sketch returns the objects of the pattern, for drawing. A value that is no name is spelled as it is
// written, after its operator unless that is "=".
func (p *Pattern) Sketch() *sketch.Sketch {
	s, labelled := &sketch.Sketch{}, map[string]*sketch.Object{}
	for _, o := range p.Objects {
		drawn := labelled[o.Label.Text]
		if drawn == nil {
			drawn = &sketch.Object{Name: o.Label, Type: o.Class}
			s.Objects, labelled[o.Label.Text] = append(s.Objects, drawn), drawn
		}
		for _, slot := range o.Slots {
			drawn.Slots = append(drawn.Slots, slot.sketch())
		}
	}
	return s
}

func (s *Slot) sketch() *sketch.Slot {
	drawn := &sketch.Slot{Feature: s.Feature, Nature: s.Nature, Pos: s.Pos}
	for _, e := range s.Values {
		v := sketch.Value{Kind: sketch.Spelled, Text: e.Pos.Text(), Pos: e.Pos}
		if s.Operator != "=" {
			v.Text = s.Operator + " " + v.Text
		} else if name := Bare(e); name != "" {
			v.Kind, v.Text = sketch.Name, name
		}
		drawn.Values = append(drawn.Values, v)
	}
	return drawn
}
