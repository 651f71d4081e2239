package atl

import "github.com/modelsmith-dev/modelsmith/internal/ocl/eval"

// A table maps an owner, such as a helper, and a key to a value. Keys and values must be kept.
type table struct {
	last    map[uint64]int32 // by hash: 1 + the index of an entry
	entries []entry
}

type entry struct {
	owner      any
	key, value value
	earlier    int32 // with the same hash
}

func (t *table) reset() {
	if t.entries = t.entries[:0]; t.last == nil {
		t.last = map[uint64]int32{}
	}
	clear(t.last)
}

func (t *table) get(owner any, key value) (value, bool) {
	if len(t.entries) == 0 {
		return value{}, false
	}
	for i := t.last[eval.Hash(key)]; i > 0; i = t.entries[i-1].earlier {
		if e := &t.entries[i-1]; e.owner == owner && same(e.key, key) {
			return e.value, true
		}
	}
	return value{}, false
}

func (t *table) put(owner any, key, v value) {
	hash := eval.Hash(key)
	t.entries = append(t.entries, entry{owner, key, v, t.last[hash]})
	t.last[hash] = int32(len(t.entries))
}
