package modelsmith

import (
	"path/filepath"

	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// LintConfigName is the file of settings that belongs to the metamodels beside it.
const LintConfigName = "modelsmith.lint"

// LintConfigIn returns the path of a folder's settings, for LintOptions.Config, or "" if it has none.
func LintConfigIn(folder string) string {
	path := filepath.Join(folder, LintConfigName)
	if _, err := input.Stat(path); err != nil {
		return ""
	}
	return path
}
