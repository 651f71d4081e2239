package layout

import "math"

// A system is a set of difference constraints with a solution. Adding one raises the values that it
// must, or finds a cycle that no values can meet. It counts in hundredths of a pixel, so that it is exact.
type system struct {
	value []int64
	out   [][]bound // by the variable that they start from
	via   []bound   // by variable: what last raised it
	trail []change
	queue []int
	steps int // of work so far
}

const unit = 100

// A bound says that value[to] >= value[from] + gap.
type bound struct {
	from, to int
	gap      int64
	cause    cause
}

// A cause is why a bound was added.
type cause struct {
	kind causeKind
	a, b int
}

type causeKind uint8

const (
	given       causeKind = iota // every box has some size
	linked                       // a is the Link of a tie
	pinned                       // box a keeps its place
	wished                       // wish number a, which only makes the picture neater
	separated                    // boxes a and b were set apart in one of several ways
	overlapping                  // boxes a and b can be set apart in no way
)

// A clash is a set of causes that cannot all hold. Nil is none.
type clash map[cause]bool

// A change is a raised value, or else a new bound from that variable.
type change struct {
	variable int
	old      int64
	raised   bool
}

func newSystem(variables int) *system {
	return &system{value: make([]int64, variables), out: make([][]bound, variables), via: make([]bound, variables)}
}

// atLeast returns the bound by which to lies at least so many pixels past from.
func atLeast(from, to int, pixels float64) bound {
	return bound{from: from, to: to, gap: int64(math.Round(pixels * unit))}
}

// about returns the bounds by which to lies so many pixels past from, give or take the slack.
func about(from, to int, pixels, slack float64) []bound {
	return []bound{atLeast(from, to, pixels-slack), atLeast(to, from, -pixels-slack)}
}

func (s *system) between(from, to int) float64 { return float64(s.value[to]-s.value[from]) / unit }

// add adds all the bounds, or none.
func (s *system) add(why cause, bounds ...bound) clash {
	mark := len(s.trail)
	for _, b := range bounds {
		if b.cause = why; !s.propagate(b) {
			found := clash{why: true}
			for at := b.from; at != b.to; at = s.via[at].from {
				found[s.via[at].cause] = true
			}
			s.undo(mark)
			return found
		}
		s.out[b.from], s.trail = append(s.out[b.from], b), append(s.trail, change{variable: b.from})
	}
	return nil
}

// addForGood is add for bounds that no search will take back, so that the trail stays short.
func (s *system) addForGood(why cause, bounds ...bound) clash {
	s.trail = s.trail[:0]
	return s.add(why, bounds...)
}

// propagate is false if the rise that a bound causes comes round to its own start.
func (s *system) propagate(first bound) bool {
	s.queue = s.queue[:0]
	if s.raise(first) && first.from == first.to {
		return false
	}
	for i := 0; i < len(s.queue); i++ { //nolint:intrange // it grows
		for _, b := range s.out[s.queue[i]] {
			if s.raise(b) && b.to == first.from {
				return false
			}
		}
	}
	return true
}

func (s *system) raise(b bound) bool {
	s.steps++
	least := s.value[b.from] + b.gap
	if s.value[b.to] >= least {
		return false
	}
	s.trail, s.queue = append(s.trail, change{b.to, s.value[b.to], true}), append(s.queue, b.to)
	s.value[b.to], s.via[b.to] = least, b
	return true
}

func (s *system) undo(mark int) {
	for i := len(s.trail) - 1; i >= mark; i-- {
		if c := s.trail[i]; c.raised {
			s.value[c.variable] = c.old
		} else {
			s.out[c.variable] = s.out[c.variable][:len(s.out[c.variable])-1]
		}
	}
	s.trail = s.trail[:mark]
}
