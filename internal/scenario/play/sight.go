package play

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
)

// What a run can see of a state decides which states may be taken for the same.

// rules returns those of the language, and the events of the script.
func (s *Script) rules() []*rewrite.Rule {
	rules := slices.Clone(s.Language.Rules)
	for _, p := range s.Phases {
		if p.Event != nil {
			rules = append(rules, p.Event)
		}
	}
	for _, input := range s.inputs() {
		rules = append(rules, input.Event)
	}
	return rules
}

func (s *Script) inputs() []Input {
	if s.Environment == nil {
		return nil
	}
	return s.Environment.Inputs
}

// ownPatterns returns those of the script.
func (s *Script) ownPatterns() (all []*match.Pattern) {
	for _, part := range s.Parts() {
		all = append(all, part.Pattern)
	}
	for _, input := range s.inputs() {
		all = append(all, input.Event.Left, input.Guard)
	}
	return slices.DeleteFunc(all, func(p *match.Pattern) bool { return p == nil })
}

func (s *Script) patterns() []*match.Pattern {
	all := s.ownPatterns()
	for _, r := range s.Language.Rules {
		all = append(all, r.Left)
	}
	return all
}

// Pins returns the labels by which the script names objects of a model.
func (s *Script) Pins() (pins []match.Label) {
	for _, p := range s.ownPatterns() {
		pins = append(pins, p.Pins()...)
	}
	return pins
}

func (s *Script) pinned(start Start) (objects []model.Object) {
	names := map[string]bool{}
	for _, p := range s.patterns() {
		for _, pin := range p.Pins() {
			names[pin.Name] = true
		}
	}
	for o := range start.Model.Objects() {
		if names[start.Names[o]] {
			objects = append(objects, o)
		}
	}
	return objects
}

// seesOrder reports whether some OCL can tell in which order a set holds its elements.
func (s *Script) seesOrder() bool {
	var all []*core.Expr
	for _, p := range s.patterns() {
		all = append(all, p.Conditions()...)
	}
	for _, r := range s.rules() {
		for f, value := range r.Values() {
			if all = append(all, value); f.Ordered && isSet(value.Type) {
				return true
			}
		}
	}
	for _, e := range all {
		for node := range e.Reachable() {
			if ordersASet(node) {
				return true
			}
		}
	}
	return false
}

func isSet(t *core.Type) bool { return t.IsCollection() && !t.Kind.IsOrdered() }

func ordersASet(e *core.Expr) bool {
	return slices.ContainsFunc(e.Args, func(arg *core.Expr) bool { return isSet(arg.Type) }) &&
		(e.Type.Kind.IsOrdered() || e.Op == core.Library && slices.Contains([]string{"first", "iterate", "toString"}, e.Name))
}

// lasting returns the objects that no rule can delete.
func (s *Script) lasting(m *model.Model) []model.Object {
	return slices.DeleteFunc(slices.Collect(m.Objects()), func(o model.Object) bool { return s.Language.Roles.Transient(m.Class(o)) })
}
