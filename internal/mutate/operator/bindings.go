package operator

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A target is an element of an out pattern.
type target struct {
	*syntax.OutElement
	rule *rule
	self *variable
}

func (m *mutator) targets() (all []target) {
	for _, r := range m.rules {
		for i, e := range r.To {
			all = append(all, target{e, r, r.targets[i]})
		}
	}
	return all
}

func (t target) bindable(wanted func(*meta.Feature) bool) []*meta.Feature {
	return usable(t.self.class, func(f *meta.Feature) bool { return !f.ReadOnly && wanted(f) })
}

// binds reports whether a feature is bound here, or in a rule that this one extends.
func (t target) binds(f *meta.Feature) bool {
	for _, r := range t.rule.lineage() {
		for _, e := range r.To {
			if e.Name.Text == t.Name.Text && slices.ContainsFunc(e.Bindings, func(b *syntax.Binding) bool { return b.Feature.Text == f.Name }) {
				return true
			}
		}
	}
	return false
}

// eachBinding visits the bindings whose feature exists.
func (m *mutator) eachBinding(visit func(t target, i int, f *meta.Feature)) {
	for _, t := range m.targets() {
		for i, b := range t.Bindings {
			if f := featureOf(t.self.class, b.Feature.Text); f != nil {
				visit(t, i, f)
			}
		}
	}
}

func (m *mutator) deleteBindings(wanted func(*meta.Feature) bool) {
	m.eachBinding(func(t target, i int, f *meta.Feature) {
		if wanted(f) {
			m.emit(m.eraseItem(positions(t.Bindings, func(b *syntax.Binding) diag.Pos { return b.Pos }), i)...)
		}
	})
}

func (m *mutator) deleteAnyBinding() { m.deleteBindings(func(*meta.Feature) bool { return true }) }

func (m *mutator) deleteReferenceBinding() { m.deleteBindings(isReference) }

func (m *mutator) deleteCompulsoryBinding() {
	m.deleteBindings(func(f *meta.Feature) bool { return f.Lower > 0 })
}

func (m *mutator) changeBoundFeature() {
	m.eachBinding(func(t target, i int, f *meta.Feature) {
		for _, other := range first(mostBindings, likeFirst(f, t.bindable(func(other *meta.Feature) bool { return other != f }))) {
			m.emit(replace(t.Bindings[i].Feature.Pos, syntax.QuoteName(other.Name)))
		}
	})
}

func (m *mutator) changeBoundValue() {
	m.eachBinding(func(t target, i int, f *meta.Feature) {
		old := t.Bindings[i].Value.Pos
		values := keep(m.valuesFor(t, f), func(value string) bool { return value != old.Text() })
		switch {
		case isReference(f) && f.Many():
			values = append(first(1, values), "Sequence {}")
		case len(values) == 0:
			values = []string{"OclUndefined"}
		}
		for _, value := range first(2, values) {
			m.emit(replace(old, value))
		}
	})
}

func (m *mutator) bindUnbound() {
	for _, t := range m.targets() {
		m.bind(t, t.bindable(func(f *meta.Feature) bool { return !t.binds(f) }))
	}
}

func (m *mutator) bindAnyReference() {
	for _, t := range m.targets() {
		m.bind(t, t.bindable(isReference))
	}
}

// bind adds a binding for each feature that there is a value for, but none that the element has already.
func (m *mutator) bind(t target, features []*meta.Feature) {
	var bindings []string
	for _, f := range features {
		values := keep(m.valuesFor(t, f), func(value string) bool {
			return !slices.ContainsFunc(t.Bindings, func(b *syntax.Binding) bool { return b.Feature.Text == f.Name && b.Value.Pos.Text() == value })
		})
		if len(values) > 0 {
			bindings = append(bindings, syntax.QuoteName(f.Name)+" <- "+values[0])
		}
	}
	for _, binding := range first(mostBindings, bindings) {
		switch {
		case len(t.Bindings) > 0:
			m.emit(m.appendItem(t.Bindings[len(t.Bindings)-1].Pos, binding))
		case t.BindingsPos.Text() == "":
			m.emit(after(t.BindingsPos, " ("+binding+")"))
		default:
			m.emit(Edit{t.BindingsPos.Start + 1, t.BindingsPos.Start + 1, binding})
		}
	}
}

// valuesFor spells constants and variables that fit a feature, those least like its default first.
func (m *mutator) valuesFor(t target, f *meta.Feature) (values []string) {
	if f.Data != nil {
		values = constants(f.Data)
		if f.Data.Kind == meta.String {
			values = values[1:]
		} else if f.Default == 0 {
			slices.Reverse(values)
		}
	}
	for _, v := range t.rule.scope.visible() {
		if v != t.self && m.fits(v, f) {
			values = append(values, v.spelled())
		}
	}
	return values
}

// fits reports whether a variable, or what a matched rule makes of it, is of a feature's type.
func (m *mutator) fits(v *variable, f *meta.Feature) bool {
	switch {
	case v.depth > 0 && !f.Many():
		return false
	case f.Target == nil || v.class == nil:
		return f.Target == nil && v.plain == typeOf(f, "").plain
	case v.target:
		return v.class.Is(f.Target)
	}
	return slices.ContainsFunc(m.rules, func(r *rule) bool {
		if r.Kind != syntax.Matched || len(r.From) != 1 || len(r.To) == 0 {
			return false
		}
		from, to := r.sources[0].class, r.targets[0].class
		return from != nil && to != nil && v.class.Is(from) && to.Is(f.Target)
	})
}
