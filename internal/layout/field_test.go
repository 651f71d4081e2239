package layout

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestALineGoesRoundBoxesAndItsLabelCoversNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var f Field
		for cell := range 16 {
			w, h := rapid.Float64Range(10, 100).Draw(t, "w"), rapid.Float64Range(10, 100).Draw(t, "h")
			f.Solid = append(f.Solid, Rect{float64(cell % 4 * 200), float64(cell / 4 * 200), w, h})
		}
		ends := rapid.SliceOfNDistinct(rapid.SampledFrom(f.Solid), 2, 2, rapid.ID).Draw(t, "ends")
		line := f.Route(ends[0].Centre(), ends[1].Centre(), 10)
		if line[0] != ends[0].Centre() || line[len(line)-1] != ends[1].Centre() {
			t.Fatalf("got %v", line)
		}
		others := slices.DeleteFunc(slices.Clone(f.Solid), func(r Rect) bool { return slices.Contains(ends, r) })
		checkClear(t, others, []Route{{Points: line}})
		f.Lines = [][]Point{line}
		f.Label(0, Size{30, 14}, .5)
		f.Label(0, Size{30, 14}, .5)
		checkClear(t, f.Solid, nil)
	})
}

func TestALineWithNoWayOutIsStraight(t *testing.T) {
	f := Field{Solid: []Rect{{-50, -50, 100, 10}, {-50, 40, 100, 10}, {-50, -50, 10, 100}, {40, -50, 10, 100}}}
	if line := f.Route(Point{}, Point{200, 0}, 10); len(line) != 2 {
		t.Errorf("got %v", line)
	}
}
