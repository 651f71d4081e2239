package xmi

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// ID returns the xmi:id of an object, or "".
func (l *Layout) ID(o model.Object) string { return l.ids[o] }

// Evolved returns the layout of a later state of the model that was read. New objects join the first document.
func (l *Layout) Evolved(m *model.Model) *Layout {
	later := *l
	later.offsets = append(slices.Clone(l.offsets), make([]int, max(0, int(m.End())-len(l.offsets)))...)
	later.Documents = nil
	listed := map[model.Object]bool{}
	for _, d := range l.Documents {
		document := *d
		document.Roots = slices.DeleteFunc(slices.Clone(d.Roots), func(o model.Object) bool { return !m.Exists(o) })
		for _, o := range document.Roots {
			listed[o] = true
		}
		later.Documents = append(later.Documents, &document)
	}
	for o := range m.Roots() {
		if d := later.Documents[later.Document(o)]; !listed[o] {
			d.Roots = append(d.Roots, o)
		}
	}
	return &later
}
