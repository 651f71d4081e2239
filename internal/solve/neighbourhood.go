package solve

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// Workers share the memory of one largest formula.
const (
	solversAtOnce = 4
	workerGates   = ground.MaxGates / solversAtOnce
)

// propagationsPerObject are made in the time that it takes to build an object.
const propagationsPerObject = 50

// A neighbourhood starts with so many objects, and doubles up to so many.
const narrowest, widest = 6, 48

// rescue lets SAT turn a failed construction into a valid model that keeps what it can of its
// choices: first with the same objects, and then with any.
func (w *Worker) rescue(m *model.Model, weights *trait.Weights, attempt int, stopped func() bool) bool {
	s := w.search
	s.solvers <- struct{}{}
	defer func() { <-s.solvers }()
	allowance := workerWork + workPerObject*m.Size()
	near, anew := &logic.Budget{Work: allowance, Stopped: stopped}, &logic.Budget{Work: allowance, Stopped: stopped}
	defer func() { w.Work += (2*allowance - near.Work - anew.Work) / propagationsPerObject }()
	sizes := orAny(s.Problem.Bounds.Size)
	if w.grown && m.Size() > 0 && sizes.Has(m.Size()) && w.mendLocally(m, near) {
		return !stopped()
	}
	ceiling := m.Size()
	if s.fallback != nil {
		if ceiling = s.fallback.Size(); attempt == 0 {
			ceiling = min(max(m.Size(), ceiling), 2*ceiling)
		}
	}
	sizes = count.Range{Min: max(sizes.Min, 1), Max: min(max(ceiling, sizes.Min), sizes.Max)}
	answer := ground.Solve(ground.Query{Analysis: s.Analysis, Size: sizes, Gates: workerGates, Like: m, Below: w.Below}, anew)
	return answer.Verdict == ground.Found && w.realise(answer, m, weights, stopped) && !stopped()
}

// stray makes m a variation of the model that SAT found at first, one neighbourhood at a time. That
// is cheap even where a model is hard to find. It fails only if it is stopped.
func (w *Worker) stray(m *model.Model, weights *trait.Weights, stopped func() bool) bool {
	const rounds = 4
	s := w.search
	s.solvers <- struct{}{}
	defer func() { <-s.solvers }()
	w.builder.Build(m, weights, build.Attempt{}) // so that the builder keeps no choices of an earlier task
	m.CopyFrom(s.fallback)
	for trial, round := s.NewModel(), 0; round < rounds && !stopped(); round++ {
		trial.CopyFrom(m)
		start := build.Pick(w.Random, slices.Collect(m.Objects()))
		free := w.around(m, []model.Object{start}, min(m.Size()/2+1, 2*narrowest))
		q := ground.Query{Analysis: s.Analysis, Gates: workerGates, Like: trial, Free: free, Stray: true, Below: w.Below}
		answer := ground.Solve(q, &logic.Budget{Work: workerWork / rounds, Stopped: stopped})
		if w.Work += answer.Work / propagationsPerObject; answer.Verdict == ground.Found && w.realise(answer, trial, weights, stopped) {
			m.CopyFrom(trial)
		}
	}
	return !stopped()
}

// realise makes m the model that SAT found, and reports whether it is valid. Repair sees to what the
// formula left open.
func (w *Worker) realise(answer *ground.Answer, m *model.Model, weights *trait.Weights, stopped func() bool) bool {
	answer.Write(m, func() { w.builder.Adopt(m, weights) })
	return w.accepts(m) || w.finish(m, stopped)
}

func (w *Worker) finish(m *model.Model, stopped func() bool) bool {
	const patientAttempt = 2
	tactic := w.search.rules.TacticFor(patientAttempt, w.Random)
	tactic.Staged = false
	return w.mend(m, tactic, stopped)
}

// mendLocally mends a few offenders at a time, with all of the model fixed but their neighbourhood.
func (w *Worker) mendLocally(m *model.Model, budget *logic.Budget) bool {
	const atOnce = 4
	for before := m.Size() + 1; ; {
		offenders := w.offenders(m)
		if len(offenders) == 0 {
			return true
		}
		if len(offenders) >= before {
			return w.finish(m, budget.Stopped)
		}
		before = len(offenders)
		q := ground.Query{Analysis: w.search.Analysis, Gates: workerGates, Like: m, Below: w.Below, Excused: map[model.Object]bool{}}
		if m.Size() <= widest {
			q.Free = slices.Collect(m.Objects())
		} else {
			q.Free = slices.Clone(offenders[:min(len(offenders), atOnce)])
			for _, o := range offenders[len(q.Free):] {
				q.Excused[o] = true
			}
		}
		if !w.widen(q, budget) {
			return false
		}
	}
}

// widen frees more and more objects until the query has an answer, which it writes into its model.
func (w *Worker) widen(q ground.Query, budget *logic.Budget) bool {
	for size := narrowest; size <= widest && budget.Work > 0; size *= 2 {
		q.Free = w.around(q.Like, q.Free, size)
		answer := ground.Solve(q, budget)
		if answer.Verdict == ground.Found {
			answer.Write(q.Like, nil)
			return true
		}
		if answer.Verdict != ground.Refuted || len(q.Free) == q.Like.Size() {
			break
		}
	}
	return false
}

// offenders returns objects at which a model is wrong, and none only if it is right.
func (w *Worker) offenders(m *model.Model) (objects []model.Object) {
	const most = 1000
	for _, v := range w.validator.CheckScope(m, validate.Scope{Limit: most}).Violations {
		objects = append(objects, v.Object)
	}
	if !w.meetsBounds(m) {
		objects = append(objects, m.FirstRoot())
	}
	slices.Sort(objects)
	return slices.Compact(objects)
}

// around adds objects that the given ones are linked to, or could be, until there are so many.
func (w *Worker) around(m *model.Model, objects []model.Object, size int) []model.Object {
	for tries := 0; len(objects) < min(size, m.Size()) && tries < 100*size; tries++ {
		// The objects that came first are nearest to the fault.
		from := objects[w.Below(1+w.Below(len(objects)))]
		next := m.Container(from)
		if slots := m.Class(from).Slots; len(slots) > 0 && !w.OneIn(8) {
			next = w.across(m, from, build.Pick(w.Random, slots))
		}
		if next != model.None && !slices.Contains(objects, next) {
			objects = append(objects, next)
		}
	}
	return objects
}

func (w *Worker) across(m *model.Model, from model.Object, f *meta.Feature) model.Object {
	if f.Target == nil || len(f.Target.Concrete) == 0 {
		return model.None
	}
	if linked := m.Values(from, f); len(linked) > 0 && !w.OneIn(4) {
		return model.Object(build.Pick(w.Random, linked))
	}
	if others := m.Extent(build.Pick(w.Random, f.Target.Concrete)); len(others) > 0 {
		return build.Pick(w.Random, others)
	}
	return model.None
}
