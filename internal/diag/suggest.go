package diag

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns " (did you mean X?)" for the candidate nearest to name, or "" if none is near.
func Suggest(name string, candidates []string) string {
	best, least := "", len(name)/3+2
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < least && distance < len(name) && candidate != name {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return " (did you mean " + best + "?)"
}
