package generate

import (
	"cmp"
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// trails holds the pheromone τ of every trait, and the weights τ^α that ants choose by.
type trails struct {
	weights *trait.Weights
	// levels holds the logarithm of τ, in 1/octave, so that all updates stay in integers.
	levels      []int32
	powers      [2*maxLevel/levelStep + 1]uint16 // the weight at each level
	evaporation int32                            // ρ, in 1/octave

	ranked   []*candidate
	deposits []deposit
}

// A deposit sums how often models took a trail, per object: plainly, and times their rank.
type deposit struct{ plain, ranked int }

const (
	octave = 256
	// Pheromone stays between two limits, as in the MAX-MIN ant system, so that no trail is lost.
	maxLevel  = 4 * octave
	levelStep = 16
	// fullDeposit is what a trail gains if only the fittest model took it, and often.
	fullDeposit = 5 * octave / 2
	// doubt is the number of choices at which a trail gains half of that. Fewer say little.
	doubt = 20
)

func newTrails(c *trait.Catalogue, opts *Options) *trails {
	t := &trails{
		weights: c.Uniform(), levels: make([]int32, c.Len), deposits: make([]deposit, c.Len),
		evaporation: int32(math.Round(opts.Rho * octave)),
	}
	t.weights.Again = t.weights.First
	for i := range t.powers {
		power := math.Round(trait.Unit * math.Exp2(opts.Alpha*float64(i*levelStep-maxLevel)/octave))
		t.powers[i] = uint16(min(max(power, 1), trait.MaxWeight))
	}
	return t
}

func (t *trails) copyFrom(other *trails) {
	copy(t.levels, other.levels)
	copy(t.weights.First, other.weights.First)
}

// update lets each model deposit on the trails that it took, as often as it took them. As in the
// rank-based ant system, the amount follows its rank by distance; below the middle it is negative.
// Distance is from the suite so far, so a trail loses its scent once its shapes have become common.
// Then all trails evaporate towards neutral.
func (t *trails) update(models []*candidate) {
	top := len(models) - 1
	if top < 1 {
		return
	}
	t.ranked = append(t.ranked[:0], models...)
	slices.SortStableFunc(t.ranked, func(a, b *candidate) int { return cmp.Compare(a.distance, b.distance) })
	clear(t.deposits)
	const scale = 1 << 24
	perObject := 0
	for rank, c := range t.ranked {
		perObject = scale / c.Size
		for _, use := range c.uses {
			d := &t.deposits[use.Trait]
			d.plain += int(use.Times) * perObject
			d.ranked += int(use.Times) * perObject * (2*rank - top)
		}
	}
	for id, level := range t.levels {
		if d := t.deposits[id]; d.plain > 0 {
			level += int32(fullDeposit * d.ranked / (top * (d.plain + doubt*perObject)))
		} else if level == 0 {
			continue
		}
		level = min(max(level-level*t.evaporation/octave, -maxLevel), maxLevel)
		t.levels[id], t.weights.First[id] = level, t.powers[(level+maxLevel+levelStep/2)/levelStep]
	}
}
