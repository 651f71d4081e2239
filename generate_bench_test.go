package modelsmith_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelsmith-dev/modelsmith"
)

// BenchmarkWriteSuite times whole runs but for the start of the process, on the example or on the
// metamodel that MODELSMITH_METAMODEL names.
func BenchmarkWriteSuite(b *testing.B) {
	metamodel := os.Getenv("MODELSMITH_METAMODEL")
	if metamodel == "" {
		metamodel = "examples/library/library.ecore"
	}
	for _, c := range []struct{ models, size int }{{50, 10}, {50, 320}, {500, 10}} {
		b.Run(fmt.Sprintf("%dx%d", c.models, c.size), func(b *testing.B) {
			var opts modelsmith.SuiteOptions
			opts.Models, opts.Size = c.models, modelsmith.Exactly(c.size)
			b.ReportAllocs()
			for b.Loop() {
				spec, err := modelsmith.Load(metamodel, modelsmith.LoadOptions{})
				if err != nil {
					b.Fatal(err)
				}
				if _, err := spec.WriteSuite(b.Context(), filepath.Join(b.TempDir(), "suite"), opts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
