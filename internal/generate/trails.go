package generate

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/generate/coverage"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// trails holds the pheromone τ and the heuristic η of every trait, and the weights τ^α·η^β that the
// ants choose by. Pheromone lies where objects came out unlike those of other models. The heuristic
// points to what the suite does not cover yet.
type trails struct {
	*trait.Catalogue
	*Options
	pheromone []int32
	appeal    *appeal
	weights   *trait.Weights

	// Powers by lookup, in multiples of trait.Unit, keep floating point out of the choices.
	pheromonePower [mostPheromone/pheromoneStep + 1]uint32
	appealPower    [mostAppeal + 1]uint32
	evaporation    int32 // in 1/neutral

	deposits []deposit
}

// Pheromone stays between two limits, as in the MAX-MIN ant system, so that no trail is lost.
const (
	neutral        = 1024
	leastPheromone = neutral / 8
	mostPheromone  = 8 * neutral
	pheromoneStep  = 64
)

type deposit struct{ amount, visits int }

func newTrails(c *trait.Catalogue, opts *Options) *trails {
	t := &trails{Catalogue: c, Options: opts, weights: c.Uniform(), evaporation: int32(math.Round(opts.Rho * neutral))}
	if opts.Random {
		return t
	}
	power := func(base, exponent float64) uint32 {
		return uint32(min(math.Round(trait.Unit*math.Pow(base, exponent)), trait.MaxWeight))
	}
	for i := range t.pheromonePower {
		t.pheromonePower[i] = power(float64(i*pheromoneStep)/neutral, opts.Alpha)
	}
	for i := range t.appealPower {
		t.appealPower[i] = power(float64(i), opts.Beta)
	}
	t.pheromone, t.deposits = slices.Repeat([]int32{neutral}, c.Len), make([]deposit, c.Len)
	t.appeal = newAppeal(c, steering(c, opts))
	t.weigh()
	return t
}

// steering returns the goals of the objective.
func steering(c *trait.Catalogue, opts *Options) bitset.Set {
	goals := bitset.New(c.Len)
	for _, criterion := range opts.Criteria {
		goals.AddAll(c.Goals[criterion])
	}
	return goals
}

func (t *trails) copyFrom(other *trails) {
	copy(t.pheromone, other.pheromone)
	copy(t.weights.First, other.weights.First)
	copy(t.weights.Again, other.weights.Again)
	t.appeal = other.appeal
}

// update lets the elites deposit, the trails evaporate, and the heuristic turn to what is missing.
func (t *trails) update(elites []*candidate, s *suite, missing bitset.Set) {
	if t.Shapes {
		t.deposit(elites, s)
	}
	if !slices.Equal(missing, t.appeal.missing) {
		t.appeal = newAppeal(t.Catalogue, missing)
	}
	t.weigh()
}

func (t *trails) weigh() {
	weight := func(pheromone uint32, appeal uint8) uint16 {
		return uint16(min(max(pheromone*t.appealPower[appeal]/trait.Unit, 1), trait.MaxWeight))
	}
	for id, pheromone := range t.pheromone {
		power := t.pheromonePower[pheromone/pheromoneStep]
		t.weights.First[id], t.weights.Again[id] = weight(power, t.appeal.first[id]), weight(power, t.appeal.again[id])
	}
}

// sampled is the most objects of one elite that deposit.
const sampled = 48

// deposit moves each trail that the elites took towards the mean rarity of the objects on it,
// relative to that of all objects. Fitter elites count for more. Other trails fade to neutral.
func (t *trails) deposit(elites []*candidate, s *suite) {
	clear(t.deposits)
	var all deposit
	for _, elite := range elites {
		s.count(&elite.Profile, 1)
	}
	for rank, elite := range elites {
		m, say := elite.model, 2*len(elites)-rank
		stride := model.Object(m.Size()/sampled + 1)
		for o := 1 + model.Object(rank)%stride; o < m.End(); o += stride {
			if m.Exists(o) {
				shape := elite.ShapeOf[o]
				others := max(s.models-int(*s.bucket(elite.Shapes[shape])), 0)
				rarity := neutral * others / s.models / int(elite.Repeats[shape])
				t.mark(m, o, deposit{say * rarity, say})
				all = deposit{all.amount + say*rarity, all.visits + say}
			}
		}
	}
	for _, elite := range elites {
		s.count(&elite.Profile, -1)
	}
	mean := all.amount/max(all.visits, 1) + 1
	for id, d := range t.deposits {
		level := int32(neutral)
		if d.visits > 0 {
			level = int32(min(max(neutral*d.amount/(d.visits*mean), leastPheromone), mostPheromone))
		}
		t.pheromone[id] += (level - t.pheromone[id]) * t.evaporation / neutral
	}
}

// mark deposits on the choices that made an object: its class, its place and its numbers of links.
func (t *trails) mark(m *model.Model, o model.Object, d deposit) {
	add := func(id trait.ID) {
		t.deposits[id].amount += d.amount
		t.deposits[id].visits += d.visits
	}
	class := m.Class(o)
	add(trait.OfClass(class.ID))
	if via := m.ContainedBy(o); via != nil {
		add(t.Features[via.ID].Base + trait.Used)
		add(t.Features[via.ID].Target(class.ID))
	}
	for _, f := range class.Features {
		if f.Target != nil && f.Lower < f.Upper && !f.IsContainer() {
			add(coverage.SizeTrait(&t.Features[f.ID], m.Len(o, f)))
		}
	}
}
