package state

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mutate/graph"
)

// A layout is what all states of a model share.
type layout struct {
	ordered   bool
	base      *model.Model      // the lasting objects: those of classes that are not transient, and the pinned
	features  [][]*meta.Feature // by class: those that together say all of an object
	transient []*meta.Class
	pinned    []model.Object
	mortal    []model.Object // lasting, but of a transient class
	varying   []slot         // of all lasting objects

	symmetric        []model.Object // lasting, but movable
	symmetricClasses []*meta.Class
	keySlots         []slot // of fixed objects: those that vary, or lead to movable objects
}

type slot struct {
	object  model.Object
	feature *meta.Feature
}

func (s *Store) plan(initial *model.Model, roles Roles, opts Options) {
	s.ordered, s.pinned = opts.Ordered, opts.Pinned
	for _, c := range initial.Meta.Classes {
		s.features = append(s.features, slices.DeleteFunc(slices.Clone(c.Features), s.redundant))
		if roles.Transient(c) {
			s.transient = append(s.transient, c)
		}
	}
	s.strip(initial, roles)
	for o := range s.base.Objects() {
		for _, f := range s.features[s.base.ClassID(o)] {
			if roles.Varies(f) || roles.Transient(s.base.Class(o)) {
				s.varying = append(s.varying, slot{o, f})
			}
		}
	}
	if s.keySlots = s.varying; !s.ordered {
		s.findSymmetry(roles)
	}
}

// redundant reports whether the other features say all that one says.
func (l *layout) redundant(f *meta.Feature) bool {
	return f.Derived || f.IsContainer() || f.Target != nil && f.Forward() != f && !f.Forward().Derived && (!f.Many() || !l.inOrder(f))
}

func (l *layout) inOrder(f *meta.Feature) bool { return f.Ordered || l.ordered }

// strip makes the base.
func (s *Store) strip(initial *model.Model, roles Roles) {
	s.base = model.New(initial.Meta)
	s.base.CopyFrom(initial)
	// Restoring makes objects anew, after the lasting ones, so where order counts one pin keeps them all.
	keepAll := s.ordered && slices.ContainsFunc(s.pinned, func(o model.Object) bool { return roles.Transient(initial.Class(o)) })
	var passing []model.Object
	for o := range initial.Objects() {
		switch {
		case !roles.Transient(initial.Class(o)):
			continue
		case keepAll || slices.Contains(s.pinned, o):
			s.mortal = append(s.mortal, o)
		default:
			passing = append(passing, o)
		}
		s.base.Detach(o) // so that no deletion takes it along
	}
	for _, o := range slices.Backward(passing) {
		s.base.Delete(o)
	}
}

// findSymmetry colours the lasting objects by the static part. One with a colour of its own is fixed.
func (s *Store) findSymmetry(roles Roles) {
	const mostWork = 100_000_000 // to stop early only leaves more objects movable
	m, lasting := s.base, slices.Collect(s.base.Objects())
	s.begin(m, lasting)
	for i, o := range lasting {
		s.colours[i] = uint64(m.ClassID(o))
		for _, f := range s.features[m.ClassID(o)] {
			if !roles.Varies(f) && !roles.Transient(m.Class(o)) {
				s.gather(m, o, f)
			}
		}
	}
	for i, o := range s.pinned {
		s.colours[s.node[o]] += graph.Mix(uint64(i), pinLabel)
	}
	s.refine(mostWork)
	s.end(lasting)
	movable := make([]bool, m.End())
	for i, packed := range s.sorted {
		o := lasting[packed&nodeMask]
		if movable[o] = (s.tie(i) || s.tie(i+1)) && !slices.Contains(s.pinned, o); movable[o] {
			s.symmetric = append(s.symmetric, o)
		}
	}
	s.keySlots, s.Work = nil, 0
	for _, o := range lasting {
		if movable[o] && !slices.Contains(s.symmetricClasses, m.Class(o)) {
			s.symmetricClasses = append(s.symmetricClasses, m.Class(o))
		}
		for _, f := range s.features[m.ClassID(o)] {
			leadsToMovable := f.Target != nil && slices.ContainsFunc(m.Values(o, f), func(c meta.Cell) bool { return movable[c] })
			if !movable[o] && (roles.Varies(f) || roles.Transient(m.Class(o)) || leadsToMovable) {
				s.keySlots = append(s.keySlots, slot{o, f})
			}
		}
	}
}

// movables returns some lasting objects, and then those that are not, in order of creation.
func (s *Store) movables(m *model.Model, lasting []model.Object) []model.Object {
	s.objects = append(s.objects[:0], lasting...)
	for _, c := range s.transient {
		for _, o := range m.Extent(c) {
			if !s.base.Exists(o) {
				s.objects = append(s.objects, o)
			}
		}
	}
	if s.ordered {
		slices.Sort(s.objects)
	}
	return s.objects
}
