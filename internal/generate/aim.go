package generate

import (
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// Aim returns the weights of a lone scout, that seeks goals in a model of that size.
func Aim(c *trait.Catalogue, random *build.Random, trails *trait.Weights, goals []trait.ID, size int) *trait.Weights {
	const beta = 3
	return newScout(c, random, beta).brief(trails, goals, size)
}
