// Package concrete relates a metamodel to its drawings: the references that are annotated as spatial
// relations, the constraints that those induce, the legend of shapes, and the objects that a drawing shows.
package concrete

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// Spatial has the relations in which each target of a reference lies to its owner.
type Spatial map[*meta.Feature]layout.Set

// SpatialOf reads the annotations of a metamodel. A relation is a key of meta.LayoutSource, or a source itself.
func SpatialOf(mm *meta.Metamodel) (Spatial, error) {
	var errs diag.List
	s, names := Spatial{}, layout.Names()
	for _, f := range mm.Features {
		for _, a := range f.Annotations {
			name := a.Source
			if name == meta.LayoutSource {
				name = a.Key
			}
			switch r := slices.Index(names, name); {
			case r < 0 && a.Source == meta.LayoutSource:
				errs.Add(a.Pos, "layout/unknown-relation", "there is no spatial relation %q%s", name, diag.Suggest(name, names)).Notes =
					[]diag.Note{{Message: "the relations are " + strings.Join(names, ", ")}}
			case r >= 0 && (f.Target == nil || f.Derived):
				errs.Add(a.Pos, "layout/not-a-reference", "%v cannot be annotated %s: only a reference that is not derived can", f, name)
			case r >= 0:
				s[f] |= layout.SetOf(layout.Relation(r))
			}
		}
	}
	return s, errs.Err()
}

// Has reports whether a reference or its opposite is annotated.
func (s Spatial) Has(f *meta.Feature) bool { return s[f]|s[f.Opposite] != 0 }

// of returns what a reference demands, with what follows from its opposite.
func (s Spatial) of(f *meta.Feature) layout.Set { return s[f] | s[f.Opposite].Reversed() }

// references returns the annotated associations by their forward ends, in order.
func (s Spatial) references() (all []*meta.Feature) {
	for f := range s {
		all = append(all, f.Forward())
	}
	slices.SortFunc(all, func(a, b *meta.Feature) int { return a.ID - b.ID })
	return slices.Compact(all)
}

// A Figure is an object with a place. One with no Class or no Box shows no link.
type Figure struct {
	Class *meta.Class
	Box   layout.Rect
}

// A Link joins two figures, by their indices.
type Link struct {
	From    int
	Feature *meta.Feature
	To      int
}

// Forward returns the one spelling of a link that may be given at either end.
func (l Link) Forward() Link {
	if f := l.Feature; f.Forward() != f || f.Opposite == f && l.To < l.From {
		return Link{l.To, f.Opposite, l.From}
	}
	return l
}

func fits(f *meta.Feature, from, to *meta.Class) bool {
	return f.Target != nil && !f.Derived && from.Is(f.Owner) && to.Is(f.Target)
}

// eachPair visits the ordered pairs of figures of which one lies in some relation to the other.
func eachPair(figures []Figure, visit func(a, b int, there, back layout.Set)) {
	shows := func(f Figure) bool { return f.Class != nil && f.Box.W > 0 && f.Box.H > 0 }
	for a, first := range figures {
		for b := a + 1; b < len(figures) && shows(first); b++ {
			if there, back := layout.Between(first.Box, figures[b].Box), layout.Between(figures[b].Box, first.Box); there|back != 0 && shows(figures[b]) {
				visit(a, b, there, back)
				visit(b, a, back, there)
			}
		}
	}
}

// Shown returns the forward links that the places of some figures show. Of nested boxes that could
// each hold a figure, only the innermost does. It refuses figures that lie in a heap.
func (s Spatial) Shown(figures []Figure) (links []Link, err error) {
	const mostLinks, mostHolders = 25 * MaxShapes, 32
	references := s.references()
	if len(references) == 0 {
		return nil, nil
	}
	holders := make([][]Link, len(figures)) // by the figure that is held, from its holders
	eachPair(figures, func(a, b int, there, back layout.Set) {
		for _, f := range references {
			switch l := (Link{a, f, b}); {
			case len(links) > mostLinks || max(len(holders[a]), len(holders[b])) > mostHolders:
				err = diag.New(diag.Pos{}, "limit/unsupported", "the shapes lie in a heap: one is in over %d others, or their places show over %d links", mostHolders, mostLinks)
				references = nil
			case !fits(f, figures[a].Class, figures[b].Class) || s[f]&^there|s[f.Opposite]&^back != 0 || l != l.Forward():
			case s[f].Has(layout.Contains):
				holders[b] = addInnermost(figures, holders[b], l)
			case s[f.Opposite].Has(layout.Contains):
				holders[a] = addInnermost(figures, holders[a], Link{b, f.Opposite, a})
			default:
				links = append(links, l)
			}
		}
	})
	for _, l := range slices.Concat(holders...) {
		links = append(links, l.Forward())
	}
	return links, err
}

func addInnermost(figures []Figure, holders []Link, l Link) []Link {
	hides := func(inner, outer Link) bool {
		rival := inner.Feature == outer.Feature || inner.Feature.Containment && outer.Feature.Containment
		return rival && inner.From != outer.From && layout.Between(figures[outer.From].Box, figures[inner.From].Box).Has(layout.Contains)
	}
	if slices.ContainsFunc(holders, func(other Link) bool { return hides(other, l) }) {
		return holders
	}
	return append(slices.DeleteFunc(holders, func(other Link) bool { return hides(l, other) }), l)
}
