package ilp

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAgreesWithEnumeration(t *testing.T) {
	const vars, top = 3, 5
	type constraint struct {
		terms, premise []Term
		low, high      int
	}
	total := func(terms []Term, value func(Var) int) (sum int) {
		for _, term := range terms {
			sum += term.Coefficient * value(term.Var)
		}
		return sum
	}
	rapid.Check(t, func(t *rapid.T) {
		terms := func(least int) []Term {
			return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Term {
				return Term{Var(rapid.IntRange(0, vars-1).Draw(t, "var")), rapid.IntRange(least, 4).Draw(t, "coefficient")}
			}), 1, 4).Draw(t, "terms")
		}
		var s System
		for range vars {
			s.Bound(s.NewVar(), 0, top)
		}
		constraints := make([]constraint, rapid.IntRange(1, 4).Draw(t, "constraints"))
		for i := range constraints {
			c := constraint{terms: terms(-4), low: rapid.IntRange(-6, 12).Draw(t, "low"), high: Infinity}
			if rapid.Bool().Draw(t, "conditional") {
				c.premise = terms(0)
				s.Imply(s.Sum(c.premise), s.Sum(c.terms), c.low)
			} else {
				c.high = c.low + rapid.IntRange(0, 3).Draw(t, "width")
				s.Bound(s.Sum(c.terms), int64(c.low), int64(c.high))
			}
			constraints[i] = c
		}
		holds := func(value func(Var) int) bool {
			for _, c := range constraints {
				sum := total(c.terms, value)
				if (c.premise == nil || total(c.premise, value) > 0) && (sum < c.low || sum > c.high) {
					return false
				}
			}
			return true
		}
		want := Infeasible
		for n := range (top + 1) * (top + 1) * (top + 1) {
			if holds(func(v Var) int { return []int{n % (top + 1), n / (top + 1) % (top + 1), n / (top + 1) / (top + 1)}[v] }) {
				want = Feasible
			}
		}
		got, _ := s.Solve(1 << 20)
		if got != want || got == Feasible && !holds(s.Value) {
			t.Fatalf("verdict %v, want %v", got, want)
		}
	})
}

func TestRefutesAnEndlessChaseOfLowerBounds(t *testing.T) {
	var s System
	a, b := s.NewVar(), s.NewVar()
	s.Bound(a, 1, Infinity)
	s.Bound(s.Sum([]Term{{b, 1}, {a, -2}}), 0, Infinity)
	s.Bound(s.Sum([]Term{{a, 1}, {b, -1}}), 0, Infinity)
	if got, _ := s.Solve(1000); got != Infeasible {
		t.Fatalf("verdict %v, want Infeasible", got)
	}
}

func TestOverflowAndSpentBudgetAreUnknown(t *testing.T) {
	var huge, odd System
	a := huge.NewVar()
	huge.Bound(a, 1<<40, Infinity)
	huge.Sum([]Term{{a, 1 << 40}})
	x, y := odd.NewVar(), odd.NewVar()
	odd.Bound(odd.Sum([]Term{{x, 2}, {y, -2}}), 1, 1)
	for _, s := range []*System{&huge, &odd} {
		if got, _ := s.Solve(10000); got != Unknown {
			t.Errorf("verdict %v, want Unknown", got)
		}
	}
}
