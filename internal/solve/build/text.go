package build

import (
	"strconv"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// texts is the state of naming in one model.
type texts struct {
	serial       int // values drawn that were meant to be distinct
	start, jump  int // this model's walk through the words
	oddities     []trait.ID
	owedOddities int // of those, how many were not used yet
	earlier      meta.Cell
	hasEarlier   bool
	scratch      []byte
}

// Most models have plain texts only, so that a program which fails on odd ones still gets tested.
const (
	plainPrior = 12
	oddRate    = 8 // one text in so many is odd, in a model that has any
)

func (b *Builder) startTexts() {
	b.serial, b.start, b.jump, b.hasEarlier = 0, b.Below(len(words)), 1+2*b.Below(len(words)/2), false
	b.oddities = b.oddities[:0]
	for odd := trait.EmptyText; odd <= trait.MarkupText; odd++ {
		if weight := int(b.weights.First[odd]); b.Below(plainPrior*trait.Unit+weight) < weight {
			b.oddities = append(b.oddities, odd)
		}
	}
	b.owedOddities = len(b.oddities)
}

func (b *Builder) nextSerial() int {
	b.serial++
	return b.serial - 1
}

// Text draws a text with a length in the range for an attribute of the model last built.
func (b *Builder) Text(s *count.Slot, length count.Range) meta.Cell {
	return b.text(&b.slots[s.ID], length)
}

// MaxLength is the longest text that is generated.
const MaxLength = 1 << 16

func (b *Builder) text(s *slotPlan, length count.Range) meta.Cell {
	text := b.scratch[:0]
	if len(b.oddities) > 0 && s.freeText && (b.owedOddities > 0 && b.OneIn(2) || !s.Distinct && b.OneIn(oddRate)) {
		odd := Pick(&b.Random, b.oddities)
		if b.owedOddities > 0 {
			b.owedOddities--
			odd = b.oddities[b.owedOddities]
		}
		switch {
		case odd == trait.EmptyText && length.Min == 0:
			return b.m.NewText("")
		case odd == trait.RepeatedText && b.hasEarlier && !s.Distinct && length.Has(utf8.RuneCountInString(b.m.Text(b.earlier))):
			return b.earlier
		case odd == trait.NonASCIIText:
			text = append(text, Pick(&b.Random, nonASCIIWords[:])...)
		case odd == trait.MarkupText:
			text = append(text, Pick(&b.Random, markupWords[:])...)
		}
	}
	serial := b.nextSerial()
	if len(text) == 0 {
		text = append(text, words[(b.start+serial*b.jump)%len(words)]...)
	}
	if serial >= len(words) {
		text = strconv.AppendInt(text, int64(serial/len(words)+1), 10)
	}
	if length.Min > 1 || length.Max < meta.Unbounded {
		text = b.fit(text, length, serial)
	}
	b.scratch, b.earlier, b.hasEarlier = text, b.m.NewTextBytes(text), true
	return b.earlier
}

// fit brings a text to a length in the range, now and then to one of its ends. A text that is cut
// ends in its serial number, to stay distinct.
func (b *Builder) fit(text []byte, length count.Range, serial int) []byte {
	have := utf8.RuneCount(text)
	want := min(max(have, length.Min), length.Max)
	if length.Max <= 1000 && b.OneIn(oddRate) {
		want = Pick(&b.Random, []int{max(length.Min, min(length.Max, 1)), length.Max})
	}
	want = min(want, MaxLength)
	cut := have > want
	for have < want {
		word := Pick(&b.Random, words[:])
		text = append(append(text, word[0]-'a'+'A'), word[1:]...)
		have += len(word)
	}
	var tag []byte
	for n := serial; cut && len(tag) < want && (n > 0 || tag == nil); n /= 26 {
		tag = append(tag, 'a'+byte(n%26))
	}
	for ; have > want-len(tag); have-- {
		_, width := utf8.DecodeLastRune(text)
		text = text[:len(text)-width]
	}
	return append(text, tag...)
}

// The number of words is a power of two, so that any odd jump visits them all.
var words = [...]string{
	"acorn", "alder", "amber", "anchor", "apricot", "arbor", "aspen", "atlas", "badger", "bamboo", "barley", "basil",
	"beacon", "birch", "bison", "bramble", "breeze", "brook", "canyon", "cedar", "cherry", "cinder", "clover", "cobalt",
	"comet", "copper", "coral", "cotton", "crane", "daisy", "delta", "dolphin", "dune", "eagle", "ember", "falcon",
	"fennel", "fern", "fjord", "flint", "forest", "garnet", "ginger", "glacier", "granite", "grove", "harbor", "hazel",
	"heather", "heron", "honey", "indigo", "iris", "island", "ivory", "jasmine", "jasper", "juniper", "kestrel", "kite",
	"lagoon", "lantern", "larch", "laurel", "lemon", "lilac", "linen", "lotus", "lynx", "magnet", "mango", "maple",
	"marble", "meadow", "mint", "moss", "nectar", "nickel", "nutmeg", "oak", "ocean", "olive", "onyx", "orchid",
	"osprey", "otter", "pebble", "pepper", "pine", "plum", "poplar", "poppy", "prairie", "quartz", "quill", "raven",
	"reed", "ridge", "river", "robin", "rowan", "saffron", "sage", "salmon", "sierra", "silver", "slate", "sparrow",
	"spruce", "summit", "thistle", "thyme", "timber", "topaz", "tulip", "tundra", "umber", "valley", "velvet", "violet",
	"walnut", "wheat", "willow", "wren", "yarrow", "yew", "zephyr", "zinc",
}

// These keep to the basic plane, where Java and OCL agree on the length of a text.
var nonASCIIWords = [...]string{"Ærø", "Ñandú", "Łódź", "été", "Größe", "λόγος", "берёза", "東京", "नदी", "€uro"}

var markupWords = [...]string{`<a href="x">`, `R&D's`, `"quoted"`, `<!-- not -->`, `]]>`, `&amp;`, `'one' < two`, "<tab>\tand\nline"}
