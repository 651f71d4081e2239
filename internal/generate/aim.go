package generate

import (
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// Aim returns the weights of a lone scout, with no trails, that seeks goals in a model of that size.
func Aim(c *trait.Catalogue, random *build.Random, goals []trait.ID, size int) *trait.Weights {
	const beta = 2
	return newScout(c, random, beta).brief(c.Uniform(), goals, size)
}
