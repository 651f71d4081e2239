// Package emftest lets tests ask the real Eclipse Modeling Framework about files. It judges
// structure only: OCL and derived features are not checked.
//
// It needs a JDK and Debian's libeclipse-emf-ecore-xmi-java. Without them tests skip, unless
// MODELSMITH_REQUIRE_TOOLS is set, when they fail.
package emftest

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/tooltest"
)

//go:embed Judge.java
var program []byte

// A Job is a metamodel, its models, or both.
type Job struct {
	// Metamodel is an .ecore file. If it is empty, each model must lead to its metamodel through
	// xsi:schemaLocation, as when Eclipse opens it.
	Metamodel string
	// Models is a model, or a folder with at least one .xmi file.
	Models string
}

// A Verdict is what EMF makes of one file. It is valid if it has no problems.
type Verdict struct {
	File     string
	Objects  int
	Problems []string
}

// A Result holds the verdicts of one job.
type Result struct {
	Metamodel Verdict
	Models    []Verdict // by name
}

// Accept is Judge, but fails the test for each file that EMF rejects.
func Accept(tb testing.TB, jobs ...Job) []Result {
	tb.Helper()
	results := Judge(tb, jobs...)
	for _, result := range results {
		for _, v := range append([]Verdict{result.Metamodel}, result.Models...) {
			if len(v.Problems) > 0 {
				tb.Errorf("EMF rejects %s:\n%s", v.File, strings.Join(v.Problems, "\n"))
			}
		}
	}
	return results
}

// Judge returns a result for each job. A call costs a second or two, however many jobs it has.
func Judge(tb testing.TB, jobs ...Job) []Result {
	tb.Helper()
	classPath := findEMF(tb)
	results := make([]Result, len(jobs))
	var script strings.Builder
	var asked []*Verdict
	ask := func(kind string, v *Verdict, file string) {
		absolute, err := filepath.Abs(file)
		check(tb, err)
		fmt.Fprintln(&script, kind, absolute)
		v.File, asked = file, append(asked, v)
	}
	for i, job := range jobs {
		script.WriteString("job\n")
		if job.Metamodel != "" {
			ask("metamodel", &results[i].Metamodel, job.Metamodel)
		}
		files := modelFiles(tb, job.Models)
		results[i].Models = make([]Verdict, len(files))
		for j, file := range files {
			ask("model", &results[i].Models[j], file)
		}
	}
	lines := strings.FieldsFunc(runJudge(tb, classPath, script.String()), func(r rune) bool { return r == '\n' })
	if len(lines) != len(asked) {
		tb.Fatalf("EMF gave %d verdicts on %d files: %q", len(lines), len(asked), lines)
	}
	for i, line := range lines {
		fields := strings.Split(line, "\t")
		objects, err := strconv.Atoi(fields[0])
		check(tb, err)
		asked[i].Objects, asked[i].Problems = objects, fields[1:]
	}
	return results
}

func findEMF(tb testing.TB) (classPath string) {
	tb.Helper()
	_, err := exec.LookPath("javac")
	var jars []string
	for _, part := range []string{"common", "ecore", "ecore-xmi"} {
		jar := "/usr/share/java/eclipse-emf-" + part + ".jar"
		if jars = append(jars, jar); err == nil {
			_, err = os.Stat(jar)
		}
	}
	if err != nil {
		tooltest.Missing(tb, "a JDK and Debian's libeclipse-emf-ecore-xmi-java", err)
	}
	return strings.Join(jars, string(filepath.ListSeparator))
}

func modelFiles(tb testing.TB, path string) (files []string) {
	tb.Helper()
	if path == "" {
		return nil
	}
	info, err := os.Stat(path)
	check(tb, err)
	if !info.IsDir() {
		return []string{path}
	}
	entries, err := os.ReadDir(path)
	check(tb, err)
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".xmi" {
			files = append(files, filepath.Join(path, e.Name()))
		}
	}
	if len(files) == 0 {
		tb.Fatalf("%s holds no .xmi file", path)
	}
	return files
}

func runJudge(tb testing.TB, classPath, script string) string {
	tb.Helper()
	source := filepath.Join(tb.TempDir(), "Judge.java")
	check(tb, os.WriteFile(source, program, 0o600))
	cmd := exec.CommandContext(tb.Context(), "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, source)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8") // or Java cannot name a file with an accent
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), tb.Output()
	out, err := cmd.Output()
	check(tb, err)
	return string(out)
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
