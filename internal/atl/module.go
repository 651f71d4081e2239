// Package atl runs ATL transformations as Eclipse's EMFVM does.
//
// Each rule and helper is lowered by itself to core expressions, which ocl/eval runs. ATL has no
// static types, so a navigation or a call is a core.Host node that looks at its receiver. A Module
// links the lowered members, and a Runner matches and applies its rules. A crash is a panic with
// a *Crash, which Run recovers.
package atl

import (
	"slices"
	"strings"
	"sync"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A Module is a compiled transformation. It is immutable, so goroutines share it freely.
type Module struct {
	Unit            *syntax.Unit
	Inputs, Outputs []Parameter
	Files           []string // all that were read
	Warnings        diag.List

	*setting
	missing    []syntax.Name // libraries; none for a recompiled text, which may lack a name on purpose
	placed     []placement
	rules      []*rule   // as in Unit.Rules
	helpers    []*helper // those of libraries first
	operations map[string][]*helper
	attributes map[string][]*helper // those with a context
	callable   map[string]*rule
}

// A Parameter is a model that a module reads or writes.
type Parameter struct {
	Name, Metamodel string
	Project         *load.Project
}

// A setting is what a module shares with those that are recompiled from it.
type setting struct {
	projects   map[string]*load.Project
	metamodels map[string]*metamodel
	libraries  []*syntax.Unit
	inherited  []*helper // of the libraries

	mutex     sync.Mutex
	variables map[string]*core.Var
	members   map[string][]*member // by their heads, the last used first
}

// A member is a rule or a helper, lowered. It depends on nothing but its text and the setting.
type member struct {
	pos    diag.Pos
	rule   *ruleBody
	helper *helper
	faults diag.List
}

// A placement says where a module's text holds a member, which may have been parsed from another.
type placement struct {
	*member
	start int
}

// Class returns the class that Metamodel!Name means, or nil.
func (m *Module) Class(metamodel, name string) *meta.Class {
	if c := m.metamodels[metamodel].class(name); c != nil {
		return c.Class
	}
	return nil
}

// Libraries returns the libraries that the module uses, directly or not.
func (m *Module) Libraries() []*syntax.Unit { return m.libraries }

// Recompile compiles another text against the module's metamodels and libraries. It parses and
// lowers only the rules and helpers that it has not seen yet, so positions in the Unit of the
// result may point into another text. Errors and crashes point into this one.
func (m *Module) Recompile(src *diag.Source) (*Module, error) {
	var known []placement
	unit, err := syntax.Reparse(src, func(start int) (*syntax.Rule, *syntax.Helper) {
		seen := m.recall(src.Text[start:])
		if seen == nil {
			return nil, nil
		}
		if known = append(known, placement{seen, start}); seen.rule != nil {
			return seen.rule.Rule, nil
		}
		return nil, seen.helper.Helper
	})
	if err != nil {
		return nil, err
	}
	return m.compile(unit, known, m.Files)
}

func (s *setting) compile(unit *syntax.Unit, known []placement, files []string) (*Module, error) {
	if err := checkRunnable(unit); err != nil {
		return nil, err
	}
	m := &Module{Unit: unit, Files: files, setting: s, helpers: slices.Clip(s.inherited)}
	m.placed = slices.Grow(known, len(unit.Helpers)+len(unit.Rules)-len(known))
	helpers, rules := known, known
	for _, h := range unit.Helpers {
		m.helpers = append(m.helpers, m.place(&helpers, h.Pos, func() *member { return s.lowerHelper(h) }).helper)
	}
	linked := make([]rule, len(unit.Rules))
	m.rules = make([]*rule, len(unit.Rules))
	for i, r := range unit.Rules {
		linked[i] = rule{ruleBody: m.place(&rules, r.Pos, func() *member { return s.lowerRule(r) }).rule, index: i}
		m.rules[i] = &linked[i]
	}
	if faults := m.link(); len(faults) > 0 {
		for i, d := range faults {
			faults[i] = &diag.Diagnostic{Pos: m.locate(d.Pos), Code: d.Code, Message: d.Message}
		}
		faults.Sort()
		return nil, slices.CompactFunc(faults, func(a, b *diag.Diagnostic) bool { return a.Pos == b.Pos && a.Code == b.Code })
	}
	return m, nil
}

func checkRunnable(unit *syntax.Unit) error {
	switch {
	case unit.Kind == syntax.Query:
		return diag.New(unit.Name.Pos, KindUnsupported, "queries are not supported; only modules can be run")
	case unit.Kind == syntax.Library:
		return diag.New(unit.Name.Pos, "atl/not-a-module", "%s is a library; run a module that uses it", unit.Name.Text)
	case unit.Refining.Source != nil:
		return diag.New(unit.Refining, KindUnsupported, "refining mode is not supported")
	}
	return nil
}

// place takes the member at a position from those known, which are in order, or else lowers it.
func (m *Module) place(known *[]placement, pos diag.Pos, lower func() *member) *member {
	if i := slices.IndexFunc(*known, func(p placement) bool { return p.pos == pos }); i >= 0 {
		found := (*known)[i].member
		*known = (*known)[i+1:]
		return found
	}
	fresh := lower()
	m.remember(fresh)
	m.placed = append(m.placed, placement{fresh, pos.Start})
	return fresh
}

// locate moves a position in a member to where the module's own text holds that member.
func (m *Module) locate(pos diag.Pos) diag.Pos {
	for _, p := range slices.Backward(m.placed) {
		if holds(p.pos, pos) {
			shift := p.start - p.pos.Start
			return m.Unit.Source.At(pos.Start+shift, pos.End+shift)
		}
	}
	return pos
}

func holds(outer, inner diag.Pos) bool {
	return outer.Source == inner.Source && outer.Start <= inner.Start && inner.Start < outer.End
}

// head returns the start of a member's text, up to its body.
func head(text string) string {
	return text[:max(0, strings.IndexAny(text, "{="))]
}

// recall returns a member with whose text rest begins, or nil.
func (s *setting) recall(rest string) *member {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	alike := s.members[head(rest)]
	for i, seen := range alike {
		if strings.HasPrefix(rest, seen.pos.Text()) {
			copy(alike[1:], alike[:i])
			alike[0] = seen
			return seen
		}
	}
	return nil
}

// remember keeps only the last few variants of a member, since most are seen just once.
func (s *setting) remember(fresh *member) {
	const variants = 8
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := head(fresh.pos.Text())
	alike := s.members[key]
	s.members[key] = slices.Insert(alike[:min(len(alike), variants-1)], min(len(alike), variants/2), fresh)
}

// variable returns the one variable of that name. Whatever binds a variable saves and restores its
// cell, so all that have a name can share one, and a rule needs no knowledge of its parent's.
func (s *setting) variable(name string) *core.Var {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	v := s.variables[name]
	if v == nil {
		v = &core.Var{Name: name, Type: core.Any}
		s.variables[name] = v
	}
	return v
}
