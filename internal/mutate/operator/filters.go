package operator

import (
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// valueTests spells conditions that hold for one value of an attribute.
func valueTests(variables ...*variable) (tests []string) {
	for _, v := range variables {
		testable := func(f *meta.Feature) bool { return f.Data != nil && !f.Many() && len(constants(f.Data)) > 0 }
		for _, f := range first(mostChoices, usable(v.object(), testable)) {
			tests = append(tests, fmt.Sprintf("%s.%s = %s", v.spelled(), syntax.QuoteName(f.Name), constants(f.Data)[0]))
		}
	}
	return tests
}

// narrowings adds to valueTests those that hold for one subclass.
func (m *mutator) narrowings(variables ...*variable) (tests []string) {
	for _, v := range variables {
		below := func(c *meta.Class) bool { return !c.Abstract && v.depth == 0 && c.Is(v.class) }
		for _, c := range first(mostClasses, m.nearest(v.static, below)) {
			tests = append(tests, fmt.Sprintf("%s.oclIsTypeOf(%s)", v.spelled(), m.typeName(v.metamodel, c)))
		}
	}
	return append(tests, valueTests(variables...)...)
}

// narrow needs no parentheses: ATL's logical operators share one level and group from the left.
func narrow(condition diag.Pos, test string) Edit { return after(condition, " and "+test) }

func (m *mutator) guardWith(r *rule, tests []string) {
	for _, test := range tests {
		if r.Filter == nil {
			m.emit(after(r.FilterPos, " ("+test+")"))
		} else {
			m.emit(narrow(r.Filter.Pos, test))
		}
	}
}

// The guards of lazy rules are left alone, since ATL ignores them.
func (m *mutator) narrowGuard() {
	for _, r := range m.matchedRules() {
		m.guardWith(r, m.narrowings(r.sources...))
	}
}

func (m *mutator) addGuard() {
	for _, r := range m.matchedRules() {
		if r.Filter == nil {
			m.guardWith(r, valueTests(r.sources...))
		}
	}
}

func (m *mutator) guardedRules() []*rule {
	return keep(m.matchedRules(), func(r *rule) bool { return r.Filter != nil })
}

func (m *mutator) changeGuard() {
	for _, r := range m.guardedRules() {
		for _, test := range valueTests(r.sources...) {
			m.emit(replace(r.Filter.Pos, test))
		}
	}
}

func (m *mutator) deleteGuard() {
	for _, r := range m.guardedRules() {
		m.emit(m.erase(r.FilterPos.Start, r.FilterPos.End))
	}
}

func (s *site) filters() bool {
	return s != nil && s.Form == syntax.Iteration && (s.Name.Text == "select" || s.Name.Text == "reject")
}

func (m *mutator) narrowAnyFilter() {
	m.narrowGuard()
	for _, s := range keep(m.sites, (*site).filters) {
		for _, test := range m.narrowings(s.element) {
			m.emit(narrow(s.Args[0].Pos, test))
		}
	}
}

func (m *mutator) deleteAnyFilter() {
	m.deleteGuard()
	for _, s := range keep(m.sites, (*site).filters) {
		m.emit(replace(s.Pos, s.source.Pos.Text()))
	}
}

// keepFirstElement leaves an empty collection empty.
func (m *mutator) keepFirstElement() {
	for _, s := range m.sites {
		fromModel := s.feature != nil || s.source != nil && s.source.Form == syntax.TypeLiteral
		next := s.next()
		firstSuffices := next != nil && (next.Name.Text == "isEmpty" || next.Name.Text == "notEmpty" || next.Name.Text == "first")
		if fromModel && s.depth > 0 && !s.assigned && !next.filters() && !firstSuffices {
			m.emit(replace(s.Pos, fmt.Sprintf("(if %s->isEmpty() then Sequence {} else Sequence {%[1]s->first()} endif)", s.Pos.Text())))
		}
	}
}
