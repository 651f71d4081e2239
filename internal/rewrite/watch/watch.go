// Package watch remembers who has read what, so that an edit concerns only its readers.
package watch

import "github.com/modelsmith-dev/modelsmith/internal/model"

// A Reader is some piece of work, which its user numbers, on one object.
type Reader struct {
	Work   int32
	Object model.Object
}

// A Table links readers with places, which are small numbers. Every operation takes time in
// proportion to the links that it makes or cuts. The zero Table is empty.
type Table struct {
	heads   []int32 // by place
	links   []link  // the first is unused, so that 0 is no link
	free    int32
	readers map[Reader]int32
}

// A link is in the list of its place, and in that of its reader.
type link struct {
	reader                     Reader
	place, prev, next, sibling int32
}

// Empty reports whether nobody is watching.
func (t *Table) Empty() bool { return len(t.readers) == 0 }

// Watch makes places all that a reader depends on.
func (t *Table) Watch(r Reader, places []int) {
	if t.readers == nil {
		t.readers, t.links = map[Reader]int32{}, make([]link, 1)
	}
	t.Drop(r)
	var last int32
	for _, place := range places {
		if place >= len(t.heads) {
			t.heads = append(t.heads, make([]int32, place+1-len(t.heads))...)
		}
		head := t.heads[place]
		if head != 0 && t.links[head].reader == r {
			continue
		}
		at := t.allocate()
		t.links[at] = link{reader: r, place: int32(place), next: head, sibling: last}
		t.links[head].prev, t.heads[place], last = at, at, at
	}
	if last != 0 {
		t.readers[r] = last
	}
}

func (t *Table) allocate() int32 {
	if at := t.free; at != 0 {
		t.free = t.links[at].next
		return at
	}
	t.links = append(t.links, link{})
	return int32(len(t.links) - 1)
}

// Drop forgets a reader.
func (t *Table) Drop(r Reader) {
	at := t.readers[r]
	if at != 0 {
		delete(t.readers, r)
	}
	for at != 0 {
		l := t.links[at]
		if t.links[l.next].prev = l.prev; l.prev == 0 {
			t.heads[l.place] = l.next
		} else {
			t.links[l.prev].next = l.next
		}
		t.links[at].next, t.free, at = t.free, at, l.sibling
	}
}

// Wake forgets the readers of a place, and tells each to a function.
func (t *Table) Wake(place int, wake func(Reader)) {
	for place < len(t.heads) && t.heads[place] != 0 {
		r := t.links[t.heads[place]].reader
		t.Drop(r)
		wake(r)
	}
}
