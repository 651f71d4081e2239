package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// An invariant is a loop that may give the same value wherever it is evaluated, as in
//
//	Class.allInstances()->select(c | c.isRoot)
type invariant struct {
	calls []string // all that it calls or navigates
}

// remembered computes a costly loop once, if it has no free variable and no effect, and reads
// nothing that changes.
func (m *machine) remembered(loop *core.Expr, calls []string) eval.Code {
	code := m.env.Compile(loop)
	if !m.env.ReadsOnly(loop, nil) {
		return code
	}
	var known value
	var asOf int
	return func() value {
		if asOf == m.revision {
			return known
		}
		revision, volatile, spent := m.revision, m.volatile, m.env.Spent()
		v := code()
		if m.env.Spent()-spent > 4*long && m.volatile == volatile && m.module.arePure(calls, map[string]bool{}) {
			v = m.env.Keep(v)
			known, asOf = v, revision
		}
		return v
	}
}

// arePure reports whether nothing that those names may lead to has an effect.
func (m *Module) arePure(names []string, visited map[string]bool) bool {
	for _, name := range names {
		if visited[name] {
			continue
		}
		visited[name] = true
		if m.callable[name] != nil || hasEffect(name) {
			return false
		}
		for _, h := range slices.Concat(m.operations[name], m.attributes[name]) {
			if !m.arePure(h.calls, visited) {
				return false
			}
		}
	}
	return true
}
