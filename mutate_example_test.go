package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleTransformation_Mutate() {
	t, err := modelsmith.LoadTransformation("internal/mutate/testdata/Firm2Chart.atl", modelsmith.TransformationOptions{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := t.Source().ReadModel("internal/mutate/testdata/acme.xmi")
	if err != nil {
		log.Fatal(err)
	}
	opts := modelsmith.MutateOptions{Mutants: modelsmith.MutantOptions{Operators: []string{"DeleteRule"}}}
	report, err := t.Mutate(context.Background(), []*modelsmith.Model{model}, opts)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range report.Mutants {
		if m.Status == "survived" {
			fmt.Println("nothing needs the rule", m.In)
		}
	}
	fmt.Printf("killed %d/%d\n", report.Killed, report.Total)
	// Output:
	// nothing needs the rule BoldCard
	// nothing needs the rule Badge
	// nothing needs the rule Warn
	// killed 3/6
}
