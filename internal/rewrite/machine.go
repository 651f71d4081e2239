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
	MaxText           = 1 << 27   // bytes in all the strings that rules compute
)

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
	first    struct{ objects, text int }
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
	m.matcher.Named = m.Object
	m.Reset()
	return m
}

// Reset starts afresh from whatever the model now holds.
func (m *Machine) Reset() {
	m.Model.Busy()
	m.matcher.Reset()
	m.At, m.Steps, m.misses, m.held, m.trace, m.named = 0, 0, 0, false, nil, nil
	m.first.objects, m.first.text = int(m.Model.End()), m.Model.TextSize()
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
	return ok && (d.Code == "rules/limit" || strings.HasPrefix(d.Code, "ocl/"))
}

// A Step is the evaluation of one node.
type Step struct {
	Rule  *Rule          // nil if none was applicable
	Match []model.Object // valid until the next search
	Edge                 // that was taken
}

// A Choice is a rule with one of its matches. The zero Choice is that none applies.
type Choice struct {
	Rule  *Rule
	Match []model.Object
}

// Step evaluates the node at hand, which must not be End, with its first choice.
func (m *Machine) Step() Step {
	for _, r := range m.Nodes[m.At].Rules {
		if found, ok := m.program(r).search.First(); ok {
			return m.Take(Choice{r, found})
		}
	}
	return m.Take(Choice{})
}

// Choices appends all that the node at hand allows, in order. It reuses the matches beyond the list's length.
func (m *Machine) Choices(into []Choice) []Choice {
	n := &m.Nodes[m.At]
	for _, r := range n.Rules {
		keep := func(found []model.Object) bool {
			var room []model.Object
			if len(into) < cap(into) {
				room = into[:len(into)+1][len(into)].Match[:0]
			}
			into = append(into, Choice{r, append(room, found...)})
			return true
		}
		if search := m.program(r).search; n.AnyMatch {
			search.All(keep)
		} else if found, ok := search.First(); ok {
			keep(found)
		}
	}
	return into
}

// Take applies a choice of the node at hand, and follows the edge. After an error it stays where it is.
func (m *Machine) Take(c Choice) Step {
	n := &m.Nodes[m.At]
	step := Step{c.Rule, c.Match, n.Then}
	if c.Rule == nil {
		step.Edge = n.Else
		m.miss(n)
	} else if m.misses = 0; m.Steps >= m.MaxSteps {
		m.fail(c.Rule.Pos, "rules/limit", "the run has not ended after %s, and %s would be next", diag.Count(m.Steps, "step"), c.Rule.Name)
	} else {
		m.rewrite(c.Rule, c.Match)
	}
	if m.matcher.Err != nil {
		return Step{Edge: Edge{To: m.At}}
	}
	if c.Rule != nil {
		m.Steps++
		m.Fired[c.Rule.Index]++
	}
	if c.Rule != nil || step.Traced {
		m.settle(Entry{Rule: c.Rule, Traced: step.Traced, Match: c.Match, Node: m.At})
	}
	m.At = step.To
	return step
}

// miss proves a livelock once more nodes have failed in a row than the schedule has.
func (m *Machine) miss(n *Node) {
	if m.misses++; n.Else.Input || n.Else.To == End {
		m.misses = 0
	} else if m.misses > len(m.Nodes) {
		m.fail(n.Rules[0].Pos, "rules/livelock", "the schedule goes round for ever through %s: no rule applies, and it meets no input point", n.Name)
	}
}

// A Stop says why Advance returned.
type Stop uint8

// The stops.
const (
	AtInput Stop = iota
	AtEnd
	Failed // see Err
)

// Advance takes steps up to the next input point. Visit, unless nil, sees those that apply a rule or are traced.
func (m *Machine) Advance(visit func(Step)) Stop {
	for m.matcher.Err == nil {
		if m.At == End {
			return AtEnd
		}
		step := m.Step()
		if visit != nil && (step.Rule != nil || step.Traced) {
			visit(step)
		}
		if step.Input {
			return AtInput
		}
	}
	return Failed
}

// Apply rewrites a match of a rule or an event, apart from the schedule and the counts.
func (m *Machine) Apply(r *Rule, found []model.Object) {
	if m.rewrite(r, found); m.matcher.Err == nil {
		if m.misses = 0; r.Index < 0 {
			m.settle(Entry{Input: true, Match: found, Event: r})
		} else {
			m.settle(Entry{Rule: r, Traced: true, Match: found})
		}
	}
}

func (m *Machine) settle(e Entry) {
	if m.trace != nil {
		m.trace.add(m.Model, e)
	}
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
