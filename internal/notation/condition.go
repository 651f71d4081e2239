package notation

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// A Connective is the form of a condition.
type Connective uint8

// The connectives.
const (
	Atom Connective = iota
	And
	Or
	Not // of its one part
)

// A Condition joins the atoms A of one language:
//
//	cond ::= ("and" | "or") "{" cond ("," cond)* "}" | "not" (cond | "{" cond "}") | atom
type Condition[A any] struct {
	Connective Connective
	Parts      []*Condition[A]
	Atom       A
	Pos        diag.Pos
}

// ParseCondition reads a condition, whose atoms the function reads.
func ParseCondition[A any](p *Parser, atom func() A) *Condition[A] {
	defer p.Nest()()
	c := &Condition[A]{Pos: p.Pos()}
	part := func() *Condition[A] { return ParseCondition(p, atom) }
	switch {
	case p.Accept("and"):
		c.Connective, c.Parts = And, Braces(p, part)
	case p.Accept("or"):
		c.Connective, c.Parts = Or, Braces(p, part)
	case p.Accept("not", "{"):
		c.Connective, c.Parts = Not, []*Condition[A]{part()}
		p.Expect("}")
	case p.Accept("not"):
		c.Connective, c.Parts = Not, []*Condition[A]{part()}
	default:
		c.Atom = atom()
	}
	c.Pos = p.Since(c.Pos)
	return c
}

// ParseFilter reads "{" cond ("," cond)* "}" as a conjunction. It returns nil if no brace comes next.
func ParseFilter[A any](p *Parser, atom func() A) *Condition[A] {
	if !p.At("{") {
		return nil
	}
	start := p.Pos()
	parts := Braces(p, func() *Condition[A] { return ParseCondition(p, atom) })
	return &Condition[A]{Connective: And, Parts: parts, Pos: p.Since(start)}
}

// Holds evaluates the condition, given the truth of its atoms. A nil condition holds.
func (c *Condition[A]) Holds(atom func(A) bool) bool {
	switch {
	case c == nil:
		return true
	case c.Connective == Atom:
		return atom(c.Atom)
	case c.Connective == Or:
		return slices.ContainsFunc(c.Parts, func(part *Condition[A]) bool { return part.Holds(atom) })
	case c.Connective == Not:
		return !c.Parts[0].Holds(atom)
	}
	return !slices.ContainsFunc(c.Parts, func(part *Condition[A]) bool { return !part.Holds(atom) })
}

// EachAtom visits the atoms from left to right. A nil condition has none.
func (c *Condition[A]) EachAtom(visit func(A)) {
	if c == nil {
		return
	}
	if c.Connective == Atom {
		visit(c.Atom)
	}
	for _, part := range c.Parts {
		part.EachAtom(visit)
	}
}
