package core

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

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
	TupleType      // Parts
	MapType        // Key and Elem
	OpaqueType     // Data: a date, or another data type for which OCL has none of its own
	ClassifierType // a type as a value; Elem is a supertype of it
	faultyType     // of an expression whose error has been reported; it fits everywhere
)

// A Type is the static type of an expression.
type Type struct {
	Kind  TypeKind
	Class *meta.Class
	Data  *meta.DataType
	Elem  *Type
	Key   *Type
	Parts []Var // sorted by name
}

// The types that have no parameters.
var (
	Any     = &Type{Kind: AnyType}
	Void    = &Type{Kind: VoidType}
	Boolean = &Type{Kind: BooleanType}
	Integer = &Type{Kind: IntegerType}
	Real    = &Type{Kind: RealType}
	String  = &Type{Kind: StringType}
	faulty  = &Type{Kind: faultyType}
)

// IsCollection reports whether values of the type are collections.
func (t *Type) IsCollection() bool { return SetType <= t.Kind && t.Kind <= CollectionType }

// IsOrdered reports whether the kind is a collection that keeps an order.
func (k TypeKind) IsOrdered() bool { return k == OrderedSetType || k == SequenceType }

// IsUnique reports whether the kind is a collection that holds nothing twice.
func (k TypeKind) IsUnique() bool { return k == OrderedSetType || k == SetType }

// ClassType returns the type of the instances of a class.
func ClassType(c *meta.Class) *Type { return &Type{Kind: ObjectType, Class: c} }

// Instantiable returns the classes that an instance of c may have.
func Instantiable(c *meta.Class) []*meta.Class { return c.Instantiable }

func collectionOf(kind TypeKind, elem *Type) *Type { return &Type{Kind: kind, Elem: elem} }

// CollectionKind returns the kind of the collections with those properties.
func CollectionKind(ordered, unique bool) TypeKind {
	switch {
	case ordered && unique:
		return OrderedSetType
	case ordered:
		return SequenceType
	case unique:
		return SetType
	}
	return BagType
}

// FeatureType returns the type of a navigation to f.
func FeatureType(f *meta.Feature) *Type {
	return ParameterType(&meta.Parameter{Upper: f.Upper, Ordered: f.Ordered, Unique: f.Unique, Target: f.Target, Data: f.Data})
}

// ParameterType returns the type of a parameter or a result. For nil it is that of null.
func ParameterType(p *meta.Parameter) *Type {
	t := Any
	switch {
	case p == nil:
		return Void
	case p.Target != nil:
		t = ClassType(p.Target)
	case p.Data != nil:
		t = dataType(p.Data)
	}
	if p.AnyKind {
		return collectionOf(CollectionType, t)
	}
	if p.Upper > 1 {
		return collectionOf(CollectionKind(p.Ordered, p.Unique), t)
	}
	return t
}

func dataType(d *meta.DataType) *Type {
	switch d.Kind {
	case meta.Bool:
		return Boolean
	case meta.Int, meta.BigInt:
		return Integer
	case meta.Real, meta.Decimal:
		return Real
	case meta.String, meta.Char:
		return String
	case meta.Enum:
		return &Type{Kind: EnumType, Data: d}
	}
	if d.Name == "EJavaObject" {
		return Any
	}
	return &Type{Kind: OpaqueType, Data: d}
}

func (t *Type) isDate() bool { return t.Kind == OpaqueType && t.Data.Kind == meta.Date }

// innermost returns the type of the elements that flattening leaves.
func (t *Type) innermost() *Type {
	for t.IsCollection() {
		t = t.Elem
	}
	return t
}

func (t *Type) part(name string) int {
	return slices.IndexFunc(t.Parts, func(part Var) bool { return part.Name == name })
}

