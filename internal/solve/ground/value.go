package ground

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A status says where a value is not defined. At most one of its literals holds.
type status struct{ null, invalid, vague lit }

type kind uint8

const (
	noKind kind = iota // never defined
	booleanKind
	numberKind
	dateKind
	textKind
	objectKind
	enumKind
	classKind
	collectionKind
)

// A value is that of an expression in every model at once. It never changes. Yes, no and the options
// hold only where it is defined; the other fields mean nothing elsewhere.
type value struct {
	status
	kind kind

	yes, no lit        // of a Boolean
	word    logic.Word // of a number, a date or a text
	length  logic.Word // of a text
	tally   []lit      // in place of the word: the number of these that hold
	counted bool       // it has a tally
	real    bool       // it may be held in floating point

	options []option // of an object, a literal or a class, by ascending id
	enum    *meta.DataType

	shape   core.TypeKind // of a collection
	items   []item        // an item that is there is defined or null
	inOrder bool          // the items are surely in the evaluator's order
}

type option struct {
	id   int
	when lit
}

// An item is a value that is there under a condition.
type item struct {
	when  lit
	value *value
}

func presence(items []item) []lit {
	lits := make([]lit, len(items))
	for i, it := range items {
		lits[i] = it.when
	}
	return lits
}

func number(w logic.Word) *value { return &value{kind: numberKind, word: w} }

func tally(lits []lit) *value { return &value{kind: numberKind, tally: lits, counted: true} }

// wholeReal is vague unless x is a whole number that floating point holds exactly.
func wholeReal(x float64) *value {
	if x != math.Trunc(x) || math.Abs(x) >= 1<<exactBits {
		return &value{status: status{vague: always}}
	}
	return &value{kind: numberKind, word: logic.Constant(int64(x)), real: true}
}

func (e *encoder) wordOf(v *value) logic.Word {
	switch {
	case v.counted:
		return e.Count(v.tally)
	case v.kind == noKind:
		return logic.Constant(0)
	}
	return v.word
}

func (e *encoder) defined(s status) lit { return e.Or(s.null, s.invalid, s.vague).Not() }

func (e *encoder) boolean(s status, truth lit) *value {
	defined := e.defined(s)
	return &value{status: s, kind: booleanKind, yes: e.And(defined, truth), no: e.And(defined, truth.Not())}
}

func (e *encoder) constant(c any) *value {
	switch c := c.(type) {
	case nil:
		return e.null
	case core.Invalid:
		return &value{status: status{invalid: always}}
	case bool:
		return e.boolean(status{}, always.Is(c))
	case int64:
		return number(logic.Constant(c))
	case float64:
		v := wholeReal(c)
		e.note(v.vague, "real numbers")
		return v
	case string:
		return e.text(c)
	case core.EnumValue:
		return &value{kind: enumKind, enum: c.Type, options: []option{{c.Index, always}}}
	case model.Object:
		if e.seed == nil {
			return e.gap(elsewhere)
		}
		return e.objectFor(c).value
	case *core.Type:
		if c.Kind == core.ObjectType {
			return &value{kind: classKind, options: []option{{c.Class.ID, always}}}
		}
	}
	return e.gap("types as values")
}

// failing is the status of a result that is invalid if one of the first holds, and else vague if one
// of the second does.
func (e *encoder) failing(invalid, vague []lit) status {
	s := status{invalid: e.Or(invalid...)}
	s.vague = e.And(s.invalid.Not(), e.Or(vague...))
	return s
}

// needing is the status of a result that needs the first operands defined, and the others not invalid.
func (e *encoder) needing(defined int, operands ...*value) status {
	var invalid, vague []lit
	for i, v := range operands {
		if invalid, vague = append(invalid, v.invalid), append(vague, v.vague); i < defined {
			invalid = append(invalid, v.null)
		}
	}
	return e.failing(invalid, vague)
}

// unless returns v, but with the status s where that is not defined.
func (e *encoder) unless(s status, v *value) *value {
	if s == (status{}) {
		return v
	}
	ok, result := e.defined(s), *v
	result.status = status{e.Or(s.null, e.And(ok, v.null)), e.Or(s.invalid, e.And(ok, v.invalid)), e.Or(s.vague, e.And(ok, v.vague))}
	result.yes, result.no, result.options = e.And(ok, v.yes), e.And(ok, v.no), nil
	for _, o := range v.options {
		if when := e.And(ok, o.when); when != never {
			result.options = append(result.options, option{o.id, when})
		}
	}
	return &result
}

