package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A Miss is how near a pattern comes to matching.
type Miss struct {
	Matches   bool    // it does match, and Bound is its first match
	Undecided bool    // the search gave up, for the Reason
	Bound     []Bound // the nearest match, without the labels for which there is no object
	Pos       diag.Pos
	Reason    string      // why the part at Pos fails for the nearest match
	More      []diag.Note // the other parts that fail
}

// A Bound is a label with the name of its object.
type Bound struct {
	Label  string `json:"label"`
	Object string `json:"object"`
}

// Spell lists labels with their objects, as "e = lift, f = f0".
func Spell(bound []Bound) string {
	parts := make([]string, len(bound))
	for i, b := range bound {
		parts[i] = b.Label + " = " + b.Object
	}
	return strings.Join(parts, ", ")
}

// Named pairs the labels of a pattern with the names of a match's objects.
func (p *Pattern) Named(match []model.Object, name func(model.Object) string) []Bound {
	return p.named(match, firstLabels(len(p.Labels)), name)
}

func (p *Pattern) named(match []model.Object, wanted labels, name func(model.Object) string) []Bound {
	bound := []Bound{}
	for i, l := range p.Labels {
		if wanted.has(i) {
			bound = append(bound, Bound{l.Name, name(match[i])})
		}
	}
	return bound
}

func (m Miss) String() string {
	if m.Matches {
		return "it matches with " + Spell(m.Bound)
	}
	reasons := []string{m.Reason}
	for _, note := range m.More {
		reasons = append(reasons, note.Message)
	}
	if len(m.Bound) == 0 {
		return strings.Join(reasons, "; ")
	}
	return "nearest match " + Spell(m.Bound) + ": " + strings.Join(reasons, "; ")
}

// trialWork bounds each of the many searches of an explanation.
const trialWork = MaxWork / 50

type explainer struct {
	*Matcher
	pattern *Pattern
	name    func(model.Object) string
	given   []model.Object
	goal    labels
	nearest [MaxLabels]model.Object
	faults  []diag.Note
}

// Explain finds the nearest match: one that fails a single test, but for a link, or else one that
// passes as many as can be added in turn, links before values, and negative conditions last.
func (m *Matcher) Explain(p *Pattern, name func(model.Object) string, given ...model.Object) Miss {
	if match, found := m.For(p).First(given...); found {
		return Miss{Matches: true, Bound: p.Named(match, name)}
	} else if m.Err != nil {
		return Miss{Undecided: true, Pos: m.Err.Pos, Reason: m.Err.Message}
	}
	for i, o := range given {
		if !m.Model.Exists(o) {
			return Miss{Pos: p.Pos, Reason: "the object of " + p.Labels[i].Name + " has been deleted"}
		}
	}
	defer func() { m.Err = nil }() // a trial may give up
	x := &explainer{Matcher: m, pattern: p, name: name, given: given, goal: firstLabels(p.Given)}
	copy(x.nearest[:], given)
	x.bindLabels()
	failed := x.failures()
	slices.SortStableFunc(failed, func(a, b *test) int { return cmp.Compare(a.pos.Start, b.pos.Start) })
	for _, t := range failed {
		if !x.holds(t) {
			x.faults = append(x.faults, diag.Note{Pos: t.pos, Message: x.why(t)})
		}
	}
	if len(x.faults) == 0 {
		x.faults = []diag.Note{{Pos: p.Pos, Message: "the search for the nearest match gave up"}}
	}
	return Miss{Bound: p.named(x.nearest[:], x.goal, name), Pos: x.faults[0].Pos, Reason: x.faults[0].Message, More: x.faults[1:]}
}

// satisfiable searches with only some tests, and keeps the match.
func (x *explainer) satisfiable(goal labels, tests []*test) bool {
	s := x.newSearch(x.pattern, new([MaxLabels]model.Object), firstLabels(x.pattern.Given), goal, tests)
	s.makePassing()
	copy(s.bound[:], x.given)
	s.want, s.Err = theFirst, nil
	s.allow(trialWork)
	if !s.passes(s.opening) || !s.extend(s.start) || s.Err != nil {
		return false
	}
	x.nearest = *s.bound
	return true
}

func (s *Search) makePassing() {
	s.passing = true
	for _, c := range s.tests {
		if c.inner != nil {
			c.inner.makePassing()
		}
	}
}

