package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

func (t *trial) attributeFault(i int32, k *kind) fault {
	o := &t.objects[i]
	for _, slot := range o.attributes {
		if f := t.valueFault(o, k, slot); f != nil {
			return f
		}
	}
	if f := barrenFault(o, k); f != nil {
		return f
	}
	if t.keys.Has(semantics.ODAttrs) || !slices.ContainsFunc(k.mandatory, func(f *meta.Feature) bool { return t.lacks(o, f) }) {
		return nil
	}
	return func() *diag.Diagnostic {
		d := diag.New(o.Name.Pos, "consistent/missing-attribute", "")
		var names []string
		for _, f := range k.mandatory {
			if t.lacks(o, f) {
				names = append(names, f.Drawn().Name)
				note(d, f.Pos, "each %v has %s", f.Owner, f.Drawn().Name)
			}
		}
		d.Message = o.Name.Text + " shows no " + diag.Series(names, "or")
		return d
	}
}

func barrenFault(o *object, k *kind) fault {
	f := k.barren
	if f == nil {
		return nil
	}
	return func() *diag.Diagnostic {
		return noted(diag.New(o.Name.Pos, "consistent/bad-value", "%v lacks a %s", o, f.Name), f.Pos, "%v has too few values for %v", f.Data, f)
	}
}

// lacks reports whether an object omits a mandatory attribute.
func (p *Pair) lacks(o *object, f *meta.Feature) bool {
	return o.attribute(f.Drawn().Name) == nil && (!p.diagram.Stored || !goesUnsaid(f))
}

// goesUnsaid reports whether an attribute has a value where a model file gives it none.
func goesUnsaid(f *meta.Feature) bool { return f.Drawn().Lower == 0 || f.HasDefault && !f.Unsettable }

func (t *trial) valueFault(o *object, k *kind, slot *sketch.Slot) fault {
	name := slot.Feature.Text
	features := t.Features(k.Class, name)
	if features == nil && t.keys.Has(semantics.CDAttrs) {
		return nil
	} else if features == nil {
		return func() *diag.Diagnostic {
			d := diag.New(slot.Feature.Pos, "consistent/unknown-attribute", "%v has %s, which %v does not declare%s", o, name, k, suggest(name, k))
			return noted(d, k.Pos, "%v is declared here", k)
		}
	}
	f := features[0]
	if f.Target != nil {
		return func() *diag.Diagnostic {
			return noted(diag.New(slot.Pos, "consistent/bad-value", "%v has a value for %s, which holds objects", o, name), f.Pos, "%v holds objects of %v", f, f.Target)
		}
	} else if err := umlp.Misfit(slot, f); err != nil {
		return func() *diag.Diagnostic {
			return noted(diag.New(slot.Pos, "consistent/bad-value", "%v has a bad %s: %v", o, name, err), f.Pos, "%v is declared here", f)
		}
	}
	return nil
}

func suggest(name string, k *kind) string {
	var names []string
	for _, f := range k.Features {
		if drawn := f.Drawn(); drawn.Navigable {
			names = append(names, drawn.Name)
		}
	}
	return diag.Suggest(name, names)
}

// further returns the attributes of an object that a class does not declare.
func (p *Pair) further(o int32, k *kind) (slots []*sketch.Slot) {
	for _, slot := range p.objects[o].attributes {
		if p.Features(k.Class, slot.Feature.Text) == nil {
			slots = append(slots, slot)
		}
	}
	return slots
}

// A pattern holds the further attributes of the direct instances of a class, which must agree.
type pattern struct {
	first  int32
	shapes map[aspect]witnessed
}

// An aspect is a part of the shape of an attribute.
type aspect struct {
	attribute string
	part      int
}

type witnessed struct {
	by    int32
	slot  *sketch.Slot
	shape string
}

// narrowByPatterns holds each object to those whose class is settled, and reports whether a domain shrank.
func (t *trial) narrowByPatterns() (changed bool) {
	if !t.keys.Has(semantics.CDAttrs) {
		return false
	}
	t.patterns = map[*kind]*pattern{}
	for o := range t.all() {
		if len(t.domains[o]) != 1 {
			continue
		}
		k := t.domains[o][0]
		if t.patterns[k] == nil {
			t.patterns[k] = &pattern{o, map[aspect]witnessed{}}
		}
		for _, slot := range t.further(o, k) {
			for part, shape := range umlp.ShapeOf(slot) {
				if shapes, a := t.patterns[k].shapes, (aspect{slot.Feature.Text, part}); shapes[a].shape == "" {
					shapes[a] = witnessed{o, slot, shape}
				}
			}
		}
	}
	for o := range t.all() {
		narrowed, _ := t.filter(o, t.patternFault)
		changed = changed || narrowed
	}
	return changed
}

func (t *trial) patternFault(o int32, k *kind) fault {
	p := t.patterns[k]
	if p == nil {
		return nil
	}
	uneven := func(has int32, slot *sketch.Slot, other int32, otherPos diag.Pos, how string) fault {
		return func() *diag.Diagnostic {
			d := diag.New(slot.Pos, "consistent/uneven-attribute", "%v has %s, which %v does not declare, so every direct instance must have it, with one type",
				&t.objects[has], slot.Feature.Text, k)
			return noted(noted(d, otherPos, "but %v has %s", &t.objects[other], how), k.Pos, "%v is declared here", k)
		}
	}
	for _, slot := range t.further(o, k) {
		for part, shape := range umlp.ShapeOf(slot) {
			if other := p.shapes[aspect{slot.Feature.Text, part}]; other.shape != "" && shape != "" && shape != other.shape {
				return uneven(o, slot, other.by, other.slot.Pos, other.shape+", and not "+shape)
			}
		}
	}
	for _, pair := range [...][2]int32{{o, p.first}, {p.first, o}} {
		for _, slot := range t.further(pair[0], k) {
			if other := &t.objects[pair[1]]; !t.keys.Has(semantics.ODAttrs) && other.attribute(slot.Feature.Text) == nil {
				return uneven(pair[0], slot, pair[1], other.Name.Pos, "none")
			}
		}
	}
	return nil
}
