package atl_test

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func parse(file string) (*syntax.Unit, error) {
	return syntax.Parse(&diag.Source{Name: file, Text: must(load.ReadText(file))})
}

func filesUnder(dir string, extensions ...string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)) {
			files = append(files, path)
		}
		return nil
	})
	return files
}

// A project is a folder of modules, metamodels and models. Its launch files are mostly out of
// date, so what belongs together is told from the files themselves.
type project struct {
	dir        string
	metamodels map[string]*load.Project
	samples    map[string][]string // by metamodel
}

// openProject borrows KM3, which Eclipse had built in, from the first project of the zoo that has it.
func openProject(dir string) *project {
	p := &project{dir: dir, metamodels: map[string]*load.Project{}, samples: map[string][]string{}}
	files, all := append(filesUnder(dir, ".ecore", ".xmi"), meta.EcoreURI), filesUnder(filepath.Dir(dir), ".ecore")
	if i := slices.IndexFunc(all, func(file string) bool { return filepath.Base(file) == "KM3.ecore" }); i >= 0 {
		files = append(files, all[i])
	}
	for _, file := range files {
		if loaded, err := load.Open(file, load.Options{NoOCL: true}); err == nil {
			p.metamodels[file] = loaded
		}
	}
	return p
}

func shared(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// metamodel returns the one that has most of the classes that a module names, or "" if none has half.
func (p *project) metamodel(unit *syntax.Unit, name string) (best string) {
	mentions := regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`"?\s*!\s*"?(?:\w+::)*(\w+)`).FindAllStringSubmatch(unit.Source.Text, -1)
	most := 0
	for _, file := range slices.Sorted(maps.Keys(p.metamodels)) {
		known := 0
		for _, mention := range mentions {
			if slices.ContainsFunc(p.metamodels[file].Spec.Meta.Classes, func(c *meta.Class) bool {
				return c.Name == mention[1] && (c.Package.Origin != meta.Builtin || file == meta.EcoreURI)
			}) {
				known++
			}
		}
		score := 10000*known + shared(file, unit.Source.Name)
		if strings.EqualFold(filepath.Base(file), name+".ecore") {
			score += 1000
		}
		if 2*known >= len(mentions) && score > most {
			best, most = file, score
		}
	}
	return best
}

// samplesOf returns the models of a metamodel that can be read whole: empty ones only if there is no other.
func (p *project) samplesOf(metamodel string) []string {
	if known, ok := p.samples[metamodel]; ok {
		return known
	}
	var full, empty []string
	for _, file := range filesUnder(p.dir, ".xmi", ".ecore", ".uml", ".model") {
		switch m, err := p.metamodels[metamodel].Model(file); {
		case err != nil || m.Faults != nil:
		case m.Model.Size() == 0:
			empty = append(empty, file)
		case metamodel == meta.EcoreURI, m.Spec == p.metamodels[metamodel].Spec && m.Model.Class(1).Package.Origin == meta.Main:
			full = append(full, file)
		}
	}
	if p.samples[metamodel] = full; full == nil {
		p.samples[metamodel] = empty
	}
	return p.samples[metamodel]
}

// options finds the metamodels and the libraries of a module, or says what it lacks.
func (p *project) options(unit *syntax.Unit) (opts modelsmith.TransformationOptions, lack string) {
	opts = modelsmith.TransformationOptions{Metamodels: map[string]string{}, Libraries: map[string]string{}, NoOCL: true}
	for _, m := range slices.Concat(unit.Inputs, unit.Outputs) {
		if opts.Metamodels[m.Metamodel.Text] = p.metamodel(unit, m.Metamodel.Text); opts.Metamodels[m.Metamodel.Text] == "" {
			return opts, "no Ecore metamodel"
		}
	}
	for units := []*syntax.Unit{unit}; len(units) > 0; units = units[1:] {
		if strings.Contains(units[0].Source.Text, "writeTo") {
			return opts, "writes files"
		}
		for _, name := range units[0].Uses {
			for _, file := range filesUnder(p.dir, ".atl") {
				library, err := parse(file)
				if err == nil && library.Kind == syntax.Library && opts.Libraries[name.Text] == "" && strings.EqualFold(library.Name.Text, name.Text) {
					opts.Libraries[name.Text], units = file, append(units, library)
				}
			}
		}
	}
	return opts, ""
}

