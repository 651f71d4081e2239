package match

import (
	"math/rand/v2"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Some returns a match at random, without listing the others. Each can come up, though not equally often.
func (s *Search) Some(random *rand.Rand) ([]model.Object, bool) {
	s.random = random
	found := s.run(someOne, nil)
	return s.bound[:len(s.pattern.Labels)], found
}

// sample is scan from a random candidate on, and round.
func (s *Search) sample(st *step, c candidates) bool {
	if c.size == 0 {
		return false
	}
	if c.listed && len(c.list) == c.size {
		for i, start := 0, s.random.IntN(c.size); i < c.size && s.Err == nil; i++ {
			if o := model.Object(c.list[(start+i)%c.size]); s.Model.Class(o).Is(st.class) && s.try(st, o, &st.checks) {
				return true
			}
		}
		return false
	}
	o, drowsy := c.pool.beforeSome(s.random), st.isDrowsy(c.pool)
	for left := c.size; left > 0 && s.Err == nil; left-- {
		if o = c.pool.after(o); o == model.None {
			o = c.pool.after(o)
		}
		if s.attempt(st, o, drowsy) {
			return true
		}
	}
	return false
}

// beforeSome returns a place from which to seek a random member of a set that is not empty.
func (s *objects) beforeSome(random *rand.Rand) (o model.Object) {
	const countable = 64
	if s.size > countable {
		first := s.after(model.None)
		return first - 1 + model.Object(random.IntN(len(s.levels[0])<<6-int(first)))
	}
	for range random.IntN(s.size) {
		o = s.after(o)
	}
	return o
}
