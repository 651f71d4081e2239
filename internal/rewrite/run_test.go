package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
)

func TestHowRunsEnd(t *testing.T) {
	t.Parallel()
	const off, spin = `rule off { n : Node { on = true } then n { on = false } }`, `rule spin { w : Net then w { time += 1 } }`
	const press = `event { n : Hub { on = true } } `
	for _, c := range []struct{ rules, input, want string }{
		{off, "", "ended 1 0"},
		{off, press + "wait 3 " + press, "ended 3 2"},
		{off + `schedule { off then off else input off }`, "wait " + press, "idle 2 1"},
		{off + `schedule { off then off else off }`, "", "rules/livelock 1 0"},
		{off, `event { n : Node { on = true  id = 7 } }`, "rules/event-unmatched 1 0"},
		{off, `event { @b : Hub { on = true } }`, "rules/event-unmatched 1 0"},
		{off, `event { @b : Node { on = true } }`, "ended 2 1"},
		{off, "wait 1000000000 " + press, "rules/limit 1 0"},
		{spin, "", "rules/limit 100 0"},
		{`rule grow { w : Net then w { tokens += k : Token } }`, "", "rules/limit 20 0"},
		{`rule double { n : Node { note <> null } then n { note += note } }`, "", "rules/limit 22 0"},
		{`rule load { n : Node then n { load += 1 } }`, "", "violated 5 0"},
		{`rule fill { k : Token then k { inner += j : Token } }`, "", "violated 2 0"},
	} {
		m := small(t, net(t, c.rules, "context Node inv: id = 1 implies load < 10"))
		inputs, err := m.ParseInputs(&diag.Source{Text: c.input})
		if err != nil {
			t.Fatal(err)
		}
		m.MaxSteps, m.MaxObjects = 100, 20
		outcome := m.Run(t.Context(), rewrite.Plan{Inputs: inputs, Check: true, Pause: -1})
		got := [...]string{"ended", "idle", "paused", "violated", ""}[outcome.Ending]
		if m.Err() != nil {
			got = diag.From(m.Err())[0].Code
		}
		if got = fmt.Sprint(got, " ", m.Steps, " ", outcome.Events); got != c.want {
			t.Errorf("%s on %q: got %s, want %s", c.rules, c.input, got, c.want)
		}
	}
}

func TestCountsStayRightWhileManyObjectsComeAndGo(t *testing.T) {
	for _, w := range walks() {
		if w.ocl != "" {
			m := w.start(t, 200)
			steps(t, m, m.Check(), 500)
		}
	}
}

func TestGuessesAreChoicesAndCoverThem(t *testing.T) {
	language := net(t, `
		rule r { n : Node { on = false  next = m : Hub } }
		rule s { w : Net { nodes = n : Hub } where n.id < 9 }
		schedule { any r | s }`, "")
	for _, size := range []int{6, 40, 300} {
		m, _, _ := ring(language, size)
		unseen, random := map[string]bool{}, rand.New(rand.NewPCG(1, 2))
		for _, c := range m.Choices(nil) {
			unseen[fmt.Sprint(c.Rule.Name, c.Match)] = true
		}
		for range 40 * size {
			c := m.Guess(random)
			key := fmt.Sprint(c.Rule.Name, c.Match)
			if _, known := unseen[key]; !known {
				t.Fatalf("%s is no choice", key)
			}
			unseen[key] = false
		}
		for key, missed := range unseen {
			if missed {
				t.Errorf("among %d nodes, %s never came up", size, key)
			}
		}
	}
}

func TestPhilosophersHaveThreeToTheNStates(t *testing.T) {
	m := example(t, "philosophers", "five.xmi")
	forks, grip, holder := instances(m, "Fork"), feature(m, "Fork", "grip"), feature(m, "Grip", "holder")
	seen, deadlocks := map[[5]model.Object]bool{}, 0
	var visit func()
	visit = func() {
		var state [5]model.Object
		for i, fork := range forks {
			if g, held := m.Model.Value(fork, grip); held {
				state[i] = model.Object(m.Model.Values(model.Object(g), holder)[0])
			}
		}
		if seen[state] {
			return
		}
		seen[state] = true
		choices := m.Choices(nil)
		if len(choices) == 0 {
			deadlocks++
		}
		for c := range slices.Values(choices) {
			mark := m.Mark()
			m.Take(c)
			visit()
			m.Undo(mark)
		}
	}
	if visit(); len(seen) != 243 || deadlocks != 2 {
		t.Errorf("there are %d states and %d deadlocks", len(seen), deadlocks)
	}
}
