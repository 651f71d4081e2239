package witness

import (
	"cmp"
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
)

// A plan says how many objects a scene gets beyond those that the variables need.
type plan struct {
	spare int  // rounds of further objects, for what the goal and the invariants read
	wide  bool // numbers have their whole range
	bulk  bool // as many as the sizes that the goal compares with
}

// The limits on a cast.
const (
	mostInBulk  = 1100
	mostBesides = 80
	fewItems    = 2 // more than these are bulk
)

// A casting chooses the objects among which a witness is sought.
type casting struct {
	*search
	plan
	cast   []*meta.Class
	limit  int
	enough int // for what is only read, and not required
	room   int
}

// casting starts with the objects of the variables, and those that they require.
func (s *search) casting(p plan) *casting {
	c := &casting{search: s, plan: p, limit: mostBesides}
	for _, v := range s.variables {
		if t := cmp.Or(v.Type.Elem, v.Type); t.Kind == core.ObjectType && !v.Unborn {
			c.add(c.choose(c.among(t.Class, s.given), 0), nil)
		}
	}
	return c
}

func (s *search) scene(p plan) *ground.Scene {
	a, goal, c := s.Action, s.Goal, s.casting(p)
	actors := slices.Clone(c.cast)
	c.enough = len(actors) + fewObjects*(1+p.spare)
	c.supply(goal, func(class *meta.Class) int { return conforming(actors, class) + 1 + p.spare/2 })
	for round := range p.spare {
		for _, inv := range s.knowable.Invariants {
			if conforming(c.cast, inv.Context) > 0 {
				c.supply(inv.Body, func(*meta.Class) int { return 1 + round })
			}
		}
		for _, v := range a.variables {
			if v.Type.Kind == core.ObjectType && !v.Unborn {
				c.add(c.choose(c.among(v.Type.Class, a.given), round+1), nil)
			}
		}
	}
	if p.bulk {
		c.supplyInBulk(goal)
	}
	slices.SortStableFunc(c.cast, func(a, b *meta.Class) int { return a.ID - b.ID })
	scene := &ground.Scene{Cast: c.cast, Variables: a.variables, Goal: goal, Room: c.room}
	for _, constant := range s.constants(c.cast) {
		scene.Magnitude = max(scene.Magnitude, int64(math.Abs(constant.Real())))
	}
	if scene.Magnitude = max(2*scene.Magnitude, 31); p.wide {
		scene.Magnitude = 0
	}
	return scene
}

func conforming(cast []*meta.Class, class *meta.Class) (n int) {
	for _, c := range cast {
		if c.Is(class) {
			n++
		}
	}
	return n
}

// among returns the classes that a condition names exactly, or else all that conform.
func (c *casting) among(class *meta.Class, condition *core.Expr) (named []*meta.Class) {
	for e := range condition.Reachable() {
		if e.Op == core.IsType && e.Class.Is(class) {
			named = append(named, e.Class)
		}
	}
	if named == nil {
		return class.Concrete
	}
	return named
}

// choose returns the class that brings the fewest objects with it, or a later one, or nil.
func (c *casting) choose(classes []*meta.Class, skip int) *meta.Class {
	usable := slices.DeleteFunc(slices.Clone(classes), func(class *meta.Class) bool { return !c.facts.IsAlive(class) || c.unknowable[class] != "" })
	if len(usable) == 0 {
		for _, class := range classes {
			c.blocked = cmp.Or(c.blocked, c.unknowable[class])
		}
		return nil
	}
	slices.SortStableFunc(usable, func(a, b *meta.Class) int {
		return cmp.Or(c.burdens[a.ID]-c.burdens[b.ID], len(a.Ancestors)-len(b.Ancestors))
	})
	return usable[skip%len(usable)]
}

