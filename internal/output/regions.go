package output

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A region is some lines of a generated source file that belong to the developer.
const (
	regionStart = "// BEGIN own code: "
	regionEnd   = "// END own code"
)

// Region returns the lines of a region, which holds some lines until the developer writes others.
// Its name must be unique in the project.
func Region(name string, lines ...string) []string {
	return append(append([]string{regionStart + name}, lines...), regionEnd)
}

// mapRegions replaces the content of each region. One that does not end is plain text.
func mapRegions(text string, replace func(name, content string) string) string {
	var out, content strings.Builder
	name, inside := "", false
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case inside && trimmed == regionEnd:
			out.WriteString(replace(name, content.String()) + line)
			content.Reset()
			inside = false
		case strings.HasPrefix(trimmed, regionStart):
			out.WriteString(content.String() + line)
			content.Reset()
			name, inside = trimmed[len(regionStart):], true
		case inside:
			content.WriteString(line)
		default:
			out.WriteString(line)
		}
	}
	return out.String() + content.String()
}

// sourceHash ignores what a formatter or a checkout does to white space.
func sourceHash(text string) uint64 {
	return xxhash.Sum64String(strings.Join(strings.Fields(strings.TrimPrefix(text, "\ufeff")), ""))
}

// skeletonHash is that of the text outside the regions.
func skeletonHash(text string) uint64 {
	return sourceHash(mapRegions(text, func(string, string) string { return "" }))
}

// regionHash is that of a region's name and content.
func regionHash(name, content string) uint64 { return sourceHash(name + "\x00" + content) }
