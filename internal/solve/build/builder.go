package build

import (
	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A Builder constructs one model after another, reusing its memory. It serves one goroutine.
type Builder struct {
	*Plan
	Random

	m       *model.Model
	weights *trait.Weights
	shown   bitset.Set // the traits chosen so far in this model
	totals  []uint32   // scratch for choose
	// whole is false once a multiplicity has been left unmet.
	whole bool
	// firstNew is the first object that is not the seed's.
	firstNew model.Object

	tree
	linker
	texts
}

// New returns a builder for a plan.
func New(p *Plan) *Builder {
	b := &Builder{Plan: p, shown: bitset.New(p.Len)}
	b.tree.init(p)
	b.pools = make([]pool, len(p.slots))
	return b
}

// An Outcome tells how far a construction got.
type Outcome uint8

// The outcomes.
const (
	// Failed is a tree that could not be grown to the size asked.
	Failed Outcome = iota
	// Flawed is a model with some multiplicity unmet.
	Flawed
	// Whole is a model that keeps to the facts.
	Whole
)

// Build replaces m by a new model. All randomness comes from the builder's Random. Where the size is
// free, every second failure halves what is aimed at, since small models are easier to mend.
func (b *Builder) Build(m *model.Model, weights *trait.Weights, failures int) Outcome {
	b.m, b.weights, b.whole = m, weights, true
	b.target = b.Size.Min + (b.Between(b.Aim.Min, b.Aim.Max)-b.Size.Min)>>(failures/2)
	clear(b.shown)
	if !b.grow() {
		return Failed
	}
	b.link()
	b.startTexts()
	for o := range m.Objects() {
		b.Furnish(o)
	}
	if !b.whole {
		return Flawed
	}
	return Whole
}

func (b *Builder) weight(id trait.ID) uint32 {
	if b.shown.Has(int(id)) {
		return uint32(b.weights.Again[id])
	}
	return uint32(b.weights.First[id])
}

// choose draws the value of one of the options, of which there is at least one.
func (b *Builder) choose(options []option) int {
	if len(options) == 1 {
		return int(options[0].value)
	}
	value, _ := b.chooseIf(options, nil)
	return value
}

// chooseIf draws among the options whose value is allowed. It is false if there is none.
func (b *Builder) chooseIf(options []option, allowed func(value int) bool) (int, bool) {
	totals, total := b.totals[:0], uint32(0)
	for _, o := range options {
		if allowed == nil || allowed(int(o.value)) {
			total += uint32(o.prior) * b.weight(o.trait)
		}
		totals = append(totals, total)
	}
	if b.totals = totals; total == 0 {
		return 0, false
	}
	draw, i := uint32(b.Below(int(total))), 0
	for totals[i] <= draw {
		i++
	}
	b.shown.Add(int(options[i].trait))
	return int(options[i].value), true
}

// chooseSize draws how many values a slot gets, or anySize.
func (b *Builder) chooseSize(s *slotPlan) int {
	size := b.choose(s.sizes)
	if size != manySize {
		return size
	}
	size = max(s.Min+1, 2)
	for size < s.Max && b.OneIn(2) {
		size++
	}
	return size
}
