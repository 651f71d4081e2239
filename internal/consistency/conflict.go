package consistency

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

func (r rule) note() diag.Note {
	switch e := r.end; r.demand {
	case someObject:
		return diag.Note{Message: "an object model has at least one object"}
	case oneInstance:
		return diag.Note{Pos: r.class.Pos, Message: fmt.Sprintf("there is exactly one %v", r.class)}
	case lowerBound:
		return diag.Note{Pos: e.pos, Message: e.lowerRule()}
	case upperBound:
		return diag.Note{Pos: e.pos, Message: e.upperRule()}
	case oneWhole:
		return diag.Note{Pos: e.pos, Message: fmt.Sprintf("%v is a composition, and a part has one whole", e)}
	case noCycle:
		return diag.Note{Pos: e.pos, Message: fmt.Sprintf("%v is a composition, and nothing is a part of itself", e)}
	case noEndlessChain:
		return diag.Note{Pos: e.pos, Message: e.lowerRule() + ", and that chain of compositions could never end"}
	case uniformity:
		return diag.Note{Pos: r.class.Pos, Message: fmt.Sprintf("the direct instances of %v agree in the attributes that it does not declare", r.class)}
	default:
		text := fmt.Sprintf("%v holds objects of %v", e, e.target)
		if e.opposite.Navigable {
			text += ", which lead back as " + e.opposite.Name
		}
		return diag.Note{Pos: e.pos, Message: text}
	}
}

// refutes reports whether the numbers cannot work out, however many objects may be added.
func (c *census) refutes() bool {
	infeasible := func(rules []rule) bool {
		_, verdict := c.solve(rules, func(*program) {})
		return verdict == ilp.Infeasible
	}
	if len(c.rules) == 0 || !infeasible(c.rules) {
		return false
	}
	c.clash(func() *diag.Diagnostic { return c.describe(count.Shrink(c.rules, infeasible)) })
	return true
}

// A headcount is the shown objects that may be of a class.
type headcount struct {
	class       *meta.Class
	least, most int
	first       int32
}

func (c *census) headcount(class *meta.Class) headcount {
	h := headcount{class: class}
	for o := range int32(len(c.objects)) {
		if c.must(o, class) {
			if h.least++; h.least == 1 {
				h.first = o
			}
		}
		if c.may(o, class) {
			if h.most++; h.most == 1 && h.least == 0 {
				h.first = o
			}
		}
	}
	return h
}

func (h headcount) String() string {
	switch {
	case h.most == 0:
		return "no " + h.class.Name
	case h.least < h.most:
		return strconv.Itoa(h.least) + " to " + diag.Count(h.most, h.class.Name)
	}
	return diag.Count(h.most, h.class.Name)
}

func (c *census) describe(conflict []rule) *diag.Diagnostic {
	var heads []headcount
	var shown []string
	d := diag.New(c.diagram.Name.Pos, "consistent/count", "")
	for _, r := range conflict {
		if r.demand == someObject {
			c.addExclusions(d, r.class)
		}
		for _, class := range r.classes() {
			if r.demand != someObject && !slices.ContainsFunc(heads, func(h headcount) bool { return h.class == class }) {
				heads = append(heads, c.headcount(class))
				shown = append(shown, heads[len(heads)-1].String())
			}
		}
		if d.Notes = append(d.Notes, r.note()); r.demand == oneWhole {
			for _, rival := range c.rivals(r.end)[1:] {
				d.Notes = append(d.Notes, rule{demand: oneWhole, end: rival}.note())
			}
		}
	}
	if at := slices.IndexFunc(heads, func(h headcount) bool { return h.most > 0 }); at >= 0 {
		d.Pos = c.objects[heads[at].first].Name.Pos
	}
	if d.Message = "the numbers cannot work out"; c.keys.Has(semantics.Objects) {
		d.Message += ", whatever objects are added"
	}
	if shown != nil {
		d.Message += ": the diagram has " + diag.Series(shown, "and")
	}
	c.addArithmetic(d, conflict, heads)
	for _, h := range heads {
		c.addExclusions(d, h.class)
	}
	return d
}

// addExclusions says why no objects of some classes could be added.
func (c *census) addExclusions(d *diag.Diagnostic, class *meta.Class) {
	const mostNotes = 12
	for _, k := range c.kindsOf(class) {
		if f := c.exclusion(k); f != nil && c.keys.Has(semantics.Objects) && len(d.Notes) < mostNotes {
			reason := f()
			note(d, k.Pos, "%s", reason.Message)
			d.Notes = append(d.Notes, reason.Notes...)
		}
	}
}

// addArithmetic spells out the commonest conflicts: two bounds of one association, and a second singleton.
func (c *census) addArithmetic(d *diag.Diagnostic, conflict []rule, heads []headcount) {
	if len(conflict) == 1 && conflict[0].demand == oneInstance && heads[0].least > 1 {
		for o := heads[0].first + 1; ; o++ {
			if c.must(o, heads[0].class) {
				note(d, c.objects[o].Name.Pos, "%v is a second", &c.objects[o])
				return
			}
		}
	}
	for _, r := range conflict {
		if r.demand != lowerBound || c.keys.Has(semantics.Objects) || !slices.Contains(conflict, rule{demand: upperBound, end: r.end.opposite}) {
			continue
		}
		needy, takers := c.headcount(r.end.owner), c.headcount(r.end.target)
		if need, room := needy.least*r.end.Lower+c.excess[r.end.id], takers.most*r.end.opposite.most(); need > room {
			note(d, diag.Pos{}, "that takes at least %s for %s, but there is room for %d at %s",
				diag.Count(need, "link"), diag.Count(needy.least, needy.class.Name), room, diag.Count(takers.most, takers.class.Name))
		}
	}
}
