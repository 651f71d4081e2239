// Package validate says whether a model conforms to a Spec, and if not, why.
//
// Structure is judged as EMF's Diagnostician judges it, and invariants as OCL does.
package validate

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A Violation is one way in which one object is wrong.
type Violation struct {
	Code      string // stable, such as "validate/too-few"
	Object    model.Object
	Feature   *meta.Feature   // or nil
	Invariant *core.Invariant // or nil
	Message   string          // what is wrong, to follow the object's name
	Notes     []diag.Note
	Other     model.Object // with which it clashes, or None
	Undecided bool         // a limit stopped the check, so the object may be right after all
}

// A Report is what checking one model found.
type Report struct {
	Violations []Violation // those of structure first, then those of invariants
	Warnings   []Violation // in a Lenient scope, those that EMF lets pass
	Omitted    int         // further violations, beyond the Scope's Limit
	Objects    int         // how many were checked
	Invariants int         // how many had an object to run on
	Checks     int         // how often an invariant ran on an object

	scope Scope
}

// A Scope says what to check of a model that spans documents, and how much to tell.
type Scope struct {
	Includes func(model.Object) bool // nil for all objects
	Document func(model.Object) int  // IDs need differ only within one; nil if there is only one
	Limit    int                     // of the violations to describe; 0 for all
	Lenient  bool                    // a repeated value in a unique feature, which EMF lets pass, is only a warning
	Done     <-chan struct{}         // once it is closed, an invariant that takes work is undecided
}

// Valid reports whether nothing was found.
func (r *Report) Valid() bool { return len(r.Violations) == 0 }

// includes reports whether an object is to be checked.
func (r *Report) includes(o model.Object) bool { return r.scope.Includes == nil || r.scope.Includes(o) }

// add records a violation. Past the limit it only counts, and spares the work of describing.
func (r *Report) add(describe func() Violation) {
	if r.scope.Limit > 0 && len(r.Violations) >= r.scope.Limit {
		r.Omitted++
		return
	}
	r.Violations = append(r.Violations, describe())
}

// A Validator checks models of one Spec. It serves one goroutine.
type Validator struct {
	structure  structure
	invariants *invariants
}

// New returns a validator for models of a Spec.
func New(spec *core.Spec) *Validator {
	return &Validator{structure: structure{rules: make([]*classRules, len(spec.Meta.Classes))}, invariants: newInvariants(spec)}
}

// Valid reports whether a model has the right structure and keeps every invariant. It stops at the
// first violation.
func (v *Validator) Valid(m *model.Model) bool {
	return v.structure.check(m, nil) && v.invariants.hold(m)
}

// Check finds every violation in a model.
func (v *Validator) Check(m *model.Model) Report { return v.CheckScope(m, Scope{}) }

// CheckScope finds the violations in a part of a model. Invariants still read all of it.
func (v *Validator) CheckScope(m *model.Model, scope Scope) Report {
	report := Report{scope: scope}
	v.structure.check(m, &report)
	if v.structure.wellTyped { // OCL reads slots on the word of static types
		v.invariants.check(m, &report)
	}
	return report
}
