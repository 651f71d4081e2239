package ocl

import (
	"iter"
	"slices"
)

// ForAll is false if the body is false of any value, even if it is null or invalid of others.
func ForAll[T any, B bool | *bool](c *Collection[T], body func(T) B) B {
	return quantify(c.Values(), body, false)
}

// Exists is true if the body is true of any value, even if it is null or invalid of others.
func Exists[T any, B bool | *bool](c *Collection[T], body func(T) B) B {
	return quantify(c.Values(), body, true)
}

func quantify[T any, B bool | *bool](values iter.Seq[T], body func(T) B, deciding bool) B {
	result, allValid := any(!deciding), true
	for value := range values {
		switch outcome, valid := attempt(func() B { return body(value) }); {
		case !valid:
			allValid = false
		case plain(outcome) == nil:
			result = nil
		case plain(outcome) == deciding:
			return outcome
		}
	}
	require(allValid, "an operand is invalid")
	return As[B](result)
}

// Select returns the values of which the body is true.
func Select[T any](c *Collection[T], body func(T) bool) *Collection[T] {
	kept := slices.DeleteFunc(slices.Clone(c.list), func(value any) bool { return !body(As[T](value)) })
	return &Collection[T]{kind: c.kind, list: kept}
}

// Collect returns the values of the body, as a Sequence if the collection has an order and else as a Bag.
func Collect[T, R any](c *Collection[T], body func(T) R) *Collection[R] {
	results := &items{kind: kindOf(c.kind.isOrdered(), false)}
	for value := range c.Values() {
		results.add(body(value))
	}
	return (*Collection[R])(results)
}

// IsUnique reports whether the body has a different result for each value.
func IsUnique[T, R any](c *Collection[T], body func(T) R) bool {
	return Convert(Set, Collect(c, body)).Len() == c.Len()
}

// Closure returns the values and all that the body leads to from them, each before its successors.
func Closure[T, R any](c *Collection[T], body func(T) R) *Collection[T] {
	reached := &items{kind: kindOf(c.kind.isOrdered(), true)}
	for pending := Reverse(c).Slice(); len(pending) > 0; {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; reached.add(next) {
			pending = append(pending, Reverse(successors(Of(Sequence, next), body)).Slice()...)
		}
	}
	return (*Collection[T])(reached)
}

// ClosureBeyond is like Closure, but holds a value only if the body leads to it.
func ClosureBeyond[T, R any](c *Collection[T], body func(T) R) *Collection[T] {
	return Closure(successors(c, body), body)
}

func successors[T, R any](c *Collection[T], body func(T) R) *Collection[T] {
	return (*Collection[T])(Select(Flatten[any](Collect(c, body)), func(value any) bool { return value != nil }))
}

// SortedBy orders values by the results of the body. Values with equal results keep their order.
func SortedBy[T, R any](c *Collection[T], body func(T) R) *Collection[T] {
	var pairs [][2]any
	for value := range c.Values() {
		pairs = append(pairs, [2]any{Defined(body(value)), value})
	}
	slices.SortStableFunc(pairs, func(a, b [2]any) int { return Compare(a[0], b[0]) })
	sorted := &items{kind: kindOf(true, c.kind.isUnique())}
	for _, pair := range pairs {
		sorted.add(pair[1])
	}
	return (*Collection[T])(sorted)
}

// Iterate folds the values into one.
func Iterate[T, R any](c *Collection[T], accumulator R, body func(T, R) R) R {
	for value := range c.Values() {
		accumulator = body(value, accumulator)
	}
	return accumulator
}
