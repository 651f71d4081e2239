// Package contract says what each operation does, once for the code generators, the choice of tests
// and lint: its guards, its body, and what it may change.
package contract

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A Kind says how much is known of what an operation does.
type Kind uint8

// The kinds of operations.
const (
	Open     Kind = iota // it has no body, and its postconditions do not simply state one
	Query                // it returns Value and changes nothing
	Command              // it makes the Updates, and returns Value if it has one
	Rejected             // its body is neither a query nor an update; otherwise it is like an Open one
)

// An Operation is one version of an operation: what instances of a class and its subclasses run,
// unless those have a version of their own. As in UML, a version adds its conditions to those that it
// inherits, and its body replaces theirs.
type Operation struct {
	Class     *meta.Class
	Declared  *meta.Operation // the nearest declaration, in Class or above
	Overrides []*Operation    // the nearest versions in the supertypes

	// Every expression here is over these variables, which no other expression binds.
	Self   *core.Var
	Params []*core.Var
	Result *core.Var // nil if it returns nothing

	// Required are the guards of the parameters that have bounds. Inherited conditions come first.
	Required, Pre, Post []*Guard

	Kind    Kind
	Derived bool             // its body follows from its postconditions
	Why     *diag.Diagnostic // it is Open or Rejected
	// Value and all parts of the Updates are evaluated in the state before, and hold no @pre. Then the
	// Updates are made in order.
	Value   *core.Expr
	Updates []Update
	// Frame is what may change, beside the other ends of those links and the containers that parts
	// leave. Without a body it is what the postconditions are about.
	Frame   []Place
	Creates bool // a postcondition asks for new objects
	// Hints are the updates that the postconditions state, where they are not enough for a body.
	Hints []Update
}

func (op *Operation) String() string { return op.Class.Name + "::" + op.Declared.Name }

// HasBody reports whether the operation can be run.
func (op *Operation) HasBody() bool { return op.Kind == Query || op.Kind == Command }

// A Place is a stored feature of some objects.
type Place struct {
	// Object is evaluated in the state before. In an Update it is one object. In the frame of an
	// operation with no body it may be a collection, or nil for any object.
	Object  *core.Expr
	Feature *meta.Feature
}

// A Verb is a way to change a feature.
type Verb uint8

// The verbs. Add and Remove are for many-valued features, and take one value or a collection.
const (
	Set    Verb = iota // null unsets; a many-valued feature takes a collection
	Add                // at the end; a unique feature ignores what it holds already
	Remove             // every occurrence, as OCL's excluding does
)

func (v Verb) String() string { return [...]string{"set", "add", "remove"}[v] }

// An Update is one assignment of a body.
type Update struct {
	Place
	Verb  Verb
	Value *core.Expr
}

// A GuardKind is a kind of check.
type GuardKind uint8

// The kinds of guards.
const (
	Invariant    GuardKind = iota
	Multiplicity           // of a Feature or a Parameter
	Precondition
	Postcondition
)

func (k GuardKind) String() string {
	return [...]string{"invariant", "multiplicity", "precondition", "postcondition"}[k]
}

// A Guard is a check by which a change can be refused.
type Guard struct {
	Kind GuardKind
	// Name is Class::invariant, Class.feature, Class::operation(parameter) or Class::operation::condition.
	// Conditions with no name are pre1, pre2, post1 and so on.
	Name string
	Pos  diag.Pos

	Body, Message *core.Expr // of a precondition or a postcondition; Message may be nil
	Stated        bool       // the derived body does just what this postcondition says
	Invariant     *core.Invariant
	Feature       *meta.Feature
	Parameter     int // its index, in a multiplicity with no Feature
}

func (g *Guard) String() string { return g.Name }

// Short returns what the guard is called within its class or operation.
func (g *Guard) Short() string {
	switch {
	case g.Feature != nil:
		return "multiplicity of " + g.Feature.Name
	case g.Kind == Multiplicity:
		return "multiplicity of " + strings.TrimSuffix(g.Name[strings.LastIndex(g.Name, "(")+1:], ")")
	}
	return g.Name[strings.LastIndex(g.Name, ":")+1:]
}
