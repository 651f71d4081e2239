package lint

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// An audit asks of each operation whether it can be called, whether its postconditions can be met, and
// whether it keeps the invariants.
type audit struct {
	*Report
	*witness.Finder
	contracts  *contract.Contracts
	unknowable []*core.Invariant // left out of the contracts
	reported   map[[2]any]bool   // the guard and the body of a counterexample, which a subclass may inherit
}

// checkContracts passes over the classes that are known to be dead.
func (r *Report) checkContracts(ctx context.Context, spec *core.Spec, isDead func(*meta.Class) bool) {
	if !slices.ContainsFunc(spec.Clauses, func(c *core.Clause) bool { return c.Operation != nil }) {
		return
	}
	a, knowable := &audit{Report: r, reported: map[[2]any]bool{}}, &core.Spec{Meta: spec.Meta, Clauses: spec.Clauses}
	for _, inv := range spec.Invariants {
		if inv.Body.Unknowable() == "" {
			knowable.Invariants = append(knowable.Invariants, inv)
		} else {
			a.unknowable = append(a.unknowable, inv)
		}
	}
	a.contracts = contract.Read(knowable)
	var jobs []func()
	for _, op := range a.contracts.Operations {
		if !isUsers(op) {
			continue
		}
		if op.Kind == contract.Rejected {
			r.add(unusableBody, op.Why.Pos, op.String(), "%s", op.Why.Message).Notes = op.Why.Notes
		}
		isAlive := slices.ContainsFunc(a.contracts.Receivers(op), func(c *meta.Class) bool { return !isDead(c) })
		if isAlive && len(op.Pre)+len(op.Post)+len(op.Updates) > 0 && r.config.wants(neverCallable, neverSucceeds, failsPost, breaksInvariant, allowsBreach) {
			jobs = append(jobs, func() { a.check(op) })
		}
	}
	if r.Operations = len(jobs); len(jobs) > 0 {
		a.Finder = witness.NewFinder(ctx, a.contracts, 3*r.config.Effort*workPerEffort)
		a.Effort = r.config.Effort
		a.Share(jobs)
	}
}

// isUsers holds of an operation in the user's metamodel, or with a condition in the user's OCL files.
func isUsers(op *contract.Operation) bool {
	return op.Class.Package.Origin == meta.Main || slices.ContainsFunc(slices.Concat(op.Pre, op.Post), func(g *contract.Guard) bool { return g.Pos == g.Pos.InFile() })
}

func (a *audit) undecided(op *contract.Operation, why, format string, args ...any) {
	a.Open = append(a.Open, Open{op.Declared.Pos, op.String(), "whether " + fmt.Sprintf(format, args...), why})
}

func (a *audit) check(op *contract.Operation) {
	if !a.isCallable(op) || len(op.Post) > 0 && !a.canSucceed(op) {
		return
	}
	call := witness.Calling(a.contracts, op, witness.Plausible)
	if op.HasBody() && a.config.wants(failsPost) {
		a.checkValues(op, call)
	}
	for i, g := range op.Post {
		if op.HasBody() && !g.Stated && a.config.wants(failsPost) {
			a.judge(op, g, failsPost, a.Find(call.FailingPost(g, op.Post[:i])))
		}
	}
	for _, g := range slices.Concat(a.contracts.Invariants, a.contracts.Multiplicities) {
		switch {
		case !slices.ContainsFunc(op.Frame, func(p contract.Place) bool { return a.contracts.Reads(g).Notice(p.Feature) }):
		case op.HasBody() && a.config.wants(breaksInvariant):
			a.judge(op, g, breaksInvariant, a.Find(call.Breaking(g, false)))
		case a.Spent():
			a.judge(op, g, breaksInvariant, witness.OutOfWork())
		case op.Creates && g.Feature != nil && !g.Feature.Many(): // no body would leave a new object unfinished
		case !op.HasBody() && a.config.wants(allowsBreach):
			a.judge(op, g, allowsBreach, a.loophole(op, g))
		}
	}
}

// checkValues seeks a call on which the body needs a value that is undefined.
func (a *audit) checkValues(op *contract.Operation, call *witness.Action) {
	for _, mishap := range call.Mishaps() {
		answer, key := a.trusted(a.Find(mishap.Question)), [2]any{mishap.Value.Pos, op.Declared.Name}
		switch {
		case answer.Proved || a.reported[key]:
		case answer.Witness == nil:
			a.undecided(op, answer.Why, "%v always has a value for %s", op, oneLine(mishap.Value.Pos))
		default:
			a.reported[key] = true
			a.add(failsPost, mishap.Value.Pos, op.String(), "%v can meet its preconditions and have no value for %s", op, oneLine(mishap.Value.Pos)).
				tellCall(a.contracts, answer.Witness, nil)
			return
		}
	}
}

func (a *audit) isCallable(op *contract.Operation) bool {
	call := witness.Calling(a.contracts, op, witness.Declared)
	answer := a.Find(call.Entering())
	switch {
	case answer.Witness != nil:
		a.HasModel = a.HasModel || a.doubt(answer.Before) == ""
		return true
	case !answer.Proved:
		a.undecided(op, answer.Why, "%v can be called", op)
		return false
	}
	refute := func(some []*contract.Guard) witness.Answer { return a.Refute(call, call.Passes(some)) }
	needed, answer := spare(op.Pre, answer, refute)
	if len(needed) == 0 {
		a.undecided(op, "no valid model has its receiver and its arguments", "%v can be called", op)
		return false
	}
	f := a.add(neverCallable, needed[0].Pos, op.String(), "%v can never be called: no valid state meets %s", op, conditions(needed))
	f.cite(needed, answer.Conflict)
	return false
}

