package state

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A coder turns states into bytes. Those are pieces, each after its length: a head, one piece for each
// part, and the marks. The head has the classes of the objects that are listed, and says which mortal ones
// exist. Each piece ends with the slots of the objects that it is the first to meet.
//
// An object of the base is written as itself, and any other by how long ago it was met, with its class the
// first time. So a piece reads the same wherever it stands, unless the state is tangled.
type coder struct {
	bytes   []byte
	numbers []model.Object // by object: its own for one of the base, and None for one that is not yet met
	met     []model.Object
	alike   []bool // of those: it was met among leaves that nothing told apart
	earlier int    // how many of those earlier pieces have met
	astray  bool   // it has met objects in no order
	tangled bool   // a piece names an object that another has met
	cells   []meta.Cell
	leaves  []leaf
	// renaming, unless nil, has other numbers for the objects of the base.
	renaming []model.Object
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
	switch number, end := s.number(o), s.base.End(); {
	case number == model.None:
		s.meet(o)
		s.put(uint64(end))
		s.put(uint64(m.ClassID(o)))
	case number < end:
		s.put(uint64(number))
	default:
		place := int(number - end)
		s.tangled, s.astray = s.tangled || place < s.earlier, s.astray || s.alike[place]
		s.put(uint64(int(end) + len(s.met) - place))
	}
}

func (c *coder) number(o model.Object) model.Object {
	if int(o) < len(c.renaming) && c.renaming[o] != model.None {
		return c.renaming[o]
	}
	return c.numbers[o]
}

func (s *Store) meet(o model.Object) {
	s.numbers[o], s.met, s.alike = s.base.End()+model.Object(len(s.met)), append(s.met, o), append(s.alike, false)
}

// encode returns bytes that are valid until its next call. They are nil if the order in which it meets the
// objects that are not listed is open, or if it does not meet them all.
func (s *Store) encode(m *model.Model, marks []model.Object, parts []part, listed []model.Object) []byte {
	s.start(m)
	lasting := s.putHead(m, listed)
	for i := 0; i < len(parts) && !s.astray; i++ {
		s.putPart(m, parts[i])
	}
	s.putMarks(m, marks)
	s.Work += len(s.bytes)
	return s.finish(m.Size() - lasting)
}

func (s *Store) start(m *model.Model) {
	for o := model.Object(len(s.numbers)); o < m.End(); o++ {
		s.numbers = append(s.numbers, s.ownNumber(o))
	}
	s.bytes, s.met, s.alike, s.earlier, s.astray, s.tangled = s.bytes[:0], s.met[:0], s.alike[:0], 0, false, false
}

// finish returns the bytes, if it has met so many objects in one order.
func (s *Store) finish(objects int) []byte {
	for _, o := range s.met {
		s.numbers[o] = s.ownNumber(o)
	}
	if s.astray || len(s.met) < objects {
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

// putHead returns the number of lasting objects.
func (s *Store) putHead(m *model.Model, listed []model.Object) (lasting int) {
	start := s.openPiece()
	s.put(uint64(len(listed)))
	for _, o := range listed {
		s.meet(o)
		s.put(uint64(m.ClassID(o)))
	}
	lasting = s.base.Size()
	for _, o := range s.mortal {
		if s.put(uint64(meta.BoolCell(m.Exists(o)))); !m.Exists(o) {
			lasting--
		}
	}
	s.closePiece(m, start)
	return lasting
}

func (s *Store) putPart(m *model.Model, p part) {
	start := s.openPiece()
	if m.Exists(p.owner) {
		for _, f := range p.features {
			s.putSlot(m, p.owner, f)
		}
	}
	s.closePiece(m, start)
}

func (s *Store) putMarks(m *model.Model, marks []model.Object) {
	start := s.openPiece()
	s.put(uint64(len(marks)))
	for _, o := range marks {
		if m.Exists(o) {
			s.putObject(m, o)
		} else {
			s.put(uint64(model.None))
		}
	}
	s.closePiece(m, start)
}

func (c *coder) openPiece() (start int) {
	c.bytes = append(c.bytes, 0)
	return len(c.bytes)
}

func (s *Store) closePiece(m *model.Model, start int) {
	for i := s.earlier; i < len(s.met) && !s.astray; i++ {
		for _, f := range s.features[m.ClassID(s.met[i])] {
			s.putSlot(m, s.met[i], f)
		}
	}
	s.earlier = len(s.met)
	if length := len(s.bytes) - start; length < 0x80 {
		s.bytes[start-1] = byte(length)
	} else {
		var room [binary.MaxVarintLen64]byte
		s.bytes = slices.Replace(s.bytes, start-1, start, binary.AppendUvarint(room[:0], uint64(length))...)
	}
}

func (s *Store) putSlot(m *model.Model, o model.Object, f *meta.Feature) {
	values := m.Values(o, f)
	if f.Target == nil && (len(values) == 0 || f.Data.Kind == meta.Real) {
		values = s.values(m, o, f)
	}
	if s.put(uint64(len(values))); len(values) > 1 && !s.inOrder(f) {
		if f.Target != nil {
			s.putSet(m, values)
			return
		}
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
