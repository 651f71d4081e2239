package example

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// check parses and checks one test of either kind.
func check(spec *core.Spec, text string) (mtest.Run, error) {
	f := &mtest.File{Source: &diag.Source{Name: "t.mtest", Text: text}, Project: &load.Project{Spec: spec}, Options: mtest.Options{Seed: 1}}
	p, kind := notation.NewParser(f.Source), Examples()
	if slices.Contains(Units().Keywords, p.Token.Text) {
		kind = Units()
	}
	test := kind.Parse(p)
	if p.More() {
		p.Expected("the end")
	}
	if p.Err() != nil {
		return nil, p.Err()
	}
	return test.Check(f)
}

func run(t spectest.Failer, spec *core.Spec, text string) *mtest.Result {
	t.Helper()
	run, err := check(spec, text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return run(context.Background())
}

// An author draws the text of examples.
type author struct {
	*rapid.T
	mm    *meta.Metamodel
	seeds []*meta.Class // of o0, o1 and so on
}

func (a *author) below(n int) int { return int(rapid.Uint32().Draw(a.T, "choice")*2654435761>>16) % n }

func pick[T any](a *author, options ...T) T { return options[a.below(len(options))] }

func (a *author) class() *meta.Class { return pick(a, a.mm.Packages[0].Classes...) }

// feature returns one that an object of the class may have, or nil.
func (a *author) feature(class *meta.Class, suits func(*meta.Feature) bool) *meta.Feature {
	all := slices.DeleteFunc(slices.Clone(a.mm.Features), func(f *meta.Feature) bool { return f.Hidden || !overlap(class, f.Owner) || !suits(f) })
	if len(all) == 0 {
		return nil
	}
	return pick(a, all...)
}

func (a *author) literal(f *meta.Feature) string {
	return pick(a, map[meta.Kind][]string{
		meta.Bool: {"true", "false"}, meta.Int: {"-1", "0", "2"}, meta.String: {"'a'", "'ab'"}, meta.Enum: {"red", "blue"},
	}[f.Data.Kind]...)
}

func (a *author) seed(most int) (text string) {
	for range a.below(most + 1) {
		a.seeds = append(a.seeds, a.class())
	}
	for i, class := range a.seeds {
		text += fmt.Sprintf("o%d : %s {", i, class)
		for _, f := range class.Features {
			switch to := a.below(len(a.seeds)); {
			case a.below(3) > 0:
			case f.Data != nil:
				text += fmt.Sprintf(" attr %s = %s", f.Name, a.literal(f))
			case overlap(f.Target, a.seeds[to]):
				text += fmt.Sprintf(" ref %s = o%d", f.Name, to)
			}
		}
		text += " }\n"
	}
	return text
}

// counts limits every class or none, but never below what the seed has.
func (a *author) counts() (text string, counts []count.ClassCount) {
	if a.below(2) == 0 {
		return "", nil
	}
	for _, class := range a.mm.Packages[0].Classes {
		most := len(slices.DeleteFunc(slices.Clone(a.seeds), func(c *meta.Class) bool { return !c.Is(class) })) + a.below(3)
		text, counts = text+fmt.Sprintf(", at most %d %s", most, class), append(counts, count.ClassCount{Class: class, Range: count.Range{Max: most}})
	}
	return text, counts
}

func (a *author) group(depth int) (string, *meta.Class) {
	class := a.class()
	text := pick(a, "some", "no", "every", "2", "strictly 1", "0..1", "1..2", "1") + pick(a, " ", " ", " new ") + class.Name
	if depth > 0 && a.below(4) == 0 {
		text += "{" + a.condition(class, depth-1) + "}"
	}
	return text, class
}

func (a *author) rule() string {
	if len(a.seeds) > 0 && a.below(3) == 0 {
		i := a.below(len(a.seeds))
		return fmt.Sprintf("o%d => %s.\n", i, a.condition(a.seeds[i], 2))
	}
	text, class := a.group(1)
	if a.below(4) > 0 {
		text += " => " + a.condition(class, 2)
	}
	return text + ".\n"
}

func (a *author) condition(class *meta.Class, depth int) string {
	switch choice := a.below(9); {
	case depth > 0 && choice == 0:
		return "not " + a.condition(class, depth-1)
	case depth > 0 && choice == 1:
		return pick(a, "and{", "or{") + a.condition(class, depth-1) + ", " + a.condition(class, depth-1) + "}"
	case choice == 2 && class.Feature("on") != nil:
		return "ocl{ if on then self.on else invalid endif }"
	case choice < 5:
		if text := a.comparison(class); text != "" {
			return text
		}
	}
	target, _ := a.group(depth)
	if len(a.seeds) > 0 && a.below(3) == 0 {
		target = fmt.Sprint("o", a.below(len(a.seeds)))
	} else if a.below(8) == 0 {
		target = self
	}
	return a.link(class) + " " + target
}

func (a *author) link(class *meta.Class) string {
	v := pick(a, reference, reference, contain, reach)
	word, f := [...]string{"reference", "contain", "reach"}[v], a.feature(class, v.follows)
	if f == nil || a.below(2) == 0 {
		return pick(a, word, word, "reach{within 2}")
	}
	if next := a.feature(f.Target, v.follows); next != nil && a.below(3) == 0 {
		return word + "{via " + f.Name + map[bool]string{true: ", ", false: "."}[v == reach] + next.Name + "}"
	}
	return word + "{via " + f.Name + "}"
}

func (a *author) comparison(class *meta.Class) string {
	path := ""
	if via := a.feature(class, reference.follows); via != nil && a.below(4) == 0 {
		path, class = via.Name+".", via.Target
	}
	f := a.feature(class, func(f *meta.Feature) bool { return f.Data != nil })
	if f == nil {
		return ""
	}
	operator, right := pick(a, "=", "<>"), a.literal(f)
	if f.Data.Kind == meta.Int {
		operator = pick(a, "=", "<>", "<", "<=", ">", ">=")
	}
	if a.below(4) == 0 {
		right = "self." + path + f.Name
	}
	return "attr " + path + f.Name + " " + operator + " " + right
}

func parseBody(text string) (seed *sketch.Sketch, rules []*rule) {
	p := notation.NewParser(&diag.Source{Text: text})
	seed = sketch.Parse(p)
	for p.Expect("extension", "rules", ":"); p.More(); {
		rules = append(rules, parseRule(p))
	}
	return seed, rules
}

// checkFound holds a model to the definition, and pastes it as a seed.
func checkFound(t *rapid.T, spec *core.Spec, text string, found *mtest.Model) {
	printed := sketch.PrintNamed(found.Model, found.Names)
	seed, rules := parseBody(text)
	if !validate.New(spec).Valid(found.Model) || !(oracle{found.Model, map[string]model.Object{}}).describes(seed.Objects, rules) {
		t.Fatalf("this is not what was asked for:\n%s", printed)
	}
	if again := run(t, spec, "example e {\n"+printed+"extension rules: no new EObject. }"); again.Status != mtest.Passed {
		t.Fatalf("%s\n%s", again.Summary, printed)
	}
}

// smallest lists all models. On the way it compares the OCL with the definition.
func smallest(t *rapid.T, spec *core.Spec, text, ocl string, most int, counts []count.ClassCount) int {
	seed, rules := parseBody(text)
	body, _, err := spec.Expression(&diag.Source{Text: ocl}, nil)
	if err != nil {
		t.Fatalf("%v in\n%s", err, ocl)
	}
	facts := count.Read(spec, count.Bounds{Seed: sketch.Bind(seed, spec.Meta).Model, OpenSeed: true, Counts: counts})
	env, validator, compared := eval.NewEnv(spec), validate.New(spec), 0
	for size := 1; size <= most; size++ {
		for m := range spectest.Enumerate(spec.Meta, size) {
			valid := withinBounds(m, facts) && validator.Valid(m)
			if compared++; !valid && compared%16 > 0 {
				continue
			}
			described := oracle{m, map[string]model.Object{}}.describes(seed.Objects, rules)
			env.SetModel(m)
			if env.Release(); env.Eval(body).IsTrue() != described {
				t.Fatalf("the example is %v of\n%sbut not its OCL\n%s", described, sketch.Print(m), ocl)
			}
			if valid && described {
				return size
			}
		}
	}
	return 0
}

func withinBounds(m *model.Model, f *count.Facts) (main bool) {
	for _, c := range f.Bounds.Counts {
		if !c.Has(len(oracle{Model: m}.instances(c.Class.Name))) {
			return false
		}
	}
	for o := range m.Roots() {
		at := slices.Index(f.Roots, m.Class(o))
		if at < 0 {
			return false
		}
		main = main || at < f.Main
	}
	return main
}

func TestExamplesAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		most := rapid.SampledFrom([]int{2, 2, 2, 3}).Draw(t, "size")
		metamodel, invariants := spectest.Random(t, 4-most)
		spec := spectest.Spec(t, metamodel, invariants)
		a := &author{T: t, mm: spec.Meta}
		lines := []string{a.seed(2), "extension rules:\n"}
		for range a.below(3) {
			lines = append(lines, a.rule())
		}
		text := strings.Join(lines, "")
		limits, counts := a.counts()
		t.Logf("%s%s%s%s", metamodel, invariants, text, limits)
		sign := pick(a, "positive", "negative")
		result := run(t, spec, fmt.Sprintf("%s example e { bounds at most %d objects%s\n%s}", sign, most, limits, text))
		want, got := smallest(t, spec, text, result.OCL, most, counts), 0
		if result.Model != nil {
			got = result.Model.Size()
			checkFound(t, spec, text, result.Model)
		}
		// A search may do better than the list, whose strings are few. Only a counterexample must be the smallest.
		if want > 0 && (got == 0 || got > want && sign == "negative") || got > most {
			t.Fatalf("the smallest model has %d objects, but: %s", want, result.Summary)
		}
		if passed := result.Status == mtest.Passed; result.Status == mtest.Undecided || passed != ((got > 0) == (sign == "positive")) {
			t.Fatalf("%v: %s", result.Status, result.Summary)
		}
		if result.Status == mtest.Failed && got == 0 && result.Notes == nil && len(spec.Meta.Object.Concrete) > 0 {
			t.Fatalf("no conflict: %s", result.Summary)
		}
	})
}
