package codegen

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/cases"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/output"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

var randomContracts = flag.Int("contracts", 3, "how many random contracts to export with their tests")

// A subject is a Spec with its cases, which both languages share.
type subject struct {
	contracts *contract.Contracts
	cases     []*cases.Case
}

func subjectOf(tb testing.TB, spec *core.Spec) subject {
	tb.Helper()
	contracts := contract.Read(spec)
	return subject{contracts, cases.Choose(tb.Context(), contracts).Cases}
}

func open(tb testing.TB, metamodel string, ocl ...string) *core.Spec {
	tb.Helper()
	project, err := load.Open(metamodel, load.Options{OCL: ocl})
	if err != nil {
		tb.Fatal(err)
	}
	return project.Spec
}

func (s subject) files(tb testing.TB, language Language, name string) []output.Source {
	tb.Helper()
	project, err := Generate(s.contracts, language, name)
	if err == nil {
		err = project.AddTests(s.cases)
	}
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	return project.Files
}

const university = "../../examples/university/university.uml"

const shopMetamodel = `
abstract Named { name:String[1,1] }
abstract Item { weight:Int[1,1] box:Box }
Book < Named Item { }
Box { limit:Int[1,1] load:Int[1,1] *items:Item[0,*]#box *spares:Item[0,*] *inner:Box[0,*] }
Box::pack(item:Item[1,1])
Box::swap(other:Box[1,1])
Box::grow(by:Int[1,1])
Auditor { watched:Item[1,1] badge:String! mood:Colour }
Auditor::audit():Bool[1,1]
Box::shrink()
Box::restock(fresh:Bool[1,1])
Box::heavier(than:Int[1,1]):Item[0,*]
`

const shopOCL = `
context Named inv distinct: Named.allInstances()->isUnique(name)
context Box::load : Integer derive: items.weight->sum()
context Box inv light('it weighs ' + load.toString()): load <= limit
context Auditor inv audited: audit() and watched.weight >= 0
context Box::pack(item : Item) pre: item.box = null body: items->including(item)
context Box::swap(other : Box) pre: other <> self post: limit = other.limit@pre and other.limit = limit@pre
context Box::grow(by : Integer) pre: by > 0 and by < 100 and limit < 100 post: limit > limit@pre
context Box::shrink() pre: limit > 5 post: limit < limit@pre
context Box::restock(fresh : Boolean) post: items->forAll(i | i.weight = i.weight@pre)
context Box::heavier(than : Integer) : OrderedSet(Item) body: items->select(weight > than)
`

// shop returns a project in which a developer has written all bodies but one, some of them wrong at times, and tests of their own.
func shop(w *workspace, s subject) []output.Source {
	own := map[Language]map[string]string{
		Java: {
			"Box.grow": "setLimit(getLimit() + by % 77);", "Auditor.audit": "return ++audits > 0;", "Auditor members": "static int audits;",
			"Box.restock": `getSpares().stream().toList().forEach(this::addItem); if (fresh && getLimit() == 10) addItem(Book.create(model(), "New", 0));`,
		},
		Go: {
			"Box.Grow": "return b.SetLimit(b.Limit() + by%77)", "Auditor.Audit": "audits++\nreturn true, nil", "Auditor members": "var audits int",
			"Box.Restock": `if fresh && b.Limit() == 10 { return b.AddItem(ocl.Must(NewBook(ocl.ModelOf(b), "New", 0))) }; return nil`,
		},
	}[w.language]
	files := s.files(w.t, w.language, w.packageOf("shop"))
	for name, code := range own {
		region := regexp.MustCompile(`(?s)(// BEGIN own code: ` + name + `\n).*?(\s*// END)`)
		for i := range files {
			files[i].Text = region.ReplaceAllString(files[i].Text, "${1}"+code+"\n$2")
		}
	}
	from, to := "testdata/ShopBehaviour.java", "src/test/java/all/shop/ShopBehaviour.java"
	if w.language == Go {
		from, to = "testdata/shop_behaviour.go.txt", "behaviour_test.go"
	}
	behaviour, err := os.ReadFile(from)
	if err != nil {
		w.t.Fatal(err)
	}
	return append(files, output.Source{Path: to, Text: string(behaviour)})
}

