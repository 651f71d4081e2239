package atl

import (
	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// The outputs and the trace may hold so many words for each object that the limits allow, and for each
// object of the inputs.
const wordsPerObject, wordsPerInput = 20, 1000

// account pays for memory that lasts as long as the run.
func (m *machine) account(words int) {
	if m.stored += words; m.stored > m.room {
		m.crash(KindLimit, "the run takes more memory than the limit of %d objects allows", m.limits.Objects)
	}
	m.spend(words)
}

// retain keeps a value until the run ends.
func (m *machine) retain(v value) value {
	const wordsPerValue = 3
	kept := m.env.Keep(v)
	if kept != v {
		m.account(wordsPerValue * v.Weight())
	}
	return kept
}

func (m *machine) noClass(t *syntax.Type) value {
	mm := m.module.metamodels[t.Metamodel.Text]
	switch m.at = &t.Pos; {
	case t.Metamodel.Text == "":
		return m.crash(kindNoClass, "%s cannot be used here", t.Name.Text)
	case mm == nil:
		return m.crash(kindNoClass, "the module has no metamodel named %s", t.Metamodel.Text)
	}
	return m.crashLazily(kindNoClass, func() string { return t.Metamodel.Text + " has no class " + t.Name.Text + mm.suggest(t.Name.Text) })
}

// outputFor returns the first output with a metamodel of that name, or of any name if it is empty.
func (m *machine) outputFor(metamodel string, c *class) int {
	for i, s := range m.stores {
		if s.isOutput && s.of == c.of && (metamodel == "" || s.Metamodel == metamodel) {
			return i
		}
	}
	m.crash(kindCreation, "%s cannot be created: no output has its metamodel", c.Name)
	return -1
}

func (m *machine) create(index int, c *class) value {
	s := m.stores[index]
	switch m.created++; {
	case !s.isOutput || s.of != c.of:
		m.crash(kindCreation, "%s cannot be created in the model %s", c.Name, s.Name)
	case c.Abstract && !c.Implicit:
		m.crash(kindCreation, "%s cannot be created: it is abstract", c.Name)
	case m.created > m.limits.Objects:
		m.crash(KindLimit, "the run creates more than %d objects", m.limits.Objects)
	}
	m.account(1 + 2*len(c.Slots))
	if s.Size() > max(s.reserved, 4096) { // growing in a few large steps saves most of the copying
		s.reserved = 3 * s.Size()
		s.Reserve(3.1)
	}
	o := s.Create(c.Class)
	for _, f := range c.falsehoods {
		s.Add(o, f, meta.BoolCell(false))
	}
	return eval.ObjectIn(index, o)
}
