package model

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// Arrange puts the values of a feature in the given order, with those that it lacks last. It is
// for readers, and bypasses the journal.
func (m *Model) Arrange(o Object, f *meta.Feature, order []meta.Cell) {
	values := m.Values(o, f)
	if slices.Equal(values, order) {
		return
	}
	places := make(map[meta.Cell][]int, len(order))
	for i, value := range order {
		places[value] = append(places[value], i)
	}
	type ranked struct {
		value meta.Cell
		rank  int
	}
	sorted := make([]ranked, len(values))
	for i, value := range values {
		sorted[i] = ranked{value, len(order) + i}
		if free := places[value]; len(free) > 0 {
			sorted[i].rank, places[value] = free[0], free[1:]
		}
	}
	slices.SortFunc(sorted, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	for i, r := range sorted {
		values[i] = r.value
	}
}
