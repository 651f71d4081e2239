package graphml

import (
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

func liveDrawing(t *testing.T, style string) *Graph {
	t.Helper()
	g, err := read(`<key id="l" attr.name="NodeLabels"/><key id="g" attr.name="NodeGeometry"/><key id="s" attr.name="NodeStyle"/>
<key id="el" attr.name="EdgeLabels"/><key id="es" attr.name="EdgeStyle"/><key id="d" attr.name="SharedData"/>
<data key="d" xmlns:x="x"><SharedData>
  <SolidColorFill x:Key="1" color="DarkOrange"/>
  <Stroke x:Key="2" thickness="2" dashStyle="Dash"><Stroke.fill><CssFill cssString="rgba(1, 2, 3, 0.5)"/></Stroke.fill></Stroke>
  <String x:Key="3">data:image/svg+xml,%3Csvg%2F%3E</String>
  <PolylineEdgeStyle x:Key="4"><PolylineEdgeStyle.sourceArrow><Arrow type="DIAMOND"/></PolylineEdgeStyle.sourceArrow></PolylineEdgeStyle>
  <Loop x:Key="5" next="{y:GraphMLReference 5}"/>
</SharedData></data>
<graph><node id="a">
  <data key="l"><List><Label Text="hall"/><Label><Label.Text>floor = 2</Label.Text></Label></List></data>
  <data key="g"><RectD X="-1" Y="2" Width="30" Height="40"/></data><data key="s">` + style + `</data>
</node><edge source="a" target="a">
  <data key="el"><List><Label>next</Label></List></data><data key="es"><GraphMLReference ResourceKey="4"/></data>
</edge></graph>`)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestDrawingsOfYEdLiveAreRead(t *testing.T) {
	g := liveDrawing(t, "")
	if n := g.Nodes[0]; n.Box != (layout.Rect{X: -1, Y: 2, W: 30, H: 40}) || len(n.Labels) != 2 || n.Labels[0].Text.Text != "hall" || n.Labels[1].Text.Text != "floor = 2" {
		t.Errorf("the node is %+v", n)
	}
	if e := g.Edges[0]; e.Labels[0].Text.Text != "next" || e.Arrows != [2]string{"diamond", "none"} {
		t.Errorf("the edge is %+v", e)
	}
	black := Stroke{"#000000", "line", 1}
	for style, want := range map[string]Look{
		`<ShapeNodeStyle/>`: {Kind: ShapeNode, Shape: "rectangle", Fill: "#FFFFFF", Border: black},
		`<ShapeNodeStyle shape="TRAPEZ2" fill="#80112233"/>`:                              {Kind: ShapeNode, Shape: "trapezoid2", Fill: "#11223380", Border: black},
		`<ShapeNodeStyle shape="ROUND_RECTANGLE" fill="{x:Null}" stroke="#FF0000FF"/>`:    {Kind: ShapeNode, Shape: "roundrectangle", Border: Stroke{"#0000FF", "line", 1}},
		`<ShapeNodeStyle fill="{y:GraphMLReference 1}" stroke="{y:GraphMLReference 2}"/>`: {Kind: ShapeNode, Shape: "rectangle", Fill: "#FF8C00", Border: Stroke{"#01020380", "dashed", 2}},
		`<ImageNodeStyle image="{y:GraphMLReference 3}"/>`:                                {Kind: SVGNode, Icon: "<svg/>"},
	} {
		if got := liveDrawing(t, style).Nodes[0].Look; got != want {
			t.Errorf("%s is %+v", style, got)
		}
	}
}

func TestOtherSymbolsOfYEdLiveStayApart(t *testing.T) {
	start, end := liveDrawing(t, `<Event type="START" a="{y:GraphMLReference 5}"/>`), liveDrawing(t, `<Event type="END" a="{y:GraphMLReference 5}"/>`)
	back, err := Read(&diag.Source{Text: string(Write(start))})
	if err != nil || back.Nodes[0].Look != start.Nodes[0].Look || end.Nodes[0].Look == start.Nodes[0].Look {
		t.Errorf("%+v and %+v; %v", start.Nodes[0].Look, end.Nodes[0].Look, err)
	}
}
