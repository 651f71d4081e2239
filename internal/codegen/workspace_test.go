package codegen

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/output"
	"github.com/modelsmith-dev/modelsmith/internal/tooltest"
)

// A workspace holds many projects of one language, which share one copy of the support library, so that
// one run of the compiler serves them all.
type workspace struct {
	t        *testing.T
	language Language
	dir      string
	names    []string
}

func inBothLanguages(t *testing.T, test func(*testing.T, *workspace)) {
	for _, language := range []Language{Java, Go} {
		t.Run(string(language), func(t *testing.T) {
			t.Parallel()
			w := &workspace{t: t, language: language, dir: t.TempDir()}
			if kept := os.Getenv("MODELSMITH_KEEP"); kept != "" {
				w.dir = filepath.Join(kept, t.Name())
			}
			test(t, w)
		})
	}
}

// packageOf returns the package under which a project must be generated.
func (w *workspace) packageOf(name string) string {
	if w.language == Go {
		return "example.com/all/" + name
	}
	return "all." + name
}

func (w *workspace) write(path, text string) {
	w.t.Helper()
	path = filepath.Join(w.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		w.t.Fatal(err)
	}
}

func (w *workspace) add(name string, files []output.Source) {
	own, shared := w.packageOf(name), w.packageOf("shared")
	sharing := strings.NewReplacer(own+".ocl", shared+".ocl", own+"/ocl", shared+"/ocl")
	for _, file := range files {
		switch isSupport := strings.Contains("/"+file.Path, "/ocl/"); {
		case file.IsStarter, isSupport && len(w.names) > 0:
		case isSupport:
			w.write("shared/"+file.Path, sharing.Replace(file.Text))
		default:
			w.write(name+"/"+file.Path, sharing.Replace(file.Text))
		}
	}
	w.write(name+"/README", "") // a project may have no class
	w.names = append(w.names, name)
}

func (w *workspace) run(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(w.t.Context(), tooltest.Program(w.t, program), args...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// golang runs the go command, which must succeed.
func (w *workspace) golang(args ...string) string {
	w.t.Helper()
	w.write("go.mod", "module example.com/all\n\ngo "+goVersion+"\n")
	out, err := w.run("go", args...)
	if err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
	return out
}

// java compiles all projects, at once or one by one, and then takes more steps of testdata/Driver.java.
func (w *workspace) java(oneByOne bool, steps ...string) string {
	w.t.Helper()
	var jars []string
	for name := range strings.FieldsSeq(`junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-engine junit-platform-launcher
		junit-platform-suite-api junit-platform-suite-commons junit-platform-suite-engine opentest4j apiguardian-api`) {
		jars = append(jars, "/usr/share/java/"+name+".jar")
		if _, err := os.Stat(jars[len(jars)-1]); err != nil {
			tooltest.Missing(w.t, "Debian's junit5", err)
		}
	}
	tooltest.Program(w.t, "javac")
	driver, _ := filepath.Abs("testdata/Driver.java")
	args := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", strings.Join(jars, ":"), driver, "classes", "compile=."}
	if oneByOne {
		args[len(args)-1] = "compile=shared"
		for _, name := range w.names {
			args = append(args, "compile="+name)
		}
	}
	out, err := w.run("java", append(args, steps...)...)
	if err != nil || !oneByOne && strings.Contains(out, "BROKEN") {
		w.t.Fatalf("%v\n%s", err, out)
	}
	return out
}

// check compiles all projects with no warning, and runs their tests.
func (w *workspace) check() string {
	w.t.Helper()
	if w.language == Go {
		w.golang("vet", "./...")
		return w.golang("test", "-vet=off", "-v", "./...")
	}
	var steps []string
	for _, name := range w.names {
		tests, _ := filepath.Glob(filepath.Join(w.dir, name, "src/test/java/all", name, "*.java"))
		for _, file := range tests {
			if class := strings.TrimSuffix(filepath.Base(file), ".java"); !strings.HasSuffix(class, "Test") {
				steps = append(steps, "test=all."+name+"."+class)
			}
		}
	}
	out := w.java(false, steps...)
	if strings.Contains(out, "FAILED") {
		w.t.Fatal(out)
	}
	return out
}
