package build

import "github.com/modelsmith-dev/modelsmith/internal/solve/trait"

// A choice is a point at which the builder draws one of some options.
type choice struct {
	options []option
	wheel   int // its place among a builder's wheels
}

// An option's chance is its prior times the weight of its trait.
type option struct {
	trait trait.ID
	prior uint16
	value int32
}

// A wheel holds the running totals of a choice's chances. They change only with a new model, or when
// an option is taken for the first time, so a large model draws from them again and again.
type wheel struct {
	model  int // for which they are right
	totals []uint32
}

func (p *Plan) addOption(c *choice, id trait.ID, prior uint16, value int) {
	if c.options == nil {
		c.wheel = p.choices
		p.choices++
	}
	c.options = append(c.options, option{id, prior, int32(value)})
}

// choose draws the value of one of the options, of which there is at least one.
func (b *Builder) choose(c *choice) int {
	if len(c.options) == 1 {
		return int(c.options[0].value)
	}
	return b.take(c, b.spin(b.totalsOf(c)))
}

// chooseIf draws among the options whose value is allowed. It is false if there is none.
func (b *Builder) chooseIf(c *choice, allowed func(value int) bool) (int, bool) {
	switch len(c.options) {
	case 0:
		return 0, false
	case 1:
		return int(c.options[0].value), allowed(int(c.options[0].value))
	}
	totals := b.totalsOf(c)
	if i := b.spin(totals); allowed(int(c.options[i].value)) {
		return b.take(c, i), true
	}
	narrowed, total, before := b.narrowed[:0], uint32(0), uint32(0)
	for i, o := range c.options {
		if allowed(int(o.value)) {
			total += totals[i] - before
		}
		narrowed, before = append(narrowed, total), totals[i]
	}
	if b.narrowed = narrowed; total == 0 {
		return 0, false
	}
	return b.take(c, b.spin(narrowed)), true
}

func (b *Builder) totalsOf(c *choice) []uint32 {
	w := &b.wheels[c.wheel]
	if w.model != b.models {
		b.weigh(c, w)
	}
	return w.totals
}

func (b *Builder) weigh(c *choice, w *wheel) {
	if w.model = b.models; w.totals == nil {
		w.totals = make([]uint32, len(c.options))
	}
	total := uint32(0)
	for i, o := range c.options {
		weight := b.weights.First[o.trait]
		if b.shown.Has(int(o.trait)) {
			weight = b.weights.Again[o.trait]
		}
		total += uint32(o.prior) * uint32(weight)
		w.totals[i] = total
	}
}

// spin counts the totals that the draw reaches. A search would mispredict its branch every time.
func (b *Builder) spin(totals []uint32) (index int) {
	draw := int64(b.Below(int(totals[len(totals)-1])))
	for _, total := range totals {
		index += int(uint64(int64(total)-draw-1) >> 63)
	}
	return index
}

func (b *Builder) take(c *choice, index int) int {
	o := &c.options[index]
	if !b.shown.Has(int(o.trait)) {
		b.shown.Add(int(o.trait))
		b.wheels[c.wheel].model = 0
	}
	return int(o.value)
}

// chooseSize draws how many values a slot gets, or anySize.
func (b *Builder) chooseSize(s *slotPlan) int {
	size := b.choose(&s.sizes)
	if size != manySize {
		return size
	}
	size = max(s.Min+1, 2)
	for size < s.Max && b.OneIn(2) {
		size++
	}
	return size
}