func (e *encoder) either(condition lit, then, otherwise *value) *value {
	return e.choose([]item{{condition, then}, {condition.Not(), otherwise}})
}

// choose returns the value of the case that holds. At most one may, and the caller gives the result a
// status for where none does.
func (e *encoder) choose(cases []item) *value {
	cases = slices.DeleteFunc(cases, func(c item) bool { return c.when == never })
	if len(cases) == 1 && cases[0].when == always {
		return cases[0].value
	}
	e.spend(len(cases))
	result := &value{
		status: status{
			e.some(cases, func(v *value) lit { return v.null }), e.some(cases, func(v *value) lit { return v.invalid }),
			e.some(cases, func(v *value) lit { return v.vague }),
		},
		yes: e.some(cases, func(v *value) lit { return v.yes }), no: e.some(cases, func(v *value) lit { return v.no }),
	}
	cases = slices.DeleteFunc(cases, func(c item) bool { return c.value.kind == noKind })
	for i, c := range cases {
		if i > 0 && (c.value.kind != result.kind || c.value.enum != result.enum || c.value.shape != result.shape) {
			return e.gap("a value of several types")
		}
		result.kind, result.enum, result.shape, result.real = c.value.kind, c.value.enum, c.value.shape, result.real || c.value.real
	}
	switch result.kind {
	case textKind:
		result.length = e.chooseWord(cases, func(v *value) logic.Word { return v.length })
		fallthrough
	case numberKind, dateKind:
		result.word = e.chooseWord(cases, e.wordOf)
	case objectKind, enumKind, classKind:
		result.options = e.options(cases)
	case collectionKind:
		e.chooseItems(result, cases)
	}
	return result
}

// some is true where an item is there that passes the test.
func (e *encoder) some(items []item, test func(*value) lit) lit {
	var lits []lit
	for _, it := range items {
		if l := e.And(it.when, test(it.value)); l != never {
			lits = append(lits, l)
		}
	}
	return e.Or(lits...)
}

func (e *encoder) chooseWord(cases []item, word func(*value) logic.Word) logic.Word {
	words := make([]logic.Word, len(cases))
	for i, c := range cases {
		words[i] = word(c.value)
	}
	return e.Select(presence(cases), words)
}

// options tells, for each id, where some item has it.
func (e *encoder) options(items []item) (merged []option) {
	var all []option
	for _, it := range items {
		e.spend(len(it.value.options))
		for _, o := range it.value.options {
			if when := e.And(it.when, o.when); when != never {
				all = append(all, option{o.id, when})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b option) int { return a.id - b.id })
	var lits []lit
	for i, o := range all {
		if lits = append(lits, o.when); i == len(all)-1 || all[i+1].id != o.id {
			merged, lits = append(merged, option{o.id, e.Or(lits...)}), lits[:0]
		}
	}
	return merged
}

func (e *encoder) chooseItems(result *value, cases []item) {
	result.inOrder = true
	for _, c := range cases {
		result.items, result.inOrder = e.appendIf(result.items, c.when, c.value.items), result.inOrder && c.value.inOrder
	}
	if result.shape.IsUnique() && len(cases) > 1 && ofObjects(result.items) {
		result.items, result.inOrder = e.byObject(result.items), false
	}
}

// same is true where two values that are no collections are both null, or defined and equal.
func (e *encoder) same(a, b *value) lit {
	e.spend(1)
	equal := never
	switch {
	case a.kind != b.kind || a.enum != b.enum || a.kind == noKind:
	case a.kind == booleanKind:
		equal = e.Or(e.And(a.yes, b.yes), e.And(a.no, b.no))
	case a.kind == textKind:
		equal = e.And(e.defined(a.status), e.defined(b.status), e.Equal(a.word, b.word), e.Equal(a.length, b.length))
	case a.kind == numberKind || a.kind == dateKind:
		equal = e.And(e.defined(a.status), e.defined(b.status), e.equalNumbers(a, b))
	default:
		if len(a.options) > len(b.options) {
			a, b = b, a
		}
		var lits []lit
		for _, o := range a.options {
			if at, ok := slices.BinarySearchFunc(b.options, o.id, func(o option, id int) int { return o.id - id }); ok {
				lits = append(lits, e.And(o.when, b.options[at].when))
			}
		}
		equal = e.Or(lits...)
	}
	return e.Or(equal, e.And(a.null, b.null))
}
