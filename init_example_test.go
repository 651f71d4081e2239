package modelsmith_test

import (
	"fmt"
	"log"
	"os"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleInit() {
	dir, err := os.MkdirTemp("", "starter")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	files, err := modelsmith.Init(dir)
	if err != nil {
		fmt.Println(err)
		return
	}
	spec, err := modelsmith.Load(files.Metamodel, modelsmith.LoadOptions{OCL: []string{files.OCL}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(spec.Info().Classes, "classes,", spec.Info().Invariants, "invariants")
	// Output: 3 classes, 5 invariants
}
