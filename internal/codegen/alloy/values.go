package alloy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// values are the signatures that are no classes. Each is declared when it is first needed.
type values struct {
	enumerations []*enumeration
	texts        []textConstant

	textName, lengthName, rankingName, betweenName string
}

// An enumeration has no type if it is that of the Booleans.
type enumeration struct {
	of       *meta.DataType
	name     string
	literals []string
}

type textConstant struct{ name, text string }

// isWhole reports whether the values of a type are Alloy's integers.
func isWhole(t *meta.DataType) bool {
	return t != nil && slices.Contains([]meta.Kind{meta.Int, meta.BigInt, meta.Real, meta.Decimal, meta.Date}, t.Kind)
}

func isText(t *meta.DataType) bool { return t != nil && t.Kind.IsText() && !isWhole(t) }

func (t *translator) boolSig() *enumeration { return t.enumeration(nil) }

func (t *translator) bool(b bool) expr { return constantAtom(t.boolSig().literals[meta.BoolCell(b)]) }

func (t *translator) enumeration(of *meta.DataType) *enumeration {
	for _, e := range t.enumerations {
		if e.of == of {
			return e
		}
	}
	name, literals := "Bool", []meta.Literal{{Name: "False"}, {Name: "True"}}
	if of != nil {
		name, literals = of.Name, of.Literals
	}
	e := &enumeration{of: of, name: t.declare(name)}
	for _, l := range literals {
		e.literals = append(e.literals, t.declare(l.Name, name+"_"+l.Name))
	}
	t.enumerations = append(t.enumerations, e)
	return e
}

func (t *translator) textSig() string {
	if t.textName == "" {
		t.textName = t.declare("Text", "AnyText")
	}
	return t.textName
}

func (t *translator) text(text string) expr {
	i := slices.IndexFunc(t.texts, func(c textConstant) bool { return c.text == text })
	if i < 0 {
		const longestName = 20
		name := "EmptyText"
		if letters := []rune(text); text != "" {
			name = "Text_" + string(letters[:min(len(letters), longestName)])
		}
		t.textSig()
		i, t.texts = len(t.texts), append(t.texts, textConstant{t.declare(name), text})
	}
	return constantAtom(t.texts[i].name)
}

func (t *translator) lengthOf(text expr) expr {
	if i := slices.IndexFunc(t.texts, func(c textConstant) bool { return c.name == text.text }); i >= 0 {
		return t.number(int64(utf8.RuneCountInString(t.texts[i].text)))
	}
	if t.textSig(); t.lengthName == "" {
		t.lengthName = t.declare("length", "textLength")
	}
	return t.fit(text.join(expr{text: t.lengthName, most: 1, span: span{0, t.scope.window}}))
}

// ranking returns a relation from each object to all that come after it, in an order that Alloy chooses.
func (t *translator) ranking() string {
	if t.rankingName == "" {
		t.rankingName = t.declare("precedes")
	}
	return t.rankingName
}

func (t *translator) valueSignatures() section {
	s := section{title: "Values"}
	for _, e := range t.enumerations {
		if s.add("abstract sig " + e.name + " {}"); len(e.literals) > 0 {
			s.add("one sig " + strings.Join(e.literals, ", ") + " extends " + e.name + " {}")
		}
	}
	if t.textName == "" {
		return s
	}
	var length block
	if t.lengthName != "" {
		length = block{t.lengthName + ": one Int"}
	}
	s.add(signature("sig "+t.textName, length))
	for _, c := range t.texts {
		s.add("one sig " + c.name + " extends " + t.textName + " {} " + comment(meta.Quote(c.text), ""))
	}
	return s
}

// lengths states what is known of the lengths of strings.
func (t *translator) lengths(into *block) {
	if t.lengthName == "" {
		return
	}
	length := named(t.lengthName, 0)
	into.require(t.between(named(t.textName, 0).join(length), span{0, t.scope.window}))
	into.require(has("lone", length.join(integer(0))))
	for _, c := range t.texts {
		into.require(equal(named(c.name, 1).join(length), integer(min(utf8.RuneCountInString(c.text), t.scope.window))))
	}
	for _, f := range t.features {
		if f.Data != nil && f.Data.Kind == meta.Char {
			into.require(t.always(f, subset(t.instances(f.Owner).join(t.field(f, false)).join(length), integer(1))))
		}
	}
}

