package suite

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/mtest"
)

func results(tb testing.TB, path string, skip ...string) (tests []*mtest.Result) {
	tb.Helper()
	_, err := Run(tb.Context(), []string{path}, Options{Options: mtest.Options{Seed: 1}, Run: regexp.MustCompile(""), Skip: skip, Each: func(file *mtest.Result) {
		if tests = append(tests, file.Children...); file.Errors != nil {
			tb.Error(file.Errors)
		}
	}})
	if err != nil {
		tb.Fatal(err)
	}
	return tests
}

// The metamodel gains an invariant at each stage. F is a model found, and - is none.
func TestOutcomesOfTheHouseByStage(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"smallest_house":          "FFFF",
		"connected_bathrooms":     "FFFF",
		"way_in_through_bathroom": "FFFF",
		"no_way_in":               "----",
		"no_bathroom":             "FF--",
		"room_behind_door":        "FFFF",
		"room_behind_entry_door":  "FFF-",
		"surrounded_entry":        "FFF-",
		"east_without_end":        "FFFF",
		"two_doors_with_one_room": "FFFF",
	}
	later, got := []string{"roomCoherence", "bathroomAndLivingRoom", "entryCoherence"}, map[string]string{}
	for stage := range len(later) + 1 {
		for _, test := range results(t, "testdata/outcomes.mtest", later[stage:]...) {
			found := test.Model != nil
			if test.Status == mtest.Undecided || (test.Status == mtest.Passed) != (found == strings.HasPrefix(test.Kind, "positive")) {
				t.Errorf("S%d: %s is %v: %s", stage, test.Name, test.Status, test.Summary)
			}
			got[test.Name] += map[bool]string{true: "F", false: "-"}[found]
		}
	}
	for name, row := range want {
		if got[name] != row {
			t.Errorf("%s: got %s, want %s", name, got[name], row)
		}
	}
}

func TestAnEndedContextReportsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Run(ctx, []string{"testdata"}, Options{Run: regexp.MustCompile(""), Each: func(file *mtest.Result) { t.Errorf("%s is reported", file.Name) }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkHouse(b *testing.B) {
	for b.Loop() {
		for _, test := range results(b, "../../examples/house") {
			if test.Status != mtest.Passed {
				b.Errorf("%s is %v", test.Name, test.Status)
			}
		}
	}
}
