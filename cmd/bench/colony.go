package main

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// A summary is the part of generate's JSON by which the algorithms are compared.
type summary struct {
	Constructions float64
	Coverage      struct{ Covered, Goals float64 }
	Diversity     struct {
		DistinctShapes float64 `json:"distinct_shapes"`
		MeanDistance   float64 `json:"mean_distance"`
	}
}

func (b *bench) colony() error {
	metamodels, err := b.metamodels()
	if err != nil {
		return err
	}
	j := job{models: b.colonyModels, size: b.colonySize}
	b.table(fmt.Sprintf("Colony against random: %s, mean of %d seeds", j.shape(), b.seeds),
		"Metamodel", "Measure", "Colony", "Random", "Wins / ties / losses")
	for _, j.metamodel = range metamodels {
		colony, err := b.summaries(j)
		if err != nil {
			return err
		}
		random, err := b.summaries(j, "--algorithm", "random")
		if err != nil {
			return err
		}
		compare := func(measure string, of func(summary) float64) {
			b.row(append([]string{j.name(), measure}, duel(colony, random, of)...)...)
		}
		compare("constructions", func(s summary) float64 { return s.Constructions })
		compare("goals covered, %", func(s summary) float64 { return 100 * s.Coverage.Covered / s.Coverage.Goals })
		compare("distinct shapes", func(s summary) float64 { return s.Diversity.DistinctShapes })
		compare("mean distance", func(s summary) float64 { return s.Diversity.MeanDistance })
	}
	return nil
}

func (b *bench) summaries(j job, flags ...string) ([]summary, error) {
	all := make([]summary, b.seeds)
	for i := range all {
		o, err := b.succeed(append(b.ourCommand(j, i+1, b.freshFolder(), flags...), "--json"), nil)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(o.stdout), &all[i]); err != nil {
			return nil, err
		}
		if all[i].Coverage.Goals == 0 {
			return nil, fmt.Errorf("no coverage goals in %s", o.stdout)
		}
	}
	return all, nil
}

// duel returns both means, and how often the first was greater, equal and less on the same seed.
func duel(first, second []summary, of func(summary) float64) []string {
	var firstSum, secondSum float64
	outcomes := map[int]int{}
	for i := range first {
		firstSum, secondSum = firstSum+of(first[i]), secondSum+of(second[i])
		outcomes[cmp.Compare(of(first[i]), of(second[i]))]++
	}
	n := float64(len(first))
	return []string{
		fmt.Sprintf("%.2f", firstSum/n), fmt.Sprintf("%.2f", secondSum/n),
		fmt.Sprintf("%d / %d / %d", outcomes[1], outcomes[0], outcomes[-1]),
	}
}
