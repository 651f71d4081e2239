package rewrite

import (
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A Trace is the first state of a run, and what each step and event changed.
type Trace struct {
	Entries []Entry
	Names   []string // as in the Machine

	log     *model.Log
	logged  model.Mark // of the model's journal
	length  int        // of the log
	matches []model.Object
}

// An Entry is a rule that was applied, an event, or a traced edge that was taken because none applied.
type Entry struct {
	Rule   *Rule
	Event  *Rule // if Input
	Match  []model.Object
	Node   int // of a step of the schedule
	Input  bool
	Traced bool

	end int // of its edits in the log
}

// Record starts a trace at the present state.
func (m *Machine) Record() *Trace {
	m.trace = &Trace{Names: m.Names, log: model.NewLog(m.Model), logged: m.Model.Mark()}
	return m.trace
}

func (t *Trace) catchUp(m *model.Model) { t.length, t.logged = t.log.Append(m, t.logged), m.Mark() }

func (t *Trace) add(m *model.Model, e Entry) {
	const block = 1 << 10
	if t.catchUp(m); len(t.matches)+len(e.Match) > cap(t.matches) {
		t.matches = make([]model.Object, 0, block)
	}
	t.matches = append(t.matches, e.Match...)
	e.Match, e.end = t.matches[len(t.matches)-len(e.Match):len(t.matches):len(t.matches)], t.length
	t.Entries = append(t.Entries, e)
}

// Replay yields the first state as number -1, and then the state after each entry. It is one model, whose
// journal holds just the edits of that entry.
func (t *Trace) Replay(yield func(entry int, state *model.Model) bool) {
	state, done := t.log.First(), 0
	state.Busy()
	defer state.Rest()
	for i := 0; yield(i-1, state) && i < len(t.Entries); i++ {
		state.Commit()
		state.Mark()
		t.log.Redo(state, done, t.Entries[i].end)
		done = t.Entries[i].end
	}
}

// State returns the state after an entry, or the first one for -1.
func (t *Trace) State(entry int) *model.Model {
	state := t.log.First()
	if entry >= 0 {
		state.Busy()
		t.log.Redo(state, 0, t.Entries[entry].end)
		state.Rest()
	}
	return state
}
