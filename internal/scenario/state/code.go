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
// movable objects that are listed, the marks, which mortal objects exist, the given slots, and the slots
// of the movable objects. Those are numbered on from the base's. One that is not listed gets its number
// where it is first met, and its class follows.
type coder struct {
	bytes   []byte
	numbers []model.Object // by object: its own for one of the base, and None for one that is not yet met
	met     []model.Object
	astray  bool // it has met objects in no order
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

func (c *coder) put(n uint64) {
	if n < 0x80 {
		c.bytes = append(c.bytes, byte(n))
	} else {
		c.bytes = binary.AppendUvarint(c.bytes, n)
	}
}

func (s *Store) putObject(m *model.Model, o model.Object) {
	if number := s.numbers[o]; number != model.None {
		s.put(uint64(number))
		return
	}
	s.meet(o)
	s.put(uint64(s.numbers[o]))
	s.put(uint64(m.ClassID(o)))
}

func (s *Store) meet(o model.Object) {
	s.numbers[o], s.met = s.base.End()+model.Object(len(s.met)), append(s.met, o)
}

// encode returns bytes that are valid until its next call. They are nil if the order in which it meets the
// objects that are not listed is open, or if it does not meet them all.
func (s *Store) encode(m *model.Model, marks []model.Object, slots []slot, listed []model.Object) []byte {
	for o := model.Object(len(s.numbers)); o < m.End(); o++ {
		s.numbers = append(s.numbers, s.ownNumber(o))
	}
	s.bytes, s.met, s.astray = s.bytes[:0], s.met[:0], false
	lasting := s.putHead(m, marks, listed)
	for _, at := range slots {
		if !s.astray && (s.mortal == nil || m.Exists(at.object)) {
			s.putSlot(m, at.object, at.feature)
		}
	}
	for i := 0; i < len(s.met) && !s.astray; i++ {
		for _, f := range s.features[m.ClassID(s.met[i])] {
			s.putSlot(m, s.met[i], f)
		}
	}
	for _, o := range s.met {
		s.numbers[o] = s.ownNumber(o)
	}
	if s.Work += len(s.bytes); s.astray || lasting+len(s.met) < m.Size() {
		return nil
	}
	return s.bytes
}

func (s *Store) ownNumber(o model.Object) model.Object {
	if s.base.Exists(o) {
		return o
	}
	return model.None
}

// putHead writes what comes before the slots, and returns the number of lasting objects.
func (s *Store) putHead(m *model.Model, marks, listed []model.Object) (lasting int) {
	s.put(uint64(len(listed)))
	for _, o := range listed {
		s.meet(o)
		s.put(uint64(m.ClassID(o)))
	}
	s.put(uint64(len(marks)))
	for _, o := range marks {
		if m.Exists(o) {
			s.putObject(m, o)
		} else {
			s.put(uint64(model.None))
		}
	}
	lasting = s.base.Size()
	for _, o := range s.mortal {
		if s.put(uint64(meta.BoolCell(m.Exists(o)))); !m.Exists(o) {
			lasting--
		}
	}
	return lasting
}

func (s *Store) putSlot(m *model.Model, o model.Object, f *meta.Feature) {
	values := m.Values(o, f)
	if f.Target == nil && (len(values) == 0 || f.Data.Kind == meta.Real) {
		values = s.values(m, o, f)
	}
	if s.put(uint64(len(values))); len(values) > 1 && !s.inOrder(f) {
		values = s.sortedValues(m, f, values)
	}
	for _, cell := range values {
		switch {
		case f.Target != nil:
			s.putObject(m, model.Object(cell))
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
			c.cells[i] |= meta.Cell(c.numbers[cell]) << half
		}
		slices.Sort(c.cells)
		c.astray = c.astray || c.cells[1]>>half == 0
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

// object reads one, and creates it if this is where it is first met.
func (r *reader) object(m *model.Model) model.Object {
	o := model.Object(r.number())
	if o == m.End() {
		m.Create(m.Meta.Classes[r.number()])
	}
	return o
}

func (s *Store) decode(data reader, m *model.Model, marks []model.Object) []model.Object {
	for range data.number() {
		m.Create(m.Meta.Classes[data.number()])
	}
	for range data.number() {
		marks = append(marks, data.object(m))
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
		var cell meta.Cell
		if f.Target != nil {
			cell = data.object(m).Cell()
		} else {
			cell = meta.Cell(data.number())
		}
		rest := m.Values(o, f)[i:]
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
