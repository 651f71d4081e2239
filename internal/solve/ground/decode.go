package ground

import (
	"slices"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A decoder turns the answer to a query into models.
type decoder struct {
	*encoder
	values logic.Assignment
	speller
	ids []model.Object // by object; None for one that does not exist
}

// Write makes m the model found. With Free objects, m must equal Like, and is edited. Furnish gives
// values to all attributes, and those that the formula decides are then replaced; nil keeps Like's.
// For a scene, it returns the values of the variables.
func (a *Answer) Write(m *model.Model, furnish func()) [][]eval.Value {
	d := a.newDecoder()
	if d.write(m, furnish); d.Scene == nil {
		return nil
	}
	return d.arguments()
}

func (a *Answer) newDecoder() *decoder {
	e := a.encoder
	return &decoder{e, a.values, speller{&e.texts, map[[2]int64]string{}, map[int64]int{}}, make([]model.Object, len(e.objects))}
}

func (d *decoder) write(m *model.Model, furnish func()) {
	d.create(m)
	if d.writeLinks(m, d.state); furnish != nil {
		d.clearOpenAttributes(m)
		furnish()
	}
	d.writeAttributes(m, d.state)
}

// clearOpenAttributes clears those that the formula says nothing of, but not in the partial model.
func (d *decoder) clearOpenAttributes(m *model.Model) {
	for o := range m.Objects() {
		for _, f := range m.Class(o).Features {
			if f.Data != nil && !d.matters(f) && (d.seed == nil || !d.seed.Exists(o)) {
				m.Clear(o, f)
			}
		}
	}
}

func (d *decoder) create(m *model.Model) {
	if d.Free == nil && d.seed != nil {
		m.CopyRetyped(d.seed, func(o model.Object) *meta.Class { return d.chosenClass(d.objectFor(o)) })
	} else if d.Free == nil {
		m.Reset()
	}
	// The first root comes first, and other roots before what they contain.
	for _, due := range []func(*object) lit{
		func(o *object) lit { return o.first }, func(o *object) lit { return d.state.isRoot[o.index] }, func(o *object) lit { return o.exists },
	} {
		for i, o := range d.objects {
			if o.origin != model.None {
				d.ids[i] = o.origin
			} else if d.ids[i] == model.None && !o.unborn && d.values.Holds(due(o)) {
				d.ids[i] = m.Create(d.chosenClass(o))
			}
		}
	}
}

func (d *decoder) chosenClass(o *object) *meta.Class {
	return o.classes[slices.IndexFunc(o.has, d.values.Holds)]
}

// writeLinks removes all the links that are to go before it adds any, so that no cycle of
// containment arises on the way.
func (d *decoder) writeLinks(m *model.Model, s *state) {
	for _, adding := range []bool{false, true} {
		for _, f := range s.references {
			for i, o := range d.objects {
				if id := d.ids[i]; id != model.None && !o.fixed && m.Class(id).Is(f.Owner) {
					d.writeRow(m, id, f, s.row(o, f), adding)
				}
			}
		}
	}
}

func (d *decoder) writeRow(m *model.Model, id model.Object, f *meta.Feature, row []link, adding bool) {
	surplus := map[meta.Cell]int{}
	for _, cell := range m.Values(id, f) {
		surplus[cell]++
	}
	for _, l := range row {
		if cell := d.ids[l.to.index].Cell(); d.values.Holds(l.when) {
			if surplus[cell]--; adding && surplus[cell] < 0 {
				m.Add(id, f, cell)
			}
		}
	}
	for _, cell := range slices.Clone(m.Values(id, f)) {
		if surplus[cell] > 0 {
			surplus[cell]--
			m.Remove(id, f, cell)
		}
	}
}

func (d *decoder) writeAttributes(m *model.Model, s *state) {
	env := eval.NewEnv(d.Spec)
	env.SetModel(m)
	for _, f := range d.Spec.Meta.Features {
		for i, a := range s.attributes[f.ID] {
			id := d.ids[i]
			if a == nil || id == model.None || !m.Class(id).Is(f.Owner) {
				continue
			}
			old := slices.Clone(m.Values(id, f))
			for n := len(old); n > a.given; n-- {
				m.RemoveAt(id, f, n-1)
			}
			for n, entry := range a.entries {
				if n < a.given || !d.values.Holds(entry.when) {
					continue
				}
				if cell, ok := d.toCell(env, f, entry.value); ok {
					m.Add(id, f, cell)
				} else if n < len(old) {
					m.Add(id, f, old[n]) // the formula leaves it open
				}
			}
		}
	}
}

func (d *decoder) toCell(env *eval.Env, f *meta.Feature, v *value) (meta.Cell, bool) {
	if v.kind == dateKind {
		return env.Model().NewText(f.Data.Canonical(d.day(v).Format(time.DateOnly))), true
	}
	return env.ToCell(f, d.simple(v))
}

func (d *decoder) day(v *value) time.Time {
	return time.Date(2000, 1, 1+int(d.values.Value(v.word).Int64()), 0, 0, 0, 0, time.UTC)
}

// simple returns a value that is no collection, and invalid for one that is left open.
func (d *decoder) simple(v *value) eval.Value {
	chosen := func() int {
		return v.options[slices.IndexFunc(v.options, func(o option) bool { return d.values.Holds(o.when) })].id
	}
	switch {
	case d.values.Holds(v.null):
		return eval.Value{}
	case d.values.Holds(v.vague) || d.values.Holds(v.invalid):
	case v.kind == booleanKind:
		return eval.BoolValue(d.values.Holds(v.yes))
	case v.kind == numberKind:
		return eval.IntValue(d.values.Value(v.word).Int64())
	case v.kind == dateKind:
		return eval.DateValue(d.day(v))
	case v.kind == textKind:
		return eval.StringValue(d.spell(d.values.Value(v.word).Int64(), d.values.Value(v.length).Int64()))
	case v.kind == enumKind && v.options != nil:
		return eval.EnumValue(v.enum, chosen())
	case v.kind == objectKind:
		return eval.ObjectValue(d.ids[chosen()])
	}
	return eval.InvalidValue()
}
