package operator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func (m *mutator) deleteAnyRule() { m.deleteRules(m.rules) }

func (m *mutator) deleteMatchedRule() { m.deleteRules(m.matchedRules()) }

func (m *mutator) deleteRules(rules []*rule) {
	for _, r := range rules {
		if !r.hasChildren {
			m.emit(m.erase(r.Pos.Start, r.Pos.End))
		}
	}
}

// typesOf returns the classes of some of the module's models.
func (m *mutator) typesOf(models []syntax.Model) (types []static) {
	for i, model := range models {
		name := model.Metamodel.Text
		if slices.ContainsFunc(models[:i], func(earlier syntax.Model) bool { return earlier.Metamodel.Text == name }) {
			continue
		}
		for _, c := range m.Classes[name] {
			types = append(types, static{class: c, metamodel: name})
		}
	}
	return types
}

// declaration spells a new variable.
func (m *mutator) declaration(prefix string, t static) string {
	return m.fresh(prefix+t.class.Name) + " : " + m.typeName(t.metamodel, t.class)
}

func (m *mutator) addRule() {
	const targetsEach = 2 // what an empty rule creates hardly matters
	targets := keep(m.typesOf(m.Unit.Outputs), func(t static) bool { return !t.class.Abstract })
	for turn, source := range m.typesOf(m.Unit.Inputs) {
		for _, target := range rotation(targets, targetsEach, turn) {
			text := fmt.Sprintf("\nrule %s {\n\tfrom\n\t\t%s\n\tto\n\t\t%s\n}\n", m.fresh("Added"+source.class.Name+"2"+target.class.Name),
				m.declaration("source", source), m.declaration("target", target))
			m.emit(Edit{len(m.text), len(m.text), strings.ReplaceAll(text, "\n", m.newline)})
		}
	}
}

// loneRules are the matched rules outside any inheritance, which needs the same source variables throughout.
func (m *mutator) loneRules() []*rule {
	return keep(m.matchedRules(), func(r *rule) bool { return r.parent == nil && !r.hasChildren })
}

func (m *mutator) addSource() {
	types := m.typesOf(m.Unit.Inputs)
	for turn, r := range m.loneRules() {
		for _, t := range rotation(types, mostChoices, turn) {
			m.emit(m.appendItem(r.From[len(r.From)-1].Pos, m.declaration("extra", t)))
		}
	}
}

func (m *mutator) addTarget() {
	types := m.typesOf(m.Unit.Outputs)
	for turn, r := range keep(m.rules, func(r *rule) bool { return len(r.To) > 0 }) {
		for _, t := range rotation(types, mostChoices, turn) {
			m.emit(m.appendItem(r.To[len(r.To)-1].Pos, m.declaration("extra", t)))
		}
	}
}

func (m *mutator) deleteSource() {
	for _, r := range m.loneRules() {
		m.deleteEach(r, r.sources, positions(r.From, func(e *syntax.InElement) diag.Pos { return e.Pos }))
	}
}

func (m *mutator) deleteTarget() {
	for _, r := range m.rules {
		m.deleteEach(r, r.targets, positions(r.To, func(e *syntax.OutElement) diag.Pos { return e.Pos }))
	}
}

func positions[T any](items []T, of func(T) diag.Pos) (all []diag.Pos) {
	for _, item := range items {
		all = append(all, of(item))
	}
	return all
}

// deleteEach drops one element of a pattern that has several. Its uses become undefined, but in rules
// that have it from another as well.
func (m *mutator) deleteEach(r *rule, variables []*variable, elements []diag.Pos) {
	if len(elements) < 2 {
		return
	}
	for i, element := range elements {
		edits := m.eraseItem(elements, i)
		name := variables[i].name.Text
		declares := func(other *rule) bool { return other != r && other.scope.find(name) != nil }
		for _, heir := range keep(m.heirs(r), func(heir *rule) bool { return !slices.ContainsFunc(heir.lineage(), declares) }) {
			for _, use := range m.uses(heir, name) {
				if use.Start < element.Start || use.Start >= element.End {
					edits = append(edits, replace(use, "OclUndefined"))
				}
			}
		}
		m.emit(edits...)
	}
}

// uses returns where a rule uses the variable of its patterns that has a name, be it inherited.
func (m *mutator) uses(r *rule, name string) (found []diag.Pos) {
	for _, s := range m.sites {
		if s.rule == r && s.Form == syntax.Variable && s.Name.Text == name {
			if v := s.scope.find(name); v == nil || v.target || slices.Contains(r.sources, v) {
				found = append(found, s.Name.Pos)
			}
		}
	}
	for _, e := range r.To {
		if e.MapsTo.Text == name {
			found = append(found, e.MapsTo.Pos)
		}
	}
	return found
}

func (m *mutator) changeClass(t *syntax.Type, most int, wanted func(from, to *meta.Class) bool) {
	old := m.declared(t)
	for _, c := range first(most, m.nearest(old, func(c *meta.Class) bool { return wanted(old.class, c) })) {
		m.emit(replace(t.Name.Pos, m.className(old.metamodel, c)))
	}
}

func (m *mutator) changeSourceClass() {
	for _, r := range m.matchedRules() {
		for _, e := range r.From {
			m.changeClass(e.Type, mostChoices, func(_, _ *meta.Class) bool { return true })
		}
	}
}

func (m *mutator) changeTargetClass() {
	for _, t := range m.targets() {
		m.changeClass(t.Type, mostClasses, func(_, to *meta.Class) bool { return !to.Abstract })
	}
}

func (m *mutator) createRelative() {
	for _, t := range m.targets() {
		m.changeClass(t.Type, mostClasses, func(from, to *meta.Class) bool {
			return from.Is(to) || to.Is(from) || slices.ContainsFunc(from.Supers, func(super *meta.Class) bool { return slices.Contains(to.Supers, super) })
		})
	}
}
