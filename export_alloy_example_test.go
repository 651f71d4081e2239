package modelsmith_test

import (
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleSpec_Alloy() {
	spec, err := modelsmith.Load("examples/university/university.uml", modelsmith.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	module, err := spec.Alloy(modelsmith.AlloyOptions{Bounds: modelsmith.Bounds{Size: &modelsmith.Range{Min: 1, Max: 5}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(module.Bits, "bits,", len(module.LeftOut), "constraints left out")
	fmt.Println(module.Commands[0])
	fmt.Println(module.Commands[4])
	// Output:
	// 8 bits, 0 constraints left out
	// run instance
	// check Student_enrolSubject_keepsInvariants
}
