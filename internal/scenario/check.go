package scenario

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/explore"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
)

// A pair is a scenario or a property, and models to run it on.
type pair struct {
	*definition
	*source
	file *mtest.File
}

// check returns no Run for a scenario that only suites give models to.
func (all *registry) check(f *mtest.File, d *definition) (mtest.Run, error) {
	if err := needLanguage(f, d.name); err != nil {
		return nil, err
	}
	pairs, errs := all.pairs(f, d, nil)
	switch {
	case len(d.models) == 0 && errs == nil && !slices.Contains(all.suited, d.name.Text):
		errs.Add(d.name.Pos, "scenario/no-model", `%s has no model to run on: add on "FILE", or name it in a suite`, d.name.Text)
	case len(pairs) == 1:
		return pairs[0].run, errs.Err()
	case len(pairs) > 1:
		return runAll(pairs, func(p pair) string { return p.source.name() }), errs.Err()
	}
	return nil, errs.Err()
}

// pairs checks a definition with some models, or else with its own.
func (all *registry) pairs(f *mtest.File, d *definition, models []*source) (pairs []pair, errs diag.List) {
	if errs = slices.Clone(d.compile(f)); models == nil {
		models = d.models
	}
	for _, s := range models {
		if err := s.load(f, all.starts); err != nil {
			errs = append(errs, diag.From(err)...)
		} else if d.errs == nil {
			errs = append(errs, d.checkPins(s.start, cmp.Or(s.path, map[bool]string{true: "a generated model", false: "the model"}[s.count > 0]))...)
		}
		pairs = append(pairs, pair{d, s, f})
	}
	return pairs, errs
}

// parseSuite reads:
//
//	suite ::= "suite" NAME "{" (NAME ("," NAME)* "on" models)+ "}"
func (all *registry) parseSuite(p *notation.Parser) *mtest.Test {
	p.Expect("suite")
	test := &mtest.Test{Kind: "suite", Name: p.Name("the name of the suite")}
	var entries []entry
	p.Expect("{")
	for more := true; more; more = p.More() && !p.At("}") {
		names := notation.Commas(p, func() notation.Name { return p.Name("the name of a scenario") })
		p.Expect("on")
		models := parseSources(p)
		for _, name := range names {
			entries, all.suited = append(entries, entry{name, models}), append(all.suited, name.Text)
		}
	}
	p.Expect("}")
	test.Check = func(f *mtest.File) (mtest.Run, error) {
		if err := needLanguage(f, test.Name); err != nil {
			return nil, err
		}
		return all.checkSuite(f, entries)
	}
	return test
}

type entry struct {
	name   notation.Name
	models []*source
}

func (all *registry) checkSuite(f *mtest.File, entries []entry) (mtest.Run, error) {
	var pairs []pair
	var errs diag.List
	for _, e := range entries {
		if d := all.named[e.name.Text]; d != nil {
			more, moreErrs := all.pairs(f, d, e.models)
			pairs, errs = append(pairs, more...), append(errs, moreErrs...)
			continue
		}
		errs.Add(e.name.Pos, "scenario/unknown-scenario", "this file has no scenario or property %s%s",
			e.name.Text, diag.Suggest(e.name.Text, slices.Sorted(maps.Keys(all.named))))
	}
	return runAll(pairs, func(p pair) string { return p.definition.name.Text + " on " + p.source.name() }), errs.Err()
}

func runAll(pairs []pair, name func(pair) string) mtest.Run {
	return func(ctx context.Context) *mtest.Result {
		all, passed := &mtest.Result{}, 0
		for _, p := range pairs {
			one := p.run(ctx)
			one.Name, one.Kind, one.Pos, one.File = name(p), p.noun(), p.pos, p.file
			if all.Add(one); one.Status == mtest.Passed {
				passed++
			}
			all.Caveat = all.Caveat || one.Caveat
		}
		all.Summary = fmt.Sprintf("%d of %s passed", passed, diag.Count(len(pairs), "run"))
		return all
	}
}

func (p pair) run(ctx context.Context) *mtest.Result {
	if p.count == 0 && !p.varied {
		return p.report(p.start, p.play(ctx, p.start))
	}
	return p.runOnMany(ctx)
}

func (p pair) play(ctx context.Context, start play.Start) *play.Result {
	if p.file.Timeout > 0 {
		if p.Explores() {
			explore.AwaitTurn(ctx) // before the clock starts
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.file.Timeout)
		defer cancel()
	}
	return p.Run(ctx, start, p.file.Limits)
}

// statusOf is what a run means for the test. A limit decides nothing.
func statusOf(r *play.Result, shouldFail bool) mtest.Status {
	switch {
	case r.Cause == play.Limit:
		return mtest.Undecided
	case r.Status() == play.Error, (r.Status() == play.Failed) != shouldFail:
		return mtest.Failed
	}
	return mtest.Passed
}
