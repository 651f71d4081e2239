package consistency_test

import (
	"context"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/consistency"
	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

func must[T any](value T, err error) func(spectest.Failer) T {
	return func(t spectest.Failer) T {
		if t.Helper(); err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

// classDiagramOf and the others take the bodies of diagrams.
func classDiagramOf(t spectest.Failer, cd, ocl string) *core.Spec {
	open := func(path string) (*diag.Source, error) {
		return &diag.Source{Name: path, Text: "classdiagram cd { " + cd + " }"}, nil
	}
	read := must(umlp.ReadCD("test.cd", open, ecore.Options{}))(t)
	file := must(syntax.ParseFile(&diag.Source{Name: "test.ocl", Text: ocl}))(t)
	return must(core.Compile(read.Meta, read.OCL, []*syntax.File{file}, core.Options{}))(t)
}

func pairOf(t spectest.Failer, spec *core.Spec, od string) *consistency.Pair {
	d := must(umlp.ReadOD(&diag.Source{Name: "test.od", Text: "objectdiagram od { " + od + " }"}, spec.Meta))(t)
	return must(consistency.New(spec, d))(t)
}

func newPair(t spectest.Failer, cd, ocl, od string) *consistency.Pair {
	return pairOf(t, classDiagramOf(t, cd, ocl), od)
}

func keysOf(t spectest.Failer, names string) (keys semantics.Keys) {
	for name := range strings.FieldsSeq(names) {
		keys |= must(semantics.ParseKey(name))(t)
	}
	return keys
}

const (
	worksOn = "association [1] Emp (doneBy) <-> (worksOn) Tsk [0..2];"
	cd1     = "class Emp; class Tsk { Date sDate; }" + worksOn
	cd1p    = "enum Gender { female, male; } class Emp { String name; Gender gender; } class Tsk { Date sDate; int priority; }" + worksOn
	cd2     = cd1p + "class Mgr extends Emp { int exp; } association [*] Emp (mngs) -> (mngBy) Mgr [0..1];"
	od1     = `dana:Emp {}; bob:Emp {}; t1:Tsk { sDate = "2011-03-01"; }; t2:Tsk { sDate = "2011-04-01"; }; link dana (doneBy) <-> (worksOn) t1, t2;`
	od2     = od1 + "link bob (mngs) -> (mngBy) dana;"
	needsB  = "class A; class B; association A -> (b) B [1];"
)

// TestPublishedVerdicts has the paper's pairs, and then one for each choice. Each configuration is
// checked afresh, and again in a survey.
func TestPublishedVerdicts(t *testing.T) {
	for _, c := range []struct {
		cd, od string
		when   []string // the least sets of keys that make it consistent
		count  int
		says   string
	}{
		{cd1, od1, []string{""}, 144, "always consistent"},
		{cd1p, od1, []string{"odAttrs"}, 72, "consistent exactly when odAttrs"},
		{cd2, od1, []string{"odAttrs"}, 72, "consistent exactly when odAttrs"},
		{cd2, od2, []string{"odAttrs subtypes"}, 36, "consistent exactly when odAttrs and subtypes"},
		{cd1, od2, nil, 0, "never consistent"},
		{cd1p, od2, nil, 0, "never consistent"},
		{cd1, "", []string{"empty", "objects"}, 96, "consistent exactly when empty or objects"},
		{cd1p, "", []string{"empty", "objects"}, 96, "consistent exactly when empty or objects"},
		{cd2, "", []string{"empty", "objects"}, 96, "consistent exactly when empty or objects"},

		{"class A;", "", []string{"empty", "objects"}, 96, "consistent exactly when empty or objects"},
		{needsB, "a:A {};", []string{"objects"}, 48, "consistent exactly when objects"},
		{needsB, "a:A {}; b1:B {};", []string{"links"}, 96, "consistent exactly when links"},
		{"class A { int x; }", "a:A {};", []string{"odAttrs"}, 72, "consistent exactly when odAttrs"},
		{"class A;", "a:Object {};", []string{"types"}, 48, "consistent exactly when types"},
		{"class A; class B extends A { int x; }", "a:A { x = 1; };", []string{"subtypes", "cdAttrs"}, 108, "consistent exactly when subtypes or cdAttrs"},
		{"class A;", "a:A { x = 1; };", []string{"cdAttrs"}, 72, "consistent exactly when cdAttrs"},
		{"class A;", "z:Z {};", []string{"classes"}, 48, "consistent exactly when classes"},
	} {
		spec, all := classDiagramOf(t, c.cd, ""), semantics.Configurations()
		surveyed := must(pairOf(t, spec, c.od).Survey(t.Context(), all))(t)
		for _, keys := range all {
			want := consistency.Inconsistent
			for _, names := range c.when {
				if keys.Has(keysOf(t, names)) {
					want = consistency.Consistent
				}
			}
			if r := must(pairOf(t, spec, c.od).Check(t.Context(), keys))(t); r.Verdict != want || surveyed[keys] != want {
				t.Errorf("%s with %s under %v: %v, surveyed as %v, want %v", c.cd, c.od, keys.Names(), r.Verdict, surveyed[keys], want)
			}
		}
		if tally := consistency.Summarise(surveyed); tally.Sentence != c.says || tally.Count[consistency.Consistent] != c.count {
			t.Errorf("%s with %s: %+v, want %q under %d", c.cd, c.od, tally, c.says, c.count)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newPair(t, cd2, "", od2).Survey(ctx, semantics.Configurations()); err == nil {
		t.Error("a cancelled survey has no error")
	}
}
