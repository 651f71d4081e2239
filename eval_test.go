package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleEval() {
	value, err := modelsmith.Eval(context.Background(), "Set{1..5}->select(n | n.mod(2) = 1)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value, "is a", value.Type)
	// Output: Set{1, 3, 5} is a Set(Integer)
}
