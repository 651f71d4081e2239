package meta

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Facets restrict a data type, as in XML Schema. A zero field restricts nothing.
type Facets struct {
	Base           *DataType // its facets hold too
	Enumeration    []string
	Patterns       []*Pattern // a value matches one of them
	MinLength      int        // in characters, bytes or items
	MaxLength      *int
	Lower, Upper   Bound
	TotalDigits    int
	FractionDigits *int
	Item           *DataType   // a value is a list of these, parted by spaces
	Members        []*DataType // a value is one of these
	Samples        []string    // spellings that Examples should try first

	examplesOnce sync.Once
	examples     []string
}

// A Bound is the least or greatest value of a type, as files spell it, or "".
type Bound struct {
	Text      string
	Exclusive bool
}

// Check says why a spelling is no value of the type, facets included, or returns nil.
func (t *DataType) Check(text string) error {
	if _, err := t.Parse(text); err != nil || t.Facets == nil {
		return err
	}
	if t.Schema && t.Kind != String {
		text = strings.TrimSpace(text)
	}
	for from := t; from != nil && from.Facets != nil; from = from.Facets.Base {
		if err := from.Facets.check(t, text); err != nil {
			return fmt.Errorf("%s is not a value of %s: %w", Quote(text), t.Name, err)
		}
	}
	return nil
}

func (f *Facets) check(t *DataType, text string) error {
	if len(f.Enumeration) > 0 && !slices.ContainsFunc(f.Enumeration, func(e string) bool { return t.compare(e, text) == 0 }) {
		return fmt.Errorf("expected one of {%s}", strings.Join(f.Enumeration, ", "))
	}
	if len(f.Members) > 0 && !slices.ContainsFunc(f.Members, func(m *DataType) bool { return m.Check(text) == nil }) {
		return errors.New("none of its member types has it")
	}
	if f.Item != nil {
		for item := range strings.FieldsSeq(text) {
			if err := f.Item.Check(item); err != nil {
				return err
			}
		}
	}
	return cmp.Or(f.checkPatterns(text), f.checkLength(t.length(text)), f.checkBounds(t, text), f.checkDigits(text))
}

func (f *Facets) checkPatterns(text string) error {
	var err error
	for _, p := range f.Patterns {
		if err = p.check(text); err == nil {
			break
		}
	}
	return err
}

func (t *DataType) length(text string) int {
	for from := t; from != nil && from.Facets != nil; from = from.Facets.Base {
		if from.Facets.Item != nil {
			return len(strings.Fields(text))
		}
	}
	if t.Kind == Bytes {
		return len(text) / 2
	}
	return utf8.RuneCountInString(text)
}

func (f *Facets) checkLength(length int) error {
	switch {
	case length < f.MinLength:
		return fmt.Errorf("its length is below %d", f.MinLength)
	case f.MaxLength != nil && length > *f.MaxLength:
		return fmt.Errorf("its length is above %d", *f.MaxLength)
	}
	return nil
}

func (f *Facets) checkBounds(t *DataType, text string) error {
	if f.Lower.excludes(t, text, -1) {
		return fmt.Errorf("it must be %s %s", f.Lower.relation(">"), f.Lower.Text)
	}
	if f.Upper.excludes(t, text, +1) {
		return fmt.Errorf("it must be %s %s", f.Upper.relation("<"), f.Upper.Text)
	}
	return nil
}

func (b Bound) excludes(t *DataType, text string, beyond int) bool {
	if b.Text == "" {
		return false
	}
	order := t.compare(text, b.Text)
	return order == beyond || order == 0 && b.Exclusive
}

func (b Bound) relation(strict string) string {
	if b.Exclusive {
		return strict
	}
	return strict + "="
}

