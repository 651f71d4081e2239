package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// RulesOutAll reports whether counting shows, from those reasons, that no model of any size has an
// object of exactly one of the classes.
func (f *Facts) RulesOutAll(reasons []Reason, classes []*meta.Class) bool {
	narrowed, presence := *f, Reason{Bound: "presence"}
	narrowed.rows = slices.Clip(f.rows)
	narrowed.addCount(presence, classes, Range{1, meta.Unbounded})
	return narrowed.RulesOut(Heeding(append(slices.Clip(reasons), presence)), Range{1, meta.Unbounded}, nil)
}
