package generate

import (
	"cmp"
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A scout is an ant that heeds the heuristic η. That is high for every missing goal, and for each
// choice on a way from a root to a few of them, until the choice has been made.
type scout struct {
	*trait.Catalogue
	*build.Random
	weights *trait.Weights
	boost   int // η^β
}

// appeal is the η of a choice that leads to a goal. That of others is 1.
const appeal = 40

func newScout(c *trait.Catalogue, random *build.Random, beta float64) *scout {
	return &scout{c, random, c.Uniform(), int(math.Round(math.Pow(appeal, beta)))}
}

// brief returns the trails' weights, raised towards as many of the goals as a model of the size can meet.
func (s *scout) brief(trails *trait.Weights, goals []trait.ID, size int) *trait.Weights {
	const objectsPerGoal = 3
	copy(s.weights.First, trails.First)
	s.weights.Again = trails.Again
	clear(s.weights.Sought)
	if s.weights.Bare = s.OneIn(4) && s.briefBare(goals); s.weights.Bare {
		return s.weights
	}
	for _, goal := range goals {
		s.raise(goal)
	}
	s.listLinks(goals, size)
	for range min(1+s.Below(size/objectsPerGoal+1), 2*len(goals)) {
		s.seek(build.Pick(s.Random, goals))
	}
	return s.weights
}

// briefBare raises the ways to the classes that no bare model has yet, and reports whether there are any.
func (s *scout) briefBare(goals []trait.ID) (some bool) {
	for _, goal := range goals {
		if s.Goals[trait.Bare].Has(int(goal)) {
			s.seek(goal)
			some = true
		}
	}
	return some
}

// listLinks asks for the missing links of subclasses, among which the builder's choices cannot tell.
func (s *scout) listLinks(goals []trait.ID, size int) {
	s.weights.Links = s.weights.Links[:0]
	for i, first := 0, s.Below(len(goals)); i < min(len(goals), 4*size); i++ {
		if goal := goals[(first+i)%len(goals)]; s.Goals[trait.Inherited].Has(int(goal)) {
			if f, target := s.Subject(goal); target != nil && !f.Containment {
				_, heir := s.Heir(goal)
				s.weights.Links = append(s.weights.Links, trait.Link{From: heir, Feature: f, To: target})
			}
		}
	}
}

// allow makes odd texts likely, but not the rule, since a program may fail on any of them.
func (s *scout) allow(oddity trait.ID) {
	s.weights.First[oddity] = max(s.weights.First[oddity], 4*trait.Unit)
}

func (s *scout) raise(id trait.ID) {
	s.weights.First[id] = uint16(min(max(int(s.weights.Again[id]), trait.Unit)*s.boost, trait.MaxWeight))
}

func (s *scout) seek(goal trait.ID) {
	if a, b := s.Matched(goal); a != nil {
		s.allow(trait.RepeatedText)
		s.seek(s.Features[a.ID].Base + trait.Used)
		s.seek(s.Features[b.ID].Base + trait.Used)
		return
	}
	if back := s.BackLink(goal); back != nil {
		s.raise(s.Features[back.Reference.ID].Base + trait.ToContainer)
		s.descend(back.Container, back.Containment, back.Child)
		return
	}
	goal, heir := s.Heir(goal)
	s.raise(goal)
	f, class := s.Subject(goal)
	if f == nil {
		if class != nil {
			s.reach(class)
		}
		return
	}
	owners := s.aliveAmong(f.Owner.Concrete)
	if f.IsContainer() && class != nil {
		s.descend(class, f.Opposite, build.Pick(s.Random, owners))
		return
	}
	owner := cmp.Or(heir, build.Pick(s.Random, owners))
	if f.Containment && class != nil {
		s.descend(owner, f, class)
		return
	}
	s.reach(owner)
	base := s.Features[f.ID].Base
	if goal >= base+trait.FirstValue || goal == base+trait.Used {
		s.raise(base + trait.One) // a goal for a value needs one
	}
	if goal == base+trait.Empty && f.Data != nil && f.Data.Kind == meta.String {
		s.allow(trait.EmptyText)
	}
	if targets := s.Slot(owner.ID, f).Targets; class == nil && len(targets) > 0 && goal != base+trait.None && !f.Containment {
		class = build.Pick(s.Random, targets)
	}
	if class != nil {
		s.reach(class)
	}
}

func (s *scout) aliveAmong(classes []*meta.Class) (alive []*meta.Class) {
	for _, c := range classes {
		if s.IsAlive(c) {
			alive = append(alive, c)
		}
	}
	return alive
}

// descend raises the way to an object of class child in a containment of an object of class owner.
func (s *scout) descend(owner *meta.Class, f *meta.Feature, child *meta.Class) {
	traits := &s.Features[f.ID]
	s.raise(traits.Target(child.ID))
	s.weights.Sought.Add(int(traits.Target(child.ID)))
	s.weights.Sought.Add(int(traits.Base + trait.Used))
	s.reach(owner)
}

// reach raises one of the shortest ways from a root to a class.
func (s *scout) reach(c *meta.Class) {
	s.raise(trait.OfClass(c.ID))
	var via *count.Slot
	var owner *meta.Class
	ways := 0
	for _, home := range s.Classes[c.ID].Homes {
		for _, candidate := range home.Owners {
			if s.Classes[candidate.ID].Depth < s.Classes[c.ID].Depth {
				if ways++; s.OneIn(ways) {
					via, owner = home, candidate
				}
			}
		}
	}
	if via != nil {
		s.descend(owner, via.Feature, c)
	} else {
		s.weights.Sought.Add(int(trait.OfClass(c.ID)))
	}
}
