package layout

import (
	"cmp"
	"maps"
	"slices"
)

// air is what we would like between boxes that nothing ties together, so that they show no relation.
const air = 12

func (s *solver) pair(a, b int) int { return min(a, b)*len(s.Boxes) + max(a, b) }

// findMeetings marks the pairs of boxes that need not be set apart.
func (s *solver) findMeetings() {
	n := len(s.Boxes)
	s.mayMeet, s.straddles = make([]bool, n*n), make([]bool, n)
	containers, contents, clusters := make([][]int, n), make([][]int, n), newGroups(n)
	for _, t := range s.Ties {
		if t.Relation == Contains {
			containers[t.B], contents[t.A] = append(containers[t.B], t.A), append(contents[t.A], t.B)
		} else {
			clusters.join(t.A, t.B)
		}
	}
	_, s.cluster = clusters.members()
	meet := func(these, those []int) {
		for _, a := range these {
			for _, b := range those {
				s.mayMeet[s.pair(a, b)] = true
			}
		}
	}
	for b := range n {
		around := reach(b, containers)
		if meet([]int{b}, around); len(containers[b]) > 1 {
			meet(around, around)
		}
	}
	for _, t := range s.Ties {
		if t.Relation.Overlaps() {
			s.straddles[t.B] = true
			meet(reach(t.A, containers), append(reach(t.B, containers), reach(t.B, contents)...))
		} else if t.Relation.Adjoins() {
			meet([]int{t.A}, []int{t.B})
		}
	}
}

// reach returns a box and all that steps lead to from it.
func reach(from int, steps [][]int) []int {
	all, seen := []int{from}, map[int]bool{from: true}
	for i := 0; i < len(all); i++ {
		for _, next := range steps[all[i]] {
			if !seen[next] {
				all, seen[next] = append(all, next), true
			}
		}
	}
	return all
}

// separateOnly is separate for some pairs alone.
func (s *solver) separateOnly(pairs [][2]int) clash {
	all := s.mayMeet
	defer func() { s.mayMeet = all }()
	s.mayMeet = slices.Repeat([]bool{true}, len(all))
	for _, p := range pairs {
		s.mayMeet[s.pair(p[0], p[1])] = false
	}
	return s.separate(0, 1)
}

// separate goes round all pairs from (a, b) on, and sets apart those that are too near.
func (s *solver) separate(a, b int) clash {
	n := len(s.Boxes)
	for range n * (n - 1) / 2 {
		if b >= n {
			a = (a + 1) % (n - 1)
			b = a + 1
		}
		if s.steps++; !s.mayMeet[a*n+b] && s.tooNear(a, b) && !(s.isPinned(a) && s.isPinned(b)) {
			return s.branch(a, b)
		}
		b++
	}
	return nil
}

func (s *solver) tooNear(a, b int) bool {
	for axis := range 2 {
		if s.value[low(b, axis)]-s.value[high(a, axis)] >= air*unit || s.value[low(a, axis)]-s.value[high(b, axis)] >= air*unit {
			return false
		}
	}
	return true
}

// branch tries the four ways to set two boxes apart, the shortest move first: with air, then touching.
// A clash that does not rest on the choice is handed straight back.
func (s *solver) branch(a, b int) clash {
	ways := [][2]int{{high(a, 0), low(b, 0)}, {high(a, 1), low(b, 1)}, {high(b, 0), low(a, 0)}, {high(b, 1), low(a, 1)}}
	slices.SortStableFunc(ways, func(v, w [2]int) int { return cmp.Compare(s.between(w[0], w[1]), s.between(v[0], v[1])) })
	choice, mark, all := cause{separated, a, b}, len(s.trail), clash{{overlapping, a, b}: true}
	s.mayMeet[s.pair(a, b)] = true
	defer func() { s.mayMeet[s.pair(a, b)] = false }()
	for _, gap := range []float64{air, -s.slack(a, b)} {
		for _, way := range ways {
			if s.isSpent() {
				return clash{}
			}
			found := s.add(choice, atLeast(way[0], way[1], gap))
			if found == nil {
				if found = s.separate(a, b+1); found == nil {
					return nil
				}
				s.undo(mark)
			}
			if s.steps += 20 * len(found); !found[choice] {
				return found
			} else if gap != air {
				maps.Copy(all, found)
			}
		}
	}
	if s.straddles[a] != s.straddles[b] && s.cluster[a] == s.cluster[b] {
		return s.separate(a, b+1) // it is on a wall, and the other is beyond that wall
	}
	delete(all, choice)
	return all
}
