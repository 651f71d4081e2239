package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

const smallNet = `
net : Net { nodes = a, b, c  tokens = t }
a : Node { id = 1  on = true  load = 5  next = b  mate = b  peers = b, c  marks = 'x', 'y'  held = u }
b : Node { id = 2  next = c  note = 'hello'  colour = green }
c : Hub { id = 3  load = 2147483647 }
t : Token { at = a  inner = v }
u : Token { age = 4 }
v : Token { at = c }`

func TestWhatRulesDo(t *testing.T) {
	for _, c := range [][2]string{
		{`n : Node then n { attr on = false }`, "a.on = false"},
		{`n : Node { on = false } then n : Node { load += 2 }`, "b.load = 2"},
		{`n : Hub then n { load = id * 2, note = 'n' + id.toString() }`, "c.load = 6; c.note = 'n3'"},
		{`n : Node { colour = green } then n { colour = Colour::red  note = null }`, "b.colour = red; b.note = null"},
		{`n : Node { note = 'hello' } then n { note += '!' }`, "b.note = 'hello!'"},
		{`n, m : Node then n { load = m.load } m { load = n.load }`, "a.load = 0; b.load = 5"},
		{`n : Node { marks = 'y' } then n { marks -= 'x'  marks += 'y', 'z' }`, "a.marks -= 'x'; a.marks += 'z'"},
		{`n : Node { peers = m : Hub } then n { ref peers -= m } m { peers += n.peers }`, "a.peers -= c; c.peers += b; c.peers += c"},
		{`n : Node { peers = null  next <> null } then n { peers = n, n.next }`, "b.peers += b; b.peers += c"},
		{`m : Node { mateOf <> null } n : Hub then n { mate = m }`, "b.mateOf = c; a.mate = null; c.mate = b"},
		{`n : Node  m : Node { id = n.id + 2 } where n.peers->includes(m) then m { on = true }`, "c.on = true"},
		{`n : Node unless { k : Token { at = n } } then n { load = 1 }`, "b.load = 1"},
		{`n : Node { id > 1 } unless { m : Node { next = n } unless { k : Token { at = m } } } then n { load = 1 }`, "b.load = 1"},
		{`n : Hub unless { m : Hub } then n { load = 1 }`, "c.load = 1"},
		{`n : Node { weight = 6  lit = null } then n { on = (on and rank > 2)  load = weight }`, "a.on = false; a.load = 6"},
		{`n, m : Hub then n { load = 1 }`, "no match"},
		{`n : Node where n.next.next.next.id = 1 then n { load = 1 }`, "no match"},
		{`n : Hub then n { held += k : Token { age = n.id  at = n } }`, "create token#1 : Token; c.held += token#1; token#1.age = 3; token#1.at = c"},
		{`k : Token then delete k`, "net.tokens -= t; delete t; delete v"},
		{`k : Token { inner = j : Token } then delete k, j`, "net.tokens -= t; delete t; delete v"},
		{`n : Hub  k : Token { age = 4 } then n { held += k }`, "a.held -= u; c.held += u"},
		{`k : Token { inner = j : Token } then k { age = 9 } j { inner += k }`, "rules/containment-cycle"},
		{`n : Hub then n { on = true  load += 1 }`, "rules/bad-value"},
		{`n : Hub then n { load = n.next.id }`, "rules/bad-value"},
		{`n : Node where Sequence{1..100000000}->isEmpty()`, "ocl/limit"},
	} {
		m := small(t, net(t, "rule r { "+c[0]+" }", ""))
		before := sketch.Print(m.Model)
		if got := firstStep(m); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
		if m.Err() != nil && sketch.Print(m.Model) != before {
			t.Errorf("%s failed, and changed the model", c[0])
		}
	}
}

