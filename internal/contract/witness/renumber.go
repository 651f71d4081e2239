package witness

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Renumbered returns a model of some objects of another, numbered in the order given, with their values and
// the links among them.
func Renumbered(from *model.Model, order []model.Object) *model.Model {
	m, ids := model.New(from.Meta), make([]model.Object, from.End())
	for _, o := range order {
		ids[o] = m.Create(from.Class(o))
	}
	cells := func(o model.Object, f *meta.Feature) (cells []meta.Cell) {
		for _, cell := range from.Values(o, f) {
			switch {
			case f.Data != nil && f.Data.Kind.IsText():
				cells = append(cells, m.NewText(from.Text(cell)))
			case f.Data != nil:
				cells = append(cells, cell)
			case ids[cell] != model.None:
				cells = append(cells, ids[cell].Cell())
			}
		}
		return cells
	}
	for _, o := range order {
		for _, f := range from.Class(o).Features {
			for _, cell := range cells(o, f) {
				if f.Forward() == f && (f.Opposite != f || model.Object(cell) >= ids[o]) {
					m.Add(ids[o], f, cell)
				}
			}
		}
	}
	return m
}
