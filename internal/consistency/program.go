package consistency

import (
	"math/big"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// A program is a census with some of its rules, as linear constraints that every witness meets.
type program struct {
	ilp.System
	census *census
	taken  [][]ilp.Var       // by group and kind: its objects that take the class
	fresh  map[*kind]ilp.Var // the objects that are added
	number map[*kind]ilp.Var
	extent map[*meta.Class]ilp.Var
	links  map[*end]ilp.Var
}

// program makes the coarsest variables first, since the solver branches in that order, and whole
// numbers of each class make the rest whole.
func (c *census) program(rules []rule) *program {
	p := &program{census: c, fresh: map[*kind]ilp.Var{}, number: map[*kind]ilp.Var{}, extent: map[*meta.Class]ilp.Var{}, links: map[*end]ilp.Var{}}
	exact := exactEnds(rules)
	multiples := make([]ilp.Var, len(exact))
	for i := range exact {
		multiples[i] = p.NewVar()
	}
	var classes []*meta.Class
	for _, r := range rules {
		for _, class := range r.classes() {
			if _, made := p.extent[class]; !made {
				p.extent[class], classes = p.NewVar(), append(classes, class)
			}
		}
	}
	p.distribute()
	for _, class := range classes {
		terms := []ilp.Term{times(-1, p.extent[class])}
		for _, k := range c.present {
			if k.Is(class) {
				terms = append(terms, times(1, p.number[k]))
			}
		}
		p.between(0, 0, terms...)
	}
	for i, e := range exact {
		// The numbers on both sides are in a fixed ratio, which branching would take long to learn.
		ratio := big.NewRat(int64(e.opposite.Lower), int64(e.Lower))
		p.between(0, 0, times(1, p.extent[e.owner]), times(-int(ratio.Num().Int64()), multiples[i]))
		p.between(0, 0, times(1, p.extent[e.target]), times(-int(ratio.Denom().Int64()), multiples[i]))
	}
	for _, r := range rules {
		p.heed(r)
	}
	return p
}

// exactEnds returns an end of each association whose four bounds are among the rules, and leave no slack.
func exactEnds(rules []rule) (exact []*end) {
	bounds := map[*end]int{}
	for _, r := range rules {
		if e := r.end; (r.demand == lowerBound || r.demand == upperBound) && e.Lower == e.most() {
			if bounds[e]++; bounds[e]+bounds[e.opposite] == 4 {
				exact = append(exact, e)
			}
		}
	}
	return exact
}

// distribute says that the objects of each class are those settled, those taken from groups and those added.
func (p *program) distribute() {
	c, sources := p.census, map[*kind][]ilp.Term{}
	for _, k := range c.present {
		p.number[k] = p.NewVar()
	}
	for _, g := range c.groups {
		var vars []ilp.Var
		for _, k := range g.kinds {
			v := p.NewVar()
			vars, sources[k] = append(vars, v), append(sources[k], times(-1, v))
		}
		p.taken = append(p.taken, vars)
		p.between(len(g.objects), len(g.objects), sum(vars)...)
	}
	for _, k := range c.addable {
		p.fresh[k] = p.NewVar()
		sources[k] = append(sources[k], times(-1, p.fresh[k]))
	}
	for _, k := range c.present {
		p.between(c.settled[k], c.settled[k], append(sources[k], times(1, p.number[k]))...)
	}
}

func times(coefficient int, v ilp.Var) ilp.Term { return ilp.Term{Var: v, Coefficient: coefficient} }

func sum(vars []ilp.Var) (terms []ilp.Term) {
	for _, v := range vars {
		terms = append(terms, times(1, v))
	}
	return terms
}

func (p *program) between(low, high int, terms ...ilp.Term) {
	if len(terms) == 1 && terms[0].Coefficient == 1 {
		p.Bound(terms[0].Var, int64(low), int64(high))
	} else {
		p.Bound(p.Sum(terms), int64(low), int64(high))
	}
}

func (p *program) linksOf(e *end) ilp.Var {
	v, made := p.links[e]
	if !made {
		v = p.NewVar()
		p.links[e], p.links[e.opposite] = v, v
		p.between(max(p.census.shown[e.id], p.census.shown[e.opposite.id]), ilp.Infinity, times(1, v))
	}
	return v
}

func (p *program) heed(r rule) {
	switch e := r.end; r.demand {
	case someObject:
		p.between(1, ilp.Infinity, times(1, p.extent[r.class]))
	case oneInstance:
		p.between(1, 1, times(1, p.extent[r.class]))
	case lowerBound:
		p.between(p.census.excess[e.id], ilp.Infinity, times(1, p.linksOf(e)), times(-e.Lower, p.extent[e.owner]))
		p.Imply(p.extent[e.owner], p.extent[e.target], e.Lower)
	case upperBound:
		p.between(-ilp.Infinity, 0, times(1, p.linksOf(e)), times(-e.most(), p.extent[e.owner]))
	case noEndlessChain:
		p.between(0, 0, times(1, p.number[p.census.kind(r.class)]))
	default:
		terms := []ilp.Term{times(-1, p.extent[e.target])}
		for _, rival := range p.census.rivals(e) {
			terms = append(terms, times(1, p.linksOf(rival)))
		}
		p.between(-ilp.Infinity, 0, terms...)
	}
}

// solve returns the program of some rules and further bounds, if it has a solution. Its steps come out
// of the trial's budget, in which several make one of SAT's.
func (c *census) solve(rules []rule, bound func(*program)) (*program, ilp.Verdict) {
	const mostWork, mostVariables, stepsPerUnit = 3_000_000, 100_000, 2
	if c.budget.Work <= 0 || c.stopped() || c.variables() > mostVariables {
		return nil, ilp.Unknown
	}
	p := c.program(rules)
	bound(p)
	verdict, left := p.Solve(mostWork)
	if c.budget.Work -= (mostWork - left) / stepsPerUnit; verdict != ilp.Feasible {
		return nil, verdict
	}
	return p, verdict
}

// variables is about the size of a program.
func (c *census) variables() int {
	n := len(c.present) + len(c.rules)
	for _, g := range c.groups {
		n += len(g.kinds)
	}
	return n
}

// added is the number of objects of a class that are added.
func (p *program) added(class *meta.Class) (terms []ilp.Term) {
	for _, k := range p.census.addable {
		if k.Is(class) {
			terms = append(terms, times(1, p.fresh[k]))
		}
	}
	return terms
}

// floored is the number of objects that a floor of a class speaks of.
func (p *program) floored(class *meta.Class) (terms []ilp.Term) {
	if p.census.keys.Has(semantics.Objects) {
		return p.added(class)
	}
	for _, k := range p.census.present {
		if k.Is(class) {
			terms = append(terms, times(1, p.number[k]))
		}
	}
	return terms
}

// disliked is the number of objects that take a class which they would rather not.
func (p *program) disliked() (terms []ilp.Term) {
	for i, g := range p.census.groups {
		for j, liked := range g.liked {
			if !liked {
				terms = append(terms, times(1, p.taken[i][j]))
			}
		}
	}
	return terms
}

func (p *program) value(terms []ilp.Term) (total int) {
	for _, term := range terms {
		total += p.Value(term.Var)
	}
	return total
}