// between tests for membership of a constant set, which costs Alloy far less than two comparisons.
func (t *translator) between(numbers expr, s span) *formula {
	if t.betweenName == "" {
		t.betweenName = t.declare("between")
		defer t.apart()()
		low, _ := t.variable("low")
		high, _ := t.variable("high")
		i, _ := t.variable("i")
		t.helpers = append(t.helpers, helper{t.betweenName, fmt.Sprintf(
			"fun %[1]s[%[2]s, %[3]s: Int]: set Int { {%[4]s: Int | %[2]s <= %[4]s and %[4]s <= %[3]s} }", t.betweenName, low, high, i)})
	}
	return subset(numbers, named(fmt.Sprintf("%s[%d, %d]", t.betweenName, s.low, s.high), 0))
}

// ranges keeps numbers within their types, and within the spans that the width was chosen for. Where an
// invariant says the same, this form lets the solver rule most integers out at once.
func (t *translator) ranges() (b block) {
	largest := largestOf(t.scope.bits)
	for _, f := range t.features {
		if !isWhole(f.Data) {
			continue
		}
		r := t.scope.rangeOf(f)
		if r.low >= -largest || r.high <= largest {
			within := span{max(r.low, -largest-1), min(r.high, largest)}
			b.require(t.always(f, t.between(t.instances(f.Owner).join(t.field(f, false)), within)))
		}
	}
	t.lengths(&b)
	return b
}

// remarkOnValues names what every condition shares.
func (t *translator) remarkOnValues() {
	say := func(subject, format string, args ...any) {
		t.remark(Remark{Subject: subject, Reason: fmt.Sprintf(format, args...)})
	}
	about := func(test func(f *meta.Feature) bool, subject, reason string) {
		if features := t.someFeatures(test); features != "" {
			say(subject, reason, features)
		}
	}
	ofKind := func(kinds ...meta.Kind) func(*meta.Feature) bool {
		return func(f *meta.Feature) bool { return f.Data != nil && slices.Contains(kinds, f.Data.Kind) }
	}
	largest := largestOf(t.scope.bits)
	if slices.ContainsFunc(t.features, func(f *meta.Feature) bool { return isWhole(f.Data) }) {
		say("integers", "they have %d bits, so only values from %d to %d are tried", t.scope.bits, -largest-1, largest)
	}
	about(func(f *meta.Feature) bool { return isWhole(f.Data) && t.scope.rangeOf(f).narrowed }, "integers",
		fmt.Sprintf("to leave room for arithmetic, the values of %%s stay from %d to %d", -t.scope.window, t.scope.window))
	about(ofKind(meta.Real, meta.Decimal), "reals", "only whole numbers are tried for %s")
	about(ofKind(meta.Date), "dates", "whole numbers stand for the values of %s")
	if t.lengthName != "" {
		say("strings", "each is an atom with a length of at most %d and no characters; a model has up to %d", t.scope.window, t.scope.texts)
	} else if t.textName != "" {
		say("strings", "each is an atom with no characters; a model has up to %d", t.scope.texts)
	}
	about(func(f *meta.Feature) bool { return repeats(f) && t.lists[f] == "" }, "bags", "no value is held twice by %s")
	about(func(f *meta.Feature) bool {
		return repeats(f) && t.lists[f] != "" && f.Upper > t.scope.places(f)
	}, "bags", "only lists of up to "+strconv.Itoa(t.listScope())+" values are tried for %s")
	about(func(f *meta.Feature) bool { return f.Many() && f.Ordered && t.lists[f] == "" }, "order", "it is not kept for %s")
	about(func(f *meta.Feature) bool { return f.Static }, "static features", "each object has a value of its own for %s")
	if slices.ContainsFunc(t.Operations, func(op *contract.Operation) bool { return len(op.Frame) > 0 }) {
		say("operations", "they neither create nor delete objects")
	}
	for _, name := range t.Spec.Skipped {
		say(name, "it was skipped on request")
	}
}

// someFeatures lists the first few fields that pass a test.
func (t *translator) someFeatures(test func(*meta.Feature) bool) string {
	const few = 6
	var names []string
	for _, f := range t.features {
		if test(f) {
			names = append(names, f.String())
		}
	}
	if more := len(names) - few; more > 1 {
		names = append(names[:few], diag.Count(more, "other feature"))
	}
	return diag.Series(names, "and")
}

// defaultOf returns the default of an attribute.
func (t *translator) defaultOf(f *meta.Feature) expr {
	switch kind := f.Data.Kind; {
	case kind == meta.Bool:
		return t.bool(f.Default == 1)
	case kind == meta.Enum:
		return t.constant(core.EnumValue{Type: f.Data, Index: int(f.Default)}).atom
	case kind == meta.Int:
		return t.number(f.Default.Int())
	case kind == meta.Real:
		return t.constant(f.Default.Real()).atom
	case isWhole(f.Data):
		refuse("its default is no integer")
	}
	return t.text(t.Spec.Meta.Constant(f.Default))
}
