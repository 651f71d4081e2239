package state

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mutate/graph"
)

// isomorphic is the exact test, for two states as Restore reads them.
func (s *Store) isomorphic(a, b []byte) bool {
	return s.draw(&s.graphs[0], a) == s.draw(&s.graphs[1], b) && graph.Equal(&s.graphs[0], &s.graphs[1])
}

// draw makes the graph of a state, and returns the number of its marks.
func (s *Store) draw(g *graph.Graph, data []byte) int {
	const costOfObject = 50
	if s.other == nil {
		s.other = model.New(s.base.Meta)
	}
	m := s.other
	m.CopyFrom(s.base)
	marks := s.decode(s.baseData, data, m, nil, &s.otherAnchor)
	s.Work += costOfObject * m.Size()
	g.Reset()
	g.AsDeclared = true
	g.Add(m, 0)
	for i, o := range slices.Concat(s.pinned, marks) {
		if m.Exists(o) {
			g.Mark(o, i)
		}
	}
	return len(marks)
}