// add makes a place, and places for what it requires, but for the object that it was made for by a reference.
func (c *casting) add(class *meta.Class, via *meta.Feature) {
	if class == nil || len(c.cast) >= c.limit {
		return
	}
	c.cast = append(c.cast, class)
	for _, slot := range c.facts.Classes[class.ID].Slots {
		f, needed := slot.Feature, slot.Min
		if f.Target == nil {
			continue
		}
		if via != nil && via.Inverse == f {
			needed--
		}
		for _, quota := range slot.Quotas {
			c.require(f, slices.DeleteFunc(slices.Clone(slot.Targets), func(t *meta.Class) bool { return quota.Of != nil && !quota.Of.Has(t.ID) }), min(quota.Min, needed))
		}
		c.require(f, slot.Targets, needed)
	}
}

// require shares the targets of a reference among its owners, unless each can have only one owner.
func (c *casting) require(f *meta.Feature, targets []*meta.Class, n int) {
	if n <= 0 {
		return
	}
	if f.Containment || f.Opposite != nil && !f.Opposite.Many() {
		n *= conforming(c.cast, f.Owner)
	}
	c.want(targets, n, f)
}

func (c *casting) want(classes []*meta.Class, n int, via *meta.Feature) {
	have := func() (have int) {
		for _, class := range c.cast {
			if slices.Contains(classes, class) {
				have++
			}
		}
		return have
	}
	for class := c.choose(classes, 0); class != nil && len(c.cast) < c.limit && have() < n; {
		c.add(class, via)
	}
}

// supply makes places for what an expression reads. What it demands of all instances needs none.
func (c *casting) supply(e *core.Expr, wanted func(*meta.Class) int) {
	for _, conjunct := range e.Conjuncts() {
		if conjunct.Op == core.ForAll && conjunct.Args[0].Op == core.AllInstances {
			continue
		}
		seen := map[*meta.Class]bool{}
		for x := range conjunct.Reachable() {
			class, n := x.Class, 1
			switch {
			case x.Op == core.Get && x.Feature.Target != nil:
				class, n = x.Feature.Target, wanted(x.Feature.Target)
			case x.Op == core.AllInstances && class != nil:
				n = wanted(class)
			case x.ReadsTree() && x.Name != "eAllContents":
				c.supplyTree(x)
			}
			if class != nil && !seen[class] && len(c.cast) < c.enough {
				seen[class] = true
				c.want(class.Concrete, n, nil)
			}
		}
	}
}

// supplyTree gives a container to the objects whose container is read.
func (c *casting) supplyTree(e *core.Expr) {
	if e.Type.Class != nil && e.Type.Class != c.knowable.Meta.Object {
		c.want(e.Type.Class.Concrete, 1, nil)
	} else if class := e.Args[0].Type.Class; class != nil && e.Op == core.Container {
		if part := c.choose(class.Concrete, 0); part != nil && len(c.facts.Classes[part.ID].Homes) > 0 {
			c.want(c.facts.Classes[part.ID].Homes[0].Owners, 1, nil)
		}
	}
}

// A crowd is a collection whose size is compared with a number.
type crowd struct {
	class *meta.Class // nil for values
	size  int
}

func crowdsOf(goal *core.Expr) (crowds []crowd) {
	for e := range goal.Reachable() {
		if e.Op != core.Less && e.Op != core.LessEqual && e.Op != core.Equal {
			continue
		}
		size, counted := 0, []*core.Type(nil)
		for x := range e.Reachable() {
			if n, ok := x.Value.(int64); ok && n < count.Endless {
				size = max(size, int(n))
			} else if x.Op == core.Size {
				counted = append(counted, x.Args[0].Type.Elem)
			}
		}
		for _, t := range counted {
			if found := (crowd{t.Class, size + 2}); size >= fewItems && !slices.Contains(crowds, found) {
				crowds = append(crowds, found)
			}
		}
	}
	return crowds
}

func (c *casting) supplyInBulk(goal *core.Expr) {
	c.limit = len(c.cast) + mostInBulk
	for _, crowd := range crowdsOf(goal) {
		switch {
		case crowd.size > mostInBulk:
		case crowd.class == nil:
			c.room = max(c.room, crowd.size)
		default:
			c.want(crowd.class.Concrete, crowd.size, nil)
		}
	}
}
