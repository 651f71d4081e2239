package meta

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSpelling(t *testing.T) {
	for _, c := range []struct {
		data *DataType
		good map[string]string // to how it is written back
		bad  []string
	}{
		{&DataType{Kind: Bool}, map[string]string{"TRUE": "true", "false": "false"}, []string{"", "1", " true"}},
		{&DataType{Kind: Bool, Schema: true}, map[string]string{"\t1\n": "true", "0": "false"}, []string{"2"}},
		{&DataType{Kind: Int, Min: -128, Max: 127}, map[string]string{"+007": "7", "-128": "-128"}, []string{"", "128", "1.0", " 1", "0x1", "1_0"}},
		{&DataType{Kind: Real}, map[string]string{
			"1": "1.0", "-0": "-0.0", "\t.5f\n": "0.5", "1e7": "1.0E7", "9999999": "9999999.0", "0.001": "0.001", "0.00012D": "1.2E-4",
			"1e999": "Infinity", "-Infinity": "-Infinity", "NaN": "NaN", "0x1p4": "16.0", "1e100": "1.0E100",
		}, []string{"", "inf", "INF", "nan", "1,5", "1_0", "f", "."}},
		{&DataType{Kind: Real, Single: true, Schema: true}, map[string]string{"0.1": "0.1", "-INF": "-INF", "1e39": "INF"}, []string{"Inf"}},
		{&DataType{Kind: Enum, Literals: []Literal{{Name: "a", Text: "A 1"}}}, map[string]string{"A 1": "A 1"}, []string{"a", "0"}},
		{&DataType{Kind: Char}, map[string]string{"65": "65", "é": "233", "😀": "55357"}, []string{""}},
		{&DataType{Kind: BigInt}, map[string]string{"+0012345678901234567890": "12345678901234567890", "-0": "0"}, []string{"", "-", "1.0"}},
		{&DataType{Kind: Decimal}, map[string]string{"1.50": "1.50", "-.5E+3": "-.5E+3"}, []string{".", "1e", "NaN", "1.2.3"}},
		{&DataType{Kind: Bytes}, map[string]string{"": "", "0aFf": "0AFF"}, []string{"0", "0g0a"}},
		{&DataType{Kind: Date}, map[string]string{"2024-2-9": "2024-2-9", "2024-02-29T13:45": "2024-02-29T13:45"}, []string{"", "2024", "29/02/2024", "2024-02-"}},
	} {
		for text, want := range c.good {
			cell, err := c.data.Parse(text)
			var got string
			if c.data.Kind.IsText() {
				got = c.data.Canonical(text)
			} else {
				got = string(c.data.Append(nil, cell))
			}
			if err != nil || got != want {
				t.Errorf("kind %d: %q gives %q, %v; want %q", c.data.Kind, text, got, err, want)
			}
		}
		for _, text := range c.bad {
			if _, err := c.data.Parse(text); err == nil {
				t.Errorf("kind %d takes %q", c.data.Kind, text)
			}
		}
	}
}

func TestRealsReadBack(t *testing.T) {
	data := &DataType{Kind: Real}
	rapid.Check(t, func(t *rapid.T) {
		cell := Cell(rapid.Uint64().Draw(t, "bits"))
		text := string(data.Append(nil, cell))
		if got, err := data.Parse(text); err != nil || got != cell && !math.IsNaN(cell.Real()) {
			t.Fatalf("%s gives %v, %v", text, got.Real(), err)
		}
	})
}

func TestFacets(t *testing.T) {
	pattern := func(text string) *DataType {
		return &DataType{Kind: String, Facets: &Facets{Patterns: []*Pattern{{Text: text}}}}
	}
	digit := &DataType{Kind: Int, Max: 9}
	for _, c := range []struct {
		data      *DataType
		good, bad []string
	}{
		{pattern(`\d{3}-[A-Z]{2}`), []string{"926-AA"}, []string{"926-AAA", "x926-AA"}},
		{pattern(`[\i-[:]][\c-[:]]*`), []string{"é_1.-"}, []string{"1a", "a:b", ""}},
		{pattern(`[a-z-[aeiou]]+$|^\.`), []string{"xyz$", "^."}, []string{"xaz$", "xyz"}},
		{pattern(`[^\s-[0-9]]\W`), []string{"a "}, []string{"1 ", "  ", "aa"}},
		{&DataType{Kind: String, Facets: &Facets{Base: pattern(`[ab]*`), MinLength: 3, MaxLength: new(4)}}, []string{"aba"}, []string{"ab", "ababa", "abc"}},
		{&DataType{Kind: Decimal, Facets: &Facets{Lower: Bound{"0", true}, Upper: Bound{"1", true}, FractionDigits: new(2)}}, []string{"0.25"}, []string{"0.0", "1", "0.125"}},
		{&DataType{Kind: BigInt, Facets: &Facets{Upper: Bound{Text: "18446744073709551615"}}}, []string{"18446744073709551615"}, []string{"18446744073709551616"}},
		{&DataType{Kind: Int, Max: 999, Facets: &Facets{TotalDigits: 2}}, []string{"99"}, []string{"100"}},
		{&DataType{Kind: Real, Facets: &Facets{Enumeration: []string{"1", "2.5"}}}, []string{"1.0"}, []string{"2"}},
		{&DataType{Kind: String, Facets: &Facets{Item: digit, MinLength: 2}}, []string{"1 2"}, []string{"1", "1 22"}},
		{&DataType{Kind: String, Facets: &Facets{Members: []*DataType{digit, pattern("no")}}}, []string{"1", "no"}, []string{"yes"}},
	} {
		for _, text := range slices.Concat(c.good, c.bad) {
			if err := c.data.Check(text); (err == nil) != slices.Contains(c.good, text) {
				t.Errorf("%q: %v", text, err)
			}
		}
		if len(c.data.Examples()) == 0 {
			t.Errorf("the type of %q has no examples", c.good)
		}
	}
	if unknown := pattern(`\p{IsOgham}`); unknown.Check("a") == nil || len(unknown.Examples()) > 0 {
		t.Error("a pattern that cannot be compiled passes")
	}
}
