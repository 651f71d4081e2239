package consistency_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/consistency"
	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
)

// TestMain fixes the seed and the number of cases, unless flags say otherwise.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "400")); err != nil {
		panic(err)
	}
	m.Run()
}

func chance(t *rapid.T, oneIn int) bool { return below(t, oneIn) == oneIn-1 }

// below draws evenly, which rapid's ranges do not.
func below(t *rapid.T, n int) (drawn int) {
	for range 6 {
		if drawn *= 2; rapid.Bool().Draw(t, "bit") {
			drawn++
		}
	}
	return drawn % n
}

func drawClassDiagram(t *rapid.T) *classDiagram {
	cd := &classDiagram{classes: make([]class, 1+below(t, 4))}
	for i := range cd.classes {
		c := &cd.classes[i]
		c.abstract, c.singleton, c.declares = chance(t, 8), chance(t, 12), [2]bool{chance(t, 5), chance(t, 10)}
		for super := range i {
			if chance(t, 3) {
				c.supers = append(c.supers, super)
			}
		}
	}
	for range below(t, 4) {
		a := association{composition: chance(t, 4), navigable: [][2]bool{{false, true}, {true, false}, {true, true}}[below(t, 3)]}
		for end := range 2 {
			bounds := [][2]int{{0, -1}, {0, -1}, {0, 1}, {1, 1}, {1, -1}, {0, 2}, {2, 2}, {1, 2}, {0, -1}, {0, 1}}[below(t, 10)]
			a.types[end], a.roles[end], a.lower[end], a.upper[end] = below(t, len(cd.classes)), string(rune('p'+below(t, 6))), bounds[0], bounds[1]
		}
		cd.associations = append(cd.associations, a)
	}
	return cd
}

// drawObjectDiagram mostly follows the class diagram, or else nearly every pair would be inconsistent.
func drawObjectDiagram(t *rapid.T, cd *classDiagram, most int) (od objectDiagram) {
	var meant []int
	for range below(t, most+1) {
		meant = append(meant, below(t, len(cd.classes)))
		o := shownObject{class: meant[len(meant)-1]}
		for i, value := range [...]string{fmt.Sprint(below(t, 2)), `"s"`} {
			if cd.declares(o.class, i) && !chance(t, 4) {
				o.values[i] = value
			} else if chance(t, 12) {
				o.values[i] = []string{"1", `"s"`}[below(t, 2)]
			}
		}
		if supers := cd.classes[o.class].supers; chance(t, 5) {
			o.class = []int{untyped, untyped, foreign}[below(t, 3)]
		} else if supers != nil && chance(t, 2) {
			o.class = supers[0]
		}
		od.objects = append(od.objects, o)
	}
	for _, a := range cd.associations {
		for left := range meant {
			for right := range meant {
				if fits := cd.is(meant[left], a.types[0]) && cd.is(meant[right], a.types[1]); fits && !chance(t, 3) || !fits && !chance(t, 32) {
					continue
				}
				for end, l := range [...]shownLink{{right, left, a.roles[0]}, {left, right, a.roles[1]}} {
					if a.navigable[end] != chance(t, 16) {
						od.links = append(od.links, l)
					}
				}
			}
		}
	}
	return od
}

// drawCrowd returns a pair in which only the links are hard: as many objects as the oracle takes, of
// two families, with tight bounds between them.
func drawCrowd(t *rapid.T) (*classDiagram, objectDiagram) {
	cd, od := &classDiagram{classes: []class{{}, {}, {supers: []int{below(t, 2)}}}}, objectDiagram{}
	for range side - below(t, 2) {
		od.objects = append(od.objects, shownObject{class: []int{0, 0, 0, 1, 1, 1, 2, untyped}[below(t, 8)]})
	}
	for i := range 1 + below(t, 2) {
		a := association{composition: chance(t, 4), navigable: [2]bool{chance(t, 2), true}, roles: [2]string{"p" + fmt.Sprint(i), "q" + fmt.Sprint(i)}}
		for end := range 2 {
			if a.types[end], a.lower[end] = end, below(t, 3); cd.is(2, end) && chance(t, 3) {
				a.types[end] = 2
			}
			a.upper[end] = max(1, a.lower[end]+below(t, 2))
		}
		cd.associations = append(cd.associations, a)
		for range below(t, 8) {
			if from, to := below(t, len(od.objects)), below(t, len(od.objects)); od.objects[from].class != 1 && od.objects[to].class != 0 && from != to {
				od.links = append(od.links, shownLink{from, to, a.roles[1]})
			}
		}
	}
	return cd, od
}

func className(c int) string {
	return map[int]string{untyped: "Object", foreign: "Z", 0: "A", 1: "B", 2: "C", 3: "D"}[c]
}

func (cd *classDiagram) String() string {
	var out strings.Builder
	when := func(condition bool, text string) string { return map[bool]string{true: text}[condition] }
	for i, c := range cd.classes {
		out.WriteString(when(c.singleton, "<<singleton>> ") + when(c.abstract, "abstract ") + "class " + className(i))
		for j, super := range c.supers {
			out.WriteString(when(j == 0, " extends ") + when(j > 0, ", ") + className(super))
		}
		out.WriteString(" {" + when(c.declares[0], " int x;") + when(c.declares[1], " String y;") + " }\n")
	}
	for _, a := range cd.associations {
		bounds := func(end int) string {
			return strings.Replace(fmt.Sprintf("[%d..%d]", a.lower[end], a.upper[end]), "-1", "*", 1)
		}
		fmt.Fprintf(&out, "%s %s %s (%s) %s-%s (%s) %s %s;\n", when(a.composition, "composition")+when(!a.composition, "association"),
			bounds(0), className(a.types[0]), a.roles[0], when(a.navigable[0], "<"), when(a.navigable[1], ">"), a.roles[1], className(a.types[1]), bounds(1))
	}
	return out.String()
}