func TestProjectsCompileAndPass(t *testing.T) {
	t.Parallel()
	subjects := map[string]subject{"names": subjectOf(t, open(t, "testdata/names.ecore", "testdata/names.ocl"))}
	subjects["facets"] = subjectOf(t, open(t, "testdata/facets.ecore", "testdata/facets.ocl"))
	for seed := *firstSeed; seed < *firstSeed+*randomContracts; seed++ {
		texts := draw(spectest.RandomContract, seed)
		subjects[fmt.Sprint("seed", seed)] = subjectOf(t, spectest.Spec(t, texts[0], texts[1]))
	}
	stock := subjectOf(t, spectest.Spec(t, shopMetamodel, shopOCL))
	inBothLanguages(t, func(t *testing.T, w *workspace) {
		for name, s := range subjects {
			w.add(name, s.files(t, w.language, w.packageOf(name)))
		}
		w.add("shop", shop(w, stock))
		out := w.check()
		for _, skipped := range []string{
			`ShopSuite: \d+ passed, [1-9] skipped|--- SKIP: TestBoxShrinkSucceeds`,
			`FacetsSuite: \d+ passed, 1 skipped|--- SKIP: TestShelfLabelSucceeds`, // it has no contract either
		} {
			if !regexp.MustCompile(skipped).MatchString(out) {
				t.Errorf("an operation with no body is not reported as skipped, as in %s:\n%s", skipped, out)
			}
		}
	})
}

func draw(random func(*rapid.T) (metamodel, ocl string), seed int) [2]string {
	return rapid.Custom(func(t *rapid.T) [2]string {
		metamodel, ocl := random(t)
		return [2]string{metamodel, ocl}
	}).Example(seed)
}

// TestRemovingAnyGuardFailsATest puts each guard of the university behind a switch, so that one build
// serves all the mutants. With no guard removed, all tests must pass.
func TestRemovingAnyGuardFailsATest(t *testing.T) {
	t.Parallel()
	s := subjectOf(t, open(t, university))
	guard := regexp.MustCompile(`(?mi)^\s*(?:ocl\.AddInvariant|invariant|\w+\.\w+\.multiplicity|contract\.(?:multiplicity|requires|ensures))\((?:.*,\n)*.*\n`)
	inBothLanguages(t, func(t *testing.T, w *workspace) {
		guards, files := []string{"nothing"}, s.files(t, w.language, w.packageOf("university"))
		for i, file := range files {
			if strings.Contains(file.Path, "ocl/") {
				continue
			}
			files[i].Text = guard.ReplaceAllStringFunc(file.Text, func(statement string) string {
				guards = append(guards, strings.TrimSpace(statement))
				if w.language == Java {
					return fmt.Sprintf("if (Integer.getInteger(\"removed\") != %d) {\n%s}\n", len(guards)-1, statement)
				}
				return fmt.Sprintf("if *removed != %d {\n%s}\n", len(guards)-1, statement)
			})
		}
		w.add("university", files)
		want := len(s.contracts.Invariants) + len(s.contracts.Multiplicities)
		for _, op := range s.contracts.Operations {
			want += len(op.Required) + len(op.Pre) + len(op.Post)
		}
		if t.Logf("%d guards", len(guards)-1); len(guards)-1 != want {
			t.Fatalf("the code has %d guards, want %d", len(guards)-1, want)
		}
		for i, passed := range w.mutants(len(guards)) {
			if passed != (i == 0) {
				t.Errorf("with %s removed, that all tests pass is %v", guards[i], passed)
			}
		}
	})
}

func (w *workspace) mutants(count int) (passed []bool) {
	if w.language == Java {
		var steps []string
		for i := range count {
			steps = append(steps, fmt.Sprint("removed=", i), "test=all.university.UniversitySuite")
		}
		for _, summary := range regexp.MustCompile(`(?m)^RAN .*`).FindAllString(w.java(false, steps...), -1) {
			passed = append(passed, strings.HasSuffix(summary, " 0 skipped, 0 failed") && !strings.Contains(summary, ": 0 passed"))
		}
		if len(passed) != count {
			w.t.Fatalf("%d suites ran, want %d", len(passed), count)
		}
		return passed
	}
	w.write("university/removed.go", "package university\n\nimport \"flag\"\n\nvar removed = flag.Int(\"removed\", 0, \"\")\n")
	w.golang("vet", "./university")
	w.golang("test", "-vet=off", "-c", "-o", "mutants.exe", "./university")
	for i := range count {
		out, err := w.run(w.dir+"/mutants.exe", "-test.failfast", fmt.Sprint("-removed=", i))
		passed = append(passed, err == nil || !strings.Contains(out, "--- FAIL"))
		if i == 0 && err != nil {
			w.t.Fatalf("%v\n%s", err, out)
		}
	}
	return passed
}

// BenchmarkUniversity times all but the writing of the files.
func BenchmarkUniversity(b *testing.B) {
	for _, language := range []Language{Java, Go} {
		b.Run(string(language), func(b *testing.B) {
			for b.Loop() {
				subjectOf(b, open(b, university)).files(b, language, "")
			}
		})
	}
}
