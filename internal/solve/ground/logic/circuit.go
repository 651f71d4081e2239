// Package logic builds Boolean circuits, with counters and integers that never wrap, and solves them.
package logic

import (
	"encoding/binary"
	"slices"
)

// A Lit is an input or a gate of one circuit, or its negation. The zero Lit is False.
type Lit int32

// The constants.
const (
	False Lit = iota
	True
)

// Not returns the negation.
func (l Lit) Not() Lit { return l ^ 1 }

// Is returns the literal that says that l has that value.
func (l Lit) Is(value bool) Lit {
	if value {
		return l
	}
	return l.Not()
}

func (l Lit) node() int32   { return int32(l >> 1) }
func (l Lit) negated() bool { return l&1 == 1 }

// A gate is the conjunction of its operands, or a choice by the first between the other two. An
// input has no operands.
type gate struct {
	start, end int32
	choice     bool
}

// A Circuit holds gates, none twice, and clauses over them. Constants fold away.
type Circuit struct {
	gates    []gate
	operands []Lit
	clauses  []Lit // each ends in False
	small    map[[3]Lit]Lit
	wide     map[string]Lit
	scratch  []Lit
	limit    int
	full     func()
}

// New returns an empty circuit. It calls full, which must not return, when its Size passes the limit.
func New(limit int, full func()) *Circuit {
	return &Circuit{gates: []gate{{}}, small: map[[3]Lit]Lit{}, wide: map[string]Lit{}, limit: limit, full: full}
}

// Size is in units of one gate of two operands, which takes some 400 bytes once it is solved.
func (c *Circuit) Size() int { return (len(c.gates) + len(c.operands) + len(c.clauses)/2) / 3 }

func (c *Circuit) add(choice bool, operands ...Lit) Lit {
	if c.Size() > c.limit {
		c.full()
	}
	start := len(c.operands)
	c.operands = append(c.operands, operands...)
	c.gates = append(c.gates, gate{int32(start), int32(len(c.operands)), choice})
	return Lit(len(c.gates)-1) << 1
}

// Input returns a new variable.
func (c *Circuit) Input() Lit { return c.add(false) }

// And returns the conjunction.
func (c *Circuit) And(lits ...Lit) Lit { return c.conjoin(lits, 0) }

// Or returns the disjunction.
func (c *Circuit) Or(lits ...Lit) Lit { return c.conjoin(lits, 1).Not() }

func (c *Circuit) conjoin(lits []Lit, flip Lit) Lit {
	open := c.scratch[:0]
	for _, l := range lits {
		if l ^= flip; l == False {
			return False
		} else if l != True {
			open = append(open, l)
		}
	}
	slices.Sort(open)
	open = slices.Compact(open)
	c.scratch = open
	for i := 1; i < len(open); i++ {
		if open[i] == open[i-1].Not() {
			return False
		}
	}
	switch len(open) {
	case 0:
		return True
	case 1:
		return open[0]
	case 2:
		return shared(c, c.small, [3]Lit{open[0], open[1]}, false, open)
	}
	key := make([]byte, 0, 64)
	for _, l := range open {
		key = binary.LittleEndian.AppendUint32(key, uint32(l))
	}
	return shared(c, c.wide, string(key), false, open)
}

func shared[K comparable](c *Circuit, known map[K]Lit, key K, choice bool, operands []Lit) Lit {
	l, ok := known[key]
	if !ok {
		l = c.add(choice, operands...)
		known[key] = l
	}
	return l
}

// If returns then where the condition holds, and otherwise elsewhere.
func (c *Circuit) If(condition, then, otherwise Lit) Lit {
	switch {
	case condition == True || then == otherwise:
		return then
	case condition.negated():
		return c.If(condition.Not(), otherwise, then)
	case condition == False:
		return otherwise
	case then == True || then == condition:
		return c.Or(condition, otherwise)
	case then == False || then == condition.Not():
		return c.And(condition.Not(), otherwise)
	case otherwise == True || otherwise == condition.Not():
		return c.Or(condition.Not(), then)
	case otherwise == False || otherwise == condition:
		return c.And(condition, then)
	case then.negated():
		return c.If(condition, then.Not(), otherwise.Not()).Not()
	}
	key := [3]Lit{condition, then, otherwise}
	return shared(c, c.small, key, true, key[:])
}

// Xor is true where a and b differ.
func (c *Circuit) Xor(a, b Lit) Lit { return c.If(min(a, b), max(a, b).Not(), max(a, b)) }

// Require demands that one of the literals is true.
func (c *Circuit) Require(lits ...Lit) {
	if slices.Contains(lits, True) {
		return
	}
	if c.Size() > c.limit {
		c.full()
	}
	for _, l := range lits {
		if l != False {
			c.clauses = append(c.clauses, l)
		}
	}
	c.clauses = append(c.clauses, False)
}

// AtLeast is true where k or more of the literals are.
func (c *Circuit) AtLeast(k int, lits []Lit) Lit {
	const unary = 24 // counting in unary propagates better, but takes k gates a literal
	open := make([]Lit, 0, len(lits))
	for _, l := range lits {
		if l == True {
			k--
		} else if l != False {
			open = append(open, l)
		}
	}
	switch {
	case k <= 0:
		return True
	case k > len(open):
		return False
	case k == 1:
		return c.Or(open...)
	case 2*k > len(open)+1:
		for i := range open {
			open[i] = open[i].Not()
		}
		return c.AtLeast(len(open)-k+1, open).Not()
	case k > unary:
		return c.Less(c.Count(open), Constant(int64(k))).Not()
	}
	reached := make([]Lit, k+1)
	reached[0] = True
	for _, l := range open {
		for n := k; n > 0; n-- {
			reached[n] = c.Or(reached[n], c.And(reached[n-1], l))
		}
	}
	return reached[k]
}

// Between is true where the number of true literals is from least to most.
func (c *Circuit) Between(least, most int, lits []Lit) Lit {
	return c.And(c.AtLeast(least, lits), c.AtLeast(min(most, len(lits))+1, lits).Not())
}

// An Assignment gives every node of a circuit a value.
type Assignment []bool

// Holds reports whether a literal is true.
func (a Assignment) Holds(l Lit) bool { return a[l.node()] != l.negated() }

func (c *Circuit) evaluate(input func(node int) bool) Assignment {
	a := make(Assignment, len(c.gates))
	for node := 1; node < len(a); node++ {
		g := c.gates[node]
		switch operands := c.operands[g.start:g.end]; {
		case len(operands) == 0:
			a[node] = input(node)
		case !g.choice:
			a[node] = !slices.ContainsFunc(operands, func(l Lit) bool { return !a.Holds(l) })
		case a.Holds(operands[0]):
			a[node] = a.Holds(operands[1])
		default:
			a[node] = a.Holds(operands[2])
		}
	}
	return a
}
