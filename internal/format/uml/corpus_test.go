package uml_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/emftest"
	"github.com/modelsmith-dev/modelsmith/internal/load"
)

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("MODELSMITH_CORPUS")
	if corpus == "" {
		t.Skip("MODELSMITH_CORPUS does not name the folder of the corpus")
	}
	var jobs []emftest.Job
	dir := t.TempDir()
	err := filepath.WalkDir(filepath.Join(corpus, "uml"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".uml" {
			return err
		}
		p, err := load.Open(path, load.Options{NoOCL: true})
		if err != nil {
			t.Error(err)
			return nil
		}
		exported := filepath.Join(dir, fmt.Sprint(len(jobs), filepath.Base(path), ".ecore"))
		jobs = append(jobs, emftest.Job{Metamodel: exported})
		return os.WriteFile(exported, p.Metamodel.Export(), 0o600)
	})
	if err != nil || len(jobs) == 0 {
		t.Fatalf("found %d models: %v", len(jobs), err)
	}
	emftest.Accept(t, jobs...)
}
