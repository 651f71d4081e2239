// Package ilp decides small systems of linear constraints over the natural numbers, exactly.
//
// It is the simplex method of Dutertre and de Moura on rationals, under branch and bound. There is
// no floating point, so "infeasible" is a proof. Overflow and a spent budget give "unknown".
package ilp

import (
	"cmp"
	"math"
	"slices"
)

// A Var is a natural number to be found, or a sum of them.
type Var int32

// A Term is a multiple of a variable that NewVar made.
type Term struct {
	Var         Var
	Coefficient int
}

// Infinity stands for a missing upper bound, and its negation for a missing lower one.
const Infinity = math.MaxInt64

// A Verdict is the answer of Solve.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Feasible
	Infeasible
)

// A System is a set of constraints. It is solved once.
type System struct {
	vars         []variable
	rows         []row
	implications []implication
	budget       int
	scratch      []entry
}

type variable struct {
	low, high int64
	value     rational
	row       int // the row that defines it, or -1
}

// An implication says: if premise is positive, conclusion is at least min.
type implication struct {
	premise, conclusion Var
	min                 int64
}

// NewVar adds a variable that is zero or more.
func (s *System) NewVar() Var {
	s.vars = append(s.vars, variable{high: Infinity, value: whole(0), row: -1})
	return Var(len(s.vars) - 1)
}

// Sum adds a variable that equals the sum of the terms.
func (s *System) Sum(terms []Term) Var {
	sum := s.NewVar()
	s.vars[sum].low, s.vars[sum].row = -Infinity, len(s.rows)
	var entries []entry
	for _, t := range slices.SortedFunc(slices.Values(terms), func(a, b Term) int { return cmp.Compare(a.Var, b.Var) }) {
		if last := len(entries) - 1; last >= 0 && entries[last].v == t.Var {
			entries[last].factor.num += int64(t.Coefficient)
		} else {
			entries = append(entries, entry{t.Var, whole(int64(t.Coefficient))})
		}
	}
	s.rows = append(s.rows, row{sum, slices.DeleteFunc(entries, func(e entry) bool { return e.factor.num == 0 })})
	return sum
}

// Bound narrows the range of a variable.
func (s *System) Bound(v Var, low, high int64) {
	x := &s.vars[v]
	x.low, x.high = max(x.low, low), min(x.high, high)
}

// Imply demands that conclusion is at least low whenever premise is positive.
func (s *System) Imply(premise, conclusion Var, low int) {
	s.implications = append(s.implications, implication{premise, conclusion, int64(low)})
}

// Value returns the value of a variable after a Feasible verdict.
func (s *System) Value(v Var) int { return int(s.vars[v].value.num) }

// Solve looks for a solution within about budget arithmetic steps, and returns the steps left.
func (s *System) Solve(budget int) (verdict Verdict, left int) {
	defer func() {
		if r := recover(); r != nil {
			if _, ok := r.(overflow); !ok {
				panic(r)
			}
			verdict, left = Unknown, s.budget
		}
	}()
	s.budget = budget
	// Deepening keeps one endless branch of an unbounded system from hiding a near solution.
	for depth := 32; verdict == Unknown && s.budget > 0 && depth <= 1<<13; depth *= 4 {
		verdict = s.branch(depth)
	}
	return verdict, s.budget
}

type split struct {
	v         Var
	low, high int64
}

func (s *System) branch(depth int) Verdict {
	if verdict := s.relax(); verdict != Feasible {
		return verdict
	}
	cases, open := s.cases()
	if !open {
		return Feasible
	}
	if depth == 0 {
		return Unknown
	}
	verdict := Infeasible
	for _, c := range cases {
		x := &s.vars[c.v]
		low, high := x.low, x.high
		s.Bound(c.v, c.low, c.high)
		found := s.branch(depth - 1)
		x.low, x.high = low, high
		if found == Feasible {
			return Feasible
		}
		if found == Unknown {
			verdict = Unknown
		}
	}
	return verdict
}

// cases returns two narrowings that exclude the present values and no solution.
func (s *System) cases() (cases [2]split, open bool) {
	s.budget -= len(s.vars)
	for _, im := range s.implications {
		if s.vars[im.premise].value.num > 0 && s.vars[im.conclusion].value.compare(im.min) < 0 {
			return [2]split{{im.conclusion, im.min, Infinity}, {im.premise, -Infinity, 0}}, true
		}
	}
	for v, x := range s.vars {
		if x.value.den != 1 {
			floor := x.value.floor()
			return [2]split{{Var(v), -Infinity, floor}, {Var(v), floor + 1, Infinity}}, true
		}
	}
	return cases, false
}
