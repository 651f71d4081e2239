package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// refuteUninduced tries for a refutation without the induced constraints, or returns nil. Most need
// none of them, and with them the solver would go through the placings of the objects.
func refuteUninduced(q Query, budget *logic.Budget) *Answer {
	all := q.Analysis
	inForce := func(inv *core.Invariant) bool { return inv.Induced && all.Heeds(count.Reason{Invariant: inv}) }
	if q.Like != nil || q.Alone != nil || !slices.ContainsFunc(q.Spec.Invariants, inForce) {
		return nil
	}
	q.Analysis = all.Under(func(r count.Reason) bool { return all.Heeds(r) && (r.Invariant == nil || !r.Invariant.Induced) })
	q.VerdictOnly = true
	share := logic.Budget{Work: budget.Work / 2, Stopped: budget.Stopped}
	a := Solve(q, &share)
	if budget.Work -= a.Work; a.Verdict != Refuted {
		return nil
	}
	return a
}