// Conforms reports whether every value of t is a value of other.
func (t *Type) Conforms(other *Type) bool {
	switch {
	case t == other, other.Kind == AnyType, t.Kind == VoidType, t == faulty, other == faulty:
		return true
	case t.IsCollection():
		return (other.Kind == t.Kind || other.Kind == CollectionType) && t.Elem.Conforms(other.Elem)
	case t.Kind != other.Kind:
		return t.Kind == IntegerType && other.Kind == RealType
	case t.Kind == ObjectType:
		return t.Class.Is(other.Class)
	case t.Kind == MapType:
		return t.Key.Conforms(other.Key) && t.Elem.Conforms(other.Elem)
	case t.Kind == TupleType:
		return slices.EqualFunc(t.Parts, other.Parts, func(a, b Var) bool { return a.Name == b.Name && a.Type.Conforms(b.Type) })
	}
	return t.Data == other.Data || t.isDate() && other.isDate()
}

// Same reports whether two types have the same values.
func (t *Type) Same(other *Type) bool { return t.Conforms(other) && other.Conforms(t) }

// Common returns the most specific type to which both conform.
func Common(a, b *Type) *Type {
	switch {
	case a == faulty || b == faulty:
		return faulty
	case b.Conforms(a):
		return a
	case a.Conforms(b):
		return b
	case a.IsCollection() && b.IsCollection() && a.Kind != b.Kind:
		return collectionOf(CollectionType, Common(a.Elem, b.Elem))
	case a.Kind != b.Kind:
		return Any
	case a.IsCollection():
		return collectionOf(a.Kind, Common(a.Elem, b.Elem))
	case a.Kind == MapType:
		return &Type{Kind: MapType, Key: Common(a.Key, b.Key), Elem: Common(a.Elem, b.Elem)}
	case a.Kind == ObjectType:
		return ClassType(commonClass(a.Class, b.Class))
	case a.Kind == TupleType && slices.EqualFunc(a.Parts, b.Parts, func(a, b Var) bool { return a.Name == b.Name }):
		parts := slices.Clone(a.Parts)
		for i := range parts {
			parts[i].Type = Common(parts[i].Type, b.Parts[i].Type)
		}
		return &Type{Kind: TupleType, Parts: parts}
	}
	return Any
}

func commonClass(a, b *meta.Class) (best *meta.Class) {
	for _, ancestor := range a.Ancestors {
		if b.Is(ancestor) && (best == nil || len(ancestor.Ancestors) > len(best.Ancestors)) {
			best = ancestor
		}
	}
	return best
}

// String returns the OCL name of the kind.
func (k TypeKind) String() string {
	return [...]string{
		"OclAny", "OclVoid", "Boolean", "Integer", "Real", "String", "enumeration", "class",
		"Set", "OrderedSet", "Bag", "Sequence", "Collection", "Tuple", "Map", "data type", "OclType", "?",
	}[k]
}

func (t *Type) String() string {
	return t.spell(func(_ *meta.Package, name string) string { return name })
}

func (t *Type) spell(qualify func(*meta.Package, string) string) string {
	switch {
	case t.Class != nil:
		return qualify(t.Class.Package, t.Class.Name)
	case t.Data != nil:
		return qualify(t.Data.Package, t.Data.Name)
	case t.IsCollection():
		return t.Kind.String() + "(" + t.Elem.spell(qualify) + ")"
	case t.Kind == MapType:
		return "Map(" + t.Key.spell(qualify) + ", " + t.Elem.spell(qualify) + ")"
	case t.Kind == TupleType:
		parts := make([]string, len(t.Parts))
		for i, part := range t.Parts {
			parts[i] = syntax.QuoteName(part.Name) + " : " + part.Type.spell(qualify)
		}
		return "Tuple(" + strings.Join(parts, ", ") + ")"
	}
	return t.Kind.String()
}

// maxTypeSize bounds a type's spelling in names. Lets could otherwise double it at every step.
const maxTypeSize = 1000

func (t *Type) size() int {
	if t == nil {
		return 0
	}
	size := 1 + t.Elem.size() + t.Key.size()
	for _, part := range t.Parts {
		size += part.Type.size()
	}
	return size
}
