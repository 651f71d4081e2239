package ocl

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
)

// ErrInvalid means that an expression has OCL's value invalid, as after a division by zero.
//
// OCL's null is nil. While an expression is evaluated its invalid is a panic, which Evaluate, Holds
// and every change recover.
var ErrInvalid = errors.New("the value is invalid")

// A failure is the panic that carries an error out of an expression.
type failure struct{ error }

func require(condition bool, otherwise string) {
	if !condition {
		panic(failure{fmt.Errorf("%w: %s", ErrInvalid, otherwise)})
	}
}

// Invalid is invalid.
func Invalid[T any]() (none T) {
	require(false, "the model says so")
	return none
}

// Must returns the result of a call within an expression, whose evaluation an error ends.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return result
}

// Evaluate returns the value of an expression, or why it has none.
func Evaluate[T any](expression func() T) (value T, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	return expression(), nil
}

// attempt is like Evaluate, but lets any other error than ErrInvalid through.
func attempt[T any](expression func() T) (value T, valid bool) {
	value, err := Evaluate(expression)
	if errors.Is(err, ErrInvalid) {
		return value, false
	}
	return Must(value, err), true
}

// Holds reports whether a condition is true, which an invalid one is not.
func Holds(condition func() bool) bool {
	value, _ := attempt(condition)
	return value
}

// IsUndefined reports whether an expression is null or invalid.
func IsUndefined[T any](expression func() T) bool {
	value, valid := attempt(expression)
	return !valid || plain(value) == nil
}

// IsInvalid reports whether an expression is invalid.
func IsInvalid[T any](expression func() T) bool {
	_, valid := attempt(expression)
	return !valid
}

// Defined returns a value, and is invalid if that is nil.
func Defined[T any](value T) T {
	require(plain(value) != nil, "null stands where a value is needed")
	return value
}

// Pointer returns a value as an optional feature or parameter takes it.
func Pointer[T any](value T) *T { return &value }

// Not negates a value that may be null.
func Not(value *bool) *bool {
	if value == nil {
		return nil
	}
	return Pointer(!*value)
}

// And is false if either operand is, even if the other is null or invalid.
func And[B bool | *bool](left, right func() B) B {
	return quantify(slices.Values([]func() B{left, right}), func(operand func() B) B { return operand() }, false)
}

// Or is true if either operand is, even if the other is null or invalid.
func Or[B bool | *bool](left, right func() B) B {
	return quantify(slices.Values([]func() B{left, right}), func(operand func() B) B { return operand() }, true)
}

// Equivalent is null if either operand is, and otherwise whether they are the same.
func Equivalent(left, right *bool) *bool {
	if left == nil || right == nil {
		return nil
	}
	return Pointer(*left == *right)
}

// plain returns a value as collections hold it: without the pointer that makes it optional, and
// with one nil for all types.
func plain(value any) any {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer {
		return value
	}
	if v.IsNil() {
		return nil
	}
	switch value := value.(type) {
	case Entity, *items, *Entries, *big.Int, *big.Rat, *feature:
		return value
	case collection:
		return value.raw()
	}
	return v.Elem().Interface()
}

// As converts a value, and is invalid unless it belongs to the type.
func As[T any](value any) T {
	value = detach(plain(value))
	converted, ok := value.(T)
	if !ok {
		convert(value, reflect.ValueOf(&converted).Elem())
	}
	return converted
}

func convert(value any, to reflect.Value) {
	from, t := reflect.ValueOf(convertNumber(value, to.Type())), to.Type()
	_, isCollection := value.(*items)
	switch {
	case value == nil:
		require(t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface, "null stands where a value is needed")
	case from.Type().AssignableTo(t), isCollection && from.CanConvert(t):
		to.Set(from.Convert(t))
	default:
		require(t.Kind() == reflect.Pointer && from.Kind() != reflect.Pointer, "a value does not fit its type")
		to.Set(reflect.New(t.Elem()))
		convert(value, to.Elem())
	}
}

// IsKindOf reports whether a value is an object of a class or of a subclass.
func IsKindOf[T Entity](value any) bool {
	_, ok := plain(value).(T)
	return ok
}

// TypeOf returns the name of the most specific type of a value.
func TypeOf(value any) string {
	switch value := plain(value).(type) {
	case nil:
		return "OclVoid"
	case Entity:
		return value.base().class
	case int, int64, *big.Int:
		return "Integer"
	case float64, *big.Rat:
		return "Real"
	case string:
		return "String"
	case bool:
		return "Boolean"
	}
	return "OclAny"
}

// ConformsTo reports whether a class conforms to another, given each class with a supertype in turn.
func ConformsTo(class, other string, generalisations ...string) bool {
	for pair := range slices.Chunk(generalisations, 2) {
		if pair[0] == class && ConformsTo(pair[1], other, generalisations...) {
			return true
		}
	}
	return class == other
}

// TypeName returns the name of a type without its packages.
func TypeName(name string) string { return name[strings.LastIndex(name, ":")+1:] }

// Equal compares as OCL does: 1 equals 1.0, and a Set equals no Bag.
func Equal(a, b any) bool { return key(a) == key(b) }

type (
	dateKey     int64
	compoundKey string
)

// key returns what a map must hold for a value, so that it follows OCL's equality.
func key(value any) any {
	switch value := plain(value).(type) {
	case int, float64, *big.Int, *big.Rat:
		return numberKey(value)
	case time.Time:
		return dateKey(value.UnixMilli())
	case *items:
		return compound(int(value.kind), value.list, value.kind.isOrdered())
	case *Entries:
		return compound(-1, value.pairs(), false)
	default:
		return value
	}
}

func compound(kind int, parts []any, ordered bool) compoundKey {
	keys := make([]string, len(parts))
	for i, part := range parts {
		keys[i] = fmt.Sprintf("%T %[1]v", key(part))
	}
	if !ordered {
		slices.Sort(keys)
	}
	return compoundKey(fmt.Sprintf("%d%q", kind, keys))
}

// Compare orders two numbers, two dates, or two strings by their code points.
func Compare(a, b any) int {
	a, b = plain(a), plain(b)
	switch a := a.(type) {
	case string:
		return strings.Compare(a, As[string](b))
	case time.Time:
		return a.Truncate(time.Millisecond).Compare(As[time.Time](b).Truncate(time.Millisecond))
	}
	return compareNumbers(a, b)
}
