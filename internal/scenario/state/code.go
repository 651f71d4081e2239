package state

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A coder turns states into bytes and back. The bytes are numbers: the count and the classes of the
// movable objects, the marks, which mortal objects exist, the given slots, and the slots of the movable
// objects. Those objects are numbered on from the base's.
type coder struct {
	bytes   []byte
	numbers []model.Object // by object; None for one that keeps its own
	cells   []meta.Cell
}

// values returns what a slot reads as. The list is valid until the next call.
func (c *coder) values(m *model.Model, o model.Object, f *meta.Feature) []meta.Cell {
	values := m.Values(o, f)
	switch {
	case f.Target != nil:
		return values
	case len(values) == 0 && f.HasDefault && !f.Many():
		c.cells = append(c.cells[:0], f.Default)
	case f.Data.Kind == meta.Real:
		c.cells = append(c.cells[:0], values...)
		for i, value := range values {
			if math.IsNaN(value.Real()) {
				c.cells[i] = meta.RealCell(math.NaN())
			}
		}
	default:
		return values
	}
	return c.cells
}

func (c *coder) put(n uint64) { c.bytes = binary.AppendUvarint(c.bytes, n) }

func (c *coder) numberOf(o model.Object) uint64 {
	if int(o) < len(c.numbers) && c.numbers[o] != model.None {
		return uint64(c.numbers[o])
	}
	return uint64(o)
}

// encode returns bytes that are valid until its next call.
func (s *Store) encode(m *model.Model, marks []model.Object, slots []slot, movable []model.Object) []byte {
	if s.bytes = s.bytes[:0]; len(movable) > 0 && len(s.numbers) < int(m.End()) {
		s.numbers = make([]model.Object, 2*m.End())
	}
	s.put(uint64(len(movable)))
	for i, o := range movable {
		s.numbers[o] = s.base.End() + model.Object(i)
		s.put(uint64(m.ClassID(o)))
	}
	s.put(uint64(len(marks)))
	for _, o := range marks {
		if !m.Exists(o) {
			o = model.None
		}
		s.put(s.numberOf(o))
	}
	for _, o := range s.mortal {
		s.put(uint64(meta.BoolCell(m.Exists(o))))
	}
	for _, at := range slots {
		if s.mortal == nil || m.Exists(at.object) {
			s.putSlot(m, at.object, at.feature)
		}
	}
	for _, o := range movable {
		for _, f := range s.features[m.ClassID(o)] {
			s.putSlot(m, o, f)
		}
	}
	for _, o := range movable {
		s.numbers[o] = model.None
	}
	s.Work += len(s.bytes)
	return s.bytes
}

func (s *Store) putSlot(m *model.Model, o model.Object, f *meta.Feature) {
	values := s.values(m, o, f)
	if s.put(uint64(len(values))); len(values) > 1 && !s.inOrder(f) {
		values = s.sortedValues(m, f, values)
	}
	for _, cell := range values {
		switch {
		case f.Target != nil:
			s.put(s.numberOf(model.Object(cell)))
		case f.Data.Kind.IsText():
			s.put(uint64(len(m.Text(cell))))
			s.bytes = append(s.bytes, m.Text(cell)...)
		default:
			s.put(uint64(cell))
		}
	}
}

func (c *coder) sortedValues(m *model.Model, f *meta.Feature, values []meta.Cell) []meta.Cell {
	c.cells = append(c.cells[:0], values...)
	switch {
	case f.Target != nil:
		const half = 32
		for i, cell := range c.cells {
			c.cells[i] |= meta.Cell(c.numberOf(model.Object(cell))) << half
		}
		slices.Sort(c.cells)
		for i := range c.cells {
			c.cells[i] &= 1<<half - 1
		}
	case f.Data.Kind.IsText():
		slices.SortFunc(c.cells, func(a, b meta.Cell) int { return strings.Compare(m.Text(a), m.Text(b)) })
	default:
		slices.Sort(c.cells)
	}
	return c.cells
}

type reader []byte

func (r *reader) number() uint64 {
	n, width := binary.Uvarint(*r)
	*r = (*r)[width:]
	return n
}

func (s *Store) decode(data reader, m *model.Model, marks []model.Object) []model.Object {
	s.Work += len(data)
	for range data.number() {
		m.Create(m.Meta.Classes[data.number()])
	}
	for range data.number() {
		marks = append(marks, model.Object(data.number()))
	}
	for _, o := range s.mortal {
		if data.number() == 0 {
			m.Delete(o)
		}
	}
	for _, at := range s.varying {
		if s.mortal == nil || m.Exists(at.object) {
			s.fill(&data, m, at.object, at.feature)
		}
	}
	for o := s.base.End(); o < m.End(); o++ {
		for _, f := range s.features[m.ClassID(o)] {
			s.fill(&data, m, o, f)
		}
	}
	return marks
}

// fill gives a slot the values that come next, with few edits. Those that it makes at the other end of a
// link agree with the state too, so no slot that is filled already is disturbed.
func (s *Store) fill(data *reader, m *model.Model, o model.Object, f *meta.Feature) {
	count := int(data.number())
	for i := range count {
		cell, rest := meta.Cell(data.number()), m.Values(o, f)[i:]
		if f.Target == nil && f.Data.Kind.IsText() {
			text := (*data)[:cell]
			if *data = (*data)[cell:]; len(rest) > 0 && m.Text(rest[0]) == string(text) {
				continue
			}
			cell = m.NewTextBytes(text)
		}
		at := slices.Index(rest, cell)
		switch {
		case at < 0 && !f.Many() && count == 1:
			m.Set(o, f, cell)
		case at < 0:
			at = len(rest)
			m.Add(o, f, cell)
		}
		if at > 0 {
			m.Move(o, f, i+at, i)
		}
	}
	for i := m.Len(o, f) - 1; i >= count; i-- {
		m.RemoveAt(o, f, i)
	}
}
