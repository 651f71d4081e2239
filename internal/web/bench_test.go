package web_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkAction puts each question through HTTP to a server that has only listed the examples, and so has no result yet.
func BenchmarkAction(b *testing.B) {
	more := []string{
		"generate?mm=house/house.ecore&ocl=house/house.ocl&induced=", "find?mm=finder/rota.ecore&ocl=finder/rota.ocl", "test?file=house/examples.mtest",
		"test?file=elevator/scenarios.mtest&figure=8", "test?file=elevator/properties.mtest", "lint?mm=university/university.uml",
	}
	for _, question := range append(more, questions...) {
		b.Run(strings.ReplaceAll(strings.Replace(question, library, "library", 1), "/", "_"), func(b *testing.B) {
			b.Chdir(examples)
			for b.Loop() {
				b.StopTimer()
				w := serve(b)
				w.get("folder")
				b.StartTimer()
				if body := w.get(question); strings.Contains(body, `"errors":[`) {
					b.Fatal(body)
				}
			}
		})
	}
}

// BenchmarkLargeFolder has 200 metamodels and 5,000 models.
func BenchmarkLargeFolder(b *testing.B) {
	workspace(b, "library")
	metamodel, model := read(b, "library/library.ecore"), read(b, "library/town.xmi")
	for i := range 200 {
		save(b, fmt.Sprintf("%d/library.ecore", i), metamodel)
		for j := range 25 {
			save(b, fmt.Sprintf("%d/%d.xmi", i, j), model)
		}
	}
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			serve(b).get("folder")
		}
	})
	b.Run("list and check", func(b *testing.B) {
		for b.Loop() {
			serve(b).get("statuses")
		}
	})
}
