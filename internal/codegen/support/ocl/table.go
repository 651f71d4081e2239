package ocl

import (
	"fmt"
	"slices"
)

// Entries are an OCL map, or a tuple, whose keys are the names of its parts. They never change.
type Entries struct {
	keys   items
	values map[any]any // by key
}

// Table makes entries of keys and values in turn. The last value of a key counts.
func Table(keysAndValues ...any) *Entries {
	t := &Entries{values: map[any]any{}}
	for entry := range slices.Chunk(keysAndValues, 2) {
		t.put(entry[0], entry[1])
	}
	return t
}

func (t *Entries) put(k, value any) {
	t.keys.add(k)
	t.values[key(k)] = plain(value)
}

func (t *Entries) pairs() (pairs []any) {
	for _, k := range t.keys.list {
		pairs = append(pairs, &items{kind: Sequence, list: []any{k, t.values[key(k)]}})
	}
	return pairs
}

func (t *Entries) String() string { return fmt.Sprint(t.pairs()) }

// CollectBy makes an entry for each value of a collection.
func CollectBy[T, V, K any](c *Collection[T], valueOf func(T) V, keyOf func(T) K) *Entries {
	t := Table()
	for item := range c.Values() {
		t.put(keyOf(item), valueOf(item))
	}
	return t
}

// LookUp returns the value of a key, and is invalid if there is none.
func LookUp(t *Entries, k any) any {
	value, ok := t.values[key(k)]
	require(ok, "the map does not hold the key")
	return value
}

// Keys returns the Set of the keys.
func Keys(t *Entries) *Collection[any] { return (*Collection[any])(&t.keys) }

// Values returns the Bag of the values.
func Values(t *Entries) *Collection[any] {
	return Collect(Keys(t), func(k any) any { return LookUp(t, k) })
}

// IncludesMap reports whether t has every entry of other.
func IncludesMap(t, other *Entries) bool { return len(ExcludingMap(other, t).values) == 0 }

// ExcludesMap reports whether t has no entry of other.
func ExcludesMap(t, other *Entries) bool {
	return len(ExcludingMap(other, t).values) == len(other.values)
}

// IncludingMap returns the entries of both, where those of other prevail.
func IncludingMap(t, other *Entries) *Entries {
	both := Table()
	for _, from := range []*Entries{t, other} {
		for _, k := range from.keys.list {
			both.put(k, LookUp(from, k))
		}
	}
	return both
}

// ExcludingMap returns the entries of t that other lacks.
func ExcludingMap(t, other *Entries) *Entries {
	rest := Table()
	for _, k := range t.keys.list {
		if theirs, ok := other.values[key(k)]; !ok || !Equal(theirs, LookUp(t, k)) {
			rest.put(k, LookUp(t, k))
		}
	}
	return rest
}
