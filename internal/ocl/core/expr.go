// Package core is the typed expression language to which OCL lowers, and the Spec that joins a
// metamodel to its checked constraints. The evaluator, the counter and the repairer all walk it.
package core

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// An Op is a kind of node. The comments name a node's Args a, b and c.
type Op uint8

// The nodes. All else is defined by lowering to them, or is an entry of the library.
const (
	Const    Op = iota // Value
	Variable           // Var
	Let                // let Var = a in b
	If                 // if a then b else c
	Call               // Func, with receiver a and the other Args; derived features too

	Get          // the stored Feature of the one object a
	Container    // a.oclContainer()
	AllInstances // of Class
	IsKind       // a conforms to Class, as null does
	IsType       // the class of a is exactly Class
	Cast         // a, if it conforms to Class, as null does

	Not
	And
	Or
	IsUndefined // a is null or invalid
	Equal
	Less
	LessEqual

	Add
	Subtract
	Multiply

	Collection // a literal of the Args, whose kind is that of Type
	AsSet      // the implicit set of the single value a: empty if it is null
	Convert    // the collection a as the kind of Type
	Size       // of the collection a
	Length     // of the string a
	Sum
	Includes // the collection a holds b
	Union    // of a and b, of the kind of Type

	// Iterations bind Var to each element of a, and evaluate b.
	ForAll
	Exists
	Select
	Collect // flattens
	IsUnique
	Closure

	Library // the operation Name of the library, applied to the Args
)

// An Expr is a typed node. It never changes once it is checked.
type Expr struct {
	Op   Op
	Type *Type
	Pos  diag.Pos // the source text that it was lowered from
	Args []*Expr

	Value   any // of a Const: nil (null), Invalid, bool, int64, float64, string, EnumValue, *Type or model.Object
	Var     *Var
	Feature *meta.Feature
	Class   *meta.Class
	Func    *Function
	Name    string

	Variant     Variant
	Accumulator *Var // of the library's iterate, whose c is its first value
}

// A Variant adjusts a node where the plain one would not mean exactly what was written.
type Variant uint8

// The variants.
const (
	Plain Variant = iota
	// Strict on a Let is invalid if a is invalid, or is a null collection, whether or not b reads
	// it.
	Strict
	KeepsNull     // an Equal that is null if an operand is
	NullIsFalse   // an IsKind that is false of null
	WithoutSource // a Closure that holds an element of a only if it is reached again
	Static        // a Call that runs Func itself, whatever the receiver
	Implication   // an Or that was written "implies"; it means the same
)

// Binds reports whether the node binds v in its argument number i.
func (e *Expr) Binds(v *Var, i int) bool {
	return e.Op != Variable && i > 0 && (v == e.Var || v == e.Accumulator && i == 1)
}

// Invalid is the Value of the constant invalid.
type Invalid struct{}

// An EnumValue is a literal of an enumeration.
type EnumValue struct {
	Type  *meta.DataType
	Index int
}

// A Var is a variable. Its identity is its address.
type Var struct {
	Name string // empty if the author did not name it
	Type *Type
}

// A Function is an operation or a derived feature. If OCL does not define it, its Body is the
// library's Unknown or Stored.
type Function struct {
	Name   string
	Owner  *meta.Class // nil if it is defined on a type that is no class
	Self   *Var
	Params []*Var
	Result *Type
	Body   *Expr
	// Overrides are the bodies that subclasses give it, the most specific first.
	Overrides []*Function

	isProperty, isStatic bool
}

// For returns the function that a receiver of class c runs.
func (f *Function) For(c *meta.Class) *Function {
	for _, override := range f.Overrides {
		if c.Is(override.Owner) {
			return override
		}
	}
	return f
}
