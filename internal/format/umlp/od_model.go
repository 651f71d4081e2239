package umlp

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// Bindable returns objects of a diagram as sketch.Bind takes them: by the names of the metamodel's
// features, with each link once, and without what a model does not store.
func (v *Vocabulary) Bindable(objects []*sketch.Object) *sketch.Sketch {
	s := &sketch.Sketch{Objects: make([]*sketch.Object, len(objects))}
	for i, o := range objects {
		class := v.Class(o.Type.Text)
		bound := &sketch.Object{Name: o.Name, Type: o.Type}
		for _, slot := range o.Slots {
			features := v.Features(class, slot.Feature.Text)
			if features == nil {
				bound.Slots = append(bound.Slots, slot)
			}
			for _, f := range features {
				if f.Member == nil || !f.Derived && !f.Static {
					bound.Slots = append(bound.Slots, bindable(slot, f))
				}
			}
		}
		s.Objects[i] = bound
	}
	return s
}

func bindable(slot *sketch.Slot, f *meta.Feature) *sketch.Slot {
	bound := &sketch.Slot{Feature: notation.Name{Text: f.Name, Pos: slot.Feature.Pos}, Nature: slot.Nature, Values: slot.Values, Pos: slot.Pos}
	if f.Data != nil {
		bound.Values = storable(slot, f)
	} else if len(slot.Values) > 1 && f.Unique {
		seen := make(map[string]bool, len(slot.Values))
		bound.Values = slices.DeleteFunc(slices.Clone(slot.Values), func(v sketch.Value) bool {
			repeated := seen[v.Text]
			seen[v.Text] = true
			return repeated
		})
	}
	return bound
}

// FromModel returns the diagram of a model. Names are by object id, and at tells where an object is
// written. With defaults, it also shows what a file leaves out: defaults, and lists that are empty.
func FromModel(m *model.Model, names []string, at func(model.Object) diag.Pos, defaults bool) *ObjectDiagram {
	v, d := NewVocabulary(m.Meta), &ObjectDiagram{}
	for o := range m.Objects() {
		class, pos := m.Class(o), at(o)
		shown := &sketch.Object{Name: notation.Name{Text: names[o], Pos: pos}, Type: notation.Name{Text: v.TypeName(class), Pos: pos}}
		for _, f := range class.Features {
			drawn := f.Drawn()
			if !drawn.Navigable || f.Derived || f.Static || v.Features(class, drawn.Name)[0] != f || f.Data != nil && f.Data.Kind == meta.FeatureMap {
				continue
			}
			if slot := slotOf(m, o, f, names, defaults); slot != nil {
				slot.Pos, slot.Feature.Pos = pos, pos
				for i := range slot.Values {
					slot.Values[i].Pos = pos
				}
				shown.Slots = append(shown.Slots, slot)
			}
		}
		d.Objects = append(d.Objects, shown)
	}
	return d
}

func slotOf(m *model.Model, o model.Object, f *meta.Feature, names []string, defaults bool) *sketch.Slot {
	cells, drawn := m.Values(o, f), f.Drawn()
	if len(cells) == 0 && defaults && f.HasDefault && !f.Unsettable {
		cells = []meta.Cell{f.Default}
	}
	if len(cells) == 0 && (!defaults || !drawn.Mandatory || drawn.Lower > 0) {
		return nil
	}
	values := make([]sketch.Value, len(cells))
	for i, cell := range cells {
		if f.Target != nil {
			values[i] = sketch.Value{Kind: sketch.Name, Text: names[cell]}
		} else {
			values[i] = ValueOf(f.Data, m.Spell(f.Data, cell))
		}
	}
	if f.Target != nil {
		return &sketch.Slot{Feature: notation.Name{Text: drawn.Name}, Nature: sketch.Reference, Values: values}
	}
	return NewSlot(f, values)
}

// AppendModel appends a model as an object diagram of that name. Names are by object id, and may be nil.
func AppendModel(dst []byte, m *model.Model, name string, names []string) []byte {
	d := FromModel(m, sketch.Names(m, names), func(model.Object) diag.Pos { return diag.Pos{} }, true)
	d.Name.Text = name
	return d.Append(dst, m.Meta, nil)
}