func (od objectDiagram) String() string {
	var out strings.Builder
	for i, o := range od.objects {
		fmt.Fprintf(&out, "o%d:%s {", i, className(o.class))
		for j, value := range o.values {
			if value != "" {
				fmt.Fprintf(&out, " %c = %s;", 'x'+j, value)
			}
		}
		out.WriteString(" };\n")
	}
	for _, l := range od.links {
		fmt.Fprintf(&out, "link o%d -> (%s) o%d;\n", l.from, l.role, l.to)
	}
	return out.String()
}

// drawInvariant returns the OCL of one that it gives the diagram.
func drawInvariant(t *rapid.T, cd *classDiagram) string {
	context := below(t, len(cd.classes))
	name := className(context)
	bodies := [][2]string{{"two", name + ".allInstances()->size() = 2"}, {"complete", "not oclIsTypeOf(" + name + ")"}}
	// OCL knows only the first of several namesakes by its name.
	for i := range cd.classes {
		cd.classes[i].declares[0] = cd.classes[i].declares[0] && cd.is(context, i)
	}
	if cd.declares(context, 0) {
		bodies = append(bodies, [2]string{"positive", "x > 0"}, [2]string{"distinct", name + ".allInstances()->isUnique(x)"})
	}
	if len(cd.associations) > 0 && cd.associations[0].navigable[1] && cd.is(context, cd.associations[0].types[0]) {
		cd.associations[0].roles[1] = "own"
		role := "self." + cd.associations[0].roles[1]
		bodies = append(bodies, [2]string{"irreflexive", role + "->forAll(o | o <> self)"}, [2]string{"linked", role + "->notEmpty()"})
	}
	body := bodies[below(t, len(bodies))]
	cd.invariant = invariant{body[0], context}
	return "context " + name + " inv: " + body[1]
}

// agreesWithBruteForce also wants the engine exact wherever the objects are all shown and there is no OCL.
func agreesWithBruteForce(t *testing.T, withOCL bool) {
	all, tally := semantics.Configurations(), map[consistency.Verdict]int{}
	rapid.Check(t, func(t *rapid.T) {
		cd, keys, ocl := drawClassDiagram(t), all[(below(t, 16)*9+below(t, 9))%len(all)], ""
		if withOCL {
			ocl = drawInvariant(t, cd)
		}
		size := side
		if keys.Has(semantics.Links) {
			size = 3
		}
		od := drawObjectDiagram(t, cd, size)
		if !withOCL && chance(t, 4) {
			cd, od = drawCrowd(t)
			keys, size = keys&^semantics.Classes|semantics.Links|semantics.Types|semantics.Subtypes, side
		}
		t.Logf("under %v\n%v%s\n%v", keys.Names(), cd, ocl, od)
		p, further := newPair(t, cd.String(), ocl, od.String()), size-len(od.objects)
		r, _ := p.Check(t.Context(), keys)
		switch found := bruteForce(cd, od, keys, further); {
		case r.Verdict == consistency.Inconsistent && (found || len(r.Clashes) == 0):
			t.Fatalf("inconsistent by %v, and brute force says %v", r.Clashes, found)
		case r.Verdict == consistency.Consistent && len(r.Witness.Objects) <= size && !bruteForce(cd, od, r.Needs, further):
			t.Fatalf("consistent with %v, which brute force denies", r.Needs.Names())
		case r.Verdict == consistency.Undecided && !withOCL && (found || !keys.Has(semantics.Objects)):
			t.Fatalf("undecided: %s", r.Limit)
		}
		tally[r.Verdict]++
	})
	t.Log(tally)
	if tally[consistency.Consistent] == 0 || tally[consistency.Inconsistent] == 0 {
		t.Errorf("the pairs are one-sided: %v", tally)
	}
}

func TestAgreesWithBruteForce(t *testing.T) { agreesWithBruteForce(t, false) }

func TestAgreesWithBruteForceOnOCL(t *testing.T) { agreesWithBruteForce(t, true) }

// TestSurveysAgreeWithBruteForce holds what is inferred from a few trials to all configurations with no further objects.
func TestSurveysAgreeWithBruteForce(t *testing.T) {
	closed := slices.DeleteFunc(semantics.Configurations(), func(keys semantics.Keys) bool { return keys.Has(semantics.Objects) })
	rapid.Check(t, func(t *rapid.T) {
		cd := drawClassDiagram(t)
		od := drawObjectDiagram(t, cd, 2)
		verdicts, _ := newPair(t, cd.String(), "", od.String()).Survey(t.Context(), semantics.Configurations())
		for _, keys := range closed {
			if found := bruteForce(cd, od, keys, 0); verdicts[keys] == consistency.Undecided || found != (verdicts[keys] == consistency.Consistent) {
				t.Fatalf("%v under %v:\n%v%v", verdicts[keys], keys.Names(), cd, od)
			}
		}
	})
}
