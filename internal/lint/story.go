package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Counterexample is a call with the whole of its two states, in the notation of sketches.
type Counterexample struct {
	Before string
	Call   string
	After  string // empty if the body has no value, and then Breaks is too
	Result string // an OCL literal, or empty
	Breaks string // the name of the guard
}

// A story puts a counterexample in words.
type story struct {
	*witness.Witness
	env   *eval.Env
	names []string
}

// tell adds the notes: what matters of the state before, the call, what it changes, and what then fails.
func (f *Finding) tell(contracts *contract.Contracts, w *witness.Witness, g *contract.Guard) {
	s := f.tellCall(contracts, w, g)
	f.Counterexample.After, f.Counterexample.Breaks = sketch.PrintNamed(w.After, s.names), g.Name
	f.Notes = append(f.Notes, note("after: %s", strings.Join(s.after(), "; ")))
	s.conclude(f, g)
}

// tellCall stops at the call. Without a guard, that has no state after.
func (f *Finding) tellCall(contracts *contract.Contracts, w *witness.Witness, g *contract.Guard) story {
	s, op := story{w, eval.NewEnv(contracts.Spec), sketch.Names(cmp.Or(w.After, w.Before), sketch.Names(w.Before, nil))}, w.Call.Operation
	var arguments []string
	for i, value := range w.Call.Args {
		arguments = append(arguments, s.literal(value, op.Params[i].Type.IsCollection()))
	}
	f.Counterexample = &Counterexample{
		Before: sketch.PrintNamed(w.Before, s.names),
		Call:   fmt.Sprintf("%s.%s(%s)", s.names[w.Object], op.Declared.Name, strings.Join(arguments, ", ")),
	}
	if before := s.before(contracts, g); before != nil {
		f.Notes = append(f.Notes, note("before: %s", strings.Join(before, "; ")))
	}
	call := f.Counterexample.Call
	if w.HasResult {
		f.Counterexample.Result = s.literal(w.Result, op.Result.Type.IsCollection())
		call += ", which returns " + f.Counterexample.Result
	}
	f.Notes = append(f.Notes, note("call: %s", call))
	return s
}

func (s story) conclude(f *Finding, g *contract.Guard) {
	if g.Kind == contract.Postcondition {
		f.notef(diag.Pos{}, "so this does not hold: %s", oneLine(g.Body.Pos))
		return
	}
	offender := s.names[s.Exit[slices.IndexFunc(s.Exit, func(b contract.Breach) bool { return b.Guard == g })].Object]
	if g.Invariant != nil {
		f.notef(g.Invariant.Body.Pos, "so this does not hold of %s: %s", offender, oneLine(g.Invariant.Body.Pos))
	} else if lower, upper := contract.Bounds(g.Feature); upper == meta.Unbounded {
		f.notef(g.Pos, "but %s.%s needs at least %s", offender, g.Feature.Name, diag.Count(lower, "value"))
	} else {
		f.notef(g.Pos, "but %s.%s has the multiplicity %d..%d", offender, g.Feature.Name, lower, upper)
	}
}

func oneLine(text diag.Pos) string { return strings.Join(strings.Fields(text.Text()), " ") }

func (s story) name(v eval.Value) string {
	const longest = 60
	if v.Kind() == eval.String && len(v.Text()) > longest {
		return fmt.Sprintf("a text of %d characters", len([]rune(v.Text())))
	}
	return eval.Printer{Model: cmp.Or(s.After, s.Before), Name: func(_ *model.Model, o model.Object) string { return s.names[o] }}.Print(v)
}

func (s story) literal(value contract.Value, many bool) string {
	switch {
	case many && len(value) > 0:
		return "{" + few(value, s.name) + "}"
	case many:
		return "{}"
	case len(value) == 0:
		return "null"
	}
	return s.name(value[0])
}

// says words what a feature of an object holds.
func (s story) says(m *model.Model, o model.Object, f *meta.Feature) string {
	const mostNamed = 4
	subject, held := s.names[o]+"."+f.Name, contract.Held(s.env, m, o, f)
	switch {
	case !f.Many() && len(held) == 0:
		return subject + " has no value"
	case !f.Many():
		return subject + " is " + s.name(held[0])
	case len(held) == 0:
		return subject + " is empty"
	case len(held) <= mostNamed:
		return subject + " holds " + few(held, s.name)
	case f.Target != nil:
		return fmt.Sprintf("%s holds %d objects of %v", subject, len(held), f.Target)
	}
	return fmt.Sprintf("%s holds %d values", subject, len(held))
}

// before words the features that the call and the failing guard read.
func (s story) before(contracts *contract.Contracts, g *contract.Guard) (sentences []string) {
	op := s.Call.Operation
	features := slices.Clone(contracts.Reads(g).Features)
	for _, place := range op.Frame {
		features = append(features, place.Feature)
	}
	for _, condition := range slices.Concat(op.Pre, op.Post) {
		features = append(features, contract.ReadsOf(condition.Body).Features...)
	}
	for _, u := range op.Updates {
		features = append(features, contract.ReadsOf(u.Value).Features...)
	}
	if op.Value != nil {
		features = append(features, contract.ReadsOf(op.Value).Features...)
	}
	for o := range s.Before.Objects() {
		for _, f := range s.Before.Class(o).Features {
			isBack := f.Opposite != nil && f.Forward() != f && slices.Contains(features, f.Opposite) && o != s.Object
			isMoved := f.Containment && op.MayChange(f) && s.Before.Len(o, f) > 0
			if isMoved || !isBack && (slices.Contains(features, f) || f.Inverse != nil && f.Inverse.Hidden && slices.Contains(features, f.Inverse)) {
				sentences = append(sentences, s.says(s.Before, o, f))
			}
		}
	}
	return cut(sentences)
}

func (s story) after() (sentences []string) {
	var preferred []*meta.Feature
	for _, place := range s.Call.Operation.Frame {
		preferred = append(preferred, place.Feature)
	}
	for o := range s.After.Objects() {
		if !s.Before.Exists(o) {
			sentences = append(sentences, fmt.Sprintf("%s is a new %v", s.names[o], s.After.Class(o)))
		}
	}
	for _, e := range contract.Diff(s.env, s.Before, s.After, preferred...) {
		sentences = append(sentences, s.says(s.After, e.Object, e.Feature))
	}
	if sentences == nil {
		return []string{"nothing has changed"}
	}
	return cut(slices.Compact(sentences))
}

func cut(sentences []string) []string {
	const most = 8
	if len(sentences) > most {
		return append(sentences[:most], fmt.Sprintf("and %d more, which --json shows", len(sentences)-most))
	}
	return sentences
}
