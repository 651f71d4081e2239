// Package operator makes the mutants of an ATL module, each as a few edits of its text.
package operator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A Kind is a family of operators. The literature files each under the Folder's name.
type Kind struct{ Name, Folder string }

// An Operator is one way to get a module wrong.
type Operator struct {
	Name  string
	Kind  Kind
	apply func(*mutator)
}

// Kinds returns the three families.
func Kinds() []Kind { return []Kind{{"typing", "zoo"}, {"semantic", "mottu"}, {"syntactic", "wimmer"}} }

// All returns the operators, by kind.
func All() []Operator {
	kinds := Kinds()
	typing, semantic, syntactic := kinds[0], kinds[1], kinds[2]
	return []Operator{
		{"AddNavigationAfterOptionalFeature", typing, (*mutator).navigateAfterOptional},
		{"DeleteRule", typing, (*mutator).deleteAnyRule},
		{"RemoveBindingOfCompulsoryFeatureMutator", typing, (*mutator).deleteCompulsoryBinding},
		{"RemoveEnclosingConditional", typing, (*mutator).fixCondition},
		{"ReplaceFeatureAccessBySubtypeFeatureMutator", typing, (*mutator).readSubclassFeature},
		{"ReplaceHelperCallParameter", typing, (*mutator).changeArgument},
		{"RestrictRuleFilterMutator", typing, (*mutator).narrowGuard},

		{"RSCC", semantic, (*mutator).followReferenceToSameClass},
		{"ROCC", semantic, (*mutator).followReferenceToOtherClass},
		{"RSMA", semantic, (*mutator).lengthenChain},
		{"RSMD", semantic, (*mutator).shortenChain},
		{"CFCP", semantic, (*mutator).narrowAnyFilter},
		{"CFCD", semantic, (*mutator).deleteAnyFilter},
		{"CFCA", semantic, (*mutator).keepFirstElement},
		{"CCCR", semantic, (*mutator).createRelative},
		{"CACD", semantic, (*mutator).deleteReferenceBinding},
		{"CACA", semantic, (*mutator).bindAnyReference},

		{"MatchedRuleAddition", syntactic, (*mutator).addRule},
		{"MatchedRuleDeletion", syntactic, (*mutator).deleteMatchedRule},
		{"MatchedRuleNameChange", syntactic, (*mutator).renameRule},
		{"InPatternElementAddition", syntactic, (*mutator).addSource},
		{"InPatternElementDeletion", syntactic, (*mutator).deleteSource},
		{"InPatternElementClassChange", syntactic, (*mutator).changeSourceClass},
		{"InPatternElementNameChange", syntactic, (*mutator).renameSource},
		{"FilterAddition", syntactic, (*mutator).addGuard},
		{"FilterDeletion", syntactic, (*mutator).deleteGuard},
		{"FilterConditionChange", syntactic, (*mutator).changeGuard},
		{"OutPatternElementAddition", syntactic, (*mutator).addTarget},
		{"OutPatternElementDeletion", syntactic, (*mutator).deleteTarget},
		{"OutPatternElementClassChange", syntactic, (*mutator).changeTargetClass},
		{"OutPatternElementNameChange", syntactic, (*mutator).renameTarget},
		{"BindingAddition", syntactic, (*mutator).bindUnbound},
		{"BindingDeletion", syntactic, (*mutator).deleteAnyBinding},
		{"BindingFeatureChange", syntactic, (*mutator).changeBoundFeature},
		{"BindingValueChange", syntactic, (*mutator).changeBoundValue},
	}
}

// A Subject is a module that compiles, with what its names stand for.
type Subject struct {
	Unit      *syntax.Unit
	Libraries []*syntax.Unit // which are not mutated
	// Classes holds the classes of each metamodel, by the module's name for it.
	Classes map[string][]*meta.Class
	// Class looks up Metamodel!Name, and may return nil.
	Class func(metamodel, name string) *meta.Class
}

func (s Subject) units() []*syntax.Unit { return append([]*syntax.Unit{s.Unit}, s.Libraries...) }

// A Change turns the module into one mutant.
type Change struct {
	Operator *Operator
	Edits    []Edit // in the order of the text
	// Equivalent tells that it only renames what nothing else names.
	Equivalent bool
}

// An Edit replaces a range of bytes.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns the mutant's text.
func (c Change) Apply(text string) string {
	parts, at := make([]string, 0, 2*len(c.Edits)+1), 0
	for _, e := range c.Edits {
		parts, at = append(parts, text[at:e.Start], e.Text), e.End
	}
	return strings.Join(append(parts, text[at:]), "")
}

// Changes returns what each operator makes of a module. Two operators may make the same change.
func Changes(s Subject, operators []Operator) []Change {
	m := newMutator(s)
	for i := range operators {
		m.operator, m.seen = &operators[i], map[Edit]bool{}
		m.operator.apply(m)
	}
	return m.changes
}

// At one place an operator tries only so many alternatives, the nearest first. That keeps the number of
// mutants in proportion to the module, however large its metamodels. Target elements, of which there
// are most, get fewer classes and bindings.
const mostChoices, mostClasses, mostBindings = 6, 4, 4

func first[T any](n int, items []T) []T { return items[:min(n, len(items))] }

// emit records a change, unless it changes nothing or the operator has made it already.
func (m *mutator) emit(edits ...Edit) { m.record(Change{Edits: edits}) }

func (m *mutator) record(c Change) {
	slices.SortFunc(c.Edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	if e := c.Edits[0]; len(c.Edits) == 1 {
		if m.seen[e] || m.text[e.Start:e.End] == e.Text {
			return
		}
		m.seen[e] = true
	}
	for i, e := range c.Edits {
		c.Edits[i] = m.spaced(e)
	}
	c.Operator = m.operator
	m.changes = append(m.changes, c)
}
