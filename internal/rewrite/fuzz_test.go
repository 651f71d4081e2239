package rewrite_test

import (
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
)

// FuzzRules demands that whatever loads can be run, checked, traced and explained.
func FuzzRules(f *testing.F) {
	for _, w := range walks() {
		f.Add(w.rules)
	}
	f.Add(`rule a { n : Node { marks = 'x'  peers = m : Hub  colour <> green } then n { mate = m  marks -= note  held += k : Token { inner = null } } }
		rule b { k : Token { inner = j : Token } unless { j { at = null } } then j { inner += k  age -= 1 } delete k }
		schedule { s: any a | b, b then untraced input s else traced end }`)
	f.Fuzz(func(t *testing.T, rules string) {
		language, err := loadNet(t, rules, "context Node inv: load < 9 or id = 3")
		if err != nil {
			return
		}
		m := small(t, language)
		trace := m.Record()
		m.Run(t.Context(), rewrite.Plan{Check: true, Pause: 5})
		for _, r := range m.Rules {
			m.ClearErr()
			if miss := m.Explain(r.Left); !miss.Matches && miss.Reason == "" {
				t.Errorf("%s fails for no reason", r.Name)
			}
		}
		if last := trace.State(len(trace.Entries) - 1); last.Size() != m.Model.Size() {
			t.Errorf("the trace ends with %d objects, and the run with %d", last.Size(), m.Model.Size())
		}
	})
}
