package operator

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const header = "module M; create OUT : T from IN : S;\n"

func parse(t *testing.T, body string) *syntax.Unit {
	unit, err := syntax.Parse(&diag.Source{Name: "m.atl", Text: header + body})
	if err != nil {
		t.Fatalf("%v in\n%s", err, body)
	}
	return unit
}

func subject(t *testing.T, body string) Subject {
	s := Subject{Unit: parse(t, body), Classes: map[string][]*meta.Class{}}
	for name, text := range map[string]string{
		"S": "Team { lead:Person deputy:Person from:Team members:Person[0,*] }\nPerson { name:String desk:Team }\nBoss < Person { title:String }",
		"T": "abstract Box { label:String[1,1] }\nCard < Box { colour:Colour }\nGroup < Box { head:Card }",
	} {
		s.Classes[name] = spectest.Spec(t, text, "").Meta.Packages[0].Classes
	}
	s.Class = func(metamodel, name string) *meta.Class {
		if i := slices.IndexFunc(s.Classes[metamodel], func(c *meta.Class) bool { return c.Name == name }); i >= 0 {
			return s.Classes[metamodel][i]
		}
		return nil
	}
	return s
}

func changes(t *testing.T, operator, body string) (all []Change, bodies []string) {
	all = Changes(subject(t, body), keep(All(), func(op Operator) bool { return op.Name == operator }))
	for _, c := range all {
		bodies = append(bodies, strings.TrimPrefix(c.Apply(header+body), header))
		parse(t, bodies[len(bodies)-1])
	}
	return all, bodies
}

// In each case, what the mutants have in place of the text between « and » is listed in full.
func TestOperators(t *testing.T) {
	helper := func(body string) string { return "helper context S!Team def: h : OclAny = " + body + ";" }
	person := func(rest string) string { return "rule R { from p : S!Person" + rest + " }" }
	group := func(bindings string) string {
		return "rule R { from t : S!Team to g : T!Group" + bindings + ", c : T!Card (label <- '', colour <- #red) }"
	}
	const lazy, matched = "lazy rule L { from p : S!Person to c : T!Card }", "rule R { from p : S!Person }"
	tested := map[string]bool{}
	for _, test := range []struct {
		operator, module string
		want             []string
	}{
		{"AddNavigationAfterOptionalFeature", helper("Sequence {«self.lead», self.members, self.deputy.name}"), []string{"self.lead.desk"}},
		{"DeleteRule", matched + "«\nrule B extends R { from p : S!Boss }\n" + lazy + "\n»", []string{"\n" + lazy + "\n", "\nrule B extends R { from p : S!Boss }\n"}},
		{"RemoveBindingOfCompulsoryFeatureMutator", person(" to c : T!Card («label <- 'a', »colour <- #red)"), []string{""}},
		{"RemoveEnclosingConditional", helper("if «self.lead.oclIsUndefined()» then self.deputy.oclIsUndefined() else self.lead.name endif"), []string{"false"}},
		{"RemoveEnclosingConditional", helper("if«(self.lead <> OclUndefined)»then self.lead.name else '' endif"), []string{" true "}},
		{"ReplaceFeatureAccessBySubtypeFeatureMutator", helper("self.members->first().«name»"), []string{"title"}},
		{"ReplaceHelperCallParameter", lazy + helper("self.members->collect(a | self.members->collect(b | thisModule.L(«b»)))"), []string{"self"}},
		{"RestrictRuleFilterMutator", person(" (true or false«»)"), []string{" and p.oclIsTypeOf(S!Boss)", " and p.name = ''"}},
		{"RSCC", helper("let t : S!Team = self in t.«lead»"), []string{"deputy", "members"}},
		{"ROCC", helper("self.h2.«lead»") + "helper context S!Team def: h2 : S!Team = self;", []string{`"from"`}},
		{"RSMA", helper("(self.lead«»).oclIsUndefined() or self.deputy.name = ''"), []string{".desk"}},
		{"RSMD", helper("self.lead = «self.lead.desk.lead»"), []string{"self.lead.desk"}},
		{"CFCP", helper("self.members->select(m | m.oclIsKindOf(S!Boss)«»)"), []string{" and m.oclIsTypeOf(S!Boss)", " and m.name = ''"}},
		{"CFCD", helper("self.members«->reject(m | true)»->size()"), []string{""}},
		{"CFCA", helper("self.members->select(m | self.members->isEmpty())->union(«self.members»)"), []string{"(if self.members->isEmpty() then Sequence {} else Sequence {self.members->first()} endif)"}},
		{"CCCR", person(" to c : T!«Card»"), []string{"Box", "Group"}},
		{"CACD", group(" (label <- ''«, head <- c»)"), []string{""}},
		{"CACA", group(" (head <- t.lead«»)"), []string{", head <- c"}},
		{"MatchedRuleDeletion", lazy + "\n«" + matched + "\n»", []string{""}},
		{"MatchedRuleNameChange", lazy + "rule «R» { from p : S!Person }", []string{"R_renamed"}},
		{"InPatternElementAddition", person("«» (true)") + "rule A { from p : S!Person } rule B extends A { from p : S!Boss }", []string{", extraTeam : S!Team", ", extraPerson : S!Person", ", extraBoss : S!Boss"}},
		{"InPatternElementDeletion", "rule R { from «p : S!Person, t : S!Team (t.lead = p)» }", []string{"t : S!Team (t.lead = OclUndefined)", "p : S!Person (OclUndefined.lead = p)"}},
		{"InPatternElementClassChange", lazy + "rule R { from p : S!«Person» }", []string{"Boss", "Team"}},
		{"InPatternElementNameChange", "rule R { from «p : S!Person (p».desk.members->exists(p | p.name = '')) }", []string{"p_renamed : S!Person (p_renamed"}},
		{"FilterAddition", lazy + person("«» to c : T!Card"), []string{" (p.name = '')"}},
		{"FilterDeletion", person("« (true)» to c : T!Card"), []string{""}},
		{"FilterConditionChange", person(" («true»)"), []string{"p.name = ''"}},
		{"OutPatternElementAddition", person(" to\n\t\tc : T!Card«»"), []string{",\n\t\textraBox : T!Box", ",\n\t\textraCard : T!Card", ",\n\t\textraGroup : T!Group"}},
		{"OutPatternElementDeletion", person(" to «g : T!Group (head <- c), c : T!Card»"), []string{"c : T!Card", "g : T!Group (head <- OclUndefined)"}},
		{"OutPatternElementDeletion", person(" to «g : T!Group, c : T!Card } rule B extends R { from p : S!Boss to g : T!Group (head <- c, head <- g)»"), []string{
			"c : T!Card } rule B extends R { from p : S!Boss to g : T!Group (head <- c, head <- g)",
			"g : T!Group } rule B extends R { from p : S!Boss to g : T!Group (head <- OclUndefined, head <- g)",
		}},
		{"OutPatternElementClassChange", person(" to c : T!«Card»"), []string{"Group"}},
		{"OutPatternElementNameChange", person(" to «c : T!Card do { c».label <- ''; }"), []string{"c_renamed : T!Card do { c_renamed"}},
		{"BindingAddition", group("«»"), []string{" (label <- 'dummy')", " (head <- c)"}},
		{"BindingDeletion", person(" to c : T!Card (\r\n«\tlabel <- '', -- why\r\n\tcolour <- #red\r\n»)"), []string{"\t-- why\r\n\tcolour <- #red\r\n", "\tlabel <- '' -- why\r\n"}},
		{"BindingFeatureChange", person(" to c : T!Card («label» <- '')"), []string{"colour"}},
		{"BindingValueChange", person(" to c : T!Card (colour <- «#blue»)"), []string{"#green", "#red"}},
	} {
		before, rest, _ := strings.Cut(test.module, "«")
		old, behind, _ := strings.Cut(rest, "»")
		var want []string
		for _, text := range test.want {
			want = append(want, before+text+behind)
		}
		if _, got := changes(t, test.operator, before+old+behind); !slices.Equal(got, want) {
			t.Errorf("%s gives\n%q, want\n%q", test.operator, got, want)
		}
		tested[test.operator] = true
	}
	if tested["MatchedRuleAddition"] = true; len(tested) != 35 || len(All()) != 35 {
		t.Errorf("%d of %d operators are tested", len(tested), len(All()))
	}
}

