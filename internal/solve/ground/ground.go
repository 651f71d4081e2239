// Package ground translates a question about models of bounded size to SAT.
//
// Every value in the translation is defined, null, invalid or vague. It is vague where the
// translation cannot tell it: past a cap, or behind a construct that has no encoding. The solver
// first looks for a model in which every invariant is surely true. Failing that it lets vague ones
// pass, so a refutation holds of all models, whatever was capped or left out, while a model found
// that way is only a guess for the validator to judge.
package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// MaxGates is the size of the largest formula, which takes well under 1 GB.
const MaxGates = 1_000_000

// A Query asks for a valid model within the bounds of an analysis. Only the reasons that the
// analysis heeds are in force, so what it has concluded can shrink the formula.
type Query struct {
	*count.Analysis
	Size  count.Range // stands for the bound on the size, and must be finite
	Gates int         // the limit on the formula

	// Like is a model, valid or not, to which the answer stays close.
	Like *model.Model
	// Below draws the order in which the choices of Like are given up.
	Below func(n int) int
	// Free, unless nil, keeps all of Like but the values of these objects and the links among them.
	// Then Size is ignored, and a refutation says nothing of other models.
	Free []model.Object
	// Stray turns half of the choices of Like round, so that the answer differs from it.
	Stray bool
	// Excused objects of Like may stay invalid.
	Excused map[model.Object]bool

	// Alone, unless nil, asks only for the values of one object of that class, in a model of any size.
	Alone *meta.Class
	// First makes that object the first root, of which the conditions hold.
	First bool
	// Scene, unless nil, stands for the size and the bounds.
	Scene *Scene
	// VerdictOnly spares the work of finding a sure and plain model.
	VerdictOnly bool
}

// A Verdict is what became of a query.
type Verdict uint8

// The verdicts.
const (
	Found     Verdict = iota // a model for the validator to judge
	Refuted                  // there is none
	TooLarge                 // the formula would pass its limit
	OutOfWork                // the budget ended
)

// A Gap is something that the formula does not express.
type Gap struct {
	Reason count.Reason // in which it was first met
	What   string
}

// An Answer is the outcome of a query.
type Answer struct {
	Verdict Verdict
	// Core holds the reasons that a refutation used, beside those behind the facts of the analysis.
	Core []count.Reason
	// Gaps is empty if the formula is exact.
	Gaps []Gap
	// Sure tells that the model found rests on no gap.
	Sure bool
	// Work is what the answer took.
	Work int

	encoder *encoder
	values  logic.Assignment
}

// Solve answers a query. The answer depends only on the query and on the work in the budget.
func Solve(q Query, budget *logic.Budget) *Answer {
	before := budget.Work
	if a := refuteUninduced(q, budget); a != nil {
		return a
	}
	e := newEncoder(q, budget)
	verdict := e.encode()
	a := &Answer{Verdict: verdict, Gaps: e.gaps, encoder: e}
	if budget.Work -= e.steps + e.Circuit.Size(); verdict == Found {
		a.decide(logic.NewSolver(e.Circuit), budget)
	}
	a.Work = before - budget.Work
	return a
}

// decide gives up modest values and then certainty, each only if a refutation needed it.
func (a *Answer) decide(solver *logic.Solver, budget *logic.Budget) {
	e := a.encoder
	assumed := slices.Clone(e.selectors)
	if !e.VerdictOnly {
		assumed = append(assumed, e.strict, e.modest)
	}
	for {
		switch solver.Solve(assumed, budget) {
		case logic.Unknown:
			a.Verdict = OutOfWork
			return
		case logic.Satisfiable:
			if a.values = solver.Assignment(); !e.VerdictOnly {
				a.polish(solver, slices.DeleteFunc(assumed, func(l lit) bool { return l == e.modest }), budget)
			}
			a.Sure = a.values.Holds(e.strict) && !slices.ContainsFunc(e.guesses, a.values.Holds)
			return
		}
		core := solver.Core()
		if n := len(core); n > 0 && (core[n-1] == e.modest || core[n-1] == e.strict) {
			assumed = assumed[:slices.Index(assumed, core[n-1])]
			continue
		}
		a.Verdict = Refuted
		for _, l := range core {
			a.Core = append(a.Core, e.reasons[slices.Index(e.selectors, l)])
		}
		return
	}
}

// A wish is something that a model should have if it can: the first literal, or else the next.
type wish struct {
	lits []lit
	firm bool // it gives way only where no other wish can
}

// polish looks for a model that grants many wishes, by giving up some of those in each failed
// assumption. If its share of the work ends first, the model in hand stays.
func (a *Answer) polish(solver *logic.Solver, needed []lit, budget *logic.Budget) {
	const leastWork, workPerGate = 300_000, 150
	share := logic.Budget{Work: min(budget.Work, leastWork+workPerGate*a.encoder.Circuit.Size()), Stopped: budget.Stopped}
	defer func(before int) { budget.Work -= before - share.Work }(share.Work)
	for wishes, all := a.encoder.wishes, share.Work; len(wishes) > 0; {
		assumed := slices.Clone(needed)
		for _, w := range wishes {
			assumed = append(assumed, w.lits[0])
		}
		switch solver.Solve(assumed, &share) {
		case logic.Satisfiable:
			a.values = solver.Assignment()
			return
		case logic.Unknown:
			if budget.Ended() {
				a.Verdict = OutOfWork // the clock must not choose between models
			}
			return
		}
		wishes = giveUp(wishes, solver.Core(), share.Work < all/2)
	}
}

// giveUp weakens the later half of the wishes in a core, or in haste all of them.
func giveUp(wishes []wish, core []lit, hasty bool) []wish {
	failed := map[lit]bool{}
	for _, l := range core {
		failed[l] = true
	}
	var weak, firm []*wish
	for i := range wishes {
		if w := &wishes[i]; failed[w.lits[0]] && w.firm {
			firm = append(firm, w)
		} else if failed[w.lits[0]] {
			weak = append(weak, w)
		}
	}
	if weak == nil {
		weak = firm
	}
	if !hasty {
		weak = weak[len(weak)/2:]
	}
	for _, w := range weak {
		w.lits = w.lits[1:]
	}
	return slices.DeleteFunc(wishes, func(w wish) bool { return len(w.lits) == 0 })
}
