package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// This file has the handshake lemma: links that are all mutual, and never loops, are even in number.

// A property holds of a reference among all of its targets.
type property struct {
	reason    Reason
	reference *meta.Feature
}

// readMutual records e if it says that self is a successor of its successor.
func (r reader) readMutual(e *core.Expr, next successor) {
	if back := r.besideSelf(e); back != nil && back.Op == core.Get && r.successorBy(back.Args[0], next) == back.Feature {
		r.addProperty(&r.mutual, back.Feature, next)
	}
}

// readLoopless records e, which is false, if it says that self is its own successor.
func (r reader) readLoopless(e *core.Expr, next successor) {
	other := r.besideSelf(e)
	if other == nil {
		return
	}
	if f := r.successorBy(other, next); f != nil {
		r.addProperty(&r.loopless, f, next)
	} else if f := r.own(other); f != nil && e.Op == core.Includes {
		r.addProperty(&r.loopless, f, next)
	}
}

// besideSelf returns the object that e equates with self, or the collection that e looks for it in, or nil.
func (r reader) besideSelf(e *core.Expr) *core.Expr {
	switch {
	case e.Op == core.Includes && r.isSelf(e.Args[1]) && e.Args[0].Op == core.AsSet:
		return e.Args[0].Args[0]
	case (e.Op == core.Includes || e.Op == core.Equal) && r.isSelf(e.Args[1]):
		return e.Args[0]
	case e.Op == core.Equal && r.isSelf(e.Args[0]):
		return e.Args[1]
	}
	return nil
}

func (r reader) addProperty(to *[]property, f *meta.Feature, next successor) {
	if f.Target != nil && f.Target.Is(r.context) && (f.Unique || !f.Many()) && (next.via == nil || next.via == f) {
		*to = append(*to, property{r.reason, f})
	}
}

func (a *Analysis) findPaired() {
	for _, m := range a.mutual {
		isLoopless := func(l property) bool { return l.reference == m.reference && a.counts(l.reason) }
		if slices.ContainsFunc(a.loopless, isLoopless) && a.counts(m.reason) {
			a.paired = append(a.paired, m.reference)
		}
	}
}

// addPairing says that an even number lies between the fewest and the most links of the reference.
func (s *system) addPairing(f *meta.Feature) {
	var fewest, most []Term
	for _, c := range among(f.Target.Concrete, s.alive) {
		slot := s.Slot(c.ID, f)
		if slot.Max == meta.Unbounded {
			return
		}
		fewest, most = append(fewest, Term{c, -slot.Min}), append(most, Term{c, slot.Max})
	}
	pairs := s.NewVar()
	s.atLeast(append(s.terms(fewest), ilp.Term{Var: pairs, Coefficient: 2}), 0)
	s.atLeast(append(s.terms(most), ilp.Term{Var: pairs, Coefficient: -2}), 0)
}
