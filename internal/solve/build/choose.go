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
		if b.uses[o.trait] > 0 {
			weight = b.weights.Again[o.trait]
		}
		total += uint32(o.prior) * uint32(weight) * uint32(b.whim(o.trait))
		w.totals[i] = total
	}
}

// whim is a factor on a trait's weight, drawn once for each model. It makes one model rich in what
// another lacks, where large models would otherwise all have the same proportions.
func (b *Builder) whim(id trait.ID) int {
	x := (b.mood + uint64(id)) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xbf58476d1ce4e5b9
	if b.weights.Wild {
		return 1 << (x >> 62 * 3 / 2) // 1, 2, 8 or 16
	}
	return max(1<<(x>>62)>>1, 1) // 1, 1, 2 or 4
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
	if b.use(o.trait) {
		b.wheels[c.wheel].model = 0
	}
	return int(o.value)
}

// use counts a choice, and reports whether it is the first of its trait.
func (b *Builder) use(id trait.ID) bool {
	if b.uses[id]++; b.uses[id] > 1 {
		return false
	}
	b.used = append(b.used, id)
	return true
}

// A Use says how often a trait was chosen.
type Use struct {
	Trait trait.ID
	Times uint32
}

// AppendUses appends the choices that made the last model.
func (b *Builder) AppendUses(dst []Use) []Use {
	for _, id := range b.used {
		dst = append(dst, Use{id, b.uses[id]})
	}
	return dst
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
