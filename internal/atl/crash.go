package atl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// The kinds of crashes after which Eclipse's engine might have gone on.
const (
	KindLimit       = "atl/limit"
	KindUnsupported = "atl/unsupported"
	KindInterrupted = "atl/interrupted"
	KindNoLibrary   = "atl/no-library"
)

// The kinds of crashes that Eclipse's engine has too.
const (
	kindUndefined   = "atl/undefined"
	kindNoFeature   = "atl/no-feature"
	kindNoOperation = "atl/no-operation"
	kindNoClass     = "atl/no-class"
	kindArguments   = "atl/arguments"
	kindWrongType   = "atl/wrong-type"
	kindOutOfRange  = "atl/out-of-range"
	kindBadValue    = "atl/bad-value"
	kindBinding     = "atl/bad-binding"
	kindNoLiteral   = "atl/no-literal"
	kindCreation    = "atl/cannot-create"
	kindConflict    = "atl/rule-conflict"
	kindNoImage     = "atl/no-image"
	kindCycle       = "atl/containment-cycle"
	kindUnborn      = "atl/unborn-variable"
	kindRecursion   = "atl/recursion"
)

// Eclipse's compiler lets this pass, and writes code that corrupts its stack.
const unbornMessage = "%s here means the variable that is declared next, which has no value yet"

// A Crash is why a run ended early. Two with the same Kind and Pos are the same fault.
type Crash struct {
	Kind    string // a stable code
	Pos     diag.Pos
	Rule    string   // the innermost one under way, if any
	Sources []Source // the input objects on which it ran
	Helper  string   // the one that holds Pos, if any
	Self    []Source // its receiver, if that is an input object

	describe func() string
}

// A Source is an object of an input. In a warning it may be one of an output.
type Source struct {
	Input  int
	Model  *model.Model
	Object model.Object
}

func (s Source) String() string { return validate.Name(s.Model, s.Object) }

// Undecided reports whether we gave up, rather than the transformation being at fault.
func (c *Crash) Undecided() bool {
	return c.Kind == KindLimit || c.Kind == KindUnsupported || c.Kind == KindInterrupted || c.Kind == KindNoLibrary
}

// Message says what went wrong.
func (c *Crash) Message() string { return c.describe() }

// Diagnostic words the crash, with its rule and source objects. The inputs must not have changed.
func (c *Crash) Diagnostic() *diag.Diagnostic {
	d := &diag.Diagnostic{Pos: c.Pos, Code: c.Kind, Message: c.Message()}
	if c.Helper != "" {
		d.Notes = append(d.Notes, whereabouts("helper "+c.Helper, c.Self))
	}
	if c.Rule != "" {
		d.Notes = append(d.Notes, whereabouts("rule "+c.Rule, c.Sources))
	}
	return d
}

func whereabouts(member string, objects []Source) diag.Note {
	if len(objects) == 0 {
		return diag.Note{Message: "in " + member}
	}
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.String()
	}
	return diag.Note{Message: "in " + member + ", on " + strings.Join(names, " and ")}
}

// crash ends the run at the present position. The arguments must outlast the run: most crashes
// are only counted, so they are formatted on demand.
func (m *machine) crash(kind, format string, args ...any) value {
	return m.crashLazily(kind, func() string { return fmt.Sprintf(format, args...) })
}

func (m *machine) crashLazily(kind string, describe func() string) value {
	c := &Crash{Kind: kind, Pos: m.module.locate(*m.at), describe: describe}
	if r := m.current.rule; r != nil {
		c.Rule = r.Name.Text
		for _, v := range m.current.sources {
			if m.isSource(v) {
				c.Sources = append(c.Sources, m.source(v))
			}
		}
	}
	if i := slices.IndexFunc(m.module.helpers, func(h *helper) bool { return holds(h.Pos, *m.at) }); i >= 0 {
		h := m.module.helpers[i]
		self := m.env.Cell(h.self)
		isBound := slices.ContainsFunc(m.saved, func(s savedCell) bool { return s.cell == self })
		if c.Helper = h.Name.Text; isBound && m.isSource(*self) {
			c.Self = []Source{m.source(*self)}
		}
	}
	panic(c)
}

func (m *machine) isSource(v value) bool {
	return v.Kind() == eval.Object && v.ModelIndex() < len(m.inputs)
}

func (m *machine) source(v value) Source {
	in := m.stores[v.ModelIndex()].Model
	if m.isSource(v) { // and not the copy that a block has changed
		in = m.inputs[v.ModelIndex()].Model
	}
	return Source{v.ModelIndex(), in, v.Object()}
}

// giveUp ends the run for the reason that the evaluator has for a value being invalid.
func (m *machine) giveUp() value {
	why := diag.From(m.env.Err())
	switch {
	case len(why) == 0:
		return m.crash(kindBadValue, "this pattern, or its replacement, is malformed")
	case !m.env.Exhausted():
		return m.crash(KindUnsupported, "%s", why[0].Message)
	case m.env.Spent() >= m.limits.Steps:
		return m.crash(KindLimit, "the run takes more than %d steps", m.limits.Steps)
	}
	return m.crash(KindLimit, "%s", why[0].Message)
}

func (m *machine) valid(v value) value {
	if v.Kind() == eval.Invalid {
		return m.giveUp()
	}
	return v
}

// spend pays for work, and now and then looks whether the run is still wanted.
func (m *machine) spend(steps int) {
	if !m.env.Spend(steps) {
		m.giveUp()
	}
	if m.ticks++; m.ticks%(1<<14) == 0 && m.ctx.Err() != nil {
		m.crash(KindInterrupted, "the run was interrupted")
	}
}

func (m *machine) expected(what string, got value) value {
	kind := kindWrongType
	if got.Kind() == eval.Null {
		kind = kindUndefined
	}
	return m.crash(kind, "expected %s, but this is %s", what, m.describe(got))
}
