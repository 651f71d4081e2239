package codegen

import (
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A form is a way to hold a value in the target language.
type form uint8

const (
	nothingForm form = iota // of null and invalid, and of the elements of an empty literal
	boolForm
	intForm // within 32 bits
	longForm
	doubleForm
	bigIntForm
	decimalForm
	numberForm // any of the five above, as only the run can tell
	textForm   // types too, by their names
	dateForm
	enumForm
	objectForm
	collectionForm
	tableForm // a tuple or a map
	anyForm
)

// A shape is the type that a value has in the target language. It is inferred, and says more than the
// type in OCL: whether the value can be null, and how large an integer can be.
type shape struct {
	form     form
	nullable bool
	class    *meta.Class
	enum     *meta.DataType
	elem     *shape
}

var (
	boolean = shape{form: boolForm}
	integer = shape{form: intForm}
	long    = shape{form: longForm}
	double  = shape{form: doubleForm}
	number  = shape{form: numberForm}
	text    = shape{form: textForm}
	table   = shape{form: tableForm}
	unknown = shape{form: anyForm, nullable: true}
)

func objectOf(class *meta.Class) shape { return shape{form: objectForm, class: class} }
func collectionOf(elem shape) shape    { return shape{form: collectionForm, elem: &elem} }

func (s shape) withNull(nullable bool) shape {
	s.nullable = nullable
	return s
}

func (s shape) isNumber() bool    { return intForm <= s.form && s.form <= numberForm }
func (s shape) isFixedInt() bool  { return s.form == intForm || s.form == longForm }
func (s shape) isPrimitive() bool { return boolForm <= s.form && s.form <= doubleForm }

func (s shape) same(other shape) bool {
	if s.form == collectionForm && other.form == collectionForm {
		return s.nullable == other.nullable && s.elem.same(*other.elem)
	}
	return s == other
}

// leaf returns the shape of what flattening leaves, and how deep that lies.
func (s shape) leaf() (leaf shape, depth int) {
	if s.form != collectionForm {
		return s, 0
	}
	leaf, depth = s.elem.leaf()
	return leaf.withNull(leaf.nullable || s.nullable), depth + 1
}

func (s shape) withLeaf(leaf shape) shape {
	if s.form == collectionForm {
		leaf = collectionOf(s.elem.withLeaf(leaf))
	}
	return leaf.withNull(s.nullable)
}

// within reports whether every value of s is one of other as it stands, null apart.
func (s shape) within(other shape) bool {
	switch {
	case s.form == nothingForm, other.form == anyForm, other.form == numberForm && s.isNumber():
		return true
	case s.form != other.form:
		return false
	case s.form == objectForm:
		return s.class.Is(other.class)
	case s.form == collectionForm:
		return s.elem.within(*other.elem)
	}
	return s.enum == other.enum
}

// deepest bounds the nesting of collections, which recursion over OclAny could raise for ever.
const deepest = 8

// join returns the least shape that holds the values of both.
func join(a, b shape) shape {
	joined := shape{form: anyForm}
	_, depth := b.leaf()
	switch {
	case b.form == nothingForm:
		joined = a
	case depth > deepest:
	case a.form == nothingForm:
		joined = b
	case a.form == objectForm && b.form == objectForm:
		joined = objectOf(core.Common(core.ClassType(a.class), core.ClassType(b.class)).Class)
	case a.form == collectionForm && b.form == collectionForm:
		joined = collectionOf(join(*a.elem, *b.elem))
	case a.form == b.form && a.enum == b.enum:
		joined = a
	case a.isFixedInt() && b.isFixedInt():
		joined = long
	case a.isNumber() && b.isNumber():
		joined = number
	}
	return joined.withNull(a.nullable || b.nullable)
}

// general returns the shape that holds every value of a type.
func general(t *core.Type) shape {
	s := unknown
	switch {
	case t.Kind == core.VoidType:
		s = shape{}
	case t.Kind == core.BooleanType:
		s = boolean
	case t.Kind == core.IntegerType, t.Kind == core.RealType:
		s = number
	case t.Kind == core.StringType, t.Kind == core.ClassifierType:
		s = text
	case t.Kind == core.ObjectType:
		s = objectOf(t.Class)
	case t.Kind == core.TupleType, t.Kind == core.MapType:
		s = table
	case t.IsCollection():
		s = collectionOf(general(t.Elem))
	case t.Data != nil:
		s = dataShape(t.Data)
	}
	return s.withNull(true)
}

// declared returns the shape of one value of a feature or a parameter.
func declared(target *meta.Class, data *meta.DataType) shape {
	switch {
	case target != nil:
		return objectOf(target)
	case data != nil:
		return dataShape(data)
	}
	return shape{form: anyForm}
}

func dataShape(d *meta.DataType) shape {
	switch d.Kind {
	case meta.Bool:
		return boolean
	case meta.Int:
		if d.Min < math.MinInt32 || d.Max > math.MaxInt32 {
			return long
		}
		return integer
	case meta.Real:
		return double
	case meta.BigInt:
		return shape{form: bigIntForm}
	case meta.Decimal:
		return shape{form: decimalForm}
	case meta.Date:
		return shape{form: dateForm}
	case meta.Enum:
		return shape{form: enumForm, enum: d}
	}
	if d.Name == "EJavaObject" {
		return shape{form: anyForm}
	}
	return text
}

// isNarrow reports whether a data type has fewer integers than its shape.
func isNarrow(d *meta.DataType) bool {
	return d != nil && d.Kind == meta.Int &&
		(d.Min != math.MinInt32 || d.Max != math.MaxInt32) && (d.Min != math.MinInt64 || d.Max != math.MaxInt64)
}
