package mtest

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Bounds limit a search, as they are written.
type Bounds struct {
	size, roots *limit
	counts      []*limit
	rootClasses []notation.Name
}

type limit struct {
	count.Range
	class notation.Name
	pos   diag.Pos
}

// AtBounds reports whether a line of bounds comes next, and not an object or a test of that name.
func AtBounds(p *notation.Parser) bool {
	return p.At("bounds") && p.Peek(1).Kind != syntax.Symbol
}

// Parse reads one line of bounds:
//
//	bounds ::= "bounds" bound ("," bound)* ["."]
//	bound  ::= amount ("objects" | "roots" | TYPE) | "root" TYPE
//	amount ::= N ".." (N | "*") | "strictly" N | "at" "most" N | "at" "least" N | "no"
func (b *Bounds) Parse(p *notation.Parser) {
	p.Expect("bounds")
	for more := true; more; more = p.Accept(",") {
		if p.Accept("root") {
			b.rootClasses = append(b.rootClasses, p.Path("a class"))
		} else {
			b.parseLimit(p)
		}
	}
	p.Accept(".")
}

func (b *Bounds) parseLimit(p *notation.Parser) {
	var repeated bool
	l := &limit{pos: p.Pos(), Range: parseAmount(p)}
	switch {
	case p.Accept("objects"), p.Accept("object"):
		repeated, b.size = b.size != nil, l
	case p.Accept("roots"), p.Accept("root"):
		repeated, b.roots = b.roots != nil, l
	default:
		l.class = p.Path(`"objects", "roots" or a class`)
		repeated = slices.ContainsFunc(b.counts, func(other *limit) bool { return other.class.Text == l.class.Text })
		b.counts = append(b.counts, l)
	}
	switch l.pos = p.Since(l.pos); {
	case repeated:
		p.Fail(l.pos, "test/duplicate-bound", "this bound is already set")
	case l.class.Text == "" && l.Max == 0:
		p.Fail(l.pos, "test/empty-bound", "a model has at least one root object")
	case l.Min > solve.MaxSize:
		p.Fail(l.pos, "test/large-bound", "this is beyond the limit of %d objects in a model", solve.MaxSize)
	}
}

// parseAmount refuses a bare number, which means at least in a rule and exactly on the command line.
func parseAmount(p *notation.Parser) count.Range {
	r := count.Any
	switch {
	case p.Accept("at"):
		if p.Accept("least") {
			r.Min = p.Count()
		} else {
			p.Expect("most")
			r.Max = p.Count()
		}
	case p.At("no"), p.At("strictly"), p.Peek(1).Is(".."):
		q := p.Quantifier()
		r = count.Range{Min: q.Min, Max: q.Max}
	case p.Token.Kind == syntax.Integer:
		p.Fail(p.Pos(), "test/bare-bound", `a bound must say which way it goes: "at most %s", "strictly %[1]s" or "at least %[1]s"`, p.Token.Text)
	default:
		p.Expected(`a bound, such as "at most 12 objects", "2..6 Room" or "root House"`)
	}
	return r
}

// Resolved are bounds whose classes are looked up.
type Resolved struct {
	count.Bounds
	// Places tells where each is written.
	Places map[count.Reason]diag.Pos
}

// Resolve looks up the bounds of a test. Where it sets none of a kind, those of its file hold.
func (b *Bounds) Resolve(f *File) (Resolved, error) {
	r, mm := Resolved{Places: map[count.Reason]diag.Pos{}}, f.Project.Spec.Meta
	var errs diag.List
	find := func(name notation.Name) *meta.Class {
		class, err := mm.FindClass(name.Text)
		if err != nil {
			errs.Add(name.Pos, "test/unknown-type", "%v", err)
		}
		return class
	}
	if size := cmp.Or(b.size, f.Bounds.size); size != nil {
		r.Size = &count.Range{Min: max(size.Min, 1), Max: size.Max}
		r.Places[count.SizeReason(*r.Size)] = size.pos
	}
	if roots := cmp.Or(b.roots, f.Bounds.roots); roots != nil {
		r.Roots = &count.Range{Min: max(roots.Min, 1), Max: roots.Max}
		r.Places[count.RootsReason(*r.Roots)] = roots.pos
	}
	for _, l := range slices.Concat(f.Bounds.counts, b.counts) {
		if c := (count.ClassCount{Class: find(l.class), Range: l.Range}); c.Class != nil {
			r.Counts = append(slices.DeleteFunc(r.Counts, func(other count.ClassCount) bool { return other.Class == c.Class }), c)
			r.Places[c.Reason()] = l.pos
		}
	}
	rootClasses := b.rootClasses
	if rootClasses == nil {
		rootClasses = f.Bounds.rootClasses
	}
	for _, name := range rootClasses {
		if class := find(name); class != nil && len(class.Concrete) == 0 {
			errs.Add(name.Pos, "test/abstract-root", "%s cannot be a root: it is abstract, with no concrete subclass", name.Text)
		} else {
			r.RootClasses = append(r.RootClasses, class)
		}
	}
	return r, errs.Err()
}
