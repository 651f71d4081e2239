package logic

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestArithmeticNeverWraps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := New(1<<20, func() { t.Fatal("too large") })
		var pins []Lit
		draw := func() (Word, *big.Int) {
			low := rapid.Int64().Draw(t, "low")
			high := rapid.Int64Min(low).Draw(t, "high")
			n := rapid.Int64Range(low, high).Draw(t, "n")
			w := c.Integer(low, high)
			pins = append(pins, c.Equal(w, Constant(n)))
			return w, big.NewInt(n)
		}
		a, x := draw()
		b, y := draw()
		words := []Word{c.Add(a, b), c.Subtract(a, b), c.Multiply(a, b), c.Abs(a)}
		want := []*big.Int{new(big.Int).Add(x, y), new(big.Int).Sub(x, y), new(big.Int).Mul(x, y), new(big.Int).Abs(x)}
		if quotient, remainder := c.Divide(a, b); y.Sign() != 0 {
			words, want = append(words, quotient, remainder), append(want, new(big.Int).Quo(x, y), new(big.Int).Rem(x, y))
		}
		less, s := c.Less(a, b), NewSolver(c)
		if s.Solve(pins, &Budget{Work: 1 << 20}) != Satisfiable {
			t.Fatal("the values are out of range")
		}
		values := s.Assignment()
		for i, w := range words {
			if got := values.Value(w); got.Cmp(want[i]) != 0 {
				t.Errorf("operation %d on %v and %v gives %v, want %v", i, x, y, got, want[i])
			}
		}
		if values.Holds(less) != (x.Cmp(y) < 0) {
			t.Errorf("%v < %v is %v", x, y, values.Holds(less))
		}
	})
}

func TestAtLeastCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, lits, n := New(1<<20, func() { t.Fatal("too large") }), []Lit{}, 0
		for range rapid.SampledFrom([]int{0, 1, 5, 70}).Draw(t, "literals") {
			l := rapid.SampledFrom([]Lit{c.Input(), c.Input(), c.Input(), c.Input(), True}).Draw(t, "literal")
			if rapid.Bool().Draw(t, "negated") {
				l = l.Not()
			}
			if lits = append(lits, l); l.negated() { // all inputs will be false
				n++
			}
		}
		k := n + rapid.IntRange(-2, 2).Draw(t, "offset")
		if l := c.AtLeast(k, lits); c.evaluate(func(int) bool { return false }).Holds(l) != (n >= k) {
			t.Errorf("%d of %d are true, but at least %d says otherwise", n, len(lits), k)
		}
	})
}

func pigeonhole(holes int) *Circuit {
	c := New(1<<20, func() { panic("too large") })
	inHole := make([][]Lit, holes)
	for range holes + 1 {
		var places []Lit
		for hole := range inHole {
			places = append(places, c.Input())
			inHole[hole] = append(inHole[hole], places[hole])
		}
		c.Require(places...)
	}
	for _, pigeons := range inHole {
		c.Require(c.Between(0, 1, pigeons))
	}
	return c
}

func TestWorkIsCountedExactly(t *testing.T) {
	const plenty = 1 << 30
	c, measure := pigeonhole(7), &Budget{Work: plenty}
	s := NewSolver(c)
	for range 2 { // gini itself may not be asked again
		if s.Solve(nil, measure) != Unsatisfiable {
			t.Fatal("the pigeons fit")
		}
	}
	needed := plenty - measure.Work
	for work, want := range map[int]Verdict{needed: Unsatisfiable, needed - 1: Unknown, needed / 3: Unknown} {
		if got := NewSolver(c).Solve(nil, &Budget{Work: work}); got != want {
			t.Errorf("with %d of the %d needed, the verdict is %d, want %d", work, needed, got, want)
		}
	}
	if got := NewSolver(pigeonhole(20)).Solve(nil, &Budget{Work: plenty, Stopped: func() bool { return true }}); got != Unknown {
		t.Errorf("once stopped, the verdict is %d", got)
	}
}
