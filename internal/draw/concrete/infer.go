package concrete

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// An Inference is what example drawings say of the references that have no annotation yet.
type Inference struct {
	Found []Finding // in the order of the metamodel
	Open  []Doubt
}

// A Finding is the relations that all examples of a reference show.
type Finding struct {
	Feature   *meta.Feature
	Relations layout.Set
	Examples  int
	Reason    string // why the relations belong to this reference
}

// A Doubt is a relation that several references could stand for.
type Doubt struct {
	Relation   layout.Relation
	Candidates []*meta.Feature
}

// A sighting is two figures of a drawing that lie in a relation other than alignment.
type sighting struct {
	drawing    *Drawing
	from, to   int
	relation   layout.Relation
	all        layout.Set
	candidates []*meta.Feature
}

const alignments = 1<<layout.AlignedVertically | 1<<layout.AlignedHorizontally

type inferrer struct {
	Inference
	spatial   Spatial // with what has been found
	drawn     map[*meta.Feature]int
	sightings []sighting
}

// Infer finds the spatial relation of references. An edge that is drawn between two shapes ties their
// relation to its reference. Without one, a relation goes to the reference whose name tells its side,
// or to the only one that fits.
func (s *Syntax) Infer(drawings []*Drawing) Inference {
	in := &inferrer{spatial: Spatial{}, drawn: map[*meta.Feature]int{}}
	maps.Copy(in.spatial, s.Spatial)
	for _, d := range drawings {
		eachPair(d.figures, func(a, b int, there, _ layout.Set) {
			for r := range (there &^ alignments).All() {
				in.sightings = append(in.sightings, sighting{d, a, b, r, there, between(d.figures, a, b)})
			}
		})
	}
	in.fromEdges(s.Meta, drawings)
	in.choose("its name", func(seen sighting, f *meta.Feature) bool { return namesSide(f.Name, seen.relation) })
	in.choose("the only composition that fits", func(seen sighting, f *meta.Feature) bool { return f.Containment && seen.relation == layout.Contains })
	in.choose("the only reference that fits", func(seen sighting, f *meta.Feature) bool { return in.seenOnlyAs(f, seen.relation) })
	for _, seen := range in.unexplained() {
		doubt := Doubt{seen.relation, in.free(seen)}
		if len(doubt.Candidates) > 0 && !slices.ContainsFunc(in.Open, func(d Doubt) bool {
			return d.Relation == doubt.Relation && slices.Equal(d.Candidates, doubt.Candidates)
		}) {
			in.Open = append(in.Open, doubt)
		}
	}
	slices.SortFunc(in.Found, func(a, b Finding) int { return a.Feature.ID - b.Feature.ID })
	return in.Inference
}

func (in *inferrer) fromEdges(mm *meta.Metamodel, drawings []*Drawing) {
	broken := map[*meta.Feature]layout.Set{} // the relations that some edge's ends are not in
	for _, d := range drawings {
		for _, l := range d.edges {
			from, to := d.figures[l.From].Box, d.figures[l.To].Box
			in.drawn[l.Feature]++
			broken[l.Feature] |= ^layout.Between(from, to)
			if back := l.Feature.Opposite; back != nil {
				in.drawn[back]++
				broken[back] |= ^layout.Between(to, from)
			}
		}
	}
	for _, f := range mm.Features {
		for r := range (^broken[f] &^ alignments).All() {
			if in.drawn[f] > 0 && !in.spatial.Has(f) {
				in.annotate(f, r, "an edge")
			}
		}
	}
}

// annotate gives a reference a relation, with the alignment that every example of it has.
func (in *inferrer) annotate(f *meta.Feature, r layout.Relation, reason string) {
	found := Finding{Feature: f, Relations: layout.SetOf(r) | alignments, Reason: reason}
	for _, seen := range in.sightings {
		if seen.relation == r && slices.Contains(seen.candidates, f) {
			found.Relations, found.Examples = found.Relations&seen.all, found.Examples+1
		}
	}
	if found.Examples == 0 {
		return
	}
	in.spatial[f], in.Found = found.Relations, append(in.Found, found)
	if back := f.Opposite; back != nil && back != f && r.Adjoins() {
		in.spatial[back] = found.Relations.Reversed()
		in.Found = append(in.Found, Finding{back, in.spatial[back], found.Examples, "its opposite"})
	}
}

// free returns the references that a sighting could still be given to.
func (in *inferrer) free(seen sighting) []*meta.Feature {
	return slices.DeleteFunc(slices.Clone(seen.candidates), func(f *meta.Feature) bool { return in.spatial.Has(f) || in.drawn[f] > 0 })
}

func (in *inferrer) explains(seen sighting) bool {
	reversed := layout.SetOf(seen.relation).Reversed()
	return slices.ContainsFunc(seen.candidates, func(f *meta.Feature) bool { return in.spatial.of(f).Has(seen.relation) }) ||
		slices.ContainsFunc(between(seen.drawing.figures, seen.to, seen.from), func(f *meta.Feature) bool { return in.spatial[f]&reversed != 0 })
}

func (in *inferrer) unexplained() []sighting {
	return slices.DeleteFunc(slices.Clone(in.sightings), in.explains)
}

// choose annotates each reference that is the only one to pass a test for some sighting.
func (in *inferrer) choose(reason string, test func(sighting, *meta.Feature) bool) {
	for _, seen := range in.unexplained() {
		passed := slices.DeleteFunc(in.free(seen), func(f *meta.Feature) bool { return !test(seen, f) })
		if len(passed) == 1 && !in.explains(seen) {
			in.annotate(passed[0], seen.relation, reason)
		}
	}
}

func (in *inferrer) seenOnlyAs(f *meta.Feature, r layout.Relation) bool {
	return !slices.ContainsFunc(in.sightings, func(seen sighting) bool { return seen.relation != r && slices.Contains(seen.candidates, f) })
}

// namesSide reports whether a word of a name, such as northWall or door_n, is one for a relation's side.
func namesSide(name string, r layout.Relation) bool {
	var words strings.Builder
	for _, c := range name {
		if !unicode.IsLower(c) {
			words.WriteByte(' ')
		}
		if unicode.IsLetter(c) {
			words.WriteRune(unicode.ToLower(c))
		}
	}
	sides := [...]string{"n north up upper top above", "s south down lower bottom below", "w west left", "e east right"}
	return r < layout.Contains && slices.ContainsFunc(strings.Fields(words.String()), func(word string) bool {
		return slices.Contains(strings.Fields(sides[r.Side()]), word)
	})
}
