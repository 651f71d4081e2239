package logic

import (
	"math/big"
	"slices"
)

// A Word is an integer in two's complement, the lowest bit first. It has as many bits as its range
// needs, and every operation widens its result, so nothing wraps.
type Word struct {
	bits      []Lit
	low, high *big.Int
}

// Constant returns the word for n.
func Constant(n int64) Word {
	value := big.NewInt(n)
	return ranged(value, value, nil)
}

// ranged makes a word from the bits that its range leaves open.
func ranged(low, high *big.Int, bit func(i int) Lit) Word {
	w := Word{make([]Lit, widthOf(low, high)), low, high}
	for i := range w.bits {
		switch {
		case low.Cmp(high) == 0:
			w.bits[i] = Lit(low.Bit(i))
		case i < len(w.bits)-1 || low.Sign() < 0:
			w.bits[i] = bit(i)
		}
	}
	return w
}

func widthOf(low, high *big.Int) int {
	magnitude := func(n *big.Int) int {
		if n.Sign() < 0 {
			return new(big.Int).Not(n).BitLen()
		}
		return n.BitLen()
	}
	return max(magnitude(low), magnitude(high)) + 1
}

// Width returns the number of bits, the sign included.
func (w Word) Width() int { return len(w.bits) }

// Fixed returns the value of a word that has only one, if that is small.
func (w Word) Fixed() (int, bool) {
	return int(w.low.Int64()), w.low.Cmp(w.high) == 0 && w.Width() <= 31
}

// Negative is true where the word is below zero.
func (w Word) Negative() Lit { return w.bits[len(w.bits)-1] }

func (w Word) bit(i int) Lit { return w.bits[min(i, len(w.bits)-1)] }

// Value returns the value of a word.
func (a Assignment) Value(w Word) *big.Int {
	n := new(big.Int)
	if a.Holds(w.Negative()) {
		n.SetInt64(-1)
	}
	for i, l := range w.bits {
		if n.SetBit(n, i, 0); a.Holds(l) {
			n.SetBit(n, i, 1)
		}
	}
	return n
}

// Integer returns a new variable from low to high.
func (c *Circuit) Integer(low, high int64) Word {
	w := ranged(big.NewInt(low), big.NewInt(high), func(int) Lit { return c.Input() })
	c.Require(c.below(w, Constant(low)).Not())
	c.Require(c.below(Constant(high), w).Not())
	return w
}

// Less is true where a < b.
func (c *Circuit) Less(a, b Word) Lit {
	switch {
	case a.high.Cmp(b.low) < 0:
		return True
	case a.low.Cmp(b.high) >= 0:
		return False
	}
	return c.below(a, b)
}

// below compares the bits alone, whatever the ranges promise.
func (c *Circuit) below(a, b Word) Lit {
	less, sign := False, max(a.Width(), b.Width())-1
	for i := range sign {
		less = c.If(c.Xor(a.bit(i), b.bit(i)), b.bit(i), less)
	}
	return c.If(c.Xor(a.Negative(), b.Negative()), a.Negative(), less)
}

// Equal is true where a = b.
func (c *Circuit) Equal(a, b Word) Lit {
	if a.high.Cmp(b.low) < 0 || b.high.Cmp(a.low) < 0 {
		return False
	}
	same := make([]Lit, max(a.Width(), b.Width()))
	for i := range same {
		same[i] = c.Xor(a.bit(i), b.bit(i)).Not()
	}
	return c.And(same...)
}

// Within is true where low ≤ w ≤ high.
func (c *Circuit) Within(w Word, low, high int64) Lit {
	return c.Or(c.Less(w, Constant(low)), c.Less(Constant(high), w)).Not()
}

// adder returns the bits of a sum, which must be asked for in order.
func (c *Circuit) adder(a, b func(int) Lit, carry Lit) func(int) Lit {
	return func(i int) Lit {
		differ := c.Xor(a(i), b(i))
		sum := c.Xor(differ, carry)
		carry = c.If(differ, carry, a(i))
		return sum
	}
}

// Add returns a + b.
func (c *Circuit) Add(a, b Word) Word {
	return ranged(new(big.Int).Add(a.low, b.low), new(big.Int).Add(a.high, b.high), c.adder(a.bit, b.bit, False))
}

