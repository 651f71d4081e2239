package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

func run(t spectest.Failer, spec *core.Spec, config *Config) *Report {
	t.Helper()
	report, err := Run(context.Background(), spec, config)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return report
}

// brief lists the findings as "CODE subject", and then the open questions as "? subject".
func brief(r *Report) string {
	var lines, open []string
	for _, f := range r.Findings {
		lines = append(lines, f.Rule.Code+" "+f.Subject)
	}
	for _, q := range r.Open {
		open = append(open, "? "+q.Subject)
	}
	slices.Sort(lines)
	return strings.Join(append(lines, open...), ", ")
}

const house = "House { *rooms:Room[1,*]#house boss:Room }\nRoom { area:Int name:String[1,1] house:House#rooms next:Room }"

func TestSolverRules(t *testing.T) {
	for _, c := range []struct{ name, metamodel, ocl, want string }{
		{"sound", house, "context Room inv big: area > 3 inv apart: next <> self context House inv few: rooms->size() <= 40", ""},
		{"endless nesting", "R\nA { *a:A[1,1] }\nB { a:A[1,1] }", "", "S02 A"},
		{"two containers", "P { *x:X#p }\nQ { *x:X#q }\nX { p:P[1,1]#x q:Q[1,1]#x }", "", "S02 X"},
		{"a root of its own", "A { b:B[1,1] }\nB", "", ""},
		{"counts", "P { by:R[3,3]#reads of:R[1,2]#wrote }\nR { reads:P[1,1]#by wrote:P[1,1]#of }", "", "S01 test, S02 P"},
		{"more than all", "Item { style:Style[1,1]#item }\nStyle < Item { item:Item#style }\nPoint < Item\nLine < Item", "", "S02 Point"},
		{"taken parts", "P { *x:X#p }\nQ { *x:X }\nX { p:P[1,1]#x }", "", "S03 Q.x"},
		{"abstract part", "R { x:X }\nA { *x:X[1,1] }\nabstract X", "", "S07 A, S08 R.x"},
		{"all abstract", "abstract A\nabstract B < A", "", "S08 test"},
		{"values", house, "context House inv a: rooms->size() > 5 inv b: rooms->size() < 3", "S04 House"},
		{"every and some", house, "context House inv a: rooms->exists(area > 100) context Room inv b: area < 50", "S04 House"},
		{"every and every", house, "context House inv a: rooms->forAll(area > 10) inv b: rooms->forAll(r | r.area < 5)", "S04 House"},
		{"selection", house, "context House inv a: rooms->select(area > 9)->size() = 2 context Room inv b: house <> null implies area < 9", "S04 House"},
		{"all instances", house, "context House inv a: Room.allInstances()->exists(name = 'x') context Room inv b: name <> 'x'", "S04 House"},
		{"neighbour", house, "context House inv a: boss <> null implies boss.area < 0 context Room inv b: area > 0", "S04 House.boss"},
		{"ban", house + "\nShed", "context Room inv a: next = null context Shed inv b: Shed.allInstances()->isEmpty()", "S09 Room.next, S09 Shed"},
		{"multiplicity", house, "context House inv a: rooms->notEmpty() context Room inv b: name <> null", "S05 House::a, S05 Room::b"},
		{"opposite", house, "context House inv a: rooms->forAll(house = self) context Room inv b: house <> null implies house.rooms->includes(self)", "S05 House::a, S05 Room::b"},
		{"tautology", house, "context Room inv a: area > 0 or area < 5 inv b: name.oclIsKindOf(String)", "S05 Room::a, S05 Room::b"},
		{"undefined is failing", house, "context Room inv a: next.area = next.area", ""},
		{"weaker", house, "context Room inv a: area > 10 inv b: area > 5", "S06 Room::b"},
		{"fractions", "A { x:Real y:Real }", "context A inv a: x > 0.75 inv b: x >= 0.5 inv c: x < y inv d: y > 0 inv e: x < 0.76", "S06 A::b, S06 A::d"},
		{"subclass", "A { x:Int c:Colour }\nB < A\nC < A", "context A inv a: x > 0 context B inv b: x < 0 context C inv c: c = Colour::red inv d: c <> Colour::blue", "S04 B, S06 C::d"},
		{"twins", house, "context House inv a: rooms->isUnique(name) inv b: rooms->isUnique(r | r.name)", "S06 House::b"},
		{"in other words", house, "context House inv a: rooms->isUnique(name) inv b: rooms->forAll(r, s | r <> s implies r.name <> s.name)", "S06 House::b"},
		{"the other way", house, "context House inv a: rooms->forAll(r, s | r.area = s.area implies r = s) inv b: rooms->isUnique(area)", "S06 House::b"},
		{"from the parts", house, "context House inv a: rooms->forAll(area > 0) context Room inv b: area > 5", "S06 House::a"},
		{"bounded idleness", "N { *kids:N[0,*]#up up:N#kids }", "context N inv a: up->closure(up)->excludes(self)", "S11 N::a"},
		{"odd ring", "R\nN { next:N[1,1] on:Bool }", "context N inv a: next.on <> on inv b: next.next.next = self", "S04 N"},
		{"bounded death", "R\nN { next:N[1,1] on:Bool }", "context N inv a: next.on <> on inv b: next.next.next.next.next = self", "S10 N"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := brief(run(t, spectest.Spec(t, c.metamodel, c.ocl), NewConfig())); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestManyQuantifiersHideNoProof(t *testing.T) {
	const noise = `context House inv apart: rooms->forAll(a, b | a <> b implies a.name <> b.name) inv named: rooms->forAll(name.size() > 2)
		inv odd: rooms->exists(name = 'Hall') inv pairs: rooms->forAll(a, b | a.next = b implies b.next <> a)
		inv big: rooms->forAll(area >= 18) `
	for more, want := range map[string]string{
		"inv none: rooms->select(area < 10)->isEmpty() inv sure: rooms->size() >= 0": "S05 House::sure, S06 House::none",
		"inv tiny: rooms->exists(area < 3)":                                          "S04 House",
	} {
		if got := brief(run(t, spectest.Spec(t, house, noise+more), NewConfig())); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatNeedsManyObjectsIsNeverAFinding(t *testing.T) {
	for _, ocl := range []string{
		"inv a: N.allInstances()->collect(v)->asSet()->size() * 2 < 600",
		"inv a: v = kids->size() inv b: v <= 50",
		"inv a: -up->closure(up)->size() > -30",
		"inv a: up->closure(up)->size() < 3 * 3 * 3",
	} {
		spec := spectest.Spec(t, "N { v:Int *kids:N[0,*]#up up:N#kids }", "context N "+ocl)
		if r := run(t, spec, NewConfig()); len(r.Findings) > 0 {
			t.Errorf("%s: got %s", ocl, brief(r))
		}
	}
}

func TestLetsThatDoubleAreNotWrittenOut(t *testing.T) {
	var ocl strings.Builder
	ocl.WriteString("context A inv a: x < 0 inv b: let a0 = x > 0 in ")
	for i := range 60 {
		fmt.Fprintf(&ocl, "let a%d = a%d and a%[2]d in ", i+1, i)
	}
	if got := brief(run(t, spectest.Spec(t, "A { x:Int }", ocl.String()+"a60"), NewConfig())); got != "S01 test, S04 A" {
		t.Errorf("got %q", got)
	}
}

func only(t *testing.T, rules string) *Config {
	t.Helper()
	config := NewConfig()
	if err := config.Read(&diag.Source{Text: "disable all " + rules}); err != nil {
		t.Fatal(err)
	}
	return config
}

func many(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i)
	}
	return text
}

// Each metamodel holds what breaks the rule, and what nearly does.
func TestCatalogue(t *testing.T) {
	cases := map[string][2]string{
		"D01":  {"P\nA < P { x:Int y:Int z:Int }\nB < P { x:Int y:String }\nQ\nC < Q { x:Int }", "A.x B.x"},
		"D02":  {"A { b:B }\nB\nC < A\nLone { x:Int }", "Lone"},
		"D03":  {"abstract A\nB < A\nC < B\nabstract D\nE < D\nF < D", "A"},
		"D04":  {"R { *e:E }\nabstract E\nSum < E { *left:E other:R }", "Sum.left"},
		"D05":  {"A\nabstract B < A\nabstract C < B", "B"},
		"D06":  {"A { *b:B#a *c:C#a }\nB { *a:A#b }\nC { a:A#c }", "A.b B.a"},
		"D07":  {"A { x:Int }\nB < A { x:Int y:Int }\nC { x:Int }", "B.x"},
		"D08":  {"A { x:Int[0,0] y:Int }", "A.x"},
		"D09":  {"P { *x:X#p *y:Y }\nQ { *x:X *y:Y }\nX { p:P[1,1]#x }\nSub < X\nY", "X"},
		"D10":  {"abstract E\nNot < E { *e:E[1,1] *f:E }\nR { *e:E[1,1] }", "Not.e"},
		"BP01": {"A\nB < A\nC < A\nD < B C\nE < D\nF < A B\nX\nG < B X", "D F"},
		"BP02": {"abstract A\nabstract B < A\nC < B\nabstract D", "D"},
		"BP03": {"R { *a:A b:B }\nA\nB", "test"},
		"BP04": {"P { *x:X *y:Y }\nQ { *x:X y:Y }\nX\nSub < X\nY", "X"},
		"BP05": {"A\nB < A\nC { d:D }\nD\nE < D", "A"},
		"BP06": {"A { b:B c:C#a me:A }\nB { a:A }\nC { a:A#c }", "A.b B.a"},
		"N01":  {"Book { bookTitle:String booking:Int }", "Book.bookTitle"},
		"N02":  {"Book { homeTown:String town:String }\nHomeTown", "Book.homeTown"},
		"N03":  {"A { owns:A worksFor:A writtenBy:A colour:A *part:A }", "A.colour"},
		"N04":  {"LivingRoom\nAddress\nStatus\nRooms\nroom\nIsOpen\nXMLFile", "IsOpen Rooms room"},
		"N05":  {strings.Repeat("A", 50) + "\n" + strings.Repeat("B", 51), strings.Repeat("B", 51)},
		"N06":  {"A { startDate:Int Start:Int start_date:Int }", "A.Start A.start_date"},
		"N07":  {"A { dateOfBirth:Date speed:Int ownedRule:Int computeSum:Int visible:Int isOpen:Bool }", "A.computeSum A.visible"},
		"N08":  {"A { isOpen:Bool hasKey:Bool enabled:Bool colour:Bool }", "A.colour"},
		"N09":  {"Client\nCustomer\nCustomerCard\nShop", "Client Customer"},
		"M01":  {"A {" + many(11, " a%d:Int") + "}\nB < A {" + many(10, " b%d:Int") + "}", "A"},
		"M02":  {"A {" + many(6, " r%d:T%[1]d") + "}\nB < A {" + many(6, " s%d:T0") + "}" + many(6, "\nT%d"), "A"},
		"M03":  {"A\nB < A" + many(6, "\nT%d { a:A }") + many(5, "\nU%d { b:B }"), "A"},
		"M04":  {"A\nB < A\nC < B\nD < C\nE < D\nF < E\nG < A F", "G"},
		"M05":  {"A\nB" + many(11, "\nS%d < A") + many(10, "\nT%d < B"), "A"},
	}
	properties := slices.DeleteFunc(catalogue(), func(r *Rule) bool { return r.Property == "" })
	if len(properties) != 30 {
		t.Errorf("the catalogue has %d properties", len(properties))
	}
	for _, rule := range properties {
		c := cases[rule.Code]
		want := rule.Code + " " + strings.Join(strings.Fields(c[1]), ", "+rule.Code+" ")
		if got := brief(run(t, spectest.Spec(t, c[0], ""), only(t, "enable "+rule.Name))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSettingsApplyInOrder(t *testing.T) {
	config := only(t, "enable clash, naming disable N03 error d03 limit M01 = 1 ignore M01 for 'Big*', '?', '[A]'")
	for code, want := range map[string]Level{"S04": Error, "S02": Off, "N01": Warning, "N03": Off, "D03": Error, "M01": Warning} {
		if got := config.rule(code).Level; got != want {
			t.Errorf("%s is %v, want %v", code, got, want)
		}
	}
	if err := config.Set("disable", notation.Name{Text: "naming"}); err != nil {
		t.Fatal(err)
	}
	r := run(t, spectest.Spec(t, "A { x:Int y:Int }\nBigB { x:Int y:Int }", ""), config)
	if brief(r) != "M01 A" || r.Ignored != 1 {
		t.Errorf("got %q, and %d ignored", brief(r), r.Ignored)
	}
}
