package model

import "github.com/modelsmith-dev/modelsmith/internal/meta"

// CopyRetyped is CopyFrom, but gives each object the class that classOf names: its own or a subclass.
// No object of other may have been deleted.
func (m *Model) CopyRetyped(other *Model, classOf func(Object) *meta.Class) {
	m.Reset()
	m.text = append(m.text, other.text...)
	for o := range other.Objects() {
		m.Create(classOf(o))
		m.objects[o].container, m.objects[o].via = other.objects[o].container, other.objects[o].via
		for _, f := range other.Class(o).Slots {
			for _, value := range other.Values(o, f) {
				m.push(o, f, value)
			}
		}
	}
}
