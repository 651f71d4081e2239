package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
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

const programWork = 3_000_000

func (c *census) program(rules []rule) *program {
	p := &program{census: c, fresh: map[*kind]ilp.Var{}, number: map[*kind]ilp.Var{}, extent: map[*meta.Class]ilp.Var{}, links: map[*end]ilp.Var{}}
	sources := map[*kind][]ilp.Term{}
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
		p.number[k] = p.NewVar()
		p.between(c.settled[k], c.settled[k], append(sources[k], times(1, p.number[k]))...)
	}
	for _, r := range rules {
		p.heed(r)
	}
	return p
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

// instances returns the number of objects that conform to a class.
func (p *program) instances(class *meta.Class) ilp.Var {
	v, made := p.extent[class]
	if made {
		return v
	}
	var vars []ilp.Var
	for _, k := range p.census.present {
		if k.Is(class) {
			vars = append(vars, p.number[k])
		}
	}
	if len(vars) == 1 {
		v = vars[0]
	} else {
		v = p.NewVar()
		p.between(0, 0, append(sum(vars), times(-1, v))...)
	}
	p.extent[class] = v
	return v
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
		p.between(1, ilp.Infinity, times(1, p.instances(p.census.mm.Object)))
	case oneInstance:
		p.between(1, 1, times(1, p.instances(r.class)))
	case lowerBound:
		p.between(p.census.excess[e.id], ilp.Infinity, times(1, p.linksOf(e)), times(-e.Lower, p.instances(e.owner)))
		p.Imply(p.instances(e.owner), p.instances(e.target), e.Lower)
	case upperBound:
		p.between(-ilp.Infinity, 0, times(1, p.linksOf(e)), times(-e.most(), p.instances(e.owner)))
	default:
		terms := []ilp.Term{times(-1, p.instances(e.target))}
		for _, rival := range p.census.rivals(e) {
			terms = append(terms, times(1, p.linksOf(rival)))
		}
		p.between(-ilp.Infinity, 0, terms...)
	}
}

func (p *program) solve() ilp.Verdict {
	verdict, _ := p.Solve(programWork)
	return verdict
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

// canAdd reports whether counting lets a witness with no needless object add that many of a class.
func (c *census) canAdd(class *meta.Class, n int) bool {
	p := c.program(c.rules)
	terms := p.added(class)
	p.between(n, ilp.Infinity, terms...)
	return terms != nil && p.solve() != ilp.Infeasible
}

// A floor demands added objects of a class, beyond what counting sees the need for.
type floor struct {
	class *meta.Class
	least int
}

// populate returns a solution that retypes the fewest objects, and then adds the fewest, or nil.
func (c *census) populate(floors []floor) *program {
	costs := [...]func(*program) []ilp.Term{(*program).disliked, func(p *program) []ilp.Term { return p.added(c.mm.Object) }}
	caps := [len(costs)]int{ilp.Infinity, ilp.Infinity}
	try := func() *program {
		p := c.program(c.rules)
		for _, f := range floors {
			p.between(f.least, ilp.Infinity, p.added(f.class)...)
		}
		for i, cost := range costs {
			if caps[i] != ilp.Infinity {
				p.between(0, caps[i], cost(p)...)
			}
		}
		if c.stopped() || p.solve() != ilp.Feasible {
			return nil
		}
		return p
	}
	best := try()
	for i := 0; i < len(costs) && best != nil; i++ {
		// Doubling from below, since the least is mostly small.
		for low := 0; low < best.value(costs[i](best)); {
			caps[i] = min(2*low, (low+best.value(costs[i](best))-1)/2)
			if p := try(); p != nil {
				best = p
			} else {
				low = caps[i] + 1
			}
		}
		caps[i] = best.value(costs[i](best))
	}
	return best
}

// kinds returns the class of each shown object and each added one, or false if those are too many.
func (p *program) kinds() ([]*kind, bool) {
	c := p.census
	kinds := make([]*kind, len(c.domains))
	for o, domain := range c.domains {
		if len(domain) == 1 {
			kinds[o] = domain[0]
		}
	}
	for i, g := range c.groups {
		rest := g.objects
		for j, k := range g.kinds {
			n := p.Value(p.taken[i][j])
			for _, o := range rest[:n] {
				kinds[o] = k
			}
			rest = rest[n:]
		}
	}
	if p.value(p.added(c.mm.Object)) > solve.MaxSize {
		return nil, false
	}
	for _, k := range c.addable {
		kinds = append(kinds, slices.Repeat([]*kind{k}, p.Value(p.fresh[k]))...)
	}
	return kinds, true
}
