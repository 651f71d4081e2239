package layout

import (
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

// randomPlan draws a plot with rooms on some cells of a grid, lamps in them, and doors on their walls.
// The ties that allow an overlap are needed; any others that hold are optional.
func randomPlan(t *rapid.T) (boxes []Rect, needed []Tie) {
	boxes = []Rect{{-100, -100, 700, 600}}
	add := func(box Rect, ties ...Tie) {
		for _, tie := range ties {
			tie.B = len(boxes)
			needed = append(needed, tie)
		}
		boxes = append(boxes, box)
	}
	cells := map[[2]int]int{}
	for _, cell := range rapid.SliceOfNDistinct(rapid.IntRange(0, 15), 1, 9, rapid.ID).Draw(t, "cells") {
		cells[[2]int{cell % 4, cell / 4}] = len(boxes)
		add(Rect{float64(cell % 4 * 120), float64(cell / 4 * 100), 120, 100}, Tie{A: 0, Relation: Contains})
	}
	for room := 1; room <= len(cells); room++ {
		at := boxes[room]
		if rapid.Bool().Draw(t, "lamp") {
			add(Rect{at.X + 40, at.Y + 40, 20, 20}, Tie{A: room, Relation: Contains})
		}
		if rapid.Bool().Draw(t, "door") {
			ties := []Tie{{A: room, Relation: OverlapRight}}
			if beyond, ok := cells[[2]int{int(at.X)/120 + 1, int(at.Y) / 100}]; ok {
				ties = append(ties, Tie{A: beyond, Relation: OverlapLeft})
			}
			add(Rect{at.Right() - 10, at.Y + 40, 20, 20}, ties...)
		}
	}
	return boxes, needed
}

// randomScene demands some of what a plan shows, and pins some of its boxes.
func randomScene(t *rapid.T, drawn []Rect, ties []Tie) Scene {
	scene, pinning := Scene{Ties: ties}, rapid.Bool().Draw(t, "pinning")
	for a, box := range drawn {
		wanted := Box{Size: Size{box.W + float64(rapid.IntRange(0, 30).Draw(t, "more")), box.H}}
		if pinning && rapid.Bool().Draw(t, "pinned") {
			wanted.Place = box
		}
		scene.Boxes = append(scene.Boxes, wanted)
		for b := range a {
			if set := Between(box, drawn[b]); set&SetOf(AdjoinsUp, AdjoinsDown, AdjoinsLeft, AdjoinsRight) != 0 && rapid.IntRange(0, 3).Draw(t, "tied") > 0 {
				for r := range set.All() {
					scene.Ties = append(scene.Ties, Tie{A: a, B: b, Relation: r})
				}
			}
		}
	}
	return scene
}

func TestWhatCanBeDrawnIsDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawn, ties := randomPlan(t)
		scene := randomScene(t, drawn, ties)
		got, err := Solve(scene)
		if err != nil {
			t.Fatal(err)
		}
		for _, tie := range scene.Ties {
			if !Between(got[tie.A], got[tie.B]).Has(tie.Relation) {
				t.Fatalf("%v is not %v of %v", got[tie.B], tie.Relation, got[tie.A])
			}
		}
		for a, box := range got {
			if place := scene.Boxes[a].Place; place != (Rect{}) && box != place {
				t.Fatalf("box %d has moved from %v to %v", a, place, box)
			}
			for b := range a {
				if drawn[a].Size() == drawn[b].Size() && box.Grown(-Tolerance).Meets(got[b]) {
					t.Fatalf("%v overlaps %v", box, got[b])
				}
			}
		}
	})
}

// walk returns a scene in which each box adjoins the one before, in line with it.
func walk(closed bool, sides ...Relation) Scene {
	scene := Scene{Boxes: make([]Box, len(sides)+2)} // the last is a bystander
	for i := range scene.Boxes {
		scene.Boxes[i].Size = Size{100, 80}
	}
	for i, side := range sides {
		next := i + 1
		if closed {
			next %= len(sides)
		}
		scene.Ties = append(scene.Ties, Tie{i, i, next, side}, Tie{i, i, next, AlignedHorizontally - Relation(side.axis())})
	}
	scene.Ties = append(scene.Ties, Tie{len(sides), len(sides) + 1, 0, Contains})
	return scene
}

