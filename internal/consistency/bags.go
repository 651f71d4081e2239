package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// isBag reports whether a feature is a reference that can hold one object several times.
func isBag(f *meta.Feature) bool {
	return f.Target != nil && f.Many() && !f.Unique && !f.Containment && !f.Derived && f.Opposite == nil
}

// distinct returns a reference with the bounds on its distinct partners, which are all that the search counts.
func distinct(f *meta.Feature) meta.Member {
	drawn := f.Drawn()
	if isBag(f) {
		drawn.Lower = min(drawn.Lower, 1)
	}
	return drawn
}

// checkBags counts repeated links too, and repeats one of the witness where there are too few.
func (t *trial) checkBags() {
	if !slices.ContainsFunc(t.mm.Features, isBag) {
		return
	}
	for i, o := range t.witness.Objects {
		class := t.Class(o.Type.Text)
		for j := 0; class != nil && j < len(class.Features); j++ {
			if f := class.Features[j]; isBag(f) {
				t.checkBag(int32(i), f)
			}
		}
	}
}

func (t *trial) checkBag(i int32, f *meta.Feature) {
	o := t.witness.Objects[i]
	var partners []sketch.Value
	for _, slot := range o.Slots {
		if slot.Feature.Text == f.Name {
			partners = append(partners, slot.Values...)
		}
	}
	switch n := len(partners); {
	case n >= f.Lower && n <= f.Upper:
	case n < f.Lower && t.keys.Has(semantics.Links) && !t.isTooLarge(0, f.Lower):
		again := slices.Repeat([]sketch.Value{{Kind: sketch.Name, Text: partners[0].Text}}, f.Lower-n)
		slot := &sketch.Slot{Feature: notation.Name{Text: f.Name}, Nature: sketch.Reference, Values: again}
		t.witness.Objects[i] = &sketch.Object{Name: o.Name, Type: o.Type, Slots: append(slices.Clip(o.Slots), slot)}
		t.needs |= semantics.Links
	case t.limit == "" && t.must(i, f.Owner):
		t.clash(func() *diag.Diagnostic {
			d := diag.New(o.Name.Pos, "consistent/count", "%s has %s as %s, repeated ones included", o.Name.Text, diag.Count(n, "link"), f.Name)
			return noted(d, f.Pos, "that is outside the bounds of %v", f)
		})
	default:
		t.doubt("no witness was found; in the nearest, %s breaks the bounds of %v", o.Name.Text, f)
	}
}
