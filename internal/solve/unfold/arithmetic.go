package unfold

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// A form is a constant plus multiples of unknowns. It never changes.
type form struct {
	constant *big.Rat
	terms    []summand // by unknown, and none is 0
}

type summand struct {
	unknown int
	factor  *big.Rat
}

func (f form) String() string {
	parts := []string{f.constant.RatString()}
	for _, t := range f.terms {
		parts = append(parts, fmt.Sprintf("%s x%d", t.factor.RatString(), t.unknown))
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

func (f form) times(k *big.Rat) form {
	product := form{constant: new(big.Rat).Mul(f.constant, k)}
	for i := 0; i < len(f.terms) && k.Sign() != 0; i++ {
		product.terms = append(product.terms, summand{f.terms[i].unknown, new(big.Rat).Mul(f.terms[i].factor, k)})
	}
	return product
}

func (f form) plus(g form) form {
	sum := form{constant: new(big.Rat).Add(f.constant, g.constant), terms: slices.Clone(f.terms)}
	for _, t := range g.terms {
		if i, found := sum.find(t.unknown); found {
			sum.terms[i].factor = new(big.Rat).Add(sum.terms[i].factor, t.factor)
		} else {
			sum.terms = slices.Insert(sum.terms, i, t)
		}
	}
	sum.terms = slices.DeleteFunc(sum.terms, func(t summand) bool { return t.factor.Sign() == 0 })
	return sum
}

func (f form) find(unknown int) (int, bool) {
	return slices.BinarySearchFunc(f.terms, unknown, func(t summand, unknown int) int { return t.unknown - unknown })
}

// An inequality says that its form is at most 0, or if it is strict below 0, where a condition holds.
type inequality struct {
	form
	strict bool
	holds  *core.Expr
}

// relate forbids each small set of inequalities that add up to something absurd, the smallest sets first. Every
// further one cancels the first unknown of the sum so far.
func (u *unfolder) relate(steps int) {
	const largestSet = 5
	var extend func(sum inequality, used []int, size int)
	extend = func(sum inequality, used []int, size int) {
		if len(sum.terms) == 0 || len(used) == size {
			if sign := sum.constant.Sign(); len(sum.terms) == 0 && len(used) == size && (sign > 0 || sign == 0 && sum.strict) {
				u.define(expr.Not(sum.holds))
			}
			return
		}
		first := sum.terms[0]
		for i := used[0] + 1; i < len(u.inequalities) && steps > 0; i++ {
			next := u.inequalities[i]
			at, found := next.find(first.unknown)
			isLast := len(used) == size-1
			if !found || next.terms[at].factor.Sign() == first.factor.Sign() || isLast && len(next.terms) != len(sum.terms) ||
				slices.ContainsFunc(used, func(j int) bool { return j/2 == i/2 }) {
				continue
			}
			steps--
			u.nodes++
			scale := new(big.Rat).Quo(first.factor, next.terms[at].factor)
			extend(inequality{sum.plus(next.times(scale.Neg(scale))), sum.strict || next.strict, expr.And(sum.holds, next.holds)}, append(used, i), size)
		}
	}
	for size := 2; size <= largestSet; size++ {
		for i, first := range u.inequalities {
			extend(first, []int{i}, size)
		}
	}
}
