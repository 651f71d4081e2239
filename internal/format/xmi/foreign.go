package xmi

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// LayoutOf returns the layout of a model that one file of another format holds. The offsets of its
// objects are by their ids.
func LayoutOf(m *model.Model, src *diag.Source, offsets []int) *Layout {
	return &Layout{Documents: []*Document{{Source: src, Roots: slices.Collect(m.Roots()), end: m.End()}}, offsets: offsets}
}
