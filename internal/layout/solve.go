package layout

import (
	"cmp"
	"errors"
	"slices"
)

// A Scene is boxes, with demands on how they lie to one another.
type Scene struct {
	Boxes []Box
	Ties  []Tie
	Lines []Line // they demand nothing, but guide the arrangement of boxes that are free
	// Done, once it is closed, ends the search as its budget would.
	Done <-chan struct{}
}

// A Box has the size that it would like, or else a place that it keeps.
type Box struct {
	Size
	Place Rect    // zero if it is free
	Title float64 // the height that it would keep clear above its contents
}

// A Tie demands that box B lies so to box A.
type Tie struct {
	Link     int // the caller's name for it, which several ties may share
	A, B     int
	Relation Relation
}

// A Conflict is the proof that a scene has no layout.
type Conflict struct { //nolint:errname // it is a verdict
	Links    []int    // whose ties cannot all hold; none of them can be spared
	Pinned   []int    // boxes whose places take part
	Overlaps [][2]int // boxes that would have to overlap
}

func (*Conflict) Error() string { return "there is no layout" }

// ErrUndecided is for a scene whose search ran out of its fixed budget of work.
var ErrUndecided = errors.New("no layout was found, and none is ruled out")

const (
	mostSteps = 150_000_000
	distinct  = Tolerance + 1 // a length that a reader of the drawing takes for one
)

// Each box has five variables: its two edges on each axis, and how deep it is nested, which keeps it
// from containing itself. The two before them all are the origin.
func low(box, axis int) int  { return 2 + 5*box + 2*axis }
func high(box, axis int) int { return 3 + 5*box + 2*axis }
func nesting(box int) int    { return 6 + 5*box }

type solver struct {
	*Scene
	*system
	mayMeet   []bool // by pair of boxes
	straddles []bool // by box
	cluster   []int  // by box: the same for those that ties other than Contains join
	wishes    int
	dropped   map[int]bool // wishes
}

// Solve returns the place of each box. Boxes overlap only where their ties call for it: a container
// with what it holds or shares, and a box on a wall with what is on either side. The error is a
// *Conflict or ErrUndecided.
//
// Ties are difference constraints. Wishes, such as a door in the middle of its wall, are added where
// they fit. Then a search sets overlapping boxes apart, and drops the wishes that are in its way.
func Solve(scene Scene) ([]Rect, error) {
	if len(scene.Boxes) == 0 {
		return nil, nil
	}
	s := &solver{Scene: &scene, system: &system{}, dropped: map[int]bool{}}
	if found := s.demand(nil); found != nil {
		return nil, s.explain(found)
	}
	s.findMeetings()
	var plain []Rect
	for round := 0; !s.isSpent(); round++ {
		s.demand(nil)
		s.makeNeat()
		found := s.separate(0, 1)
		if found == nil {
			return s.rects(), nil
		} else if s.isSpent() {
			break
		}
		last := slices.Max(append(found.all(wished), -1))
		if last >= 0 && round == 0 {
			s.demand(nil)
			if found = s.separate(0, 1); found == nil {
				plain = s.rects()
			}
		}
		if (last < 0 || round == 0) && found != nil && !s.isSpent() {
			return nil, s.explain(found)
		}
		s.dropped[last] = true
	}
	if plain == nil {
		return nil, ErrUndecided
	}
	return plain, nil
}

func (s *solver) isSpent() bool {
	select {
	case <-s.Done:
		return true
	default:
		return s.steps >= mostSteps
	}
}

// demand starts afresh with what must hold. If links is not nil, only their ties count.
func (s *solver) demand(links []int) clash {
	steps := s.steps
	s.system, s.wishes = newSystem(2+5*len(s.Boxes)), 0
	s.steps = steps + len(s.value)
	for b, box := range s.Boxes {
		for axis, at := range spansOf(box.Place) {
			if s.isPinned(b) {
				s.add(cause{pinned, b, 0}, append(about(axis, low(b, axis), at.low, 0), about(axis, high(b, axis), at.high, 0)...)...)
			} else {
				s.add(cause{}, atLeast(low(b, axis), high(b, axis), 2*distinct))
			}
		}
	}
	for _, t := range s.Ties {
		if links != nil && !slices.Contains(links, t.Link) {
			continue
		}
		why, bounds := cause{linked, t.Link, 0}, t.bounds(s.slack(t.A, t.B))
		if s.isPinned(t.A) && s.isPinned(t.B) && t.A != t.B {
			if !Between(s.Boxes[t.A].Place, s.Boxes[t.B].Place).Has(t.Relation) {
				return clash{why: true, {pinned, t.A, 0}: true, {pinned, t.B, 0}: true}
			}
			bounds = nil
		}
		if t.Relation == Contains {
			bounds = append(bounds, atLeast(nesting(t.A), nesting(t.B), 1))
		}
		if found := s.addForGood(why, bounds...); found != nil {
			return found
		}
	}
	return nil
}

