package witness

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
)

// An Action is a call or an edit whose objects and values are left to the search.
type Action struct {
	*future
	// Partial tells that it leaves out some ways to do the thing, so that no proof can rest on it.
	Partial bool

	contracts *contract.Contracts
	operation *contract.Operation // nil for an edit
	stubbed   bool
	variables []ground.Variable // self and the parameters come first
	given     *core.Expr        // they are as declared
	updates   updates
	result    *core.Expr
	created   []*core.Var
}

func (a *Action) variable(name string, t *core.Type, data *meta.DataType, optional bool) *core.Expr {
	return a.declare(&core.Var{Name: name, Type: t}, data, optional)
}

func (a *Action) declare(v *core.Var, data *meta.DataType, optional bool) *core.Expr {
	a.variables = append(a.variables, ground.Variable{Var: v, Data: data, Optional: optional && (data == nil || !data.Primitive)})
	return expr.Var(v)
}

func (a *Action) seal() *Action {
	a.future = &future{
		alters: func(reads contract.Reads) bool { return a.created != nil || a.updates.alter(reads) },
		step: func(e *core.Expr) *core.Expr {
			switch {
			case e.Op == core.Variable && a.result != nil && e.Var == a.operation.Result:
				return a.result
			case e.Op == core.Library && e.Name == "oclIsNew":
				return a.isNew(e.Args[0])
			case e.Op == core.AllInstances && a.created != nil:
				return a.instancesAfter(e.Class)
			}
			return a.updates.step(e)
		},
	}
	return a
}

// Nulls says which arguments may be null.
type Nulls uint8

// The choices. Ecore makes a parameter optional unless it is told otherwise, so null counts as a
// plausible argument only where the contract speaks of it.
const (
	Plausible Nulls = iota
	Declared        // all that are optional
	Any             // required ones too, and collections of any size
)

func begin(c *contract.Contracts, op *contract.Operation, nulls Nulls) *Action {
	a := &Action{contracts: c, operation: op, given: expr.Truth(true)}
	self := a.declare(op.Self, nil, false)
	if receivers := c.Receivers(op); len(receivers) < len(op.Class.Concrete) {
		a.given = expr.Truth(false)
		for _, class := range receivers {
			a.given = expr.Or(a.given, &core.Expr{Op: core.IsType, Type: core.Boolean, Class: class, Args: []*core.Expr{self}})
		}
	}
	for i, p := range op.Declared.Parameters {
		v := a.declare(op.Params[i], p.Data, nulls == Any || p.Lower == 0 && (nulls == Declared || testsForNull(op, op.Params[i])))
		if v.Type.IsCollection() && nulls != Any && !p.AnyKind {
			a.given = expr.And(a.given, Within(v, p.Lower, p.Upper))
		}
	}
	return a
}

func testsForNull(op *contract.Operation, v *core.Var) bool {
	return slices.ContainsFunc(slices.Concat(op.Pre, op.Post), func(g *contract.Guard) bool {
		return expr.Has(g.Body, func(e *core.Expr) bool {
			isNull := func(arg *core.Expr) bool { return arg.Op == core.Const && arg.Value == nil }
			return slices.ContainsFunc(e.Args, func(arg *core.Expr) bool { return arg.Op == core.Variable && arg.Var == v }) &&
				(e.Op == core.IsUndefined || e.Op == core.AsSet || e.Op == core.Equal && slices.ContainsFunc(e.Args, isNull))
		})
	})
}

// Calling returns a call with the operation's own body, if it has one.
func Calling(c *contract.Contracts, op *contract.Operation, nulls Nulls) *Action {
	a := begin(c, op, nulls)
	a.updates, a.result = op.Updates, op.Value
	return a.seal()
}

// A Latitude says what a stub may do to the places of the frame.
type Latitude uint8

// The latitudes.
const (
	Free   Latitude = iota // anything
	Slight                 // it adds and removes at most one value of each collection
	Guided                 // the same, but it follows the operation's hints
	Idle                   // nothing
)

// Stubbing returns a call whose body may give any result, and new values to the places of the frame.
func Stubbing(c *contract.Contracts, op *contract.Operation, latitude Latitude) *Action {
	a := begin(c, op, Plausible)
	a.stubbed, a.Partial = true, op.Creates || latitude == Idle
	a.varyFrame(latitude)
	return a.seal()
}

