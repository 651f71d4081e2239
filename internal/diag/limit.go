package diag

import "strings"

// Limit returns the refusal of an input that is past a stated limit.
func Limit(pos Pos, format string, args ...any) *Diagnostic {
	return New(pos, "limit/unsupported", format, args...)
}

// IsUndecided reports whether a code is that of a limit or an unsupported construct, and not of a mistake.
func IsUndecided(code string) bool {
	_, kind, _ := strings.Cut(code, "/")
	return kind == "unsupported" || kind == "limit" || kind == "too-deep"
}

// MaxErrors is how many mistakes a checker gathers before it stops.
const MaxErrors = 200

// Full reports whether a checker should stop.
func (l List) Full() bool { return len(l) >= MaxErrors }
