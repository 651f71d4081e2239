package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A world is a net that changes at random.
type world struct {
	*rewrite.Machine
	*rand.Rand
	root     model.Object
	nodes    []model.Object
	features map[string]*meta.Feature
	marks    []rewrite.Mark
}

func newWorld(t *rapid.T, language *rewrite.Language) *world {
	w := &world{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), features: map[string]*meta.Feature{}}
	w.Machine, w.root, w.nodes = ring(language, 2+w.IntN(20))
	for _, f := range w.Spec.Meta.Features {
		w.features[f.Name] = f
	}
	return w
}

func pick[T any](w *world, among ...T) T { return among[w.IntN(len(among))] }

func (w *world) edit() {
	m, f, n, tokens := w.Model, w.features, pick(w, w.nodes...), instances(w.Machine, "Token")
	other, token := pick(w, w.nodes[0], pick(w, w.nodes...)), pick(w, append(tokens, model.None)...)
	switch kind := w.IntN(11); {
	case kind < 2:
		m.Set(n, f["on"], meta.Cell(w.IntN(2)))
	case kind < 4:
		m.Set(n, f["load"], meta.Cell(w.IntN(4)))
	case kind == 4:
		m.Set(w.root, f["time"], meta.Cell(w.IntN(4)))
	case kind < 7 && m.Linked(other, f["peers"], n):
		m.Remove(other, f["peers"], n.Cell())
	case kind < 7:
		m.Add(other, f["peers"], n.Cell())
	case kind < 9 || token == model.None:
		token = m.Create(f["at"].Owner)
		m.Add(w.root, f["tokens"], token.Cell())
		m.Add(token, f["at"], other.Cell())
	case kind == 9:
		m.Add(other, f["held"], token.Cell())
	default:
		m.Delete(token)
	}
}

// stir edits, marks, undoes or commits.
func (w *world) stir() {
	switch kind := w.IntN(12); {
	case kind == 0:
		w.marks = append(w.marks, w.Mark())
	case kind == 1 && len(w.marks) > 0:
		at := w.IntN(len(w.marks))
		w.Undo(w.marks[at])
		w.marks = w.marks[:at]
	case kind == 2 && len(w.marks) == 0:
		w.Commit()
	default:
		w.edit()
	}
}

// A model of a pattern: its text, and its meaning by definition.
type reference struct {
	text    string
	classes []*meta.Class
	tests   []func(match []model.Object) bool
}

func (w *world) randomPattern(outer []*meta.Class, labels, depth int) *reference {
	p := &reference{classes: slices.Clone(outer)}
	for range labels {
		class, _ := w.Spec.Meta.FindClass(pick(w, "Node", "Node", "Node", "Hub", "Token", "Net"))
		p.text, p.classes = p.text+fmt.Sprintf("l%d : %s ", len(p.classes), class), append(p.classes, class)
	}
	for tries := 0; tries < 40 && len(p.tests) < labels+w.IntN(2); tries++ {
		w.randomTest(p, w.IntN(len(p.classes)), w.IntN(len(p.classes)))
	}
	if depth > 0 && w.IntN(3) == 0 {
		inner := w.randomPattern(p.classes, 1, depth-1)
		p.text += "unless { " + inner.text + "} "
		p.tests = append(p.tests, func(match []model.Object) bool { return len(w.matches(inner, match)) == 0 })
	}
	return p
}

func (w *world) randomTest(p *reference, a, b int) {
	f := w.features[pick(w, "on", "load", "load", "time", "next", "peers", "held", "nodes", "tokens", "at", "rank", "weight", "after", "lit")]
	if !p.classes[a].Is(f.Owner) {
		return
	}
	operator, value := pick(w, "=", "=", "=", "<>"), w.value
	add := func(text string, equal func(match []model.Object) bool) {
		p.text += fmt.Sprintf("l%d { %s %s %s } ", a, f.Name, operator, text)
		p.tests = append(p.tests, func(match []model.Object) bool { return equal(match) == (operator != "<>") })
	}
	switch n, key := meta.Cell(w.IntN(2)), w.features[pick(w, "id", "load", "time")]; {
	case f.Target != nil && w.IntN(6) == 0:
		add("null", func(match []model.Object) bool { return len(w.targets(match[a], f)) == 0 })
	case f.Target != nil && p.classes[b].Is(f.Target):
		add(fmt.Sprint("l", b), func(match []model.Object) bool { return slices.Contains(w.targets(match[a], f), match[b].Cell()) })
	case f.Target != nil:
	case f.Name == "on":
		add(fmt.Sprint(n == 1), func(match []model.Object) bool { return value(match[a], f) == n })
	case p.classes[b].Is(key.Owner) && w.IntN(2) == 0:
		add(fmt.Sprintf("l%d.%s + %d", b, key.Name, n), func(match []model.Object) bool { return value(match[a], f) == value(match[b], key)+n })
	default:
		operator = ">"
		add(fmt.Sprint(n), func(match []model.Object) bool { return value(match[a], f) > n })
	}
}

// value and targets compute the derived features too.
func (w *world) value(o model.Object, f *meta.Feature) meta.Cell {
	switch all := w.features; f.Name {
	case "rank":
		return w.value(model.Object(w.value(o, all["next"])), all["id"])
	case "weight":
		return w.value(o, all["load"]) + meta.Cell(w.Model.Len(o, all["held"]))
	}
	cell, _ := w.Model.Value(o, f)
	return cell
}

