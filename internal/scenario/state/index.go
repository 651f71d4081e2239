package state

import "github.com/modelsmith-dev/modelsmith/internal/scenario/explore"

// An Index finds ids by a hash of what they stand for. Ids count from 0 in the order of Add.
type Index struct {
	slots []uint64 // half of a hash above id+1, or 0; open addressing
	size  int32
}

// Find returns the first id with that hash that the test accepts, or -1.
func (x *Index) Find(hash uint64, same func(id int32) bool) int32 {
	if x.slots == nil {
		return -1
	}
	mask := uint64(len(x.slots) - 1)
	for at := hash >> 32 & mask; x.slots[at] != 0; at = (at + 1) & mask {
		if slot := x.slots[at]; slot>>32 == hash>>32 && same(int32(slot)-1) {
			return int32(slot) - 1
		}
	}
	return -1
}

// Add returns the next id, and files it under the hash.
func (x *Index) Add(hash uint64) int32 {
	if 2*int(x.size) >= len(x.slots) {
		old := x.slots
		x.slots = make([]uint64, max(64, 2*len(old)))
		for _, slot := range old {
			if slot != 0 {
				x.place(slot)
			}
		}
	}
	x.size++
	x.place(hash>>32<<32 | uint64(x.size))
	return x.size - 1
}

func (x *Index) place(slot uint64) {
	mask := uint64(len(x.slots) - 1)
	at := slot >> 32 & mask
	for x.slots[at] != 0 {
		at = (at + 1) & mask
	}
	x.slots[at] = slot
}

// Len returns the number of ids.
func (x *Index) Len() int { return int(x.size) }

// Bytes returns the memory that it holds.
func (x *Index) Bytes() int { return 8 * len(x.slots) }

// A shelf keeps byte strings by number, in pages, so that growing copies none of them.
type shelf struct {
	pages [][]byte
	spans []span
	bytes int
}

type span struct{ page, start, end int32 }

func (s *shelf) add(text []byte) {
	const smallestPage, largestPage, spanBytes = 1 << 10, 1 << 20, 12
	last := len(s.pages) - 1
	if last < 0 || len(s.pages[last])+len(text) > cap(s.pages[last]) {
		s.pages, last = append(s.pages, make([]byte, 0, max(len(text), min(smallestPage+s.bytes, largestPage)))), last+1
	}
	start := len(s.pages[last])
	s.pages[last], s.bytes = append(s.pages[last], text...), s.bytes+len(text)+spanBytes
	s.spans = explore.Append(s.spans, span{int32(last), int32(start), int32(start + len(text))})
}

func (s *shelf) get(id int32) []byte {
	at := s.spans[id]
	return s.pages[at.page][at.start:at.end]
}
