package state

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

func (c *coder) sortedValues(m *model.Model, f *meta.Feature, values []meta.Cell) []meta.Cell {
	if c.cells = append(c.cells[:0], values...); f.Data.Kind.IsText() {
		slices.SortFunc(c.cells, func(a, b meta.Cell) int { return strings.Compare(m.Text(a), m.Text(b)) })
	} else {
		slices.Sort(c.cells)
	}
	return c.cells
}

// A leaf is an object that leads to none but those of the base, so that its slots alone can order it.
type leaf struct {
	object     model.Object
	start, end int // of its description among the bytes
}

// putSet writes objects whose order does not count: those that have a number, and then the others.
func (s *Store) putSet(m *model.Model, values []meta.Cell) {
	first := len(s.leaves) // not 0 if this set is in one of the leaves of another
	defer func() { s.leaves = s.leaves[:first] }()
	s.cells = s.cells[:0]
	for _, cell := range values {
		if o := model.Object(cell); s.number(o) == model.None {
			s.leaves = append(s.leaves, leaf{object: o})
		} else {
			s.cells = append(s.cells, cell)
		}
	}
	slices.SortFunc(s.cells, func(a, b meta.Cell) int { return cmp.Compare(s.number(model.Object(a)), s.number(model.Object(b))) })
	for _, cell := range s.cells {
		s.putObject(m, model.Object(cell))
	}
	unmet := s.leaves[first:]
	if len(unmet) > 1 {
		s.sortLeaves(m, unmet)
	}
	for i := 0; i < len(unmet) && !s.astray; i++ {
		s.putObject(m, unmet[i].object)
		s.alike[len(s.alike)-1] = len(unmet) > 1
	}
}

// sortLeaves goes astray unless all are leaves.
func (s *Store) sortLeaves(m *model.Model, unmet []leaf) {
	kept := len(s.bytes)
	defer func() { s.bytes = s.bytes[:kept] }()
	for i := range unmet {
		o, start := unmet[i].object, len(s.bytes)
		s.put(uint64(m.ClassID(o)))
		for _, f := range s.features[m.ClassID(o)] {
			if f.Target != nil && slices.ContainsFunc(m.Values(o, f), func(cell meta.Cell) bool { return !s.base.Exists(model.Object(cell)) }) {
				s.astray = true
				return
			}
			s.putSlot(m, o, f)
		}
		unmet[i].start, unmet[i].end = start, len(s.bytes)
	}
	s.Work += 3 * (len(s.bytes) - kept)
	slices.SortFunc(unmet, func(a, b leaf) int { return bytes.Compare(s.bytes[a.start:a.end], s.bytes[b.start:b.end]) })
}
