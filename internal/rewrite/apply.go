package rewrite

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A program is a rule as one Machine runs it.
type program struct {
	search *match.Search
	values [][]operand // by edit
}

// An operand is a label, a cell that never changes, or else a formula.
type operand struct {
	label   int
	known   bool
	cell    meta.Cell
	formula match.Formula
	expr    *core.Expr
}

type scratch struct {
	objects  []model.Object // by label
	cells    []meta.Cell
	ends     []int // of each edit's cells
	shuffled []*Rule
}

// A text is a string that the model holds already, so that assigning it again takes no memory.
type text struct {
	of    *meta.DataType
	value string
}

const mostTexts = 1 << 12

func (m *Machine) program(r *Rule) *program {
	if r.Index >= 0 && m.programs[r.Index] != nil {
		return m.programs[r.Index]
	}
	return m.compile(r)
}

func (m *Machine) compile(r *Rule) *program {
	if p := m.events[r]; p != nil {
		return p
	}
	p := &program{search: m.matcher.For(r.Left), values: make([][]operand, len(r.edits))}
	for i, e := range r.edits {
		for _, value := range e.values {
			o := operand{label: -1, expr: value}
			if value.Op == core.Variable {
				o.label = r.whole.Mentioned(value)[0]
			} else if o.formula = m.matcher.Formula(r.whole, value); value.Op == core.Const && e.feature.Data != nil && !e.feature.Data.Kind.IsText() {
				o.cell, o.known = m.matcher.Env.ToCell(e.feature, m.matcher.Evaluate(&o.formula, nil))
			}
			p.values[i] = append(p.values[i], o)
		}
	}
	if r.Index >= 0 {
		m.programs[r.Index] = p
	} else {
		m.events[r] = p
	}
	return p
}

// rewrite applies a rule wholly, or fails and changes nothing.
func (m *Machine) rewrite(r *Rule, found []model.Object) {
	store, created := m.Model, r.whole.Labels[len(found):]
	m.objects = append(m.objects[:0], found...)
	for i := range created {
		m.objects = append(m.objects, store.End()+model.Object(i))
	}
	if len(created) > 0 && int(store.End())+len(created)-m.first.objects > m.MaxObjects {
		m.fail(r.Pos, "rules/limit", "the run creates more than %s", diag.Count(m.MaxObjects, "object"))
	}
	if m.compute(r); m.matcher.Err != nil {
		return
	}
	mark, start := store.Mark(), 0
	for _, l := range created {
		store.Create(l.Class)
	}
	for i := range r.edits {
		m.perform(&r.edits[i], m.cells[start:m.ends[i]])
		start = m.ends[i]
	}
	for _, label := range r.deleted {
		if o := m.objects[label]; store.Exists(o) { // or it has gone with its container
			store.Delete(o)
		}
	}
	if m.matcher.Err != nil {
		m.matcher.Undo(mark)
	}
}

func (m *Machine) compute(r *Rule) {
	m.cells, m.ends = m.cells[:0], m.ends[:0]
	for i, operands := range m.program(r).values {
		for j := range operands {
			switch o := &operands[j]; {
			case o.known:
				m.cells = append(m.cells, o.cell)
			case o.label >= 0:
				m.cells = append(m.cells, m.objects[o.label].Cell())
			default:
				if value := m.matcher.Evaluate(&o.formula, m.objects); !value.IsCollection() {
					m.addCell(r, r.edits[i].feature, o.expr, value)
				} else {
					for _, item := range value.Items() {
						m.addCell(r, r.edits[i].feature, o.expr, item)
					}
				}
			}
		}
		m.ends = append(m.ends, len(m.cells))
	}
}

func (m *Machine) addCell(r *Rule, f *meta.Feature, e *core.Expr, value eval.Value) {
	if value.Kind() == eval.Null && (f.Data == nil || !f.Data.Primitive || f.Many() || f.Unsettable) {
		return
	}
	isText, cell, ok := value.Kind() == eval.String, meta.Cell(0), false
	if isText {
		cell, ok = m.texts[text{f.Data, value.Text()}]
	}
	if !ok {
		if cell, ok = m.matcher.Env.ToCell(f, value); ok && isText && len(m.texts) < mostTexts && len(value.Text()) < mostTexts {
			m.texts[text{f.Data, strings.Clone(value.Text())}] = cell
		}
	}
	if m.cells = append(m.cells, cell); !ok {
		printed := eval.Printer{Model: m.Model, MaxLength: 100}.Print(value)
		m.fail(e.Pos, "rules/bad-value", "%s cannot go on with %s: %s is %s, which %v cannot hold",
			r.Name, match.Spell(r.Left.Named(m.objects, m.Name)), validate.Quote(e.Pos), printed, f)
	} else if most := m.scaled(baseBulk, bulkPerStep); m.Model.Bulk()-m.first.bulk > most {
		m.fail(e.Pos, "rules/limit", "the run computes more than %d MB of strings and lists", most>>20)
	}
}

func (m *Machine) perform(e *edit, cells []meta.Cell) {
	store, o, f := m.Model, m.objects[e.label], e.feature
	if e.verb == assign {
		if slices.Equal(store.Values(o, f), cells) {
			return
		} else if f.Target == nil && len(cells) == 1 {
			store.Set(o, f, cells[0])
			return
		}
		store.Clear(o, f)
	}
	for _, cell := range cells {
		switch {
		case f.Target != nil && e.verb == remove:
			store.Remove(o, f, cell)
		case f.Target != nil:
			m.link(e, o, model.Object(cell))
		case !f.Many():
			store.Add(o, f, cell)
		default:
			if at := m.indexOf(o, f, cell); e.verb == remove && at >= 0 {
				store.RemoveAt(o, f, at)
			} else if e.verb != remove && (at < 0 || !f.Unique) {
				store.Add(o, f, cell)
			}
		}
	}
}

func (m *Machine) indexOf(o model.Object, f *meta.Feature, value meta.Cell) int {
	return slices.IndexFunc(m.Model.Values(o, f), func(held meta.Cell) bool {
		return held == value || f.Data.Kind.IsText() && m.Model.Text(held) == m.Model.Text(value)
	})
}

// link does as EMF does: an end that holds one object lets go of its old one.
func (m *Machine) link(e *edit, o, target model.Object) {
	store, f := m.Model, e.feature
	if (f.Unique || f.Containment || !f.Many()) && store.Linked(o, f, target) {
		return
	}
	if f.Containment && !m.mayMove(e, target, o) || f.IsContainer() && !m.mayMove(e, o, target) {
		return
	}
	if !f.Many() {
		store.Clear(o, f)
	}
	if back := f.Opposite; back != nil && !back.Many() {
		store.Clear(target, back)
	}
	store.Add(o, f, target.Cell())
}

func (m *Machine) mayMove(e *edit, part, whole model.Object) bool {
	switch old := m.Model.ContainedBy(part); {
	case old != nil && !m.Roles.Varies(old):
		m.fail(e.pos, "rules/static", "this would take %s out of %v, which is static", m.Name(part), old)
	case m.Model.WouldContainItself(part, whole):
		m.fail(e.pos, "rules/containment-cycle", "this would make %s contain itself", m.Name(part))
	}
	return m.matcher.Err == nil
}
