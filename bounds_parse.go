package modelsmith

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// AddCount reads Class=N or Class=A..B into the Counts.
func (b *Bounds) AddCount(text string) error {
	class, counts, found := strings.Cut(text, "=")
	if class = strings.TrimSpace(class); !found || class == "" {
		return errors.New("expected Class=N or Class=A..B")
	}
	if _, twice := b.Counts[class]; twice {
		return fmt.Errorf("%s has a count already", class)
	}
	r, err := ParseRange(counts)
	if err != nil {
		return err
	}
	if b.Counts == nil {
		b.Counts = map[string]Range{}
	}
	b.Counts[class] = *r
	return nil
}

// ParseRange reads N, A..B or A..*.
func ParseRange(text string) (*Range, error) {
	low, high, isRange := strings.Cut(strings.TrimSpace(text), "..")
	if !isRange {
		high = low
	} else if high == "*" {
		high = strconv.Itoa(Unbounded)
	}
	least, errLow := strconv.Atoi(low)
	most, errHigh := strconv.Atoi(high)
	if cmp.Or(errLow, errHigh) != nil {
		return nil, errors.New("expected a whole number N, or a range A..B")
	}
	return &Range{Min: least, Max: most}, nil
}
