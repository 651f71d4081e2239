package diag

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns " (did you mean X?)" for the candidate nearest to name, or "" if none is near.
func Suggest(name string, candidates []string) string {
	const longest = 200 // a comparison takes quadratic time
	if len(name) > longest {
		return ""
	}
	best, least := "", min(len(name)/3+2, len(name))
	lower, length := strings.ToLower(name), utf8.RuneCountInString(name)
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) >= least || candidate == name {
			continue
		}
		if distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return " (did you mean " + best + "?)"
}

// Suggest is the function Suggest for the next diagnostic of a list. Only the first few get a near name, or
// many mistakes among many names would take quadratic time.
func (l List) Suggest(name string, candidates func() []string) string {
	const most = 50
	if len(l) >= most {
		return ""
	}
	return Suggest(name, candidates())
}
