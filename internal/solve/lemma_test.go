package solve

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

// drawMeasured draws invariants of the shapes from which counting derives descents, loads, ranges and pairs.
func drawMeasured(t *rapid.T) (metamodel, ocl string) {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "choice") }
	bounds := pick("[1,1]", "[1,*]", "[0,1]", "[2,2]", "[0,*]")
	metamodel = fmt.Sprintf("A { n:Small[1,1] m:Small[1,1] next:A%s#back back:A%s#next }", bounds, pick("[0,*]", "[1,*]"))
	term := func(of string) string { return of + pick(".n", ".m") + pick("", "", " + 1", " - 1") }
	compare := func(a, b string) string {
		if rapid.Bool().Draw(t, "swap") {
			a, b = b, a
		}
		return a + pick(" < ", " = ", " <= ", " <> ") + b
	}
	number := func() string { return pick("1", "0", "2", "3", "-1") }
	for range rapid.IntRange(1, 3).Draw(t, "invariants") {
		over := pick("next", "back")
		shapes := []string{
			compare(term("self"), term("self")),
			compare(term("self"), number()) + pick("", " or "+compare(term("self"), number())),
			over + "->forAll(x | " + compare(term("x"), term(pick("self", "self", "x"))) + ")",
			compare(over+"->collect(x | x"+pick(".n", ".m")+")->sum()", pick(term("self"), number())),
			over + "->forAll(x | " + pick("x."+pick("next", "back")+"->includes(self)", "x <> self", "x."+over+"->includes(self) and x <> self") + ")",
			over + "->excludes(self)",
		}
		if bounds == "[1,1]" || bounds == "[0,1]" {
			shapes = append(shapes, compare(term("next"), term("self")), pick("next.next = self", "next <> self", "self = next.next and self <> next"))
		}
		ocl += "context A inv: " + pick("", "", over+"->isEmpty() or ", over+"->notEmpty() or ", "n = 0 or ") + "(" + pick(shapes...) + ")\n"
	}
	return metamodel, ocl
}

func TestLemmasRuleOutNoModel(t *testing.T) {
	refuted := 0
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := drawMeasured(t)
		size := rapid.IntRange(1, 2).Draw(t, "size")
		spec, sizes := spectest.Spec(t, metamodel, ocl), count.Range{Min: size, Max: size}
		facts := count.Read(spec, count.Bounds{Size: &sizes})
		if !facts.RulesOut(func(count.Reason) bool { return true }, sizes, nil) {
			return
		}
		if refuted++; exists(spec, facts, size) {
			t.Fatalf("there is a model of %d objects:\n%s\n%s", size, metamodel, ocl)
		}
	})
	if refuted == 0 {
		t.Error("nothing was refuted")
	}
}
