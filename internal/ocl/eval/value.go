package eval

import (
	"math"
	"math/big"
	"unsafe"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A Kind is a family of values.
type Kind uint8

// The kinds of values. Those from Tuple on have items.
const (
	Null Kind = iota
	Invalid
	Bool
	Int
	Real
	String
	Enum
	Object
	Date
	Type
	Symbol // this and Handle are made only by a host language; see host.go
	Handle
	Tuple // its type, then its parts
	Map   // keys and values in turn
	Set
	OrderedSet
	Bag
	Sequence
)

func (k Kind) isUnique() bool  { return k == Set || k == OrderedSet }
func (k Kind) isOrdered() bool { return k == OrderedSet || k == Sequence }

// kindOf returns the kind of the collections of a type. That of an abstract one is Null.
func kindOf(t core.TypeKind) Kind {
	if t < core.SetType || t > core.SequenceType {
		return Null
	}
	return Set + Kind(t-core.SetType)
}

// A Value is an immutable OCL value that fits in registers. The zero Value is null. Nothing with
// items holds invalid.
//
//	kind         bits                  pointer and length
//	Int          the nearest int64     a *big.Int, if that is not exact
//	Real         its bits              length 1 marks a DoubleValue
//	String       -                     the text
//	Date         Unix milliseconds     its spelling
//	Enum         the literal's index   the *meta.DataType
//	Type         -                     the *core.Type
//	with items   see arena.go          the items
type Value struct {
	kind    Kind
	length  int32
	bits    uint64
	pointer unsafe.Pointer
}

// InvalidValue returns invalid.
func InvalidValue() Value { return Value{kind: Invalid} }

// BoolValue returns true or false.
func BoolValue(b bool) Value { return Value{kind: Bool, bits: uint64(meta.BoolCell(b))} }

// IntValue returns an Integer.
func IntValue(n int64) Value { return Value{kind: Int, bits: uint64(n)} }

// RealValue returns a Real, or invalid for what is not a number.
func RealValue(x float64) Value {
	if math.IsNaN(x) {
		return InvalidValue()
	}
	return Value{kind: Real, bits: math.Float64bits(x)}
}

// StringValue returns a String.
func StringValue(s string) Value {
	return Value{kind: String, length: int32(len(s)), pointer: unsafe.Pointer(unsafe.StringData(s))}
}

// ObjectValue returns an object, or null for None.
func ObjectValue(o model.Object) Value {
	if o == model.None {
		return Value{}
	}
	return Value{kind: Object, bits: uint64(o)}
}

// EnumValue returns the literal of an enumeration with that index.
func EnumValue(t *meta.DataType, index int) Value {
	return Value{kind: Enum, bits: uint64(index), pointer: unsafe.Pointer(t)}
}

func typeValue(t *core.Type) Value { return Value{kind: Type, pointer: unsafe.Pointer(t)} }

func bigValue(n *big.Int) Value {
	if n.IsInt64() {
		return IntValue(n.Int64())
	}
	v := IntValue(math.MaxInt64)
	if n.Sign() < 0 {
		v = IntValue(math.MinInt64)
	}
	v.pointer = unsafe.Pointer(n)
	return v
}

// Kind returns the kind of the value.
func (v Value) Kind() Kind { return v.kind }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.kind == Bool && v.bits != 0 }

// IsFalse reports whether the value is false, which null and invalid are not.
func (v Value) IsFalse() bool { return v.kind == Bool && v.bits == 0 }

// IsUndefined reports whether the value is null or invalid.
func (v Value) IsUndefined() bool { return v.kind <= Invalid }

// IsCollection reports whether the value is a collection.
func (v Value) IsCollection() bool { return v.kind >= Set }

func (v Value) hasItems() bool { return v.kind >= Tuple }
func (v Value) isNumber() bool { return v.kind == Int || v.kind == Real }
func (v Value) isInt64() bool  { return v.kind == Int && v.pointer == nil }

// Int returns the int64 nearest to an Int, or the index of an Enum. It is 0 for other kinds.
func (v Value) Int() int64 {
	if v.kind != Int && v.kind != Enum {
		return 0
	}
	return int64(v.bits)
}

// Real returns the value of a Real or an Int. It is 0 for other kinds.
func (v Value) Real() float64 {
	switch {
	case v.kind == Real:
		return math.Float64frombits(v.bits)
	case v.kind == Int && v.pointer != nil:
		x, _ := v.big().Float64()
		return x
	}
	return float64(v.Int())
}

func (v Value) big() *big.Int {
	if v.pointer != nil {
		return (*big.Int)(v.pointer)
	}
	return big.NewInt(v.Int())
}

// Text returns the text of a String or a Symbol, or the spelling of a Date. It is empty for other kinds.
func (v Value) Text() string {
	if v.kind != String && v.kind != Date && v.kind != Symbol {
		return ""
	}
	return unsafe.String((*byte)(v.pointer), v.length)
}

// Object returns the object, or None for other kinds.
func (v Value) Object() model.Object {
	if v.kind != Object {
		return model.None
	}
	return model.Object(v.bits)
}

// Items returns the elements of a collection, which are read-only. It is nil for a simple value.
func (v Value) Items() []Value {
	if !v.hasItems() {
		return nil
	}
	return unsafe.Slice((*Value)(v.pointer), v.length)
}

func (v Value) enum() *meta.DataType { return (*meta.DataType)(v.pointer) }
func (v Value) typ() *core.Type      { return (*core.Type)(v.pointer) }

func constant(value any) Value {
	switch value := value.(type) {
	case bool:
		return BoolValue(value)
	case int64:
		return IntValue(value)
	case float64:
		return RealValue(value)
	case string:
		return StringValue(value)
	case core.EnumValue:
		return EnumValue(value.Type, value.Index)
	case model.Object:
		return ObjectValue(value)
	case *core.Type:
		return typeValue(value)
	case Value:
		return value
	case core.Invalid:
		return InvalidValue()
	}
	return Value{}
}
