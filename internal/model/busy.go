package model

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// long is the length from which shifting a list costs more than avoiding it.
const long = 64

// Busy makes a deletion take constant time, however many objects its class has: they leave their extent
// in batches. Until Rest or Reset, the model is not safe for concurrent reading.
func (m *Model) Busy() {
	if m.lingering == nil {
		m.lingering = make([]int, len(m.extents))
	}
}

// Rest undoes Busy.
func (m *Model) Rest() {
	for class := range m.lingering {
		m.sweep(class)
	}
	m.lingering = nil
}

// Count returns the length of a class's Extent, without sweeping it.
func (m *Model) Count(c *meta.Class) int {
	if m.lingering != nil {
		return len(m.extents[c.ID]) - m.lingering[c.ID]
	}
	return len(m.extents[c.ID])
}

func (m *Model) linger(class int32) {
	if m.lingering[class]++; 2*m.lingering[class] > len(m.extents[class]) {
		m.sweep(int(class))
	}
}

func (m *Model) sweep(class int) {
	if m.lingering[class] > 0 {
		m.lingering[class] = 0
		m.extents[class] = slices.DeleteFunc(m.extents[class], func(o Object) bool { return m.objects[o].deleted })
	}
}

// Bulk returns the bytes of all the texts and lists that the model has held since Reset.
func (m *Model) Bulk() int { return len(m.text) + 8*len(m.pool) }
