package atl

import (
	"iter"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// appended is append for lists that may get very long, which it would copy too often.
func appended[T any](list []T, more ...T) []T {
	if len(list)+len(more) > cap(list) {
		list = model.Reserved(list, 2)
	}
	return append(list, more...)
}

// chains holds things by their hashes, in two flat lists.
type chains[T any] struct {
	last    []int32 // by bucket: 1 + the index of an entry
	entries []chained[T]
}

type chained[T any] struct {
	thing   T
	hash    uint32
	earlier int32 // in the same bucket
}

func (c *chains[T]) reset() { c.last, c.entries = c.last[:0], c.entries[:0] }

func (c *chains[T]) add(hash uint64, thing T) {
	c.entries = appended(c.entries, chained[T]{thing: thing, hash: uint32(hash)})
	first := len(c.entries) - 1
	if len(c.entries) > len(c.last) {
		c.last, first = cleared(c.last, max(16, 4*len(c.last))), 0
	}
	for i := first; i < len(c.entries); i++ {
		bucket := &c.last[int(c.entries[i].hash)&(len(c.last)-1)]
		c.entries[i].earlier, *bucket = *bucket, int32(i+1)
	}
}

// with yields the things that may have a hash, the latest first.
func (c *chains[T]) with(hash uint64) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if len(c.last) == 0 {
			return
		}
		for i := c.last[int(uint32(hash))&(len(c.last)-1)]; i > 0; i = c.entries[i-1].earlier {
			if e := &c.entries[i-1]; e.hash == uint32(hash) && !yield(&e.thing) {
				return
			}
		}
	}
}

// A table maps an owner, such as a helper, and a key to a value. Keys and values must be kept.
type table struct{ chains[entry] }

type entry struct {
	owner      any
	key, value value
}

func (t *table) get(owner any, key value) (value, bool) {
	for e := range t.with(eval.Hash(key)) {
		if e.owner == owner && same(e.key, key) {
			return e.value, true
		}
	}
	return value{}, false
}

func (t *table) put(owner any, key, v value) { t.add(eval.Hash(key), entry{owner, key, v}) }
