package build

import (
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// Resume takes a model that was made elsewhere for the one last built.
func (b *Builder) Resume(m *model.Model, weights *trait.Weights) {
	b.m, b.weights, b.firstNew = m, weights, 1
	if b.Bounds.Seed != nil {
		b.firstNew = b.Bounds.Seed.End()
	}
	b.models++
	b.startTexts()
}

// Adopt resumes a model that has only objects and links, and gives values to its attributes.
func (b *Builder) Adopt(m *model.Model, weights *trait.Weights) {
	b.Resume(m, weights)
	for o := range m.Objects() {
		b.Furnish(o)
	}
}