func (w *world) targets(o model.Object, f *meta.Feature) []meta.Cell {
	switch all := w.features; f.Name {
	case "after":
		return w.targets(o, all["next"])
	case "lit":
		return slices.DeleteFunc(slices.Clone(w.targets(o, all["peers"])), func(peer meta.Cell) bool { return w.value(model.Object(peer), all["on"]) == 0 })
	}
	return w.Model.Values(o, f)
}

// matches tries every assignment, in order.
func (w *world) matches(p *reference, bound []model.Object) (all [][]model.Object) {
	if len(bound) == len(p.classes) {
		if slices.ContainsFunc(p.tests, func(test func([]model.Object) bool) bool { return !test(bound) }) {
			return nil
		}
		return [][]model.Object{bound}
	}
	for o := range w.Model.Objects() {
		if w.Model.Class(o).Is(p.classes[len(bound)]) && !slices.Contains(bound, o) {
			all = append(all, w.matches(p, append(slices.Clip(bound), o))...)
		}
	}
	return all
}

func compile(t *rapid.T, language *rewrite.Language, text string) *match.Pattern {
	parser := notation.NewParser(&diag.Source{Text: text})
	pattern, err := language.Pattern(written.ParseBody(parser))
	if err != nil || parser.Err() != nil || parser.More() {
		t.Fatalf("%s: %v %v", text, err, parser.Err())
	}
	return pattern
}

func TestMatchesAreThoseOfTheDefinitionWhateverHappened(t *testing.T) {
	t.Parallel()
	language := net(t, "rule r {}", "")
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, language)
		for range w.IntN(80) {
			w.edit()
		}
		reference := w.randomPattern(nil, pick(w, 1, 2, 2, 2, 3), pick(w, 1, 1, 2))
		pattern := compile(t, language, reference.text)
		for range 100 >> len(reference.classes) {
			w.stir()
			want := w.matches(reference, nil)
			first, found := w.First(pattern)
			if found != (want != nil) || found && !slices.Equal(first, want[0]) || w.Holds(pattern) != found {
				t.Fatalf("%s: the first match is %v %v, want %v in\n%s", reference.text, found, first, want, sketch.Print(w.Model))
			}
			if w.IntN(4) > 0 {
				continue
			}
			var all [][]model.Object
			w.All(pattern, func(match []model.Object) bool { all = append(all, slices.Clone(match)); return true })
			if !slices.EqualFunc(all, want, slices.Equal) {
				t.Fatalf("%s: the matches are %v, want %v", reference.text, all, want)
			}
			if miss := w.Explain(pattern); miss.Matches != found || strings.Contains(miss.Reason, "gave up") {
				t.Fatalf("%s: %v", reference.text, miss)
			}
		}
	})
}

func TestCheckerAgreesWithTheValidator(t *testing.T) {
	t.Parallel()
	var languages []*rewrite.Language
	for _, ocl := range []string{
		"context Node inv: on implies next.load < 3",
		"context Net inv: nodes->forAll(n | n.load + time < 6) and tokens->size() < 6",
		"context Node inv: peers->forAll(p | p.load <= load + 1)",
		"context Hub inv: held->forAll(k | k.at.load < 2)",
		"context Net inv: Token.allInstances()->forAll(k | not k.at.on)",
		"context Net inv: Token.allInstances()->size() < 3",
		"context Node inv: weight < 4 and lit->size() < 2",
		"context Token inv: oclContainer() <> at",
	} {
		languages = append(languages, net(t, "rule r {}", ocl))
	}
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, rapid.SampledFrom(languages).Draw(t, "language"))
		checker, validator := w.Check(), validate.New(w.Spec)
		for range 50 {
			mark := w.Mark()
			w.edit()
			valid := validator.Valid(w.Model)
			if found := checker.Violations(1); valid != (found == nil) {
				t.Fatalf("the checker finds %v, but valid is %v", found, valid)
			}
			if !valid {
				w.Undo(mark)
			}
			w.Commit()
		}
	})
}

func TestTraceReplaysEveryState(t *testing.T) {
	t.Parallel()
	language := net(t, `
		rule spawn { n : Node { on = false } then n { on = true  note = 'n' + id.toString()  held += k : Token { at = n.next } } }
		rule pass  { k : Token { at = n : Node } then n { held += k  peers += n.next } k { at = n.next } }
		rule drop  { n : Node { held = k : Token } then n { on = false  marks += 'x' } delete k }
		schedule { any spawn | pass | drop then spawn }`, "")
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, language)
		trace, states := w.Record(), []string{sketch.Print(w.Model)}
		w.Run(t.Context(), rewrite.Plan{Pause: 8, Random: w.Rand, Visit: func(*rewrite.Rule) { states = append(states, sketch.Print(w.Model)) }})
		trace.Replay(func(i int, state *model.Model) bool {
			if got := sketch.Print(state); got != states[i+1] {
				t.Fatalf("state %d is\n%s\nwant\n%s", i, got, states[i+1])
			}
			return true
		})
		if len(trace.Entries) != 8 || sketch.Print(trace.State(7)) != states[8] {
			t.Fatalf("the last of %d states differs", len(trace.Entries))
		}
	})
}
