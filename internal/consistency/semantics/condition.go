package semantics

import (
	"cmp"
	"slices"
	"strings"
)

// Least returns those of some sets of keys that hold no other, the smallest first.
func Least(sets []Keys) (least []Keys) {
	for _, k := range slices.SortedFunc(slices.Values(sets), func(a, b Keys) int { return cmp.Or(a.Len()-b.Len(), cmp.Compare(a, b)) }) {
		if !slices.ContainsFunc(least, k.Has) {
			least = append(least, k)
		}
	}
	return least
}

// Condition returns a formula that is true of some configurations and of all more lenient ones, and
// of no other: "odAttrs and (subtypes or cdAttrs)". It is "" for none, and for all.
func Condition(configurations []Keys) string {
	terms := Least(configurations)
	if len(terms) == 0 {
		return ""
	}
	shared := ^Keys(0)
	for _, term := range terms {
		shared &= term
	}
	// Objects implies links, which then goes without saying.
	if !slices.ContainsFunc(terms, func(term Keys) bool { return !term.Has(Objects) }) {
		shared &^= Links
	}
	var alternatives []string
	for _, term := range terms {
		if term.Has(Objects) {
			term &^= Links
		}
		text := strings.Join((term &^ shared).Names(), " and ")
		if (term &^ shared).Len() > 1 {
			text = "(" + text + ")"
		}
		alternatives = append(alternatives, text)
	}
	factors, rest := shared.Names(), strings.Join(alternatives, " or ")
	if len(terms) > 1 && shared != 0 {
		rest = "(" + rest + ")"
	}
	if len(terms) > 1 {
		factors = append(factors, rest)
	}
	return strings.Join(factors, " and ")
}
