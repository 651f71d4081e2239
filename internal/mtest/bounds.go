package mtest

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Bounds limit a search. They mean what the flags of the same names mean.
type Bounds struct {
	Size, Roots *Limit
	Counts      []Limit         // instances of a class, subclasses included
	RootClasses []notation.Name // none leaves them to the metamodel
}

// A Limit is a range of numbers. Its Name has the class, if there is one, and the place of all of it.
type Limit struct {
	notation.Name
	count.Range
}

// Parse reads any lines of bounds that come next:
//
//	bounds ::= "bounds" bound ("," bound)*
//	bound  ::= "size" range | "roots" range | "root" TYPE | TYPE range
//	range  ::= N | N ".." (N | "*")
func (b *Bounds) Parse(p *notation.Parser) {
	for !notation.Is(p.Peek(1), ":") && p.Accept("bounds") {
		for more := true; more; more = p.Accept(",") {
			b.parseOne(p)
		}
	}
}

func (b *Bounds) parseOne(p *notation.Parser) {
	start := p.Pos()
	limit := func(name string, repeated bool) *Limit {
		least, most := p.Range()
		if repeated {
			p.Fail(p.Since(start), "test/duplicate-bound", "this bound is already set")
		}
		return &Limit{notation.Name{Text: name, Pos: p.Since(start)}, count.Range{Min: least, Max: most}}
	}
	switch {
	case p.Accept("size"):
		b.Size = limit("", b.Size != nil)
	case p.Accept("roots"):
		b.Roots = limit("", b.Roots != nil)
	case p.Accept("root"):
		b.RootClasses = append(b.RootClasses, p.Path("a class"))
	default:
		class := p.Path(`"size", "roots", "root" or a class`).Text
		b.Counts = append(b.Counts, *limit(class, slices.ContainsFunc(b.Counts, func(l Limit) bool { return l.Text == class })))
	}
}
