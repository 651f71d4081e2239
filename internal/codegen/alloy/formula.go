package alloy

import (
	"maps"
	"slices"
	"strings"
)

type connective uint8

const (
	literal connective = iota
	conjunction
	disjunction
	implication
	universal
	existential
)

// A formula is in negation normal form. The empty conjunction is true, and the empty disjunction false.
type formula struct {
	connective
	text, negation string // of a literal
	membership     *membership
	args           []*formula
	binder             // of a quantifier
	size           int // about that of its text, which may be far more than that of its nodes
	negated        *formula
}

// A membership is what a literal says, if its left side is one atom.
type membership struct {
	element string
	set     expr
	outside bool
}

// A binder declares a variable.
type binder struct {
	name   string
	domain expr
}

// worthSimplifying is the size past which a formula is left as it is.
const worthSimplifying = 4000

func truth(holds bool) *formula {
	if holds {
		return &formula{connective: conjunction}
	}
	return &formula{connective: disjunction}
}

func (f *formula) isTrue() bool  { return f.connective == conjunction && len(f.args) == 0 }
func (f *formula) isFalse() bool { return f.connective == disjunction && len(f.args) == 0 }

func atomic(text, negation string) *formula {
	return &formula{text: text, negation: negation, size: len(text)}
}

// call is the formula that a predicate holds.
func call(name string, args ...expr) *formula {
	text := apply(name, args...).text
	return atomic(text, "not "+text)
}

func compound(c connective, args ...*formula) *formula {
	f := &formula{connective: c, args: args}
	for _, arg := range args {
		f.size = min(f.size+arg.size+len(" and "), huge)
	}
	return f
}

func not(f *formula) *formula {
	if f.negated == nil {
		f.negated = f.negate()
		if f.negated.negated == nil {
			f.negated.negated = f
		}
	}
	return f.negated
}

func (f *formula) negate() *formula {
	switch f.connective {
	case literal:
		negated := atomic(f.negation, f.text)
		if m := f.membership; m != nil {
			negated.membership = &membership{m.element, m.set, !m.outside}
		}
		return negated
	case implication:
		return compound(conjunction, f.args[0], not(f.args[1]))
	case universal, existential:
		return quantify(universal+existential-f.connective, f.binder, not(f.args[0]))
	}
	args := make([]*formula, len(f.args))
	for i, arg := range f.args {
		args[i] = not(arg)
	}
	return compound(conjunction+disjunction-f.connective, args...)
}

func and(args ...*formula) *formula { return known{}.connect(conjunction, args) }
func or(args ...*formula) *formula  { return known{}.connect(disjunction, args) }

func implies(a, b *formula) *formula { return known{}.imply(a, b) }

// either is one of two formulas, by a condition.
func either(condition, then, otherwise *formula) *formula {
	switch {
	case then.isFalse():
		return and(not(condition), otherwise)
	case otherwise.isFalse():
		return and(condition, then)
	}
	return and(implies(condition, then), implies(not(condition), otherwise))
}

func forAll(b binder, body *formula) *formula { return quantify(universal, b, body) }
func exists(b binder, body *formula) *formula { return quantify(existential, b, body) }

// quantify never declares a variable in vain, at which Alloy warns and, by default, stops.
func quantify(c connective, b binder, body *formula) *formula {
	switch narrowed, isSimple := narrow(b, body); {
	case b.domain.isNone():
		return truth(c == universal)
	case isSimple && c == existential:
		return some(narrowed)
	case isSimple && body.membership.outside:
		return no(b.domain.within(body.membership.set))
	case isSimple:
		return subset(b.domain, body.membership.set)
	case body.mentions(b.name):
		f := compound(c, body)
		f.binder, f.size = b, f.size+len(b.domain.text)
		return f
	case c == universal:
		return implies(some(b.domain), body)
	}
	return and(some(b.domain), body)
}

func (f *formula) mentions(name string) bool {
	return f.size > longest || mentions(f.text, name) || mentions(f.domain.text, name) ||
		slices.ContainsFunc(f.args, func(arg *formula) bool { return arg.mentions(name) })
}

// known holds the texts of literals that may be taken as true. Most tests for null are settled by
// the author's own, which come before them.
type known map[string]bool

func (k known) learn(f *formula) {
	switch f.connective {
	case literal:
		k[f.text] = true
	case conjunction:
		for _, arg := range f.args {
			if arg.connective == literal {
				k.learn(arg)
			}
		}
	}
}

func (k known) simplify(f *formula) *formula {
	if len(k) == 0 || f.size > worthSimplifying {
		return f
	}
	switch f.connective {
	case literal:
		if k[f.text] || k[f.negation] {
			return truth(k[f.text])
		}
		return f
	case implication:
		return maps.Clone(k).imply(f.args[0], f.args[1])
	case universal, existential:
		outer := maps.Clone(k)
		maps.DeleteFunc(outer, func(text string, _ bool) bool { return mentions(text, f.name) })
		return quantify(f.connective, f.binder, outer.simplify(f.args[0]))
	}
	return maps.Clone(k).connect(f.connective, f.args)
}

// connect simplifies each operand by those before it, which it adds to k.
func (k known) connect(c connective, args []*formula) *formula {
	var kept []*formula
	for _, arg := range args {
		switch arg = k.simplify(arg); {
		case arg.connective == c:
			kept = append(kept, arg.args...)
		case arg.isTrue() || arg.isFalse():
			return arg
		case !slices.Contains(kept, arg):
			kept = append(kept, arg)
		}
		if c == disjunction {
			arg = not(arg)
		}
		k.learn(arg)
	}
	if len(kept) == 1 {
		return kept[0]
	}
	return compound(c, kept...)
}

func (k known) imply(a, b *formula) *formula {
	if a = k.simplify(a); a.isFalse() {
		return truth(true)
	}
	k.learn(a)
	switch b = k.simplify(b); {
	case a.isTrue() || b.isTrue():
		return b
	case b.isFalse():
		return not(a)
	}
	return compound(implication, a, b)
}

// conjuncts returns formulas that all hold exactly if f does.
func (f *formula) conjuncts() []*formula {
	if f.connective == conjunction {
		return f.args
	}
	return []*formula{f}
}

// mentions reports whether a text has the name as a whole word.
func mentions(text, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	for word := range words(text) {
		if word == name {
			return true
		}
	}
	return false
}
