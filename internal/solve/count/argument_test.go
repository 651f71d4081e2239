package count

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

func TestArguments(t *testing.T) {
	const hall = "Hall { *all:Thing[0,*] }\nabstract Thing\n"
	for _, c := range []struct {
		name, metamodel, ocl string
		counts               map[string]int
		size                 int
		want                 string
	}{
		{
			name: "a chain of links", counts: map[string]int{"Guest": 25, "Waiter": 2},
			metamodel: hall + "Guest < Thing { table:Table[1,1]#guests }\nTable < Thing { guests:Guest[0,4]#table waiter:Waiter[1,1]#tables }\nWaiter < Thing { tables:Table[0,3]#waiter }",
			want: `25 Guests need 25 links to Tables, and each Table takes at most 4, so there are at least 7 Tables
7 Tables need 7 links to Waiters, but 2 Waiters take at most 6`,
		},
		{
			name: "a kind that an invariant asks for", counts: map[string]int{"Team": 3, "Keeper": 2},
			metamodel: hall + "Team < Thing { members:Player[0,*]#team }\nPlayer < Thing { team:Team#members }\nKeeper < Player",
			ocl:       "context Team inv: members->exists(oclIsKindOf(Keeper))",
			want:      "3 Teams need 3 links to Keepers, but 2 Keepers take at most 2",
		},
		{
			name: "distinct targets", counts: map[string]int{"Hand": 1, "Card": 4}, metamodel: hall + "Hand < Thing { cards:Card[5,5] }\nCard < Thing",
			want: "each Hand needs at least 5 Cards for cards\nthere must be at least 5 Cards, but --count Card=4 allows at most 4",
		},
		{
			name: "too small", size: 2, metamodel: "Crate { *bottles:Bottle[2,3] }\nBottle",
			want: `a model has at least 1 Crate, its first root
1 Crate needs 2 Bottles inside
there must be at least 3 objects, but --size 2 allows at most 2`,
		},
		{
			name: "no place", metamodel: "Net { *arcs:Arc[4,*]#net }\nArc { net:Net#arcs }", ocl: "context Arc inv: net = null",
			want: `a model has at least 1 Net, its first root
1 Net needs 4 Arcs inside
4 Arcs need 4 places in a container, but nothing can take any`,
		},
		{
			name: "a cycle", metamodel: "A { b:B[2,2]#a c:B[0,1]#d }\nB { a:A[0,1]#b d:A[1,1]#c }",
			want: `a model has at least 1 object, its first root
of the links of A.b to Bs, each A needs at least 2, and each B takes at most 1, so 2 × #A ≤ #B
of the links of B.d to As, each B needs at least 1, and each A takes at most 1, so #B ≤ #A
no whole numbers of objects satisfy all of this`,
		},
		{
			name: "many classes", size: 1, counts: map[string]int{"Part": 1}, metamodel: "A { *part:Part }\nB\nC\nD\nE\nF\nPart",
			want: `a model has at least 1 A, B, C, D or object of 2 more classes, its first root
there must be at least 2 objects, but --size 1 allows at most 1`,
		},
		{name: "values are no matter of counting", metamodel: "A { n:Int[1,1] }", ocl: "context A inv: n < 1\ninv: n > 1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec, bounds, size := spectest.Spec(t, c.metamodel, c.ocl), Bounds{}, Any
			for _, class := range spec.Meta.Classes {
				if n, ok := c.counts[class.Name]; ok {
					bounds.Counts = append(bounds.Counts, ClassCount{class, Range{n, n}})
				}
			}
			if c.size > 0 {
				size, bounds.Size = Range{c.size, c.size}, &size
			}
			facts := Read(spec, bounds)
			if got := strings.Join(facts.Argument(facts.Conflict(size, Any)), "\n"); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func (t tally) in(m *model.Model) int {
	total := t.constant
	for _, g := range t.groups {
		for _, c := range g.classes {
			total += g.each * len(m.Extent(c))
		}
	}
	return total
}

func hasRoots(m *model.Model, f *Facts) bool {
	var classes []*meta.Class
	for o := range m.Roots() {
		classes = append(classes, m.Class(o))
	}
	return within(classes, f.Roots) && slices.ContainsFunc(classes, f.CanBeFirstRoot) && f.Bounds.Roots.Has(len(classes))
}

func TestClaimsHoldOfEveryValidModel(t *testing.T) {
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 4).Draw(t, "size")
		metamodel, ocl := spectest.Random(t, []int{1: 2, 2: 2, 3: 1, 4: 0}[size])
		t.Logf("%s%s", metamodel, ocl)
		spec, roots := spectest.Spec(t, metamodel, ocl), Range{rapid.IntRange(1, 2).Draw(t, "least roots"), rapid.IntRange(2, 4).Draw(t, "most roots")}
		facts, reasons := Read(spec, Bounds{Roots: &roots}), []Reason{RootsReason(roots)}
		for _, f := range spec.Meta.Features {
			reasons = append(reasons, Reason{Feature: f})
		}
		for _, inv := range spec.Invariants {
			reasons = append(reasons, Reason{Invariant: inv})
		}
		a, validator, argument := facts.newArguer(reasons), validate.New(spec), facts.Argument(reasons)
		claims := a.claims()
		for m := range spectest.Enumerate(spec.Meta, size) {
			if !hasRoots(m, facts) || !validator.Valid(m) {
				continue
			}
			if argument != nil {
				t.Fatalf("there is a model, but: %q", argument)
			}
			for _, c := range claims {
				if checked++; (c.when == nil || tallyOf(c.when).in(m) > 0) && c.need.in(m) > c.offer.in(m) {
					t.Fatalf("a valid model belies that %s", a.statement(c))
				}
			}
		}
	})
	if checked == 0 {
		t.Error("no claim met a valid model")
	}
}
