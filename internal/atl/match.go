package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// A trace records what matched rules have matched and created.
type trace struct {
	links   []link
	values  []value           // of each link in turn: its sources, its variables and its targets
	byRule  [][]int32         // indexes of links
	byTuple chains[tupleLink] // the links of several sources; stores know those of one
}

type tupleLink struct {
	sources value
	index   int32
}

type link struct {
	rule  *rule
	first int // of its values
}

func (t *trace) reset(rules int) {
	t.links, t.values = t.links[:0], t.values[:0]
	t.byRule = slices.Grow(t.byRule[:0], rules)[:rules]
	for i := range t.byRule {
		t.byRule[i] = t.byRule[i][:0]
	}
	t.byTuple.reset()
}

func (t *trace) sources(l link) []value { return t.values[l.first:][:len(l.rule.root.params)] }

func (t *trace) targets(l link) []value {
	return t.values[l.first+len(l.rule.root.params)+len(l.rule.variables):][:len(l.rule.targets)]
}

// linkOf returns the link of an object, or of a tuple of them. Its rule is nil if there is none.
func (m *machine) linkOf(source value) link {
	switch source.Kind() {
	case eval.Object:
		if links := m.stores[source.ModelIndex()].links; int(source.Object()) < len(links) && links[source.Object()] > 0 {
			return m.trace.links[links[source.Object()]-1]
		}
	case eval.Tuple:
		m.spend(source.Weight())
		for l := range m.trace.byTuple.with(eval.Hash(source)) {
			if eval.Equal(l.sources, source) {
				return m.trace.links[l.index]
			}
		}
	}
	return link{}
}

func (m *machine) matchAll() {
	for _, r := range m.module.rules {
		if r.Kind != syntax.Matched || r.parent != nil {
			continue
		}
		var j *join
		if r.join != nil {
			j = &join{machine: m, joinPlan: r.join}
		}
		m.match(r, j, 0)
	}
	m.current = activation{}
}

// match tries each object for the source variable with an index. The earlier ones are in args.
func (m *machine) match(r *rule, j *join, index int) {
	mark := m.env.Mark()
	m.current = activation{r, m.args}
	candidates, last := m.candidates(r, index), index == len(r.params)-1
	if last && j != nil {
		candidates = j.narrow(candidates)
	}
	cell := m.env.Cell(r.params[index])
	for _, candidate := range candidates.Items() {
		*cell, m.args = candidate, append(m.args[:index], candidate)
		if !last {
			m.match(r, j, index+1)
			continue
		}
		m.at, m.current = &r.Name.Pos, activation{r, m.args}
		m.spend(1)
		inner := m.env.Mark()
		if m.passes(r) {
			if chosen := m.choose(r); chosen != nil {
				m.link(chosen)
			}
		}
		m.env.Free(inner)
	}
	m.args = m.args[:index]
	m.env.Free(mark)
}

func (m *machine) candidates(r *rule, index int) value {
	source := r.From[index]
	c, all := m.sourceClass(r, index), value{}
	add := func(s int) {
		if more := m.extent(s, c); all.IsCollection() {
			all = m.valid(m.env.CollectionOf(eval.OrderedSet, slices.Concat(all.Items(), more.Items())))
		} else {
			all = more
		}
	}
	m.at = &source.Pos
	for _, name := range source.Models {
		add(m.storeNamed(name.Text))
	}
	for i, p := range m.module.Inputs {
		if source.Models == nil && p.Metamodel == source.Type.Metamodel.Text {
			add(i)
		}
	}
	return all
}

func (m *machine) sourceClass(r *rule, index int) *class {
	if r.classes[index] == nil {
		m.noClass(r.From[index].Type)
	}
	return r.classes[index]
}

func (m *machine) passes(r *rule) bool {
	if r.filter == nil {
		return true
	}
	m.current.rule = r
	m.checkBorn(r.earlyFilter)
	v := m.evaluate(r.filter)
	m.at = &r.Filter.Pos
	return m.boolean(v)
}

// checkBorn crashes on the use, if any, of a variable that its rule declares only later.
func (m *machine) checkBorn(early *use) {
	if early != nil {
		m.at = &early.pos
		m.crash(kindUnborn, unbornMessage, early.v.Name)
	}
}

// choose returns the most specific rule under r that matches the variables, or nil. Rules with a
// filter are tried first, and r itself after its children.
func (m *machine) choose(r *rule) *rule {
	if r.children == nil {
		return r
	}
	for _, filtered := range [...]bool{true, false} {
		for _, child := range r.children {
			if (child.filter != nil) == filtered && m.fits(child) {
				return m.choose(child)
			}
		}
		if (r.filter != nil) == filtered && !r.Abstract && m.fits(r) {
			return r
		}
	}
	return nil
}

func (m *machine) fits(r *rule) bool {
	for i, p := range r.params {
		if !m.isKind(*m.env.Cell(p), m.sourceClass(r, i)) {
			return false
		}
	}
	return m.passes(r)
}

// link creates the targets of a match, whose sources are in args.
func (m *machine) link(r *rule) {
	t, height := &m.trace, len(m.saved)
	m.current.rule = r
	made := link{r, len(t.values)}
	t.values = appended(t.values, m.current.sources...)
	m.checkBorn(r.earlyValue)
	for _, v := range r.variables {
		held := m.retain(m.evaluate(v.value))
		t.values = appended(t.values, held)
		m.bind(v.v, held)
	}
	for i := range r.targets {
		t.values = appended(t.values, m.instantiate(&r.targets[i]))
	}
	m.unbind(height)
	m.at = &r.Name.Pos
	m.account(6 * (len(t.values) - made.first)) // three words each, in lists that double
	t.byRule[r.index], t.links = append(t.byRule[r.index], int32(len(t.links))), appended(t.links, made)
	if !r.NoDefault {
		m.register(r)
	}
}

// register makes the last link the one that stands for its source, or for the tuple of its sources.
func (m *machine) register(r *rule) {
	t, base := &m.trace, len(m.args)
	for _, p := range r.params {
		m.args = append(m.args, *m.env.Cell(p))
	}
	key := m.args[base]
	if r.tuple != nil {
		key = m.env.Keep(m.tuple(r.tuple, r.order, m.args[base:]))
	}
	m.args = m.args[:base]
	if earlier := m.linkOf(key).rule; earlier != nil {
		m.crash(kindConflict, "the rules %s and %s both match one source", earlier.Name.Text, r.Name.Text)
	}
	if r.tuple != nil {
		t.byTuple.add(eval.Hash(key), tupleLink{key, int32(len(t.links) - 1)})
	} else {
		m.stores[key.ModelIndex()].setLink(key.Object(), len(t.links))
	}
}

// instantiate creates the object of a target element, or the sequence of one with foreach.
func (m *machine) instantiate(t *target) value {
	if t.iterator == nil {
		return m.createTarget(t)
	}
	return m.valid(m.env.ListOf(eval.Sequence, len(m.evaluate(t.collection).Items()), true, func(items []value) {
		for i := range items {
			items[i] = m.createTarget(t)
		}
	}))
}

func (m *machine) createTarget(t *target) value {
	if t.class == nil {
		m.noClass(t.Type)
	}
	m.at = &t.Type.Pos
	if t.Model.Text != "" {
		return m.create(m.storeNamed(t.Model.Text), t.class)
	}
	return m.create(m.outputFor(t.Type.Metamodel.Text, t.class), t.class)
}
