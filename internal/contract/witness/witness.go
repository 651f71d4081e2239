// Package witness finds a valid state and an action on it that has some outcome, or proves that there is none.
//
// The state after the action is written in terms of the state before, so a question is one condition on
// one state. SAT looks for a witness among a few objects of the classes that matter, and unfold looks for a
// proof that holds at every size. A witness counts only once the simulator has confirmed it.
package witness

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/solve/unfold"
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
	precedents []*draft
}

// NewFinder returns a finder with so much work.
func NewFinder(ctx context.Context, c *contract.Contracts, work int) *Finder {
	return newFinder(ctx, c, c.Spec.Invariants, work)
}

func newFinder(ctx context.Context, c *contract.Contracts, invariants []*core.Invariant, work int) *Finder {
	f := &Finder{
		Work: work, Effort: 1, ctx: ctx, contracts: c, knowable: &core.Spec{Meta: c.Spec.Meta}, unknowable: map[*meta.Class]string{},
		simulator: c.NewSimulator(), validator: validate.New(&core.Spec{Meta: c.Spec.Meta, Invariants: invariants}), scratch: eval.NewEnv(c.Spec),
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

// Spent reports whether the work has run out, or the context has ended.
func (f *Finder) Spent() bool { return f.Work <= 0 || f.ctx.Err() != nil }

// Share runs jobs that ask questions. While many are left, none may take more than a few times its share.
func (f *Finder) Share(jobs []func()) {
	const shares, least = 4, 60_000
	for i, job := range jobs {
		held := max(f.Work-max(shares*f.Work/(len(jobs)-i), least), 0)
		f.Work -= held
		job()
		f.Work += held
	}
}

// What one step may take.
const (
	glanceWork  = 150_000
	proofWork   = 120_000
	earnestWork = 400_000
	bulkWork    = 2_500_000
)

func (f *Finder) newSearch(q Question) *search {
	if q.Detail != nil {
		q.Goal = expr.And(q.Goal, q.Detail)
	}
	q.Goal = expr.And(q.given, q.Goal)
	return &search{Finder: f, Question: q}
}

// Glance takes only the first step of Find, for a witness that would merely be nice to have.
func (f *Finder) Glance(q Question) Answer {
	if f.obstacle(q) != "" {
		return Answer{}
	}
	return Answer{Witness: f.newSearch(q).try(plan{}, glanceWork)}
}

// Find takes steps of rising cost.
func (f *Finder) Find(q Question) Answer {
	if why := f.obstacle(q); why != "" {
		return Answer{Why: why}
	}
	s := f.newSearch(q)
	if w := s.try(plan{}, glanceWork); w != nil {
		return Answer{Witness: w}
	}
	crowded := len(crowdsOf(s.Goal)) > 0
	if crowded {
		if w := s.recall(); w != nil {
			return Answer{Witness: w}
		}
	}
	if !q.Partial {
		if proof := f.refute(f.knowable, q.variables, s.Goal); proof.Proved {
			return proof
		}
	}
	plans := []plan{{bulk: true}, {spare: 1}, {wide: true}, {spare: 1, bulk: true}, {spare: 2}, {spare: 3}}
	if q.Brief {
		plans = plans[:3]
	}
	for _, p := range plans {
		work := earnestWork
		if p.bulk && !crowded {
			continue
		} else if p.bulk {
			work = bulkWork
		}
		if w := s.try(p, work); w != nil {
			return Answer{Witness: w}
		}
	}
	return Answer{Why: s.shortfall()}
}

func (f *Finder) obstacle(q Question) string {
	for _, v := range q.variables {
		if class := v.Type.Class; class != nil && !v.Optional {
			if len(class.Concrete) == 0 {
				return fmt.Sprintf("%v has no concrete class", class)
			} else if !slices.ContainsFunc(class.Concrete, func(c *meta.Class) bool { return f.unknowable[c] == "" }) {
				return f.unknowable[class.Concrete[0]]
			} else if !slices.ContainsFunc(class.Concrete, f.facts.IsAlive) {
				return fmt.Sprintf("no valid model was found that has an instance of %v", class)
			}
		}
	}
	return ""
}

// Refute seeks only a proof.
func (f *Finder) Refute(a *Action, goal *core.Expr) Answer {
	if a.Partial {
		return Answer{}
	}
	return f.refute(f.knowable, a.variables, expr.And(a.given, goal))
}

func (f *Finder) refute(spec *core.Spec, variables []ground.Variable, goal *core.Expr) (a Answer) {
	if !f.Spent() {
		a.Conflict, a.Proved = unfold.Question{Spec: spec, Goal: goal, Variables: variables}.Refute(f.ctx, proofWork*f.Effort, &f.Work)
	}
	return a
}

// RefutePost seeks a proof that no body at all, whatever it changes or creates, meets some of the preconditions
// and postconditions, and leaves some invariants true of the receiver.
func (f *Finder) RefutePost(op *contract.Operation, guards []*contract.Guard) Answer {
	// A new object was no instance before, so nothing may be concluded from all the instances that there were.
	isGlobal := func(e *core.Expr) bool {
		return slices.ContainsFunc(slices.Collect(e.Reachable()), func(x *core.Expr) bool { return x.Op == core.AllInstances })
	}
	local := &core.Spec{Meta: f.knowable.Meta, Invariants: slices.DeleteFunc(slices.Clone(f.knowable.Invariants), func(inv *core.Invariant) bool { return isGlobal(inv.Body) })}
	a := begin(f.contracts, op, Declared)
	if a.future = unrelated(local.Meta); op.Result != nil {
		a.declare(op.Result, op.Declared.Result.Data, true)
	}
	goal := a.given
	for _, g := range guards {
		if g.Invariant != nil {
			goal = expr.And(goal, a.After(applied(g.Invariant, expr.Var(op.Self))))
		} else if !isGlobal(g.Body) {
			goal = expr.And(goal, a.Condition(g, g.Body))
		}
	}
	return f.refute(local, a.variables, goal)
}

// A search is the work on one question.
type search struct {
	*Finder
	Question
	tried    [][]*meta.Class
	searched int    // the most objects among which SAT found that there is none
	blocked  string // why some class got no place
	gap      string // why a scene was left open
}

func (s *search) try(p plan, work int) *Witness {
	if s.Spent() {
		return nil
	}
	scene := s.scene(p)
	if scene.Room == 0 && !p.wide && slices.ContainsFunc(s.tried, func(cast []*meta.Class) bool { return slices.Equal(cast, scene.Cast) }) {
		return nil
	}
	s.tried = append(s.tried, scene.Cast)
	switch staging := s.inquiry.Stage(scene, min(work*s.Effort, max(s.Work, glanceWork))); {
	case staging.Verdict == ground.Refuted:
		s.searched = max(s.searched, len(scene.Cast))
	case staging.Verdict != ground.Found:
		s.gap = fmt.Sprintf("the search among %s takes too long", diag.Count(len(scene.Cast), "object"))
	default:
		if d := s.draft(staging, len(staging.Gaps) > 0); d != nil {
			return d.finish()
		}
		if s.gap = "what the solver proposed did not stand the test"; len(staging.Gaps) > 0 {
			s.gap = "the solver does not cover " + staging.Gaps[0].What
		}
	}
	return nil
}

func (s *search) shortfall() string {
	switch {
	case s.Spent():
		return "the work ran out"
	case s.blocked != "":
		return s.blocked
	case s.gap != "":
		return s.gap
	}
	for _, crowd := range crowdsOf(s.Goal) {
		if crowd.size > mostInBulk {
			return fmt.Sprintf("it may take a collection of more than %d", mostInBulk)
		}
	}
	return fmt.Sprintf("no example was found among %s, and no proof for more", diag.Count(s.searched, "object"))
}