func (a *Action) varyFrame(latitude Latitude) {
	op := a.operation
	if op.Result != nil && a.result == nil {
		a.result = a.variable("result", op.Result.Type, op.Declared.Result.Data, op.Declared.Result.Lower == 0)
	}
	for _, place := range op.Frame {
		if latitude == Idle || place.Object == nil && a.born(place.Feature.Owner) != nil {
			continue
		}
		if hints := slices.DeleteFunc(slices.Clone(op.Hints), func(u contract.Update) bool { return !u.Same(place) }); latitude == Guided && len(hints) > 0 {
			a.updates, a.Partial = append(a.updates, hints...), true
			continue
		}
		if f, among := place.Feature, place.Object; among == nil || among.Type.IsCollection() {
			place.Object, a.Partial = a.variable("", core.ClassType(f.Owner), nil, false), true
			if among != nil {
				a.given = expr.And(a.given, expr.Includes(among, place.Object))
			}
		}
		a.vary(place, latitude)
	}
}

func (a *Action) vary(place contract.Place, latitude Latitude) {
	f, t := place.Feature, core.FeatureType(place.Feature)
	if !f.Many() || latitude == Free {
		a.updates = append(a.updates, contract.Update{Place: place, Value: a.orNew(a.variable(f.Name, t, f.Data, f.Lower == 0 && !f.HasDefault || a.born(f.Target) != nil))})
		return
	}
	a.Partial = true
	for _, verb := range []contract.Verb{contract.Remove, contract.Add} {
		a.updates = append(a.updates, contract.Update{Place: place, Verb: verb, Value: a.orNew(a.variable(f.Name, t.Elem, f.Data, true))})
	}
}

// Editing returns a use of a feature's setter, adder or remover. Only one that unsets gives null.
func Editing(c *contract.Contracts, f *meta.Feature, verb contract.Verb, unsets bool) *Action {
	a, t := &Action{contracts: c, given: expr.Truth(true)}, core.FeatureType(f)
	if f.Many() {
		t = t.Elem
	}
	object, value := a.variable("", core.ClassType(f.Owner), nil, false), expr.Null()
	if !unsets {
		value = a.variable(f.Name, t, f.Data, false)
	}
	a.updates = updates{{Place: contract.Place{Object: object, Feature: f}, Verb: verb, Value: value}}
	a.Partial = verb == contract.Remove && !f.Unique // an update removes every occurrence
	return a.seal()
}

// Within is true where a value has that many items.
func Within(values *core.Expr, lower, upper int) *core.Expr {
	within := expr.Truth(true)
	if lower > 0 {
		within = expr.AtMost(expr.Number(lower), expr.Size(values))
	}
	if values.Type.IsCollection() && upper < meta.Unbounded {
		within = expr.And(within, expr.AtMost(expr.Size(values), expr.Number(upper)))
	}
	return within
}

// Runs is true where the body makes only values that a model can hold.
func (a *Action) Runs() *core.Expr {
	runs := expr.Truth(true)
	if a.result != nil && !a.stubbed {
		runs = suits(a.result, a.operation.Declared.Result.Data, true)
	}
	for _, u := range a.updates {
		f := u.Feature
		mayBeNull := a.stubbed || u.Verb == contract.Set && !f.Many() && !f.HasDefault
		runs = expr.And(runs, suits(u.Object, nil, false), suits(u.Value, f.Data, mayBeNull))
		if containment := contract.Containment(f); containment != nil && u.Verb != contract.Remove && u.Value.Type.Kind != core.VoidType {
			runs = expr.And(runs, expr.Each(core.ForAll, expr.Items(u.Value), func(value *core.Expr) *core.Expr {
				if f.Containment {
					return expr.Not(encloses(value, u.Object))
				}
				return expr.Not(encloses(u.Object, value))
			}))
		}
	}
	return runs
}

func suits(value *core.Expr, t *meta.DataType, mayBeNull bool) *core.Expr {
	isDefined := expr.Not(expr.Undefined(value))
	if t != nil && t.Kind == meta.Int && !value.Type.IsCollection() && value.Op != core.Variable {
		isDefined = expr.IsTrue(expr.And(expr.AtMost(expr.Constant(core.Integer, t.Min), value), expr.AtMost(value, expr.Constant(core.Integer, t.Max))))
	}
	if mayBeNull {
		return expr.Or(isDefined, expr.IsTrue(expr.Equal(value, expr.Null())))
	}
	return isDefined
}

