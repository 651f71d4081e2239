package ocl

import (
	"errors"
	"fmt"
	"slices"
)

// ErrMissingBody means that the model gives an operation no body, and that nobody has written one yet.
var ErrMissingBody = errors.New("the operation has no body yet")

// A ConstraintKind is a kind of constraint.
type ConstraintKind int

// The kinds of constraints.
const (
	Multiplicity ConstraintKind = iota
	ValueRange
	Facet
	ID
	Key
	Containment
	Invariant
	Precondition
	Postcondition
)

func (k ConstraintKind) String() string {
	return [...]string{"multiplicity", "range", "facet", "id", "key", "containment", "invariant", "precondition", "postcondition"}[k]
}

// A Violation is a constraint that is false, null or invalid for an object.
type Violation struct {
	Kind       ConstraintKind
	Constraint string // such as Person::Adult or Person.name
	Object     Entity
	Detail     string // what else is known, if anything
}

func (v Violation) String() string {
	text := fmt.Sprintf("%s %s does not hold for %s", v.Kind, v.Constraint, v.Object)
	if v.Detail != "" {
		text += ": " + v.Detail
	}
	return text
}

// A ViolationError means that a change was refused, and that every object is as it was before.
type ViolationError struct {
	Violations []Violation // at least one
}

func (e *ViolationError) Error() string {
	if more := len(e.Violations) - 1; more > 0 {
		return fmt.Sprintf("%s (and %d more)", e.Violations[0], more)
	}
	return e.Violations[0].String()
}

// Names reports whether the constraint with that name is among the violations.
func (e *ViolationError) Names(constraint string) bool {
	return slices.ContainsFunc(e.Violations, func(v Violation) bool { return v.Constraint == constraint })
}

// A check is one constraint of one object.
type check struct {
	kind      ConstraintKind
	name      string
	object    *Base
	condition func() bool
	message   []func() any      // at most one
	sources   map[*watched]bool // what the condition read when a change was last accepted
	isPending bool
}

// A watched part of a model's state knows the checks that read it.
type watched struct{ readers map[*check]bool }

func (c *check) violation() Violation {
	v := Violation{Kind: c.kind, Constraint: c.name, Object: c.object.self}
	if len(c.message) > 0 && !IsUndefined(c.message[0]) {
		v.Detail = Spell(c.message[0]())
	}
	return v
}

func (c *check) watch(read map[*watched]bool) {
	for source := range c.sources {
		delete(source.readers, c)
	}
	c.sources = read
	for source := range read {
		if source.readers == nil {
			source.readers = map[*check]bool{}
		}
		source.readers[c] = true
	}
}
