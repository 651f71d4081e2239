package scenario

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
)

// A Survey explores all that the inputs can bring about in a model.
type Survey struct {
	Script play.Script
	start  play.Start
	limits play.Limits
}

// NewSurvey returns a survey with at most so many inputs in a run, or play.Unlimited. Each input is the
// pattern of an event; with none, any event feature may take any value.
func NewSurvey(language *rewrite.Language, start play.Start, inputs []*diag.Source, mostInputs int, limits play.Limits) (*Survey, error) {
	d := &definition{mostInputs: mostInputs, Script: play.Script{Language: language, Paths: play.AllPaths}}
	for _, text := range inputs {
		p := notation.NewParser(text)
		if d.inputs = append(d.inputs, input{event: written.ParseBody(p)}); p.More() {
			p.Expected("an object or the end")
		}
		d.note(p.Err())
	}
	if d.errs == nil {
		d.compileEnvironment()
	}
	if d.errs == nil {
		d.errs = d.checkPins(start, "the model")
	}
	return &Survey{d.Script, start, limits}, d.errs.Err()
}

// Run explores every path.
func (s *Survey) Run(ctx context.Context) *play.Result { return s.Script.Run(ctx, s.start, s.limits) }

// A Covering is a scenario that was made to apply a rule.
type Covering struct {
	Rules []*rewrite.Rule // that it applies, and no earlier one does
	name  string
	lines []string
}

// Text returns the scenario, on the model in a file unless its path is empty.
func (c Covering) Text(model string) string {
	if model == "" {
		return scenarioText(c.name, c.lines)
	}
	return scenarioText(c.name, slices.Concat([]string{"on " + strconv.Quote(model)}, c.lines))
}

// Cover returns scenarios that together apply every rule that the survey can reach. Each is a shortest
// run to a rule, with an assert of the state after it, and has been run and has passed. They take the
// schedule's first choices where that will do.
func (s *Survey) Cover(ctx context.Context) (all []Covering) {
	rules, script := s.Script.Language.Rules, s.Script
	covered := make([]bool, len(rules))
	for _, script.Paths = range []play.Paths{play.FirstPath, play.AllPaths} {
		if script.Paths == play.AllPaths && (script.Language.Deterministic() || !slices.Contains(covered, false)) {
			break
		}
		traces, order := script.Reach(ctx, s.start, s.limits), slices.Clone(rules)
		order = slices.DeleteFunc(order, func(r *rewrite.Rule) bool { return traces[r.Index] == nil })
		// Long runs go first, as they apply other rules on their way.
		slices.SortStableFunc(order, func(a, b *rewrite.Rule) int { return cmp.Compare(traces[b.Index].Moves(), traces[a.Index].Moves()) })
		for _, r := range order {
			if covered[r.Index] {
				continue
			}
			c := covering(r, traces[r.Index])
			for i, n := range s.applied(ctx, c.Text("")) {
				if n > 0 && !covered[i] {
					c.Rules, covered[i] = append(c.Rules, rules[i]), true
				}
			}
			if c.Rules != nil {
				all = append(all, c)
			}
		}
	}
	return all
}

func covering(r *rewrite.Rule, t *play.Trace) Covering {
	told, lines := t.Retell(), []string{}
	if told.Chosen {
		lines = append(lines, "on some path through "+syntax.QuoteName(r.Name))
	}
	if lines = append(lines, told.Phases...); told.Waits > 0 {
		lines = append(lines, play.WaitText(told.Waits))
	}
	return Covering{name: "applies_" + r.Name, lines: append(lines, "assert "+t.Effect(r))}
}

// applied runs the text of a scenario. If it passes, it returns how often each rule was applied.
func (s *Survey) applied(ctx context.Context, text string) []int {
	p := notation.NewParser(&diag.Source{Text: text})
	d := parseDefinition(p)
	if p.Err() != nil || d.compile(&mtest.File{Language: s.Script.Language}) != nil {
		return nil
	}
	if r := d.Run(ctx, s.start, s.limits); r.Cause == play.Done {
		return r.Fired
	}
	return nil
}
