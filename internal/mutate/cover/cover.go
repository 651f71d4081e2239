// Package cover picks the fewest sets that have the same union as all of them.
package cover

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// budget is the integer solver's, and lasts a few seconds.
const budget = 100_000_000

// Smallest returns the indexes of a cover, ascending. Of sets that are as good, it prefers the earlier.
// If proved is false, a smaller cover may exist, though none is part of this one.
func Smallest(sets []bitset.Set) (chosen []int, proved bool) { return smallest(sets, budget) }

func smallest(sets []bitset.Set, budget int) (chosen []int, proved bool) {
	needs := reduce(sets)
	chosen = prune(greedy(needs, len(sets)), needs)
	for len(chosen) > 0 {
		var fewer []int
		var verdict ilp.Verdict
		if fewer, verdict, budget = within(needs, len(chosen)-1, budget); verdict != ilp.Feasible {
			return chosen, verdict == ilp.Infeasible
		}
		chosen = prune(fewer, needs)
	}
	return chosen, true
}

// reduce returns, for each element that is not covered along with another, the sets that hold it and
// that no other set outdoes.
func reduce(sets []bitset.Set) []bitset.Set {
	if len(sets) == 0 {
		return nil
	}
	needs := transpose(sets, 64*len(sets[0]))
	for before := 0; before != len(needs); {
		before = len(needs)
		needs = slices.DeleteFunc(needs, func(s bitset.Set) bool { return s.Len() == 0 })
		var strict []bitset.Set
		for _, i := range undominated(needs, 1) {
			strict = append(strict, needs[i])
		}
		useless := bitset.New(len(sets))
		for i := range sets {
			useless.Add(i)
		}
		for _, i := range undominated(transpose(strict, len(sets)), -1) {
			useless.Remove(i)
		}
		for _, need := range strict {
			need.RemoveAll(useless)
		}
		needs = strict
	}
	return needs
}

func transpose(rows []bitset.Set, width int) []bitset.Set {
	columns := make([]bitset.Set, width)
	for i := range columns {
		columns[i] = bitset.New(len(rows))
	}
	for i, row := range rows {
		for member := range row.All() {
			columns[member].Add(i)
		}
	}
	return columns
}

// undominated returns the indexes of the minimal sets for a sign of 1, and of the maximal ones for -1.
// Of equal sets it keeps the first.
func undominated(sets []bitset.Set, sign int) (kept []int) {
	order, sizes := make([]int, len(sets)), make([]int, len(sets))
	for i, s := range sets {
		order[i], sizes[i] = i, s.Len()
	}
	slices.SortStableFunc(order, func(a, b int) int { return sign * cmp.Compare(sizes[a], sizes[b]) })
	for _, i := range order {
		if !slices.ContainsFunc(kept, func(k int) bool { return sets[k].Shared(sets[i]) == min(sizes[k], sizes[i]) }) {
			kept = append(kept, i)
		}
	}
	return kept
}

func greedy(needs []bitset.Set, sets int) (chosen []int) {
	for open := slices.Clone(needs); len(open) > 0; {
		gains := make([]int, sets)
		for _, need := range open {
			for set := range need.All() {
				gains[set]++
			}
		}
		best := slices.Index(gains, slices.Max(gains))
		chosen, open = append(chosen, best), slices.DeleteFunc(open, func(need bitset.Set) bool { return need.Has(best) })
	}
	return chosen
}

// prune sorts a cover, and drops the sets that the others make up for.
func prune(chosen []int, needs []bitset.Set) []int {
	slices.Sort(chosen)
	for i := range slices.Backward(chosen) {
		others := slices.Delete(slices.Clone(chosen), i, i+1)
		if !slices.ContainsFunc(needs, func(need bitset.Set) bool { return !slices.ContainsFunc(others, need.Has) }) {
			chosen = others
		}
	}
	return chosen
}

// within asks for a cover by at most so many sets.
func within(needs []bitset.Set, most, budget int) (chosen []int, verdict ilp.Verdict, left int) {
	var system ilp.System
	var sets []int
	var all []ilp.Term
	taken := map[int]ilp.Term{}
	for _, need := range needs {
		var terms []ilp.Term
		for set := range need.All() {
			if _, known := taken[set]; !known {
				taken[set] = ilp.Term{Var: system.NewVar(), Coefficient: 1}
				sets, all = append(sets, set), append(all, taken[set])
			}
			terms = append(terms, taken[set])
		}
		system.Bound(system.Sum(terms), 1, ilp.Infinity)
	}
	system.Bound(system.Sum(all), 0, int64(most))
	if verdict, left = system.Solve(budget); verdict == ilp.Feasible {
		chosen = slices.DeleteFunc(sets, func(set int) bool { return system.Value(taken[set].Var) == 0 })
	}
	return chosen, verdict, left
}