func TestAddedRulesHaveFreshNames(t *testing.T) {
	const module = "rule AddedTeam2Card { from p : S!Person } -- no line break follows"
	_, got := changes(t, "MatchedRuleAddition", module)
	want := module + "\nrule AddedTeam2Card2 {\n\tfrom\n\t\tsourceTeam : S!Team\n\tto\n\t\ttargetCard : T!Card\n}\n"
	if len(got) != 6 || got[0] != want {
		t.Errorf("got %q", got)
	}
}

func TestWhichRenamesAreEquivalent(t *testing.T) {
	const pair = "rule R { from t : S!Team, p : S!Person to a : T!Card, b : T!Card } helper def: h : OclAny = "
	for _, test := range []struct {
		operator, module string
		want             []bool
	}{
		{"InPatternElementNameChange", pair + "Tuple {p = 1};", []bool{true, false}},
		{"InPatternElementNameChange", "rule R { from p : S!Person } helper def: h : OclAny = Tuple {p = 1};", []bool{true}},
		{"InPatternElementNameChange", "rule A { from p : S!Person } rule B extends A { from p : S!Boss }", []bool{true}},
		{"OutPatternElementNameChange", pair + "thisModule.resolveTemp(1, 'b') + 'a';", []bool{true, false}},
		{"OutPatternElementNameChange", pair + "thisModule.resolveTemp(1, 'x' + 'y');", []bool{false, false}},
	} {
		all, bodies := changes(t, test.operator, test.module)
		var got, recognised []bool
		for i, c := range all {
			got = append(got, c.Equivalent)
			recognised = append(recognised, Equivalence(subject(t, test.module))(parse(t, strings.ReplaceAll(bodies[i], "_renamed", "2 -- anew\n"))))
		}
		if !slices.Equal(got, test.want) || !slices.Equal(recognised, test.want) {
			t.Errorf("%s: ours are %v, and laid out anew %v; want %v", test.module, got, recognised, test.want)
		}
	}
}

func TestEquivalenceTakesNoOtherChange(t *testing.T) {
	const module = "rule R { from p : S!Person (true or false and p.name = 'a') to c : T!Card }"
	isEquivalent := Equivalence(subject(t, module))
	for _, test := range []struct {
		old, changed string
		want         bool
	}{
		{"p.name", "(p).name", true},
		{"false and p.name = 'a'", "(false and p.name = 'a')", false},
		{"'a'", "'b'", false},
		{"name", "title", false},
		{"from p", "from q", false},
		{"to c", "to p", false},
	} {
		if got := isEquivalent(parse(t, strings.Replace(module, test.old, test.changed, 1))); got != test.want {
			t.Errorf("%s for %s: equivalent is %v", test.changed, test.old, got)
		}
	}
}
