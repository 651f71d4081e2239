package ocl

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// These are the constraints that a class diagram states without OCL.

// Multiplicity bounds the number of values.
func (f *feature) Multiplicity(lower, upper int) {
	f.owner.addCheck(Multiplicity, f.name,
		func() bool { return lower <= len(f.read().list) && len(f.values.list) <= upper },
		func() any { return miscount(len(f.values.list), lower, upper) })
}

// Range bounds each value of an integer attribute.
func (f *feature) Range(least, most int64) {
	f.owner.addCheck(ValueRange, f.name, func() bool { return inRange(f.read().list, least, most) }, outOfRange(least, most))
}

// Facets demands that the facets of a data type allow the spelling of each value.
func (f *feature) Facets(dataType string, allows func(string) bool) {
	f.owner.addCheck(Facet, f.name, func() bool { return areAllowed(f.read().list, allows) }, notAllowed(dataType))
}

// Identifier makes the value an ID, which no other object of the model may have. Only an object's
// first ID counts. None is a value that counts as no ID, or nil.
func (f *feature) Identifier(none any) {
	b := f.owner
	if b.identifier != nil {
		return
	}
	f.isIdentifier = true
	b.identifier = func() (string, bool) {
		if len(f.values.list) != 1 || Equal(f.values.list[0], none) {
			return "", false
		}
		return spellExactly(f.values.list[0]), true
	}
	b.addCheck(ID, f.name, func() bool {
		f.read()
		id, ok := b.identifier()
		return !ok || b.model.identifiers[id] == 1
	}, func() any { return "another object has the ID " + spellExactly(f.values.list[0]) })
}

// reidentify makes a write that may give an object an ID, or take one away.
func (b *Base) reidentify(write func()) {
	b.countIdentifier(-1)
	write()
	b.countIdentifier(1)
}

func (b *Base) countIdentifier(change int) {
	if !b.exists || b.identifier == nil {
		return
	}
	if id, ok := b.identifier(); ok {
		m := b.model
		if m.identifiers == nil {
			m.identifiers = map[string]int{}
		}
		if m.identifiers[id] += change; m.identifiers[id] == 0 {
			delete(m.identifiers, id)
		}
	}
}

// Keys demands that any two of the objects differ in one of some attributes.
func (f *feature) Keys(attributes ...string) {
	f.owner.addCheck(Key, f.name, func() bool {
		keys := &items{kind: Set}
		for _, object := range itemsOf(Set, f.read().list).list {
			values := &items{kind: Sequence}
			for _, attribute := range baseOf(object).features {
				if slices.Contains(attributes, attribute.name) {
					values.add(attribute.value())
				}
			}
			if !keys.add(values) {
				return false
			}
		}
		return true
	}, func() any { return "two objects have the same " + strings.Join(attributes, " and ") })
}

func miscount(count, lower, upper int) string {
	if count < lower {
		return fmt.Sprintf("the number of values is %d, and must be at least %d", count, lower)
	}
	return fmt.Sprintf("the number of values is %d, and must be at most %d", count, upper)
}

func inRange(values []any, least, most int64) bool {
	return !slices.ContainsFunc(values, func(value any) bool { return Compare(value, least) < 0 || Compare(value, most) > 0 })
}

func outOfRange(least, most int64) func() any {
	return func() any { return fmt.Sprintf("a value lies outside %d..%d", least, most) }
}

func areAllowed(values []any, allows func(string) bool) bool {
	return !slices.ContainsFunc(values, func(value any) bool { return !allows(spellExactly(value)) })
}

func notAllowed(dataType string) func() any {
	return func() any { return "a value does not belong to " + dataType }
}

// spellExactly spells a value for a facet or as an ID, without rounding.
func spellExactly(value any) string {
	if decimal, ok := value.(*big.Rat); ok {
		if digits, isExact := decimal.FloatPrec(); isExact {
			return decimal.FloatString(digits)
		}
	}
	return Spell(value)
}