func (x *explainer) bindLabels() {
	for i, l := range x.pattern.Labels {
		switch {
		case x.goal.has(i):
		case x.satisfiable(x.goal|1<<i, nil):
			x.goal |= 1 << i
		case l.Pinned:
			x.faults = append(x.faults, diag.Note{Pos: l.Pos, Message: fmt.Sprintf("no %s is named %s", l.Class, l.Name)})
		case x.satisfiableAlone(i):
			x.faults = append(x.faults, diag.Note{Pos: l.Pos, Message: fmt.Sprintf("no %s is left for %s, since labels differ", l.Class, l.Name)})
		default:
			x.faults = append(x.faults, diag.Note{Pos: l.Pos, Message: fmt.Sprintf("there is no %s for %s", l.Class, l.Name)})
		}
	}
}

func (x *explainer) satisfiableAlone(label int) bool {
	return x.sharedPool(&pool{class: x.pattern.Labels[label].Class}, nil).members.size > 0
}

func (x *explainer) failures() (failed []*test) {
	rank := func(t *test) int {
		switch {
		case t.kind == linked && !t.negated:
			return 0
		case t.slot != nil:
			return 1
		}
		return 2 + int(t.kind/forbids)
	}
	tests := slices.DeleteFunc(slices.Clone(x.pattern.tests), func(t *test) bool { return t.needs&^x.goal != 0 })
	slices.SortStableFunc(tests, func(a, b *test) int { return rank(a) - rank(b) })
	if len(x.faults) == 0 {
		for i, t := range slices.Backward(tests) {
			if rank(t) > 0 && x.satisfiable(x.goal, slices.Concat(tests[:i], tests[i+1:])) {
				return []*test{t}
			}
		}
	}
	var kept []*test
	for _, t := range tests {
		if x.satisfiable(x.goal, append(slices.Clip(kept), t)) {
			kept = append(kept, t)
		} else {
			failed = append(failed, t)
		}
	}
	return failed
}

// holds reports whether the nearest match passes a test after all, since its trial only ran out of work.
func (x *explainer) holds(t *test) bool {
	s := x.newSearch(x.pattern, new(x.nearest), x.goal, x.goal, []*test{t})
	s.makePassing()
	s.allow(trialWork)
	s.Err = nil
	return s.passes(s.opening)
}

// why words the failure of a test for the nearest match.
func (x *explainer) why(t *test) string {
	p := x.pattern
	if x.Err = nil; t.kind == forbids {
		inner := t.forbidden
		own := firstLabels(len(inner.Labels)) &^ firstLabels(inner.Given)
		s := x.newSearch(inner, new(x.nearest), t.needs, own, inner.tests)
		s.makePassing()
		s.allow(trialWork)
		if s.want = theFirst; own == 0 || !s.extend(s.start) {
			return `what "unless" forbids is the case`
		}
		return `"unless" forbids ` + Spell(inner.named(s.bound[:], own, x.name))
	}
	reason, formula := validate.Quote(t.pos)+" fails", x.Formula(p, t.expr)
	x.Evaluate(&formula, x.nearest[:])
	if t.slot != nil {
		return x.whySlot(t)
	}
	var details []string
	for _, note := range validate.WhyNot(x.Env, t.expr, x.name) {
		details = append(details, note.Message)
	}
	return cmp.Or(strings.Join(details, ", "), reason)
}

// whySlot sets what a feature holds against what the slot asks.
func (x *explainer) whySlot(t *test) string {
	printer := eval.Printer{Model: x.Model, Name: func(_ *model.Model, o model.Object) string { return x.name(o) }, MaxLength: 100}
	subject := x.pattern.Labels[x.pattern.Mentioned(t.slot)[0]].Name + "." + t.slot.Pos.Text()
	verb, asked := "be", strings.TrimPrefix(t.asked, "= ")
	if t.slot.Type.IsCollection() && !strings.HasSuffix(t.asked, " null") {
		verb = "hold"
	}
	if rest, negated := strings.CutPrefix(asked, "<> "); negated {
		verb, asked = "not "+verb, rest
	}
	reason := fmt.Sprintf("%s is %s, but must %s %s", subject, printer.Print(x.Env.Eval(t.slot)), verb, asked)
	if v := t.value; v.Op != core.Const {
		reason += ", which is " + printer.Print(x.Env.Eval(v))
	}
	return reason
}
