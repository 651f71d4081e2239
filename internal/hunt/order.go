package hunt

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// InDocumentOrder returns a copy of a model whose objects are numbered as a file would list them.
func InDocumentOrder(m *model.Model) *model.Model {
	ordered, image := model.New(m.Meta), make([]model.Object, m.End())
	for _, o := range m.TopDown() {
		image[o] = ordered.Create(m.Class(o))
	}
	translate := func(v value) meta.Cell {
		if v.feature.Target != nil {
			return image[v.cell].Cell()
		} else if v.feature.Data.Kind.IsText() {
			return ordered.NewText(m.Text(v.cell))
		}
		return v.cell
	}
	for v := range valuesOf(m) {
		ordered.Add(image[v.object], v.feature, translate(v))
	}
	// The end of a pair of opposites that was filled in by the other has that one's order.
	for o := range m.Objects() {
		for _, f := range m.Class(o).Features {
			if f.Opposite != nil && m.Len(o, f) > 1 {
				order := slices.Clone(m.Values(o, f))
				for i, cell := range order {
					order[i] = image[cell].Cell()
				}
				ordered.Arrange(image[o], f, order)
			}
		}
	}
	return ordered
}
