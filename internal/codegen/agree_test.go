package codegen

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

var (
	randomSpecs = flag.Int("specs", 12, "how many random specs to compare with the evaluator")
	firstSeed   = flag.Int("first", 0, "the seed of the first")
)

// randomModel keeps only what generated code cannot hold at all. It may break any bound or invariant.
func randomModel(spec *core.Spec, seed int) *model.Model {
	random, m := rand.New(rand.NewPCG(uint64(seed), 1)), model.New(spec.Meta)
	concrete := slices.DeleteFunc(slices.Clone(spec.Meta.Classes), func(c *meta.Class) bool { return c.Abstract || c.Package.Origin == meta.Builtin })
	for range min(len(concrete), 1) * (1 + random.IntN(2+len(concrete))) {
		m.Create(concrete[random.IntN(len(concrete))])
	}
	objects := slices.Collect(m.Objects())
	for _, o := range objects {
		for _, f := range m.Class(o).Features {
			for range random.IntN(4) {
				cell := objects[random.IntN(len(objects))].Cell()
				if f.Data != nil {
					cell = randomCell(m, f.Data, random)
				}
				if canAdd(m, o, f, cell) {
					m.Add(o, f, cell)
				}
			}
		}
	}
	return m
}

func randomCell(m *model.Model, d *meta.DataType, random *rand.Rand) meta.Cell {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	switch d.Kind {
	case meta.Bool:
		return meta.BoolCell(random.IntN(2) == 0)
	case meta.Int:
		return meta.Cell(max(d.Min, min(d.Max, []int64{0, 1, 2, -1, 3, 18, math.MaxInt64, math.MinInt64}[random.IntN(8)])))
	case meta.Real:
		return meta.RealCell([]float64{0, 1, -2.5, 0.1, 1e300}[random.IntN(5)])
	case meta.Enum:
		return meta.Cell(random.IntN(len(d.Literals)))
	case meta.Date:
		return m.NewText(pick("2020-01-01", "2024-02-29T12:00:00.000+0000"))
	case meta.BigInt:
		return m.NewText(pick("0", "-1", "18446744073709551615", "18446744073709551616"))
	case meta.Decimal:
		return m.NewText(pick("0.5", "-12.5", "123.5", "0.25", "100", "1000"))
	}
	if d.Facets != nil {
		return m.NewText(pick("", "a", "b", "aa", "aaa", "&", "12", "256", "a 255", "a b", "a a a", "é", "2024-02-29"))
	}
	return m.NewText(pick("", "1", "a", "b", "aa", "\U0001F600é", "\uFFFD", strings.Repeat("x", 41)))
}

func canAdd(m *model.Model, o model.Object, f *meta.Feature, cell meta.Cell) bool {
	switch target := model.Object(cell); {
	case f.Derived, !f.Many() && m.Len(o, f) > 0:
		return false
	case f.Data != nil:
		return !f.Unique || !slices.ContainsFunc(m.Values(o, f), func(held meta.Cell) bool { return m.Spell(f.Data, held) == m.Spell(f.Data, cell) })
	case !m.Class(target).Is(f.Target), f.Unique && m.Linked(o, f, target), f.IsContainer(), f.Containment && (o == target || m.Within(o, target)):
		return false
	default:
		return f.Opposite == nil || f.Opposite.Many() || m.Len(target, f.Opposite) == 0
	}
}

// verdict lists the broken constraints, with objects numbered as a test makes them.
func verdict(spec *core.Spec, m *model.Model) (found []string, isKnown bool) {
	objects, env := newcomers(nil, m), eval.NewEnv(spec)
	add := func(constraint fmt.Stringer, o model.Object) {
		found = append(found, fmt.Sprintf("%v@%s#%d", constraint, m.Class(o).Name, 1+slices.Index(objects, o)))
	}
	for _, v := range validate.New(&core.Spec{Meta: spec.Meta}).Check(m).Violations {
		switch v.Code {
		case "validate/too-few", "validate/too-many", "validate/bad-value":
			add(v.Feature, v.Object)
		case "validate/duplicate-key":
			add(v.Feature, m.Container(v.Object))
		case "validate/duplicate-id": // generated code blames the first holder too
			features := m.Class(v.Other).Features
			add(features[slices.IndexFunc(features, func(f *meta.Feature) bool { return f.IsID })], v.Other)
			add(v.Feature, v.Object)
		}
	}
	env.SetModel(m)
	for _, inv := range spec.Invariants {
		for _, o := range objects {
			if *env.Cell(inv.Self) = eval.ObjectValue(o); m.Class(o).Is(inv.Context) && !env.Test(inv.Body, eval.Value.IsTrue) {
				add(inv, o)
			}
		}
	}
	return found, env.Err() == nil
}

