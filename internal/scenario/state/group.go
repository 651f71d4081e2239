package state

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mutate/graph"
)

// A symmetry is an automorphism of the static part of a model.
type symmetry struct {
	to      []model.Object // by lasting object
	sources []int32        // by part: the one that takes its place
}

// A groupFinder lists symmetries. It gives each of some like objects in turn a colour of its own, until all
// colours differ. Each symmetry leads from the first such order of the objects to another.
type groupFinder struct {
	*Store
	lasting, first []model.Object
	static         []part
	orders         int
	group          []symmetry
}

// findGroup returns all symmetries, the identity first, or nil if they are many. It goes on from a
// colouring of the lasting objects.
func (s *Store) findGroup(lasting []model.Object, static []part) []symmetry {
	f := &groupFinder{Store: s, lasting: lasting, static: static}
	if !f.descend(0) {
		return nil
	}
	return f.group
}

func (f *groupFinder) descend(depth uint64) (complete bool) {
	const mostOrders, mostDepth, mostWork = 128, 6, 20_000_000
	var like []uint64
	for i, packed := range f.sorted {
		if f.tie(i) || like == nil && f.tie(i+1) {
			like = append(like, packed&nodeMask)
		} else if like != nil {
			break
		}
	}
	if like == nil {
		f.orders++
		f.admit()
	}
	if f.orders > mostOrders || len(like) > mostOrders || depth > mostDepth || f.Work > mostWork {
		return false
	}
	colours := slices.Clone(f.colours)
	for _, node := range like {
		copy(f.colours, colours)
		f.colours[node] = graph.Mix(depth, guessLabel)
		if f.refine(unlimited); !f.descend(depth + 1) {
			return false
		}
	}
	return true
}

// admit adds the map from the first order to the present one, if it is a symmetry.
func (f *groupFinder) admit() {
	order := make([]model.Object, len(f.sorted))
	for i, packed := range f.sorted {
		order[i] = f.lasting[packed&nodeMask]
	}
	if f.first == nil {
		f.first = order
	}
	g, m := symmetry{make([]model.Object, f.base.End()), make([]int32, len(f.parts))}, f.base
	for i, o := range f.first {
		if g.to[o] = order[i]; m.Class(o) != m.Class(order[i]) {
			return
		}
	}
	if slices.ContainsFunc(f.pinned, func(o model.Object) bool { return g.to[o] != o }) {
		return
	}
	for _, p := range f.static {
		image := slices.Clone(f.under(m, g.to, func() { f.putPart(m, p) }))
		if !bytes.Equal(image, f.under(m, nil, func() { f.putPart(m, part{g.to[p.owner], p.features}) })) {
			return
		}
	}
	for i, p := range f.parts {
		g.sources[f.partOf[g.to[p.owner]]] = int32(i)
	}
	f.group = append(f.group, g)
}

// under returns a piece with the lasting objects renamed, or as they are for nil.
func (s *Store) under(m *model.Model, to []model.Object, put func()) []byte {
	s.start(m)
	s.renaming = to
	put()
	s.renaming = nil
	return s.finish(0)
}

// An orbit is a piece under each symmetry.
type orbit struct {
	images [][]byte
	hashes []uint64 // of each image, with its place
	piece  []byte   // as it is, without its length
}

// orbits remember those of the pieces, so that a symmetry costs a state next to nothing.
type orbits struct {
	known   []map[string]*orbit // by part, and then for the marks
	held    int                 // bytes in them
	present []*orbit            // of the last state, likewise
	sums    []uint64            // by symmetry: of their hashes
	sheets  [2][]byte
}

// least returns the same one of the images of a state, whichever it is given. The state is not tangled.
func (s *Store) least(m *model.Model, marks []model.Object, key []byte) []byte {
	const mostHeld = 1 << 21
	if s.known == nil || s.held > mostHeld {
		s.orbits = orbits{known: make([]map[string]*orbit, len(s.parts)+1), present: make([]*orbit, len(s.parts)+1), sums: make([]uint64, len(s.group))}
	}
	s.sheets[0] = append(s.sheets[0][:0], key...)
	_, head := pieceAt(key, 0)
	for i, at := 0, head; i < len(s.present); i++ {
		piece, end := pieceAt(s.sheets[0], at)
		if at = end; s.present[i] == nil || !bytes.Equal(s.present[i].piece, piece) {
			s.exchange(i, s.orbit(m, marks, i, piece))
		}
	}
	s.Work += len(key) + 4*len(s.group)
	var best []byte
	lowest := slices.Min(s.sums)
	for g, sum := range s.sums {
		if sum != lowest {
			continue
		}
		image := s.sheets[1][:0]
		image = append(image, s.sheets[0][:head]...)
		for _, source := range s.group[g].sources {
			image = append(image, s.present[source].images[g]...)
		}
		image = append(image, s.present[len(s.parts)].images[g]...)
		if s.sheets[1] = image; best == nil || bytes.Compare(image, best) < 0 {
			best, s.sheets[0], s.sheets[1] = image, image, s.sheets[0]
		}
	}
	return best
}

func (o *orbits) exchange(at int, next *orbit) {
	for g, hash := range next.hashes {
		o.sums[g] += hash
	}
	if old := o.present[at]; old != nil {
		for g, hash := range old.hashes {
			o.sums[g] -= hash
		}
	}
	o.present[at] = next
}

func (s *Store) orbit(m *model.Model, marks []model.Object, at int, piece []byte) *orbit {
	if o := s.known[at][string(piece)]; o != nil {
		return o
	}
	work := s.Work // which must not depend on what is remembered
	defer func() { s.Work = work }()
	const overhead = 40
	o := &orbit{piece: slices.Clone(piece), images: make([][]byte, len(s.group)), hashes: make([]uint64, len(s.group))}
	all := make([]byte, 0, len(s.group)*(len(piece)+1))
	for i, g := range s.group {
		place, put := model.None, func() { s.putMarks(m, marks) }
		if at < len(s.parts) {
			place, put = g.to[s.parts[at].owner], func() { s.putPart(m, s.parts[at]) }
		}
		image := s.under(m, g.to, put)
		all = append(all, image...)
		o.images[i], o.hashes[i] = all[len(all)-len(image):], graph.Mix(xxhash.Sum64(image), uint64(place))&s.hashMask
	}
	if s.known[at] == nil {
		s.known[at] = map[string]*orbit{}
	}
	s.known[at][string(piece)], s.held = o, s.held+len(all)+overhead*len(s.group)
	return o
}
