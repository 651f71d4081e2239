package solve

import (
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/repair"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// An Amender judges and mends what is left of a search's models when parts are cut away. It keeps
// the search's root classes, conditions and upper bounds, but not its lower bounds or its seed.
// It serves one goroutine.
type Amender struct {
	worker  *Worker
	weights *trait.Weights
}

// NewAmender returns an amender.
func (s *Search) NewAmender() *Amender {
	p := &preparation{Problem: s.Problem}
	p.Bounds = count.Bounds{RootClasses: s.Facts.Roots, Where: p.Bounds.Where}
	if roots := s.Problem.Bounds.Roots; roots != nil {
		p.Bounds.Roots = &count.Range{Min: 1, Max: roots.Max}
	}
	for _, c := range s.Problem.Bounds.Counts {
		c.Min = 0
		p.Bounds.Counts = append(p.Bounds.Counts, c)
	}
	p.catalogue = trait.New(count.Read(p.Spec, p.Bounds).Analyse())
	return &Amender{p.newSearch(build.Limits{Roots: p.Bounds.Roots}).NewWorker(), p.catalogue.Uniform()}
}

// Accepts reports whether a model is valid.
func (a *Amender) Accepts(m *model.Model) bool { return a.worker.accepts(m) }

// Amend makes a brief attempt to edit m into a valid model of at most that size. The result depends
// only on the arguments.
func (a *Amender) Amend(m *model.Model, size int, seed uint64, stopped func() bool) bool {
	w := a.worker
	w.search.Size = count.Range{Min: 1, Max: size}
	w.Seed(seed, 0)
	w.builder.Forget()
	w.builder.Resume(m, a.weights)
	return w.mend(m, repair.Hasty(), stopped)
}

// Aimed returns a search like s whose models stop growing at a size in the range, where the bounds
// and the invariants let them.
func (s *Search) Aimed(sizes count.Range) *Search {
	aimed, plan := *s, *s.Plan
	aimed.Plan = &plan
	if plan.Loose {
		plan.Size.Max = max(plan.Size.Max, min(2*sizes.Max, MaxSize))
	}
	if plan.Population == nil {
		plan.Aim = sizes
	}
	aimed.rules = repair.NewRules(&plan)
	return &aimed
}
