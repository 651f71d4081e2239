package draw

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

func TestALinkAcrossAFloorPlanSparesTheCaptions(t *testing.T) {
	s := siteSyntax(t, "east", false)
	m, room := model.New(s.Meta), s.Meta.Classes[1]
	a, b, c := m.Create(room), m.Create(room), m.Create(room)
	m.Add(a, room.Feature("east"), b.Cell())
	m.Add(b, room.Feature("east"), c.Cell())
	m.Add(a, room.Feature("likes"), c.Cell())
	p, err := Objects(m, ObjectOptions{Syntax: s})
	if err != nil {
		t.Fatal(err)
	}
	line, between := p.Edges[0].Points, p.targetOf(p.Nodes[1]).Rect
	if !p.Nodes[0].holds(line[0]) || !p.Nodes[2].holds(line[len(line)-1]) || p.Edges[0].Ends[1].Labels[0].Meets(between) ||
		!slices.ContainsFunc(line, func(at layout.Point) bool { return at.Y < between.Y || at.Y > between.Bottom() }) {
		t.Errorf("the line %v and its label %v do not spare %v", line, p.Edges[0].Ends[1].Labels[0], between)
	}
}

func TestALinkThatIsThereTwiceHasTwoLines(t *testing.T) {
	s := siteSyntax(t, "", false)
	m, room := model.New(s.Meta), s.Meta.Classes[1]
	a, b := m.Create(room), m.Create(room)
	m.Add(a, room.Feature("likes"), b.Cell())
	m.Add(a, room.Feature("likes"), b.Cell())
	if p, err := Objects(m, ObjectOptions{}); err != nil || p.Edges[0].Points[0] == p.Edges[1].Points[0] {
		t.Errorf("they lie on one another, or %v", err)
	}
}

func TestBoxesInAHeapAreRefused(t *testing.T) {
	s := siteSyntax(t, "watches", false)
	m, places := model.New(s.Meta), []layout.Rect{{}, {X: 500, Y: 500, W: 20, H: 20}}
	m.Create(s.Meta.Classes[3])
	for i := range 40 {
		m.Create(s.Meta.Classes[0])
		places = append(places, layout.Rect{X: 10 * float64(i), W: 600, H: 600})
	}
	if _, err := Objects(m, ObjectOptions{Syntax: s, Places: places}); err == nil || !strings.Contains(err.Error(), "heap") {
		t.Errorf("got %v", err)
	}
}
