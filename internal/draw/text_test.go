package draw

import (
	"bytes"
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const markup = `</text><b a="1">'&amp;' \N ]]>`

func hostilePicture(t *testing.T) *Picture {
	mm := spectest.Spec(t, "A { name:String next:A }", "").Meta
	class := mm.Classes[0]
	m := model.New(mm)
	o := m.Create(class)
	m.Set(o, class.Own[0], m.NewText("\x1b\u202e\xff"))
	m.Set(o, class.Own[1], o.Cell())
	class.Own[1].Name = markup
	p, err := Objects(m, ObjectOptions{Names: []string{"", markup + "\x00\uffff"}, Faults: []Fault{{Object: o, Message: markup}}})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// timesAsText counts the markup in the text of a document's elements of one name.
func timesAsText(t *testing.T, document []byte, tag string) (n int) {
	for decoder, inside := xml.NewDecoder(bytes.NewReader(document)), ""; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			inside = token.Name.Local
		case xml.CharData:
			if strings.HasSuffix(inside, tag) {
				n += strings.Count(string(token), markup)
			}
		case nil:
			if err.Error() != "EOF" {
				t.Fatalf("%v in\n%s", err, document)
			}
			return n
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	p := hostilePicture(t)
	if svg, graphML := timesAsText(t, p.Print(SVG), "text"), timesAsText(t, p.Print(GraphML), "Label"); svg != 3 || graphML != 2 {
		t.Errorf("the SVG shows it %d times, and the GraphML %d", svg, graphML)
	}
	for _, format := range []Format{SVG, GraphML, DOT} {
		if data := p.Print(format); bytes.ContainsAny(data, "\x00\x1b\u202e\uffff") || bytes.Contains(data, []byte("<b a")) {
			t.Errorf("%s", data)
		}
	}
}

func TestGraphvizShowsMarkupAsText(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	dot.Stdin = bytes.NewReader(hostilePicture(t).Print(DOT))
	if svg, err := dot.CombinedOutput(); err != nil || timesAsText(t, svg, "text") != 2 {
		t.Errorf("%v:\n%s", err, svg)
	}
}

func TestTextIsNeverMeasuredShort(t *testing.T) {
	for text, ems := range map[string]float64{"WWWW": 3.776, "illicit": 1.888, "@%_~": 3.044, "東京タワー": 5, "ЖЩЮ": 2.87, "🙂🙂": 2.5, "e\u0301": 0.556} {
		if got := textWidth(text, 100) / 100; got < ems || got > 1.2*ems {
			t.Errorf("%s measures %v, and is %v wide", text, got, ems)
		}
	}
	long := strings.Repeat("word ", 20) + strings.Repeat("x", 90)
	lines := wrap(long, textSize, 200)
	for _, line := range lines {
		if textWidth(line, textSize) > 201 || strings.Join(lines, "") != long {
			t.Errorf("got %q", lines)
		}
	}
}
