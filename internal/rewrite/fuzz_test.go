package rewrite_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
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

func randomSlots(random *rand.Rand, operators ...string) string {
	one := func(among ...string) string { return among[random.IntN(len(among))] }
	slots := map[string][]string{
		"Node":  {"load $ m.load", "mate $ m", "mateOf $ n", "mate $ null", "peers $ m, n", "peers $ m.peers", "held $ k", "held $ j", "marks $ 'x', note", "favourite $ next"},
		"Token": {"at $ n", "at $ m.mate", "inner $ k", "inner $ j", "inner $ null", "age $ n.id"},
	}
	label := one("n", "m", "k", "j")
	class := map[bool]string{true: "Node", false: "Token"}[label == "n" || label == "m"]
	return label + " { " + strings.Replace(one(slots[class]...), "$", one(operators...), 1) + " } "
}

// TestRulesKeepTheStoreSound applies random edits, which may undo and contradict each other.
func TestRulesKeepTheStoreSound(t *testing.T) {
	t.Parallel()
	random, ran := rand.New(rand.NewPCG(1, 1)), 0
	for range 150 {
		edits := make([]string, 1+random.IntN(4))
		for i := range edits {
			edits[i] = randomSlots(random, "=", "+=", "+=", "-=")
		}
		rule := "rule r { n, m : Node  k : Token then j : Token " + strings.Join(edits, "") + [...]string{"", "", "delete k"}[random.IntN(3)] + " } schedule { any r then r }"
		language, err := loadNet(t, rule, "")
		if err != nil {
			continue
		}
		m := small(t, language)
		trace := m.Record()
		m.Run(t.Context(), rewrite.Plan{Pause: 8, Random: random})
		ran += m.Steps
		for _, v := range validate.New(m.Spec).Check(m.Model).Violations {
			if v.Feature == nil || v.Feature.Name != "inner" { // whose upper bound of 2 is for a check to find
				t.Errorf("%s: %s", rule, v.Message)
			}
		}
		if got, want := sketch.Print(trace.State(len(trace.Entries)-1)), sketch.Print(m.Model); got != want || strings.Contains(want, "_''") {
			t.Errorf("%s ends in\n%s\nand its trace in\n%s", rule, want, got)
		}
	}
	if ran < 300 {
		t.Errorf("only %d steps were taken", ran)
	}
}
