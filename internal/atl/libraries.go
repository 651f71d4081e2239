package atl

import "github.com/modelsmith-dev/modelsmith/internal/atl/syntax"

// Libraries returns the libraries that the module uses, directly or not.
func (m *Module) Libraries() []*syntax.Unit { return m.libraries }
