package draw

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const site = `
Zone { name:String *zones:Zone[0,*]#within within:Zone#zones *rooms:Room[0,*] watches:Button[0,*] }
Room { name:String east:Room#west west:Room#east below:Room top:Button[0,*]#on notes:String[0,*] likes:Room[0,*]~ twin:Room#twin }
Hall < Room { colour:Colour area:Real }
Button { lit:Bool on:Room[0,*]#top calls:Room }`

func siteSyntax(t spectest.Failer, annotated string, legend bool) *concrete.Syntax {
	mm := spectest.Spec(t, site, "").Meta
	s := &concrete.Syntax{Meta: mm, Spatial: concrete.Spatial{}, Legend: &concrete.Legend{}}
	for _, f := range mm.Features {
		set := map[string]layout.Set{
			"zones": layout.SetOf(layout.Contains), "rooms": layout.SetOf(layout.Contains), "watches": layout.SetOf(layout.Contains),
			"east": layout.SetOf(layout.AdjoinsRight, layout.AlignedHorizontally), "below": layout.SetOf(layout.AdjoinsDown), "top": layout.SetOf(layout.OverlapUp),
		}[f.Name]
		if slices.Contains(strings.Fields(annotated), f.Name) {
			s.Spatial[f] = set
		}
	}
	if !legend {
		return s
	}
	entry := func(text string, side float64, look graphml.Look) *graphml.Node {
		item := graphml.Item{ID: text, Labels: []graphml.Label{{Text: graphml.Text{Text: text}}}}
		return &graphml.Node{Item: item, Box: layout.Rect{W: side, H: side}, Look: look}
	}
	file := graphml.Write(&graphml.Graph{Nodes: []*graphml.Node{
		entry("Room", 70, graphml.Look{Kind: graphml.ShapeNode, Shape: "rectangle", Fill: "#FFCC00"}),
		entry("Hall { colour = green }", 70, graphml.Look{Kind: graphml.GenericNode, Shape: "com.yworks.flowchart.decision", Fill: "#00FF00", Style: "a\tb\t\t"}),
		entry("Button", 20, graphml.Look{Kind: graphml.ImageNode, Icon: "AAAA"}),
		entry("Button { attr lit = true }", 20, graphml.Look{Kind: graphml.SVGNode, Icon: `<svg xmlns="http://www.w3.org/2000/svg"/>`}),
	}})
	var err error
	if s.Legend, err = concrete.ReadLegend(&diag.Source{Name: "legend", Text: string(file)}, mm); err != nil {
		t.Fatalf("%v", err)
	}
	return s
}

func randomModel(t *rapid.T, mm *meta.Metamodel) *model.Model {
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"", "den", "room1", "Room", "a : Hall", "x = 1", " padded ", "two\nlines", `<html><b>"it's" & \N`, "東京", "08:00", strings.Repeat("long ", 30),
	}))
	m := model.New(mm)
	for range rapid.IntRange(1, 9).Draw(t, "objects") {
		m.Create(rapid.SampledFrom(mm.Object.Concrete).Draw(t, "class"))
	}
	for range rapid.IntRange(0, 24).Draw(t, "edits") {
		pick := rapid.SampledFrom(slices.Collect(m.Objects()))
		o, other := pick.Draw(t, "object"), pick.Draw(t, "other")
		switch f := rapid.SampledFrom(m.Class(o).Features).Draw(t, "feature"); {
		case m.Len(o, f) >= f.Upper || f.IsContainer():
		case f.Target != nil:
			if m.Class(other).Is(f.Target) && !(f.Containment && m.Within(o, other)) && !(f.Unique && m.Linked(o, f, other)) &&
				(f.Opposite == nil || m.Len(other, f.Opposite) < f.Opposite.Upper) {
				m.Add(o, f, other.Cell())
			}
		case f.Data.Kind == meta.String:
			m.Add(o, f, m.NewText(texts.Draw(t, "text")))
		case f.Data.Kind == meta.Real:
			m.Add(o, f, meta.RealCell(rapid.Float64().Draw(t, "real")))
		default:
			m.Add(o, f, meta.BoolCell(rapid.Bool().Draw(t, "first")))
		}
	}
	return m
}

