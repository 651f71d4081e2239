package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// applyAll runs the bindings and blocks of all matches, rule by rule.
func (m *machine) applyAll() {
	for _, r := range m.module.rules {
		for _, index := range m.trace.byRule[r.index] {
			l := m.trace.links[index]
			m.at, m.current = &r.Name.Pos, activation{r, m.trace.sources(l)}
			if r.Abstract {
				m.crash(kindNoOperation, "the abstract rule %s matches, since no rule extends it", r.Name.Text)
			}
			for i, p := range r.root.params {
				if !slices.Contains(r.params, p) {
					m.crash(kindArguments, "%s lacks the source variable %s of %s", r.Name.Text, p.Name, r.root.Name.Text)
				}
				m.bind(p, m.current.sources[i])
			}
			for i, v := range r.variables {
				m.bind(v.v, m.trace.values[l.first+len(r.root.params)+i])
			}
			for i, made := range m.trace.targets(l) {
				m.bind(r.targets[i].v, made)
			}
			m.apply(r, m.trace.targets(l))
			m.unbind(0)
		}
	}
	m.current = activation{}
}

// apply runs the bindings and the block of a rule whose variables are bound, and returns the block's result.
func (m *machine) apply(r *rule, targets []value) value {
	for above := r; above != nil; above = above.parent {
		m.result.Fired[above.index]++
	}
	mark := m.env.Mark()
	for i := range r.targets {
		t := &r.targets[i]
		if t.iterator != nil {
			m.applyEach(t, targets[i].Items())
		} else {
			for _, b := range t.bindings {
				m.applyBinding(targets[i], b, m.evaluate(b.value))
				m.env.Free(mark)
			}
		}
		m.env.Free(mark)
	}
	return m.execute(r.block, nothing())
}

// applyEach gives the n-th object of a foreach element the n-th element of any value that is a collection.
func (m *machine) applyEach(t *target, objects []value) {
	collection, height := m.evaluate(t.collection), len(m.saved)
	for i, object := range objects {
		position, mark := eval.IntValue(int64(i+1)), m.env.Mark()
		m.at = &t.collection.Pos
		m.bind(t.iterator, m.itemAt(collection, position))
		for _, b := range t.bindings {
			v := m.evaluate(b.value)
			if m.at = &b.Feature.Pos; v.Kind() == eval.Sequence {
				v = m.itemAt(v, position)
			} else if v.IsCollection() {
				m.expected("a Sequence, of which each object of the foreach takes one element", v)
			}
			m.applyBinding(object, b, v)
		}
		m.unbind(height)
		m.env.Free(mark)
	}
}

func (m *machine) applyBinding(object value, b *binding, v value) {
	m.at = &b.Feature.Pos
	if b.Assigns {
		m.unset(object, b.Feature.Text)
	}
	m.set(object, b.Feature.Text, b.feature, m.resolve(v))
}

// resolve puts its image in place of each source object, and flattens.
func (m *machine) resolve(v value) value {
	if !v.IsCollection() {
		return m.image(v)
	}
	base := len(m.args)
	m.pushImages(v)
	images := m.valid(m.env.CollectionOf(eval.Sequence, m.args[base:]))
	m.args = m.args[:base]
	return images
}

func (m *machine) pushImages(collection value) {
	m.spend(len(collection.Items()))
	for _, item := range collection.Items() {
		if item.IsCollection() {
			m.pushImages(item)
		} else if image := m.image(item); image.IsCollection() {
			m.spend(len(image.Items()))
			m.args = append(m.args, image.Items()...)
		} else {
			m.args = append(m.args, image)
		}
	}
}

func (m *machine) image(v value) value {
	l := m.linkOf(v)
	switch {
	case v == nothing():
		return m.expected("a value", v)
	case l.rule == nil:
		return v
	case len(l.rule.targets) == 0:
		return m.crash(kindNoImage, "this refers to a source of the rule %s, which creates nothing", l.rule.Name.Text)
	}
	return m.trace.targets(l)[0]
}