// spare returns the few guards that a proof needs, and the proof from those.
func spare(guards []*contract.Guard, proof witness.Answer, refute func([]*contract.Guard) witness.Answer) ([]*contract.Guard, witness.Answer) {
	needed := count.Shrink(guards, func(some []*contract.Guard) bool { return refute(some).Proved })
	if smaller := refute(needed); smaller.Proved {
		return needed, smaller
	}
	return guards, proof
}

func conditions(guards []*contract.Guard) string {
	kind := guards[0].Kind.String()
	if len(guards) > 1 {
		kind += "s"
	}
	return "the " + kind + " " + few(guards, (*contract.Guard).Short)
}

func (f *Finding) cite(guards []*contract.Guard, conflict []count.Reason) {
	for _, g := range guards {
		f.notef(g.Body.Pos, "the %v %v", g.Kind, g)
	}
	f.explain(asDrawn(conflict))
}

// attempt returns a call of the body, or of any that makes a slight change.
func (a *audit) attempt(op *contract.Operation) *witness.Action {
	switch {
	case op.HasBody():
		return witness.Calling(a.contracts, op, witness.Declared)
	case op.Creates:
		return witness.Creating(a.contracts, op)
	}
	return witness.Stubbing(a.contracts, op, witness.Guided)
}

// canSucceed is false only if it is proved that no body can meet the postconditions.
func (a *audit) canSucceed(op *contract.Operation) bool {
	q := a.attempt(op).Succeeding()
	q.Brief = true
	answer := a.Find(q)
	if answer.Witness != nil {
		return true
	}
	if a.refutePost(op) {
		return false
	}
	if !op.HasBody() && !op.Creates {
		answer = a.Find(witness.Stubbing(a.contracts, op, witness.Free).Succeeding())
	}
	if answer.Proved && !op.HasBody() {
		answer.Why = "not by changing only what they are about"
	}
	// A body that never succeeds has a counterexample, which says more.
	if answer.Witness == nil && (!answer.Proved || !op.HasBody()) {
		a.undecided(op, answer.Why, "the postconditions of %v can be met", op)
	}
	return true
}

func (a *audit) refutePost(op *contract.Operation) bool {
	own := slices.DeleteFunc(slices.Clone(a.contracts.Invariants), func(g *contract.Guard) bool {
		return !op.Class.Is(g.Invariant.Context)
	})
	refute := func(some []*contract.Guard) witness.Answer { return a.RefutePost(op, some) }
	all := slices.Concat(op.Post, own, op.Pre)
	proof := refute(all)
	if !proof.Proved {
		return false
	}
	needed, proof := spare(all, proof, refute)
	var posts, stated []*contract.Guard
	for _, g := range needed {
		if g.Kind == contract.Postcondition {
			posts = append(posts, g)
		}
		if reason := (count.Reason{Invariant: g.Invariant}); g.Invariant == nil {
			stated = append(stated, g)
		} else if !slices.Contains(proof.Conflict, reason) {
			proof.Conflict = append(proof.Conflict, reason)
		}
	}
	if posts != nil {
		a.add(neverSucceeds, posts[0].Pos, op.String(), "%v can never succeed: no valid outcome meets %s", op, conditions(posts)).cite(stated, proof.Conflict)
	}
	return posts != nil
}

// loophole seeks an outcome that breaks a guard, and has no change that the postconditions could do without.
func (a *audit) loophole(op *contract.Operation, g *contract.Guard) witness.Answer {
	ask := func(stub *witness.Action) witness.Question {
		q := stub.Breaking(g, op.Creates) // or the fault might be in how a new object was filled in
		q.Detail = stub.Needed()
		return q
	}
	q := ask(witness.Stubbing(a.contracts, op, witness.Free))
	if proof := a.Refute(q.Action, expr.And(q.Goal, q.Detail)); proof.Proved {
		return proof
	}
	q = ask(a.attempt(op))
	q.Brief = true
	return a.Find(q)
}

// doubt says why a state may not be valid after all, or is empty.
func (a *audit) doubt(m *model.Model) string {
	for _, inv := range a.unknowable {
		if shows(m, inv.Context) {
			return fmt.Sprintf("there is a counterexample unless %v excludes it, and %s", inv, inv.Body.Unknowable())
		}
	}
	return ""
}

func (a *audit) trusted(answer witness.Answer) witness.Answer {
	if answer.Witness != nil && a.doubt(answer.Before) != "" {
		return witness.Answer{Why: a.doubt(answer.Before)}
	}
	return answer
}

func (a *audit) judge(op *contract.Operation, g *contract.Guard, code string, answer witness.Answer) {
	if answer = a.trusted(answer); answer.Witness == nil {
		if verb := map[bool]string{false: "keeps", true: "always meets"}[code == failsPost]; !answer.Proved {
			a.undecided(op, answer.Why, "%v %s the %v %v", op, verb, g.Kind, g)
		}
		return
	}
	key := [2]any{g.Name, op.Declared.Name}
	if len(op.Overrides) > 0 && a.reported[key] && len(op.Updates) == len(op.Overrides[0].Updates) {
		return
	}
	a.reported[key] = true
	var f *Finding
	switch code {
	case failsPost:
		f = a.add(code, g.Pos, op.String(), "%v can meet its preconditions and fail its postcondition %s", op, g.Short())
	case breaksInvariant:
		f = a.add(code, op.Declared.Pos, op.String(), "%v can meet its preconditions and break the %v %v", op, g.Kind, g)
	default:
		f = a.add(code, op.Declared.Pos, op.String(), "the postconditions of %v allow an outcome that breaks the %v %v", op, g.Kind, g)
	}
	f.tell(a.contracts, answer.Witness, g)
}
