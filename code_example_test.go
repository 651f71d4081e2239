package modelsmith_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleSpec_Java() {
	spec, err := modelsmith.Load("examples/university/university.uml", modelsmith.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	code, err := spec.Java(context.Background(), modelsmith.CodeOptions{Package: "edu.example", NoTests: true})
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range code.Files() { // code.Write puts them in a folder
		if strings.Contains(text, "return getAge() >= 18;") {
			fmt.Println(code.Classes, "classes; the age is checked in", path)
		}
	}
	// Output: 14 classes; the age is checked in src/main/java/edu/example/Person.java
}
