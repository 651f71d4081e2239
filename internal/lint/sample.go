package lint

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/generate"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A sampler builds valid models that seek some classes and references, and hold little else.
type sampler struct {
	*solve.Inquiry
	lean *trait.Weights // made when first needed
}

func (s *survey) inquire(spec *core.Spec, bounds count.Bounds) *sampler {
	return &sampler{Inquiry: solve.Inquire(s.ctx, spec, bounds, &s.work)}
}

// sample returns nil if its attempt fails.
func (s *sampler) sample(size, attempt, work int, subjects ...any) *model.Model {
	const mostObjects = 6000
	if size > mostObjects {
		return nil
	}
	catalogue, random := s.Steering()
	if s.lean == nil {
		s.lean = leanWeights(catalogue)
	}
	var sought []trait.ID
	for _, subject := range subjects {
		if ids := goals(catalogue, subject); len(ids) > 0 {
			one, other := ids[random.Below(len(ids))], ids[random.Below(len(ids))]
			if s.lean.First[other] > s.lean.First[one] {
				one = other
			}
			sought = append(sought, one)
		}
	}
	if sought == nil {
		return nil
	}
	weights := generate.Aim(catalogue, random, s.lean, sought, size)
	weights.Wild = true // lets any class be the first root
	return s.Sample(weights, size, attempt, work)
}

// small seeks one class or reference in a model that is just large enough, or in later attempts a little larger.
func (s *sampler) small(attempt, work int, subject any) *model.Model {
	size := 2 * attempt
	switch subject := subject.(type) {
	case *meta.Class:
		size += leastSize(s.Analysis, subject)
	case *meta.Feature:
		size += leastSize(s.Analysis, subject.Owner) + leastSize(s.Analysis, subject.Target)
	}
	// What the first object requires may use up the size before the subject has its turn.
	const tries = 3
	var m *model.Model
	for range tries {
		if m = s.sample(max(size, 1), attempt, work, subject); m == nil || shows(m, subject) {
			break
		}
		size += m.Size()
	}
	return m
}

func shows(m *model.Model, subject any) bool {
	for o := range m.Objects() {
		if c, ok := subject.(*meta.Class); ok && m.Class(o).Is(c) {
			return true
		}
		if f, ok := subject.(*meta.Feature); ok && m.Class(o).Is(f.Owner) && m.Len(o, f) > 0 {
			return true
		}
	}
	return false
}

// goals returns the traits of a class or a reference that counting allows.
func goals(c *trait.Catalogue, subject any) (ids []trait.ID) {
	switch subject := subject.(type) {
	case *meta.Class:
		for _, class := range subject.Concrete {
			ids = append(ids, trait.OfClass(class.ID))
		}
	case *meta.Feature:
		for _, class := range subject.Target.Concrete {
			ids = append(ids, c.Features[subject.ID].Target(class.ID))
		}
	}
	return slices.DeleteFunc(ids, func(id trait.ID) bool { return !c.AllGoals.Has(int(id)) })
}

// leanWeights favour the classes that bring few other objects and few invariants with them.
func leanWeights(c *trait.Catalogue) *trait.Weights {
	const favour = 64
	w, burdens := c.Uniform(), c.Burdens()
	set := func(id trait.ID, class *meta.Class) {
		burden := burdens[class.ID]
		w.First[id] = uint16(max(favour/burden/burden, 1))
		w.Again[id] = w.First[id]
	}
	for _, class := range c.Alive {
		set(trait.OfClass(class.ID), class)
	}
	for _, s := range c.Slots {
		for i := 0; i < len(s.Targets) && !s.Feature.Hidden; i++ {
			set(c.Features[s.Feature.ID].Target(s.Targets[i].ID), s.Targets[i])
		}
	}
	return w
}