// compare orders numbers by value and all else as text, which suits dates in one time zone.
func (t *DataType) compare(a, b string) int {
	switch t.Kind {
	case Real:
		x, _ := t.parseReal(a)
		y, _ := t.parseReal(b)
		return cmp.Compare(x, y)
	case Int, BigInt, Decimal:
		const precision = 1024
		x, _, errX := big.ParseFloat(a, 10, precision, big.ToNearestEven)
		y, _, errY := big.ParseFloat(b, 10, precision, big.ToNearestEven)
		if errX == nil && errY == nil {
			return x.Cmp(y)
		}
	}
	return strings.Compare(a, b)
}

func (f *Facets) checkDigits(text string) error {
	whole, fraction, _ := strings.Cut(unsigned(text), ".")
	switch {
	case f.TotalDigits > 0 && len(strings.TrimLeft(whole, "0"))+len(fraction) > f.TotalDigits:
		return fmt.Errorf("it has more than %d digits", f.TotalDigits)
	case f.FractionDigits != nil && len(fraction) > *f.FractionDigits:
		return fmt.Errorf("it has more than %d digits after the point", *f.FractionDigits)
	}
	return nil
}

// Examples returns distinct spellings that Check accepts, for a type with Facets. It is empty if
// none was found. The list is read-only.
func (t *DataType) Examples() []string {
	if t.Facets == nil {
		return nil
	}
	t.Facets.examplesOnce.Do(func() {
		seen := map[string]bool{}
		for _, text := range t.candidates() {
			if !seen[text] && t.Check(text) == nil {
				t.Facets.examples = append(t.Facets.examples, text)
			}
			seen[text] = true
		}
	})
	return t.Facets.examples
}

func (t *DataType) candidates() []string {
	var texts []string
	length, formed := 1, false
	for from := t; from != nil && from.Facets != nil; from = from.Facets.Base {
		f := from.Facets
		texts = slices.Concat(texts, f.Samples, f.Enumeration, f.Lower.near(), f.Upper.near(), f.between())
		for _, p := range f.Patterns {
			texts = append(texts, p.samples()...)
		}
		for _, member := range f.Members {
			texts = append(texts, member.candidates()...)
		}
		length = min(max(length, f.MinLength), longestExample)
		if f.Item != nil {
			for _, item := range f.Item.candidates() {
				texts = append(texts, item+strings.Repeat(" "+item, length-1))
			}
		}
		formed = formed || len(f.Samples)+len(f.Members) > 0 || f.Item != nil
	}
	if formed {
		return texts
	}
	return append(texts, t.plainValues(length)...)
}

const longestExample = 1 << 12

func (t *DataType) plainValues(length int) []string {
	var texts []string
	switch t.Kind {
	case Bool:
		return []string{"true", "false"}
	case Enum:
		for _, literal := range t.Literals {
			texts = append(texts, literal.Text)
		}
	case String:
		for letter := 'a'; letter <= 'z'; letter++ {
			texts = append(texts, strings.Repeat(string(letter), length+int(letter-'a')%4))
		}
	case Bytes:
		return []string{strings.Repeat("00", length), strings.Repeat("A7", length)}
	case Int, BigInt, Real, Decimal:
		return []string{"0", "1", "2", "7", "42", "100", "-1", "-42", "0.5", "2.25"}
	}
	return texts
}

// near returns the bound and the whole numbers beside it.
func (b Bound) near() []string {
	if b.Text == "" {
		return nil
	}
	x, err := strconv.ParseFloat(b.Text, 64)
	if err != nil || math.Abs(x) > 1<<52 {
		return []string{b.Text}
	}
	return []string{b.Text, strconv.Itoa(int(x) + 1), strconv.Itoa(int(x) - 1)}
}

func (f *Facets) between() []string {
	low, errLow := strconv.ParseFloat(f.Lower.Text, 64)
	high, errHigh := strconv.ParseFloat(f.Upper.Text, 64)
	if errLow != nil || errHigh != nil {
		return nil
	}
	return []string{strconv.FormatFloat((low+high)/2, 'f', -1, 64)}
}
