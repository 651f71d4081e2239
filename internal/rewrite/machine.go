package rewrite

import (
	"errors"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
)

// The limits of a Machine. Past one, its run is undecided.
const (
	DefaultMaxSteps   = 1_000_000
	DefaultMaxObjects = 2_000_000 // that rules create
	MaxTraceEdits     = 8_000_000 // that a Run records
)

// Other limits have a fixed part, and one for each step that is allowed.
const (
	baseBulk, bulkPerStep = 64 << 20, 64     // bytes in the strings and lists that rules compute
	baseWork, workPerStep = 100_000_000, 200 // candidates and steps of OCL, in a Run
)

func (m *Machine) scaled(base, perStep int) int { return base + perStep*min(m.MaxSteps, 1<<40) }

// A Machine runs a model, which it edits in place. Others may edit the model too, but only the Machine may
// undo or commit. It serves one goroutine.
type Machine struct {
	*Language
	Model      *model.Model
	Names      []string // by object, of those that it began with
	At         int      // the node to evaluate next, or End
	Steps      int      // rules applied
	Fired      []int    // by Rule.Index
	MaxSteps   int
	MaxObjects int

	matcher  *match.Matcher
	programs []*program // by Rule.Index
	events   map[*Rule]*program
	held     bool // a Mark is out
	misses   int  // nodes in a row that applied nothing and took no input
	first    struct{ objects, bulk int }
	trace    *Trace
	named    map[string]model.Object
	texts    map[text]meta.Cell
	scratch
}

// NewMachine returns a machine at the start of the schedule. Names are by object; see Names.
func (l *Language) NewMachine(store *model.Model, names []string) *Machine {
	m := &Machine{
		Language: l, Model: store, Names: names, Fired: make([]int, len(l.Rules)), MaxSteps: DefaultMaxSteps, MaxObjects: DefaultMaxObjects,
		matcher: match.New(l.Spec, store), programs: make([]*program, len(l.Rules)), events: map[*Rule]*program{}, texts: map[text]meta.Cell{},
	}
	m.matcher.Named, m.matcher.Env.Lasting = m.Object, l.lasts
	m.Reset()
	return m
}

// Reset starts afresh from whatever the model now holds.
func (m *Machine) Reset() {
	m.Model.Busy()
	m.matcher.Reset()
	m.At, m.Steps, m.misses, m.held, m.trace, m.named = 0, 0, 0, false, nil, nil
	m.first.objects, m.first.bulk = int(m.Model.End()), m.Model.Bulk()
	clear(m.texts)
}

// Err returns why the machine has stopped, as a *diag.Diagnostic. Nothing matches or applies until ClearErr.
func (m *Machine) Err() error {
	if m.matcher.Err == nil {
		return nil
	}
	return m.matcher.Err
}

// Work returns the candidates that all searches have tried, with the steps of their OCL.
func (m *Machine) Work() int { return m.matcher.Work() }

// ClearErr lets the machine go on.
func (m *Machine) ClearErr() { m.matcher.Err = nil }

func (m *Machine) fail(pos diag.Pos, code, format string, args ...any) {
	if m.matcher.Err == nil {
		m.matcher.Err = diag.New(pos, code, format, args...)
	}
}

// Undecided reports whether a Machine's error is a limit, or something unsupported, and no fault of the rules.
func Undecided(err error) bool {
	d, ok := errors.AsType[*diag.Diagnostic](err)
	return ok && (diag.IsUndecided(d.Code) || d.Code == timedOut || strings.HasPrefix(d.Code, "ocl/"))
}

// Apply rewrites a match of a rule or an event, apart from the schedule and the counts.
func (m *Machine) Apply(r *Rule, found []model.Object) {
	if m.rewrite(r, found); m.matcher.Err != nil {
		return
	}
	if m.trace != nil && r.Index < 0 {
		m.trace.add(m.Model, Entry{Input: true, Match: found, Event: r})
	} else if m.trace != nil {
		m.trace.add(m.Model, Entry{Rule: r, Traced: true, Match: found})
	}
	m.misses = 0
	m.settle()
}

// settle keeps the journal from growing, unless somebody may want to undo.
func (m *Machine) settle() {
	if !m.held {
		m.Commit()
	}
}

// A Mark is a state to return to.
type Mark struct {
	Journal   model.Mark
	at, steps int
}

// Mark returns the present state, and keeps the journal until Commit.
func (m *Machine) Mark() Mark {
	m.held = true
	return Mark{m.Model.Mark(), m.At, m.Steps}
}

// Undo restores the model, At and Steps. No trace may be under way.
func (m *Machine) Undo(mark Mark) {
	m.matcher.Undo(mark.Journal)
	m.At, m.Steps, m.misses = mark.at, mark.steps, 0
}

// Commit drops all marks.
func (m *Machine) Commit() {
	if m.held = false; m.trace != nil {
		m.trace.catchUp(m.Model)
		m.trace.logged = 0
	}
	m.matcher.Commit()
}

// First returns the first match of a pattern, given the objects of its given labels. It is valid until the
// next search for that pattern.
func (m *Machine) First(p *match.Pattern, given ...model.Object) ([]model.Object, bool) {
	return m.matcher.For(p).First(given...)
}

// Holds reports whether a pattern has a match.
func (m *Machine) Holds(p *match.Pattern, given ...model.Object) bool {
	return m.matcher.For(p).Holds(given...)
}

// All yields the matches of a pattern in order. It finds them first, so yield may apply and undo.
func (m *Machine) All(p *match.Pattern, yield func([]model.Object) bool, given ...model.Object) {
	m.matcher.For(p).All(yield, given...)
}

// A Miss is how near a pattern comes to matching.
type Miss = match.Miss

// Explain returns the nearest match of a pattern, and what blocks it.
func (m *Machine) Explain(p *match.Pattern, given ...model.Object) Miss {
	return m.matcher.Explain(p, m.Name, given...)
}
