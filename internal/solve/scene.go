package solve

import (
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