func (m *machine) resolveTemp(source, name value) value {
	if l := m.linkOf(source); l.rule != nil {
		if i := slices.IndexFunc(l.rule.targets, func(t target) bool { return t.v.Name == name.Text() }); i >= 0 {
			return m.trace.targets(l)[i]
		}
	}
	return value{}
}

// callRule runs a lazy or a called rule.
func (m *machine) callRule(r *rule, args []value) value {
	if r.Kind != syntax.Called && m.declared < len(m.module.helpers) {
		m.crash(kindNoOperation, "the lazy rule %s cannot run while the module's attributes are computed", r.Name.Text)
	}
	if r.Kind == syntax.UniqueLazy && len(args) > 0 {
		m.spend(args[0].Weight())
		if made, ok := m.cached.get(r, args[0]); ok {
			return made
		}
	}
	outer, recursion, height, base := m.current, m.recursion, len(m.saved), len(m.args)
	m.enter(r.height)
	m.bindArguments(r.Name.Text, r.params, r.locals, args)
	if m.current.rule = r; slices.ContainsFunc(args, m.isSource) { // else those of the caller say more
		m.current.sources = args
	}
	result := nothing()
	if chosen := m.choose(r); chosen != nil {
		if m.current.rule = chosen; chosen != r {
			m.enter(chosen.height)
		}
		m.prepare(chosen, args)
		if result = m.apply(chosen, m.args[base:]); r.Kind != syntax.Called {
			result = m.args[base]
		}
	}
	if m.unbind(height); result == nothing() {
		m.missing(r.Name.Text)
	}
	m.current, m.recursion, m.args = outer, recursion, m.args[:base]
	return result
}

// prepare binds the variables of a rule that has been called, and pushes its new targets.
func (m *machine) prepare(r *rule, args []value) {
	m.checkBorn(r.earlyValue)
	for _, v := range r.variables {
		m.bind(v.v, m.evaluate(v.value))
	}
	base := len(m.args)
	for i := range r.targets {
		made := m.instantiate(&r.targets[i])
		m.args = append(m.args, made)
		m.bind(r.targets[i].v, made)
	}
	if r.root.Kind == syntax.UniqueLazy {
		for _, arg := range args { // any of them finds the result later, as a first argument
			m.cached.put(r.root, m.env.Keep(arg), m.args[base])
		}
	}
}

// execute runs statements. Their result is that of the last expression that is no call, if any.
func (m *machine) execute(statements []statement, result value) value {
	for i := range statements {
		s, mark := &statements[i], m.env.Mark()
		var owner value
		if s.owner != nil {
			owner = m.evaluate(s.owner)
			if m.at = &s.Target.Name.Pos; s.Assigns {
				m.unset(owner, s.Target.Name.Text)
			}
		}
		switch v := m.evaluate(s.value); {
		case s.Form == syntax.Branch && v.IsTrue():
			result = m.execute(s.body, result)
		case s.Form == syntax.Branch:
			result = m.execute(s.other, result)
		case s.Form == syntax.Loop:
			result = m.loop(s, v, result)
		case s.owner != nil:
			m.at = &s.Target.Name.Pos
			m.set(owner, s.Target.Name.Text, nil, v)
		case s.v != nil:
			*m.env.Cell(s.v) = m.env.Keep(v)
		case s.Value.Form != syntax.Call && s.Value.Form != syntax.Unary && s.Value.Form != syntax.Binary:
			result = m.env.Keep(v)
		}
		m.env.Free(mark)
	}
	return result
}

func (m *machine) loop(s *statement, collection, result value) value {
	height := len(m.saved)
	for _, item := range collection.Items() {
		m.spend(1)
		m.bind(s.v, item)
		result = m.execute(s.body, result)
		m.unbind(height)
	}
	return result
}
