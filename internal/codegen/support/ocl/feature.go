package ocl

import (
	"fmt"
	"math"
	"math/big"
	"slices"
)

// Unbounded is the upper bound *.
const Unbounded = math.MaxInt32

// A feature holds the values of one attribute or association end of one object. Every write can be
// undone, and keeps the opposite end and the containment in step.
type feature struct {
	watched
	owner                                 *Base
	name, opposite                        string
	values                                items
	defaultValue                          any // of a single value
	isSingle, isContainment, isIdentifier bool
}

func (f *feature) declare(owner Entity, name string, kind Kind) {
	f.owner, f.name, f.values.kind = owner.base(), name, kind
	f.owner.features = append(f.owner.features, f)
}

// Opposite names the other end of the association.
func (f *feature) Opposite(otherEnd string) { f.opposite = otherEnd }

// Containment makes the values parts of the owner. An object is a part of at most one other.
func (f *feature) Containment() { f.isContainment = true }

func (f *feature) String() string { return f.name + "=" + f.values.String() }

// value returns the values as a getter gives them.
func (f *feature) value() any {
	switch values := f.read(); {
	case !f.isSingle:
		return values
	case len(values.list) > 0:
		return values.list[0]
	}
	return f.defaultValue
}

func (f *feature) read() *items {
	f.owner.model.noteRead(&f.watched)
	return &f.values
}

func (f *feature) change(body func() error) error {
	if err := f.owner.model.owns(f.owner); err != nil {
		return err
	}
	return f.owner.model.Batch(body)
}

// oppositeAt returns the opposite end at one of the values, or nil.
func (f *feature) oppositeAt(value any) *feature {
	if f.opposite == "" {
		return nil
	}
	features := baseOf(value).features
	return features[slices.IndexFunc(features, func(other *feature) bool { return other.name == f.opposite })]
}

// admit refuses what the feature cannot hold, and copies what the caller could change later.
func (f *feature) admit(value any) (any, error) {
	switch v := value.(type) {
	case nil:
		return nil, fmt.Errorf("%s cannot hold nil", f.name)
	case Entity:
		return v, f.owner.model.owns(v)
	case int:
		if v != int(int32(v)) {
			return nil, &ViolationError{[]Violation{{ValueRange, f.name, f.owner.self, "a value has more than 32 bits"}}}
		}
	case interface{ IsLiteral() bool }:
		if !v.IsLiteral() {
			return nil, &ViolationError{[]Violation{{ValueRange, f.name, f.owner.self, fmt.Sprintf("%q is no literal", v)}}}
		}
	case float64:
		if math.IsNaN(v) {
			return nil, fmt.Errorf("%s cannot hold NaN", f.name)
		}
	case *big.Int, *big.Rat:
		return detach(v), nil
	}
	return value, nil
}

func (f *feature) link(value any) error {
	value, err := f.admit(value)
	if err != nil || f.values.kind.isUnique() && f.values.count(value) > 0 {
		return err
	}
	back := f.oppositeAt(value)
	if f.isContainment {
		err = f.release(baseOf(value))
	} else if back != nil && back.isContainment {
		err = back.release(f.owner)
	}
	if err != nil {
		return err
	}
	f.makeRoom()
	if back != nil && back != f {
		back.makeRoom()
		back.insert(len(back.values.list), f.owner.self)
	}
	f.insert(len(f.values.list), value)
	return nil
}

// release takes a future part out of its container.
func (f *feature) release(part *Base) error {
	for whole := f.owner.self; whole != nil; whole = Container(whole) {
		if whole == part.self {
			return &ViolationError{[]Violation{{Containment, f.name, f.owner.self, part.String() + " would contain itself"}}}
		}
	}
	if holder := part.heldBy(); holder != nil {
		holder.unlink(slices.Index(holder.values.list, any(part.self)))
	}
	return nil
}

// makeRoom drops the value that a new one replaces, if any.
func (f *feature) makeRoom() {
	if f.isSingle && len(f.values.list) > 0 {
		f.unlink(0)
	}
}

