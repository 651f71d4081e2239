package solve

import (
	"cmp"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Conditions checks OCL for the Where of some bounds. Its self is their first root.
func Conditions(spec *core.Spec, bounds count.Bounds, sources []*diag.Source) (all []*core.Invariant, err error) {
	if len(sources) == 0 {
		return nil, nil
	}
	root := cmp.Or(count.FirstRootClass(spec, bounds), spec.Meta.Object)
	for _, source := range sources {
		body, self, err := spec.Expression(source, root)
		if err != nil {
			return nil, err
		}
		if !body.Type.Conforms(core.Boolean) {
			return nil, diag.New(source.At(0, len(source.Text)), "ocl/type-mismatch", "a condition must be Boolean, but this is %v", body.Type)
		}
		all = append(all, &core.Invariant{Name: source.Text, Context: root, Self: self, Body: body})
	}
	return all, nil
}
