package lint

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// This file turns the proof that something cannot be used into a finding, under the rule that fits.

func note(format string, args ...any) diag.Note {
	return diag.Note{Message: fmt.Sprintf(format, args...)}
}

func invariantsOf(conflict []count.Reason) (invariants []*core.Invariant) {
	for _, r := range conflict {
		if r.Invariant != nil && r.Bound == "" {
			invariants = append(invariants, r.Invariant)
		}
	}
	return invariants
}

// childless returns a class that a reason is about and whose instances only another metamodel, or
// Ecore itself, can supply. A proof from that reason may not survive such a metamodel.
func childless(r count.Reason) *meta.Class {
	isOpen := func(c *meta.Class) bool { return c != nil && (len(c.Concrete) == 0 || c.Implicit) }
	if r.Feature != nil && isOpen(r.Feature.Target) {
		return r.Feature.Target
	}
	if r.Invariant == nil || r.Bound != "" {
		return nil
	}
	for e := range r.Invariant.Body.Reachable() {
		if e.Feature != nil && isOpen(e.Feature.Target) {
			return e.Feature.Target
		} else if isOpen(e.Class) {
			return e.Class
		}
	}
	return nil
}

// isBan reports whether one invariant says in so many words that a class, or else a feature, is not to be used.
func isBan(conflict []count.Reason, f *meta.Feature) bool {
	invariants := invariantsOf(conflict)
	if len(invariants) != 1 || slices.ContainsFunc(conflict, func(r count.Reason) bool { return r.Feature != nil }) {
		return false
	}
	reads := 0
	for e := range invariants[0].Body.Reachable() {
		if f == nil && e.Op == core.Get {
			return false
		} else if e.Op == core.Get && (e.Feature == f || e.Feature == f.Inverse) {
			reads++
		}
	}
	return reads <= 1
}

// verdict adds the finding for a refutation. The claim ends in "can never have an instance" or the like.
func (s *survey) verdict(code string, pos diag.Pos, subject, claim string, r *solve.Refutation, about *meta.Feature) *Finding {
	var open *meta.Class
	if about != nil {
		open = childless(count.Reason{Feature: about})
	}
	for _, reason := range r.Conflict {
		if c := childless(reason); c != nil {
			open = c
		}
	}
	switch invariants := invariantsOf(r.Conflict); {
	case r.UpTo > 0:
		code, claim = unusedSoFar, fmt.Sprintf("%s in a model of up to %s; larger ones were not examined", claim, diag.Count(r.UpTo, "object"))
	case open != nil:
		code, claim = needsSubclass, fmt.Sprintf("%s, unless another metamodel gives %v a concrete subclass", claim, open)
	case isBan(r.Conflict, about):
		code, claim = banned, fmt.Sprintf("%s, since %v forbids it", claim, invariants[0])
	case len(invariants) == 1:
		code, claim = clash, fmt.Sprintf("%s: the invariant %s cannot then hold", claim, invariants[0].Name)
	case len(invariants) > 1:
		code, claim = clash, fmt.Sprintf("%s: the invariants %s clash", claim, few(invariants, func(inv *core.Invariant) string { return inv.Name }))
	}
	f := s.add(code, pos, subject, "%s", claim)
	f.UpTo = r.UpTo
	f.explain(r.Conflict)
	return f
}

// explain adds a note for each multiplicity and invariant of a conflict.
func (f *Finding) explain(conflict []count.Reason) {
	conflict = slices.DeleteFunc(slices.Clone(conflict), func(r count.Reason) bool { return r.Bound != "" })
	slices.SortStableFunc(conflict, func(a, b count.Reason) int { return comparePos(a.Pos(), b.Pos()) })
	for _, r := range conflict {
		sentence := solve.Sentence(r, count.Bounds{})
		if feature := r.Feature; feature != nil && feature.IsContainer() {
			sentence += fmt.Sprintf(", which contains it in %v", feature.Opposite)
		} else if feature != nil && feature.Containment {
			sentence += ", which it contains"
		}
		f.notef(r.Pos(), "%s", sentence)
	}
}

// argue adds the steps of a proof by counting, if it has a few.
func (f *Finding) argue(a *count.Analysis, conflict []count.Reason) {
	for _, sentence := range a.Argument(conflict) {
		f.Notes = append(f.Notes, note("counting: %s", sentence))
	}
}

// few names the first of many things, and counts the rest.
func few[T any](things []T, name func(T) string) string {
	const most = 8
	var names []string
	for _, thing := range things[:min(len(things), most)] {
		names = append(names, name(thing))
	}
	if len(things) > most {
		names = append(names, fmt.Sprintf("%d more", len(things)-most))
	}
	return diag.Series(names, "and")
}

// buryClasses reports classes that one conflict rules out, and with them those that need one of them.
func (s *survey) buryClasses(classes []*meta.Class, r *solve.Refutation) *Finding {
	first := slices.MinFunc(classes, func(a, b *meta.Class) int { return len(a.Ancestors) - len(b.Ancestors) })
	f := s.verdict(deadClass, first.Pos, first.Name, few(classes, (*meta.Class).String)+" can never have an instance", r, nil)
	for _, c := range classes {
		s.dead[c] = f
	}
	s.sampler = nil
	var followers []*meta.Class
	for before := -1; before != len(followers) && r.UpTo == 0; {
		before = len(followers)
		for _, c := range s.classes {
			if s.dead[c] == nil && slices.ContainsFunc(c.Features, s.needsTheDead) {
				s.dead[c], followers = f, append(followers, c)
			}
		}
	}
	if followers != nil {
		f.Notes = append(f.Notes, note("nor, through required references, can %s", few(followers, (*meta.Class).String)))
	}
	return f
}

func (s *survey) needsTheDead(f *meta.Feature) bool {
	return f.Target != nil && f.Lower > 0 && !f.Derived && s.isDead(f.Target) &&
		!slices.ContainsFunc(f.Target.Concrete, func(c *meta.Class) bool { return s.dead[c].UpTo > 0 })
}

func (s *survey) buryReference(f *meta.Feature, r *solve.Refutation) {
	claim := f.String() + " can never have a value"
	if f.Opposite != nil && f.Opposite != f {
		claim = fmt.Sprintf("%v and its opposite %v can never have a value", f, f.Opposite)
	}
	code := deadReference
	if f.Opposite != nil && f.Opposite.Upper == 0 {
		code = banned
	}
	s.dead[f] = s.verdict(code, f.Pos, f.String(), claim, r, f)
}

// noteEmptiness reports whether no class of the metamodel can have an instance, and says so.
func (s *survey) noteEmptiness() bool {
	if len(s.classes) == 0 || slices.ContainsFunc(s.classes, func(c *meta.Class) bool { return s.dead[c] == nil }) {
		return false
	}
	if !slices.ContainsFunc(s.classes, func(c *meta.Class) bool { return s.dead[c].UpTo > 0 || s.dead[c].Rule.Code == needsSubclass }) {
		own := s.spec.Meta.Packages[0]
		s.add(noInstance, own.Pos, own.Name, "%s has no valid model, at any size and with any root: no class can have an instance", own.Name)
	}
	return true
}
