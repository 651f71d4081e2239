package notation

import (
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Quantifier says how many elements of a set must be of some kind: all if Every, and otherwise
// from Min to Max, which may be meta.Unbounded.
type Quantifier struct {
	Every    bool
	Min, Max int
	Pos      diag.Pos
}

// AtQuantifier reports whether a quantifier comes next. Its words may also be names, and only the
// caller can tell from what follows.
func (p *Parser) AtQuantifier() bool {
	return p.Token.Kind == syntax.Integer || p.At("every") || p.At("no") || p.At("some") || p.At("strictly")
}

// Quantifier reads every, no, some, strictly N, A..B, A..*, or N, which means at least N.
func (p *Parser) Quantifier() Quantifier {
	q := Quantifier{Max: meta.Unbounded, Pos: p.Pos()}
	switch {
	case p.Accept("every"):
		q.Every = true
	case p.Accept("no"):
		q.Max = 0
	case p.Accept("some"):
		q.Min = 1
	case p.Accept("strictly"):
		q.Min = p.Count()
		q.Max = q.Min
	case p.Token.Kind != syntax.Integer:
		p.Expected("a quantifier (every, no, some, strictly N, N or A..B)")
	case p.Peek(1).Is(".."):
		q.Min, q.Max = p.Range()
	default:
		q.Min = p.Count()
	}
	q.Pos = p.Since(q.Pos)
	return q
}

// Range reads A..B, A..*, or N, which means exactly N.
func (p *Parser) Range() (least, most int) {
	start := p.Pos()
	least = p.Count()
	switch {
	case !p.Accept(".."):
		return least, least
	case p.Accept("*"):
		return least, meta.Unbounded
	}
	if most = p.Count(); most < least {
		p.Fail(p.Since(start), "notation/empty-range", "the range %d..%d is empty", least, most)
	}
	return least, most
}

// Holds reports whether it is met when so many elements of a set, out of so many, are of the kind.
func (q Quantifier) Holds(matching, of int) bool {
	if q.Every {
		return matching == of
	}
	return q.Min <= matching && matching <= q.Max
}

// Of spells the quantifier before a singular noun: "every class", "at least 2 classes".
func (q Quantifier) Of(noun string) string {
	if q.Every {
		return "every " + noun
	}
	return Amount(q.Min, q.Max, "exactly ", noun)
}

// Amount spells a range of things. A single number comes after the word given, such as "exactly ".
func Amount(least, most int, exactly, noun string) string {
	switch {
	case most == 0:
		return "no " + noun
	case least == most:
		return exactly + diag.Count(least, noun)
	case least == 0 && most == meta.Unbounded:
		return "any number of " + diag.Plural(noun)
	case most == meta.Unbounded:
		return "at least " + diag.Count(least, noun)
	case least == 0:
		return "at most " + diag.Count(most, noun)
	}
	return fmt.Sprintf("%d to %s", least, diag.Count(most, noun))
}
