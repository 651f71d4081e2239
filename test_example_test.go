package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleTest() {
	// Without this invariant, a test of the house has a counterexample.
	opts := modelsmith.TestOptions{Run: "lacks_a_bathroom", Skip: []string{"bathroomAndLivingRoom"}}
	report, err := modelsmith.Test(context.Background(), []string{"examples/house/examples.mtest"}, opts)
	if err != nil {
		log.Fatal(err)
	}
	for _, test := range report.Files[0].Tests {
		fmt.Println(test.Name, test.Status)
		fmt.Println(test.Summary)
	}
	// Output:
	// no_house_lacks_a_bathroom failed
	// found a counterexample of 5 objects, and the bounds allow none smaller
}
