package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleTransformation_Run() {
	// The metamodels Shop.ecore and Tree.ecore lie beside the module.
	t, err := modelsmith.LoadTransformation("internal/atl/testdata/Shop2Tree.atl", modelsmith.TransformationOptions{})
	if err != nil {
		log.Fatal(err)
	}
	shop, err := t.Source().ReadModel("internal/atl/testdata/shop.xmi")
	if err != nil {
		log.Fatal(err)
	}
	result, err := t.Run(context.Background(), modelsmith.RunOptions{}, shop)
	if err != nil {
		log.Fatal(err)
	}
	if result.Crash != nil {
		log.Fatal(result.Crash)
	}
	labels, _ := result.Outputs[0].Eval(context.Background(), "children.label")
	fmt.Println(labels, result.Rules)
	// Output: Sequence{'pen', 'atlas', 'unnamed'} [{Shop2Root 1} {Item2Node 3}]
}
