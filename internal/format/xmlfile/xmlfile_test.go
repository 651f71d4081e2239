package xmlfile

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

func parse(data string) (*Element, error) {
	src, err := Decode("f.xml", []byte(data))
	if err != nil {
		return nil, err
	}
	return Parse(src)
}

func TestEncodings(t *testing.T) {
	declared := func(encoding, body string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` + body }
	const body = `<a b="é"/>`
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16", body))
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(body)
	for _, data := range []string{
		body, "\uFEFF" + body, little, big,
		declared("UTF-8", body),
		declared("ISO-8859-1", "<a b=\"\xe9\"/>"),
		declared("Cp1252", "\r\n<a\r\nb='\xe9'/>\r\n"),
		declared("ASCII", `<a b="&#xe9;"/>`),
		"\uFEFF" + declared("ISO-8859-1", body),
		`<?xml version="1.1" encoding="ISO-8859-1"?>` + "<a b=\"\xe9\"/>",
		`<!DOCTYPE a SYSTEM "absent.dtd"><!-- c -->` + body,
	} {
		if root, err := parse(data); err != nil || root.Get("b") != "é" {
			t.Errorf("%q: %v, %v", data, root, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for data, want := range map[string]string{
		"":                                       "1:1: not well-formed XML: the file holds no element",
		"hello":                                  "1:1: not well-formed XML: text outside",
		"<a>\n <b></a>":                          "2:5: not well-formed XML: </a> does not close <b>",
		"<a>\n <b>":                              "2:2: not well-formed XML: the file ends before <b> is closed",
		"<a/></a>":                               "1:5: not well-formed XML: </a> closes nothing",
		"<a/><b/>":                               "1:5: not well-formed XML: a second root",
		"<p:a/>":                                 "1:1: not well-formed XML: the prefix p is not declared",
		`<a b="1" b="2"/>`:                       "1:13: not well-formed XML: the attribute b is given twice",
		"<a\nb='caf\xe9'/>":                      "2:7: these bytes are not UTF-8",
		`<?xml version="1.0" encoding="x"?><a/>`: `1:1: unknown encoding "x"`,
		`<!DOCTYPE a [<!ENTITY e SYSTEM "e.txt">]>` + "\n<a>&e;</a>": "2:7: not well-formed XML: invalid character entity &e;",
		strings.Repeat(`<a xmlns="1"><a xmlns="2">`, maxNamespaces):  "1:13001: this tag and those around it declare more",
		strings.Repeat("<a>", MaxDepth+1):                            "1:3001: elements nest more than",
	} {
		if _, err := parse(data); err == nil || !strings.HasPrefix(err.Error(), "f.xml:"+want) {
			t.Errorf("%.50q: got %v, want %s", data, err, want)
		}
	}
}

func TestEmbeddedTextLeadsBackIntoTheFile(t *testing.T) {
	root, err := parse("<a x='\"' v=\"1 &lt; 2&#xA;é\r\n\tand X\">&amp;<!-- c --><![CDATA[<&]]>\r\nX</a>")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		src      *diag.Source
		text, at string
	}{
		{root.Embedded("v"), "1 < 2\né  and X", "f.xml:2:6"},
		{root.Content(), "&<&\nX", "f.xml:3:1"},
	} {
		x := strings.IndexByte(c.src.Text, 'X')
		if pos := c.src.At(x, x+1).InFile(); c.src.Text != c.text || pos.String() != c.at || pos.Text() != "X" {
			t.Errorf("%q has X at %s, as %q", c.src.Text, pos, pos.Text())
		}
	}
	if root.Get("v") != root.Embedded("v").Text {
		t.Errorf("the value is %q", root.Get("v"))
	}
}

func TestLocalPath(t *testing.T) {
	for uri, want := range map[string]string{
		"b%20c.xmi": "dir/b c.xmi", "../100%.xmi": "100%.xmi", "file:/x/y.xmi": "/x/y.xmi", "file:///x/y.xmi": "/x/y.xmi",
		"http://example.org/y.xmi": "", "platform:/resource/p/y.xmi": "", "//example.org/y.xmi": "", "file://example.org/y.xmi": "",
	} {
		if got, ok := LocalPath(uri, "dir/a.xmi"); got != filepath.FromSlash(want) || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", uri, got, want)
		}
	}
	if got := RelativeURI("out", "my models/é#.ecore"); got != "../my%20models/%C3%A9%23.ecore" {
		t.Errorf("got %s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("<?xml version='1.0' encoding='latin1'?><a xmlns:p='u' p:b='&#x41;\n&lt;' c=\"'\">x<![CDATA[y]]><!--z--><?p q?><d/></a>")
	f.Fuzz(func(t *testing.T, data string) {
		root, err := parse(data)
		if err != nil {
			diag.From(err)[0].Pos.Excerpt()
			return
		}
		root.Content()
		for i, a := range root.Attrs {
			if got := embed(root.ValuePos(i), true).Text; got != a.Value {
				t.Errorf("%q is decoded as %q", a.Value, got)
			}
		}
	})
}
