package core

import "github.com/modelsmith-dev/modelsmith/internal/meta"

// A TypeKind is a family of types.
type TypeKind uint8

// The kinds of types.
const (
	AnyType TypeKind = iota
	VoidType
	BooleanType
	IntegerType
	RealType
	StringType
	EnumType   // Data
	ObjectType // Class
	SetType    // Elem, as for the next four
	OrderedSetType
	BagType
	SequenceType
	CollectionType
)

// A Type is the static type of an expression.
type Type struct {
	Kind  TypeKind
	Class *meta.Class
	Data  *meta.DataType
	Elem  *Type
}

// IsCollection reports whether values of the type are collections.
func (t *Type) IsCollection() bool { return SetType <= t.Kind && t.Kind <= CollectionType }
