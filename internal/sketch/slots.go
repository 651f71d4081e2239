package sketch

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// ParseSlots reads slots, without an object around them, for as long as one comes next.
func ParseSlots(p *notation.Parser) (slots []*Slot) {
	for p.More() && notation.IsName(p.Token) {
		slots = append(slots, parseSlot(p))
	}
	return slots
}

// Literal returns a value of an attribute as Print spells it.
func Literal(m *model.Model, f *meta.Feature, value meta.Cell) string {
	return (&printer{Model: m}).value(f, value)
}

// Stem returns the name that objects of a class get before their number.
func Stem(class string) string { return stemOf(class[strings.LastIndex(class, ":")+1:]) }