func TestMistakesAreFoundAtLoad(t *testing.T) {
	for _, c := range [][3]string{ // the text, the code, and what is marked
		{`rule r { n : Nod }`, "sketch/unknown-type", "Nod"},
		{`rule r { n : Node { lod = 1 } }`, "sketch/unknown-feature", "lod"},
		{`rule r { n : Node { next = m } }`, "sketch/unknown-object", "m"},
		{`rule r { n : Node  n : Hub }`, "sketch/duplicate-object", "n"},
		{`rule r { n : Node { load = 'x' } }`, "sketch/wrong-type", "'x'"},
		{`rule r { n : Node { colour = blue } }`, "sketch/wrong-type", "blue"},
		{`rule r { n : Node { next = k : Token } }`, "sketch/wrong-type", "k"},
		{`rule r { n : Node { next > n } }`, "sketch/wrong-type", "next > n"},
		{`rule r { n : Node { ref load = 1 } }`, "sketch/wrong-nature", "load"},
		{`rule r { n : Node { load += 1 } }`, "rules/misplaced", "load += 1"},
		{`rule r { n : Node where n.load }`, "ocl/type-mismatch", "n.load"},
		{`rule r { n : Node unless { m : Node } then m { on = true } }`, "sketch/unknown-object", "m"},
		{`rule r { n : Node then n { id = 1 } }`, "rules/static", "id"},
		{`rule r { n : Node then n { next = n } }`, "rules/static", "next"},
		{`rule r { n : Node  w : Net then w { nodes -= n } }`, "rules/static", "nodes"},
		{`rule r { then n : Node }`, "rules/static", "Node"},
		{`rule r { n : Node then delete n }`, "rules/static", "n"},
		{`rule r { n : Node then n { load = 1.5 } }`, "sketch/wrong-type", "1.5"},
		{`rule r { n : Node then n { load = null } }`, "sketch/wrong-type", "null"},
		{`rule r { n : Node then n { mate = n.peers } }`, "sketch/wrong-type", "n.peers"},
		{`rule r { n : Node then n { load > 1 } }`, "rules/misplaced", "load > 1"},
		{`rule r { n : Node then n { load += 1  load += 2 } }`, "rules/assigned-twice", "load += 2"},
		{`rule r { n : Node then k : Token  n { load = k.age } }`, "rules/reads-new", "k.age"},
		{`rule r { n : Node then where true }`, "rules/misplaced", "where"},
		{`rule r { @n : Node }`, "rules/misplaced", "r"},
		{`rule r { n : Node then n { weight = 1 } }`, "sketch/derived", "weight"},
		{`rule r { n : Node { on = true and load > 3 } }`, "rules/ambiguous", "true and load > 3"},
		{`rule r { n : Node then n { on = (on) or load = 3 } }`, "rules/ambiguous", "(on) or load = 3"},
		{`rule r {} schedule { r then end  end: r }`, "rules/ambiguous", "end"},
		{`rule r { n : Node then n { held += Token { age = 1 } } }`, "sketch/unknown-object", "Token { age = 1 }"},
		{`rule r {} rule r {}`, "rules/duplicate-rule", "r"},
		{`rule r {} schedule { s }`, "rules/unknown-rule", "s"},
		{`rule r {} schedule { r then s }`, "rules/unknown-node", "s"},
		{`rule r {} schedule { r r }`, "rules/duplicate-node", "r"},
		{`rule r { n : Node not { m : Hub } }`, "notation/syntax", "not"},
		{`rule r { n : Node then n.load = 1 }`, "notation/syntax", "n"},
		{`rule r { n : Node then n { load := 1 } }`, "notation/syntax", ":"},
		{`rule r { n : Node { load 1 } }`, "notation/syntax", "1"},
		{`rule r { ` + strings.Repeat("unless { ", 200), "notation/too-deep", "unless"},
	} {
		_, err := loadNet(t, c[0], "")
		if all := diag.From(err); len(all) != 1 || all[0].Code != c[1] || all[0].Pos.Text() != c[2] {
			t.Errorf("%.80s: want %s at %q, got %v", c[0], c[1], c[2], err)
		}
	}
}

func TestEventsSeeNoRuntimeState(t *testing.T) {
	language := net(t, "rule r {}", "")
	for text, code := range map[string]string{
		`n : Node { on = true  id = 2 }`:                       "",
		`n : Node { favourite = m : Hub } where not n.on`:      "",
		`n : Node { on = true } where n.id > 1 @c : Hub`:       "",
		`n : Node { id = 2 }`:                                  "rules/idle-event",
		`n : Node { on = true  load = 1 }`:                     "rules/event-reads-runtime",
		`n : Node { on = n.load > 0 }`:                         "rules/event-reads-runtime",
		`n : Node { on = true } k : Token`:                     "rules/event-reads-runtime",
		`n : Node { on = true } unless { k : Token }`:          "rules/event-reads-runtime",
		`n : Node { on = true } unless { n { mateOf = n } }`:   "rules/event-reads-runtime",
		`n { on = true }`:                                      "sketch/unknown-object",
		`n : Node { on <> true }`:                              "rules/misplaced",
		`n : Node { on = Token.allInstances()->notEmpty() } }`: "notation/syntax",
	} {
		_, err := language.ParseInputs(&diag.Source{Text: "event { " + text + " }"})
		if all := diag.From(err); code == "" && err != nil || code != "" && (err == nil || all[0].Code != code) {
			t.Errorf("%s: want %q, got %v", text, code, err)
		}
	}
}

func TestExplain(t *testing.T) {
	for text, want := range map[string]string{
		`n : Hub`:                                    "it matches with n = c",
		`n : Hub { on = true }`:                      "nearest match n = c: n.on is false, but must be true",
		`n, m : Hub`:                                 "nearest match n = c: no Hub is left for m, since labels differ",
		`n : Hub { peers = m : Node }`:               "nearest match n = c, m = a: n.peers is OrderedSet{}, but must hold m, which is a",
		`n : Hub unless { k : Token { at = n } }`:    `nearest match n = c: "unless" forbids k = v`,
		`n : Hub { on = true  note <> null }`:        "nearest match n = c: n.on is false, but must be true; n.note is null, but must not be null",
		`n : Hub where n.next.id = 1 and n.id = 3`:   "n.next is null",
		`n : Node { on = true } where n.load < n.id`: "n.load is 5",
	} {
		m := small(t, net(t, "rule r { "+text+" }", ""))
		if got := fmt.Sprint(m.Explain(m.Rules[0].Left)); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestResetForgetsWhatFollowedFromTheDesign(t *testing.T) {
	m, _, nodes := ring(net(t, "rule r { n : Node { rank = 7 } }", ""), 3)
	before := m.Holds(m.Rules[0].Left)
	m.Model.Set(nodes[1], feature(m, "Node", "id"), 7)
	if m.Reset(); before || !m.Holds(m.Rules[0].Left) {
		t.Error("the rank does not follow the id")
	}
}
