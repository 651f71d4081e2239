package cover

import (
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
)

func union(sets []bitset.Set, picked func(i int) bool) (all uint64) {
	for i, s := range sets {
		if picked(i) {
			all |= s[0]
		}
	}
	return all
}

func TestSmallestAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sets := make([]bitset.Set, rapid.IntRange(0, 11).Draw(t, "sets"))
		for i := range sets {
			sets[i] = bitset.New(12)
			for _, member := range rapid.SliceOfN(rapid.IntRange(0, 11), 0, 6).Draw(t, "members") {
				sets[i].Add(member)
			}
		}
		all, fewest := union(sets, func(int) bool { return true }), len(sets)
		for mask := range uint(1) << len(sets) {
			if union(sets, func(i int) bool { return mask>>i&1 == 1 }) == all {
				fewest = min(fewest, bits.OnesCount(mask))
			}
		}
		chosen, proved := Smallest(sets)
		if !proved || len(chosen) != fewest || union(sets, func(i int) bool { return slices.Contains(chosen, i) }) != all {
			t.Fatalf("chose %v (proved: %v) of %b, where %d will do", chosen, proved, sets, fewest)
		}
	})
}

// The sets are the edges of a ring of six, in an order that leads greed to four.
func TestASpentBudgetProvesNothing(t *testing.T) {
	sets := []bitset.Set{{0b000011}, {0b011000}, {0b000110}, {0b110000}, {0b001100}, {0b100001}}
	if chosen, proved := smallest(sets, 0); proved || len(chosen) != 4 {
		t.Errorf("with no budget: %v, proved: %v", chosen, proved)
	}
	if chosen, proved := Smallest(sets); !proved || len(chosen) != 3 {
		t.Errorf("%v, proved: %v", chosen, proved)
	}
}
