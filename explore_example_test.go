package modelsmith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelsmith-dev/modelsmith"
)

func ExampleRules_Explore() {
	rules, err := modelsmith.LoadRules("examples/philosophers/philosophers.rules", modelsmith.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	table, err := rules.Spec().ReadModel("examples/philosophers/five.xmi")
	if err != nil {
		log.Fatal(err)
	}
	seen, err := rules.Explore(context.Background(), table, modelsmith.ExploreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(seen.Status, "with", seen.States, "states and", seen.AtRest, "deadlocks")
	// Output: passed with 243 states and 2 deadlocks
}

func ExampleTestResult_Trace() {
	report, err := modelsmith.Test(context.Background(), []string{"examples/elevator"}, modelsmith.TestOptions{Run: "OpeningDoors"})
	if err != nil {
		log.Fatal(err)
	}
	trace := report.Files[0].Tests[0].Trace()
	for _, step := range trace.Steps {
		fmt.Printf("%-12s %-7s %s\n", step.Name, trace.Phases[step.Phase].Kind, step.Status)
	}
	// Output:
	// start        event   notexecuted
	// changeToUp   event   inprogress
	// closeDoor    event   inprogress
	// phase 1      event   inprogress
	// moveUp       when    inprogress
	// phase 2      when    inprogress
	// phase 3      event   inprogress
	// openDoor_up  assert  inprogress
	// phase 4      assert  passed
}
