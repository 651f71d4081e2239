package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// An acyclic fact says that a reference has no cycle among the instances of a class.
type acyclic struct {
	reason  Reason
	context *meta.Class
	feature *meta.Feature
}

// excludesSelf records the references of which a collection that lacks self holds every successor of self.
func (r reader) excludesSelf(collection *core.Expr) {
	r.parts(collection, func(r reader, e *core.Expr) {
		if e.Op != core.Closure {
			return
		}
		r.parts(e.Args[1], func(_ reader, step *core.Expr) {
			if step.Op != core.Get || step.Feature.Target == nil || step.Args[0].Op != core.Variable || step.Args[0].Var != e.Var {
				return
			}
			r.parts(e.Args[0], func(r reader, start *core.Expr) {
				if r.isSelf(start) || r.own(start) == step.Feature {
					r.acyclics = append(r.acyclics, acyclic{r.reason, r.context, step.Feature})
				}
			})
		})
	})
}

// parts visits expressions whose values a collection surely holds.
func (r reader) parts(e *core.Expr, visit func(reader, *core.Expr)) {
	switch r, e = r.resolve(e); e.Op {
	case core.Union, core.Convert, core.AsSet, core.Collection:
		for _, arg := range e.Args {
			r.parts(arg, visit)
		}
	default:
		visit(r, e)
	}
}

// findEnds uses that every path of a finite acyclic relation ends, in either direction. It kills the
// classes whose objects each need a successor among those same classes.
func (a *Analysis) findEnds(acyclics []acyclic) {
	for _, fact := range acyclics {
		if !a.counts(fact.reason) {
			continue
		}
		for _, f := range [...]*meta.Feature{fact.feature, fact.feature.Inverse} {
			if f != nil {
				a.killEndless(among(fact.context.Concrete, a.alive), f)
			}
		}
	}
}

func (a *Analysis) killEndless(endless []*meta.Class, f *meta.Feature) {
	for before := -1; before != len(endless); {
		before = len(endless)
		set := a.classSet(endless)
		within := func(targets []*meta.Class) bool {
			return !slices.ContainsFunc(targets, func(c *meta.Class) bool { return !set.Has(c.ID) })
		}
		endless = slices.DeleteFunc(endless, func(c *meta.Class) bool {
			if !c.Is(f.Owner) {
				return true
			}
			s := a.Slot(c.ID, f)
			return !s.Required() || !within(s.Targets) &&
				!slices.ContainsFunc(s.Quotas, func(q Quota) bool { return q.Min > 0 && within(among(s.Targets, q.Of)) })
		})
	}
	for _, c := range endless {
		a.alive.Remove(c.ID)
	}
}
