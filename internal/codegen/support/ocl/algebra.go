package ocl

import "slices"

// The operations on collections change none of their arguments, and count positions from 1.

// AsSet returns the Set of one value, which is empty if that is nil.
func AsSet[T any](value T) *Collection[T] {
	if plain(value) == nil {
		return Of[T](Set)
	}
	return Of(Set, value)
}

// Range returns the Sequence of the integers from first to last.
func Range(first, last int64) *Collection[int64] {
	const longest = 10_000_000
	if float64(last)-float64(first) > longest {
		panic("ocl: a range has more than ten million elements")
	}
	c := &items{kind: Sequence}
	for i := int64(0); first <= last && i <= last-first; i++ {
		c.add(first + i)
	}
	return (*Collection[int64])(c)
}

// Convert copies a collection into one of a kind. Nil has no elements.
func Convert[T any](kind Kind, c *Collection[T]) *Collection[T] {
	if c == nil {
		return Of[T](kind)
	}
	return (*Collection[T])(itemsOf(kind, c.list))
}

// Copy copies a collection, which may be a view of a feature.
func Copy[T any](c *Collection[T]) *Collection[T] {
	if c == nil {
		return nil
	}
	return Convert(c.kind, c)
}

// Union returns the values of a, then those of b, as a collection of a kind.
func Union[T any](kind Kind, a, b *Collection[T]) *Collection[T] {
	return (*Collection[T])(itemsOf(kind, a.list, b.list))
}

// Merge returns the union of two collections whose kinds only the run can tell.
func Merge[T any](a, b *Collection[T]) *Collection[T] {
	if a.kind == b.kind || a.kind.isUnique() && b.kind.isUnique() {
		return Union(a.kind, a, b)
	}
	return Union(Bag, a, b)
}

// IncludingAll returns the values of a, then those of b, as a collection of the kind of a.
func IncludingAll[T any](a, b *Collection[T]) *Collection[T] { return Union(a.kind, a, b) }

// Intersection returns the values of a that pair off with one of b.
func Intersection[T any](a *Collection[T], b collection) *Collection[T] {
	common := &items{kind: kindOf(false, a.kind.isUnique() || b.raw().kind.isUnique())}
	for _, value := range a.list {
		if common.count(value) < Count(b, value) {
			common.add(value)
		}
	}
	return (*Collection[T])(common)
}

// SymmetricDifference returns the values that only one of two sets holds.
func SymmetricDifference[T any](a, b *Collection[T]) *Collection[T] {
	return Select(Union(Set, a, b), func(value T) bool { return a.Contains(value) != b.Contains(value) })
}

// Product returns the Set of all pairs, as tuples.
func Product(a, b collection) *Collection[*Entries] {
	pairs := &items{kind: Set}
	for _, first := range a.raw().list {
		for _, second := range b.raw().list {
			pairs.add(Table("first", first, "second", second))
		}
	}
	return (*Collection[*Entries])(pairs)
}

// Flatten replaces each collection among the values by its own values, at any depth.
func Flatten[T any](c collection) *Collection[T] {
	return (*Collection[T])(itemsOf(c.raw().kind, leaves(nil, c.raw())))
}

func leaves(found []any, value any) []any {
	c, ok := value.(*items)
	if !ok {
		return append(found, value)
	}
	for _, item := range c.list {
		found = leaves(found, item)
	}
	return found
}

// Count returns how often a value occurs.
func Count(c collection, value any) int { return c.raw().count(value) }

// Max returns the greatest value.
func Max[T any](c *Collection[T]) T { return extreme(c, 1) }

// Min returns the least value.
func Min[T any](c *Collection[T]) T { return extreme(c, -1) }

func extreme[T any](c *Collection[T], sign int) T {
	best := First(c)
	for value := range c.Values() {
		if Compare(value, best)*sign > 0 {
			best = value
		}
	}
	return best
}

// At returns the value at a position.
func At[T any](c *Collection[T], position int) T {
	require(1 <= position && position <= c.Len(), "there is no item at that position")
	return As[T](c.list[position-1])
}

// First returns the first value.
func First[T any](c *Collection[T]) T { return At(c, 1) }

// Last returns the last value.
func Last[T any](c *Collection[T]) T { return At(c, c.Len()) }

// Position returns the first position of a value, and is invalid if there is none.
func Position(c collection, value any) int {
	at := slices.IndexFunc(c.raw().list, func(item any) bool { return Equal(item, value) })
	require(at >= 0, "the collection does not hold the value")
	return at + 1
}

// Reverse returns the values from last to first.
func Reverse[T any](c *Collection[T]) *Collection[T] {
	reversed := Copy(c)
	slices.Reverse(reversed.list)
	return reversed
}

// Slice returns the values from one position to another, both included.
func Slice[T any](c *Collection[T], first, last int) *Collection[T] {
	require(1 <= first && first <= last && last <= c.Len(), "there are no items at those positions")
	return (*Collection[T])(itemsOf(c.kind, c.list[first-1:last]))
}

// AppendAll adds values at the end. An OrderedSet moves those that it holds already.
func AppendAll[T any](c, values *Collection[T]) *Collection[T] { return insert(c, c.Len(), values) }

// PrependAll adds values at the start. An OrderedSet moves those that it holds already.
func PrependAll[T any](c, values *Collection[T]) *Collection[T] { return insert(c, 0, values) }

// InsertAt adds a value so that it has a position.
func InsertAt[T any](c *Collection[T], position int, value T) *Collection[T] {
	require(position >= 1, "there is no such position")
	result := insert(c, position-1, Of(Sequence, value))
	require(position <= result.Len(), "there is no such position")
	return result
}

func insert[T any](c *Collection[T], index int, values *Collection[T]) *Collection[T] {
	rest := Select(c, func(value T) bool { return !c.kind.isUnique() || !values.Contains(value) }).list
	index = min(index, len(rest))
	return (*Collection[T])(itemsOf(c.kind, rest[:index], values.list, rest[index:]))
}
