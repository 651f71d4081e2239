package ocl

import (
	"fmt"
	"iter"
	"slices"
)

// A Kind is a kind of collection.
type Kind int

// The kinds of collections.
const (
	Set Kind = iota
	OrderedSet
	Bag
	Sequence
)

func (k Kind) isOrdered() bool { return k == OrderedSet || k == Sequence }
func (k Kind) isUnique() bool  { return k == Set || k == OrderedSet }

func kindOf(ordered, unique bool) Kind {
	switch {
	case ordered && unique:
		return OrderedSet
	case ordered:
		return Sequence
	case unique:
		return Set
	}
	return Bag
}

// items are plain values, which are searched by OCL's equality.
type items struct {
	kind   Kind
	list   []any
	counts map[any]int // by key; made when a long list is first searched
}

func itemsOf(kind Kind, lists ...[]any) *items {
	c := &items{kind: kind}
	for _, value := range slices.Concat(lists...) {
		c.add(value)
	}
	return c
}

func (c *items) String() string { return fmt.Sprint(c.list) }

func (c *items) count(value any) (n int) {
	const short = 8
	wanted := key(value)
	if len(c.list) <= short {
		for _, item := range c.list {
			if key(item) == wanted {
				n++
			}
		}
		return n
	}
	if c.counts == nil {
		c.counts = map[any]int{}
		for _, item := range c.list {
			c.counts[key(item)]++
		}
	}
	return c.counts[wanted]
}

// add appends a value if the kind allows it, and reports whether it did.
func (c *items) add(value any) bool {
	if c.kind.isUnique() && c.count(value) > 0 {
		return false
	}
	c.insert(len(c.list), plain(value))
	return true
}

func (c *items) insert(index int, value any) {
	if c.list = slices.Insert(c.list, index, value); c.counts != nil {
		c.counts[key(value)]++
	}
}

func (c *items) delete(index int) {
	if k := key(c.list[index]); c.counts[k] > 1 {
		c.counts[k]--
	} else {
		delete(c.counts, k)
	}
	c.list = slices.Delete(c.list, index, index+1)
}

// A Collection is a read-only Set, OrderedSet, Bag or Sequence. One that a getter returns is a view,
// which follows later changes.
type Collection[T any] items

type collection interface{ raw() *items }

func (c *Collection[T]) raw() *items { return (*items)(c) }

// Of makes a collection.
func Of[T any](kind Kind, values ...T) *Collection[T] {
	c := &items{kind: kind}
	for _, value := range values {
		c.add(value)
	}
	return (*Collection[T])(c)
}

// Len returns the number of values.
func (c *Collection[T]) Len() int { return len(c.list) }

// Contains reports whether the collection holds a value that OCL finds equal to the given one.
func (c *Collection[T]) Contains(value any) bool { return c.raw().count(value) > 0 }

// ContainsAll reports whether the collection holds every value of another.
func (c *Collection[T]) ContainsAll(other collection) bool {
	return !slices.ContainsFunc(other.raw().list, func(value any) bool { return !c.Contains(value) })
}

// Values yields the values in order. Range over Slice instead if the loop changes the feature.
func (c *Collection[T]) Values() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, value := range c.list {
			if !yield(As[T](value)) {
				return
			}
		}
	}
}

// Slice returns a copy of the values.
func (c *Collection[T]) Slice() []T { return slices.Collect(c.Values()) }

// All reports whether a condition is true of every value.
func (c *Collection[T]) All(condition func(T) bool) bool {
	return !c.Any(func(value T) bool { return !condition(value) })
}

// Any reports whether a condition is true of some value.
func (c *Collection[T]) Any(condition func(T) bool) bool {
	return slices.ContainsFunc(c.list, func(value any) bool { return condition(As[T](value)) })
}

func (c *Collection[T]) String() string { return c.raw().String() }
