// Package solve is the one search for models. A Problem goes in; out comes a Search that builds
// valid models, a proof that there is none, or the admission that neither was reached.
package solve

import (
	"context"
	"slices"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/repair"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// MaxSize is the most objects that a model is built with.
const MaxSize = 10_000_000

// A Problem asks for valid models within bounds.
type Problem struct {
	Spec   *core.Spec
	Bounds count.Bounds
	// Attempts is how often the construction of one model may start afresh.
	Attempts int
	// Timeout limits the search for one model by the clock. Zero leaves it to the budgets of work.
	Timeout time.Duration
}

// A Search is a way to build models that has worked at least once. Goroutines share it, each
// through a Worker of its own.
type Search struct {
	Problem
	*build.Plan
	rules     *repair.Rules
	footprint model.Footprint
}

// NewModel returns an empty model with room for what the search builds.
func (s *Search) NewModel() *model.Model { return model.NewWithRoom(s.Problem.Spec.Meta, s.footprint) }

// Prepare returns a search for the problem. Otherwise the error is a *NoModel, an *Undecided, or
// the cause of the context's end.
func Prepare(ctx context.Context, p Problem, seed uint64) (*Search, error) {
	return (&preparation{Problem: p, seed: seed, explain: true}).run(ctx)
}

type preparation struct {
	Problem
	seed      uint64
	explain   bool // look for the reasons of a "none"
	catalogue *trait.Catalogue
	deadline  time.Time
	obstacles Obstacles
	witness   *model.Model // what showed that the search works; whoever returns a Search sets it
}

// run tries the plain way first, because it nearly always works, and only then counts in earnest.
func (p *preparation) run(ctx context.Context) (*Search, error) {
	p.deadline = deadlineAfter(p.Timeout)
	facts := count.Read(p.Spec, p.Bounds)
	p.catalogue = trait.New(facts.Analyse())
	plain := p.limits()
	if s, err := p.try(ctx, plain, 1); s != nil || err != nil {
		return s, err
	}
	population, impossible := facts.Populate(orAny(p.Bounds.Size), orAny(p.Bounds.Roots))
	if impossible {
		return nil, p.noModel(ctx)
	}
	for _, limits := range p.alternatives(plain, population) {
		if s, err := p.try(ctx, limits, p.Attempts); s != nil || err != nil {
			return s, err
		}
	}
	return nil, p.obstacles.Undecided(p.catalogue.Facts)
}

func orAny(r *count.Range) count.Range {
	if r == nil {
		return count.Any
	}
	return *r
}

func (p *preparation) try(ctx context.Context, limits build.Limits, attempts int) (*Search, error) {
	if seed := p.Bounds.Seed; seed != nil {
		for o := range seed.Objects() {
			if !p.catalogue.IsAlive(seed.Class(o)) {
				return nil, nil
			}
		}
	}
	plan := build.NewPlan(p.catalogue, limits)
	s := &Search{Problem: p.Problem, Plan: plan, rules: repair.NewRules(plan)}
	w, m := s.NewWorker(), s.NewModel()
	w.Seed(p.seed, 0)
	found, err := w.construct(ctx, m, plan.Uniform(), attempts, p.deadline)
	if p.obstacles.Add(&w.Obstacles); !found {
		return nil, err
	}
	p.witness = m
	s.footprint = m.Footprint(min(max(limits.Aim.Max, m.Size()), 4*m.Size()))
	return s, nil
}

// limits turns the bounds into limits. With no size given, a model gets a few objects for each class.
func (p *preparation) limits() build.Limits {
	c := p.catalogue
	usual, demanded := min(max(3*len(c.Alive), 18), 450), 0
	for _, class := range c.Alive {
		usual = max(usual, min(2*(c.Classes[class.ID].Cost+c.Classes[class.ID].Depth), MaxSize))
	}
	for _, row := range c.Rows {
		dearest := 1
		for _, t := range row.Terms {
			dearest = max(dearest, min(c.Classes[t.Class.ID].Cost, usual))
		}
		demanded += max(row.Min, 0) * dearest
	}
	if size := p.Bounds.Size; size != nil {
		limits := build.Limits{Size: size.Within(count.Range{Max: MaxSize}), Roots: p.Bounds.Roots}
		if limits.Aim = limits.Size; size.Max == meta.Unbounded {
			limits.Aim.Max = min(max(2*size.Min, usual), MaxSize)
		}
		return limits
	}
	if p.Bounds.Roots != nil {
		demanded += p.Bounds.Roots.Min * usual
	}
	return build.Limits{
		Size: count.Range{Min: 1, Max: min(2*usual+4*demanded, MaxSize)}, Aim: count.Range{Min: usual / 3, Max: usual},
		Loose: true, Roots: p.Bounds.Roots,
	}
}

// alternatives lists limits to try in turn, those that leave the models most varied first.
func (p *preparation) alternatives(plain build.Limits, population *count.Population) []build.Limits {
	if population != nil && population.Size > MaxSize {
		population = nil
	}
	if plain.Loose && population != nil {
		plain.Size.Max = min(max(plain.Size.Max, 4*population.Size), MaxSize)
	}
	alternatives := []build.Limits{plain}
	if population != nil {
		counted := plain
		if population.Roots > 1 {
			counted.Roots = &count.Range{Min: population.Roots, Max: population.Roots}
			at := len(alternatives)
			if population.Roots > len(p.catalogue.Roots) {
				at = 0
			}
			alternatives = slices.Insert(alternatives, at, counted)
		}
		counted.Population, counted.Aim = population.Objects, count.Range{Min: population.Size, Max: population.Size}
		alternatives = append(alternatives, counted)
	}
	if plain.Roots == nil && !plain.Loose {
		plain.Roots = &count.Range{Min: 2, Max: meta.Unbounded}
		alternatives = append(alternatives, plain)
	}
	return alternatives
}