func TestAConflictNamesJustItsLinks(t *testing.T) {
	moved := walk(false, AdjoinsRight, AdjoinsRight)
	moved.Boxes[0].Place, moved.Boxes[2].Place = Rect{0, 0, 100, 80}, Rect{200, 50, 100, 80}
	nested := Scene{Boxes: make([]Box, 2), Ties: []Tie{{0, 0, 1, Contains}, {1, 1, 0, Contains}}}
	for name, c := range map[string]struct {
		scene Scene
		want  Conflict
	}{
		"ring":   {walk(true, AdjoinsRight, AdjoinsRight, AdjoinsRight), Conflict{[]int{0, 1, 2}, []int{}, nil}},
		"self":   {walk(true, AdjoinsUp), Conflict{[]int{0}, []int{}, nil}},
		"spiral": {walk(false, AdjoinsDown, AdjoinsRight, AdjoinsDown, AdjoinsLeft, AdjoinsUp), Conflict{[]int{1, 2, 3, 4}, []int{}, [][2]int{{1, 5}}}},
		"moved":  {moved, Conflict{[]int{0, 1}, []int{0, 2}, nil}},
		"nested": {nested, Conflict{[]int{0, 1}, []int{}, nil}},
	} {
		_, err := Solve(c.scene)
		if got, _ := errors.AsType[*Conflict](err); got == nil || !reflect.DeepEqual(*got, c.want) {
			t.Errorf("%s: got %#v, want %v", name, err, c.want)
		}
	}
}

func TestContainersThatShareABoxOverlap(t *testing.T) {
	got, err := Solve(Scene{
		Boxes: []Box{{Size: Size{100, 80}}, {Size: Size{100, 80}}, {Size: Size{20, 20}}},
		Ties:  []Tie{{0, 0, 2, Contains}, {1, 1, 2, Contains}},
	})
	if err != nil || !Between(got[0], got[2]).Has(Contains) || !Between(got[1], got[2]).Has(Contains) || got[0] == got[1] {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestASearchEndsWhenItIsToldTo(t *testing.T) {
	done := make(chan struct{})
	close(done)
	if got, err := Solve(Scene{Boxes: []Box{{Size: Size{100, 80}}, {Size: Size{100, 80}}}, Done: done}); !errors.Is(err, ErrUndecided) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnUnsteadyHandIsForgiven(t *testing.T) {
	scene := walk(true, AdjoinsRight, AdjoinsDown, AdjoinsLeft, AdjoinsUp)
	scene.Boxes[0].Place, scene.Boxes[1].Place, scene.Boxes[2].Place = Rect{0, 0, 100, 80}, Rect{101.5, 1, 100, 80}, Rect{100, 82, 101, 80}
	if got, err := Solve(scene); err != nil || got[3].Centre().Distance(Point{50, 121}) > 2*Tolerance {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBetween(t *testing.T) {
	room := Rect{0, 0, 100, 80}
	for other, want := range map[Rect]Set{
		{0, -50, 100, 50}:  SetOf(AdjoinsUp, AlignedVertically),
		{90, 81, 100, 50}:  SetOf(AdjoinsDown),
		{-40, 0, 40, 80}:   SetOf(AdjoinsLeft, AlignedHorizontally),
		{100, 80, 40, 40}:  0, // only the corners touch
		{110, 10, 40, 40}:  0,
		{40, -10, 20, 20}:  SetOf(OverlapUp),
		{90, 30, 20, 20}:   SetOf(OverlapRight),
		{90, -10, 20, 20}:  0, // on the corner
		{0, 0, 20, 20}:     SetOf(Contains),
		{0, 500, 100, 10}:  SetOf(AlignedVertically),
		{-9, -9, 200, 200}: 0,
	} {
		if got := Between(room, other); got != want {
			t.Errorf("%v: got %b, want %b", other, got, want)
		}
	}
}
