package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/flow"
	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// complete adds the links that the lower bounds call for. Where it fails, it says how many more
// objects would help.
func (w *world) complete() (short []floor) {
	if w.slots == nil {
		return nil
	}
	needy := slices.DeleteFunc(slices.Clone(w.ends), func(e *end) bool { return e.Lower == 0 })
	// Compositions compete for parts and namesakes for slots, so those with the least choice go first.
	choice := func(e *end) int {
		if e.opposite.Composite {
			return len(e.target.Concrete) - len(w.mm.Classes)
		}
		return len(e.target.Concrete) * len(e.owner.Concrete)
	}
	slices.SortStableFunc(needy, func(a, b *end) int { return choice(a) - choice(b) })
	for _, e := range needy {
		if w.keepWholes(e); w.deficit(e) == 0 {
			continue
		}
		if e.tangled || e.opposite.tangled || w.canCycle(e) {
			w.completeGreedily(e)
		} else {
			w.completeByFlow(e)
		}
		if missing := w.deficit(e); missing > 0 {
			short = append(short, floor{e.target, max(1, missing/max(1, min(e.opposite.most(), len(w.kinds))))})
		}
	}
	return short
}

// keepWholes gives parts that need a whole at an end the one that they have at another.
func (w *world) keepWholes(e *end) {
	if !e.opposite.Composite || w.trees {
		return
	}
	for _, part := range w.instances(e.owner) {
		for h := range w.wholes(part) {
			w.tryLink(part, e, h.whole)
		}
	}
}

func (w *world) instances(class *meta.Class) (objects []int32) {
	for o, k := range w.kinds {
		if k != nil && k.Is(class) {
			objects = append(objects, int32(o))
		}
	}
	return objects
}

func (w *world) deficit(e *end) (missing int) {
	for _, o := range w.instances(e.owner) {
		missing += max(0, e.Lower-w.degree(o, e))
	}
	return missing
}

// graphOf returns the graph of an association. It asks bounds of each object that may have an end, and
// given of its partners there.
func graphOf(e *end, size int, bounds func(o int32, e *end) (lower, upper int, has bool), given func(o int32) []int32) *flow.Graph {
	var g flow.Graph
	place := make([]int32, size)
	for side, e := range [...]*end{e, e.opposite} {
		for o := range int32(size) {
			if lower, upper, has := bounds(o, e); has {
				place[o], g[side] = int32(len(g[side])), append(g[side], flow.Node{ID: o, Lower: lower, Upper: upper})
			}
		}
	}
	for a := range g[0] {
		for _, partner := range given(g[0][a].ID) {
			g.Join(0, int32(a), place[partner])
		}
	}
	return &g
}

func (w *world) completeByFlow(e *end) {
	g := graphOf(e, len(w.kinds), func(o int32, e *end) (int, int, bool) {
		if w.kinds[o] == nil || !w.kinds[o].Is(e.owner) {
			return 0, 0, false
		} else if e.opposite.Composite && w.heldElsewhere(o, holder{whole: -1}) {
			return 0, w.degree(o, e), true
		}
		return e.Lower, e.most(), true
	}, func(o int32) []int32 { return *w.at(o, e) })
	g.Complete(w.stopped)
	for _, node := range g[0] {
		for _, b := range node.Edges[node.Given:] {
			w.push(node.ID, e, g[1][b].ID)
		}
	}
}

// completeGreedily serves the associations whose links depend on each other, which no flow can say.
func (w *world) completeGreedily(e *end) {
	for _, wanted := range [...]int{e.opposite.Lower, e.opposite.most()} {
		full := func(b int32) bool { return w.degree(b, e.opposite) >= wanted }
		queue := slices.DeleteFunc(w.instances(e.target), full)
		for _, a := range w.instances(e.owner) {
			for turns := len(queue); turns > 0 && w.degree(a, e) < e.Lower && !w.stopped(); turns-- {
				b := queue[0]
				if queue = queue[1:]; a != b && !full(b) {
					w.tryLink(a, e, b)
				}
				if !full(b) {
					queue = append(queue, b)
				}
			}
		}
	}
	for _, a := range w.instances(e.owner) {
		if w.degree(a, e) < e.Lower {
			w.tryLink(a, e, a)
		}
	}
}

// refuteByFlows looks for an end whose lower bound cannot be met, even if every object that may be a
// partner is one.
func (t *trial) refuteByFlows(c *census) bool {
	for _, e := range t.ends {
		if !t.keys.Has(semantics.Links) || e.Lower == 0 || !c.isPresent(e.owner) || t.stopped() {
			continue
		}
		g := t.widestGraph(e)
		if short := g.Complete(t.stopped); short != nil && !c.canAdd(e.target, 1) {
			t.clash(func() *diag.Diagnostic { return t.describeShortage(e, g, short) })
			return true
		}
	}
	return false
}

func (t *trial) widestGraph(e *end) *flow.Graph {
	return graphOf(e, len(t.objects), func(o int32, at *end) (int, int, bool) {
		if at == e {
			return e.Lower, e.most(), t.must(o, e.owner)
		}
		if h, held := t.sureHolder(o); held && e.Composite && !t.may(h.whole, e.owner) {
			return 0, 0, t.may(o, at.owner)
		}
		others := 0 // the links of objects that are not in the graph take room too
		for _, a := range t.partners(o, at, t.must) {
			if !t.must(a.other, e.owner) && t.must(o, at.owner) {
				others++
			}
		}
		return 0, at.most() - others, t.may(o, at.owner)
	}, func(o int32) (given []int32) {
		for _, a := range t.partners(o, e, t.must) {
			given = append(given, a.other)
		}
		return given
	})
}

func (t *trial) describeShortage(e *end, g *flow.Graph, short *flow.Shortage) *diag.Diagnostic {
	const mostNamed = 3
	node := g[0][short.Node]
	o := &t.objects[node.ID]
	d := diag.New(o.Name.Pos, "consistent/too-few", "%v can have no more than %s, whatever links are added", o, e.amount(len(node.Edges)))
	if len(short.Rivals) > 0 {
		note(d, t.objects[g[0][short.Rivals[0]].ID].Name.Pos, "it competes with %s, such as this", diag.Count(len(short.Rivals), "other object"))
	}
	d.Notes = append(d.Notes, rule{demand: lowerBound, end: e}.note())
	if e.opposite.most() != meta.Unbounded {
		d.Notes = append(d.Notes, rule{demand: upperBound, end: e.opposite}.note())
	}
	named := 0
	for b, partner := range g[1] {
		if named == mostNamed || slices.Contains(node.Edges, int32(b)) {
			continue
		}
		if arcs := t.partners(partner.ID, e.opposite, t.must); len(arcs) > 0 {
			named++
			note(d, *arcs[0].pos, "%v is taken", &t.objects[partner.ID])
		} else if h, held := t.sureHolder(partner.ID); held && e.Composite {
			named++
			note(d, h.pos, "%v is a part already", &t.objects[partner.ID])
		}
	}
	return d
}
