package eval

import (
	"os"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

func TestEveryLibraryOperationHasAMeaning(t *testing.T) {
	read, err := ecore.Read("testdata/zoo.ecore", ecore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	env := NewEnv(&core.Spec{Meta: read.Meta})
	for _, name := range core.LibraryNames() {
		e := &core.Expr{Op: core.Library, Name: name, Args: []*core.Expr{{Op: core.Const, Type: core.Void}}}
		if apply, _ := env.meaning(e); apply == nil && name != "oclIsInvalid" && name != "oclIsNew" && name != "count" {
			t.Errorf("%s has a signature and no meaning", name)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	mm, _ := meta.Seal(nil, nil)
	spec, _ := core.Compile(mm, nil, nil, core.Options{})
	e, _, err := spec.Expression(&diag.Source{Text: "Sequence{1..1000}->forAll(a, b, c | a + b + c > 0) or true"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	env := NewEnv(spec)
	env.work = 100_000
	if env.Eval(e); !env.Exhausted() || env.Err() == nil {
		t.Error("a billion steps were not refused")
	}
	if env.Release(); env.Exhausted() || env.Err() != nil {
		t.Error("Release does not renew the budget")
	}
	done := make(chan struct{})
	env.Allow(300_000)
	env.Until(done)
	if env.Eval(e); !env.Exhausted() || env.Spent() < 300_000 || env.Spent() > 310_000 {
		t.Errorf("in portions it took %d steps of 300,000", env.Spent())
	}
	close(done)
	env.Release()
	env.Until(done)
	if env.Eval(e); !env.Exhausted() || env.Spent() > 100_000 {
		t.Errorf("it took %d steps after its end", env.Spent())
	}
}

// Cases returns the expressions of values.txt with their values.
func Cases(tb testing.TB) (cases [][2]string) {
	tb.Helper()
	text, err := os.ReadFile("testdata/values.txt")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if expression, want, ok := strings.Cut(strings.TrimSpace(line), " ==> "); ok {
			cases = append(cases, [2]string{expression, want})
		}
	}
	return cases
}
