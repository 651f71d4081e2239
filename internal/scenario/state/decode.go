package state

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A reader holds what is left of a piece.
type reader []byte

func (r *reader) number() uint64 {
	if first := (*r)[0]; first < 0x80 {
		*r = (*r)[1:]
		return uint64(first)
	}
	n, width := binary.Uvarint(*r)
	*r = (*r)[width:]
	return n
}

// pieceAt returns the piece that starts at an offset, without its length, and where it ends.
func pieceAt(data []byte, start int) (piece []byte, end int) {
	length, width := uint64(data[start]), 1
	if length >= 0x80 {
		length, width = binary.Uvarint(data[start:])
	}
	end = start + width + int(length)
	return data[start+width : end], end
}

// A decoder edits a model into a state.
type decoder struct {
	*layout
	reader
	m       *model.Model
	earlier model.Object // the first object that this piece may create
	tangled bool
}

// decode edits a model from one state into another, and appends its marks. It fills only the parts that
// differ. Unless no objects come or go, the first state must be the base.
func (s *Store) decode(from, to []byte, m *model.Model, marks []model.Object, a *anchor) []model.Object {
	d := decoder{layout: &s.layout, m: m, earlier: m.End()}
	a.begin(to, &s.layout)
	_, passed := pieceAt(from, 0)
	head, at := pieceAt(to, 0)
	d.head(head)
	a.adopt(-1, m.End())
	for i := range s.parts {
		a.starts[i], a.firsts[i] = int32(at), m.End()
		old, next := pieceAt(from, passed)
		piece, end := pieceAt(to, at)
		passed, at = next, end
		if p := &s.parts[i]; !bytes.Equal(old, piece) && m.Exists(p.owner) {
			d.reader = piece
			for _, f := range p.features {
				d.fill(p.owner, f)
			}
			d.closePiece()
			a.adopt(i, m.End())
		}
	}
	a.starts[len(s.parts)], a.firsts[len(s.parts)] = int32(at), m.End()
	a.holds = !d.tangled && a.firsts[0] == s.base.End()
	d.reader, _ = pieceAt(to, at)
	for range d.number() {
		marks = append(marks, d.object())
	}
	d.closePiece()
	return marks
}

func (d *decoder) head(piece []byte) {
	d.reader = piece
	for range d.number() {
		d.m.Create(d.m.Meta.Classes[d.number()])
	}
	for _, o := range d.mortal {
		if d.number() == 0 {
			d.m.Delete(o)
		}
	}
	d.closePiece()
}

func (d *decoder) closePiece() {
	for o := d.earlier; o < d.m.End(); o++ {
		for _, f := range d.features[d.m.ClassID(o)] {
			d.fill(o, f)
		}
	}
	d.earlier = d.m.End()
}

// object reads one, and creates it if this is where it is first met.
func (d *decoder) object() model.Object {
	switch o, end := model.Object(d.number()), d.base.End(); {
	case o < end:
		return o
	case o == end:
		return d.m.Create(d.m.Meta.Classes[d.number()])
	default:
		o = d.m.End() - (o - end)
		d.tangled = d.tangled || o < d.earlier
		return o
	}
}

// fill gives a slot the values that come next, with few edits. Those that it makes at the other end of a
// link agree with the state too, so no slot that is filled already is disturbed.
func (d *decoder) fill(o model.Object, f *meta.Feature) {
	m, count := d.m, int(d.number())
	for i := range count {
		var cell meta.Cell
		if f.Target != nil {
			cell = d.object().Cell()
		} else {
			cell = meta.Cell(d.number())
		}
		rest := m.Values(o, f)[i:]
		if f.Target == nil && f.Data.Kind.IsText() {
			text := d.reader[:cell]
			if d.reader = d.reader[cell:]; len(rest) > 0 && m.Text(rest[0]) == string(text) {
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
