package alloy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const (
	trees     = "A { n:Int[1,1] pal:A *parts:A[0,*] }"
	recursive = `context A
def: up() : A = oclContainer().oclAsType(A)
def: depth() : Integer = if up() = null then 0 else up().depth() + 1 endif
def: even() : Boolean = up() = null or up().odd()
def: odd() : Boolean = up() <> null and up().even()
def: top() : A = if up() = null then self else up().top() endif
def: below() : Set(A) = parts->union(parts.below())->asSet()
def: pals() : Set(A) = parts.pals()->asSet()->including(pal)
def: nearestPal() : A = if pal <> null then pal else up().nearestPal() endif
def: bad() : Boolean = up() = null or (good() and 'a'.toUpperCase() = 'A')
def: good() : Boolean = up().bad()
`
)

func TestAlloyAgreesOnRecursionAndOrder(t *testing.T) {
	needAlloy(t)
	var texts []string
	cases := []struct {
		invariant string
		least     int // objects, or 0 if no number will do
	}{
		{"A.allInstances()->exists(depth() = 2)", 3},
		{"A.allInstances()->exists(depth().oclIsUndefined())", 0},
		{"A.allInstances()->exists(odd())", 2},
		{"A.allInstances()->exists(even() = odd())", 0},
		{"A.allInstances()->exists(a | a.top() <> a and a.top() <> a.up())", 3},
		{"A.allInstances()->exists(below()->size() > parts->size())", 3},
		{"A.allInstances()->exists(pal <> null and pals()->includes(null))", 2},
		{"A.allInstances()->exists(a | a.pal = null and a.nearestPal() = a)", 2},
		{"A.allInstances()->exists(pal = null and nearestPal() = null)", 0},
		{"nearestPal().oclIsInvalid()", 1},
		{"A.allInstances()->exists(parts->asSet()->asOrderedSet()->at(2) <> null)", 3},
		{"A.allInstances()->exists(let s = parts->asSet()->asOrderedSet() in s->at(2) = s->first())", 0},
		{"A.allInstances()->exists(let s = parts->asSet()->asOrderedSet() in s->indexOf(s->last()) = 2)", 3},
		{"A.allInstances()->exists(let s = parts->asSet()->asOrderedSet() in s->at(s->size()) <> s->last())", 0},
	}
	const most = 3
	for _, c := range cases {
		spec := spectest.Spec(t, trees, recursive+"inv: "+c.invariant)
		for size := 1; size <= most; size++ {
			texts = append(texts, export(t, spec, count.Bounds{Size: &count.Range{Min: size, Max: size}}).Text)
		}
	}
	for i, a := range askAlloy(t, "solve", texts) {
		c, size := cases[i/most], 1+i%most
		if want := c.least > 0 && size >= c.least; a.found["instance"] != want || len(a.warnings) > 0 {
			t.Errorf("%s among %d objects: want an instance: %v; warnings: %v\n%s", c.invariant, size, want, a.warnings, a.text)
		}
	}
}

func TestRecursionFallsWithWhatItCalls(t *testing.T) {
	m := export(t, spectest.Spec(t, trees, recursive+"inv first: bad() inv second: good() inv third: odd() def: shout() : String = 'a'.toUpperCase() inv fourth: shout() = 'A'"), count.Bounds{})
	for _, want := range []string{"A::first: in bad, toUpperCase", "A::second: in bad, toUpperCase", "A::fourth: in shout, toUpperCase", "fact odd_definition", "fact even_definition"} {
		if !strings.Contains(m.Text, want) {
			t.Errorf("want %q in\n%s", want, m.Text)
		}
	}
	if strings.Contains(m.Text, "good_") {
		t.Errorf("good has a table, although bad has none:\n%s", m.Text)
	}
}

func TestALongRingOfCallsIsLeftOut(t *testing.T) {
	const n = 200
	var ocl strings.Builder
	for i := range n {
		fmt.Fprintf(&ocl, "def: f%d() : Boolean = parts->forAll(f%d())\n", i, (i+1)%n)
	}
	m := export(t, spectest.Spec(t, trees, "context A "+ocl.String()+"inv i: f0()"), count.Bounds{})
	if !strings.Contains(m.Text, "A::i: in f99, calls nest more than 100 deep") || strings.Contains(m.Text, "_definition") {
		t.Error(m.Text)
	}
}

func TestSizesBeyondTheScopeAreNamed(t *testing.T) {
	for ocl, threshold := range map[string]int{
		"links->size() < 100": 100, "links->size() <= 4": 5, "links->size() > 4": 5, "links->size() >= 9": 9, "links->size() <> 5": 5,
		"links->size() < 4": 0, "links->size() <= 3": 0, "links.links->size() < 10": 0, "n < 100": 0,
	} {
		spec := spectest.Spec(t, "A { n:Int[1,1] links:A[0,*] }", "context A inv i: "+ocl)
		m := export(t, spec, count.Bounds{Size: &count.Range{Min: 1, Max: 4}})
		want := fmt.Sprintf("scope: invariant A::i has a limit that takes %d elements", threshold)
		if strings.Contains(m.Text, "scope: ") != (threshold > 0) || threshold > 0 && !strings.Contains(m.Text, want) {
			t.Errorf("%s: want the threshold %d:\n%s", ocl, threshold, m.Text)
		}
	}
}

func TestTooManyAtomsAreNamed(t *testing.T) {
	for size, named := range map[int]bool{200: false, 600: true} {
		m := export(t, read(t, goldens[0].files[0]), count.Bounds{Size: &count.Range{Min: 1, Max: size}})
		if strings.Contains(m.Text, "Alloy will refuse") != named {
			t.Errorf("%d objects: want a remark: %v, but got %v", size, named, m.Remarks)
		}
	}
}

func TestAlloyRecursesInBothStates(t *testing.T) {
	needAlloy(t)
	spec := spectest.Spec(t, trees+"\nA::clearAny()\nA::clearPart()", recursive+`
def: marked() : Boolean = n > 0 or (up() <> null and up().marked())
inv: marked()
context A::clearAny() post: n = 0
context A::clearPart() pre: up() <> null post: n = 0`)
	a := askAlloy(t, "solve", []string{export(t, spec, count.Bounds{Size: &count.Range{Min: 1, Max: 3}}).Text})[0]
	if !a.found["A_clearAny_keepsInvariants"] || a.found["A_clearPart_keepsInvariants"] || !a.found["A_clearPart_canSucceed"] || len(a.warnings) > 0 {
		t.Errorf("only clearAny breaks the invariant, but Alloy finds %v and warns %v\n%s", a.found, a.warnings, a.text)
	}
}