func (s *solver) isPinned(b int) bool { return s.Boxes[b].Place != Rect{} }

// slack allows for the unsteady hand that drew a pinned box.
func (s *solver) slack(a, b int) float64 {
	if s.isPinned(a) != s.isPinned(b) {
		return Tolerance
	}
	return 0
}

// wall returns the variables of the side of A that a tie is about, and of the side of B that faces it.
func (t Tie) wall() (wall, facing int) {
	if axis := t.Relation.axis(); t.Relation.Side()%2 == 1 {
		return high(t.A, axis), low(t.B, axis)
	}
	return low(t.A, t.Relation.axis()), high(t.B, t.Relation.axis())
}

func (t Tie) within(axis int, before, after float64) []bound {
	return []bound{atLeast(low(t.A, axis), low(t.B, axis), before), atLeast(high(t.B, axis), high(t.A, axis), after)}
}

func (t Tie) bounds(slack float64) []bound {
	axis, across := t.Relation.axis(), 1-t.Relation.axis()
	switch wall, facing := t.wall(); {
	case t.Relation.Adjoins():
		return append(about(wall, facing, 0, slack),
			atLeast(low(t.A, across), high(t.B, across), distinct), atLeast(low(t.B, across), high(t.A, across), distinct))
	case t.Relation.Overlaps():
		return append(t.within(across, 0, 0), atLeast(low(t.B, axis), wall, distinct), atLeast(wall, high(t.B, axis), distinct))
	case t.Relation == Contains:
		return append(t.within(0, -slack, -slack), t.within(1, -slack, -slack)...)
	}
	return append(about(low(t.A, axis), low(t.B, axis), 0, slack), about(high(t.A, axis), high(t.B, axis), 0, slack)...)
}

func (s *solver) rect(b int) Rect {
	return Rect{s.between(0, low(b, 0)), s.between(1, low(b, 1)), s.between(low(b, 0), high(b, 0)), s.between(low(b, 1), high(b, 1))}
}

func (s *solver) rects() []Rect {
	all := make([]Rect, len(s.Boxes))
	for b, box := range s.Boxes {
		all[b] = cmp.Or(box.Place, s.rect(b))
	}
	return all
}

// all returns the first number of each cause of a kind, in order.
func (c clash) all(kind causeKind) []int {
	numbers := []int{}
	for why := range c {
		if why.kind == kind {
			numbers = append(numbers, why.a)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// explain leaves out of a clash each link, and each pair of boxes, that it holds without, for as long as the budget lasts.
func (s *solver) explain(found clash) *Conflict {
	s.steps = mostSteps / 2
	for _, link := range found.all(linked) {
		if !found[cause{linked, link, 0}] || s.isSpent() {
			continue
		}
		smaller := s.demand(slices.DeleteFunc(found.all(linked), func(l int) bool { return l == link }))
		if pairs := found.pairs(); smaller == nil && len(pairs) > 0 {
			smaller = s.separateOnly(pairs)
		}
		if s.steps += len(s.Ties) * len(found); smaller != nil && !s.isSpent() {
			found = smaller
		}
	}
	for _, pair := range found.pairs() {
		others := slices.DeleteFunc(found.pairs(), func(p [2]int) bool { return p == pair })
		if !s.isSpent() && s.demand(found.all(linked)) == nil {
			if smaller := s.separateOnly(others); smaller != nil && !s.isSpent() {
				found = smaller
			}
		}
	}
	return &Conflict{found.all(linked), found.all(pinned), found.pairs()}
}

func (c clash) pairs() (pairs [][2]int) {
	for why := range c {
		if why.kind == overlapping {
			pairs = append(pairs, [2]int{why.a, why.b})
		}
	}
	slices.SortFunc(pairs, func(p, q [2]int) int { return slices.Compare(p[:], q[:]) })
	return pairs
}
