package modelsmith_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/emftest"
)

// TestHardProblemsAtTheirLeastScope holds each verdict to the argument in the problem's comment.
func TestHardProblemsAtTheirLeastScope(t *testing.T) {
	table, err := os.ReadFile("examples/finder/scopes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var jobs []emftest.Job
	for _, row := range regexp.MustCompile(`(?m)^(\w+)\t(1\d)\t(.*?)\r?$`).FindAllStringSubmatch(string(table), -1) {
		base, opts := "examples/finder/"+row[1], modelsmith.FindOptions{Seed: 1}
		opts.Counts = map[string]modelsmith.Range{}
		for field := range strings.FieldsSeq(row[3]) {
			class, number, _ := strings.Cut(field, "=")
			n, _ := strconv.Atoi(number)
			opts.Counts[class] = *modelsmith.Exactly(n)
		}
		comments, err := os.ReadFile(base + ".ocl")
		if err != nil {
			t.Fatal(err)
		}
		found, err := mustLoad(t, base+".ecore", base+".ocl").Find(t.Context(), opts)
		if bystander := regexp.MustCompile(`(\w+) is a bystander`).FindSubmatch(comments); bystander != nil {
			checkRefusal(t, row[1], err, string(bystander[1]))
			continue
		}
		if err != nil || strconv.Itoa(found.Size()) != row[2] || found.UndecidedSize != 0 {
			t.Errorf("%s: found %+v, error %v", row[1], found, err)
			continue
		}
		jobs = append(jobs, emftest.Job{Models: filepath.Join(t.TempDir(), "model.xmi")})
		if err := found.WriteFile(jobs[len(jobs)-1].Models); err != nil {
			t.Fatal(err)
		}
	}
	if len(jobs) == 0 {
		t.Fatal("no problem was solved")
	}
	emftest.Accept(t, jobs...)
}

func checkRefusal(t *testing.T, problem string, err error, bystander string) {
	t.Helper()
	none, ok := errors.AsType[*modelsmith.NoModelError](err)
	if !ok {
		t.Fatalf("%s has no model, but the error is %v", problem, err)
	}
	for _, r := range none.Conflict {
		if strings.HasSuffix(r.Invariant, "::"+bystander) {
			t.Errorf("%s: the conflict has the bystander %s", problem, r.Invariant)
		}
	}
}
