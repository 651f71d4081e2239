package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// checkOutside follows EMF, which refuses a cycle at once only if it is made from the child's side.
func (m *machine) checkOutside(s *store, container, child model.Object, f *meta.Feature) {
	hasContents := slices.ContainsFunc(s.Class(child).Features, func(f *meta.Feature) bool { return f.Containment && s.Len(child, f) > 0 })
	for left := s.Size(); left > 0 && container != model.None && (hasContents || container == child); left-- {
		if m.spend(1); container == child {
			m.crash(kindCycle, cycleMessage, s.Class(child).Name, f)
		}
		container = s.Container(container)
	}
}

const cycleMessage = "an object of the class %s ends up inside itself, by %s"

// checkAcyclic crashes where Eclipse's engine would never finish tidying the output.
func (m *machine) checkAcyclic(s *store) {
	walks := cleared(s.pending, int(s.End())) // by object: the start of the first walk that met it
	s.pending = walks
	for start := range s.Objects() {
		o := start
		for ; o != model.None && walks[o] == model.None; o = s.Container(o) {
			walks[o] = start
		}
		if o != model.None && walks[o] == start {
			m.blame(eval.ObjectIn(slices.Index(m.stores, s), o), s.ContainedBy(o))
			m.crash(kindCycle, cycleMessage, s.Class(o).Name, s.ContainedBy(o))
		}
	}
}

// blame moves to the match that made the container of an object, and to its binding of a feature.
func (m *machine) blame(child value, f *meta.Feature) {
	m.at = &m.module.Unit.Name.Pos
	for _, l := range m.trace.links {
		if i := slices.Index(m.trace.targets(l), m.container(child)); i >= 0 {
			m.at, m.current = &l.rule.Name.Pos, activation{l.rule, m.trace.sources(l)}
			for _, b := range l.rule.targets[i].bindings {
				if b.Feature.Text == f.Name {
					m.at = &b.Feature.Pos
				}
			}
		}
	}
}
