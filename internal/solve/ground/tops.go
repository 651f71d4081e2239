package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// requireTops states that wherever objects can nest, one of them is the outermost. That follows from the
// ranks, but SAT would try every order of the objects to learn it.
func (e *encoder) requireTops(s *state, nests map[*meta.Feature]bool) {
	var nesting []*meta.Class
	for _, f := range s.references {
		if nests[f] && e.Like == nil && !slices.Contains(nesting, f.Target) {
			nesting = append(nesting, f.Target)
			e.requireTop(s, []*meta.Class{f.Target})
		}
	}
	if len(nesting) > 1 {
		e.requireTop(s, nesting)
	}
}

func (e *encoder) requireTop(s *state, classes []*meta.Class) {
	inside := e.each(func(o *object) lit {
		return e.among(o, func(c *meta.Class) bool { return slices.ContainsFunc(classes, c.Is) })
	})
	tops := e.each(func(o *object) lit {
		ways := []lit{s.isRoot[o.index]}
		for _, h := range s.holders[o.index] {
			ways = append(ways, e.And(h.when, inside[h.to.index].Not()))
		}
		e.spend(len(ways))
		return e.And(inside[o.index], e.Or(ways...))
	})
	e.Require(append(tops, e.Or(inside...).Not())...)
}
