package umlp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// These annotations of a slot keep what its values alone do not say.
const (
	unknownMark  = "unknown"  // it has a value, or further values, that the diagram leaves open
	computedMark = "computed" // one of those is an expression
	listMark     = "list"
	mapMark      = "map" // its values are keys and values in turn
)

func mark(slot *sketch.Slot, text string) {
	if !marked(slot, text) {
		slot.Annotations = append(slot.Annotations, notation.Name{Text: text})
	}
}

func marked(slot *sketch.Slot, text string) bool {
	return slices.ContainsFunc(slot.Annotations, func(a notation.Name) bool { return a.Text == text })
}

// IsOpen reports whether a slot leaves its value, or some of its values, unsaid.
func IsOpen(slot *sketch.Slot) bool { return marked(slot, unknownMark) }

// IsComputed reports whether a slot is open because it has an expression, which is not evaluated.
func IsComputed(slot *sketch.Slot) bool { return marked(slot, computedMark) }

// isOpaque reports whether an attribute has a type that its class diagram only names.
func isOpaque(f *meta.Feature) bool {
	return f.Member != nil && f.Data.Kind == meta.String && f.Data.Package.Origin != meta.Builtin
}

// Misfit says why the values of a slot are no value of an attribute, or is nil if they are.
func Misfit(slot *sketch.Slot, f *meta.Feature) error {
	drawn := f.Drawn()
	switch {
	case marked(slot, mapMark) && isOpaque(f):
		for i, v := range slot.Values {
			if t := drawn.Entries[i%2]; t != nil && t.Kind != meta.Date && !IsOpen(slot) {
				if _, err := v.Spelling(t); err != nil {
					return err
				}
			}
		}
		return nil
	case marked(slot, mapMark):
		return fmt.Errorf("a map is not a value of %s", f.Data)
	case marked(slot, listMark) && !f.Many() && !isOpaque(f):
		return fmt.Errorf("a list is not a value of %s", f.Data)
	}
	values := storable(slot, f)
	if n := len(values); n > drawn.Upper {
		return fmt.Errorf("it takes at most %d, and has %d values", drawn.Upper, n)
	} else if n < drawn.Lower && !IsOpen(slot) {
		return fmt.Errorf("it needs at least %d, and has %d", drawn.Lower, n)
	}
	var seen map[string]bool
	if f.Unique && len(values) > 1 {
		seen = map[string]bool{}
	}
	for _, v := range values {
		switch text, err := v.Spelling(f.Data); {
		case err != nil && f.Member != nil && f.Data.Kind == meta.Date && v.Kind == sketch.String: // a class diagram's Date takes any string
		case err != nil:
			return err
		case f.Member != nil && f.Data.Kind == meta.Enum && v.Kind != sketch.Name && v.Kind != sketch.Spelled:
			return fmt.Errorf("%v is no constant of %s: write it without quotes", v, f.Data)
		case seen[text]:
			return fmt.Errorf("it is a set, and holds %v twice", v)
		case seen != nil:
			seen[text] = true
		}
	}
	return nil
}

// Spellings returns the values of a slot that fits an attribute, as a model file spells them.
func Spellings(slot *sketch.Slot, f *meta.Feature) (texts []string) {
	for _, v := range storable(slot, f) {
		text, _ := v.Spelling(f.Data)
		texts = append(texts, text)
	}
	return texts
}

// storable returns the values of a slot as a model holds them for an attribute.
func storable(slot *sketch.Slot, f *meta.Feature) []sketch.Value {
	if isOpaque(f) && !f.Many() {
		if at := slices.IndexFunc(slot.Annotations, func(a notation.Name) bool { return a.Text == mapMark || a.Text == listMark }); at >= 0 {
			pos := slot.Annotations[at].Pos
			return []sketch.Value{{Kind: sketch.Spelled, Text: pos.Text(), Pos: pos}}
		}
	}
	isNull := func(v sketch.Value) bool { return v.Kind == sketch.Null }
	if f.Data.Kind != meta.Date && !isOpaque(f) && !slices.ContainsFunc(slot.Values, isNull) {
		return slot.Values
	}
	values := slices.DeleteFunc(slices.Clone(slot.Values), isNull)
	for i, v := range values {
		if isOpaque(f) {
			values[i].Kind = sketch.Spelled
		} else if f.Data.Kind == meta.Date {
			values[i].Text = isoDate(v.Text)
		}
	}
	return values
}

var dateParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d+)[-/.](\d\d?)[-/.](\d+)(?:\s+(\d\d?):(\d\d?):(\d\d?))?$`)
})

// isoDate respells MontiCore's dates as Ecore's. The year comes first, or else it has four digits.
func isoDate(text string) string {
	if len(text) == len("2006-01-02") && text[4] == '-' {
		return text
	}
	parts := dateParts().FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	if len(parts[1]) <= 2 && len(parts[3]) == 4 {
		parts[1], parts[3] = parts[3], parts[1]
	}
	text = fmt.Sprintf("%04s-%02s-%02s", parts[1], parts[2], parts[3])
	if parts[4] != "" {
		text += fmt.Sprintf("T%02s:%02s:%02s", parts[4], parts[5], parts[6])
	}
	return text
}

// ValueOf returns the value that a model file spells so.
func ValueOf(t *meta.DataType, text string) sketch.Value {
	switch t.Kind {
	case meta.Enum:
		cell, _ := t.Parse(text)
		return sketch.Value{Kind: sketch.Name, Text: t.Literals[cell].Name}
	case meta.Bool:
		return sketch.Value{Kind: sketch.Boolean, Text: text}
	case meta.Int, meta.BigInt:
		return sketch.Value{Kind: sketch.Integer, Text: text}
	case meta.Real, meta.Decimal:
		return sketch.Value{Kind: sketch.Real, Text: text}
	case meta.Char:
		if code, err := strconv.ParseUint(text, 10, 16); err == nil && !utf16.IsSurrogate(rune(code)) {
			text = string(rune(code))
		}
	}
	return sketch.Value{Kind: sketch.String, Text: text}
}

// A Shape names the type of a slot that no attribute declares, roughly and then closely. Two slots can be
// of one type unless they differ where neither is "".
type Shape [2]string

// ShapeOf returns as much of a slot's shape as its values tell.
func ShapeOf(slot *sketch.Slot) Shape {
	var first Shape
	if len(slot.Values) > 0 {
		v := slot.Values[0]
		first[0] = [...]string{
			sketch.Name: "a constant", sketch.String: "a string", sketch.Integer: "a number", sketch.Real: "a number",
			sketch.Boolean: "a Boolean", sketch.Null: "", sketch.Spelled: "",
		}[v.Kind]
		if enum, qualified := strings.CutSuffix(v.Text, "::"+simpleName(v.Text)); v.Kind == sketch.Name && qualified {
			first[1] = "a constant of " + simpleName(enum)
		}
	}
	switch {
	case marked(slot, mapMark):
		return Shape{"a map"}
	case marked(slot, listMark) || len(slot.Values) > 1:
		return Shape{"a list", only(first[0] != "", "a list that holds "+first[0])}
	}
	return first
}

// NewSlot returns a slot with values of an attribute.
func NewSlot(f *meta.Feature, values []sketch.Value) *sketch.Slot {
	slot := &sketch.Slot{Feature: notation.Name{Text: f.Drawn().Name}, Nature: sketch.Attribute, Values: values}
	if f.Many() {
		mark(slot, listMark)
	}
	return slot
}

// OpenSlot returns a slot of an attribute that has some value.
func OpenSlot(name string) *sketch.Slot {
	slot := &sketch.Slot{Feature: notation.Name{Text: name}, Nature: sketch.Attribute}
	mark(slot, unknownMark)
	return slot
}
