package match

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// An index says something of each object of a class.
type index interface {
	// update is told of an object that has changed, or that has come or gone.
	update(m *Matcher, o model.Object)
}

type indexes struct {
	byFeature, byClass [][]index // by ID: those that an edit of the feature, or a new object of the class, concerns
	filtering          bool      // there is more than pools of whole classes
	pools              []*pool
	tables             []*table
	stale              []staleEntry
	probe              [MaxLabels]model.Object
	stack              []model.Object
	sleepers
}

type staleEntry struct {
	object  model.Object
	indexes []index
}

// Sync brings the indexes up to date with the journal. Searches do so by themselves.
func (m *Matcher) Sync() {
	if now := m.Model.Mark(); now != m.seen {
		m.notice(m.seen)
		m.seen = now
		m.refresh()
	}
}

// Undo takes back the model's edits since a mark.
func (m *Matcher) Undo(mark model.Mark) {
	if mark >= m.seen {
		m.Model.Undo(mark)
		return
	}
	m.notice(mark)
	m.Model.Undo(mark)
	m.seen = mark
	m.refresh()
	for _, d := range m.dormitories {
		if slices.ContainsFunc(d.context, func(o model.Object) bool { return o >= m.Model.End() }) { // its id will be reused
			d.wakeAll(m)
		}
	}
}

// Commit empties the journal.
func (m *Matcher) Commit() {
	m.Sync()
	m.Model.Commit()
	m.seen = m.Model.Mark()
}

// Reset follows a change of the model that bypassed the journal.
func (m *Matcher) Reset() {
	m.Model.Commit()
	m.Env.Forget()
	m.seen, m.Err = m.Model.Mark(), nil
	for _, d := range m.dormitories {
		d.wakeAll(m)
	}
	for _, p := range m.pools {
		for o := p.members.after(model.None); o != model.None; o = p.members.after(o) {
			p.set(m, o, false)
		}
		m.fill(p, p.class)
	}
	for _, t := range m.tables {
		clear(t.lists)
		clear(t.entries)
		m.fill(t, t.feature.Owner)
	}
}

func (m *Matcher) notice(since model.Mark) {
	if !m.filtering && m.Changed == nil {
		for o := range m.Model.Populated(since) {
			if concerned := m.byClass[m.Model.ClassID(o)]; len(concerned) > 0 {
				m.stale = append(m.stale, staleEntry{o, concerned})
			}
		}
		return
	}
	var last model.Place
	for place := range m.Model.Changes(since) {
		if place == last {
			continue
		}
		if last = place; !m.watches.Empty() {
			m.wake(modelPlace(m.Model.Index(place)))
		}
		if m.Changed != nil {
			m.Changed(place)
		}
		var concerned []index
		if f, class := m.Model.Describe(place); f != nil {
			concerned = m.byFeature[f.ID]
		} else if class == nil {
			concerned = m.byClass[m.Model.ClassID(place.Object)]
		}
		if len(concerned) > 0 {
			m.stale = append(m.stale, staleEntry{place.Object, concerned})
		}
	}
}

func (m *Matcher) refresh() {
	for _, e := range m.stale {
		for _, x := range e.indexes {
			x.update(m, e.object)
		}
	}
	m.stale = m.stale[:0]
}

// register fills an index, and keeps it right from now on.
func (m *Matcher) register(x index, class *meta.Class, features []*meta.Feature) {
	for _, c := range class.Instantiable {
		m.byClass[c.ID] = append(m.byClass[c.ID], x)
	}
	for _, f := range features {
		if !slices.Contains(m.byFeature[f.ID], x) {
			m.byFeature[f.ID] = append(m.byFeature[f.ID], x)
		}
	}
	m.filtering = m.filtering || features != nil
	reading := m.reading
	m.setReading(false)
	m.fill(x, class)
	m.setReading(reading)
}

func (m *Matcher) fill(x index, class *meta.Class) {
	for _, c := range class.Instantiable {
		for _, o := range m.Model.Extent(c) {
			x.update(m, o)
		}
	}
}

func (m *Matcher) isA(o model.Object, class *meta.Class) bool {
	return m.Model.Exists(o) && m.Model.Class(o).Is(class)
}

