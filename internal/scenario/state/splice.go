package state

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// An anchor is the state that a model was last restored to. The bytes of a state that follows are those
// of the anchor, but for the parts that the journal names.
type anchor struct {
	holds bool // it is not tangled, and lists no objects
	m     *model.Model
	mark  model.Mark
	data  []byte
	// By part, and then for the marks: where its piece starts, and the first object that it has created.
	starts []int32
	firsts []model.Object
	owners []int32 // by object: the part that describes it, or -1
	edited []int32
}

func (a *anchor) begin(data []byte, l *layout) {
	if a.owners == nil {
		a.owners, a.starts, a.firsts = slices.Clone(l.partOf), make([]int32, len(l.parts)+1), make([]model.Object, len(l.parts)+1)
	}
	a.data, a.owners = data, a.owners[:len(l.partOf)]
}

// adopt gives a part the objects that are new, up to an id.
func (a *anchor) adopt(part int, end model.Object) {
	for len(a.owners) < int(end) {
		a.owners = append(a.owners, int32(part))
	}
}

func (a *anchor) owner(o model.Object) int32 {
	if int(o) < len(a.owners) {
		return a.owners[o]
	}
	return -1
}

// splice returns what encode would with no objects listed, or nil if the anchor is of no help.
func (s *Store) splice(m *model.Model, marks []model.Object) []byte {
	a := &s.anchor
	if !a.holds || a.m != m || s.mortal != nil {
		return nil
	}
	a.edited = a.edited[:0]
	for edit := range m.Edits(a.mark) {
		if at := a.owner(edit.Object); at >= 0 && s.written[edit.Feature.ID] && (len(a.edited) == 0 || a.edited[len(a.edited)-1] != at) {
			a.edited = append(a.edited, at)
		}
	}
	if len(a.edited) > 1 {
		slices.Sort(a.edited)
		a.edited = slices.Compact(a.edited)
	}
	s.start(m)
	last, copied := len(s.parts), int32(0)
	kept, fresh := a.firsts[last]-s.base.End(), 0
	for _, at := range a.edited {
		s.bytes = append(s.bytes, a.data[copied:a.starts[at]]...)
		fresh -= len(s.bytes)
		s.putPart(m, s.parts[at])
		copied, kept, fresh = a.starts[at+1], kept-(a.firsts[at+1]-a.firsts[at]), fresh+len(s.bytes)
	}
	s.bytes = append(s.bytes, a.data[copied:a.starts[last]]...)
	s.putMarks(m, marks)
	const bytesCopiedPerWork = 16
	s.Work += fresh + len(s.bytes)/bytesCopiedPerWork
	key := s.finish(m.Size() - s.base.Size() - int(kept))
	if s.tangled || slices.ContainsFunc(s.met, a.stays) {
		return nil
	}
	return key
}

// stays reports whether a part that was not edited describes an object.
func (a *anchor) stays(o model.Object) bool {
	at := a.owner(o)
	if at < 0 {
		return false
	}
	_, edited := slices.BinarySearch(a.edited, at)
	return !edited
}