func (f *feature) unlink(index int) {
	back := f.oppositeAt(f.values.list[index])
	f.delete(index)
	if back != nil && back != f {
		back.delete(slices.Index(back.values.list, any(f.owner.self)))
	}
}

func (f *feature) removeIf(unwanted func(value any) bool) {
	for i, value := range slices.Backward(f.values.list) {
		if unwanted(value) {
			f.unlink(i)
		}
	}
}

func (f *feature) write(apply, revert func()) {
	if b := f.owner; f.isIdentifier {
		b.model.write(func() { b.reidentify(apply) }, func() { b.reidentify(revert) })
	} else {
		b.model.write(apply, revert)
	}
	f.owner.model.noteWrite(&f.watched)
}

func (f *feature) insert(index int, value any) {
	f.write(func() { f.values.insert(index, value) }, func() { f.values.delete(index) })
	if f.isContainment {
		baseOf(value).holder.insert(0, f)
	}
}

func (f *feature) delete(index int) {
	value := f.values.list[index]
	f.write(func() { f.values.delete(index) }, func() { f.values.insert(index, value) })
	if f.isContainment {
		baseOf(value).holder.delete(0)
	}
}

// One is a feature with at most one value.
type One[T any] struct{ feature }

// NewOne declares a feature that is unset. It may have a default value for as long as it is.
func NewOne[T any](owner Entity, name string, defaultValue ...T) *One[T] {
	f := &One[T]{feature: feature{isSingle: true}}
	for _, value := range defaultValue {
		f.defaultValue = plain(value)
	}
	f.declare(owner, name, Sequence)
	return f
}

// Get returns the value. While there is none it is nil, or invalid if T has no nil.
func (f *One[T]) Get() T { return As[T](f.value()) }

// OrNil returns a pointer to a copy of the value, or nil while there is none.
func (f *One[T]) OrNil() *T { return As[*T](f.value()) }

// Set replaces the value by a T, or by what a *T points to. Nil unsets it.
func (f *One[T]) Set(value any) error {
	return f.change(func() error {
		switch value = plain(value); {
		case value == nil:
			f.makeRoom()
		case !IsKindOf[Entity](value) || f.values.count(value) == 0:
			return f.link(value)
		}
		return nil
	})
}

// Many is a feature with any number of values, none of which is nil.
type Many[T any] struct{ feature }

// NewMany declares a feature that starts empty.
func NewMany[T any](owner Entity, name string, kind Kind) *Many[T] {
	f := new(Many[T])
	f.declare(owner, name, kind)
	return f
}

// Get returns a read-only view of the values.
func (f *Many[T]) Get() *Collection[T] { return (*Collection[T])(f.read()) }

// Add adds a value at the end, unless the feature is unique and holds it already.
func (f *Many[T]) Add(value T) error {
	return f.change(func() error { return f.link(plain(value)) })
}

// Remove removes every occurrence of a value.
func (f *Many[T]) Remove(value T) error {
	return f.change(func() error {
		unwanted, isObject := key(value), IsKindOf[Entity](value)
		f.removeIf(func(held any) bool { return held == unwanted || !isObject && key(held) == unwanted })
		return nil
	})
}

// Set replaces all values. Objects that stay keep their places at the opposite end.
func (f *Many[T]) Set(values []T) error {
	wanted := Of(f.values.kind, values...).raw()
	return f.change(func() error {
		f.removeIf(func(held any) bool { return !IsKindOf[Entity](held) || f.values.count(held) > wanted.count(held) })
		kept := len(f.values.list)
		for _, value := range wanted.list {
			if f.values.count(value) < wanted.count(value) {
				if err := f.link(value); err != nil {
					return err
				}
			}
		}
		if unsorted := slices.Clone(f.values.list); kept > 0 {
			f.write(func() { copy(f.values.list, wanted.list) }, func() { copy(f.values.list, unsorted) })
		}
		return nil
	})
}
