package eval

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// GoPattern respells the regular expression of a node for Go's regexp, or says why it cannot.
func GoPattern(e *core.Expr, text string) (string, *diag.Diagnostic) {
	translated, _ := translatePattern(text)
	return translated, compilePattern(e, text).beyondUs
}
