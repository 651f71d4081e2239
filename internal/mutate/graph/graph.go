// Package graph decides exactly whether two models are the same graph.
//
// They are if their objects can be paired so that classes, attribute values and links agree. Order
// counts in ordered features and in containments, and not among roots. An unset attribute equals its
// default, and derived features are left out. Hashes only prove differences and guide the pairing.
package graph

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A Graph is a copy of all that counts in some models. The zero Graph is empty.
type Graph struct {
	// AsDeclared makes order count in a containment only if it is declared ordered.
	AsDeclared bool

	labels []byte // of each node in turn: its class and attribute values
	ends   []int  // of each node's label
	links  []link
	hashes []uint64 // of each node's label
	hash   uint64   // the same for graphs that are equal

	nodes   []int32 // by object, while a model is added
	scratch []meta.Cell
}

// A link's label is its feature and, where order counts, its place in the list.
type link struct {
	from, to int32
	label    uint64
}

// Reset empties the graph and keeps its memory.
func (g *Graph) Reset() {
	g.labels, g.ends, g.links, g.hashes, g.hash = g.labels[:0], g.ends[:0], g.links[:0], g.hashes[:0], 0
}

// Add copies a model into the graph. Objects pair only with those of the same part.
func (g *Graph) Add(m *model.Model, part int) {
	g.nodes = slices.Grow(g.nodes[:0], int(m.End()))[:m.End()]
	next, firstLink := int32(len(g.ends)), len(g.links)
	for o := range m.Objects() {
		g.nodes[o] = next
		next++
	}
	for o := range m.Objects() {
		start := len(g.labels)
		g.number(uint64(part))
		g.number(uint64(m.ClassID(o)))
		for _, f := range m.Class(o).Features {
			switch {
			case f.Derived || f.IsContainer():
			case f.Target != nil:
				g.addLinks(m, o, f)
			default:
				g.addValues(m, o, f)
			}
		}
		hash := xxhash.Sum64(g.labels[start:])
		g.ends, g.hashes, g.hash = append(g.ends, len(g.labels)), append(g.hashes, hash), g.hash+hash
	}
	for _, l := range g.links[firstLink:] {
		g.hash += Mix(Mix(g.hashes[l.from], l.label), g.hashes[l.to])
	}
}

func (g *Graph) number(n uint64) { g.labels = binary.AppendUvarint(g.labels, n) }

func (g *Graph) addLinks(m *model.Model, o model.Object, f *meta.Feature) {
	for i, target := range m.Values(o, f) {
		label := uint64(f.ID) << 32
		if f.Ordered || f.Containment && !g.AsDeclared {
			label += uint64(i)
		}
		g.links = append(g.links, link{g.nodes[o], g.nodes[target], label})
	}
}

func (g *Graph) addValues(m *model.Model, o model.Object, f *meta.Feature) {
	values, kind := g.scratch[:0], f.Data.Kind
	values = append(values, m.Values(o, f)...)
	if len(values) == 0 && f.HasDefault && !f.Many() {
		values = append(values, f.Default)
	}
	for i, v := range values {
		if kind == meta.Real && math.IsNaN(v.Real()) {
			values[i] = meta.RealCell(math.NaN())
		}
	}
	switch {
	case f.Ordered || len(values) < 2:
	case kind.IsText():
		slices.SortFunc(values, func(a, b meta.Cell) int { return strings.Compare(m.Text(a), m.Text(b)) })
	default:
		slices.Sort(values)
	}
	g.number(uint64(len(values)))
	for _, v := range values {
		if kind.IsText() {
			g.number(uint64(len(m.Text(v))))
			g.labels = append(g.labels, m.Text(v)...)
		} else {
			g.number(uint64(v))
		}
	}
	g.scratch = values
}

func (g *Graph) label(node int32) []byte {
	if node == 0 {
		return g.labels[:g.ends[0]]
	}
	return g.labels[g.ends[node-1]:g.ends[node]]
}

// Equal reports whether two graphs of one metamodel are the same. It changes neither.
func Equal(a, b *Graph) bool {
	switch {
	case a.hash != b.hash || len(a.ends) != len(b.ends) || len(a.links) != len(b.links):
		return false
	case bytes.Equal(a.labels, b.labels) && slices.Equal(a.links, b.links):
		return true // the objects were made in the same order
	}
	return isomorphic(a, b)
}

// Mix hashes two numbers, in order.
func Mix(a, b uint64) uint64 {
	x := (a^a>>31)*0x9e3779b97f4a7c15 + b + 1
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
