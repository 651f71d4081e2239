package match

import (
	"math/bits"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// objects is a set that finds its next member in a few steps, however sparse it is. A bit of each level
// says that a word of the level below is not zero.
type objects struct {
	levels [3][]uint64
	size   int
}

func (s *objects) has(o model.Object) bool {
	return int(o>>6) < len(s.levels[0]) && s.levels[0][o>>6]>>(o&63)&1 != 0
}

// put adds or removes an object, and reports whether that changed the set.
func (s *objects) put(o model.Object, member bool) bool {
	if s.has(o) == member {
		return false
	}
	if s.size--; member {
		s.size += 2
	}
	for level, at := 0, int(o); level < len(s.levels); level, at = level+1, at>>6 {
		words := &s.levels[level]
		for len(*words) <= at>>6 {
			*words = append(*words, 0)
		}
		word := &(*words)[at>>6]
		if *word ^= 1 << (at & 63); *word&^(1<<(at&63)) != 0 {
			break
		}
	}
	return true
}

// after returns the least member above an object, or None.
func (s *objects) after(o model.Object) model.Object {
	at := int(o) + 1
	if words := s.levels[0]; at>>6 < len(words) {
		if rest := words[at>>6] >> (at & 63); rest != 0 {
			return model.Object(at + bits.TrailingZeros64(rest))
		} else if at>>6+1 < len(words) {
			return model.Object(max(0, s.from(0, at)))
		}
	}
	return model.None
}

// from returns the first bit of a level that is set from a position on, or -1.
func (s *objects) from(level, at int) int {
	words := s.levels[level]
	for at>>6 < len(words) {
		if rest := words[at>>6] >> (at & 63); rest != 0 {
			return at + bits.TrailingZeros64(rest)
		}
		word := at>>6 + 1
		if level+1 < len(s.levels) {
			if word = s.from(level+1, word); word < 0 {
				break
			}
		}
		at = word << 6
	}
	return -1
}
