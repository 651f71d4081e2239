package modelsmith

import (
	"path/filepath"

	"github.com/modelsmith-dev/modelsmith/internal/output"
	"github.com/modelsmith-dev/modelsmith/internal/starter"
)

// A Starter names the files of a starter project.
type Starter struct {
	Metamodel string `json:"metamodel"`
	OCL       string `json:"ocl"`
	Tests     string `json:"tests"`
}

// Init writes a small metamodel with its constraints and tests into a folder, which it makes if need be.
// It never overwrites: if one of the names is taken by something else, it writes nothing.
func Init(dir string) (Starter, error) {
	files, err := starter.Files()
	if err != nil {
		return Starter{}, err
	}
	if err := output.Seed(filepath.Clean(dir), files); err != nil {
		return Starter{}, err
	}
	stem := filepath.Join(dir, "project")
	return Starter{stem + ".ecore", stem + ".ocl", stem + ".mtest"}, nil
}
