package operator

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// reads returns the navigations that read a feature and pass a test.
func (m *mutator) reads(wanted func(*site) bool) []*site {
	return keep(m.sites, func(s *site) bool { return s.feature != nil && !s.assigned && wanted(s) })
}

// next returns the navigation, call or iteration that is applied to a site, or nil.
func (s *site) next() *site {
	if s.parent == nil || s.parent.source != s {
		return nil
	}
	return s.parent
}

func (s *site) endsChain() bool { return s.next() == nil || s.next().Form != syntax.Navigation }

func (s *site) followsReference() bool { return isReference(s.feature) }

func (s *site) mayBeUnset() bool {
	return s.followsReference() && s.feature.Lower == 0 && !s.feature.Many()
}

func (m *mutator) readInstead(s *site, features []*meta.Feature) {
	for _, f := range first(mostChoices, likeFirst(s.feature, features)) {
		m.emit(replace(s.Name.Pos, syntax.QuoteName(f.Name)))
	}
}

func (m *mutator) readFurther(s *site, features []*meta.Feature) {
	for _, f := range features {
		m.emit(after(s.Name.Pos, "."+syntax.QuoteName(f.Name)))
	}
}

func (m *mutator) followReferenceToSameClass() {
	for _, s := range m.reads((*site).followsReference) {
		m.readInstead(s, usable(s.source.class, func(f *meta.Feature) bool { return f.Target == s.feature.Target }))
	}
}

func (m *mutator) followReferenceToOtherClass() {
	for _, s := range m.reads((*site).followsReference) {
		m.readInstead(s, usable(s.source.class, func(f *meta.Feature) bool { return isReference(f) && f.Target != s.feature.Target }))
	}
}

// readSubclassFeature looks below the class of the object, or else below the one that declares the feature.
func (m *mutator) readSubclassFeature() {
	for _, s := range m.reads(func(*site) bool { return true }) {
		below := func(top *meta.Class) (found []*meta.Feature) {
			for _, c := range top.Concrete {
				found = append(found, usable(c, func(f *meta.Feature) bool {
					return likeTyped(f, s.feature) && s.source.class.Feature(f.Name) == nil && !slices.Contains(found, f)
				})...)
			}
			return found
		}
		features := below(s.source.class)
		if len(features) == 0 {
			features = first(1, below(s.feature.Owner))
		}
		m.readInstead(s, features)
	}
}

func (m *mutator) lengthenChain() {
	for _, s := range m.reads((*site).endsChain) {
		m.readFurther(s, first(mostChoices, usable(s.feature.Target, isReference)))
	}
}

func (m *mutator) navigateAfterOptional() {
	for _, s := range m.reads(func(s *site) bool { return s.mayBeUnset() && s.endsChain() }) {
		m.readFurther(s, first(1, likeFirst(s.feature, usable(s.feature.Target, func(*meta.Feature) bool { return true }))))
	}
}

func (m *mutator) shortenChain() {
	for _, s := range m.sites {
		if s.Form == syntax.Navigation && !s.assigned && s.endsChain() && s.source.Form == syntax.Navigation {
			m.emit(replace(s.Pos, s.source.Pos.Text()))
		}
	}
}

func (m *mutator) fixCondition() {
	for _, s := range m.reads(func(s *site) bool { return s.mayBeUnset() && s.guard != nil }) {
		next := s.next()
		if next == nil || next.Name.Text == "oclIsUndefined" || isClassTest(next.Expr) {
			continue
		}
		if s.holds {
			m.emit(replace(s.guard.Pos, "true"))
		} else {
			m.emit(replace(s.guard.Pos, "false"))
		}
	}
}

func (m *mutator) changeArgument() {
	for _, s := range m.sites {
		call := s.parent
		if call == nil || call.Form != syntax.Call || call.source == s || m.helperOf(call) == nil && m.ruleOf(call) == nil {
			continue
		}
		others := keep(s.scope.visible(), func(v *variable) bool { return v.known() && v.static != s.static })
		for _, v := range first(mostChoices, sourcesFirst(others)) {
			m.emit(replace(s.Pos, v.spelled()))
		}
	}
}

func sourcesFirst(variables []*variable) []*variable {
	return slices.Concat(keep(variables, func(v *variable) bool { return !v.target }), keep(variables, func(v *variable) bool { return v.target }))
}
