package model

// A Log is the history of a model: a copy of its first state, and all edits since. It grows with the
// edits, and not with the model.
type Log struct {
	first *Model // which also collects the texts of later states
	edits []edit
}

// NewLog starts a history at the present state of a model.
func NewLog(m *Model) *Log {
	l := &Log{first: New(m.Meta)}
	l.first.CopyFrom(m)
	return l
}

// Append adds the model's edits since a mark, which must follow those added last. It returns the new
// length of the log.
func (l *Log) Append(m *Model, since Mark) int {
	l.edits = append(l.edits, m.journal[since:]...)
	l.first.text = append(l.first.text, m.text[len(l.first.text):]...)
	return len(l.edits)
}

// First returns a copy of the first state.
func (l *Log) First() *Model {
	m := New(l.first.Meta)
	m.CopyFrom(l.first)
	return m
}

// Redo takes a model that came from First from the state at one length of the log to that at a greater one.
func (l *Log) Redo(m *Model, from, to int) {
	for _, e := range l.edits[from:to] {
		switch e.kind {
		case created:
			m.Create(m.Meta.Classes[e.index])
			continue
		case inserted:
			m.insert(m.slotIndex(e.object, m.Meta.Features[e.feature]), int(e.index), e.value)
		case removed:
			m.cut(m.slotIndex(e.object, m.Meta.Features[e.feature]), int(e.index))
		case moved:
			h := &m.objects[e.object]
			h.container, h.via = Object(e.value>>32), e.index
		case deleted:
			m.setDeleted(e.object, true)
		}
		m.record(e.kind, e.object, e.feature, e.index, e.value)
	}
}
