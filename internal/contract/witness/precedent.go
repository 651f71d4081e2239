package witness

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
)

// recall tries the large witnesses of earlier questions, as they are and without their last object. The
// questions about one limit need nearly the same state, and SAT takes long over each.
func (s *search) recall() *Witness {
	for _, earlier := range slices.Backward(s.precedents) {
		if !slices.EqualFunc(s.variables, earlier.variables, func(a, b ground.Variable) bool {
			return a.Data == b.Data && a.Type.Same(b.Type) && (a.Optional || !b.Optional)
		}) {
			continue
		}
		for fewer := range 2 {
			m := model.New(earlier.m.Meta)
			if m.CopyFrom(earlier.m); fewer > 0 {
				m.Delete(m.End() - 1)
			}
			staging := solve.Staging{Model: m}
			for _, values := range earlier.arguments {
				staging.Arguments = append(staging.Arguments, slices.Clone([]eval.Value(values)))
			}
			if d := s.draft(staging); d != nil {
				return d.finish()
			}
		}
	}
	return nil
}
