package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A Step leads from a valid model to a second state of the same objects, which keeps to the
// multiplicities, and to the invariants only as far as the goals say.
type Step struct {
	// Changes are the features that may differ afterwards, with their opposites.
	Changes   []*meta.Feature
	Variables []Variable
	Goals     []Goal
}

// A Variable is free in the goals, as self, a parameter and the result are in a contract.
type Variable struct {
	*core.Var
	Data     *meta.DataType // nil for an object
	Optional bool           // it may be null
}

// A Goal is a condition on one of the states. In the later one, @pre reads the earlier.
type Goal struct {
	Name      string
	Condition *core.Expr      // over the variables, or else
	Invariant *core.Invariant // on all its instances
	After     bool
	Negated   bool // it must be false, null or invalid
}

// Reason returns what stands for the goal in a conflict.
func (g Goal) Reason() count.Reason { return count.Reason{Invariant: g.Invariant, Bound: g.Name} }

func (g Goal) body() *core.Expr {
	if g.Invariant != nil {
		return g.Invariant.Body
	}
	return g.Condition
}

func (s *Step) changes(f *meta.Feature) bool {
	return slices.Contains(s.Changes, f) || f.Opposite != nil && slices.Contains(s.Changes, f.Opposite)
}

func (e *encoder) requireStep() {
	// What count has concluded from invariants and bounds need not hold afterwards.
	structural := e.Under(func(r count.Reason) bool { return r.Invariant == nil && r.Bound == "" && e.Heeds(r) })
	before := e.states[0]
	after := e.newState(structural, before)
	for _, v := range e.Step.Variables {
		e.variables[v.Var] = e.argument(v)
		e.arguments = append(e.arguments, e.variables[v.Var])
	}
	for _, goal := range e.Step.Goals {
		if e.state, e.reason, e.calls = before, goal.Reason(), 0; goal.After {
			e.state = after
		}
		if !e.Heeds(e.reason) {
			continue
		}
		v := e.goal(goal)
		met := v.yes
		if goal.Negated {
			met = e.Or(v.yes, v.vague).Not()
		}
		e.require(e.reason, met, e.tolerated(always, v.vague))
	}
}

func (e *encoder) goal(g Goal) *value {
	if g.Invariant == nil {
		return e.translate(g.Condition)
	}
	var instances []item
	for _, it := range e.instances(g.Invariant.Context).items {
		instances = append(instances, item{it.when, e.with(g.Invariant.Self, it.value, g.Invariant.Body)})
	}
	return e.connect(true, instances)
}

func (e *encoder) argument(v Variable) *value {
	given := always
	if v.Optional {
		given = e.Input()
	}
	switch {
	case v.Type.Kind == core.ObjectType:
		items := e.instances(v.Type.Class).items
		for i, chosen := range e.oneOf(len(items), given) {
			e.Require(chosen.Not(), items[i].when)
			items[i].when = chosen
		}
		return e.atMostOne(items)
	case v.Data == nil || v.Type.IsCollection():
		return e.gap("a variable of type " + v.Type.String())
	}
	value, modest := e.variable(v.Data, count.Domain{Min: v.Data.Min, Max: v.Data.Max, Length: count.Any})
	e.note(value.vague, "some values of "+v.Data.Name)
	e.Require(e.modest.Not(), modest)
	e.wish(modest)
	return e.either(given, value, e.null)
}

// atPre takes the last step of an expression in the state before.
func (e *encoder) atPre(x *core.Expr) *value {
	if x.Op == core.Convert {
		return e.apply(x, []*value{e.atPre(x.Args[0])})
	}
	if x.Op != core.Get && x.Op != core.Call && x.Op != core.Container && x.Op != core.AllInstances && x.Name != "containerBy" {
		return e.gap("@pre on such an expression")
	}
	args := e.operands(x)
	defer func(now *state) { e.state = now }(e.state)
	if e.state = e.states[0]; x.Op == core.Library {
		return e.onObject(x, args[0])
	}
	return e.apply(x, args)
}
