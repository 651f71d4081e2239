package diag

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("é", 100)
	for text, want := range map[string]string{
		"one\r\n\t two «three» four\r\nfive": "two |three| four",
		"a «b\nc» d":                         "a |b|",
		strings.Repeat("\x80", 200) + "«x»":  "..." + strings.Repeat("\x80", 63) + "|x|",
		"end«»":                              "end||",
		long + "«x»" + long:                  "..." + long[:60] + "|x|" + long[:56] + "...",
	} {
		start, end := strings.Index(text, "«"), strings.Index(text, "»")-len("«")
		src := &Source{Text: strings.NewReplacer("«", "", "»", "").Replace(text)}
		if before, marked, after := src.At(start, end).Excerpt(); before+"|"+marked+"|"+after != want {
			t.Errorf("got %s|%s|%s, want %s", before, marked, after, want)
		}
	}
}

func TestListsSortAndUnwrap(t *testing.T) {
	a, b := &Source{Name: "a", Text: "é\nxy"}, &Source{Name: "b", Text: "z"}
	var list List
	list.Add(b.At(0, 1), "c", "third")
	list.Add(a.At(4, 5), "c", "second")
	list.Add(a.At(2, 2), "c", "first")
	list.Sort()
	if got := From(fmt.Errorf("wrapped: %w", list)).Error(); got != "a:1:2: first\na:2:2: second\nb:1:1: third" {
		t.Errorf("got %s", got)
	}
	if got := From(errors.New("plain")); len(got) != 1 || got.Error() != "plain" {
		t.Errorf("got %v", got)
	}
}

func TestSuggest(t *testing.T) {
	for name, want := range map[string]string{"namme": " (did you mean name?)", "Owner": " (did you mean owner?)", "x": "", "colour": ""} {
		if got := Suggest(name, []string{"name", "owner", "y"}); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
