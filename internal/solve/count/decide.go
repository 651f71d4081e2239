package count

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// budget bounds the arithmetic of one question, to some tenths of a second.
const budget = 20_000_000

// A Population is a number of objects of each class that satisfies all counting arguments.
type Population struct {
	Objects     []int // by class ID
	Size, Roots int
}

// A question asks whether the facts allow a model with a size and a number of roots.
type question struct {
	*Facts
	size, roots Range
	budget      int
}

func (q *question) ask(counts func(Reason) bool) (ilp.Verdict, *Population) {
	if q.budget <= 0 {
		return ilp.Unknown, nil
	}
	a := q.analyse(q.Roots, counts)
	q.budget -= 100 * len(a.Slots)
	if !slices.ContainsFunc(q.Roots, func(c *meta.Class) bool { return a.CanBeRoot(c) && a.CanBeFirstRoot(c) }) {
		return ilp.Infeasible, nil
	}
	s, ok := newSystem(a)
	if !ok {
		return ilp.Unknown, nil
	}
	if counts(SizeReason(q.size)) {
		s.within(s.size, q.size)
	}
	if counts(RootsReason(q.roots)) {
		s.within(s.roots, q.roots)
	}
	// One hard question must leave some budget for those after it.
	share := (q.budget + 1) / 2
	verdict, left := s.Solve(share)
	if q.budget -= share - left; verdict != ilp.Feasible {
		return verdict, nil
	}
	p := &Population{Objects: make([]int, len(a.Classes)), Size: s.Value(s.size), Roots: s.Value(s.roots)}
	for _, c := range a.Alive {
		p.Objects[c.ID] = s.Value(s.objects[c.ID])
	}
	return verdict, p
}

func everything(Reason) bool { return true }

// Populate returns a population within the ranges that has as few roots as it can show to be
// possible. If there is none it reports whether that is proved.
func (f *Facts) Populate(size, roots Range) (p *Population, impossible bool) {
	q := &question{f, size, roots, budget}
	verdict, p := q.ask(everything)
	for least := max(roots.Min, 1); p != nil && least < p.Roots; {
		q.roots.Max = (least + p.Roots - 1) / 2
		if _, fewer := q.ask(everything); fewer != nil {
			p = fewer
		} else {
			least = q.roots.Max + 1
		}
	}
	return p, verdict == ilp.Infeasible
}

// NearestSize returns the size in the range that is nearest to one of its ends, among those that
// counting does not rule out. It is false if there is none, or if that is too hard to tell.
func (f *Facts) NearestSize(size, roots Range, largest bool) (int, bool) {
	q := &question{f, size, roots, budget}
	nearest := 0
	for q.size = size; size.Min <= size.Max; {
		verdict, p := q.ask(everything)
		switch {
		case verdict == ilp.Unknown:
			return 0, false
		case p != nil && largest:
			nearest, size.Min = p.Size, p.Size+1
		case p != nil:
			nearest, size.Max = p.Size, p.Size-1
		case largest:
			size.Max = q.size.Min - 1
		default:
			size.Min = q.size.Max + 1
		}
		if q.size = size; nearest == 0 {
			continue
		}
		if middle := (size.Min + size.Max) / 2; largest {
			q.size.Min = middle
		} else {
			q.size.Max = middle
		}
	}
	return nearest, nearest > 0
}

// Conflict returns reasons that together rule out every model within the ranges, which Populate
// must have proved. None of them can be spared, as far as counting can tell within its budget.
func (f *Facts) Conflict(size, roots Range) []Reason {
	q := &question{f, size, roots, 2 * budget}
	var reasons []Reason
	seen := map[Reason]bool{SizeReason(Any): true, RootsReason(Any): true}
	note := func(r Reason) bool {
		if !seen[r] {
			seen[r], reasons = true, append(reasons, r)
		}
		return true
	}
	f.analyse(f.Roots, note)
	for _, b := range f.balances {
		note(b.reason)
	}
	note(RootsReason(roots))
	note(SizeReason(size))
	// The search spares later reasons first, which makes the verdict as general as it can be.
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(a.rank(), b.rank()) })
	conflict := Shrink(reasons, q.refutes)
	slices.SortStableFunc(conflict, func(a, b Reason) int {
		fileA, lineA, _ := a.Pos().Location()
		fileB, lineB, _ := b.Pos().Location()
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(fileA, fileB), cmp.Compare(lineA, lineB))
	})
	return conflict
}

func (r Reason) rank() int {
	switch {
	case r.Limitation != "":
		return 3
	case r.Bound != "":
		return 2
	case r.Invariant != nil:
		return 1
	}
	return 0
}

// Shrink is Junker's QuickXplain: it returns the reasons that a refutation needs, and spares the later
// ones first.
func Shrink[R any](reasons []R, refutes func([]R) bool) []R {
	var needed func(given, candidates []R, grew bool) []R
	needed = func(given, candidates []R, grew bool) []R {
		if grew && refutes(given) {
			return nil
		}
		if len(candidates) <= 1 {
			return candidates
		}
		early, late := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
		late = needed(slices.Concat(given, early), late, true)
		early = needed(slices.Concat(given, late), early, len(late) > 0)
		return slices.Concat(early, late)
	}
	return needed(nil, reasons, true)
}

func (q *question) refutes(reasons []Reason) bool {
	verdict, _ := q.ask(Heeding(reasons))
	return verdict == ilp.Infeasible
}
