package build

import (
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A Builder constructs one model after another, reusing its memory. It serves one goroutine.
type Builder struct {
	*Plan
	Random

	m        *model.Model
	weights  *trait.Weights
	uses     []uint32 // by trait: how often it was chosen for this model
	used     []trait.ID
	mood     uint64 // behind its whims
	models   int    // built so far
	wheels   []wheel
	narrowed []uint32 // scratch for chooseIf
	// whole is false once a multiplicity has been left unmet.
	whole bool
	// firstNew is the first object that is not the seed's.
	firstNew model.Object

	tree
	pools []pool // by slot ID
	texts
}

// New returns a builder for a plan.
func New(p *Plan) *Builder {
	b := &Builder{Plan: p, uses: make([]uint32, p.Len)}
	b.tree.init(p)
	b.pools, b.wheels = make([]pool, len(p.slots)), make([]wheel, p.choices)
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
// A retry follows a Failed outcome.
func (b *Builder) Build(m *model.Model, weights *trait.Weights, failures int, retry bool) Outcome {
	b.m, b.weights, b.whole = m, weights, true
	b.anyFirst = retry || failures > 0 || weights.Wild
	b.target = b.Size.Min + (b.Between(b.Aim.Min, b.Aim.Max)-b.Size.Min)>>(failures/2)
	for _, id := range b.used {
		b.uses[id] = 0
	}
	b.used = b.used[:0]
	b.mood = b.source.Uint64()
	b.models++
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
