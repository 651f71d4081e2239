package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

type lit = logic.Lit

const (
	never  = logic.False
	always = logic.True
)

// An encoder translates one query.
type encoder struct {
	Query
	*logic.Circuit
	budget *logic.Budget
	steps  int

	seed      *model.Model // the partial model, if that is in force
	objects   []*object
	state     *state
	read      map[*meta.Feature]bool // by what is in force
	readsTree bool                   // that reads containers or contents
	texts

	reasons   []count.Reason
	selectors []lit // by reason
	strict    lit   // nothing that must hold is vague
	modest    lit   // numbers and texts are small
	guesses   []lit // where one holds, even a strict model may be wrong
	wishes    []wish
	gaps      []Gap

	scope
	null *value
}

func newEncoder(q Query, budget *logic.Budget) *encoder {
	e := &encoder{Query: q, budget: budget, read: map[*meta.Feature]bool{}, null: &value{status: status{null: always}}, scope: newScope()}
	e.Circuit = logic.New(min(q.Gates, MaxGates), func() { panic(TooLarge) })
	if q.Heeds(count.SeedReason) && q.Alone == nil {
		e.seed = q.Bounds.Seed
	}
	return e
}

// encode builds the formula, and returns Found unless a limit ends that.
func (e *encoder) encode() (verdict Verdict) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case Verdict:
			verdict = stop
		default:
			panic(stop)
		}
	}()
	e.strict, e.modest = e.Input(), e.Input()
	e.survey()
	e.populate()
	e.state = e.newState()
	for _, inv := range e.Spec.Invariants {
		if reason := (count.Reason{Invariant: inv}); e.Heeds(reason) {
			e.requireInvariant(reason, inv)
		}
	}
	switch {
	case e.Scene != nil:
		e.requireGoal()
	case e.Alone == nil:
		e.requireBounds()
	default:
		for _, condition := range e.conditions() {
			e.requireOf(count.WhereReason(condition), condition, e.objects[0], always)
		}
	}
	if e.Like != nil {
		e.resemble()
	} else {
		e.breakSymmetry()
		e.wishPlainness()
	}
	return Found
}

// spend counts work that makes no gates, since constants fold away but still take time and memory.
func (e *encoder) spend(steps int) {
	const stepsPerGate, pollEvery = 8, 1 << 14
	before := e.steps
	if e.steps += steps; e.steps > stepsPerGate*e.Gates {
		panic(TooLarge)
	}
	if before/pollEvery != e.steps/pollEvery && e.budget.Ended() {
		panic(OutOfWork)
	}
}

// survey notes which features and texts the conditions in force can tell apart.
func (e *encoder) survey() {
	var bodies []*core.Expr
	for _, inv := range e.Spec.Invariants {
		if e.Heeds(count.Reason{Invariant: inv}) && (e.Alone == nil || e.Alone.Is(inv.Context)) && e.isCast(inv.Context) {
			bodies = append(bodies, inv.Body)
		}
	}
	for _, condition := range e.conditions() {
		bodies = append(bodies, condition.Body)
	}
	if e.Scene != nil {
		bodies = append(bodies, e.Scene.Goal)
	}
	e.texts = newTexts()
	for _, body := range bodies {
		for x := range body.Reachable() {
			if text, ok := x.Value.(string); ok && x.Op == core.Const {
				e.intern(text)
			}
			e.measured = e.measured || x.Op == core.Length
			e.readsTree = e.readsTree || x.ReadsTree()
			if x.Op == core.Get {
				e.read[x.Feature] = true
			}
		}
	}
	for _, f := range e.Spec.Meta.Features {
		for _, key := range f.DistinctBy() {
			e.read[key] = true
		}
	}
}

// conditions returns those on the first root that are in force.
func (e *encoder) conditions() []*core.Invariant {
	return slices.DeleteFunc(slices.Clone(e.Bounds.Where), func(condition *core.Invariant) bool {
		return e.Alone != nil && !e.First || !e.Heeds(count.WhereReason(condition))
	})
}

// require demands one of the literals, as long as the reason is selected.
func (e *encoder) require(reason count.Reason, lits ...lit) {
	if slices.Contains(lits, always) {
		return
	}
	at := len(e.reasons) - 1
	if at < 0 || e.reasons[at] != reason {
		at = slices.Index(e.reasons, reason)
	}
	if at < 0 {
		at, e.reasons, e.selectors = len(e.reasons), append(e.reasons, reason), append(e.selectors, e.Input())
	}
	e.Require(append(lits, e.selectors[at].Not())...)
}

func (e *encoder) requireInvariant(reason count.Reason, inv *core.Invariant) {
	for _, o := range e.objects {
		if !e.Excused[o.origin] && !o.unborn {
			e.requireOf(reason, inv, o, e.is(o, inv.Context))
		}
	}
}

// requireOf demands that a condition is true of an object, where it applies.
func (e *encoder) requireOf(reason count.Reason, condition *core.Invariant, o *object, applies lit) {
	if applies == never {
		return
	}
	e.reason = reason
	defer e.bind(condition.Self, o.value)()
	for _, conjunct := range condition.Body.Conjuncts() {
		e.calls = 0
		v := e.translate(conjunct)
		e.require(reason, applies.Not(), v.yes, e.tolerated(applies, v.vague))
	}
}

// tolerated lets a vague condition pass unless the model is to be strict. One that is vague in
// every model passes anyway, so that the others can still be made sure.
func (e *encoder) tolerated(applies, vague lit) lit {
	if vague == always {
		e.guesses = append(e.guesses, applies)
		return always
	}
	return e.And(vague, e.strict.Not())
}

// note records a gap, unless it never matters.
func (e *encoder) note(when lit, what string) {
	if when != never && !slices.ContainsFunc(e.gaps, func(g Gap) bool { return g.What == what }) {
		e.gaps = append(e.gaps, Gap{e.reason, what})
	}
}

// gap returns the value of a construct that has no encoding.
func (e *encoder) gap(what string) *value {
	e.note(always, what)
	return &value{status: status{vague: always}}
}

// guess is for a value that is right if the lists of the model are in the order of the objects, as
// they mostly are. A strict model takes it for granted; for any other it is vague when order matters.
func (e *encoder) guess(orderMatters lit, v *value) *value {
	if orderMatters == never {
		return v
	}
	e.note(orderMatters, "the order of a collection")
	e.guesses = append(e.guesses, orderMatters)
	return e.unless(status{vague: e.And(orderMatters, e.strict.Not())}, v)
}
