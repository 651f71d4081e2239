// Package bitset is a fixed-size set of small integers, such as class ids or coverage goals.
package bitset

import (
	"iter"
	"math/bits"
)

// A Set holds integers below its capacity. Sets that are combined have the same capacity.
type Set []uint64

// New returns an empty set for integers below n.
func New(n int) Set { return make(Set, (n+63)/64) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[i>>6]&(1<<(i&63)) != 0 }

// Add puts i in the set.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// AddAll puts every member of other in the set.
func (s Set) AddAll(other Set) {
	for i, word := range other {
		s[i] |= word
	}
}

// RemoveAll takes every member of other out of the set.
func (s Set) RemoveAll(other Set) {
	for i, word := range other {
		s[i] &^= word
	}
}

// Len returns the number of members.
func (s Set) Len() int { return s.Shared(s) }

// Shared returns the number of integers that are in both sets.
func (s Set) Shared(other Set) int {
	n := 0
	for i, word := range other {
		n += bits.OnesCount64(s[i] & word)
	}
	return n
}

// All yields the members in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
