package codegen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// simpleValue spells a value of the evaluator in a shape.
func (p *plan) simpleValue(v eval.Value, s shape, objects map[model.Object]value) value {
	digits := eval.Printer{}.Print
	switch kind := v.Kind(); {
	case kind == eval.Object:
		return p.coerce(objects[v.Object()], s)
	case kind == eval.Bool:
		return p.coerce(truth(v.IsTrue()), s)
	case kind == eval.String:
		return p.coerce(p.textOf(v.Text()), s)
	case kind == eval.Enum && s.enum != nil:
		return p.coerce(p.enumValue(s.enum, int(v.Int())), s)
	case kind == eval.Date:
		return p.coerce(p.call("Strings.date", shape{form: dateForm}, p.textOf(v.Instant().UTC().Format(time.RFC3339Nano))), s)
	case kind != eval.Int && kind != eval.Real:
		return p.coerce(p.nullOf(s), s)
	case s.form == decimalForm:
		return p.coerce(p.call("Numbers.bigDecimal", s.withNull(false), p.textOf(digits(v))), s)
	case s.form == bigIntForm, kind == eval.Int && digits(v) != strconv.FormatInt(v.Int(), 10):
		return p.coerce(p.call("Numbers.bigInteger", shape{form: bigIntForm}, p.textOf(digits(v))), s)
	case kind == eval.Int:
		return p.coerce(p.integerOf(v.Int(), s), s)
	case s.isFixedInt() && digits(v) == "*":
		return p.coerce(p.integerOf(-1, s), s)
	}
	return p.coerce(p.realOf(v.Real()), s)
}

// A state writes the statements that build the objects of a test.
type state struct {
	*translator
	style   testStyle
	objects map[model.Object]value
	crowded map[model.Object]bool // made in a loop, and so without a name
}

func (p *plan) newState() *state {
	s := &state{translator: p.translator(nil), style: p.lang.testStyle(), objects: map[model.Object]value{}, crowded: map[model.Object]bool{}}
	s.names.taken["t"] = true
	return s
}

// held returns what a model stores, with no default.
func (s *state) held(m *model.Model, o model.Object, f *meta.Feature) contract.Value {
	if m == nil || !m.Exists(o) || m.Len(o, f) == 0 {
		return nil
	}
	return contract.Held(s.env, m, o, f)
}

func (s *state) stored(m *model.Model, o model.Object) (all []*property) {
	for _, feature := range m.Class(o).Slots {
		if f := s.properties[feature]; f != nil && f.isStored {
			all = append(all, f)
		}
	}
	return all
}

func (s *state) spellAll(values contract.Value, elem shape) (all []string) {
	for _, v := range values {
		all = append(all, s.simpleValue(v, elem, s.objects).code)
	}
	return all
}

// spell gives a value as a public method takes it.
func (s *state) spell(values contract.Value, to shape) string {
	switch {
	case to.form == collectionForm:
		return format(s.style.list, s.lang.typeArgument(*to.elem), strings.Join(s.spellAll(values, *to.elem), ", "))
	case len(values) == 0:
		return s.null
	}
	return s.simpleValue(values[0], to, s.objects).code
}

// collection gives some values as a contract takes them.
func (s *state) collection(kind core.TypeKind, elem shape, values contract.Value) value {
	var items []value
	for _, v := range values {
		items = append(items, s.simpleValue(v, elem, s.objects))
	}
	return s.literalOf(min(kind, core.SequenceType), elem, items)
}

func (s *state) assign(o model.Object, f *property, values contract.Value, isEmpty bool) string {
	if f.Many() && isEmpty && len(values) == 1 {
		return invocation(s.objects[o].dot()+f.adder.name, s.spell(values, f.elem))
	}
	return invocation(s.objects[o].dot()+f.setter.name, s.spell(values, f.shape))
}

// newcomers returns the objects that an earlier state lacks, in the order of allInstances.
func newcomers(before, after *model.Model) []model.Object {
	all := slices.DeleteFunc(slices.Collect(after.Objects()), func(o model.Object) bool { return before != nil && o < before.End() })
	slices.SortStableFunc(all, func(a, b model.Object) int { return cmp.Compare(after.ClassID(a), after.ClassID(b)) })
	return all
}

func (s *state) name(m *model.Model, objects []model.Object) {
	names := sketch.Names(m, nil)
	for _, o := range objects {
		s.objects[o] = s.variable(names[o], objectOf(m.Class(o)))
	}
}

// leadsLink reports whether a feature is the end at which a test makes its links.
func (s *state) leadsLink(f *property) bool {
	return !f.Hidden && (f.Forward() == f.Feature || s.opposite(f) == nil)
}

// edits returns the calls that lead from one state, which may be nil, to another. The last ones put
// the other ends of links in order.
func (s *state) edits(before, after *model.Model) (calls []string) {
	all := slices.DeleteFunc(newcomers(nil, after), func(o model.Object) bool { return s.crowded[o] })
	byMaking := func(a, b eval.Value) int {
		return cmp.Or(cmp.Compare(after.ClassID(a.Object()), after.ClassID(b.Object())), cmp.Compare(a.Object(), b.Object()))
	}
	isCrowded := func(v eval.Value) bool { return s.crowded[v.Object()] }
	var ordering []string
	for _, o := range all {
		for _, f := range s.stored(after, o) {
			old, now := s.held(before, o, f.Feature), slices.DeleteFunc(s.held(after, o, f.Feature), isCrowded)
			switch {
			case slices.EqualFunc(old, now, eval.Equal), len(now) == 0 && !f.shape.nullable && !f.Many():
			case s.leadsLink(f):
				calls = append(calls, s.assign(o, f, now, len(old) == 0 && f.Opposite != f.Feature))
			case f.Many() && !slices.IsSortedFunc(now, byMaking):
				ordering = append(ordering, s.assign(o, f, now, false))
			}
		}
	}
	return append(calls, ordering...)
}

// declarations makes some objects blank, and names only those that the rest mentions.
func (s *state) declarations(m *model.Model, objects []model.Object, rest []string) (lines []string) {
	code := strings.Join(rest, "\n")
	for _, o := range objects {
		name := s.objects[o].code
		if !mentions(code, name) {
			name = ""
		}
		lines = append(lines, s.lang.blank(s.class(m.Class(o)), name, s.model))
	}
	return lines
}

func (s *state) must(calls ...string) (lines []string) {
	for _, call := range calls {
		lines = append(lines, format(s.style.must, call))
	}
	return lines
}
