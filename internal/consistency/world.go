package consistency

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
)

// A world is objects with classes, the shown ones first, and their links.
type world struct {
	*trial
	kinds []*kind // nil for a foreign object
	// slots holds the partners of each object at each end of its kind. It is nil while all links are shown.
	slots   [][]int32
	first   []int32 // by object: its first slot
	journal []edge
}

type edge struct {
	from int32
	end  *end
	to   int32
}

// newWorld returns a world with the shown links and all that they imply, or nil if those break a rule.
func (t *trial) newWorld(kinds []*kind) *world {
	w := &world{trial: t, kinds: kinds}
	if !t.keys.Has(semantics.Links) {
		return w
	}
	total := 0
	for _, k := range kinds {
		if w.first = append(w.first, int32(total)); k != nil {
			total += len(k.ends)
		}
	}
	w.slots = make([][]int32, total)
	for o := range t.objects {
		for _, a := range t.objects[o].out {
			if kinds[o] != nil && !w.fill(int32(o), a.role, a.other) {
				return nil
			}
		}
	}
	return w
}

// fill puts a partner in a slot.
func (w *world) fill(o int32, r role, partner int32) bool {
	ends := w.kinds[o].roles[r]
	w.journal = w.journal[:0]
	return ends != nil && w.link(o, ends[0], partner)
}

func (w *world) at(o int32, e *end) *[]int32 { return &w.slots[w.first[o]+w.kinds[o].slot[e.id]] }

func (w *world) degree(o int32, e *end) int { return len(*w.at(o, e)) }

func (w *world) has(a int32, e *end, b int32) bool {
	if w.degree(b, e.opposite) < w.degree(a, e) {
		a, e, b = b, e.opposite, a
	}
	return slices.Contains(*w.at(a, e), b)
}

func (w *world) push(a int32, e *end, b int32) {
	*w.at(a, e) = append(*w.at(a, e), b)
	*w.at(b, e.opposite) = append(*w.at(b, e.opposite), a)
}

// link adds a link, and those of the ends that share its slots. It reports whether types and upper bounds still hold.
func (w *world) link(a int32, e *end, b int32) bool {
	if w.kinds[b] == nil || !w.kinds[b].Is(e.target) {
		return false
	} else if w.has(a, e, b) {
		return true
	}
	w.push(a, e, b)
	w.journal = append(w.journal, edge{a, e, b})
	for _, side := range [...]edge{{a, e, b}, {b, e.opposite, a}} {
		if w.degree(side.from, side.end) > side.end.most() || side.end.opposite.Composite && w.heldElsewhere(side.from, w.holder(side.end, side.to)) {
			return false
		} else if !side.end.tangled {
			continue
		}
		for _, namesake := range w.kinds[side.from].roles[side.end.role] {
			if !w.link(side.from, namesake, side.to) {
				return false
			}
		}
	}
	return true
}

// wholes yields what holds a part.
func (w *world) wholes(part int32) func(yield func(holder) bool) {
	return func(yield func(holder) bool) {
		for _, e := range w.kinds[part].ends {
			if e.opposite.Composite && w.degree(part, e) > 0 && !yield(w.holder(e, (*w.at(part, e))[0])) {
				return
			}
		}
	}
}

func (w *world) heldElsewhere(part int32, own holder) bool {
	for h := range w.wholes(part) {
		if h != own {
			return true
		}
	}
	return false
}

// tryLink adds a new link if that breaks no rule.
func (w *world) tryLink(a int32, e *end, b int32) {
	w.journal = w.journal[:0]
	if w.link(a, e, b) && !slices.ContainsFunc(w.journal, w.closesCycle) {
		return
	}
	for _, l := range slices.Backward(w.journal) {
		for _, slot := range [...]*[]int32{w.at(l.from, l.end), w.at(l.to, l.end.opposite)} {
			*slot = (*slot)[:len(*slot)-1]
		}
	}
}

func (w *world) closesCycle(l edge) bool {
	if !w.canCycle(l.end) {
		return false
	}
	part := l.from
	if l.end.Composite {
		part = l.to
	}
	for o, steps := part, 0; steps <= len(w.kinds); steps++ {
		above := int32(-1)
		for h := range w.wholes(o) {
			above = h.whole
		}
		if o = above; o == part || o < 0 {
			return o == part
		}
	}
	return true
}

const mostAdded, mostLinks = 1_000_000, 5_000_000

// isTooLarge reports whether a witness that adds so much is beyond the limits, which ends the search.
func (t *trial) isTooLarge(objects, links int) bool {
	if objects <= mostAdded && links <= mostLinks {
		return false
	}
	t.limit, t.budget.Work = fmt.Sprintf("a witness would be beyond the limit of %d added objects or %d links", mostAdded, mostLinks), 0
	return true
}

// attempt builds a world with the classes that are suggested. Where its links do not work out, it
// tries again with more objects of the classes that were short.
func (t *trial) attempt(suggest func([]floor) []*kind) bool {
	const rounds = 6
	var floors []floor
	for range rounds {
		kinds := suggest(floors)
		if kinds == nil || t.keys.Has(semantics.Links) && t.isTooLarge(0, linksNeeded(kinds)/2) {
			return false
		}
		w := t.newWorld(kinds)
		if w == nil {
			return false
		}
		short := w.complete()
		if short == nil {
			return t.accept(w, nil)
		}
		for _, f := range short {
			floors = append(floors, floor{f.class, t.floored(kinds, f.class) + f.least})
		}
	}
	return false
}

func linksNeeded(kinds []*kind) (ends int) {
	for _, k := range kinds {
		for i := 0; k != nil && i < len(k.ends); i++ {
			ends += k.ends[i].Lower
		}
	}
	return ends
}
