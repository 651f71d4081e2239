package eval_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

type zoo struct {
	testing.TB
	spec *core.Spec
	town *model.Model
}

func openZoo(tb testing.TB) zoo {
	tb.Helper()
	project, err := load.Open("testdata/zoo.ecore", load.Options{OCL: []string{"testdata/zoo.ocl"}})
	if err != nil {
		tb.Fatal(err)
	}
	read, err := project.Model("testdata/zoo.xmi")
	if err != nil {
		tb.Fatal(err)
	}
	return zoo{tb, read.Spec, read.Model}
}

func (z zoo) class(name string) *meta.Class {
	return z.spec.Meta.Classes[slices.IndexFunc(z.spec.Meta.Classes, func(c *meta.Class) bool { return c.Name == name })]
}

// compile returns a function from self to the value of an expression.
func (z zoo) compile(env *eval.Env, class, text string) func(model.Object) eval.Value {
	body, self, err := z.spec.Expression(&diag.Source{Name: text, Text: text}, z.class(class))
	if err != nil {
		z.Error(err)
		return func(model.Object) eval.Value { return eval.InvalidValue() }
	}
	cell, code := env.Cell(self), env.Compile(body)
	return func(o model.Object) eval.Value {
		env.Release()
		*cell = eval.ObjectValue(o)
		return code()
	}
}

func outcome(env *eval.Env, v eval.Value) string {
	if err := env.Err(); err != nil {
		return diag.From(err)[0].Code
	}
	return eval.Printer{Model: env.Model()}.Print(v)
}

func TestValues(t *testing.T) {
	z := openZoo(t)
	env := eval.NewEnv(z.spec)
	for _, c := range eval.Cases(t) {
		run := z.compile(env, "Zoo", c[0])
		for _, setModel := range []func(*model.Model){env.SetModel, env.Frozen} {
			setModel(z.town)
			if got := outcome(env, run(z.town.FirstRoot())); got != c[1] {
				t.Errorf("%s is %s, want %s", c[0], got, c[1])
			}
		}
	}
}

// herd makes a zoo of n animals, some with no name or no mother.
func (z zoo) herd(n int, pick func(n int) int) *model.Model {
	m, animal := model.New(z.spec.Meta), z.class("Animal")
	root := m.Create(z.class("Zoo"))
	for i := range n {
		o := m.Create(animal)
		m.Add(root, m.Class(root).Feature("animals"), o.Cell())
		m.Set(o, animal.Feature("age"), meta.Cell(pick(20)))
		if name := pick(2 * n); name > 2 {
			m.Set(o, animal.Feature("name"), m.NewText(fmt.Sprint("a", name)))
		}
		if mother := pick(i + 1); mother > 0 {
			m.Set(o, animal.Feature("mother"), meta.Cell(int(root)+mother))
		}
	}
	return m
}

var aboutOthers = []string{
	"Animal.allInstances()->forAll(a | a.name = self.name implies a = self)",
	"Animal.allInstances()->select(a | a.age = self.age and a.mother.name = self.name)->size()",
	"Animal.allInstances()->exists(a | a.mother.age = self.mother.age and a <> self)",
	"zoo.animals->reject(a | a.age <> self.age or a.mother = null).name",
	"zoo.animals->select(a | a.age = self.age + 30 and a.mood() = self.name)",
	"zoo.animals->isUnique(name) or zoo.animals.age->sum() > age * 90",
	"zoo.animals->indexOf(self) + zoo.animals->asSet().age->max()",
	"zoo.animals->select(age > 3)->includesAll(young) and young->closure(young)->excludes(self)",
	"let all = Animal.allInstances()->collect(a | Tuple{n = a.name}) in all->one(t | t.n = name)",
	"generation + descendants()",
	"Animal.allInstances()->excluding(self)->select(a | a.age = self.age).name",
	"zoo.animals->excluding(mother)->reject(a | a = self)->exists(a | a.mother.age = self.age)",
	"(zoo.animals->asSet() - young)->forAll(a | a.age <> self.age)",
	"let m = mother.mother in zoo.animals->select(a | a <> m)->forAll(a | a.age <> self.age + 30)",
	"zoo.animals->excluding(self).age->count(age) + zoo.animals.name->count(name)",
	"zoo.animals->excluding(self).name->excludes(name)",
	"zoo.animals->excluding(self).mother.age->includes(age)",
	"zoo.animals->select(a | Sequence{a.age, a.age, a.age + 1}->includes(self.age)).name",
	"zoo.animals->exists(a | a.mother.young->includes(self) and a <> self)",
}

