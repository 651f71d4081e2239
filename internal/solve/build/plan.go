// Package build constructs models object by object, choosing among traits by weight.
//
// It works in three steps. It grows the containment tree to the size asked, in transactions that
// each add an object with all that it requires; it links the objects; and it gives them values. The
// result keeps to the facts of package count nearly always, and knows nothing else of the invariants.
package build

import (
	"math/bits"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A Plan is all that builders precompute. It never changes, so goroutines share it.
type Plan struct {
	*trait.Catalogue
	Limits
	Rows []count.Row // what the class counts must satisfy

	classes []classPlan // by ID
	slots   []slotPlan  // by ID
	roots   slotPlan    // the main root classes, as if a containment held them
	kinds   int         // of main roots
	most    int         // objects under one root of each main kind
	ledger  ledgerPlan
	choices int
}

type classPlan struct {
	cost       int
	room       int         // objects that can go under a new one
	kind       int         // of a root class: the ID of the class that stands for its kind
	kindMost   int         // of that class: the most objects under one main root of the kind
	required   []*slotPlan // containments
	growing    []*slotPlan // containments that take more than they must
	links      [linkPasses][]*slotPlan
	attributes []*slotPlan
}

type slotPlan struct {
	*count.Slot
	base     trait.ID
	targets  choice // of a reference: its classes, by ID
	sizes    choice // how many values to give
	values   choice // of an attribute: which kind of value. Of a cross reference: how near.
	tickets  int    // of a containment: its share of growth
	cheapest int    // of a containment: the least cost of a child
	descent  int    // of a cross reference: see count.Facts.Descent
	freeText bool
	examples []string // of a type with facets
	lowest   meta.Cell
	highest  meta.Cell
}

// Values of size options, beside plain numbers.
const (
	anySize  = -1 // leave it to growth
	manySize = -2 // a few more than one
)

// NewPlan plans the construction of models within limits.
func NewPlan(c *trait.Catalogue, limits Limits) *Plan {
	p := &Plan{Catalogue: c, Limits: limits, classes: make([]classPlan, len(c.Classes)), slots: make([]slotPlan, len(c.Slots))}
	for _, s := range c.Slots {
		p.slots[s.ID].Slot = s
		if !s.Feature.Hidden && len(s.Owners) > 0 {
			p.planSlot(&p.slots[s.ID])
		}
	}
	for _, class := range c.Alive {
		p.planClass(class)
	}
	p.roots.Slot = &count.Slot{ID: len(c.Slots)}
	for class, kind := range c.Kind {
		p.classes[class.ID].kind = kind.ID
	}
	for _, class := range c.Facts.Roots[:c.Main] {
		if c.CanBeRoot(class) {
			p.addOption(&p.roots.targets, trait.OfClass(class.ID), 1, class.ID)
			kind := &p.classes[c.Kind[class].ID]
			if kind.kindMost == 0 {
				p.kinds++
			}
			p.most += max(p.classes[class.ID].room+1-kind.kindMost, 0)
			kind.kindMost = max(kind.kindMost, p.classes[class.ID].room+1)
		}
	}
	p.planLedger()
	return p
}

func (p *Plan) planClass(class *meta.Class) {
	plan := &p.classes[class.ID]
	plan.cost = p.Classes[class.ID].Cost
	for _, slot := range p.Classes[class.ID].Slots {
		switch s, f := &p.slots[slot.ID], slot.Feature; {
		case f.Hidden || f.IsContainer() || s.Max == 0 || f.Target != nil && len(s.Targets) == 0:
		case f.Data != nil:
			plan.attributes = append(plan.attributes, s)
		case f.Containment:
			plan.room += s.Room(0)
			if s.Required() {
				plan.required = append(plan.required, s)
			}
			if s.Max > s.Min {
				plan.growing = append(plan.growing, s)
			}
		default:
			if s.Required() {
				pass := p.requiredPass(s)
				plan.links[pass] = append(plan.links[pass], s)
			}
			if s.Max > s.Min {
				s.descent = p.Descent(s.Feature)
				plan.links[optionalPass] = append(plan.links[optionalPass], s)
			}
		}
	}
}

func (p *Plan) planSlot(s *slotPlan) {
	f, traits := s.Feature, &p.Features[s.Feature.ID]
	s.base = traits.Base
	p.planSizes(s)
	if f.Data != nil {
		p.planValues(s)
		return
	}
	s.cheapest = count.Endless
	for _, class := range s.Targets {
		p.addOption(&s.targets, traits.Target(class.ID), 1, class.ID)
		s.cheapest = min(s.cheapest, p.Classes[class.ID].Cost)
	}
	s.tickets = 1 + bits.Len(uint(len(s.Targets)))
	for near := trait.ToSelf; near < trait.ToFar; near++ {
		if p.AllGoals.Has(int(s.base + near)) {
			p.addOption(&s.values, s.base+near, 1, int(near))
		}
	}
	p.addOption(&s.values, s.base+trait.ToFar, 10, int(trait.ToFar))
}

func (p *Plan) planSizes(s *slotPlan) {
	add := func(offset trait.ID, prior uint16, size int, possible bool) {
		if possible {
			p.addOption(&s.sizes, s.base+offset, prior, size)
		}
	}
	f := s.Feature
	switch {
	case f.Containment:
		add(trait.Used, 12, anySize, s.Max > 1)
	case f.Target != nil && !leads(f):
		add(trait.Used, 60, anySize, true)
	}
	add(trait.None, 3, 0, s.Has(0))
	add(trait.One, 4, 1, s.Has(1))
	add(trait.Lower, 4, s.Min, s.Min > 1)
	add(trait.Many, 3, manySize, s.Max > max(s.Min, 1))
	add(trait.Upper, 1, s.Max, s.Max > max(s.Min, 2) && s.Max <= trait.MaxBoundGoal)
}

// leads reports whether a cross reference is the end of its pair that draws most optional links.
// Were both to draw, few objects would be left with none.
func leads(f *meta.Feature) bool {
	other := f.Inverse
	return other == nil || other.Hidden || f.Upper < other.Upper || f.Upper == other.Upper && f.ID <= other.ID
}
