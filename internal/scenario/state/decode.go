package state

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A reader holds what is left of a coder's bytes.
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

// piece returns the next, without its length.
func (r *reader) piece() reader {
	length := r.number()
	piece := (*r)[:length]
	*r = (*r)[length:]
	return piece
}

// A decoder edits a model into a state.
type decoder struct {
	*layout
	reader  // of the piece at hand
	m       *model.Model
	earlier model.Object // the first object that this piece may create
	tangled bool
}

// decode edits a model from one state into another, and appends its marks. It fills only the parts that
// differ. Unless no objects come or go, the first state must be the base.
func (s *Store) decode(from, to reader, m *model.Model, marks []model.Object, a *anchor) []model.Object {
	d := decoder{layout: &s.layout, m: m, earlier: m.End()}
	a.begin(to, s.partOf)
	from.piece()
	d.reader = to.piece()
	for range d.number() {
		m.Create(m.Meta.Classes[d.number()])
	}
	for _, o := range s.mortal {
		if d.number() == 0 {
			m.Delete(o)
		}
	}
	d.closePiece()
	for _, p := range s.parts {
		a.closePiece(to, m.End())
		if d.reader = to.piece(); !bytes.Equal(from.piece(), d.reader) && m.Exists(p.owner) {
			for _, f := range p.features {
				d.fill(p.owner, f)
			}
			d.closePiece()
		}
	}
	a.closePiece(to, m.End())
	a.holds, d.reader = !d.tangled && a.firsts[0] == s.base.End(), to.piece()
	for range d.number() {
		marks = append(marks, d.object())
	}
	d.closePiece()
	return marks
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
