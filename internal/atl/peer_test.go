package atl_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith"
)

// These tests compare with Eclipse ATL. They need a JDK, and MODELSMITH_ATL_CLASSPATH to lead to
// its jars and EMF's. MODELSMITH_ATL_CACHE may name a folder in which its compiled modules stay.

// A job is a module on its inputs, with what we made of it.
type job struct {
	label, module string
	opts          modelsmith.TransformationOptions
	inputs        []string

	fields         []string // for Peer.java
	ours, theirs   string   // a verdict
	ourWhy, reason string
	objects        int // in our outputs
}

func needs(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("set %s to compare with Eclipse ATL", variable)
	}
	return os.Getenv(variable)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeModel(m *modelsmith.Model, file string) string {
	var text bytes.Buffer
	must(0, m.WriteXMI(&text, modelsmith.WriteOptions{}))
	return writeFile(file, text.String())
}

func writeFile(file, text string) string { return must(file, os.WriteFile(file, []byte(text), 0o600)) }

// generated writes valid models of a metamodel, and returns their files.
func generated(t *testing.T, spec *modelsmith.Spec, opts modelsmith.GenerateOptions) (files []string) {
	t.Helper()
	dir := t.TempDir()
	for m, err := range spec.Generate(t.Context(), opts) {
		if err != nil {
			break
		}
		files = append(files, writeModel(m, filepath.Join(dir, fmt.Sprint(len(files), ".xmi"))))
	}
	return files
}

// run runs a job here, and writes its outputs to files that start with a prefix.
func (j *job) run(t *testing.T, prefix string) {
	t.Helper()
	j.fields = []string{j.module}
	for _, what := range []string{"lib", "mm"} {
		files := map[string]map[string]string{"lib": j.opts.Libraries, "mm": j.opts.Metamodels}[what]
		for _, name := range slices.Sorted(maps.Keys(files)) {
			j.fields = append(j.fields, what, name, files[name])
		}
	}
	loaded, err := modelsmith.LoadTransformation(j.module, j.opts)
	if err != nil {
		j.ours, j.ourWhy = "rejected", err.Error()
		return
	}
	var models []*modelsmith.Model
	for i, p := range loaded.Inputs() {
		m, unread := p.Spec.ReadModel(j.inputs[i])
		j.fields, models, err = append(j.fields, "in", p.Name, p.Metamodel, j.inputs[i]), append(models, m), cmp.Or(err, unread)
	}
	for _, p := range loaded.Outputs() {
		j.fields = append(j.fields, "out", p.Name, p.Metamodel, prefix+p.Name+".xmi")
	}
	var result *modelsmith.RunResult
	if err == nil {
		result, err = loaded.Run(t.Context(), modelsmith.RunOptions{}, models...)
	}
	switch {
	case err != nil:
		j.ours, j.ourWhy = "unreadable", err.Error()
	case result.Crash != nil && result.Crash.Undecided:
		j.ours, j.ourWhy = "undecided", result.Crash.String()
	case result.Crash != nil:
		j.ours, j.ourWhy = "crashed", result.Crash.String()
	default:
		j.ours = "same"
		for i, m := range result.Outputs {
			j.objects += m.Size()
			writeModel(m, prefix+loaded.Outputs()[i].Name+".xmi")
		}
	}
}

// compare runs all jobs here and on Eclipse ATL.
func compare(t *testing.T, jobs []*job) {
	t.Helper()
	dir := t.TempDir()
	var script strings.Builder
	for i, j := range jobs {
		j.run(t, filepath.Join(dir, fmt.Sprint(i, "-")))
		script.WriteString(strings.Join(j.fields, "\t") + "\n")
	}
	cmd := exec.CommandContext(t.Context(), "java", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8",
		"-cp", needs(t, "MODELSMITH_ATL_CLASSPATH"), must(filepath.Abs("testdata/Peer.java")), cmp.Or(os.Getenv("MODELSMITH_ATL_CACHE"), dir))
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, append(os.Environ(), "LC_ALL=C.UTF-8"), strings.NewReader(script.String()), t.Output()
	answers := strings.Split(strings.TrimSuffix(string(must(cmd.Output())), "\n"), "\n")
	if len(answers) != len(jobs) {
		t.Fatalf("got %d answers to %d jobs", len(answers), len(jobs))
	}
	for i, j := range jobs {
		j.theirs, j.reason, _ = strings.Cut(answers[i], "\t")
	}
}

