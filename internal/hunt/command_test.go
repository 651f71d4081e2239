package hunt

import (
	"regexp"
	"strings"
	"testing"
)

func TestAMatchSurvivesInTheMiddleOfALongOutput(t *testing.T) {
	const line = "all is well\n"
	for _, before := range []int{0, 16<<10 - 2, 100_000} {
		e := &excerpt{sought: regexp.MustCompile("boom")}
		text := strings.Repeat(" ", before) + "boom\n" + strings.Repeat(line, 10_000)
		for ; text != ""; text = text[min(1001, len(text)):] {
			_, _ = e.Write([]byte(text[:min(1001, len(text))]))
		}
		if kept := e.String(); !strings.Contains(kept, "boom") || len(kept) > 33<<10 {
			t.Errorf("after %d bytes the match is lost, or %d bytes are too many", before, len(kept))
		}
	}
}

func TestTheStreamWithTheErrorIsShown(t *testing.T) {
	for _, c := range []struct{ stderr, stdout, want string }{
		{"Picked up options", "Error: no shelf", "Error: no shelf"},
		{"Error: no shelf", "0 errors so far", "Error: no shelf"},
		{"no shelf", "loading", "no shelf"},
		{"", "no shelf", "no shelf"},
	} {
		if got := new(Command).telling(c.stderr, c.stdout); got != c.want {
			t.Errorf("telling(%q, %q) = %q", c.stderr, c.stdout, got)
		}
	}
}
