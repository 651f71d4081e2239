package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleSpec_Lint() {
	opts := modelsmith.LintOptions{Limits: map[string]int{"many-attributes": 2}}
	report, err := library().Lint(context.Background(), opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Errors, "errors and", len(report.Undecided), "undecided")
	for _, f := range report.Findings {
		fmt.Println(f.Level, f.Code, f.Message)
	}
	// Output:
	// 0 errors and 0 undecided
	// warning M01 Book declares more attributes than the limit of 2
	// warning M01 Member declares more attributes than the limit of 2
}
