package coverage

import (
	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

func (o *Observer) observeBare(m *model.Model, shown bitset.Set) {
	for object := range m.Objects() {
		for _, s := range o.Classes[m.ClassID(object)].Slots {
			if m.Len(object, s.Feature) > s.Min && !o.isNeeded(m, object, s) {
				return
			}
		}
	}
	for object := range m.Objects() {
		shown.Add(int(o.InBareModel(m.ClassID(object))))
	}
}

// isNeeded reports whether a bare model may have the values that a slot holds beyond its least.
func (o *Observer) isNeeded(m *model.Model, object model.Object, s *count.Slot) bool {
	f, spare := s.Feature, 0
	if f.Target == nil {
		return f.Data != nil && f.Data.Kind == meta.FeatureMap // it only repeats other features
	}
	for _, cell := range m.Values(object, f) {
		if !o.isNeededLink(m, object, f, model.Object(cell)) {
			spare++
		}
	}
	return spare <= s.Min
}

func (o *Observer) isNeededLink(m *model.Model, from model.Object, f *meta.Feature, to model.Object) bool {
	if f.Containment {
		return o.IsNearest(m.ClassID(from), m.ClassID(to))
	}
	return f.IsContainer() || !o.IsAlive(m.Class(to)) || o.Slot(m.ClassID(to), f.Inverse).Required()
}
