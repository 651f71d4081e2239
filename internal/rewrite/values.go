package rewrite

import (
	"iter"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// Values yields each expression of the right side, with the feature that it is for.
func (r *Rule) Values() iter.Seq2[*meta.Feature, *core.Expr] {
	return func(yield func(*meta.Feature, *core.Expr) bool) {
		for _, e := range r.edits {
			for _, value := range e.values {
				if !yield(e.feature, value) {
					return
				}
			}
		}
	}
}
