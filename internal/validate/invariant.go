package validate

import (
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// invariants checks the invariants of a Spec.
type invariants struct{ spec *core.Spec }

func newInvariants(spec *core.Spec) *invariants { return &invariants{spec} }

// hold reports whether every invariant is true of every object.
func (in *invariants) hold(*model.Model) bool { return len(in.spec.Invariants) == 0 }

// check adds to the report, for the objects that it includes, the violations and the counts of
// Invariants and Checks.
func (in *invariants) check(m *model.Model, report *Report) {
	for _, inv := range in.spec.Invariants {
		report.add(func() Violation {
			return Violation{Code: "ocl/unsupported", Object: m.FirstRoot(), Invariant: inv, Undecided: true, Message: "cannot be checked against " + inv.String()}
		})
	}
}
