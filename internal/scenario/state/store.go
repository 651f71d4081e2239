// Package state numbers the states of a running model, so that two get the same number exactly if
// they are isomorphic.
//
// An object is fixed if every isomorphism leaves it in place, as it does one that the static part of the
// model tells from all others. The rest are movable. A state's key lists the slots that can vary, with
// the movable objects in some order, so equal keys prove isomorphism. Where a walk from the fixed objects
// meets them all in one way only, that is the order. Otherwise colour refinement finds one. If colours
// tie, the order is a guess, and isomorphic states may have different keys. They still have
// the same hash, and package graph then decides. So no collision of hashes changes a number.
package state

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mutate/graph"
)

// Roles say what can change in a model.
type Roles interface {
	Varies(*meta.Feature) bool
	Transient(*meta.Class) bool // its instances may be created and deleted
}

// Options say which states to tell apart, although they are isomorphic.
type Options struct {
	Pinned []model.Object // keep their identity
	// Ordered makes the order of objects count, and that of all lists.
	Ordered bool
}

// A Store holds states that arise from one model. A state is the model and some marks, which are
// objects or None. It serves one goroutine.
type Store struct {
	// Work counts the objects and values that it has looked at.
	Work int

	layout
	colouring
	coder
	index      Index
	keys       shelf
	restorable shelf // a state in terms of real objects, where its key is not
	hashMask   uint64

	other  *model.Model // for the exact test
	graphs [2]graph.Graph
}

// NewStore returns an empty store for the states that can follow a model.
func NewStore(initial *model.Model, roles Roles, opts Options) *Store {
	return newStore(initial, roles, opts, ^uint64(0))
}

// newStore lets tests make hashes collide.
func newStore(initial *model.Model, roles Roles, opts Options, hashMask uint64) *Store {
	s := &Store{hashMask: hashMask}
	s.plan(initial, roles, opts)
	return s
}

// Len returns the number of states.
func (s *Store) Len() int { return s.index.Len() }

// Bytes returns the memory that the states take.
func (s *Store) Bytes() int { return s.index.Bytes() + s.keys.bytes + s.restorable.bytes }

// Moves reports whether isomorphic states may differ in which instance of a class plays which part.
func (s *Store) Moves(c *meta.Class) bool {
	return !s.ordered && (slices.ContainsFunc(s.transient, func(t *meta.Class) bool { return t.Is(c) }) ||
		slices.ContainsFunc(s.symmetricClasses, func(t *meta.Class) bool { return t.Is(c) }))
}

// Number returns the number of a state. New states get 0, 1, 2 and so on.
func (s *Store) Number(m *model.Model, marks []model.Object) int32 {
	key, hash, tied := s.key(m, marks)
	hash &= s.hashMask
	id := s.index.Find(hash, func(id int32) bool { return bytes.Equal(key, s.keys.get(id)) })
	if id < 0 && tied {
		id = s.index.Find(hash, func(id int32) bool { return s.isomorphic(m, marks, id) })
	}
	if id >= 0 {
		return id
	}
	if s.keys.add(key); s.symmetric != nil {
		s.restorable.add(s.encode(m, marks, s.varying, s.movables(m, nil)))
	}
	return s.index.Add(hash)
}

// key returns a description of a state. Isomorphic states have the same hash, and the same key unless it is tied.
func (s *Store) key(m *model.Model, marks []model.Object) (key []byte, hash uint64, tied bool) {
	if s.ordered {
		key = s.encode(m, marks, s.keySlots, s.movables(m, nil))
	} else if s.symmetric == nil {
		key = s.encode(m, marks, s.keySlots, nil)
	}
	if key != nil {
		return key, xxhash.Sum64(key), false
	}
	movable := s.movables(m, s.symmetric)
	hash, tied = s.arrange(m, marks, movable)
	return s.encode(m, marks, s.keySlots, movable), hash, tied
}

// Base returns the model from which Restore starts. It is read-only.
func (s *Store) Base() *model.Model { return s.base }

// Stable reports whether Restore may also start from any other state, since no objects come or go.
func (s *Store) Stable() bool { return s.transient == nil }

// Restore edits a copy of Base into the state with that number, and appends its marks.
func (s *Store) Restore(id int32, m *model.Model, marks []model.Object) []model.Object {
	if s.symmetric != nil {
		return s.decode(s.restorable.get(id), m, marks)
	}
	return s.decode(s.keys.get(id), m, marks)
}

func (s *Store) isomorphic(m *model.Model, marks []model.Object, id int32) bool {
	const costOfObject = 100
	if s.other == nil {
		s.other = model.New(m.Meta)
	}
	s.other.CopyFrom(s.base)
	s.Work += costOfObject * m.Size()
	otherMarks := s.Restore(id, s.other, nil)
	s.draw(&s.graphs[0], m, marks)
	s.draw(&s.graphs[1], s.other, otherMarks)
	return len(marks) == len(otherMarks) && graph.Equal(&s.graphs[0], &s.graphs[1])
}

func (s *Store) draw(g *graph.Graph, m *model.Model, marks []model.Object) {
	g.Reset()
	g.AsDeclared = true
	g.Add(m, 0)
	for i, o := range slices.Concat(s.pinned, marks) {
		if m.Exists(o) {
			g.Mark(o, i)
		}
	}
}
