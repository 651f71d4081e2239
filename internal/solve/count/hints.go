package count

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// noteHints records what an invariant suggests about the values to draw. Unlike facts, hints may be
// wrong: no proof rests on them.
func (f *Facts) noteHints(body *core.Expr) {
	var read []*meta.Feature
	calculates := false
	for e := range body.Reachable() {
		switch e.Op {
		case core.Get:
			read = append(read, e.Feature)
		case core.Add, core.Subtract, core.Multiply, core.Sum, core.Library:
			calculates = calculates || e.Type.Kind == core.IntegerType || e.Type.Kind == core.RealType
		case core.IsUnique:
			if key := e.Args[1]; key.Op == core.Get {
				f.distinct[key.Feature] = true
			}
		case core.Convert:
			if key := collected(e.Args[0]); key != nil && e.Type.Kind == core.SetType && key.Data != nil {
				f.distinct[key] = true
			}
		case core.Not:
			f.noteCompared(e.Args[0])
		case core.Select, core.Exists:
			for _, conjunct := range e.Args[1].Conjuncts() {
				f.noteCompared(conjunct)
			}
		}
	}
	for _, feature := range read {
		f.computed[feature] = f.computed[feature] || calculates
	}
}

// Descent returns 1 or -1 for a reference that an invariant keeps acyclic, and the other for its
// inverse. Links that all go that way in some order of the objects make no cycle. Otherwise it is 0.
func (f *Facts) Descent(reference *meta.Feature) int {
	for _, fact := range f.acyclics {
		switch reference {
		case fact.feature:
			return 1
		case fact.feature.Inverse:
			return -1
		}
	}
	return 0
}

// noteCompared takes a search for two equal values of one attribute as a wish that there be none.
func (f *Facts) noteCompared(e *core.Expr) {
	if e.Op == core.Equal && e.Args[0].Op == core.Get && e.Args[0].Feature == e.Args[1].Feature {
		f.distinct[e.Args[0].Feature] = true
	} else if e.Op == core.Includes && e.Args[1].Op == core.Get && collected(e.Args[0]) == e.Args[1].Feature {
		f.distinct[e.Args[1].Feature] = true
	}
}

// collected returns the feature that e collects, if that is what it does.
func collected(e *core.Expr) *meta.Feature {
	if e.Op != core.Collect || e.Args[1].Op != core.Get {
		return nil
	}
	return e.Args[1].Feature
}
