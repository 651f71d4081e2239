package build

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// The frontier holds the containments that can take another child. A step draws a feature first and
// an owner second, so that the features of numerous classes do not crowd out the rest.
type frontier struct {
	vacancies []vacancies // by slot ID
	touched   []*slotPlan
	urn       []*slotPlan // each slot with vacancies, as often as it has tickets
	wishes    []vacancy   // to be filled up to their limit before any other
	closed    []vacancy   // at the limit that they drew, but not at their slot's
}

type vacancies struct {
	open    []vacancy
	tickets int // in the urn
	share   int // tickets that it gets in this model; 0 before its first owner
}

// A vacancy is a containment of one object that is to have at most limit children.
type vacancy struct {
	owner model.Object
	limit int32
	slot  *slotPlan
}

func (b *Builder) resetFrontier() {
	for _, s := range b.touched {
		b.vacancies[s.ID] = vacancies{open: b.vacancies[s.ID].open[:0]}
	}
	b.touched, b.urn, b.wishes, b.closed = b.touched[:0], b.urn[:0], b.wishes[:0], b.closed[:0]
	for tickets := min(b.kinds, 8); b.kinds > 1 && tickets > 0; tickets-- {
		b.urn = append(b.urn, &b.roots)
	}
}

// offer adds the containments of the objects from first on, each with a size drawn for it.
func (b *Builder) offer(first model.Object) {
	for o := first; o < b.m.End(); o++ {
		for _, s := range b.classes[b.m.ClassID(o)].growing {
			v := vacancy{o, int32(s.Max), s}
			isFirst := b.vacancies[s.ID].share == 0
			if isFirst {
				b.touch(s)
			}
			if b.weights.Bare && !slices.ContainsFunc(s.Targets, func(c *meta.Class) bool { return b.IsNearest(b.m.ClassID(o), c.ID) }) {
				v.limit = 0
			} else if isFirst && b.weights.Sought.Has(int(s.base+trait.Used)) {
				b.wishes = append(b.wishes, vacancy{o, int32(min(b.sought(s), s.Max)), s})
			} else if size := b.chooseSize(s); size != anySize {
				if v.limit = int32(size); isFirst && size > s.Min {
					b.wishes = append(b.wishes, v)
				}
			}
			b.list(v)
		}
	}
}

func (b *Builder) sought(s *slotPlan) (classes int) {
	for _, o := range s.targets.options {
		if b.weights.Sought.Has(int(o.trait)) {
			classes++
		}
	}
	return classes
}

// touch sets a slot's share of growth. Its chance part makes one model rich in what another lacks.
func (b *Builder) touch(s *slotPlan) {
	share := s.tickets * int(b.weights.Again[s.base+trait.Used]) * b.whim(s.base+trait.Used) / trait.Unit
	b.vacancies[s.ID].share = min(max(share, 1), 64)
	b.touched = append(b.touched, s)
}

func (b *Builder) list(v vacancy) {
	if children := b.m.Len(v.owner, v.slot.Feature); children >= int(v.limit) {
		if children < v.slot.Max {
			b.closed = append(b.closed, v)
		}
		return
	}
	state := &b.vacancies[v.slot.ID]
	state.open = append(state.open, v)
	for ; state.tickets < state.share; state.tickets++ {
		b.urn = append(b.urn, v.slot)
	}
}

func (b *Builder) reopenOne() bool {
	if len(b.closed) == 0 {
		return false
	}
	v := TakeAt(&b.closed, b.Below(len(b.closed)))
	v.limit = int32(v.slot.Max)
	b.list(v)
	return true
}

// TakeAt removes an item, and puts the last in its place.
func TakeAt[T any](items *[]T, i int) T {
	item, last := (*items)[i], len(*items)-1
	(*items)[i], *items = (*items)[last], (*items)[:last]
	return item
}

// step tries one random transaction.
func (b *Builder) step() bool {
	for len(b.wishes) > 0 {
		at := len(b.wishes) - 1
		if v := b.wishes[at]; b.m.Len(v.owner, v.slot.Feature) < int(v.limit) && b.fill(v) {
			return true
		}
		b.wishes = b.wishes[:at]
	}
	for len(b.urn) > 0 {
		ticket := b.Below(len(b.urn))
		s := b.urn[ticket]
		if s == &b.roots {
			if b.addRoot(false) {
				return true
			}
			TakeAt(&b.urn, ticket)
			continue
		}
		state := &b.vacancies[s.ID]
		if len(state.open) == 0 {
			TakeAt(&b.urn, ticket)
			state.tickets--
			continue
		}
		at := b.Below(len(state.open))
		if v := state.open[at]; b.m.Len(v.owner, s.Feature) < int(v.limit) {
			return b.fill(v)
		}
		b.list(TakeAt(&state.open, at))
	}
	return false
}

func (b *Builder) fill(v vacancy) bool {
	leastRoom := b.leastRoom(v.owner, v.slot)
	classID, ok := b.chooseIf(&v.slot.targets, func(classID int) bool {
		return b.classes[classID].room >= leastRoom && b.canFill(v, classID) && (!b.weights.Bare || b.IsNearest(b.m.ClassID(v.owner), classID))
	})
	b.use(v.slot.base + trait.Used)
	return ok && b.transact(v.owner, v.slot, classID)
}

func (b *Builder) canFill(v vacancy, classID int) bool {
	return b.affords(classID) && (v.slot.Quotas == nil || Fits(b.m, v.owner, v.slot.Slot, classID))
}

// tryEverything tries each class in each slot, and runs the first transaction that fits.
func (b *Builder) tryEverything() bool {
	for i, firstSlot := 0, b.Below(len(b.touched)); i < len(b.touched); i++ {
		s := b.touched[(firstSlot+i)%len(b.touched)]
		for j, firstClass := 0, b.Below(len(s.Targets)); j < len(s.Targets); j++ {
			classID := s.Targets[(firstClass+j)%len(s.Targets)].ID
			if !b.affords(classID) {
				continue
			}
			open := b.vacancies[s.ID].open
			at := slices.IndexFunc(open, func(v vacancy) bool { return Fits(b.m, v.owner, s.Slot, classID) })
			if at >= 0 && b.transact(open[at].owner, s, classID) {
				return true
			}
		}
	}
	return b.addRoot(false)
}
