package spectest

import (
	"iter"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Enumerate yields every well-typed model of that size that keeps to the upper bounds, up to the
// order of its objects and lists. It varies Booleans, literals and Small numbers fully, and strings
// among a few. A bag holds a value at most twice. The model is reused.
func Enumerate(mm *meta.Metamodel, size int) iter.Seq[*model.Model] {
	return func(yield func(*model.Model) bool) {
		m := model.New(mm)
		var populate func(classes []*meta.Class) bool
		populate = func(classes []*meta.Class) bool {
			if m.Size() == size {
				return vary(m, possibleValues(m), yield)
			}
			for i, c := range classes {
				mark := m.Mark()
				if m.Create(c); !populate(classes[i:]) {
					return false
				}
				m.Undo(mark)
			}
			return true
		}
		populate(mm.Object.Concrete)
	}
}

type value struct {
	owner   model.Object
	feature *meta.Feature
	cell    meta.Cell
	again   bool // a second occurrence
}

func possibleValues(m *model.Model) (values []value) {
	for o := range m.Objects() {
		for _, f := range m.Class(o).Features {
			for _, cell := range possibleCells(m, f) {
				if f.HasDefault && cell == f.Default {
					continue
				}
				if values = append(values, value{o, f, cell, false}); !f.Unique {
					values = append(values, value{o, f, cell, true})
				}
			}
		}
	}
	return values
}

func possibleCells(m *model.Model, f *meta.Feature) (cells []meta.Cell) {
	switch {
	case f.Target != nil:
		for target := range m.Objects() {
			if isFirstEnd := f.Containment || !f.IsContainer() && f.ID < f.Inverse.ID; isFirstEnd && m.Class(target).Is(f.Target) {
				cells = append(cells, target.Cell())
			}
		}
	case f.Data.Kind == meta.String:
		for _, text := range []string{"", "a", "b", "ab"} {
			cells = append(cells, m.NewText(text))
		}
	case f.Data.Name == "Small":
		for n := f.Data.Min; n <= f.Data.Max; n++ {
			cells = append(cells, meta.Cell(n))
		}
	case f.Data.Kind == meta.Bool:
		return []meta.Cell{0, 1}
	default:
		for i := range f.Data.Literals {
			cells = append(cells, meta.Cell(i))
		}
	}
	return cells
}

func vary(m *model.Model, values []value, yield func(*model.Model) bool) bool {
	if len(values) == 0 {
		return yield(m)
	}
	if !vary(m, values[1:], yield) {
		return false
	}
	v := values[0]
	f, target := v.feature, model.Object(v.cell)
	if v.again && !slices.Contains(m.Values(v.owner, f), v.cell) || m.Len(v.owner, f) >= f.Upper ||
		f.Inverse != nil && m.Len(target, f.Inverse) >= f.Inverse.Upper ||
		f.Containment && (m.Container(target) != model.None || m.Within(v.owner, target)) {
		return true
	}
	mark := m.Mark()
	defer m.Undo(mark)
	m.Add(v.owner, f, v.cell)
	return vary(m, values[1:], yield)
}
