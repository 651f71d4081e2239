package sketch

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// Of returns the sketch of what a model stores, with the names that Print gives its objects. All of
// an object is at the place that the function gives.
func Of(m *model.Model, place func(model.Object) diag.Pos) *Sketch {
	s, names := &Sketch{}, Names(m, nil)
	for o := range m.Objects() {
		pos, class := place(o), m.Class(o)
		object := &Object{Name: notation.Name{Text: names[o], Pos: pos}, Type: notation.Name{Text: class.Qualified(), Pos: pos}}
		for _, f := range class.Features {
			slot := &Slot{Feature: notation.Name{Text: f.Name, Pos: pos}, Pos: pos}
			for _, cell := range m.Values(o, f) {
				if f.Target != nil {
					slot.Values = append(slot.Values, Value{Name, names[cell], pos})
				} else {
					slot.Values = append(slot.Values, Value{Spelled, m.Spell(f.Data, cell), pos})
				}
			}
			if slot.Values != nil && !f.Derived && !f.IsContainer() {
				object.Slots = append(object.Slots, slot)
			}
		}
		s.Objects = append(s.Objects, object)
	}
	return s
}
