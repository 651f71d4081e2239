package consistency

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A supply gives the values of an attribute that the diagram leaves open.
type supply func(o int32, f *meta.Feature) []sketch.Value

// accept makes a world the witness, if it is one. Its open attributes come from a supply, or are samples.
func (t *trial) accept(w *world, values supply) bool {
	witness := w.diagramOf(values)
	needs, err := verify(t.mm, t.trees, t.diagram, witness)
	if err != nil || !t.keys.Has(needs) {
		return false
	}
	t.world, t.witness, t.needs = w, witness, needs
	return true
}

func (w *world) diagramOf(values supply) *umlp.ObjectDiagram {
	d := &umlp.ObjectDiagram{Name: w.diagram.Name, Stored: w.diagram.Stored}
	namer := umlp.Namer{Taken: func(name string) bool { _, taken := w.index[name]; return taken }}
	names := make([]string, len(w.kinds))
	for o, k := range w.kinds {
		if o < len(w.objects) {
			names[o] = w.objects[o].Name.Text
		} else {
			names[o] = namer.Next(k.Name)
		}
	}
	further := w.furtherByKind()
	for o, k := range w.kinds {
		shown := &object{Object: &sketch.Object{Name: notation.Name{Text: names[o]}}}
		if o < len(w.objects) {
			shown = &w.objects[o]
		}
		whole := shown.Object
		if k != nil {
			added := slices.Concat(w.addedAttributes(int32(o), shown, values), absent(further[k], shown), w.addedLinks(int32(o), shown, names))
			whole = w.extended(shown, k, added)
		}
		d.Objects = append(d.Objects, whole)
	}
	if len(d.Objects) == 0 && !w.keys.Has(semantics.Empty) {
		foreign := "Other"
		for w.Class(foreign) != nil {
			foreign += "_"
		}
		d.Objects = []*sketch.Object{{Name: notation.Name{Text: "other"}, Type: notation.Name{Text: foreign}}}
	}
	return d
}

// extended returns an object with a class and more slots, in place of any open ones of their names.
func (w *world) extended(shown *object, k *kind, added []*sketch.Slot) *sketch.Object {
	if k.Class == shown.class && len(added) == 0 {
		return shown.Object
	}
	whole := &sketch.Object{Name: shown.Name, Type: shown.Type, Slots: slices.Concat(shown.Slots, added)}
	whole.Slots = slices.DeleteFunc(whole.Slots, func(slot *sketch.Slot) bool {
		filled := named(added, slot.Feature.Text)
		return slot.Nature == sketch.Attribute && filled != nil && filled != slot
	})
	if k.Class != shown.class {
		whole.Type = notation.Name{Text: w.TypeName(k.Class)}
	}
	return whole
}

// furtherByKind returns, for each class, a slot for each attribute that it has to be given.
func (w *world) furtherByKind() map[*kind][]*sketch.Slot {
	all := map[*kind][]*sketch.Slot{}
	for o := 0; o < len(w.objects) && w.keys.Has(semantics.CDAttrs); o++ {
		if k := w.kinds[o]; k != nil {
			for _, slot := range w.further(int32(o), k) {
				if named(all[k], slot.Feature.Text) == nil {
					all[k] = append(all[k], umlp.OpenSlot(slot.Feature.Text))
				}
			}
		}
	}
	return all
}

func absent(slots []*sketch.Slot, shown *object) []*sketch.Slot {
	return slices.DeleteFunc(slices.Clone(slots), func(slot *sketch.Slot) bool { return shown.attribute(slot.Feature.Text) != nil })
}

func (w *world) addedAttributes(o int32, shown *object, values supply) (added []*sketch.Slot) {
	k, fresh := w.kinds[o], int(o) >= len(w.objects)
	features := k.mandatory
	if w.binding { // OCL needs a value for whatever is open
		features = k.Features
	}
	for _, f := range features {
		drawn := f.Drawn()
		if f.Data == nil || f.Derived || f.Static || w.Features(k.Class, drawn.Name)[0] != f {
			continue
		}
		slot := shown.attribute(drawn.Name)
		due := drawn.Mandatory && (fresh || w.lacks(shown, f))
		open := slot != nil && w.binding && umlp.IsOpen(slot)
		free := slot == nil && values != nil && w.isRead[f] && (fresh || w.keys.Has(semantics.ODAttrs))
		if !due && !open && !free {
			continue
		}
		var given []sketch.Value
		if values != nil && (w.isRead[f] || open) {
			given = values(o, f)
		} else if slot != nil {
			given = slot.Values
		}
		if given = sampled(given, f, int(o)); len(given) < drawn.Lower {
			added = append(added, umlp.OpenSlot(drawn.Name))
		} else if due || open || len(given) > 0 {
			added = append(added, umlp.NewSlot(f, given))
		}
	}
	return added
}

// sampled fills values up to an attribute's lower bound, as far as it knows any. An ID gets the serial number.
func sampled(values []sketch.Value, f *meta.Feature, serial int) []sketch.Value {
	if !f.IsID {
		serial = 0
	}
	lower := f.Drawn().Lower
	for i, tries := 0, lower+len(values); len(values) < lower && i < tries; i++ {
		text, ok := sample(f.Data, serial+i)
		if !ok {
			break
		}
		if v := umlp.ValueOf(f.Data, text); !f.Unique || !slices.ContainsFunc(values, func(other sketch.Value) bool { return other.Text == v.Text }) {
			values = append(slices.Clip(values), v)
		}
	}
	return values
}

func sample(t *meta.DataType, n int) (text string, ok bool) {
	switch {
	case t.Facets != nil:
		examples := count.Examples(t)
		if len(examples) == 0 {
			return "", false
		}
		text = examples[n%len(examples)]
	case t.Kind == meta.Enum:
		text = t.Literals[n%len(t.Literals)].Text
	case t.Kind == meta.Bool:
		text = strconv.FormatBool(n%2 == 1)
	case t.Kind == meta.String && n == 0:
	case t.Kind == meta.Char:
		text = strconv.Itoa('a' + n)
	case t.Kind == meta.Date:
		text = fmt.Sprintf("%d-01-01", 2000+n)
	case t.Kind == meta.Bytes:
		text = fmt.Sprintf("%08X", n)
	default:
		text = strconv.Itoa(n)
	}
	return text, t.Kind < meta.Opaque && t.Check(text) == nil
}

func (w *world) addedLinks(o int32, shown *object, names []string) (added []*sketch.Slot) {
	if w.slots == nil {
		return nil
	}
	k := w.kinds[o]
	for _, e := range k.ends {
		if !e.Navigable || w.degree(o, e) == len(withRole(shown.out, e.role)) || k.roles[e.role][0] != e {
			continue
		}
		slot := &sketch.Slot{Feature: notation.Name{Text: e.Name}, Nature: sketch.Reference, Values: make([]sketch.Value, 0, w.degree(o, e))}
		for _, partner := range slices.Sorted(slices.Values(*w.at(o, e))) {
			if !shown.shows(e.role, partner) {
				slot.Values = append(slot.Values, sketch.Value{Kind: sketch.Name, Text: names[partner]})
			}
		}
		added = append(added, slot)
	}
	return added
}
