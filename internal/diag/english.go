package diag

import (
	"strconv"
	"strings"
)

// Plural returns the plural of a noun by the regular rules of English. One that looks plural stays.
func Plural(noun string) string {
	endsIn := func(endings ...string) bool {
		for _, ending := range endings {
			if strings.HasSuffix(noun, ending) {
				return true
			}
		}
		return false
	}
	switch {
	case endsIn("ss", "us", "x", "ch", "sh"):
		return noun + "es"
	case endsIn("s"):
		return noun
	case endsIn("lf"):
		return noun[:len(noun)-1] + "ves"
	case endsIn("y") && !endsIn("ay", "ey", "oy", "uy"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// Count returns "1 class" or "2 classes".
func Count(n int, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return strconv.Itoa(n) + " " + noun
}

// Series returns "a, b and c", with that conjunction.
func Series(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
