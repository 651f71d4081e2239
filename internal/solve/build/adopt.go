package build

import (
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// Adopt takes a model whose objects and links were made elsewhere for the one last built, and gives
// values to its attributes.
func (b *Builder) Adopt(m *model.Model, weights *trait.Weights) {
	b.m, b.weights, b.firstNew = m, weights, 1
	if b.Bounds.Seed != nil {
		b.firstNew = b.Bounds.Seed.End()
	}
	b.models++
	b.startTexts()
	for o := range m.Objects() {
		b.Furnish(o)
	}
}
