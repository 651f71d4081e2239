// Package witness finds a valid state and an action on it that has some outcome, or proves that there is none.
//
// The state after the action is written in terms of the state before, so a question is one condition on
// one state. It is tried on the valid states at hand, then SAT looks for a witness among a few objects of the classes
// that matter, and unfold for a proof that holds at every size. A witness counts only once the simulator has confirmed it.
package witness

import (
	"context"
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A Question asks for a state and values for which the Goal is true.
type Question struct {
	*Action
	Goal *core.Expr
	// Accept is the last word. It says by the simulator's outcome what the Goal says by its formula.
	Accept func(*contract.Outcome) bool
	// Detail, unless nil, is a further part of the goal that no outcome shows.
	Detail *core.Expr
	// Brief spares the larger casts.
	Brief bool

	entryOnly bool // the body is not run
}

// A Witness is a valid state, with as little in it as the outcome needs.
type Witness struct {
	Before *model.Model
	Object model.Object // the receiver, or what is edited or held
	Call   *contract.Call
	Edit   *contract.Edit
	*contract.Outcome

	draft *draft
}

// Shows reports whether a condition on the variables of the action is true of the witness.
func (w *Witness) Shows(condition *core.Expr) bool { return w.draft.isTrue(condition) }

// An Answer has a witness, a proof or neither.
type Answer struct {
	*Witness
	Proved   bool           // there is none, at any size
	Conflict []count.Reason // what the proof needs beside the goal
	Why      string         // there is neither
}

// OutOfWork is the answer once the work is spent.
func OutOfWork() Answer { return Answer{Why: "the work ran out"} }

// A Finder answers questions about one Spec. It serves one goroutine.
type Finder struct {
	// Work is what is left for all questions, in the SAT solver's units.
	Work int
	// Effort is a factor on what one question may take.
	Effort int

	ctx        context.Context
	contracts  *contract.Contracts
	knowable   *core.Spec             // without the invariants that only Java code can judge
	unknowable map[*meta.Class]string // the classes that have those, and why
	inquiry    *solve.Inquiry
	facts      *count.Analysis
	burdens    []int
	simulator  *contract.Simulator
	validator  *validate.Validator
	scratch    *eval.Env
	precedents []*draft       // the large witnesses
	states     []*model.Model // of the small ones
	specimens  map[string]*model.Model
	lightWork  int // what is left for improvising
}

// NewFinder returns a finder with so much work.
func NewFinder(ctx context.Context, c *contract.Contracts, work int) *Finder {
	return newFinder(ctx, c, c.Spec.Invariants, work)
}

func newFinder(ctx context.Context, c *contract.Contracts, invariants []*core.Invariant, work int) *Finder {
	f := &Finder{
		Work: work, lightWork: work, Effort: 1, ctx: ctx, contracts: c, knowable: &core.Spec{Meta: c.Spec.Meta}, unknowable: map[*meta.Class]string{},
		simulator: c.NewSimulator(), validator: validate.New(&core.Spec{Meta: c.Spec.Meta, Invariants: invariants}), scratch: eval.NewEnv(c.Spec),
		specimens: map[string]*model.Model{},
	}
	for _, inv := range invariants {
		why := inv.Body.Unknowable()
		if why == "" {
			f.knowable.Invariants = append(f.knowable.Invariants, inv)
			continue
		}
		for _, class := range inv.Context.Concrete {
			f.unknowable[class] = fmt.Sprintf("%v cannot be evaluated: %s", inv, why)
		}
	}
	f.inquiry = solve.Inquire(ctx, f.knowable, count.Bounds{}, &f.Work)
	catalogue, _ := f.inquiry.Steering()
	f.facts, f.burdens = catalogue.Analysis, catalogue.Burdens()
	return f
}

// Spent reports whether all work has run out, or the context has ended.
func (f *Finder) Spent() bool { return f.Work <= 0 && f.lightWork <= 0 || f.ctx.Err() != nil }

func (f *Finder) maySolve() bool { return f.Work > 0 && f.ctx.Err() == nil }

// Share runs jobs that ask questions. While many are left, none may take more than a few times its share.
func (f *Finder) Share(jobs []func()) {
	const shares = 4
	for i, job := range jobs {
		excess := func(work int) int { return max(work-shares*work/(len(jobs)-i), 0) }
		held, heldLight := excess(f.Work), excess(f.lightWork)
		f.Work, f.lightWork = f.Work-held, f.lightWork-heldLight
		job()
		f.Work, f.lightWork = f.Work+held, f.lightWork+heldLight
	}
}
