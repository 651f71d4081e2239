package layout

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func randomGraph(t *rapid.T) Graph {
	size := func(most int) Size {
		return Size{float64(rapid.IntRange(10, 4*most).Draw(t, "w")), float64(rapid.IntRange(10, most).Draw(t, "h"))}
	}
	g := Graph{Upright: rapid.Bool().Draw(t, "upright")}
	for range rapid.IntRange(1, 20).Draw(t, "boxes") {
		g.Boxes = append(g.Boxes, size(60))
	}
	for range rapid.IntRange(0, 35).Draw(t, "lines") {
		l := Line{Order: Order(rapid.IntRange(0, 2).Draw(t, "order"))}
		for i := range l.Ends {
			end := End{Box: rapid.IntRange(0, len(g.Boxes)-1).Draw(t, "box")}
			if rapid.Bool().Draw(t, "shared") {
				end.Share, end.Tipped = 1, true
			} else {
				end.Labels = [2]Size{size(14), size(14)}
			}
			l.Ends[i] = end
		}
		if l.Order == Strict && l.Ends[0].Box >= l.Ends[1].Box {
			l.Order = Free
		}
		g.Lines = append(g.Lines, l)
	}
	return g
}

func TestNothingOverlapsAndNoLineCrossesABoxOrALabel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := randomGraph(t)
		plan, err := Layered(g)
		if err != nil {
			t.Fatal(err)
		}
		solid := append([]Rect(nil), plan.Boxes...)
		for i, box := range plan.Boxes {
			if box.W < g.Boxes[i].W || box.H < g.Boxes[i].H || !Between(Rect{0, 0, plan.W, plan.H}, box).Has(Contains) {
				t.Fatalf("box %d is %v, for %v in %v", i, box, g.Boxes[i], plan.Size)
			}
		}
		for i, r := range plan.Routes {
			for e, end := range g.Lines[i].Ends {
				at, box := r.Points[e*(len(r.Points)-1)], plan.Boxes[end.Box]
				if box.Exit(at).Distance(at) > 0.01 {
					t.Fatalf("line %d ends at %v, off %v", i, at, box)
				}
				if end.Share == 0 {
					solid = append(solid, r.Labels[e][:]...)
				}
			}
			if a, b := plan.Boxes[g.Lines[i].Ends[0].Box], plan.Boxes[g.Lines[i].Ends[1].Box]; g.Lines[i].Order == Strict && a.Bottom() > b.Y && a.Right() > b.X {
				t.Fatalf("the strict line %d goes back from %v to %v", i, a, b)
			}
		}
		checkClear(t, solid, plan.Routes)
	})
}

func checkClear(t *rapid.T, solid []Rect, routes []Route) {
	for i, box := range solid {
		if j := slices.IndexFunc(solid[:i], box.Meets); j >= 0 {
			t.Fatalf("%v overlaps %v", box, solid[j])
		}
		for line, r := range routes {
			for j, to := range r.Points[1:] {
				if crosses(r.Points[j], to, box.Grown(-0.01)) {
					t.Fatalf("line %d crosses %v", line, box)
				}
			}
		}
	}
}

func TestAWideFanIsFoldedToFitAPage(t *testing.T) {
	g := Graph{Boxes: []Size{{120, 50}}}
	for i := range 300 {
		g.Boxes, g.Lines = append(g.Boxes, Size{120, 50}), append(g.Lines, Line{Ends: [2]End{{Box: 0, Share: 1}, {Box: i + 1}}, Order: Strict})
	}
	plan, err := Layered(g)
	if err != nil || plan.W > 4*plan.H || plan.H > 4*plan.W {
		t.Errorf("got %v, %v", plan.Size, err)
	}
}

func TestATangleIsRefused(t *testing.T) {
	var g Graph
	for a := range 140 {
		g.Boxes = append(g.Boxes, Size{50, 20})
		for b := range a {
			g.Lines = append(g.Lines, Line{Ends: [2]End{{Box: a}, {Box: b}}})
		}
	}
	if _, err := Layered(g); !errors.Is(err, ErrTangled) {
		t.Errorf("got %v", err)
	}
}

func crossLinked(boxes, linksEach int, parent func(int) int) Graph {
	g, random := Graph{Boxes: slices.Repeat([]Size{{120, 50}}, boxes)}, rand.New(rand.NewPCG(1, 1))
	for b := 1; b < boxes; b++ {
		g.Lines = append(g.Lines, Line{Ends: [2]End{{Box: parent(b), Share: 1}, {Box: b}}, Order: Strict})
		for range linksEach {
			g.Lines = append(g.Lines, Line{Ends: [2]End{{Box: b, Share: 2}, {Box: random.IntN(boxes), Share: 3}}})
		}
	}
	return g
}

func TestADeepTreeWithCrossLinksIsFolded(t *testing.T) {
	if plan, err := Layered(crossLinked(300, 1, func(b int) int { return b - 1 })); err != nil || min(plan.W, plan.H) > 5000 {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLayered(b *testing.B) {
	for _, linksEach := range []int{1, 3, 10} {
		g := crossLinked(500, linksEach, func(b int) int { return b / 8 })
		b.Run(strconv.Itoa(len(g.Lines))+"-lines", func(b *testing.B) {
			for b.Loop() {
				if _, err := Layered(g); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
