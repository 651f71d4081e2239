package hunt

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// The passes that remove and simplify values, and the measure that keeps all passes from circling.

type value struct {
	object  model.Object
	feature *meta.Feature
	index   int
	cell    meta.Cell
}

// valuesOf yields all values, and each link at one of its ends.
func valuesOf(m *model.Model) iter.Seq[value] {
	return func(yield func(value) bool) {
		for o := range m.Objects() {
			for _, f := range m.Class(o).Features {
				if f.IsContainer() || !f.Containment && f.Opposite != nil && f.Opposite.ID < f.ID {
					continue
				}
				for i, cell := range m.Values(o, f) {
					if (f.Opposite != f || model.Object(cell) >= o) && !yield(value{o, f, i, cell}) {
						return
					}
				}
			}
		}
	}
}

// A weight orders models by their objects, then their links, their values, and how plain those are.
type weight struct {
	objects, links, values int
	oddness                float64
}

func (w weight) less(other weight) bool {
	return cmp.Or(w.objects-other.objects, w.links-other.links, w.values-other.values, cmp.Compare(w.oddness, other.oddness)) < 0
}

func weigh(m *model.Model) weight {
	w, seen := weight{objects: m.Size()}, map[string]bool{}
	for v := range valuesOf(m) {
		w.values++
		switch t := v.feature.Data; {
		case t == nil && !v.feature.Containment:
			w.links++
		case t == nil:
		case t.Kind == meta.String:
			text := m.Text(v.cell)
			if len(text) != 1 || !strings.Contains(letters, text) {
				w.oddness += float64(2 + len(text))
			}
			if seen[text] {
				w.oddness++
			}
			seen[text] = true
		case t.Kind == meta.Real:
			w.oddness += oddness(v.cell.Real())
		case !t.Kind.IsText():
			w.oddness += oddness(float64(v.cell.Int()))
		}
	}
	return w
}

// oddness grows slowly, so that one extreme number does not drown a change in another.
func oddness(x float64) float64 {
	odd := math.Log1p(min(math.Abs(x), math.MaxFloat64))
	if x < 0 {
		odd++
	}
	if x != math.Trunc(x) {
		odd++
	}
	return odd
}

// clearings remove optional values and links.
func clearings(m *model.Model) iter.Seq[step] {
	values := slices.DeleteFunc(slices.Collect(valuesOf(m)), func(v value) bool { return !isOptional(m, v) })
	return func(yield func(step) bool) {
		for chunk := range chunks(values) {
			if !yield(func(m *model.Model) {
				for _, v := range chunk {
					if isOptional(m, v) {
						m.Remove(v.object, v.feature, v.cell)
					}
				}
			}) {
				return
			}
		}
	}
}

func isOptional(m *model.Model, v value) bool {
	f := v.feature
	return !f.Containment && m.Len(v.object, f) > f.Lower && (f.Target == nil || m.Len(model.Object(v.cell), f.Inverse) > f.Inverse.Lower)
}

const letters = "abcdefghijklmnopqrstuvwxyz"

// simplifications bring numbers towards zero, and make texts single letters that differ. What is
// still odd or equal afterwards is what matters. Equal values also change together.
func simplifications(m *model.Model) iter.Seq[step] {
	values := slices.DeleteFunc(slices.Collect(valuesOf(m)), func(v value) bool { return v.feature.Data == nil })
	equals, unused := map[string][]value{}, letters
	for _, v := range values {
		text := m.Spell(v.feature.Data, v.cell)
		if equals[text] = append(equals[text], v); len(text) == 1 {
			unused = strings.Replace(unused, text, "", 1)
		}
	}
	return func(yield func(step) bool) {
		for _, v := range values {
			groups := [][]value{{v}}
			if all := equals[m.Spell(v.feature.Data, v.cell)]; len(all) > 1 && all[0] == v {
				groups = append(groups, all)
			}
			for _, group := range groups {
				for _, text := range simpler(m, v, cmp.Or(unused, letters)[:1]) {
					if !yield(func(m *model.Model) { respell(m, group, text) }) {
						return
					}
				}
			}
		}
	}
}

// simpler returns the spellings of values that are plainer than v, the plainest first.
func simpler(m *model.Model, v value, letter string) (texts []string) {
	t := v.feature.Data
	add := func(cell meta.Cell) { texts = append(texts, string(t.Append(nil, cell))) }
	switch t.Kind {
	case meta.String:
		texts = []string{letter}
		runes := []rune(m.Text(v.cell))
		for size := len(runes) / 2; size > 0; size /= 2 {
			texts = append(texts, string(runes[size:]), string(runes[:len(runes)-size]))
		}
	case meta.Real:
		x := v.cell.Real()
		for _, y := range [...]float64{0, 1, -1, math.Abs(x), math.Trunc(math.Sqrt(math.Abs(x))), math.Trunc(x / 2), math.Trunc(x)} {
			add(meta.RealCell(y))
		}
	case meta.Bool, meta.Enum:
		for cell := range v.cell {
			add(cell)
		}
	case meta.Int:
		n := v.cell.Int()
		for _, small := range [...]int64{0, 1, -1, -n} {
			add(meta.Cell(small))
		}
		for gap := n / 2; gap != 0; gap /= 2 {
			add(meta.Cell(n - gap))
		}
	}
	return texts
}

func respell(m *model.Model, values []value, text string) {
	for _, v := range values {
		f := v.feature
		if f.Data.Check(text) != nil {
			continue
		}
		cell, _ := f.Data.Parse(text)
		if f.Data.Kind.IsText() {
			cell = m.NewText(f.Data.Canonical(text))
		}
		m.RemoveAt(v.object, f, v.index)
		m.Add(v.object, f, cell)
		m.Move(v.object, f, m.Len(v.object, f)-1, v.index)
	}
}