func (j *job) String() string {
	return fmt.Sprintf("%s\n\there: %s %.300s\n\tEclipse: %s %.400s", j.label, j.ours, j.ourWhy, j.theirs, j.reason)
}

// excuse says why Eclipse has no output to compare with, if it has none.
func (j *job) excuse() string {
	switch {
	case j.ours == "same" && j.theirs == "unstable":
		return "Eclipse's output varies from run to run"
	case j.ours == "crashed" && j.theirs == "corrupt":
		return "Eclipse's output is corrupt, and we crash at the binding"
	}
	return ""
}

func demandAgreement(t *testing.T, jobs []*job) {
	t.Helper()
	compare(t, jobs)
	counts := map[string]int{}
	for _, j := range jobs {
		if counts[j.theirs]++; j.ours != j.theirs && j.excuse() == "" {
			t.Error(j)
		}
	}
	t.Logf("%d runs: %v", len(jobs), counts)
}

// TestEclipseAgreesOnCases takes each folder in MODELSMITH_ATL_CASES that has an original.atl, a
// source.ecore and a target.ecore. Half of its models keep the preconditions in a file of the
// folder's name in cmd/bench/preconditions, if there is one.
func TestEclipseAgreesOnCases(t *testing.T) {
	needs(t, "MODELSMITH_ATL_CLASSPATH")
	for _, module := range must(filepath.Glob(filepath.Join(needs(t, "MODELSMITH_ATL_CASES"), "*", "original.atl"))) {
		t.Run(filepath.Base(filepath.Dir(module)), func(t *testing.T) {
			var jobs []*job
			for _, file := range caseModels(t, module, 20) {
				jobs = append(jobs, &job{label: file, module: module, opts: caseOptions(module), inputs: []string{file}})
			}
			demandAgreement(t, jobs)
		})
	}
}

// TestEclipseAgreesOnMutants takes the modules under the folder mutants of each case.
func TestEclipseAgreesOnMutants(t *testing.T) {
	needs(t, "MODELSMITH_ATL_CLASSPATH")
	for _, module := range must(filepath.Glob(filepath.Join(needs(t, "MODELSMITH_ATL_CASES"), "*", "original.atl"))) {
		t.Run(filepath.Base(filepath.Dir(module)), func(t *testing.T) {
			var jobs []*job
			models := caseModels(t, module, 1)
			for _, mutant := range filesUnder(filepath.Join(filepath.Dir(module), "mutants"), ".atl") {
				for _, file := range models[len(models)-3 : len(models)-1] {
					jobs = append(jobs, &job{label: mutant + " on " + file, module: mutant, opts: caseOptions(module), inputs: []string{file}})
				}
			}
			if jobs == nil {
				t.Skip("it has no mutants")
			}
			demandAgreement(t, jobs)
		})
	}
}

func caseOptions(module string) modelsmith.TransformationOptions {
	unit, dir := must(parse(module)), filepath.Dir(module)
	return modelsmith.TransformationOptions{Metamodels: map[string]string{
		unit.Inputs[0].Metamodel.Text:  filepath.Join(dir, "source.ecore"),
		unit.Outputs[0].Metamodel.Text: filepath.Join(dir, "target.ecore"),
	}}
}

func caseModels(t *testing.T, module string, perSize int) (files []string) {
	t.Helper()
	dir := filepath.Dir(module)
	variants := []modelsmith.LoadOptions{{}}
	if ocl := "../../cmd/bench/preconditions/" + filepath.Base(dir) + ".ocl"; must(filepath.Glob(ocl)) != nil {
		variants = append(variants, modelsmith.LoadOptions{OCL: []string{ocl}})
	}
	for _, opts := range variants {
		spec := must(modelsmith.Load(filepath.Join(dir, "source.ecore"), opts))
		for _, size := range []int{6, 10, 25, 60, 300} {
			files = append(files, generated(t, spec, modelsmith.GenerateOptions{
				Models: perSize, Seed: 1, Bounds: modelsmith.Bounds{Size: &modelsmith.Range{Min: size, Max: size + size/2}},
			})...)
		}
	}
	return files
}
