package solve

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A Staging is what SAT made of a scene.
type Staging struct {
	Verdict ground.Verdict
	Gaps    []ground.Gap
	// Model is valid, and nil if none was found. Where there are gaps, the goal may yet be false of it.
	Model     *model.Model
	Arguments [][]eval.Value
}

// Stage gives a scene to SAT, with about so much work.
func (q *Inquiry) Stage(scene *ground.Scene, work int) Staging {
	budget := &logic.Budget{Work: work, Stopped: q.stopped}
	answer := ground.Solve(ground.Query{Analysis: q.Analysis, Scene: scene, Gates: work / 4}, budget)
	staging := Staging{Verdict: answer.Verdict, Gaps: answer.Gaps}
	if *q.work -= answer.Work + len(q.Analysis.Spec.Meta.Features); answer.Verdict != ground.Found || q.overfull {
		return staging
	}
	w := q.search()
	m := w.search.NewModel()
	w.Seed(1, 0)
	w.Work, w.search.Size.Max, w.limit = 0, 2*len(scene.Cast)+20, work/repairCost/20
	staging.Arguments = answer.Write(m, func() { w.builder.Adopt(m, w.search.Uniform()) })
	if w.accepts(m) || w.finish(m, q.stopped) {
		staging.Model = m
	}
	*q.work -= repairCost * w.Work
	return staging
}

// Complete gives values, links and further objects to bare objects of some classes until they are a valid model,
// with about so much work. It may drop some of them, and returns nil if it fails.
func (q *Inquiry) Complete(cast []*meta.Class, attempt, work int) *model.Model {
	if q.overfull {
		return nil
	}
	w := q.search()
	m := w.search.NewModel()
	for _, class := range cast {
		m.Create(class)
	}
	w.Seed(1, uint64(attempt))
	w.Work, w.search.Size.Max, w.limit = 0, 2*len(cast)+20, work/repairCost
	w.builder.Adopt(m, q.uniform())
	found := w.accepts(m) || w.finish(m, q.stopped)
	if *q.work -= repairCost * w.Work; !found {
		return nil
	}
	return m
}