// jobs returns those of a module on a few inputs from a source, or says why there are none.
func (p *project) jobs(file string, source func(p *project, metamodel string) []string) (jobs []*job, lack string) {
	const mostInputs = 3
	unit, err := parse(file)
	switch {
	case err != nil:
		return []*job{{label: file, module: file}}, ""
	case unit.Kind != syntax.Module:
		return nil, "library or query"
	case unit.Refining.Source != nil:
		return nil, "refining mode"
	}
	opts, lack := p.options(unit)
	if lack != "" {
		return nil, lack
	}
	for n := range mostInputs {
		j := &job{module: file, opts: opts}
		for i, in := range unit.Inputs {
			models := slices.Clone(source(p, opts.Metamodels[in.Metamodel.Text]))
			if n >= len(models) && (i == 0 || len(models) == 0) {
				return jobs, "no input"
			}
			slices.SortStableFunc(models, func(a, b string) int { return shared(b, file) - shared(a, file) })
			j.inputs = append(j.inputs, models[(n+i)%len(models)])
		}
		j.label, jobs = file+" on "+strings.Join(j.inputs, ", "), append(jobs, j)
	}
	return jobs, ""
}

// compareZoo runs each distinct module in the folders of MODELSMITH_ATL_ZOO, and counts it by its
// worst outcome. Only what Eclipse can compile and read, and we do not refuse by name, must agree.
func compareZoo(t *testing.T, source func(p *project, metamodel string) []string) {
	t.Helper()
	needs(t, "MODELSMITH_ATL_CLASSPATH")
	zoo := needs(t, "MODELSMITH_ATL_ZOO")
	var all []*job
	seen, outcomes := map[string]bool{}, map[string]string{}
	for _, folder := range must(os.ReadDir(zoo)) {
		p := openProject(filepath.Join(zoo, folder.Name()))
		for _, file := range filesUnder(p.dir, ".atl") {
			text := strings.Join(strings.Fields(must(load.ReadText(file))), " ")
			if seen[text] {
				continue
			}
			jobs, lack := p.jobs(file, source)
			if all, seen[text] = append(all, jobs...), jobs != nil; jobs == nil {
				outcomes[text] = "not tried: " + lack
				t.Logf("%s: %s", file, lack)
			} else {
				delete(outcomes, text)
			}
		}
	}
	compare(t, all)
	recheck(t, all)
	for _, j := range all {
		outcome := j.outcome()
		if outcome == "6 DISAGREE" {
			t.Error(j)
		} else if outcome[0] != '3' {
			t.Log(j)
		}
		outcomes[j.module] = max(outcomes[j.module], outcome)
	}
	counts := map[string]int{}
	for _, outcome := range outcomes {
		counts[outcome]++
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d modules: %s", counts[outcome], strings.TrimLeft(outcome, "0123456 "))
	}
}

// recheck asks another JVM about outputs in another order. The place of the undefined value in a
// set follows its address, which is the same throughout one JVM.
func recheck(t *testing.T, all []*job) {
	t.Helper()
	for _, j := range all {
		if again := *j; j.theirs == "reordered" {
			if compare(t, []*job{&again}); again.reason != j.reason {
				j.theirs = "unstable"
			}
		}
	}
}

// outcome starts with a rank, by which it outweighs those of the module's other inputs.
func (j *job) outcome() string {
	switch {
	case j.theirs == "unreadable":
		return "0 Eclipse cannot read the files"
	case j.ours == "same" && j.theirs == "same" && j.objects > 0:
		return "3 the same output"
	case j.ours == j.theirs:
		return "1 both " + cmp.Or(map[string]string{"same": "create nothing"}[j.ours], j.ours)
	case j.excuse() != "":
		return "4 " + j.excuse()
	case j.ours == "undecided" || strings.Contains(j.ourWhy, "not supported"):
		return "5 refused as unsupported"
	case strings.Contains(j.ourWhy, "is missing; put") || strings.Contains(j.ourWhy, "holds objects of"):
		return "5 refused for a missing library or a mistyped input"
	}
	return "6 DISAGREE"
}

func TestEclipseAgreesOnZooSamples(t *testing.T) { compareZoo(t, (*project).samplesOf) }

func TestEclipseAgreesOnZooWithGeneratedModels(t *testing.T) {
	made := map[string][]string{}
	compareZoo(t, func(_ *project, metamodel string) []string {
		if _, known := made[metamodel]; !known && metamodel != meta.EcoreURI {
			made[metamodel] = generated(t, must(modelsmith.Load(metamodel, modelsmith.LoadOptions{NoOCL: true})), modelsmith.GenerateOptions{
				Models: 3, Seed: 1, Bounds: modelsmith.Bounds{Size: &modelsmith.Range{Min: 3, Max: 30}, Timeout: time.Second},
			})
		}
		return made[metamodel]
	})
}
