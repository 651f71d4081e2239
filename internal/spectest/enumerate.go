package spectest

import (
	"iter"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Enumerate yields every well-typed model of that size that keeps to the upper bounds, up to the
// order of its objects and lists. Of attributes it varies only Booleans. The model is reused.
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
}

func possibleValues(m *model.Model) (values []value) {
	for o := range m.Objects() {
		for _, f := range m.Class(o).Features {
			if f.Data != nil && f.Data.Kind == meta.Bool {
				values = append(values, value{o, f, 1})
			}
			for target := range m.Objects() {
				isFirstEnd := f.Containment || f.Target != nil && !f.IsContainer() && f.ID < f.Inverse.ID
				if isFirstEnd && m.Class(target).Is(f.Target) {
					values = append(values, value{o, f, target.Cell()})
				}
			}
		}
	}
	return values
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
	if m.Len(v.owner, f) >= f.Upper || f.Inverse != nil && m.Len(target, f.Inverse) >= f.Inverse.Upper ||
		f.Containment && (m.Container(target) != model.None || m.Within(v.owner, target)) {
		return true
	}
	mark := m.Mark()
	defer m.Undo(mark)
	m.Add(v.owner, f, v.cell)
	return vary(m, values[1:], yield)
}
