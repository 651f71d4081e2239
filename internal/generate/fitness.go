package generate

import (
	"math/bits"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/generate/coverage"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
)

// A suite is what the colony remembers of the models made so far.
type suite struct {
	models       int
	missing      bitset.Set // of the goals that steer
	fingerprints map[uint64]bool
	// modelsWith counts the models with each shape, by hash. Collisions only blur the steering, and
	// keep its memory fixed.
	modelsWith []uint16

	// exhausted tells that the search for a new fingerprint has been given up.
	exhausted    bool
	dry, dryWork int // constructions, and their work, since the last new one
}

func newSuite(s *solve.Search, opts *Options) suite {
	missing := bitset.New(s.Len)
	for _, criterion := range opts.Criteria {
		missing.AddAll(s.Goals[criterion])
	}
	buckets := 1 << min(bits.Len(uint(256*s.Aim.Max)), 20)
	return suite{missing: missing, fingerprints: map[uint64]bool{}, modelsWith: make([]uint16, buckets)}
}

func (s *suite) bucket(shape uint64) *uint16 { return &s.modelsWith[int(shape)&(len(s.modelsWith)-1)] }

func (s *suite) count(p *coverage.Profile, sign int) {
	s.models += sign
	for _, shape := range p.Shapes {
		*s.bucket(shape) += uint16(sign)
	}
}

func (s *suite) admit(p *coverage.Profile) {
	s.count(p, 1)
	s.missing.RemoveAll(p.Traits)
	s.fingerprints[p.Fingerprint] = true
}

// noteSearch gives up on new fingerprints after a dry spell that is long beside the number found.
func (s *suite) noteSearch(discoveries, constructions, work int, scheduled bool) {
	const mostWork = 3_000_000
	found := len(s.fingerprints)
	if discoveries > 0 {
		s.dry, s.dryWork = 0, 0
	} else if !scheduled {
		s.dry, s.dryWork = s.dry+constructions, s.dryWork+work
	}
	s.exhausted = s.exhausted || s.dry > 100+found*(20+found/2) || s.dryWork > mostWork
}

// measureDistances sets each rival's summed distance from the suite and the other rivals, less a
// term that is the same for all. A shape that c of n models have sets it apart from n-c of them,
// and would otherwise have set it apart from c.
func (c *colony) measureDistances() {
	for _, rival := range c.rivals {
		c.suite.count(&rival.Profile, 1)
	}
	for _, rival := range c.rivals {
		rival.distance = 0
		for _, shape := range rival.Shapes {
			rival.distance += c.suite.models - 2*int(*c.suite.bucket(shape))
		}
	}
	for _, rival := range c.rivals {
		c.suite.count(&rival.Profile, -1)
	}
}

// selectElites picks the fittest of the rivals one by one, each for what it adds to those before.
// It returns how many more of the elites are novel than before.
func (c *colony) selectElites(seats int) (discoveries int) {
	for _, elite := range c.elites {
		if elite.novel {
			discoveries--
		}
	}
	for _, rival := range c.rivals {
		rival.novel = !c.suite.fingerprints[rival.Fingerprint]
	}
	copy(c.missing, c.suite.missing)
	c.elites = c.elites[:0]
	for len(c.elites) < seats && len(c.rivals) > 0 {
		at := c.fittest()
		elite := c.rivals[at]
		c.elites, c.rivals = append(c.elites, elite), slices.Delete(c.rivals, at, at+1)
		if c.missing.RemoveAll(elite.Traits); elite.novel {
			discoveries++
		}
		for _, rival := range c.rivals {
			rival.novel = rival.novel && rival.Fingerprint != elite.Fingerprint
		}
	}
	c.unused = append(c.unused, c.rivals...)
	return discoveries
}

func (c *colony) fittest() (at int) {
	var best [4]int
	complete := c.missing.Len() == 0
	for i, rival := range c.rivals {
		fitness := [4]int{2: -c.crowding(rival), 3: rival.distance}
		if rival.novel {
			fitness[0] = 1
		}
		if !complete {
			fitness[1] = c.missing.Shared(rival.Traits)
		}
		if i == 0 || slices.Compare(fitness[:], best[:]) > 0 {
			at, best = i, fitness
		}
	}
	return at
}

// crowding counts the elites of about the same size. Without it distance, which grows with size,
// would push all models to the top of a range of sizes.
func (c *colony) crowding(rival *candidate) (n int) {
	const bands = 4
	aim := c.search.Aim
	if aim.Min == aim.Max {
		return 0
	}
	band := func(size int) int {
		return (min(max(size, aim.Min), aim.Max) - aim.Min) * bands / (aim.Max - aim.Min + 1)
	}
	for _, elite := range c.elites {
		if band(elite.Size) == band(rival.Size) {
			n++
		}
	}
	return n
}
