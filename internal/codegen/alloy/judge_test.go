package alloy_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/tooltest"
)

// An answer is what real Alloy makes of a module.
type answer struct {
	text             string
	errors, warnings []string
	found            map[string]bool // by command: an instance or a counterexample
}

// needAlloy skips a test unless MODELSMITH_ALLOY is the class path of Alloy 6.2 or later.
func needAlloy(t *testing.T) string {
	t.Helper()
	classPath := os.Getenv("MODELSMITH_ALLOY")
	if classPath == "" {
		t.Skip("this test needs Alloy's class path in MODELSMITH_ALLOY")
	}
	return classPath
}

// askAlloy has one JVM parse or solve all modules, and fails the test for each that it rejects.
func askAlloy(t *testing.T, verb string, modules []string) []answer {
	t.Helper()
	dir := t.TempDir()
	var requests strings.Builder
	for i, text := range modules {
		file := filepath.Join(dir, fmt.Sprint("module", i, ".als"))
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&requests, verb, file)
	}
	cmd := exec.CommandContext(t.Context(), tooltest.Program(t, "java"), "-Xss64m", "-XX:+UseSerialGC", "-cp", needAlloy(t), "testdata/Judge.java")
	cmd.Stdin, cmd.Stderr = strings.NewReader(requests.String()), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers []answer
	a := answer{found: map[string]bool{}}
	for line := range strings.Lines(string(out)) {
		switch kind, text, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "error":
			a.errors = append(a.errors, text)
		case "warning":
			a.warnings = append(a.warnings, text)
		case "sat", "unsat":
			a.found[text] = kind == "sat"
		case "end":
			if a.text = modules[len(answers)]; len(a.errors) > 0 {
				t.Errorf("Alloy rejects a module: %s\n%s", a.errors[0], a.text)
			}
			answers, a = append(answers, a), answer{found: map[string]bool{}}
		}
	}
	if len(answers) != len(modules) {
		t.Fatalf("Alloy answered for %d of %d modules", len(answers), len(modules))
	}
	return answers
}
