package solve

import (
	"context"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// This file has the parts of the search that a caller may want alone.

func (problem Problem) begin(ctx context.Context, seed uint64) *preparation {
	p := &preparation{Problem: problem, seed: seed, explain: true, deadline: deadlineAfter(problem.Timeout)}
	p.catalogue = trait.New(count.Read(p.Spec, p.Bounds).Analyse())
	p.prover = prover{analysis: p.catalogue.Analysis, stopped: stopper(ctx, p.deadline)}
	return p
}

// Try returns a model if one of the attempts at construction works, and else nil. It proves nothing.
func Try(ctx context.Context, problem Problem, seed uint64) *model.Model {
	p := problem.begin(ctx, seed)
	if s, _ := p.try(ctx, build.LimitsFor(p.catalogue), 0, p.Attempts); s == nil {
		return nil
	}
	return p.witness
}

// Refute is for a problem that is known to have no model. It goes straight to the proof, and returns
// a *NoModel or an *Undecided.
func Refute(ctx context.Context, problem Problem) error {
	p := problem.begin(ctx, 0)
	population, impossible := p.catalogue.Populate(orAny(p.Bounds.Size), orAny(p.Bounds.Roots))
	if impossible {
		return p.noModel(ctx)
	}
	from := 1
	if population != nil {
		from = population.Size
	}
	if p.refutesByValues() || p.climb(from, p.thorough(), true) {
		return p.proved(ctx)
	}
	return p.undecided(ctx)
}

// bareVerdict returns a "none" without its conflict.
func (p *preparation) bareVerdict() *NoModel {
	heeds := func(r count.Reason) bool { return !isLimitation(r) }
	sizes := p.sizes()
	anySize := p.analysis.RulesOut(heeds, count.Range{Min: 1, Max: sizes.Min - 1}, nil) &&
		(sizes.Max == meta.Unbounded || p.analysis.RulesOut(heeds, count.Range{Min: sizes.Max + 1, Max: meta.Unbounded}, nil))
	return &NoModel{Scope: Scope(p.analysis.Facts, anySize), AnySize: anySize}
}