// An agreement builds models in generated code, and compares what that refuses with the evaluator.
type agreement struct {
	*workspace
	want    map[string]bool // the lines that the probes must print
	sources map[string]string
	models  int
}

func (a *agreement) add(name string, spec *core.Spec, models []*model.Model) {
	project, err := Generate(contract.Read(spec), a.language, a.packageOf(name))
	if err == nil {
		err = project.AddTests(nil)
	}
	if err != nil {
		a.t.Fatalf("%s: %v", name, err)
	}
	for _, inv := range spec.Invariants {
		a.sources[name+" "+inv.String()] = inv.Body.Pos.Text()
	}
	var functions, calls page
	for i, m := range models {
		found, isKnown := verdict(spec, m)
		if !isKnown {
			continue
		}
		id := fmt.Sprint(name, " ", i)
		for _, violation := range append(found, "done") {
			a.want[id+" "+violation] = true
		}
		a.models++
		s, objects := project.plan.newState(), newcomers(nil, m)
		s.name(m, objects)
		edits := s.edits(nil, m)
		if calls.line("model%d()%s", i, s.end); a.language == Java {
			functions.line("static void model%d() {", i)
			functions.lines(slices.Concat(s.style.open, s.declarations(m, objects, edits), s.must(edits...))...)
			functions.line("try {\nmodel.commit();\n} catch (%s refusal) {", java{s.plan}.runtime("ViolationException"))
			functions.line(`refusal.violations().forEach(v -> System.out.println("%s " + v.constraint() + "@" + v.object()));`, id)
			functions.line("}\nSystem.out.println(\"%s done\");\n}", id)
			continue
		}
		functions.line("func model%d() {", i)
		functions.lines(slices.Concat(s.style.open, s.declarations(m, objects, edits))...)
		for _, edit := range edits {
			functions.line("if err := %s; err != nil {\npanic(err)\n}", edit)
		}
		functions.line("if err := model.Commit(); err != nil {\nfor _, v := range err.(*%s).Violations {", golang{s.plan}.runtime("ViolationError"))
		functions.line("println(%q, v.Constraint+\"@\"+v.Object.String())\n}\n}\nprintln(\"%s done\")\n}", id, id)
	}
	if p := project.plan; a.language == Java {
		code := "public class Probe {\npublic static void main(String[] args) {\n" + calls.String() + "}\n" + functions.String() + "}\n"
		project.Files = append(project.Files, java{p}.file("main", "Probe", code, ""))
	} else {
		project.Files = append(project.Files, golang{p}.file("probe", ".go", "func Probe() {\n"+calls.String()+"}\n"+functions.String(), ""))
	}
	a.workspace.add(name, project.Files)
}

func (a *agreement) output() string {
	var steps, imports, calls []string
	for _, name := range a.names {
		steps, imports, calls = append(steps, "main=all."+name+".Probe"), append(imports, fmt.Sprintf("import %q", a.packageOf(name))), append(calls, name+".Probe()")
	}
	if a.language == Java {
		return a.java(false, steps...)
	}
	a.write("main.go", "package main\n"+strings.Join(imports, "\n")+"\nfunc main() {\n"+strings.Join(calls, "\n")+"\n}\n")
	return a.golang("run", "-gcflags=example.com/all/...=-N -l", ".")
}

func (a *agreement) compare() {
	source := func(line string) string {
		name, _, _ := strings.Cut(line, " ")
		constraint, _, _ := strings.Cut(line[strings.LastIndex(line, " ")+1:], "@")
		return a.sources[name+" "+constraint]
	}
	a.t.Logf("%d specs, %d invariants, %d models, %d violations", len(a.names), len(a.sources), a.models, len(a.want)-a.models)
	for line := range strings.Lines(a.output()) {
		if line = strings.TrimSpace(line); !a.want[line] {
			a.t.Errorf("only the generated code says %s: %s", line, source(line))
		}
		delete(a.want, line)
	}
	for line := range a.want {
		a.t.Errorf("only the evaluator says %s: %s", line, source(line))
	}
}

