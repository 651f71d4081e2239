package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleSpec_Hunt() {
	t, err := modelsmith.LoadTransformation("examples/catalogue/Library2Catalogue.atl",
		modelsmith.TransformationOptions{SourceOCL: []string{"examples/library/library.ocl"}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := t.Source().Hunt(context.Background(), &modelsmith.TransformationUnderTest{Transformation: t}, modelsmith.HuntOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Failure.Diagnostics[0])
	fmt.Println(result.Failure.Model.Size(), "objects")
	// Output:
	// examples/catalogue/Library2Catalogue.atl:9:39: cannot read name of an undefined value
	// 5 objects
}