// A pool holds the objects of a class that pass some checks of their own features.
type pool struct {
	id          int
	class       *meta.Class
	label       int // that its checks speak of
	checks      []*check
	members     objects
	listed      []meta.Cell // the members in order, unless it is empty
	dormitories []*dormitory
}

func (p *pool) update(m *Matcher, o model.Object) {
	member := m.isA(o, p.class)
	if member && p.checks != nil {
		err, work := m.Err, m.work
		m.probe[p.label] = o
		member = m.pass(p.checks, &m.probe) || m.Err != err // what is undecided is for a search to meet
		m.Err, m.work = err, work
	}
	p.set(m, o, member)
}

func (p *pool) set(m *Matcher, o model.Object, member bool) {
	if p.members.put(o, member) {
		p.listed = p.listed[:0]
		for _, d := range p.dormitories {
			d.admit(m, o, member)
		}
		m.wake(indexPlace(p.id))
	}
}

func (p *pool) list() []meta.Cell {
	if len(p.listed) == 0 {
		for o := p.members.after(model.None); o != model.None; o = p.members.after(o) {
			p.listed = append(p.listed, o.Cell())
		}
	}
	return p.listed
}

// poolFor returns the pool of a step. For a small class that is all its objects, which costs edits nothing.
func (s *Search) poolFor(st *step) *pool {
	if st.passing != nil {
		return st.passing
	} else if st.everyone == nil {
		st.everyone = s.sharedPool(&pool{class: st.class}, nil)
	}
	if st.everyone.members.size <= s.few || s.passing {
		return st.everyone
	}
	p, features := &pool{class: st.class, label: st.label}, []*meta.Feature(nil)
	for _, c := range st.possible {
		if read, own := s.pattern.ownFeatures(&c.test, st.label); own {
			p.checks, features = append(p.checks, c), append(features, read...)
		}
	}
	st.passing = s.sharedPool(p, features)
	return st.passing
}

func (m *Matcher) sharedPool(p *pool, features []*meta.Feature) *pool {
	for _, other := range m.pools {
		if other.class == p.class && slices.EqualFunc(other.checks, p.checks, alike) {
			return other
		}
	}
	p.id, m.pools = len(m.pools)+len(m.tables), append(m.pools, p)
	m.register(p, p.class, features)
	return p
}

func alike(a, b *check) bool {
	return a.expr == b.expr || a.kind == b.kind && a.kind < general && a.bounds == b.bounds
}

// A table lists objects by the hash of an attribute's value.
type table struct {
	id      int
	feature *meta.Feature
	lists   map[uint64][]meta.Cell
	entries map[model.Object]tableEntry
}

type tableEntry struct {
	hash uint64
	at   int
}

func (m *Matcher) tableFor(k *key) *table {
	if k.table != nil {
		return k.table
	}
	if at := slices.IndexFunc(m.tables, func(t *table) bool { return t.feature == k.feature }); at >= 0 {
		k.table = m.tables[at]
		return k.table
	}
	k.table = &table{len(m.pools) + len(m.tables), k.feature, map[uint64][]meta.Cell{}, map[model.Object]tableEntry{}}
	m.tables = append(m.tables, k.table)
	m.register(k.table, k.feature.Owner, []*meta.Feature{k.feature})
	return k.table
}

func (t *table) update(m *Matcher, o model.Object) {
	if old, listed := t.entries[o]; listed {
		list := t.lists[old.hash]
		last := list[len(list)-1]
		list[old.at], t.entries[model.Object(last)], t.lists[old.hash] = last, old, list[:len(list)-1]
		if delete(t.entries, o); len(list) == 1 {
			delete(t.lists, old.hash)
		}
	}
	if m.isA(o, t.feature.Owner) {
		var value eval.Value
		if cell, set := m.Model.Value(o, t.feature); set {
			value = m.Env.FromCell(t.feature, cell)
		}
		hash := eval.Hash(value)
		t.entries[o], t.lists[hash] = tableEntry{hash, len(t.lists[hash])}, append(t.lists[hash], o.Cell())
	}
	m.wake(indexPlace(t.id))
}
