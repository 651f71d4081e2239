package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// A Scale asks counting about other bounds than those that the facts were read with. All its
// questions share one budget.
type Scale struct {
	facts  *Facts
	budget int
}

// NewScale returns a scale with a full budget.
func (f *Facts) NewScale() *Scale { return &Scale{f, budget} }

// Weigh returns a population within the size, counts and roots of the bounds, or else reports whether
// it is proved that no valid model has them, whatever we can or cannot generate.
func (s *Scale) Weigh(b Bounds) (p *Population, impossible bool) {
	f := *s.facts
	f.rows = slices.DeleteFunc(slices.Clone(f.rows), func(row Row) bool {
		return slices.ContainsFunc(f.Bounds.Counts, func(c ClassCount) bool { return c.Reason() == row.Reason })
	})
	for _, c := range b.Counts {
		f.addCount(c.Reason(), c.Class.Concrete, c.Range)
	}
	q := &question{Facts: &f, size: Any, roots: Any, budget: s.budget}
	if b.Size != nil {
		q.size = *b.Size
	}
	if b.Roots != nil {
		q.roots = *b.Roots
	}
	verdict, p := q.ask(func(r Reason) bool { return r.Limitation == "" })
	s.budget = q.budget
	return p, verdict == ilp.Infeasible
}

// Nearest returns the number in a range that is nearest to one of its ends among those that are not
// proved impossible, where with puts a part of the range into the bounds. It is false if all are.
func (s *Scale) Nearest(r Range, largest bool, with func(Range) Bounds) (int, bool) {
	impossible := func(part Range) bool {
		_, proved := s.Weigh(with(part))
		return proved
	}
	if r.Min > r.Max || impossible(r) {
		return 0, false
	}
	if largest {
		return r.Max - firstFalse(func(n int) bool { return impossible(Range{r.Max - n, r.Max}) }, r.Max-r.Min), true
	}
	return r.Min + firstFalse(func(n int) bool { return impossible(Range{r.Min, r.Min + n}) }, r.Max-r.Min), true
}
