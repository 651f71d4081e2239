package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A formula is a question as a circuit. Each constraint is guarded by its rule and its object, so
// that a refutation names both.
type formula struct {
	*logic.Circuit
	question
	t       *trial
	domains [][]*kind     // the fresh objects last
	is      [][]logic.Lit // like domains
	slots   map[cell]logic.Lit
	out, in [][]arc // by object: the cells that may be filled
	rules   map[rule]logic.Lit
	blame   []logic.Lit // by object
	reasons []reason
}

// A cell is a partner in a slot.
type cell struct {
	from int32
	role role
	to   int32
}

// A reason is a rule, or else all that is demanded of an object.
type reason struct {
	logic.Lit
	rule   rule
	object int32 // -1 for a rule
}

func (f *formula) guard(r rule) logic.Lit {
	if f.rules[r] == logic.False {
		f.rules[r] = f.Input()
		f.reasons = append(f.reasons, reason{f.rules[r], r, -1})
	}
	return f.rules[r]
}

// demand requires one of the literals of an object, under a rule.
func (f *formula) demand(r rule, o int32, lits ...logic.Lit) {
	if slices.Contains(lits, logic.True) {
		return
	}
	if f.blame[o] == logic.False {
		f.blame[o] = f.Input()
		f.reasons = append(f.reasons, reason{Lit: f.blame[o], object: o})
	}
	f.Require(append(lits, f.guard(r).Not(), f.blame[o].Not())...)
}

func (f *formula) encode() {
	f.declareObjects()
	f.declareCells()
	for o := range int32(len(f.domains)) {
		f.constrainEnds(o)
	}
	f.forbidCycles()
	if f.t.keys.Has(semantics.CDAttrs) {
		f.constrainFurther()
	}
	for _, r := range f.census.rules {
		switch {
		case r.demand == oneInstance && f.isClosed():
			f.Require(f.guard(r).Not(), f.Between(1, 1, f.extent(r.class)))
		case r.demand == oneInstance:
			f.Require(f.guard(r).Not(), f.AtLeast(2, f.extent(r.class)).Not())
		case r.demand == someObject && f.exact:
			f.Require(append(f.extent(f.t.mm.Object), f.guard(r).Not())...)
		case r.demand == lowerBound && !f.exact && f.isClosed():
			f.count(r.end)
		}
	}
}

// isClosed reports whether the formula has all the objects.
func (f *formula) isClosed() bool { return f.exact || !f.t.keys.Has(semantics.Objects) }

func (f *formula) declareObjects() {
	f.domains = append(slices.Clip(f.t.domains), slices.Repeat([][]*kind{f.census.addable}, f.fresh)...)
	size := len(f.domains)
	f.is, f.out, f.in, f.blame = make([][]logic.Lit, size), make([][]arc, size), make([][]arc, size), make([]logic.Lit, size)
	for o, domain := range f.domains {
		shown := o < len(f.t.objects)
		if shown && len(domain) <= 1 {
			f.is[o] = []logic.Lit{logic.True}[:len(domain)]
			continue
		}
		for range domain {
			f.is[o] = append(f.is[o], f.Input())
		}
		if f.Require(f.AtLeast(2, f.is[o]).Not()); shown {
			f.Require(f.is[o]...)
		} else if o > len(f.t.objects) { // fresh objects are alike, so they may as well come in order
			f.Require(f.Or(f.is[o]...).Not(), f.Or(f.is[o-1]...))
		}
	}
}

func (f *formula) isA(o int32, class *meta.Class) logic.Lit {
	var lits []logic.Lit
	for i, k := range f.domains[o] {
		if k.Is(class) {
			lits = append(lits, f.is[o][i])
		}
	}
	if len(lits) > 0 && len(lits) == len(f.domains[o]) && int(o) < len(f.t.objects) {
		return logic.True
	}
	return f.Or(lits...)
}

func (f *formula) extent(class *meta.Class) (lits []logic.Lit) {
	for o := range int32(len(f.domains)) {
		lits = append(lits, f.isA(o, class))
	}
	return lits
}

// endsOf returns those that an object may have.
func (f *formula) endsOf(o int32) (ends []*end) {
	for _, k := range f.domains[o] {
		ends = append(ends, k.ends...)
	}
	slices.SortFunc(ends, func(a, b *end) int { return a.id - b.id })
	return slices.Compact(ends)
}

// declareCells admits the shown links, those that a lower bound could call for, and the ways back of both.
func (f *formula) declareCells() {
	var all []cell
	admit := func(c cell, lit func() logic.Lit) {
		if f.slots[c] == logic.False {
			f.slots[c], all = lit(), append(all, c)
			f.out[c.from], f.in[c.to] = append(f.out[c.from], arc{role: c.role, other: c.to}), append(f.in[c.to], arc{role: c.role, other: c.from})
		}
	}
	for o := range f.t.objects {
		for _, a := range f.t.objects[o].out {
			admit(cell{int32(o), a.role, a.other}, func() logic.Lit { return logic.True })
		}
	}
	if f.t.keys.Has(semantics.Links) {
		for _, e := range f.t.ends {
			if f.exact && e.Navigable && e.Lower+e.opposite.Lower > 0 {
				f.eachPair(e, func(a, b int32) { admit(cell{a, e.role, b}, f.Input) })
			}
		}
		for i := 0; i < len(all); i++ { //nolint:intrange // it grows meanwhile
			for _, k := range f.domains[all[i].from] {
				for _, e := range k.roles[all[i].role] {
					if e.opposite.Navigable {
						admit(cell{all[i].to, e.opposite.role, all[i].from}, f.Input)
					}
				}
			}
		}
	}
	for o := range f.domains {
		slices.SortFunc(f.out[o], compareArcs)
		slices.SortFunc(f.in[o], compareArcs)
	}
}

func (f *formula) eachPair(e *end, visit func(a, b int32)) {
	targets := f.extent(e.target)
	for a, owns := range f.extent(e.owner) {
		for b := 0; b < len(targets) && owns != logic.False; b++ {
			if targets[b] != logic.False {
				visit(int32(a), int32(b))
			}
		}
	}
}

// linked yields the possible partners of an object at an end, each with the truth of their link.
func (f *formula) linked(o int32, e *end) func(yield func(int32, logic.Lit) bool) {
	return func(yield func(int32, logic.Lit) bool) {
		for _, a := range withRole(f.out[o], e.role) {
			if !yield(a.other, f.And(f.isA(o, e.owner), f.slots[cell{o, e.role, a.other}])) {
				return
			}
		}
		for _, a := range withRole(f.in[o], e.opposite.role) {
			if e.Navigable || !yield(a.other, f.And(f.isA(o, e.owner), f.isA(a.other, e.target), f.slots[cell{a.other, a.role, o}])) {
				return
			}
		}
	}
}