func encloses(part, whole *core.Expr) *core.Expr {
	if part.Type.Class == nil || !slices.ContainsFunc(part.Type.Class.Concrete, func(c *meta.Class) bool {
		return slices.ContainsFunc(c.Features, func(f *meta.Feature) bool { return f.Containment })
	}) {
		return expr.Truth(false)
	}
	inside := &core.Expr{Op: core.Library, Name: "eAllContents", Type: &core.Type{Kind: core.OrderedSetType, Elem: core.Any}, Args: []*core.Expr{part}}
	return expr.Or(identical(part, whole), expr.Includes(inside, whole))
}

// Changes is true where some update is not idle.
func (a *Action) Changes() *core.Expr {
	changes := expr.Truth(false)
	for _, u := range a.updates {
		changes = expr.Or(changes, expr.Not(expr.Equal(expr.Get(u.Object, u.Feature), a.updates.get(u.Object, u.Feature))))
	}
	return changes
}

// Passes is true where preconditions, or postconditions, all hold.
func (a *Action) Passes(guards []*contract.Guard) *core.Expr {
	all := expr.Truth(true)
	for _, g := range guards {
		all = expr.And(all, a.Condition(g, g.Body))
	}
	return all
}

// Condition puts the body of a precondition or a postcondition, or a variant of it, in the state before.
func (a *Action) Condition(g *contract.Guard, body *core.Expr) *core.Expr {
	if g.Kind == contract.Postcondition {
		return a.After(body)
	}
	return body
}

// Threatens reports whether the action changes what an invariant or a multiplicity reads.
func (a *Action) Threatens(g *contract.Guard) bool {
	return a.updates.alter(a.contracts.Reads(g)) || a.created != nil && a.born(Rule(g).Context) != nil
}

// Rule returns an invariant or a multiplicity as a condition on one object.
func Rule(g *contract.Guard) *core.Invariant {
	if g.Invariant != nil {
		return g.Invariant
	}
	self := &core.Var{Type: core.ClassType(g.Feature.Owner)}
	lower, upper := contract.Bounds(g.Feature)
	return &core.Invariant{Context: g.Feature.Owner, Self: self, Body: Within(expr.Get(expr.Var(self), g.Feature), lower, upper)}
}

func instances(class *meta.Class) *core.Expr {
	return &core.Expr{Op: core.AllInstances, Type: &core.Type{Kind: core.SetType, Elem: core.ClassType(class)}, Class: class}
}

func applied(rule *core.Invariant, object *core.Expr) *core.Expr {
	return expr.Substitute(rule.Body, map[*core.Var]*core.Expr{rule.Self: object})
}

// Breaks is true where a rule is not true of some object afterwards. The variables that are updated
// come apart from all other objects, which lets a proof see what they share with the preconditions.
func (a *Action) Breaks(rule *core.Invariant) *core.Expr {
	broken := func(x *core.Expr) *core.Expr { return expr.Not(expr.IsTrue(a.After(applied(rule, x)))) }
	var named []*core.Expr
	breaks := expr.Truth(false)
	for _, u := range a.updates {
		for _, x := range []*core.Expr{u.Object, u.Value} {
			isKnown := slices.ContainsFunc(named, func(other *core.Expr) bool { return expr.SamePath(x, other) })
			if x.Op == core.Variable && x.Type.Class != nil && x.Type.Class.Is(rule.Context) && !isKnown {
				named, breaks = append(named, x), expr.Or(breaks, expr.And(expr.Not(expr.Undefined(x)), broken(x)))
			}
		}
	}
	return expr.Or(breaks, expr.Each(core.Exists, a.instancesAfter(rule.Context), func(x *core.Expr) *core.Expr {
		other := expr.Truth(true)
		for _, y := range named {
			other = expr.And(other, expr.Not(expr.Equal(x, y)))
		}
		return expr.And(other, broken(x))
	}))
}

// Keeps is true where all invariants and multiplicities but some hold afterwards.
func (a *Action) Keeps(but ...*contract.Guard) *core.Expr {
	all := expr.Truth(true)
	for _, g := range slices.Concat(a.contracts.Multiplicities, a.contracts.Invariants) {
		if a.Threatens(g) && !slices.Contains(but, g) {
			rule := Rule(g)
			all = expr.And(all, expr.Each(core.ForAll, a.instancesAfter(rule.Context), func(x *core.Expr) *core.Expr { return a.After(applied(rule, x)) }))
		}
	}
	return all
}
