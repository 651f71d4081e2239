package eval

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A backLink is the condition on which an iteration over all instances turns, as in
//
//	Loan.allInstances()->select(l | l.member = self)
//
// A model that changes can keep no index for a join, but the store knows who refers to an object.
type backLink struct {
	feature *meta.Feature
	target  *core.Expr
}

// referrers returns the source of an iteration over all instances, less those that are not linked as it asks.
func (env *Env) referrers(e *core.Expr) (Code, bool) {
	if e.Args[0].Op != core.AllInstances || e.Op != core.ForAll && e.Op != core.Exists && e.Op != core.Select {
		return nil, false
	}
	link, ok := backLinkOf(e.Args[1], e.Var, e.Op == core.ForAll)
	if !ok {
		return nil, false
	}
	class, all, target := e.Args[0].Class, env.Compile(e.Args[0]), env.operand(link.target)
	classes := core.Instantiable(class)
	return func() Value {
		if env.remembers() || env.model.Size() < manyObjects || env.model.IsLoose() {
			return all()
		}
		to := target.value()
		if !env.isInstance(to, link.feature.Target) {
			return all()
		}
		height := len(env.stack)
		for _, cell := range env.held(to, link.feature.Inverse) {
			if from := ObjectValue(model.Object(cell)); env.isInstance(from, class) {
				env.push(from)
			}
		}
		items := env.pop(height)
		rank := func(v Value) int { return slices.Index(classes, env.model.Class(v.Object())) }
		slices.SortFunc(items, func(a, b Value) int { return cmp.Or(rank(a)-rank(b), int(a.Object()-b.Object())) })
		return env.distinct(Set, items)
	}, true
}

// manyObjects is the size of a model from which it pays to read a link from its other end.
const manyObjects = 4 * long

// backLinkOf finds a link from the item to a variable, without which e evaluates to outcome.
func backLinkOf(e *core.Expr, item *core.Var, outcome bool) (link backLink, ok bool) {
	from := func(get, target *core.Expr) (backLink, bool) {
		return backLink{get.Feature, target}, get.Op == core.Get && get.Feature.Inverse != nil &&
			get.Args[0].Op == core.Variable && get.Args[0].Var == item && target.Op == core.Variable && target.Var != item
	}
	switch {
	case e.Op == core.Not:
		return backLinkOf(e.Args[0], item, !outcome)
	case e.Op == core.And && !outcome, e.Op == core.Or && outcome:
		if link, ok = backLinkOf(e.Args[0], item, outcome); !ok {
			return backLinkOf(e.Args[1], item, outcome)
		}
	case e.Op == core.Includes && !outcome:
		return from(e.Args[0], e.Args[1])
	case e.Op == core.Equal && !outcome && e.Variant == core.Plain && !e.Args[0].Type.IsCollection() && !e.Args[1].Type.IsCollection():
		if link, ok = from(e.Args[0], e.Args[1]); !ok {
			return from(e.Args[1], e.Args[0])
		}
	}
	return link, ok
}

// linked reports whether an object's list holds a target. Of a long list it reads the target's end of
// the link, which the comings and goings of others leave alone.
func (env *Env) linked(o model.Object, f *meta.Feature, target Value) bool {
	switch isTarget := env.isInstance(target, f.Target); {
	case env.Reads == nil:
	case !isTarget || env.model.Size() < manyObjects || env.model.Len(o, f) < long:
		env.read(model.FeaturePlace(o, f))
	case f.Containment:
		env.read(model.ContainerPlace(target.Object()))
	default:
		env.read(model.FeaturePlace(target.Object(), f.Inverse))
	}
	return env.isInstance(target, f.Target) && env.model.Linked(o, f, target.Object())
}
