package contract

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// Assignable reports whether a body can give a feature values.
func Assignable(f *meta.Feature) bool {
	return !f.Derived && !f.Hidden && !f.Static && !f.Auxiliary && (f.Target != nil || f.Data.Kind != meta.FeatureMap)
}

// Same reports whether two places are written alike.
func (p Place) Same(other Place) bool {
	return p.Feature == other.Feature && (p.Object == other.Object || p.Object != nil && other.Object != nil && expr.SamePath(p.Object, other.Object))
}

// edits reads a collection as a many-valued feature, and the steps that lead from its values to it.
func edits(e *core.Expr) (place Place, steps []Update, ok bool) {
	var source *core.Expr
	var last []Update
	switch {
	case e.Op == core.Get:
		return Place{e.Args[0], e.Feature}, nil, e.Feature.Many()
	case e.Op == core.Convert:
		return edits(e.Args[0])
	case e.Op == core.Union:
		source, last = e.Args[0], each(Add, e.Args[1])
	case e.Op == core.Library && e.Name == "append":
		source, last = e.Args[0], each(Add, e.Args[1])
	case e.Op == core.Select:
		if value := expr.Excluded(e); value != nil {
			source, last = e.Args[0], each(Remove, value)
		}
	case e.Op == core.Let && e.Variant == core.Strict && e.Args[1].Op == core.Select:
		verb, isMembership := membership(e, core.Select)
		if value := expr.Excluded(e.Args[1]); isMembership && verb == Remove || value != nil && value.Op == core.Variable && value.Var == e.Var {
			source, last = e.Args[1].Args[0], each(Remove, e.Args[0])
		}
	}
	if source == nil {
		return place, nil, false
	}
	place, steps, ok = edits(source)
	for _, u := range last {
		u.Place = place
		steps, ok = append(steps, u), ok && fits(expr.Items(u.Value).Type, core.FeatureType(place.Feature))
	}
	return place, steps, ok
}

// each takes a literal apart, so that a body reads as it was meant.
func each(verb Verb, values *core.Expr) (steps []Update) {
	if values.Op != core.Collection || len(values.Args) > 1 && values.Type.Kind.IsUnique() {
		return []Update{{Verb: verb, Value: values}}
	}
	for _, value := range values.Args {
		steps = append(steps, Update{Verb: verb, Value: value})
	}
	return steps
}

// membership knows what includesAll and excludesAll lower to, or with a Select intersection and excludingAll.
func membership(let *core.Expr, op core.Op) (verb Verb, ok bool) {
	iteration := let.Args[1]
	if iteration.Op != op {
		return 0, false
	}
	test := iteration.Args[1]
	if verb = Add; test.Op == core.Not {
		test, verb = test.Args[0], Remove
	}
	return verb, test.Op == core.Includes && expr.SamePath(test.Args[0], expr.Var(let.Var)) && expr.SamePath(test.Args[1], expr.Var(iteration.Var))
}
