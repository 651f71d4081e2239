package model

import (
	"iter"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

type editKind uint8

const (
	inserted editKind = iota
	removed
	moved
	created
	deleted
)

// An edit holds what it takes to undo it and to redo it. A move has the old containment in feature and
// the new one in index, and the new container above the old one in value. A creation has its class in index.
type edit struct {
	kind    editKind
	object  Object
	feature int32
	index   int32
	value   meta.Cell
}

// record fills the entry in place: to copy one that has just been built stalls the processor.
func (m *Model) record(kind editKind, o Object, feature, index int32, value meta.Cell) {
	if m.recording {
		m.journal = append(m.journal, edit{})
		e := &m.journal[len(m.journal)-1]
		e.kind, e.object, e.feature, e.index, e.value = kind, o, feature, index, value
	}
}

// A Mark is a point in the journal.
type Mark int

// Mark returns the present point, and records edits from here on until Commit.
func (m *Model) Mark() Mark {
	m.recording = true
	return Mark(len(m.journal))
}

// Commit forgets all marks and stops recording.
func (m *Model) Commit() { m.recording, m.journal = false, m.journal[:0] }

// Undo takes back every edit since the mark.
func (m *Model) Undo(mark Mark) {
	for i := len(m.journal) - 1; i >= int(mark); i-- {
		e := &m.journal[i]
		h := &m.objects[e.object]
		switch e.kind {
		case inserted:
			m.cut(m.slotIndex(e.object, m.Meta.Features[e.feature]), int(e.index))
		case removed:
			m.insert(m.slotIndex(e.object, m.Meta.Features[e.feature]), int(e.index), e.value)
		case moved:
			h.container, h.via = Object(e.value), e.feature
		case deleted:
			m.setDeleted(e.object, false)
		case created:
			m.setDeleted(e.object, true)
			m.slots, m.objects = m.slots[:h.firstSlot], m.objects[:e.object]
		}
	}
	m.journal = m.journal[:mark]
}

// A Place is something that an evaluation reads and an edit changes: a feature of an object, the
// container of an object, or the instances of a class and its subclasses.
type Place struct {
	Object Object // None for an extent
	id     int32  // of the feature or the class; -1 for the container
}

// FeaturePlace returns the place of a feature of an object.
func FeaturePlace(o Object, f *meta.Feature) Place { return Place{o, int32(f.ID)} }

// ContainerPlace returns the place of the container of an object.
func ContainerPlace(o Object) Place { return Place{o, -1} }

// ExtentPlace returns the place of the instances of a class.
func ExtentPlace(c *meta.Class) Place { return Place{None, int32(c.ID)} }

// Describe returns the feature of a feature's place, or the class of an extent's place.
func (m *Model) Describe(p Place) (*meta.Feature, *meta.Class) {
	switch {
	case p.Object == None:
		return nil, m.Meta.Classes[p.id]
	case p.id < 0:
		return nil, nil
	}
	return m.Meta.Features[p.id], nil
}

// Index numbers places densely. A place keeps its number as the model grows.
func (m *Model) Index(p Place) int {
	if p.Object == None {
		return int(p.id)
	}
	h := &m.objects[p.Object]
	container := len(m.extents) + int(p.Object) + int(h.firstSlot)
	if p.id < 0 {
		return container
	}
	return container + 1 + int(m.Meta.Features[p.id].Slot(h.class))
}

// A Change is one value added to a feature or removed from it. A link makes one at each end.
type Change struct {
	Object  Object
	Feature *meta.Feature
	Removed bool
	Value   meta.Cell
}

// Edits yields the values added and removed since the mark.
func (m *Model) Edits(mark Mark) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, e := range m.journal[mark:] {
			if (e.kind == inserted || e.kind == removed) && !yield(Change{e.object, m.Meta.Features[e.feature], e.kind == removed, e.value}) {
				return
			}
		}
	}
}

// Populated yields the objects that have been created or deleted since the mark.
func (m *Model) Populated(mark Mark) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for i := int(mark); i < len(m.journal); i++ {
			if e := &m.journal[i]; e.kind >= created && !yield(e.object) {
				return
			}
		}
	}
}

// Changes yields the places changed since the mark, some more than once. Creating or deleting an
// object changes its container's place and the extents that it is in.
func (m *Model) Changes(mark Mark) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for _, e := range m.journal[mark:] {
			place := ContainerPlace(e.object)
			if e.kind == inserted || e.kind == removed {
				place.id = e.feature
			}
			if !yield(place) {
				return
			}
			if e.kind == created || e.kind == deleted {
				for _, c := range m.Class(e.object).Ancestors {
					if !yield(ExtentPlace(c)) {
						return
					}
				}
			}
		}
	}
}
