package example

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// Units is the kind of test that judges objects as they stand.
func Units() mtest.Kind {
	return mtest.Kind{Keywords: []string{"model", "fragment"}, Parse: parseUnit}
}

// A unit is written as:
//
//	("model" | "fragment") ID "{" (object | from)* ["fails" ["at" "least"] "because" ":" assertion ("," assertion)*] "}"
type unit struct {
	fragment   bool
	objects    mtest.Objects
	atLeast    bool
	assertions []assertion
}

// A claim is a way for an object to be wrong, by the words that assert it.
type claim string

// The claims.
const (
	multiplicity       claim = "mismatch on multiplicity of"
	wrongType          claim = "mismatch on type of"
	wrongNature        claim = "mismatch on nature of"
	wrongContainer     claim = "mismatch on container of"
	abstractType       claim = "abstract type of"
	nonexistentType    claim = "nonexistent type of"
	nonexistentFeature claim = "nonexistent feature"
	missingFeature     claim = "missing feature"
	missingContainer   claim = "missing container of"
	missingIncoming    claim = "missing incoming reference to"
	duplicateValue     claim = "duplicate value of"
	violation          claim = "constraint violation"
)

func (c claim) namesFeature() bool {
	return slices.Contains([]claim{multiplicity, wrongType, wrongNature, nonexistentFeature, missingFeature, duplicateValue}, c)
}

// An assertion says that an object is wrong in one way.
type assertion struct {
	claim  claim
	object notation.Name
	member notation.Name // the feature, or the invariant, which may be left out
	pos    diag.Pos
}

func (a assertion) String() string {
	switch {
	case a.claim.namesFeature():
		return fmt.Sprintf("%s %s.%s", a.claim, a.object.Text, a.member.Text)
	case a.claim == violation:
		return strings.TrimSpace(string(a.claim)+" "+a.member.Text) + " on " + a.object.Text
	}
	return string(a.claim) + " " + a.object.Text
}

func parseUnit(p *notation.Parser) *mtest.Test {
	u := &unit{fragment: p.At("fragment")}
	test := &mtest.Test{Kind: p.Advance().Text, Check: u.check}
	test.Name = p.Name("the name of the " + test.Kind)
	p.Expect("{")
	u.objects.Parse(p)
	expected := `an object, "fails because:" or "}"`
	if p.Accept("fails") {
		u.atLeast, expected = p.Accept("at", "least"), `"," or "}"`
		p.Expect("because", ":")
		u.assertions = notation.Commas(p, func() assertion { return parseAssertion(p) })
		p.Accept(".")
	}
	if !p.Accept("}") {
		p.Expected(expected)
	}
	return test
}

func parseAssertion(p *notation.Parser) assertion {
	a := assertion{pos: p.Pos(), claim: parseClaim(p)}
	if a.claim == violation {
		if p.Accept("[") {
			a.member = p.Path("an invariant")
			p.Expect("]")
		} else if !p.At("on") || p.Peek(1).Is("on") && notation.IsName(p.Peek(2)) {
			a.member = p.Path(`an invariant, or "on"`)
		}
		p.Expect("on")
	}
	if a.object = p.Name("an object"); a.claim.namesFeature() {
		p.Expect(".")
		a.member = p.Name("a feature")
	}
	a.pos = p.Since(a.pos)
	return a
}

// parseClaim narrows the claims down a word at a time, so that a mistake is met at its word.
func parseClaim(p *notation.Parser) claim {
	left := []claim{
		multiplicity, wrongType, wrongNature, wrongContainer, abstractType, nonexistentType, nonexistentFeature,
		missingFeature, missingContainer, missingIncoming, duplicateValue, violation,
	}
	for i := 0; len(left) > 1 || i < len(strings.Fields(string(left[0]))); i++ {
		var words []string
		var next []claim
		for _, c := range left {
			word := strings.Fields(string(c))[i]
			if words = append(words, `"`+word+`"`); p.At(word) {
				next = append(next, c)
			}
		}
		if next == nil {
			p.Expected(diag.Series(slices.Compact(words), "or"))
			break
		}
		left = next
		p.Advance()
	}
	return left[0]
}

func (u *unit) check(f *mtest.File) (mtest.Run, error) {
	spec := f.Project.Spec
	given, err := u.objects.Sketch(f)
	if err != nil {
		return nil, err
	}
	bound := sketch.Bind(given, spec.Meta)
	var errs diag.List
	for _, fault := range bound.Faults {
		if claimOf(fault) == "" {
			errs = append(errs, fault.Diagnostic)
		}
	}
	for _, a := range u.assertions {
		if d := u.checkAssertion(a, given, bound, spec); d != nil {
			errs = append(errs, d)
		}
	}
	return func(context.Context) *mtest.Result { return u.run(spec, bound) }, errs.Err()
}