// facts lists the classes, values and links of a model, in their order.
func facts(m *model.Model) (all []string) {
	for o := range m.Objects() {
		all = append(all, fmt.Sprintf("%d : %s", o, m.Class(o).Name))
		for _, f := range m.Class(o).Features {
			for _, value := range m.Values(o, f) {
				if f.Target != nil {
					all = append(all, fmt.Sprintf("  %s = %d", f.Name, value))
				} else if !f.HasDefault || value != f.Default {
					all = append(all, fmt.Sprintf("  %s = %q", f.Name, m.Spell(f.Data, value)))
				}
			}
		}
	}
	return all
}

func TestImportingAnExportGivesTheSameObjectsAndLinks(t *testing.T) {
	for _, annotated := range []string{"", "east below top", "east below top zones rooms watches"} {
		for _, legend := range []bool{false, true} {
			s, placed := siteSyntax(t, annotated, legend), 0
			rapid.Check(t, func(t *rapid.T) {
				m := randomModel(t, s.Meta)
				opts := ObjectOptions{Syntax: s, Seed: func(o model.Object) bool { return o%2 == 0 }, Faults: []Fault{{Object: 1, Message: "wrong"}}}
				if rapid.IntRange(0, 5).Draw(t, "abstract") == 5 {
					opts.Syntax = nil
				}
				p, err := Objects(m, opts)
				if err != nil {
					t.Fatal(err)
				}
				if p.Spatial {
					placed++
				}
				back := reimport(t, s, p)
				if got, want := facts(back.Model), facts(m); !slices.Equal(got, want) {
					t.Fatalf("got\n%s\nwant\n%s\nfrom\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"), p.Print(GraphML))
				}
				again, err := Objects(back.Model, ObjectOptions{Syntax: s, Places: Places(back.Sources)})
				if p.Spatial && (err != nil || again.Conflict != nil || !slices.Equal(boxes(again), boxes(p))) {
					t.Fatalf("the boxes %v became %v: %v, %v", boxes(p), boxes(again), err, again.Conflict)
				}
			})
			if (annotated != "") != (placed > 0) {
				t.Errorf("%d pictures are spatial", placed)
			}
		}
	}
}

// reimport returns the model of a picture's GraphML.
func reimport(t *rapid.T, s *concrete.Syntax, p *Picture) *sketch.Binding {
	drawing, err := s.Read(&diag.Source{Name: "export", Text: string(p.Print(GraphML))})
	if err != nil {
		t.Fatalf("%v in\n%s", err, p.Print(GraphML))
	}
	back := sketch.Bind(drawing.Sketch, s.Meta)
	if err := back.Err(); err != nil {
		t.Fatalf("%v in\n%s", err, p.Print(GraphML))
	}
	return back
}

func boxes(p *Picture) (all []string) {
	for _, n := range p.Nodes {
		all = append(all, fmt.Sprintf("%.2f", n.Box))
	}
	slices.Sort(all)
	return all
}

func TestAFrameThatCannotBeDrawnIsGivenUp(t *testing.T) {
	s := siteSyntax(t, "east", false)
	m, zone, room := model.New(s.Meta), s.Meta.Classes[0], s.Meta.Classes[1]
	var rooms [3]model.Object
	for i := range rooms {
		if rooms[i] = m.Create(room); i > 0 {
			m.Add(rooms[i-1], room.Feature("east"), rooms[i].Cell())
		}
	}
	ends, middle := m.Create(zone), m.Create(zone)
	for i, owner := range []model.Object{ends, middle, ends} {
		m.Add(owner, zone.Feature("rooms"), rooms[i].Cell())
	}
	if p, err := Objects(m, ObjectOptions{Syntax: s}); err != nil || !p.Spatial || len(p.Edges) != 3 {
		t.Errorf("got %+v, %v", p, err)
	}
}