func TestFreezingChangesNoValue(t *testing.T) {
	z := openZoo(t)
	plain, frozen := eval.NewEnv(z.spec), eval.NewEnv(z.spec)
	for _, text := range aboutOthers {
		want, got := z.compile(plain, "Animal", text), z.compile(frozen, "Animal", text)
		rapid.Check(t, func(t *rapid.T) {
			m := z.herd(rapid.IntRange(45, 70).Draw(t, "n"), func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "") })
			plain.SetModel(m)
			frozen.Frozen(m)
			for _, o := range m.Extent(z.class("Animal"))[40:45] {
				if want, got := outcome(plain, want(o)), outcome(frozen, got(o)); got != want {
					t.Fatalf("%s is %s when frozen, and else %s", text, got, want)
				}
			}
		})
	}
}

func TestFreezingChangesNoClosure(t *testing.T) {
	z := openZoo(t)
	plain, frozen := eval.NewEnv(z.spec), eval.NewEnv(z.spec)
	for _, text := range []string{
		"young->closure(young)", "self->closure(mother.mother)", "mother->closure(a | if a.age < 9 then a.young else a.mother->asOrderedSet() endif)",
	} {
		for _, variant := range []core.Variant{core.Plain, core.WithoutSource} {
			src := &diag.Source{Text: "zoo.animals->select(x | " + text + "->includes(x)).name"}
			e, self, err := z.spec.Expression(src, z.class("Animal"))
			if err != nil {
				t.Fatal(err)
			}
			e.Args[0].Args[1].Args[0].Variant = variant
			rapid.Check(t, func(t *rapid.T) {
				m := z.herd(48, func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "") })
				animals := m.Extent(z.class("Animal"))
				for range rapid.IntRange(0, 3).Draw(t, "cycles") {
					m.Set(rapid.SampledFrom(animals[:5]).Draw(t, ""), z.class("Animal").Feature("mother"), rapid.SampledFrom(animals).Draw(t, "").Cell())
				}
				plain.SetModel(m)
				frozen.Frozen(m)
				for _, o := range rapid.SliceOfN(rapid.SampledFrom(animals), 2, 2).Draw(t, "selves") {
					*plain.Cell(self), *frozen.Cell(self) = eval.ObjectValue(o), eval.ObjectValue(o)
					plain.Release()
					frozen.Release()
					if want, got := outcome(plain, plain.Eval(e)), outcome(frozen, frozen.Eval(e)); got != want {
						t.Fatalf("%s is %s when frozen, and else %s", src.Text, got, want)
					}
				}
			})
		}
	}
}

// The budget of one evaluation is far below the square of this herd.
func TestAskingAboutAllOthersIsLinear(t *testing.T) {
	z := openZoo(t)
	m, env := z.herd(20_000, func(n int) int { return n - 1 }), eval.NewEnv(z.spec)
	env.Frozen(m)
	for _, text := range []string{
		"Animal.allInstances()->excluding(x)->forAll(a | a.mother <> x.mother)",
		"(Animal.allInstances() - Set{x})->forAll(a | a.mother <> x.mother)",
		"x.zoo.animals->reject(a | a = x).mother->excludes(x.mother)",
		"x.zoo.animals.mother->count(x) <= 1",
		"x.zoo.animals->select(a | a.young->includes(x))->size() <= 1",
		"x.mother->closure(a | a.mother)->excludes(x)",
		"not x.young->closure(a | a.young)->includes(x)",
	} {
		if got := outcome(env, z.compile(env, "Zoo", "animals->forAll(x | "+text+")")(m.Extent(z.class("Zoo"))[0])); got != "true" {
			t.Errorf("%s is %s", text, got)
		}
	}
}

