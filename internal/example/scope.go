package example

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// spare is the room for objects that neither counting nor the rules foresee.
const spare = 3

// defaultSize allows the smallest model that counting does, then all that the rules speak of once more,
// and some to spare. It never cuts into the counts that the user has bounded.
func (s *search) defaultSize() *count.Range {
	bounds := s.planted.Bounds
	least, _ := count.Read(s.spec, bounds).NewScale().Nearest(count.Range{Min: 1, Max: meta.Unbounded}, false, func(sizes count.Range) count.Bounds {
		bounds.Size = &sizes
		return bounds
	})
	most, counted := max(least, s.seed.Model.Size())+spare, 0
	for _, r := range s.rules {
		if g := r.subject.group; g != nil && g.filter == nil && r.then == nil {
			continue // counting has read all of it
		}
		most += r.subject.objects(r.then, false) + objectsIn(r.ocl)
	}
	for _, c := range bounds.Counts {
		if c.Max < meta.Unbounded {
			counted += c.Max
		}
	}
	return &count.Range{Min: 1, Max: min(max(most, counted), solve.MaxSize)}
}

// objects returns how many it may take to make a target meet a condition, or if negated to make it fail.
func (t target) objects(then *condition, negated bool) int {
	if t.group == nil {
		return objectsFor(then, negated)
	}
	q := t.group.quantifier
	members := max(q.Min, 1)
	if negated && q.Max < meta.Unbounded {
		members = q.Max + 1
	}
	// Members that are too many must fail the condition.
	negated = negated != (q.Min == 0 && q.Max < meta.Unbounded)
	return min(members*(1+objectsFor(t.group.filter, negated)+objectsFor(then, negated)), solve.MaxSize)
}

func objectsFor(c *condition, negated bool) (n int) {
	switch {
	case c == nil:
	case c.Connective == notation.Atom && c.Atom.verb == satisfy:
		n = objectsIn(c.Atom.ocl)
	case c.Connective == notation.Atom && c.Atom.verb == reach:
		n = c.Atom.target.objects(nil, negated)
	case c.Connective == notation.Atom:
		n = c.Atom.target.objects(nil, negated) + max(len(c.Atom.path)-1, 0) + max(len(c.Atom.other)-1, 0)
	default:
		for _, part := range c.Parts {
			n += objectsFor(part, negated != (c.Connective == notation.Not))
		}
	}
	return min(n, solve.MaxSize)
}

// objectsIn counts one object for each iteration in OCL, and more than any number that a size is compared with.
func objectsIn(e *syntax.Expr) (n int) {
	if e == nil {
		return 0
	}
	if e.Form == syntax.Call && e.Arrow && e.Args != nil {
		n = max(len(e.Decls), 1)
	}
	for i, arg := range e.Args {
		n += objectsIn(arg)
		if number, ok := arg.Value.(int64); ok && e.Form == syntax.Binary && e.Args[1-i].Arrow && e.Args[1-i].Path.Last() == "size" {
			n += int(min(number, solve.MaxSize)) + 1
		}
	}
	for _, d := range e.Decls {
		n += objectsIn(d.Init)
	}
	return min(n+objectsIn(e.Source), solve.MaxSize)
}

// misfits finds the bounds that leave no room for the seed itself, under which a negative example
// would pass for no reason.
func (s *search) misfits() (errs diag.List) {
	m := s.seed.Model
	check := func(r count.Reason, most, seeded int, noun string) {
		if seeded > most {
			errs.Add(s.bounds.Places[r], "example/tight-bound", "this bound allows %s, but a seed has %d", notation.Amount(0, most, "", noun), seeded).Notes =
				[]diag.Note{{Pos: s.pos, Message: "in this example"}}
		}
	}
	if size := s.bounds.Size; size != nil {
		check(count.SizeReason(*size), size.Max, m.Size(), "object")
	}
	for _, c := range s.bounds.Counts {
		seeded := 0
		for o := range m.Objects() {
			if m.Class(o).Is(c.Class) {
				seeded++
			}
		}
		check(c.Reason(), c.Max, seeded, c.Class.Name)
	}
	return errs
}
