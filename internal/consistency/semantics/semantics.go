// Package semantics is the feature model of what class and object diagrams may mean, after Maoz,
// Ringert and Rumpe: 32 features and three constraints, which leave 144 configurations.
package semantics

import (
	"math/bits"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// Keys are the lenient choices of a configuration. With more of them, both diagrams stand for more
// object models, so a pair that is consistent stays so.
type Keys uint8

// The keys.
const (
	Empty Keys = 1 << iota
	Objects
	Links
	ODAttrs
	Types
	Subtypes
	CDAttrs
	Classes
)

const keyNames = "empty objects links odAttrs types subtypes cdAttrs classes"

// Has reports whether all of other are among the keys.
func (k Keys) Has(other Keys) bool { return k&other == other }

// Len returns the number of keys.
func (k Keys) Len() int { return bits.OnesCount8(uint8(k)) }

// Names returns the keys as users write them.
func (k Keys) Names() []string {
	names := []string{}
	for i, name := range strings.Fields(keyNames) {
		if k.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

// A Preset is a configuration with a name.
type Preset struct {
	Name string
	Keys Keys
}

// Presets returns the ready-made configurations, the default first.
func Presets() []Preset {
	return []Preset{
		{"strict", 0},
		{"testing", Empty},
		{"listing", ODAttrs | Subtypes},
		{"codegen", Empty | Objects | Links | ODAttrs | Types | Subtypes},
		{"elicitation", Objects | Links | ODAttrs | Types | Subtypes | CDAttrs},
	}
}

// A Feature is a node of the tree. An inner one is mandatory. One with a Key has two leaves, the
// strict one first, of which exactly one is chosen.
type Feature struct {
	Name     string
	Key      Keys
	Children []Feature
}

// Tree returns the root of the feature model.
func Tree() Feature {
	inner := func(name string, children ...Feature) Feature { return Feature{Name: name, Children: children} }
	choice := func(name string, key Keys, strict, lenient string) Feature {
		return Feature{name, key, []Feature{{Name: strict}, {Name: lenient}}}
	}
	return inner("CDODConsistency",
		inner("ODSemantics",
			choice("EmptyOMOD", Empty, "EmptyOMInvalidOD", "EmptyOMValidInstanceOD"),
			inner("CompletenessOD",
				choice("ObjectsOD", Objects, "AllObjectsShownOD", "AllowObjectsOmittedOD"),
				choice("LinksOD", Links, "AllLinksShownOD", "AllowLinksOmittedOD"),
				choice("AttributesOD", ODAttrs, "AllAttributesShownOD", "AllowAttributesOmittedOD"),
				choice("TypesOD", Types, "AllTypesShownOD", "AllowTypesOmittedOD")),
			choice("ObjectTypingOD", Subtypes, "StrictOD", "NonStrictOD")),
		inner("CDSemantics",
			choice("EmptyOMCD", Empty, "EmptyOMInvalidCD", "EmptyOMValidInstanceCD"),
			inner("CompletenessCD",
				choice("AttributesCD", CDAttrs, "AllAttributesShownCD", "AllowAttributesOmittedCD"),
				choice("ClassesCD", Classes, "AllClassesShownCD", "AllowClassesOmittedCD"))))
}

// All returns a feature and those under it, each before its children.
func (f Feature) All() []Feature {
	all := []Feature{f}
	for _, child := range f.Children {
		all = append(all, child.All()...)
	}
	return all
}

// A Constraint says that a leaf needs another, and if it is Mutual, the reverse too.
type Constraint struct {
	Text     string
	If, Then string
	Mutual   bool
}

// Constraints returns the cross-tree constraints, which are numbered from 1.
func Constraints() []Constraint {
	return []Constraint{
		{"not both classes and types", "AllowClassesOmittedCD", "AllTypesShownOD", false},
		{"objects implies links", "AllowObjectsOmittedOD", "AllowLinksOmittedOD", false},
		{"both diagrams agree on the empty object model", "EmptyOMInvalidCD", "EmptyOMInvalidOD", true},
	}
}

// A selection holds the chosen leaves, with where each was chosen.
type selection map[string]diag.Pos

func (s selection) has(leaf string) bool {
	_, chosen := s[leaf]
	return chosen
}

func choices() (groups []Feature) {
	for _, f := range Tree().All() {
		if f.Key != 0 {
			groups = append(groups, f)
		}
	}
	return groups
}

func (k Keys) selection(groups []Feature) selection {
	s := selection{}
	for _, group := range groups {
		s[group.Children[bits.OnesCount8(uint8(k&group.Key))].Name] = diag.Pos{}
	}
	return s
}

// check returns the first constraint that a whole selection breaks, as an error.
func (s selection) check() error {
	for i, c := range Constraints() {
		given, missing := c.If, c.Then
		if c.Mutual && !s.has(given) {
			given, missing = missing, given
		}
		if s.has(given) && !s.has(missing) {
			return diag.New(s[given], "semantics/illegal", "this combination breaks constraint %d, %s: %s needs %s", i+1, c.Text, given, missing)
		}
	}
	return nil
}

// Check returns an error that names a constraint which the keys break, or nil.
func (k Keys) Check() error { return k.selection(choices()).check() }

// Configurations returns all that are legal, in ascending order.
func Configurations() (all []Keys) {
	groups := choices()
	for k := range 1 << 8 {
		if Keys(k).selection(groups).check() == nil {
			all = append(all, Keys(k))
		}
	}
	return all
}

// sameName also takes the paper's spelling, in which od.allowLinksOmitted is AllowLinksOmittedOD.
func sameName(written, feature string) bool {
	if diagram, rest, found := strings.Cut(written, "."); found {
		written = rest + diagram
	}
	return strings.EqualFold(written, feature)
}

// ParseKey returns the key with that name, or whose lenient leaf has it.
func ParseKey(name string) (Keys, error) {
	for _, group := range choices() {
		if strings.EqualFold(name, group.Key.Names()[0]) || sameName(name, group.Children[1].Name) {
			return group.Key, nil
		}
	}
	all := strings.Fields(keyNames)
	return 0, diag.New(diag.Pos{}, "semantics/unknown-key", "there is no key %q%s; there are %s", name, diag.Suggest(name, all), diag.Series(all, "and"))
}