func (u *unit) checkAssertion(a assertion, given *sketch.Sketch, bound *sketch.Binding, spec *core.Spec) *diag.Diagnostic {
	var names []string
	for _, o := range given.Objects {
		names = append(names, o.Name.Text)
	}
	switch o := bound.Object(a.object.Text); {
	case !slices.Contains(names, a.object.Text):
		return diag.New(a.object.Pos, "example/unknown-object", "there is no object %s%s", a.object.Text, diag.Suggest(a.object.Text, names))
	case u.fragment && strings.HasPrefix(string(a.claim), "missing"):
		return diag.New(a.pos, "example/missing-in-fragment", "a fragment may lack anything: only a model can fail for what is missing")
	case a.claim.namesFeature() && a.claim != nonexistentFeature && bound.Model.Exists(o):
		if _, err := bound.Model.Class(o).FindFeature(a.member.Text); err != nil {
			return diag.New(a.member.Pos, "example/unknown-feature", "%v", err)
		}
	case a.claim == violation && a.member.Text != "":
		names = names[:0]
		for _, inv := range spec.Invariants {
			names = append(names, inv.Name, inv.String())
		}
		if !slices.Contains(names, a.member.Text) {
			return diag.New(a.member.Pos, "example/unknown-invariant", "there is no invariant %s%s", a.member.Text, diag.Suggest(a.member.Text, names))
		}
	}
	return nil
}

func (u *unit) run(spec *core.Spec, bound *sketch.Binding) *mtest.Result {
	const mostTold = 20
	flaws := findFlaws(spec, bound, u.fragment)
	result := &mtest.Result{Model: &mtest.Model{Model: bound.Model, Names: bound.Names(), Given: bound.Sources, Violating: violating(bound, flaws)}}
	unmet, unexpected, open, told := 0, 0, 0, 0
	for _, a := range u.assertions {
		if !slices.ContainsFunc(flaws, func(f *flaw) bool { return f.meets(a) }) {
			unmet++
			result.Notef(a.pos, "this does not hold: %v%s", a, neverMissing(a, bound))
		}
	}
	for _, f := range flaws {
		switch asserted := slices.ContainsFunc(u.assertions, f.meets); {
		case f.undecided && (asserted || !u.atLeast):
			open++
		case asserted || f.excused || u.atLeast && unmet == 0:
			continue
		case !u.atLeast:
			unexpected++
		}
		if told++; told <= mostTold {
			result.Notes = append(result.Notes, f.notes()...)
		}
	}
	if told > mostTold {
		result.Notef(diag.Pos{}, "and %d more", told-mostTold)
	}
	result.Status, result.Summary = u.verdict(unmet, unexpected, open)
	return result
}

// neverMissing says why the metamodel does not ask for what an assertion finds missing, if that is so.
func neverMissing(a assertion, bound *sketch.Binding) string {
	o := bound.Object(a.object.Text)
	if o == model.None {
		return ""
	}
	class := bound.Model.Class(o)
	switch f := class.Feature(a.member.Text); {
	case a.claim == missingContainer && !slices.ContainsFunc(class.Features, func(f *meta.Feature) bool { return f.IsContainer() && f.Lower > 0 }):
		return fmt.Sprintf(" (%v has no mandatory reference to a container)", class)
	case a.claim != missingFeature:
	case f.Lower == 0:
		return fmt.Sprintf(" (%v is optional)", f)
	case f.HasDefault && !f.Many() && !f.Unsettable:
		return fmt.Sprintf(" (%v has a default, so it always has a value)", f)
	}
	return ""
}

func violating(bound *sketch.Binding, flaws []*flaw) (objects []model.Object) {
	for _, f := range flaws {
		if o := bound.Object(f.object); o != model.None && !f.excused {
			objects = append(objects, o)
		}
	}
	slices.Sort(objects)
	return slices.Compact(objects)
}

func (u *unit) verdict(unmet, unexpected, open int) (mtest.Status, string) {
	switch {
	case unmet > 0:
		return mtest.Failed, "it does not fail for " + diag.Count(unmet, "stated reason")
	case unexpected > 0 && u.assertions == nil:
		return mtest.Failed, "it does not conform, for " + diag.Count(unexpected, "reason")
	case unexpected > 0:
		return mtest.Failed, "it also fails for " + diag.Count(unexpected, "other reason") + `, which "fails at least because" would permit`
	case open > 0:
		return mtest.Undecided, diag.Count(open, "invariant") + " could not be checked"
	case u.assertions == nil:
		return mtest.Passed, "it conforms"
	}
	return mtest.Passed, "it fails as stated"
}