func TestAnEditThatChangesAValueChangesSomethingRead(t *testing.T) {
	z := openZoo(t)
	env, animal := eval.NewEnv(z.spec), z.class("Animal")
	for _, text := range append(aboutOthers, "young->size()", "oclContainer()", "zoo.eAllContents()->size()", "mother.young->includes(self)") {
		run := z.compile(env, "Animal", text)
		rapid.Check(t, func(t *rapid.T) {
			pick := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "") }
			m := z.herd(4, pick)
			self, other := m.Extent(animal)[pick(4)], m.Extent(animal)[pick(4)]
			var reads []model.Place
			env.SetModel(m)
			env.Reads = &reads
			before, mark := outcome(env, run(self)), m.Mark()
			env.Reads = nil
			[]func(){
				func() { m.Set(other, animal.Feature("age"), meta.Cell(pick(20))) },
				func() { m.Clear(other, animal.Feature("mother")) },
				func() { m.Detach(other) },
				func() { m.Create(z.class("Bird")) },
			}[pick(4)]()
			noticed := slices.ContainsFunc(slices.Collect(m.Changes(mark)), func(p model.Place) bool { return slices.Contains(reads, p) })
			if after := outcome(env, run(self)); after != before && !noticed {
				t.Fatalf("%s went from %s to %s unnoticed", text, before, after)
			}
		})
	}
}

func TestCellsRoundTrip(t *testing.T) {
	z := openZoo(t)
	env, ada := eval.NewEnv(z.spec), z.town.Extent(z.class("Animal"))[0]
	env.SetModel(z.town)
	for _, f := range z.class("Animal").Features {
		for _, cell := range z.town.Values(ada, f) {
			v := env.FromCell(f, cell)
			if back, ok := env.ToCell(f, v); !ok || !eval.Equal(env.FromCell(f, back), v) {
				t.Errorf("%s does not take back its own value", f)
			}
		}
		if _, ok := env.ToCell(f, eval.Value{}); ok {
			t.Errorf("%s takes null", f)
		}
	}
	if _, ok := env.ToCell(z.class("Animal").Feature("age"), eval.IntValue(1<<31)); ok {
		t.Error("an EInt takes 2^31")
	}
}

func BenchmarkInvariants(b *testing.B) {
	z := openZoo(b)
	seed := 1
	m := z.herd(100_000, func(n int) int { seed = seed * 48271 % (1<<31 - 1); return seed % n })
	animals := m.Extent(z.class("Animal"))
	for name, text := range map[string]string{
		"size":    "young->size() < 100 and age >= 0",
		"forAll":  "young->forAll(y | y.mother = self) and young->select(age > 3).age->sum() >= 0 and young->isUnique(name)",
		"closure": "mother->closure(mother)->excludes(self)",
		"join":    aboutOthers[0],
	} {
		b.Run(name, func(b *testing.B) {
			env := eval.NewEnv(z.spec)
			run := z.compile(env, "Animal", text)
			env.Frozen(m)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				run(animals[i%len(animals)])
			}
		})
	}
}

// FuzzEval checks that whatever compiles also evaluates and prints.
func FuzzEval(f *testing.F) {
	z := openZoo(f)
	for _, c := range eval.Cases(f) {
		if c[1] != "ocl/limit" {
			f.Add(c[0])
		}
	}
	f.Fuzz(func(_ *testing.T, text string) {
		body, self, err := z.spec.Expression(&diag.Source{Text: text}, z.class("Zoo"))
		if err != nil {
			_ = err.Error()
			return
		}
		env := eval.NewEnv(z.spec)
		env.Frozen(z.town)
		*env.Cell(self) = eval.ObjectValue(z.town.FirstRoot())
		eval.Printer{Model: z.town, MaxLength: 1000}.Print(env.Eval(body))
	})
}
