package consistency

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// Tests returns the kind of test that expects a verdict:
//
//	test      ::= ("consistent" | "inconsistent") NAME "{" (diagram | meaning)* "}"
//	diagram   ::= "from" STRING | object+
//	meaning   ::= "semantics" (PRESET | STRING) | "allow" KEY ("," KEY)* | "always" | "exactly" "when" condition
//	condition ::= KEY | "not" condition | "(" condition ")" | condition ("and" | "or") condition
func Tests() mtest.Kind {
	return mtest.Kind{Keywords: []string{"consistent", "inconsistent"}, Parse: parseExpectation}
}

// An expectation is of one verdict under one configuration or, if it has a condition, of all 144.
type expectation struct {
	name      notation.Name
	verdict   Verdict
	files     []notation.Name
	objects   []*sketch.Object
	base      notation.Name
	baseFile  bool
	allow     []notation.Name
	condition func(semantics.Keys) bool
}

func parseExpectation(p *notation.Parser) *mtest.Test {
	e := &expectation{verdict: Consistent}
	if p.Advance().Text == "inconsistent" {
		e.verdict = Inconsistent
	}
	e.name = p.Name("the name of the test")
	for p.Expect("{"); p.More() && !p.At("}"); {
		e.parseLine(p)
	}
	if p.Expect("}"); e.condition != nil && (e.base.Text != "" || e.allow != nil) {
		p.Fail(e.name.Pos, "consistent/two-meanings", `"always" and "exactly when" speak of all semantics, so this test cannot choose one too`)
	} else if e.files == nil && e.objects == nil {
		p.Fail(e.name.Pos, "consistent/no-diagram", `this test has no object diagram: add a line such as from "objects.od"`)
	}
	return &mtest.Test{Name: e.name, Kind: e.verdict.String(), Check: e.check}
}

func (e *expectation) parseLine(p *notation.Parser) {
	objects := sketch.Parse(p).Objects
	switch e.objects = append(e.objects, objects...); {
	case objects != nil:
	case p.Accept("from"):
		e.files = append(e.files, p.String("the path of an object diagram"))
	case e.base.Text == "" && p.Accept("semantics"):
		if e.baseFile = p.Token.Kind == syntax.String; e.baseFile {
			e.base = p.String("the path of a configuration")
		} else {
			e.base = p.Name("a preset")
		}
	case p.Accept("allow"):
		e.allow = append(e.allow, notation.Commas(p, func() notation.Name { return p.Name("a key") })...)
	case e.condition == nil && p.Accept("always"):
		e.condition = func(semantics.Keys) bool { return true }
	case e.condition == nil && p.Accept("exactly", "when"):
		e.condition = parseAlternatives(p)
	default:
		p.Expected(`"from", an object, "allow", "}" or, once, "semantics", "always" or "exactly when"`)
	}
}

func parseAlternatives(p *notation.Parser) func(semantics.Keys) bool {
	defer p.Nest()()
	var terms [][]func(semantics.Keys) bool
	for more := true; more; more = p.Accept("or") {
		term := []func(semantics.Keys) bool{parseFactor(p)}
		for p.Accept("and") {
			term = append(term, parseFactor(p))
		}
		terms = append(terms, term)
	}
	return func(keys semantics.Keys) bool {
		return slices.ContainsFunc(terms, func(term []func(semantics.Keys) bool) bool {
			return !slices.ContainsFunc(term, func(holds func(semantics.Keys) bool) bool { return !holds(keys) })
		})
	}
}

func parseFactor(p *notation.Parser) func(semantics.Keys) bool {
	if p.Accept("(") {
		defer p.Expect(")")
		return parseAlternatives(p)
	}
	if p.Accept("not") {
		defer p.Nest()()
		holds := parseFactor(p)
		return func(keys semantics.Keys) bool { return !holds(keys) }
	}
	name := p.Name("a key")
	key, err := semantics.ParseKey(name.Text)
	if err != nil {
		p.Fail(name.Pos, diag.From(err)[0].Code, "%v", err)
	}
	return func(keys semantics.Keys) bool { return keys.Has(key) }
}

func (e *expectation) choose(f *mtest.File) (c Choice, err error) {
	base, at := e.base.Text, e.base.Pos
	if e.baseFile {
		if base, err = f.Locate(e.base); err != nil {
			return c, err
		}
		base = filepath.Dir(base) + string(filepath.Separator) + filepath.Base(base) // so that it is no preset
	}
	var allow []string
	for _, name := range e.allow {
		allow = append(allow, name.Text)
	}
	if _, errBase := chooseBase(base); errBase == nil && allow != nil {
		at = e.allow[0].Pos
	}
	c, err = Choose(base, allow)
	for _, d := range diag.From(err) {
		if d.Pos.Source == nil {
			d.Pos = at
		}
	}
	return c, err
}

