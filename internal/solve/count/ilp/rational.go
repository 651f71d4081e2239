package ilp

import (
	"cmp"
	"math/bits"
)

// A rational is in lowest terms, with den > 0. It is no big.Rat because that allocates at every
// step, and the numbers here are small.
type rational struct{ num, den int64 }

// overflow is the panic of a product beyond 61 bits, so that a sum of two never wraps.
type overflow struct{}

func whole(n int64) rational { return rational{n, 1} }

func product(a, b int64) int64 {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	if high != 0 || low>>61 != 0 {
		panic(overflow{})
	}
	return a * b
}

func reduced(num, den int64) rational {
	if den == 1 {
		return rational{num, 1}
	}
	a, b := max(num, -num), den
	for b != 0 {
		a, b = b, a%b
	}
	return rational{num / a, den / a}
}

func (x rational) plus(y rational) rational {
	return reduced(product(x.num, y.den)+product(y.num, x.den), product(x.den, y.den))
}

func (x rational) minus(y rational) rational { return x.plus(y.negated()) }

func (x rational) times(y rational) rational {
	return reduced(product(x.num, y.num), product(x.den, y.den))
}

func (x rational) negated() rational { return rational{-x.num, x.den} }

func (x rational) inverse() rational {
	if x.num < 0 {
		return rational{-x.den, -x.num}
	}
	return rational{x.den, x.num}
}

func (x rational) floor() int64 {
	if x.num < 0 {
		return -((x.den - 1 - x.num) / x.den)
	}
	return x.num / x.den
}

func (x rational) compare(n int64) int {
	if x.den == 1 {
		return cmp.Compare(x.num, n)
	}
	if x.floor() < n {
		return -1
	}
	return 1
}
