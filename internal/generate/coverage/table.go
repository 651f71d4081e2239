package coverage

import "math/bits"

// A table numbers distinct hashes in order of arrival. It is several times faster than a map,
// because its keys are already random.
type table struct {
	places []int32 // 1 + an index into keys; 0 is free
	keys   []uint64
}

func (t *table) reset(expected int) {
	t.keys = t.keys[:0]
	t.resize(1 << bits.Len(uint(2*expected)))
}

func (t *table) resize(n int) {
	t.places = append(t.places[:0], make([]int32, n)...)
	for i, key := range t.keys {
		t.places[t.find(key)] = int32(i + 1)
	}
}

func (t *table) find(key uint64) int {
	mask := len(t.places) - 1
	at := int(key>>24) & mask
	for t.places[at] != 0 && t.keys[t.places[at]-1] != key {
		at = (at + 1) & mask
	}
	return at
}

func (t *table) insert(key uint64) (index int32, isNew bool) {
	if 2*len(t.keys) >= len(t.places) {
		t.resize(max(4*len(t.places), 64))
	}
	at := t.find(key)
	if isNew = t.places[at] == 0; isNew {
		t.keys = append(t.keys, key)
		t.places[at] = int32(len(t.keys))
	}
	return t.places[at] - 1, isNew
}
