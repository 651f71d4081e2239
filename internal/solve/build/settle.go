package build

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A debt is a required containment that may not be full enough yet.
type debt struct {
	owner model.Object
	slot  *slotPlan
}

// add creates an object in a slot of owner, or as a root, and books what it requires.
func (b *Builder) add(owner model.Object, s *slotPlan, classID int) model.Object {
	b.Created++
	o := b.m.Create(b.Spec.Meta.Classes[classID])
	if owner != model.None {
		b.m.Add(owner, s.Feature, o.Cell())
	}
	b.book(o, s)
	return o
}

func (b *Builder) book(o model.Object, s *slotPlan) {
	classID := b.m.ClassID(o)
	class := &b.classes[classID]
	b.room += class.room
	if owner := b.m.Container(o); owner == model.None {
		b.rootCount++
		if b.rootsOf[class.kind]++; b.rootsOf[class.kind] == 1 {
			b.room -= b.classes[class.kind].kindMost
		}
	} else if s.Max < meta.Unbounded {
		children := b.m.Len(owner, s.Feature)
		b.room += s.Room(children) - s.Room(children-1)
	}
	for _, required := range class.required {
		b.debts, b.owed = append(b.debts, debt{o, required}), b.owed+required.Cost
	}
	b.enter(classID, 1)
}

// hasRoot reports whether the model has a root of the kind of that class.
func (b *Builder) hasRoot(classID int) bool { return b.rootsOf[b.classes[classID].kind] > 0 }

// settle adds objects until no debt is left and no row is broken. It is false if they do not fit.
func (b *Builder) settle() bool {
	for b.m.Size() <= b.Size.Max && (b.Limit == 0 || b.Created <= b.Limit) {
		switch last := len(b.pending) - 1; {
		case len(b.debts) > 0:
			if !b.payDebt() {
				return false
			}
		case last < 0:
			return true
		case !b.broken(b.pending[last]):
			b.pending = b.pending[:last]
		case !b.supply(b.pending[last]):
			return false
		}
	}
	return false
}

// payDebt fills a debt drawn at random, so that recursion spreads instead of running down one side.
func (b *Builder) payDebt() bool {
	last := len(b.debts) - 1
	at := b.Below(last + 1)
	d := b.debts[at]
	b.debts[at], b.debts, b.owed = b.debts[last], b.debts[:last], b.owed-d.slot.Cost
	for b.m.Size() <= b.Size.Max {
		of, missing := Lacks(b.m, d.owner, d.slot.Slot)
		if missing == 0 {
			break
		}
		classID, ok := b.chooseChild(d, of, (missing-1)*d.slot.cheapest)
		if !ok {
			// Fixed counts can leave the right children in the wrong places, which repair mends.
			b.whole = b.whole && !b.opening
			return b.opening && len(b.ledger.opening) > 0
		}
		b.add(d.owner, d.slot, classID)
	}
	return true
}

// Lacks returns how many values a slot of an object is short of, and of which classes: nil for any.
func Lacks(m *model.Model, o model.Object, s *count.Slot) (of bitset.Set, missing int) {
	for _, q := range s.Quotas {
		if q.Min > 0 {
			if missing = q.Min - Among(m, o, s.Feature, q.Of); missing > 0 {
				return q.Of, missing
			}
		}
	}
	return nil, max(s.Min-m.Len(o, s.Feature), 0)
}

// Among counts the targets of a reference that are of the classes.
func Among(m *model.Model, o model.Object, f *meta.Feature, classes bitset.Set) int {
	n := 0
	for _, target := range m.Values(o, f) {
		if classes.Has(m.ClassID(model.Object(target))) {
			n++
		}
	}
	return n
}

// Fits reports whether a slot of an object has room for one more target of the class.
func Fits(m *model.Model, o model.Object, s *count.Slot, classID int) bool {
	for _, q := range s.Quotas {
		if q.Max < meta.Unbounded && q.Of.Has(classID) && Among(m, o, s.Feature, q.Of) >= q.Max {
			return false
		}
	}
	return m.Len(o, s.Feature) < s.Max
}

