package consistency_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/consistency"
	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
)

func objects(class string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "%s%d:%s {}; ", strings.ToLower(class), i, class)
	}
	return out.String()
}

// answerOf returns all that is said of a pair.
func answerOf(t *testing.T, cd, ocl, od, allow string) string {
	spec := classDiagramOf(t, cd, ocl)
	p := pairOf(t, spec, od)
	r := must(p.Check(t.Context(), keysOf(t, allow)))(t)
	text := r.Verdict.String() + ": " + r.Limit
	if r.Witness != nil {
		return text + p.Changes(r.Witness.Objects).String()
	}
	for _, clash := range r.Clashes {
		text += clash.Message
		for _, note := range clash.Notes {
			text += "; " + note.Message
		}
	}
	return text
}

func TestAnswers(t *testing.T) {
	const twoWay, open = "class A; class B; association [1] A <-> B [*];", "objects links odAttrs types subtypes"
	const items = "class A; class B; class C; class D; association [1] A -> (items) B [1]; association [1] C -> (items) D [1]; association [2] A -> C [3];"
	const derived, successor = "class A { int x; /int d; }", "context A::d : Integer derive: x + 1"
	const byString, twoBs = "class A; class B { int n; } association A [String] -> B [1];", "a:A {}; b:B { n = 1; }; c:B { n = 1; };"
	const tight = `class A; class B; class C; class E; association [99..300] C -> B [51..154]; association [96..101] A -> E [98..103];
		association [146..153] A -> B [135..140]; association [52..55] A -> C [94..97];`
	const linked = "class A; class B extends A; association A -> (n) A;"
	var pairs strings.Builder
	for i := range 100 {
		fmt.Fprintf(&pairs, "link object%d -> (items) object%d;", i, 100+i)
	}
	for _, c := range []struct{ cd, ocl, od, allow, want string }{
		{twoWay, "", "a:A {}; b:B {}; link a -> b;", "", "inconsistent: a has b as b, but b does not have a as a"},
		{twoWay, "", "a:A {}; b:B {}; link a -> b;", "links", "consistent: the witness adds 1 link"},
		{twoWay, "", "a:A {}; b:B {}; link a -- b;", "", "consistent: the diagram is its own witness"},
		{"class A; class B; association A -> B;", "", "a:A {}; b:B {}; link a <-> b;", open, "b has a as a, but B has no such role"},
		{"class A; association A -> A [0..1];", "", objects("A", 2) + "link a0 -> a0, a1;", open, "a0 has 2 As as a; it is linked here; each A has at most 1 A as a"},
		{"abstract class A;", "", "a:A {};", open, "A is abstract, with no concrete subclass"},
		{"<<singleton>> class A; class B extends A;", "", "a:A {}; b:B {};", open, "there is exactly one A; b is a second"},
		{"<<singleton>> class A;", "", "", "empty", "the diagram has no A; there is exactly one A"},
		{"<<singleton>> class A;", "", "", "empty objects links", "adds 1 object"},
		{"abstract class A;", "", "", "objects links classes", "adds 1 object"},
		{"enum E; class A { E e; }", "", "a:A {};", open, "E has too few values"},
		{"class A { int x; }", "", `a:A { x = "1"; };`, open, `a has a bad x: "1" is not a value`},
		{"class A;", "", `a:A { x = 1; }; b:A { x = "1"; };`, "odAttrs cdAttrs", "but a has a number, and not a string"},
		{"class A;", "", "a:A { x = e; }; b:A { x = E.e; }; c:A { x = F.f; };", "cdAttrs", "but b has a constant of E, and not a constant of F"},
		{"class A; class B;", "", `a:Object { x = [1]; }; b:Object { x = ["1"]; }; c:Object { x = [true]; };`, "types cdAttrs", "no choice of classes and links suits a, b and c"},
		{"class A;", "", "a:A { x = 1; }; b:A {};", "cdAttrs", "but b has none"},
		{"class A;", "", "a:A { x = 1; }; b:A { x = 2.5; }; c:A {};", "odAttrs cdAttrs", "adds 1 attribute"},
		{"class A { int x; } class B { int y; }", "", "o:Object { x = 1; y = 1; };", open, "none of the 2 classes that o could have suits it; as A: o has y"},
		{"class A; association A -> A;", "", "a:A {}; z:Z {}; link z -> a;", "classes", "own witness"},
		{"class A; association A -> A;", "", "a:A {}; z:Z {}; link a -> (a) z;", "classes", "the class of z is Z, not A"},

		{"class A; class B; composition A -> B;", "", objects("A", 2) + "b:B {}; link a0, a1 -> b;", open, "b is a part twice"},
		{"class A; class B; class P; composition A -> P; composition [1] B -> P;", "", "a:A {}; p:P {}; link a -> p;", open, "p needs a second whole; it is a part of a"},
		{"class A; composition A -> A;", "", "a:A {}; link a -> a;", "", "own witness"},
		{"class A; composition A -> A;", "context A inv: true", "a:A {}; link a -> a;", "", "a is a part of itself"},
		{"class A; composition [1] A -> A;", "context A inv: true", "a:A {};", open, "could never end"},
		{"class A; class B; class P; composition A -> P [2]; composition B -> P [2];", "", "a:A {}; b:B {};" + objects("P", 3), "links", "a part has one whole"},
		{"class A; class B; class P; composition A -> P [2]; composition B -> P [2];", "", "a:A {}; b:B {};" + objects("P", 3), open, "adds 1 object and 4 links"},

		{"class A; class B; association [1] A -> B [0..2];", "", "a:A {};" + objects("B", 3), "links", "at least 3 links for 3 Bs, but there is room for 2 at 1 A"},
		{"class A; association [1] A -> A [2];", "", "a:A {};", open, "cannot work out, whatever objects are added"},
		{"class A; class B; association [1] A -> B [300];", "", objects("Object", 1000), "links types", "the numbers cannot work out"},
		{"class A; class B; association [1] A -> B [199];", "", objects("Object", 1000), "links types", "retypes 1000 objects and adds 995 links"},
		{"class A; class B; class C; association [31] A -> B [17]; association [13] B -> C [2];", "", "c:C {};", open, "adds 657 objects"},
		{"class A; class B; association [2] A -> B [2];", "", objects("A", 3) + objects("B", 3) + "link a0, a1 -> b0, b1;", "links", "a2 can have no more than 1 B as b, whatever links are added"},
		{"class A; class B; association [2] A -> B [2];", "", objects("A", 3) + objects("B", 3) + "link a0, a1 -> b0, b1;", open, "adds 2 objects and 4 links"},
		{"class A; association [1] A <-> A [1];", "", objects("A", 400), "links", "adds 200 links"},
		{"class A; class B extends A; class P; composition [1] A -> (x) P; composition [1] B -> (y) P [100..200];", "", objects("A", 300) + objects("B", 4) + objects("P", 700), "links", "adds 1400 links"},
		{tight, "", objects("Object", 1000), "links types", "consistent: the witness retypes"},
		{items, "", objects("Object", 200) + pairs.String(), "links types", "retypes 200 objects and adds 120 links"},
		{"class A; class B; association A -> B [999999999];", "", "a:A {};", open, "undecided: a witness would be beyond the limit"},

		{twoWay, "", "a:A {}; link a -- b;", "", "b has no type"},
		{twoWay, "", "a:A {}; link a -- b;", "types", "retypes 1 object"},
		{"enum E { e; } class A { E x; }", "", `a:A { x = "e"; };`, open, "is no constant of E"},
		{"class A; class B; association A -> B;", "", objects("Object", 2) + "link object0 -- object1;", "types", "retypes 2 objects"},
		{"class A; class B { int y; } association A -> B;", "", "b:Object { y = 1; }; a:Object {}; link b -- a;", "types", "undecided: there is no witness for one reading"},
		{"class A; class B; class C extends A; association [10..30] A <-> B [20]; association [1..*] C -> B [10..30];", "", objects("Object", 1000), "links types", "consistent: the witness retypes"},

		{"class A { int x; }", "", `a:A { x = "a" + "b"; };`, open, "undecided: all else fits, but the expression at test.od:1:26"},
		{"class A { int x; }", "", "a:A { x = 1 + 2; y = 1; };", "", "inconsistent: a has y"},
		{"class A { Optional<int> x = 5; }", "context A inv: x = null", "a:A { x = Optional.empty(); };", "", "own witness"},
		{"enum E { e; } class A { Optional<E> x; }", "context A inv: x = null", "a:A { x = null; };", "", "own witness"},
		{needsB, "", "a:A {}; b:B {}; z:Z {}; link a -> b; link a -- (b) z;", "classes", "the class of z is Z, not B"},
		{derived, successor, "a:A { x = 1; d = 2; };", "", "own witness"},
		{derived, successor, "a:A { x = 1; d = 7; };", open, "inconsistent: a has a bad d: its OCL gives 2"},
		{derived, successor, "a:A { d = 7; };", open, "undecided"},
		{byString, "", twoBs + `link a ["j"] -> b; link a ["k"] -> c;`, "", "own witness"},
		{byString, "", twoBs + "link a -> b, c;", "", "own witness"},
		{byString, "", twoBs + `link a ["k"] -> b, c;`, open, `inconsistent: a has more than 1 B as b under the key "k"`},
		{"class A; class B { int n; } association A [[n]] -> B [1];", "", twoBs + "link a -> b, c;", open, "inconsistent: a has more than 1 B as b under the key 1"},
		{"class A; class B { int n; } association A [boolean] -> B [1];", "", twoBs + "link a -> b, c;", "", "undecided: all else fits, but the keys"},

		{"class A { int x; }", "context A inv big: x > 5", "a:A { x = 1; };", open, "a violates A::big"},
		{"class A { int x; }", "context A inv big: x > 5", "a:A {};", open, "consistent: the witness adds 1 attribute"},
		{"class A { int x; }", "context A inv big: x > 5", "a:A { x = ...; };", "", "consistent: the witness adds 1 attribute"},
		{"class A { int x; }", "context A inv: x > 5 inv: x < 5", "a:A {};", open, "these cannot all hold"},
		{"class A; class B extends A;", "context A inv complete: oclIsKindOf(B)", objects("A", 500), open, "retypes 500 objects"},
		{needsB, "context B inv none: false", "a:A {};", open, "any B violates B::none"},
		{"class A; association A -> A;", "context A inv: self.a->notEmpty()", "a:A {};", "", "violates"},
		{"class A; association A -> A;", "context A inv: self.a->notEmpty()", "a:A {};", "links", "adds 1 link"},
		{linked, "context A inv: n->notEmpty() and n->excludes(self)", "a:A {}; link a -> (n) a;", open, "a violates A::inv1, whatever is added"},
		{linked, "context A inv: n->closure(n)->excludes(self)", objects("A", 2) + "link a0 (n) <-> (n) a1;", open, "a0 violates A::inv1, whatever is added"},
		{linked, "context A inv: n->size() < 2", objects("A", 2) + "link a0 -> (n) a0, a1;", open, "a0 violates A::inv1, whatever is added"},
		{linked, "context A inv: n->isEmpty() or n->size() > 1", objects("A", 2) + "link a0 -> (n) a1;", open, "consistent: the witness"},
		{"class A; association A -> (n) A [0..1];", "context A inv: n <> null", "a:A {};", open, "consistent: the witness"},
		{"class A;", "context A inv: A.allInstances()->size() > 2", "a:A {};", open, "adds 2 objects"},
	} {
		if got := answerOf(t, c.cd, c.ocl, c.od, c.allow); !strings.Contains(got, c.want) {
			t.Errorf("%s %s with %.80s allowing %q:\n got %s\nwant %s", c.cd, c.ocl, c.od, c.allow, got, c.want)
		}
	}
}

