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

// noteCompared takes a search for two equal values of one attribute as a wish that there be none.
func (f *Facts) noteCompared(e *core.Expr) {
	if e.Op == core.Equal && e.Args[0].Op == core.Get && e.Args[0].Feature == e.Args[1].Feature {
		f.distinct[e.Args[0].Feature] = true
	}
}
