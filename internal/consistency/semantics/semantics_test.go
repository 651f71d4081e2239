package semantics

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// TestTheModelHas144Configurations tries all 512 choices of leaves, each as a FeatureIDE file.
func TestTheModelHas144Configurations(t *testing.T) {
	if features, groups := len(Tree().All()), len(choices()); features != 32 || groups != 9 || len(Constraints()) != 3 {
		t.Fatalf("%d features, %d choices and %d constraints", features, groups, len(Constraints()))
	}
	var legal []Keys
	for choice := range 1 << 9 {
		var leaves []string
		for i, group := range choices() {
			leaves = append(leaves, group.Children[choice>>i&1].Name)
		}
		if keys, err := ReadFeatureIDE(&diag.Source{Text: strings.Join(leaves, "\n")}); err == nil {
			legal = append(legal, keys)
		}
	}
	if slices.Sort(legal); len(legal) != 144 || !slices.Equal(legal, Configurations()) {
		t.Errorf("%d choices are legal, and Configurations has %d", len(legal), len(Configurations()))
	}
	for _, preset := range Presets() {
		if !slices.Contains(legal, preset.Keys) {
			t.Errorf("%s is illegal", preset.Name)
		}
	}
}

func TestFeatureIDE(t *testing.T) {
	const rest = "AllAttributesShownOD AllAttributesShownCD NonStrictOD\r\n"
	const xml = `<?xml version="1.0" encoding="UTF-8" standalone="no"?><configuration>
		<feature automatic="selected" manual="undefined" name="CDODConsistency"/>
		<feature automatic="undefined" manual="unselected" name="EmptyOMInvalidCD"/>
		<feature manual="selected" name="AllLinksShownOD"/> <feature manual="selected" name="AllowTypesOmittedOD"/>
		<feature automatic="unselected" manual="selected" name="StrictOD"/>
		<feature automatic="undefined" manual="undefined" name="AllowAttributesOmittedCD"/>
		<feature manual="selected" name="AllAttributesShownCD"/> <feature manual="selected" name="AllowAttributesOmittedOD"/>
	</configuration>`
	for text, want := range map[string]string{
		xml: "empty odAttrs types subtypes",
		rest + "# AllLinksShownOD\n\"od.allowObjectsOmitted\"\ncd.emptyOMInvalid\ncd.allowClassesOmitted": "objects links subtypes classes",
		rest + "AllLinksShownOD EmptyOMInvalidOD AllowTypesOmittedOD AllowClassesOmittedCD":               "f:2:54: this combination breaks constraint 1, not both classes and types",
		rest + "AllLinksShownOD EmptyOMInvalidOD AllowTypesOmittedOD AllowObjectsOmittedOD":               "constraint 2, objects implies links",
		rest + "AllLinksShownOD EmptyOMInvalidOD AllowTypesOmittedOD EmptyOMValidInstanceCD":              "constraint 3",
		rest + "StrictOD":                        "f:2:1: exactly one of NonStrictOD and StrictOD",
		rest:                                     "selects neither EmptyOMInvalidOD nor EmptyOMValidInstanceOD",
		"AllLinksShown":                          "(did you mean AllLinksShownOD?)",
		"<featureModel><struct/></featureModel>": "no FeatureIDE configuration",
		`<configuration><feature manual="unselected" name="LinksOD"/></configuration>`: "LinksOD is mandatory",
	} {
		keys, err := ReadFeatureIDE(&diag.Source{Name: "f", Text: text})
		if got := strings.Join(keys.Names(), " "); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestCondition(t *testing.T) {
	for want, least := range map[string][]Keys{
		"":                                  {0},
		"links":                             {Links},
		"objects and odAttrs":               {Objects | Links | ODAttrs},
		"odAttrs and (subtypes or cdAttrs)": {ODAttrs | Subtypes, ODAttrs | CDAttrs},
		"links and (objects or subtypes)":   {Links | Objects, Links | Subtypes},
		"cdAttrs or (odAttrs and subtypes)": {CDAttrs, ODAttrs | Subtypes},
		"links and types and (objects or cdAttrs)": {Types | Objects | Links, Types | Links | CDAttrs},
	} {
		consistent := slices.DeleteFunc(Configurations(), func(k Keys) bool { return !slices.ContainsFunc(least, k.Has) })
		if got := Condition(consistent); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
