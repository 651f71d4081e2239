package core

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// otherSpelling returns what a name that is not found may stand for: the identifier that a UML
// name has become, or the keyword that older tools escape with an underscore.
func otherSpelling(name string) string {
	if identifier := meta.Identifier(name); identifier != name {
		return identifier
	}
	return strings.TrimPrefix(name, "_")
}