func (e *expectation) diagrams(f *mtest.File) (all []*umlp.ObjectDiagram, errs diag.List) {
	for _, name := range e.files {
		var d *umlp.ObjectDiagram
		path, err := f.Locate(name)
		if err == nil {
			d, err = f.Project.ObjectDiagram(path)
		}
		all, errs = append(all, d), append(errs, diag.From(err)...)
	}
	if e.objects != nil {
		d, err := umlp.FromSketch(&sketch.Sketch{Objects: e.objects}, f.Project.Spec.Meta)
		d.Name = e.name
		all, errs = append(all, d), append(errs, diag.From(err)...)
	}
	return all, errs
}

func (e *expectation) check(f *mtest.File) (mtest.Run, error) {
	choice, err := e.choose(f)
	diagrams, errs := e.diagrams(f)
	if errs = append(errs, diag.From(err)...); len(errs) > 0 {
		return nil, errs
	}
	pairs := make([]*Pair, len(diagrams))
	for i, d := range diagrams {
		if pairs[i], err = New(f.Project.Spec, d); err != nil {
			return nil, err
		}
		pairs[i].Timeout = f.Timeout
	}
	return func(ctx context.Context) *mtest.Result {
		if len(pairs) == 1 {
			return e.run(ctx, pairs[0], choice)
		}
		group := &mtest.Result{Summary: diag.Count(len(pairs), "diagram")}
		for i, p := range pairs {
			child, name := e.run(ctx, p, choice), notation.Name{Text: "its own objects", Pos: e.name.Pos}
			if i < len(e.files) {
				name = e.files[i]
			}
			child.Name, child.Kind, child.Pos = name.Text, "diagram", name.Pos
			group.Add(child)
		}
		return group
	}, nil
}

func (e *expectation) run(ctx context.Context, p *Pair, choice Choice) (result *mtest.Result) {
	if e.condition != nil {
		result = e.runAll(ctx, p)
	} else {
		result = e.runOne(ctx, p, choice)
	}
	for _, warning := range p.Warnings {
		result.Notef(warning.Pos, "warning: %s", warning.Message)
	}
	return result
}

func (e *expectation) runOne(ctx context.Context, p *Pair, choice Choice) *mtest.Result {
	r, _ := p.Check(ctx, choice.Keys)
	result := &mtest.Result{Status: mtest.Failed, Caveat: true, Summary: r.Verdict.String() + " under " + choice.String()}
	switch r.Verdict {
	case e.verdict:
		result.Status = mtest.Passed
	case Undecided:
		result.Status, result.Summary = mtest.Undecided, result.Summary+": "+r.Limit
	case Inconsistent:
		for _, clash := range r.Clashes {
			result.Notes = append(append(result.Notes, diag.Note{Pos: clash.Pos, Message: clash.Message}), clash.Notes...)
		}
		relaxations, _, _ := p.Relax(ctx, choice.Keys)
		for _, relaxation := range relaxations {
			result.Notef(diag.Pos{}, "to make it consistent, %v", relaxation)
		}
	}
	if r.Verdict == Consistent {
		result.Summary += ": " + p.Changes(r.Witness.Objects).String()
		result.Model = p.modelOf(r.Witness)
	}
	return result
}

// modelOf returns a witness as a model, or nil if the metamodel cannot hold all of it.
func (p *Pair) modelOf(witness *umlp.ObjectDiagram) *mtest.Model {
	b := sketch.Bind(p.Bindable(witness.Objects), p.mm)
	if len(b.Faults) > 0 {
		return nil
	}
	return &mtest.Model{Model: b.Model, Names: b.Names(), Found: true, Given: b.Sources[:1+len(p.objects)]}
}

func (e *expectation) runAll(ctx context.Context, p *Pair) *mtest.Result {
	all := semantics.Configurations()
	verdicts, _ := p.Survey(ctx, all)
	result := &mtest.Result{Caveat: true, Summary: Summarise(verdicts).Sentence}
	for _, keys := range all {
		switch verdict := verdicts[keys]; {
		case verdict == Undecided:
			result.Status = mtest.Undecided
		case (verdict == e.verdict) != e.condition(keys):
			result.Status = mtest.Failed
			result.Notef(diag.Pos{}, "for one, it is %v under %v", verdict, Choice{Name: strings.TrimSuffix("strict + "+strings.Join(keys.Names(), ", "), " + "), Keys: keys})
			return result
		}
	}
	return result
}
