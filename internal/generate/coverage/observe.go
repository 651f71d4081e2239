// Package coverage measures what models cover of a metamodel, and how much they differ.
package coverage

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/bitset"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A Profile is what one model shows.
type Profile struct {
	Size   int
	Traits bitset.Set
	// Shapes are the distinct neighbourhoods of its objects. Two objects have the same one if they
	// have the same class and, by each reference in each direction, as many neighbours of each class.
	Shapes []uint64
	// Fingerprint is equal for models that differ only in attribute values and order.
	Fingerprint uint64
}

// An Observer makes profiles. It serves one goroutine.
type Observer struct {
	// SkipShapes leaves the shapes and the fingerprint of a profile as they are.
	SkipShapes bool

	*trait.Catalogue
	watched       [][]*meta.Feature // by class ID: the features that have goals of interest
	interest      bitset.Set
	texts         bool // the goals of interest include odd characters
	matches, bare bool
	textSeed      maphash.Seed
	seenTexts     table
	keysWith      []uint32 // by index in seenTexts: the keys that have the text, as bits
	shaper
}

// NewObserver returns an observer of all goals.
func NewObserver(c *trait.Catalogue) *Observer {
	o := &Observer{Catalogue: c, watched: make([][]*meta.Feature, len(c.Classes)), textSeed: maphash.MakeSeed()}
	o.shaper.init(c.Spec.Meta)
	o.Watch(c.AllGoals)
	return o
}

// Watch lets the observer skip all features that have none of these goals. Late in a long run that
// is nearly all of them.
func (o *Observer) Watch(goals bitset.Set) {
	if slices.Equal(goals, o.interest) {
		return
	}
	o.interest = append(o.interest[:0], goals...)
	o.texts = goals.Has(int(trait.NonASCIIText)) || goals.Has(int(trait.MarkupText))
	o.matches = goals.Shared(o.Goals[trait.Matches]) > 0
	o.bare = goals.Shared(o.Goals[trait.Bare]) > 0
	open := make([]bool, len(o.Features))
	for i, f := range o.Spec.Meta.Features[:len(open)] {
		open[i] = o.texts && f.Data != nil && f.Data.Kind == meta.String || o.Features[i].AnyIn(goals)
	}
	for id := range goals.All() {
		if a, b := o.Matched(trait.ID(id)); a != nil {
			open[a.ID], open[b.ID] = true, true
		}
	}
	for _, c := range o.Spec.Meta.Object.Concrete {
		o.watched[c.ID] = o.watched[c.ID][:0]
		for _, f := range c.Features {
			if open[f.ID] {
				o.watched[c.ID] = append(o.watched[c.ID], f)
			}
		}
	}
}

// Observe overwrites a profile with that of a model.
func (o *Observer) Observe(m *model.Model, p *Profile) {
	if p.Traits == nil {
		p.Traits = bitset.New(o.Len)
	}
	clear(p.Traits)
	if p.Size = m.Size(); o.matches {
		o.seenTexts.reset(2 * p.Size)
		o.keysWith = o.keysWith[:0]
	}
	for object := range m.Objects() {
		classID := m.ClassID(object)
		p.Traits.Add(int(trait.OfClass(classID)))
		for _, f := range o.watched[classID] {
			o.observeFeature(m, object, f, p.Traits)
		}
	}
	if o.bare {
		o.observeBare(m, p.Traits)
	}
	if !o.SkipShapes {
		o.shape(m, p)
	}
}

func (o *Observer) observeFeature(m *model.Model, object model.Object, f *meta.Feature, shown bitset.Set) {
	traits, values := &o.Features[f.ID], m.Values(object, f)
	show := func(offset trait.ID, is bool) {
		if is {
			shown.Add(int(traits.Base + offset))
		}
	}
	showIf := func(id trait.ID, ok bool) { show(id-traits.Base, ok) }
	showInClass := func(id trait.ID) {
		if !m.Class(object).Abstract { // as an Implicit class is
			showIf(traits.In(m.ClassID(object), id))
		}
	}
	if len(values) == 0 {
		showInClass(traits.Base + trait.None)
	} else {
		showInClass(traits.Base + trait.Used)
	}
	show(trait.None+trait.ID(min(len(values), 2)), true)
	show(trait.Used, len(values) > 0)
	show(trait.Lower, len(values) == traits.Size.Min)
	show(trait.Upper, len(values) == traits.Size.Max)
	if len(values) == 0 && f.HasDefault && f.Data.Kind != meta.String {
		values = []meta.Cell{f.Default}
	}
	for _, value := range values {
		switch {
		case f.Target != nil:
			if target := m.Class(model.Object(value)); !target.Abstract && target.Is(f.Target) {
				shown.Add(int(traits.Target(target.ID)))
				showInClass(traits.Target(target.ID))
			}
			near := nearness(m, object, model.Object(value))
			if show(near, true); near == trait.ToContainer {
				showIf(traits.Back(m.ContainedBy(object)))
			}
		case f.Data.Kind == meta.Bool || f.Data.Kind == meta.Enum:
			show(trait.FirstValue+trait.ID(value), true)
			showInClass(traits.Base + trait.FirstValue + trait.ID(value))
		case trait.IsNumber(f.Data):
			show(sign(m, f.Data, value), true)
			show(trait.Lowest, !trait.Less(f.Data, traits.Lowest, value))
			show(trait.Highest, !trait.Less(f.Data, value, traits.Highest))
		case f.Data.Kind == meta.String:
			o.observeText(m.Text(value), traits, shown)
		}
	}
}

func nearness(m *model.Model, from, to model.Object) trait.ID {
	switch parent := m.Container(from); {
	case to == from:
		return trait.ToSelf
	case to == parent:
		return trait.ToContainer
	case parent != model.None && parent == m.Container(to):
		return trait.ToSibling
	}
	return trait.ToFar
}

func sign(m *model.Model, t *meta.DataType, value meta.Cell) trait.ID {
	negative, zero := value.Int() < 0, value == 0
	if t.Kind == meta.Real {
		zero = value.Real() == 0
	} else if t.Kind.IsText() {
		digits, _, _ := strings.Cut(strings.ToLower(m.Text(value)), "e")
		negative, zero = strings.HasPrefix(digits, "-"), strings.Trim(digits, "+-0.") == ""
	}
	switch {
	case zero:
		return trait.Zero
	case negative:
		return trait.Negative
	}
	return trait.Positive
}

func (o *Observer) observeText(text string, traits *trait.Feature, shown bitset.Set) {
	if text == "" {
		shown.Add(int(traits.Base + trait.Empty))
		return
	}
	for i := 0; o.texts && i < len(text); i++ {
		switch c := text[i]; {
		case c >= 0x80:
			shown.Add(int(trait.NonASCIIText))
		case c == '<' || c == '>' || c == '&' || c == '"' || c == '\'':
			shown.Add(int(trait.MarkupText))
		}
	}
	if !o.matches || traits.Key == 0 {
		return
	}
	index, isNew := o.seenTexts.insert(maphash.String(o.textSeed, text))
	if isNew {
		o.keysWith = append(o.keysWith, 0)
	}
	for others := o.keysWith[index]; others != 0; others &= others - 1 {
		shown.Add(int(o.Match(traits.Key-1, bits.TrailingZeros32(others))))
	}
	o.keysWith[index] |= 1 << (traits.Key - 1)
}
