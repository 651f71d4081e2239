package modelsmith_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleSpec_Find() {
	var opts modelsmith.FindOptions
	opts.Where = []string{"name = 'Town' and shelves->forAll(label = 'A' and floor = 2)"}
	found, err := library().Find(context.Background(), opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("proved smallest:", found.UndecidedSize == 0)
	fmt.Print(found.Sketch())
	// Output:
	// proved smallest: true
	// library1 : Library {
	//   attr name = 'Town'
	//   ref shelves = shelf1
	// }
	// shelf1 : Shelf {
	//   attr label = 'A'
	//   attr floor = 2
	// }
}

func ExampleSpec_Find_none() {
	var opts modelsmith.FindOptions
	opts.Counts = map[string]modelsmith.Range{"Shelf": {Min: 2, Max: 2}, "Book": {Min: 11, Max: 11}}
	_, err := library().Find(context.Background(), opts)
	if none, ok := errors.AsType[*modelsmith.NoModelError](err); ok {
		fmt.Println(none.Argument[0])
		for _, remedy := range none.Remedies {
			fmt.Printf("%s=%d\n", remedy.Bound, remedy.To)
		}
	}
	// Output:
	// 11 Books need 11 places in a container, but 2 Shelves take at most 10
	// --count Book=10
	// --count Shelf=3
}
