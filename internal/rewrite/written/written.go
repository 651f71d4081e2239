// Package written holds rules, patterns and schedules as people write them. It parses and prints,
// and resolves no name.
package written

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A File is a .rules file.
type File struct {
	Metamodel          notation.Name
	Constraints, Paths []notation.Name
	Rules              []*Rule
	Schedule           []*Node // nil if it has none
}

// A Rule rewrites a match of its left side.
type Rule struct {
	Name    notation.Name
	Left    *Pattern
	Right   []*Object // to update or to create
	Deleted []notation.Name
}

// A Pattern asks for objects.
type Pattern struct {
	Objects    []*Object // in the order in which their labels are written, nested ones too
	Conditions []*syntax.Expr
	Forbidden  []*Pattern
	Pos        diag.Pos
}

// An Object declares a label, or says more about one if it has no Class.
type Object struct {
	Label, Class notation.Name
	Pinned       bool // the label is the name of an object of the model
	Slots        []*Slot
}

// A Slot compares a feature with values, or changes it.
type Slot struct {
	Feature  notation.Name
	Nature   sketch.Nature
	Operator string         // a comparison, "+=" or "-="
	Values   []*syntax.Expr // of a nested object, its label
	Pos      diag.Pos
}

// A Node is a line of a schedule. It tries its groups in order.
type Node struct {
	Name       notation.Name // its label, or else its first rule
	Groups     []Group
	Then, Else Edge
}

// A Group is rules among which the choice is free.
type Group struct {
	Rules    []notation.Name
	AnyMatch bool // so is the choice of the match
}

// An Edge leads to a node, or to the end if To is empty.
type Edge struct {
	To            notation.Name
	Input, Traced bool
}

// An Input is one item of an input sequence: an event, or some input points at which nothing happens.
type Input struct {
	Event *Pattern
	Wait  int
	Pos   diag.Pos
}

// Bare returns the name that an expression consists of, or "".
func Bare(e *syntax.Expr) string {
	if e.Form == syntax.Name && e.Source == nil && len(e.Path.Names) == 1 {
		return e.Path.Names[0]
	}
	return ""
}

// IsNull reports whether an expression is the literal null.
func IsNull(e *syntax.Expr) bool { return e.Form == syntax.Literal && e.Value == nil }

// Named returns the expression that is just a name.
func Named(name notation.Name) *syntax.Expr {
	return &syntax.Expr{Form: syntax.Name, Pos: name.Pos, Path: syntax.Path{Names: []string{name.Text}, Pos: name.Pos}}
}
