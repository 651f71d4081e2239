package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// checkQualified holds the witness to the bounds of qualified ends, which are for each key.
func (t *trial) checkQualified() {
	qualified := slices.DeleteFunc(slices.Clone(t.ends), func(e *end) bool { return e.PerKey == nil })
	if len(qualified) == 0 {
		return
	}
	shown := map[cell][]umlp.Qualifier{}
	for _, l := range t.diagram.Qualified {
		c := cell{t.index[l.From], t.role(l.Role), t.index[l.To]}
		shown[c] = append(shown[c], l.Qualifier)
	}
	index := indexOf(t.witness.Objects)
	for _, e := range qualified {
		for o, partners := range t.witnessPartners(e, index) {
			t.checkKeys(int32(o), e, partners, shown)
		}
	}
}

// witnessPartners returns those of each object at an end, once each.
func (t *trial) witnessPartners(e *end, index map[string]int32) [][]int32 {
	all, forth := make([][]int32, len(t.witness.Objects)), e
	if !e.Navigable {
		forth = e.opposite
	}
	for i, o := range t.witness.Objects {
		if class := t.Class(o.Type.Text); class == nil || !class.Is(forth.owner) {
			continue
		}
		for _, slot := range o.Slots {
			for j := 0; j < len(slot.Values) && slot.Nature == sketch.Reference && slot.Feature.Text == forth.Name; j++ {
				if partner := index[slot.Values[j].Text]; e.Navigable {
					all[i] = append(all[i], partner)
				} else {
					all[partner] = append(all[partner], int32(i))
				}
			}
		}
	}
	for o := range all {
		slices.Sort(all[o])
		all[o] = slices.Compact(all[o])
	}
	return all
}

// A shownKey is the value of a qualifier, as the diagram gives it to a link.
type shownKey struct {
	text string
	pos  diag.Pos
}

func (t *trial) checkKeys(o int32, e *end, partners []int32, shown map[cell][]umlp.Qualifier) {
	bounds, under, keyless := e.PerKey, map[string]int{}, 0
	for _, partner := range partners {
		keys := t.shownKeys(cell{o, e.role, partner}, bounds, shown)
		if keys == nil {
			keyless++
		}
		for _, key := range keys {
			if under[key.text]++; under[key.text]-1 == bounds.Upper && t.must(o, e.owner) {
				t.clash(func() *diag.Diagnostic {
					d := diag.New(key.pos, "consistent/too-many", "%v has more than %s under the key %s", &t.objects[o], e.amount(bounds.Upper), key.text)
					return noted(d, e.pos, "this multiplicity holds for each key")
				})
			}
		}
	}
	// Links with no key have one each if they can, and are otherwise taken at their worst.
	fits := keyless == 0 || bounds.Ample && bounds.Lower <= 1 && bounds.Upper > 0
	if fits {
		keyless = 0
	}
	fits = fits || bounds.Lower <= 1 && keyless <= bounds.Upper
	for _, n := range under {
		fits = fits && n >= bounds.Lower && n+keyless <= bounds.Upper
	}
	if !fits {
		t.doubt("all else fits, but the keys of %s's links may break the multiplicity at %v: show them", t.witness.Objects[o].Name.Text, e.pos)
	}
}

// shownKeys returns the distinct keys that the diagram gives a link.
func (t *trial) shownKeys(link cell, bounds *meta.KeyBounds, shown map[cell][]umlp.Qualifier) (keys []shownKey) {
	if int(max(link.from, link.to)) >= len(t.objects) || !t.objects[link.from].shows(link.role, link.to) {
		return nil
	}
	qualifiers := shown[link]
	if bounds.Attribute != "" {
		qualifiers = []umlp.Qualifier{{Text: bounds.Attribute, IsAttribute: true}}
	}
	for _, q := range qualifiers {
		key := shownKey{q.Text, q.Pos}
		if q.IsAttribute {
			slot := t.objects[link.to].attribute(q.Text)
			if slot == nil || umlp.IsOpen(slot) {
				return nil
			}
			key = shownKey{t.Spell(t.objects[link.to].Object, slot), slot.Pos}
		}
		if !slices.ContainsFunc(keys, func(other shownKey) bool { return other.text == key.text }) {
			keys = append(keys, key)
		}
	}
	return keys
}
