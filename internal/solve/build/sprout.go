package build

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// sprout makes the choices that an open seed leaves: a class for each object, and a container for each
// that may not be a root. Every object must have a living class that it can take.
func (b *Builder) sprout(seed *model.Model) *model.Model {
	if !b.Bounds.OpenSeed {
		return seed
	}
	m := model.New(seed.Meta)
	m.CopyRetyped(seed, func(o model.Object) *meta.Class {
		if declared := seed.Class(o); b.IsAlive(declared) && !b.OneIn(4) {
			return declared
		}
		return Pick(&b.Random, b.SeedClasses(o))
	})
	for o := model.Object(1); o < m.End(); o++ { // the containers that it adds may need theirs
		if c := m.Class(o); m.Container(o) == model.None && (b.Kind[c] == nil || !b.CanBeRoot(c)) {
			b.house(m, o)
		}
	}
	return m
}

// house puts an object into one that has room, or else into a new one that is nearer to a root.
func (b *Builder) house(m *model.Model, o model.Object) {
	type place struct {
		slot  *count.Slot
		class *meta.Class
	}
	var nearer []place
	class := &b.Classes[m.ClassID(o)]
	for i, first := 0, b.Below(len(class.Homes)); i < len(class.Homes); i++ {
		home := class.Homes[(first+i)%len(class.Homes)]
		for _, c := range home.Owners {
			owners := m.Extent(c)
			if at := slices.IndexFunc(owners, func(owner model.Object) bool {
				return Fits(m, owner, home, m.ClassID(o)) && !m.Within(owner, o)
			}); at >= 0 && !b.OneIn(8*m.Size()) {
				m.Add(owners[at], home.Feature, o.Cell())
				return
			}
			if b.Classes[c.ID].Depth < class.Depth {
				nearer = append(nearer, place{home, c})
			}
		}
	}
	if len(nearer) > 0 {
		p := Pick(&b.Random, nearer)
		m.Add(m.Create(p.class), p.slot.Feature, o.Cell())
	}
}
