package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/draw"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
)

// The last stage of the house has the induced constraints. Whatever it finds is a floor plan.
func TestOutcomesOfTheHouseOnAGrid(t *testing.T) {
	t.Parallel()
	want := map[string]bool{
		"smallest_house": true, "connected_bathrooms": true, "way_in_through_bathroom": true, "no_way_in": false, "no_bathroom": false,
		"room_behind_door": true, "room_behind_entry_door": false, "surrounded_entry": false, "east_without_end": false,
		"two_doors_with_one_room": false,
	}
	text, errRead := os.ReadFile("testdata/outcomes.mtest")
	here, errHere := filepath.Abs("testdata")
	onGrid := strings.NewReplacer(`"../`, `"`+filepath.ToSlash(here)+"/../", "\nbounds ", "\ninduced constraints\nbounds ").Replace(string(text))
	path := filepath.Join(t.TempDir(), "grid.mtest")
	if err := os.WriteFile(path, []byte(onGrid), 0o600); err != nil || errRead != nil || errHere != nil {
		t.Fatal(err, errRead, errHere)
	}
	tests := results(t, path)
	if len(tests) != len(want) {
		t.Errorf("%d examples ran", len(tests))
	}
	for _, test := range tests {
		if found := test.Model != nil; found != want[test.Name] || test.Status == mtest.Undecided {
			t.Errorf("%s: %s", test.Name, test.Summary)
		} else if found {
			syntax, _ := test.File.Project.Syntax(test.Model.Meta)
			p, err := draw.Objects(test.Model.Model, draw.ObjectOptions{Syntax: syntax})
			if err != nil || !p.Spatial || len(p.Edges)+len(p.Warnings) > 0 {
				t.Errorf("%s is no floor plan: %+v, %v", test.Name, p, err)
			}
		}
	}
}
