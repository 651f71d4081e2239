package consistency

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A question is what SAT is asked.
type question struct {
	census *census
	// exact asks for a whole witness. Otherwise only the shown links and what they imply are there,
	// and counts stand in for the lower bounds.
	exact  bool
	fresh  int  // objects that may be added
	proves bool // a refutation holds of the pair
}

const outOfWork = "the search ran out of its budget of work, which --timeout lifts"

// tooLarge ends the encoding of a formula.
type tooLarge struct{}

// ask returns the world of a solution, which has links only if the question is exact. A refutation that proves is a clash.
func (t *trial) ask(q question) (*world, logic.Verdict) {
	if t.budget.Work <= 0 || t.stopped() {
		t.limit = cmp.Or(t.limit, outOfWork)
		return nil, logic.Unknown
	}
	f := t.newFormula(q)
	if f == nil {
		t.limit = cmp.Or(t.limit, "counting and flows leave it open, and the diagram is too large for SAT")
		return nil, logic.Unknown
	}
	solver := logic.NewSolver(f.Circuit)
	verdict := solver.Solve(litsOf(f.reasons), t.budget)
	switch {
	case verdict == logic.Satisfiable:
		return f.decode(solver.Assignment()), verdict
	case verdict == logic.Unknown:
		t.limit = cmp.Or(t.limit, outOfWork)
	case q.proves:
		t.clash(func() *diag.Diagnostic { return f.describe(solver) })
	}
	return nil, verdict
}

func (t *trial) newFormula(q question) (f *formula) {
	defer func() {
		if r := recover(); r != nil && r != (tooLarge{}) {
			panic(r)
		} else if r != nil {
			f = nil
		}
	}()
	f = &formula{question: q, t: t, slots: map[cell]logic.Lit{}, rules: map[rule]logic.Lit{}}
	f.Circuit = logic.New(ground.MaxGates, func() { panic(tooLarge{}) })
	f.encode()
	return f
}

func litsOf(reasons []reason) []logic.Lit {
	lits := make([]logic.Lit, len(reasons))
	for i, r := range reasons {
		lits[i] = r.Lit
	}
	return lits
}

func (f *formula) decode(a logic.Assignment) *world {
	var kinds []*kind
	for o, domain := range f.domains {
		if at := slices.IndexFunc(f.is[o], a.Holds); at >= 0 {
			kinds = append(kinds, domain[at])
		} else if o < len(f.t.objects) {
			kinds = append(kinds, nil)
		}
	}
	if !f.exact || !f.t.keys.Has(semantics.Links) {
		return &world{trial: f.t, kinds: kinds}
	}
	w := f.t.newWorld(kinds)
	for o := int32(0); int(o) < len(kinds) && w != nil; o++ {
		for _, link := range f.out[o] {
			if kinds[o] != nil && int(link.other) < len(kinds) && a.Holds(f.slots[cell{o, link.role, link.other}]) {
				w.fill(o, link.role, link.other)
			}
		}
	}
	return w
}

func (f *formula) describe(solver *logic.Solver) *diag.Diagnostic {
	const mostToShrink, mostNamed = 300, 8
	inCore := map[logic.Lit]bool{}
	for _, l := range solver.Core() {
		inCore[l] = true
	}
	conflict := slices.DeleteFunc(slices.Clone(f.reasons), func(r reason) bool { return !inCore[r.Lit] })
	if len(conflict) <= mostToShrink {
		budget := &logic.Budget{Work: sideWork}
		conflict = count.Shrink(conflict, func(reasons []reason) bool { return solver.Solve(litsOf(reasons), budget) == logic.Unsatisfiable })
	}
	d := diag.New(f.t.diagram.Name.Pos, "consistent/conflict", "")
	var names []string
	for _, r := range conflict {
		if r.object < 0 || int(r.object) >= len(f.t.objects) {
			continue
		}
		if o := &f.t.objects[r.object]; names == nil {
			d.Pos = o.Name.Pos
		} else if len(names) < mostNamed {
			note(d, o.Name.Pos, "%v is involved", o)
		}
		names = append(names, f.t.objects[r.object].Name.Text)
	}
	for _, r := range conflict {
		if r.object < 0 {
			d.Notes = append(d.Notes, r.rule.note())
		}
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], diag.Count(len(names)-mostNamed, "more object"))
	}
	d.Message = "no choice of classes and links suits " + cmp.Or(diag.Series(names, "and"), "the diagram")
	return d
}