func TestRelaxations(t *testing.T) {
	for _, c := range []struct{ cd, od, allow, want string }{
		{cd2, od2, "", "[allow odAttrs and subtypes]"},
		{cd2, od2, "odAttrs", "[allow subtypes]"},
		{cd1, od2, "", "[]"},
		{cd1, "", "", "[allow empty allow objects and links]"},
		{"class A;", "z:Z {};", "types", "[allow classes, and no longer types]"},
		{"class A;", "z:Z {}; o:Object {};", "types", "[]"},
	} {
		got, complete, err := newPair(t, c.cd, "", c.od).Relax(t.Context(), keysOf(t, c.allow))
		if fmt.Sprint(got) != c.want || !complete || err != nil {
			t.Errorf("%s with %s: %v, %v, %v; want %s", c.cd, c.od, got, complete, err, c.want)
		}
	}
}

func TestSummariesAdmitWhatIsOpen(t *testing.T) {
	verdicts := map[semantics.Keys]consistency.Verdict{}
	for _, keys := range semantics.Configurations() {
		switch verdicts[keys] = consistency.Inconsistent; {
		case keys.Has(semantics.Objects | semantics.Subtypes):
			verdicts[keys] = consistency.Consistent
		case keys.Has(semantics.Objects):
			verdicts[keys] = consistency.Undecided
		}
	}
	const want = "consistent when objects and subtypes; inconsistent unless objects; undecided under 24"
	if got := consistency.Summarise(verdicts).Sentence; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