func modelsOf(spec *core.Spec, count int) (models []*model.Model) {
	for seed := range count {
		models = append(models, randomModel(spec, seed))
	}
	return models
}

// pin returns invariants that between them tell the exact value that an expression has in some models.
func pin(t *testing.T, metamodel, definitions, class, expression string, models int) (ocl string) {
	spec := spectest.Spec(t, metamodel, fmt.Sprintf("%scontext %s inv: let v = %s in true", definitions, class, expression))
	inv, env := spec.Invariants[0], eval.NewEnv(spec)
	e := inv.Body.Args[0]
	checks := []string{"(E) = null", "Sequence{E}->size() = 1"}
	if e.Type == core.Boolean {
		checks = append(checks, "E", "not (E)")
	}
	if e.Type.IsCollection() && e.Type.Elem.Kind == core.ObjectType {
		checks = append(checks, "(E)->size() < 2", "(E)->count(self) = 1", "(E)->asSequence()->first() = self")
	}
	for _, m := range modelsOf(spec, models) {
		env.SetModel(m)
		for o := range m.Objects() {
			if *env.Cell(inv.Self) = eval.ObjectValue(o); !m.Class(o).Is(inv.Context) {
				continue
			}
			literal := eval.Printer{Model: m}.Print(env.Eval(e))
			if check := "(E) = " + literal; len(checks) < 7 && !slices.Contains(checks, check) && isWritable(literal) {
				checks = append(checks, check)
			}
			env.Release()
		}
	}
	for _, check := range checks {
		ocl += "context " + class + " inv: " + strings.Replace(check, "E", expression, 1) + "\n"
	}
	return ocl
}

func isWritable(literal string) bool {
	tooLong := func(word string) bool { return len(word) > 18 && strings.Trim(word, "0123456789") == "" }
	return literal != "null" && literal != "invalid" && !strings.Contains(literal, "#") &&
		!slices.ContainsFunc(strings.FieldsFunc(literal, func(r rune) bool { return strings.ContainsRune("{}, -", r) }), tooLong)
}

func TestCheckersAgreeWithTheEvaluator(t *testing.T) {
	t.Parallel()
	const models = 8
	specs := map[string]*core.Spec{"university": open(t, university)}
	library := []string{libraryDefinitions}
	for line := range strings.Lines(strings.TrimSpace(libraryExpressions)) {
		library = append(library, pin(t, libraryMetamodel, libraryDefinitions, "A", strings.TrimSpace(line), models))
	}
	specs["library"] = spectest.Spec(t, libraryMetamodel, strings.Join(library, ""))
	for seed := *firstSeed; seed < *firstSeed+*randomSpecs; seed++ {
		drawn := draw(spectest.RandomValue, seed)
		definitions, inv, _ := strings.Cut(drawn[1], " inv: let v = ")
		at := strings.LastIndex(definitions, "context ")
		ocl := definitions[:at] + pin(t, drawn[0], definitions[:at], definitions[at+len("context "):], strings.TrimSuffix(inv, " in true\n"), models)
		if seed%4 == 3 {
			drawn = draw(func(t *rapid.T) (string, string) { return spectest.Random(t, 6) }, seed)
			ocl = drawn[1]
		}
		specs[fmt.Sprint("seed", seed)] = spectest.Spec(t, drawn[0], ocl)
	}
	facets := open(t, "testdata/facets.ecore")
	inBothLanguages(t, func(_ *testing.T, w *workspace) {
		a := &agreement{workspace: w, want: map[string]bool{}, sources: map[string]string{}}
		for name, spec := range specs {
			a.add(name, spec, append(modelsOf(spec, models), model.New(spec.Meta)))
		}
		a.add("facets", facets, modelsOf(facets, 6*models))
		a.compare()
	})
}

func TestEveryOperationOfTheLibraryIsCompared(t *testing.T) {
	for _, name := range core.LibraryNames() {
		if name != "oclIsNew" && !strings.Contains(libraryExpressions, name+"(") && !strings.Contains(libraryExpressions, " "+name+" ") {
			t.Errorf("no expression uses %s", name)
		}
	}
}