// chooseChild picks the class of a required child. It takes what the model can afford, and what
// leaves it room to reach its size. The longer a transaction runs, the likelier the cheapest is,
// or one expression would swallow the whole model.
func (b *Builder) chooseChild(d debt, of bitset.Set, reserved int) (int, bool) {
	s, size := d.slot, b.m.Size()
	dearest := max(b.target-size-b.owed-reserved, s.cheapest)
	leastRoom := b.leastRoom(d.owner, s)
	if made := int(b.m.End() - b.started); leastRoom <= 0 && dearest > s.cheapest && b.Below(made+8) >= 8 {
		dearest = s.cheapest
	}
	possible := func(classID int) bool {
		return (of == nil || of.Has(classID)) && !b.capped(classID) && (s.Quotas == nil || Fits(b.m, d.owner, s.Slot, classID))
	}
	if classID, ok := b.chooseIf(&s.targets, func(classID int) bool {
		return b.classes[classID].cost <= dearest && b.classes[classID].room >= leastRoom && possible(classID)
	}); ok {
		return classID, true
	}
	least := count.Endless
	for _, o := range s.targets.options {
		if possible(int(o.value)) {
			least = min(least, b.classes[o.value].cost)
		}
	}
	return b.chooseIf(&s.targets, func(classID int) bool { return b.classes[classID].cost == least && possible(classID) })
}

// leastRoom returns the room that a new child must bring for the model to reach its size.
func (b *Builder) leastRoom(owner model.Object, s *slotPlan) int {
	if !b.steered || b.room-s.Most >= b.target {
		return 0
	}
	children := b.m.Len(owner, s.Feature)
	return b.target - b.m.Size() - 1 - (b.room + s.Room(children+1) - s.Room(children))
}

// supply adds an object that raises the sum of a row, if need be under a further root.
func (b *Builder) supply(row int32) bool {
	for _, furtherRoot := range [...]bool{false, true} {
		clear(b.visited)
		for _, dearest := range [...]int{b.target - b.m.Size() - b.owed, count.Endless} {
			for {
				classID, ok := b.chooseIf(&b.ledger.helpers[row], func(classID int) bool {
					return b.classes[classID].cost <= dearest && !b.visited.Has(classID)
				})
				if !ok {
					break
				}
				if b.place(classID, furtherRoot) != model.None {
					return true
				}
			}
		}
	}
	return false
}

// glance is how many owners place looks at before it would rather create one.
const glance = 16

// place adds an object of the class wherever it can go, with the containers that it needs.
func (b *Builder) place(classID int, furtherRoot bool) model.Object {
	if b.visited.Has(classID) {
		return model.None
	}
	if b.visited.Add(classID); b.capped(classID) {
		return model.None
	}
	if o := b.placeInOwner(classID, glance); o != model.None {
		return o
	}
	class := b.Spec.Meta.Classes[classID]
	if (furtherRoot || !b.hasRoot(classID)) && b.rootCount < b.maxRoots && b.CanBeRoot(class) && slices.Contains(b.Facts.Roots, class) {
		return b.add(model.None, nil, classID)
	}
	for _, home := range b.Classes[classID].Homes {
		for i, start := 0, b.Below(len(home.Owners)); i < len(home.Owners); i++ {
			if owner := b.place(home.Owners[(start+i)%len(home.Owners)].ID, furtherRoot); owner != model.None {
				return b.add(owner, &b.slots[home.ID], classID)
			}
		}
	}
	return b.placeInOwner(classID, meta.Unbounded)
}

// placeInOwner adds an object of the class to an existing object, looking at so many of each class.
func (b *Builder) placeInOwner(classID, limit int) model.Object {
	if b.thrifty {
		for _, d := range slices.Backward(b.debts[max(len(b.debts)-glance, 0):]) {
			if of, missing := Lacks(b.m, d.owner, d.slot.Slot); missing > 0 && d.slot.Accepts(classID) && (of == nil || of.Has(classID)) && b.takes(d.owner, d.slot.Slot, classID) {
				return b.add(d.owner, d.slot, classID)
			}
		}
	}
	homes := b.Classes[classID].Homes
	for i, firstHome := 0, b.Below(len(homes)); i < len(homes); i++ {
		home := homes[(firstHome+i)%len(homes)]
		for j, firstClass := 0, b.Below(len(home.Owners)); j < len(home.Owners); j++ {
			owners := b.m.Extent(home.Owners[(firstClass+j)%len(home.Owners)])
			for k, first := 0, b.Below(len(owners)); k < min(len(owners), limit); k++ {
				if owner := owners[(first+k)%len(owners)]; b.takes(owner, home, classID) {
					return b.add(owner, &b.slots[home.ID], classID)
				}
			}
		}
	}
	return model.None
}

// takes reports whether a child of the class fits, and leaves room for those that must still come.
func (b *Builder) takes(owner model.Object, s *count.Slot, classID int) bool {
	if !Fits(b.m, owner, s, classID) {
		return false
	}
	if s.Quotas == nil || s.Max == meta.Unbounded {
		return true
	}
	of, missing := Lacks(b.m, owner, s)
	return of == nil || of.Has(classID) || b.m.Len(owner, s.Feature)+missing < s.Max
}
