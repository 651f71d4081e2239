package modelsmith

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mutate"
)

// A MutationShard tells which part of an analysis a report holds. The mutants are dealt out in turn,
// since those of one operator cost about the same.
type MutationShard struct {
	Shard   int    `json:"shard"` // from 1
	Shards  int    `json:"shards"`
	Module  string `json:"module"`
	Mutants int    `json:"mutants"` // in all parts, those that do not compile too
	// Analysis is a hash of the module, the mutants and the models, on which all parts must agree.
	Analysis string `json:"analysis"`
	// Uncompiled are the places, among this part's mutants, of the report's Uncompiled.
	Uncompiled []int `json:"uncompiled,omitempty"`
}

// shardOf returns the mutants that are this shard's. The description is nil for a whole analysis.
func (t *Transformation) shardOf(all []*mutate.Mutant, suite []*Model, opts MutateOptions) (own []*mutate.Mutant, _ *MutationShard, _ error) {
	switch {
	case opts.Shard == 0 && opts.Shards == 0:
		return all, nil, nil
	case opts.Shard < 1 || opts.Shard > opts.Shards:
		return nil, nil, badOption("there is no shard %d of %d", opts.Shard, opts.Shards)
	case opts.Strengthen != nil || opts.Minimize:
		return nil, nil, badOption("strengthening and minimizing need all mutants, and not a shard of them")
	}
	hash := xxhash.New()
	fmt.Fprintf(hash, "%q", t.Text())
	for _, m := range slices.Concat(suite, opts.Others) {
		fmt.Fprintf(hash, "%q", m.Sketch())
	}
	for i, m := range all {
		if fmt.Fprintf(hash, "%q%q", m.Name, m.Key()); i%opts.Shards == opts.Shard-1 {
			own = append(own, m)
		}
	}
	return own, &MutationShard{
		Shard: opts.Shard, Shards: opts.Shards, Module: t.Files()[0], Mutants: len(all), Analysis: strconv.FormatUint(hash.Sum64(), 16),
	}, nil
}

// MergeMutationReports adds up the reports of all shards of one analysis, in any order, to that of a
// single run. They may have been through JSON.
func MergeMutationReports(parts ...*MutationReport) (*MutationReport, error) {
	parts, err := inShardOrder(parts)
	if err != nil {
		return nil, err
	}
	first := parts[0]
	whole := &MutationReport{Models: slices.Clone(first.Models), Rules: slices.Clone(first.Rules), inputs: first.inputs}
	for i := range whole.Models {
		whole.Models[i].Killed = 0
	}
	for i := range whole.Rules {
		whole.Rules[i].Survivors = 0
	}
	left := make([]MutationReport, len(parts))
	for i, part := range parts {
		left[i] = *part
	}
	for number := range first.Shard.Mutants {
		part := &left[number%len(parts)]
		switch uncompiled := slices.Contains(part.Shard.Uncompiled, number/len(parts)); {
		case uncompiled && len(part.Uncompiled) > 0:
			whole.Uncompiled, part.Uncompiled = append(whole.Uncompiled, part.Uncompiled[0]), part.Uncompiled[1:]
		case !uncompiled && len(part.Mutants) > 0 && len(part.Mutants[0].Verdicts) == len(whole.Models):
			whole.add(part.Mutants[0])
			part.Mutants = part.Mutants[1:]
		default:
			return nil, badShards("the report of shard %d lacks some verdicts", part.Shard.Shard)
		}
	}
	if whole.Total == 0 {
		return nil, diag.New(diag.Pos{}, "mutate/no-mutants", "none of the mutants compiles")
	}
	return whole, nil
}

func badShards(format string, args ...any) error {
	return diag.New(diag.Pos{}, "mutate/bad-shards", format, args...)
}

func inShardOrder(parts []*MutationReport) ([]*MutationReport, error) {
	if len(parts) == 0 || slices.ContainsFunc(parts, func(r *MutationReport) bool { return r == nil || r.Shard == nil }) {
		return nil, badShards("only the reports of shards can be merged")
	}
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b *MutationReport) int { return a.Shard.Shard - b.Shard.Shard })
	first := parts[0].Shard
	for i, part := range parts {
		switch s := part.Shard; {
		case s.Shards != first.Shards || s.Shard < 1 || s.Shard > s.Shards:
			return nil, badShards("shard %d/%d does not go with shard %d/%d", s.Shard, s.Shards, first.Shard, first.Shards)
		case s.Analysis != first.Analysis:
			return nil, badShards("shards %d and %d did not score the same module, mutants and models", first.Shard, s.Shard)
		case s.Shard <= i:
			return nil, badShards("shard %d/%d is given twice", s.Shard, s.Shards)
		case s.Shard > i+1:
			return nil, badShards("shard %d/%d is missing", i+1, s.Shards)
		}
	}
	if len(parts) < first.Shards {
		return nil, badShards("shard %d/%d is missing", len(parts)+1, first.Shards)
	}
	return parts, nil
}
