package build

import (
	"math/bits"
	"math/rand/v2"
)

// Random is a stream of random numbers that is the same on every machine.
type Random struct{ source rand.PCG }

// Seed starts the stream of one task of one run.
func (r *Random) Seed(seed, task uint64) {
	// PCG streams from near seeds start alike, so the seeds are drawn from one.
	r.source.Seed(seed, task*0x9e3779b97f4a7c15)
	r.source.Seed(r.source.Uint64(), r.source.Uint64())
}

// Below returns a number from 0 to n-1. It calls the source directly, which rand.Rand cannot.
func (r *Random) Below(n int) int {
	high, _ := bits.Mul64(r.source.Uint64(), uint64(n))
	return int(high)
}

// Between returns a number from low to high, which differ by less than 2⁶³.
func (r *Random) Between(low, high int) int { return low + r.Below(high-low+1) }

// OneIn is true once in n times.
func (r *Random) OneIn(n int) bool { return r.Below(n) == 0 }

// Pick returns one of the items, of which there is at least one.
func Pick[T any](r *Random, items []T) T {
	if len(items) == 1 {
		return items[0]
	}
	return items[r.Below(len(items))]
}