// Subtract returns a - b.
func (c *Circuit) Subtract(a, b Word) Word {
	inverted := func(i int) Lit { return b.bit(i).Not() }
	return ranged(new(big.Int).Sub(a.low, b.high), new(big.Int).Sub(a.high, b.low), c.adder(a.bit, inverted, True))
}

// Multiply returns a × b.
func (c *Circuit) Multiply(a, b Word) Word {
	corners := []*big.Int{
		new(big.Int).Mul(a.low, b.low), new(big.Int).Mul(a.low, b.high), new(big.Int).Mul(a.high, b.low), new(big.Int).Mul(a.high, b.high),
	}
	low, high := slices.MinFunc(corners, (*big.Int).Cmp), slices.MaxFunc(corners, (*big.Int).Cmp)
	product := Word{bits: make([]Lit, widthOf(low, high))}
	for shift, by := range b.bits {
		minus := shift == b.Width()-1 // the sign bit weighs negatively
		row := func(i int) Lit { return c.And(by, a.bit(i-shift)).Is(!minus) }
		sum := c.adder(product.bit, row, True.Is(minus))
		for i := shift; i < product.Width(); i++ {
			product.bits[i] = sum(i)
		}
	}
	return ranged(low, high, product.bit)
}

// Divide returns the quotient, rounded towards zero, and the remainder. They mean nothing where b is 0.
func (c *Circuit) Divide(a, b Word) (quotient, remainder Word) {
	dividend, divisor, zero := c.Abs(a), c.Abs(b), new(big.Int)
	digits, rest := make([]Lit, dividend.Width()), Constant(0)
	for i := dividend.Width() - 2; i >= 0; i-- {
		doubled := Word{append([]Lit{dividend.bit(i)}, rest.bits...), zero, new(big.Int).SetBit(new(big.Int).Lsh(rest.high, 1), 0, 1)}
		reduced := c.Subtract(doubled, divisor)
		digits[i] = reduced.Negative().Not()
		rest = ranged(zero, divisor.high, func(j int) Lit { return c.If(digits[i], reduced.bit(j), doubled.bit(j)) })
	}
	quotient = ranged(zero, dividend.high, func(i int) Lit { return digits[i] })
	return c.negateIf(c.Xor(a.Negative(), b.Negative()), quotient), c.negateIf(a.Negative(), rest)
}

func (c *Circuit) negateIf(condition Lit, w Word) Word {
	return c.Select([]Lit{condition, condition.Not()}, []Word{c.Subtract(Constant(0), w), w})
}

// Abs returns the magnitude.
func (c *Circuit) Abs(w Word) Word {
	w = c.negateIf(w.Negative(), w)
	return ranged(new(big.Int), new(big.Int).Abs(w.high), w.bit)
}

// Select returns the word whose guard is true. It means nothing unless exactly one is.
func (c *Circuit) Select(guards []Lit, words []Word) Word {
	var low, high *big.Int
	for i, w := range words {
		if guards[i] != False && (low == nil || w.low.Cmp(low) < 0) {
			low = w.low
		}
		if guards[i] != False && (high == nil || w.high.Cmp(high) > 0) {
			high = w.high
		}
	}
	if low == nil {
		return Constant(0)
	}
	terms := make([]Lit, len(words))
	return ranged(low, high, func(bit int) Lit {
		for i, w := range words {
			terms[i] = c.And(guards[i], w.bit(bit))
		}
		return c.Or(terms...)
	})
}

// Sum adds words in a balanced tree, which keeps the partial sums narrow.
func (c *Circuit) Sum(words []Word) Word {
	switch len(words) {
	case 0:
		return Constant(0)
	case 1:
		return words[0]
	}
	return c.Add(c.Sum(words[:len(words)/2]), c.Sum(words[len(words)/2:]))
}

// Count returns the number of true literals.
func (c *Circuit) Count(lits []Lit) Word {
	var words []Word
	sure, zero, one := int64(0), new(big.Int), big.NewInt(1)
	for _, l := range lits {
		if l == True {
			sure++
		} else if l != False {
			words = append(words, Word{[]Lit{l, False}, zero, one})
		}
	}
	return c.Add(c.Sum(words), Constant(sure))
}
