package mmspec

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// There can be endlessly many paths, but a condition sees only a path's ends, its length up to the largest
// number that it names, and a bit for each through. So paths are counted by those states, never listed.

// A trail stands for all paths from one class that a property cannot tell apart.
type trail struct {
	end    int32
	length int32
	marks  uint32 // crossed, and the bit of each through that was passed
	// typed tells that end is still the type of the last reference, and not yet one of its subclasses.
	typed bool
}

const (
	crossed      = 1 // a reference was no containment
	mostThroughs = 12
	mostRoutes   = 200_000
)

// A route counts the paths of a trail, and remembers the shortest.
type route struct {
	trail
	paths, told int // how many there are, and of how many the routes after it know
	before      *route
	via         *meta.Feature
}

func (c *Check) eachPathAtom(visit func(*boundAtom)) {
	for _, cond := range [...]*condition{c.property.subject.filter, c.property.claim} {
		cond.EachAtom(func(a *atom) { visit(c.atoms[a]) })
	}
}

func (c *Check) checkPaths() {
	if v := c.subject.variable; v.Text != "" {
		c.errors.Add(v.Pos, "mmspec/wrong-kind", "a path takes no variable")
	}
	throughs := 0
	c.eachPathAtom(func(a *boundAtom) {
		if a.primitive == nil || a.word != "through" {
			return
		}
		throughs++
		a.bit = 1 << throughs
		if q := a.group.quantifier; q.Every || q.Max > 0 && (q.Min != 1 || q.Max != meta.Unbounded) {
			c.errors.Add(q.Pos, "mmspec/through", "through takes some, no or a name")
		} else if throughs == mostThroughs+1 {
			c.errors.Add(a.pos, "mmspec/through", "a property may have at most %d throughs", mostThroughs)
		}
	})
}

// A walker follows the paths from one class after another.
type walker struct {
	*Check
	throughs    []*boundAtom
	demands     []*boundAtom // the conditions that the filter puts on every path
	longest     int32        // length that is told apart from the one before
	enough      int          // paths that the quantifier tells apart from fewer
	containment bool

	routes map[trail]*route
	queue  []*route
}

func (c *Check) newWalker() *walker {
	w := &walker{Check: c, longest: 1, enough: c.subject.quantifier.Min + 1, routes: map[trail]*route{}}
	if q := c.subject.quantifier; q.Max < meta.Unbounded {
		w.enough = q.Max + 1
	}
	c.eachPathAtom(func(a *boundAtom) {
		if a.bit != 0 {
			w.throughs = append(w.throughs, a)
		}
		for _, n := range [...]int{a.allowed.least, a.allowed.most} {
			if n < meta.Unbounded {
				w.longest = max(w.longest, int32(n)+1)
			}
		}
	})
	if filter := c.subject.filter; filter != nil {
		for _, part := range filter.Parts {
			if part.Connective == notation.Atom && part.Atom.primitive != nil {
				w.demands, w.containment = append(w.demands, c.atoms[part.Atom]), w.containment || part.Atom.word == "containment"
			}
		}
	}
	return w
}

// tallyPaths shows, for each class, the shortest path from it that meets the claim and the shortest that misses it.
func (c *Check) tallyPaths() tally {
	w, t := c.newWalker(), tally{capped: true}
	for _, start := range c.own(aClass) {
		if slices.ContainsFunc(w.demands, func(a *boundAtom) bool { return a.word == "from" && !c.quantify(a.group, []int32{start}) }) {
			continue
		}
		met, missed := false, false
		for _, r := range w.walk(start) {
			holds := func(a *atom) bool { return w.holdsOf(c.atoms[a], start, r.trail) }
			switch {
			case !c.subject.filter.Holds(holds):
			case c.property.claim.Holds(holds):
				if t.meeting = min(t.meeting+r.paths, w.enough); !met {
					met, t.meets = true, append(t.meets, w.spell(r))
				}
			default:
				if t.missing = min(t.missing+r.paths, w.enough); !missed {
					missed, t.misses = true, append(t.misses, w.spell(r))
				}
			}
		}
	}
	return t
}

func (w *walker) holdsOf(a *boundAtom, start int32, t trail) bool {
	if w.spend(4); a.primitive == nil {
		return w.quantify(a.group, a.group.members)
	}
	switch a.word {
	case "from":
		return w.quantify(a.group, []int32{start})
	case "to":
		return w.quantify(a.group, []int32{t.end})
	case "through":
		return (int(t.marks)&a.bit != 0) == (a.group.quantifier.Min > 0)
	case "length":
		return a.allowed.has(int(t.length))
	case "cyclic":
		return t.end == start
	default:
		return t.marks&crossed == 0
	}
}

// walk returns the routes from a class that end at one, the shortest first.
func (w *walker) walk(start int32) (ends []*route) {
	clear(w.routes)
	w.queue = append(w.queue[:0], &route{trail: trail{end: start}, paths: 1})
	for i := 0; i < len(w.queue) && !w.ended; i++ {
		r := w.queue[i]
		if !r.typed && r.told == 0 && r.length > 0 {
			ends = append(ends, r)
		}
		news := r.paths - r.told
		if r.told = r.paths; r.typed {
			for _, id := range w.descendants[r.end] {
				w.extend(r, nil, trail{id, r.length, r.marks, false}, news)
			}
			continue
		}
		marks := r.marks
		if r.length > 0 {
			marks |= w.marksOf(r.end)
		}
		for _, f := range w.mm.Classes[r.end].Features {
			if f.Target == nil || w.containment && !f.Containment {
				continue
			}
			next := trail{int32(f.Target.ID), min(r.length+1, w.longest), marks | w.marksOf(w.ofFeature(f)), true}
			if !f.Containment {
				next.marks |= crossed
			}
			w.extend(r, f, next, news)
		}
	}
	return ends
}

func (w *walker) marksOf(id int32) (marks uint32) {
	for _, a := range w.throughs {
		if w.matches(a.group, w.elements[id]) {
			marks |= uint32(a.bit)
		}
	}
	return marks
}

func (w *walker) extend(from *route, via *meta.Feature, next trail, paths int) {
	r := w.routes[next]
	if w.spend(4); r == nil {
		r = &route{trail: next, before: from, via: via}
		w.routes[next] = r
	}
	if r.paths == r.told && r.paths < w.enough {
		w.queue = append(w.queue, r)
	}
	if r.paths = min(r.paths+paths, w.enough); len(w.queue) > mostRoutes {
		w.spend(mostSteps)
	}
}

// spell writes a path as "House.rooms -> Room.doors -> Door", at its first reference.
func (w *walker) spell(r *route) (path Element) {
	steps := []string{w.elements[r.end].name}
	for ; r.before != nil; r = r.before {
		if r.via != nil {
			steps, path.Pos = append(steps, w.elements[r.before.end].name+"."+r.via.Name), r.via.Pos
		}
	}
	slices.Reverse(steps)
	path.Name = strings.Join(steps, " -> ")
	return path
}
