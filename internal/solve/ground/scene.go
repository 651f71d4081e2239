package ground

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A Scene asks for a valid model of some given objects, and for values of variables that make a goal
// true. Its formula has only the links that something reads or requires, so it stays small in a large
// metamodel. A refutation says nothing of other objects.
type Scene struct {
	Cast      []*meta.Class // a place for each, which may stay empty; places of one class come together
	Variables []Variable
	Goal      *core.Expr
	Room      int // for values in a list, beyond the usual
	// Magnitude, unless 0, keeps integers and the lengths of texts within so much of 0, or of the end of their
	// range that is nearest to it. That saves bits.
	Magnitude int64
}

// A Variable is free in a goal, as self and the parameters are in a contract.
type Variable struct {
	*core.Var
	Data     *meta.DataType // of its values; nil for objects
	Optional bool           // it may be null
	// Unborn makes it a bare object of exactly its class, which is no part of the model, and has no value in the answer.
	Unborn bool
}

func (e *encoder) castPlaces() {
	group, first, leading := 0, 0, len(e.Scene.Variables)+4
	for i, class := range e.Scene.Cast {
		if i > 0 && class != e.Scene.Cast[i-1] {
			first = i
		}
		if i == first || i == first+leading {
			group++
		}
		e.addObject([]*meta.Class{class}, e.Input(), group).extra = i >= first+leading
	}
	for _, v := range e.Scene.Variables {
		if v.Unborn {
			o := e.addObject([]*meta.Class{v.Type.Class}, always, 0)
			o.fixed, o.unborn, e.variables[v.Var] = true, true, o.value
		}
	}
}

func (e *encoder) isCast(class *meta.Class) bool {
	return e.Scene == nil || slices.ContainsFunc(e.Scene.Cast, func(c *meta.Class) bool { return c.Is(class) })
}

// needsLinks reports whether a reference that nothing reads must be in the formula.
func (e *encoder) needsLinks(f *meta.Feature) bool {
	return e.Scene == nil || e.readsTree && f.Containment || f.Lower > 0 || f.Opposite != nil && f.Opposite.Lower > 0
}

func (e *encoder) requireGoal() {
	for _, v := range e.Scene.Variables {
		if !v.Unborn {
			e.variables[v.Var] = e.argument(v)
		}
	}
	e.reason = count.Reason{Bound: "the goal"}
	for _, conjunct := range e.Scene.Goal.Conjuncts() {
		e.calls = 0
		v := e.translate(conjunct)
		e.require(e.reason, v.yes, e.tolerated(always, v.vague))
	}
}

func (e *encoder) argument(v Variable) *value {
	given := always
	if v.Optional {
		given = e.Input()
	}
	switch {
	case v.Type.IsCollection():
		return e.someOf(v)
	case v.Data != nil:
		return e.either(given, e.anyValue(v.Data), e.null)
	}
	items := slices.DeleteFunc(e.candidates(v.Type), func(it item) bool { return e.objects[it.value.options[0].id].extra })
	for i, chosen := range e.oneOf(len(items), given) {
		e.Require(chosen.Not(), items[i].when)
		items[i].when = chosen
	}
	return e.atMostOne(items)
}

func (e *encoder) candidates(t *core.Type) []item {
	if t.Kind != core.ObjectType {
		return e.instances(e.Spec.Meta.Object).items
	}
	return e.instances(t.Class).items
}

func (e *encoder) anyValue(t *meta.DataType) *value {
	v, modest := e.variable(t, count.Domain{Min: t.Min, Max: t.Max, Length: count.Any})
	e.note(v.vague, "some values of "+t.Name)
	e.Require(e.modest.Not(), modest)
	e.wish(modest)
	return v
}

func (e *encoder) someOf(v Variable) *value {
	var items []item
	if v.Data == nil {
		items = e.candidates(v.Type.Elem)
	}
	for v.Data != nil && len(items) < listRoom+e.Scene.Room {
		items = append(items, item{always, e.anyValue(v.Data)})
	}
	for i := range items {
		items[i].when = e.And(items[i].when, e.Input())
	}
	if v.Type.Kind == core.CollectionType {
		return e.gather(core.SequenceType, items, true)
	}
	return e.gather(v.Type.Kind, items, true)
}

// arguments returns the simple values of each variable. One that the formula leaves open is invalid.
func (d *decoder) arguments() (all [][]eval.Value) {
	for _, v := range d.Scene.Variables {
		items := []item{{d.variables[v.Var].null.Not(), d.variables[v.Var]}}
		if v.Type.IsCollection() {
			items = d.variables[v.Var].items
		}
		var values []eval.Value
		for _, it := range items {
			if d.values.Holds(it.when) && !v.Unborn {
				values = append(values, d.simple(it.value))
			}
		}
		all = append(all, values)
	}
	return all
}

func (s *Scene) narrow(d count.Domain) count.Domain {
	if s == nil || s.Magnitude == 0 {
		return d
	}
	centre := min(max(0, d.Min), d.Max)
	if centre > math.MinInt64+s.Magnitude && centre < math.MaxInt64-s.Magnitude {
		d.Min, d.Max = max(d.Min, centre-s.Magnitude), min(d.Max, centre+s.Magnitude)
	}
	d.Length.Max = int(min(int64(d.Length.Max), int64(d.Length.Min)+s.Magnitude))
	return d
}
