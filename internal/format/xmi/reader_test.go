package xmi_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
)

var readable = []struct {
	name  string
	texts []string
	want  string
}{
	{"paths", []string{`<g:Node NS next="//@children.1/@only" links="/ #//@children.0"><children/><children><only/></children></g:Node>`},
		`Node children=2,3 next=4 links=1,2; Node; Node only=4; Node`},
	{"several roots", []string{`<xmi:XMI NS ><xmi:Documentation><contact/></xmi:Documentation><g:Node next="/1"/><g:Node next="/0"/></xmi:XMI>`},
		`Node next=2; Node next=1`},
	{"no root", []string{`<xmi:XMI NS />`}, ``},
	{"default namespace", []string{`<Node xmlns="urn:graph"><children xsi:type="Keyed"/></Node>`}, `Node children=2; Keyed`},
	{"a newer XMI", []string{`<g:Node xmlns:g="urn:graph" xmlns:x="http://www.omg.org/spec/XMI/20131001" x:id="a"><only x:type="g:Keyed"><next x:idref="a"/></only></g:Node>`},
		`Node only=2; Keyed next=1`},
	{"ids", []string{`<g:Node NS xmi:id="_a" links="k _a"><only xsi:type="g:Keyed" code="k"/></g:Node>`}, `Node only=2 links=2,1; Keyed code="k"`},
	{"keys", []string{`<g:Keyed NS next="//@parts[name='a%2Fb']"><parts name="x"/><parts name="a/b"/></g:Keyed>`},
		`Keyed next=3 parts=2,3; Node name="x"; Node name="a/b"`},
	{"both ends keep their order", []string{`<xmi:XMI NS ><g:Node out="/2 /1" in="/1 /0"/><g:Node out="/0 /2"/><g:Node in="/1 /0"/></xmi:XMI>`},
		`Node out=3,2,1 in=2,1; Node out=1,3 in=1; Node in=2,1`},
	{"one end is enough", []string{`<xmi:XMI NS ><g:Node members="/1" right="/1"/><g:Node/></xmi:XMI>`}, `Node members=2 right=2; Node team=1 left=1`},
	{"values", []string{`<g:Values NS flag="TRUE" count="+07" ratio="1e3d" colour="black &amp; white" numbers="1  2" initial="x" huge="-007" data="0aff" limit=" -INF "/>`},
		`Values flag="true" count="7" ratio="1000.0" colour="black & white" numbers="1","2" initial="120" huge="-7" data="0AFF" limit="-INF"`},
	{"values as elements", []string{`<g:Values NS ><name> a<![CDATA[<b>]]></name><tags/><tags>x y</tags><born xsi:nil="true"/></g:Values>`},
		`Values name=" a<b>" tags="","x y"`},
	{"a transient value", []string{`<g:Keyed NS note="kept"/>`}, `Keyed note="kept"`},
	{"references across files", []string{`<g:Node NS links="g:Node 1.xmi#b /"><next href="1.xmi#/"/></g:Node>`, `<g:Node NS ><only xmi:id="b"><next href="0.xmi#/"/></only></g:Node>`},
		`Node next=2 links=3,1; Node only=3; Node next=1`},
	{"containment across files", []string{`<g:Node NS next="//@children.2"><children name="a"/><children href="1.xmi#/"/><children name="c"/></g:Node>`, `<g:Node NS name="b"><parent href="0.xmi#/"/></g:Node>`},
		`Node children=2,3,4 next=4; Node name="a"; Node name="b"; Node name="c"`},
	{"containment by id", []string{`<xmi:XMI NS ><g:Node children="b" next="b"/><g:Node xmi:id="b"/></xmi:XMI>`}, `Node children=2 next=2; Node`},
}

func TestReadAndWriteBack(t *testing.T) {
	mm := metamodel(t, "graph.ecore")
	for _, c := range readable {
		t.Run(c.name, func(t *testing.T) {
			result := mustRead(t, mm, c.texts...)
			if got := dump(result.Model); got != c.want {
				t.Errorf("read\n got %s\nwant %s", got, c.want)
			}
			w := xmi.NewWriter(mm, xmi.WriteOptions{Layout: result.Layout})
			var written []string
			for i, text := range c.texts {
				written = append(written, string(w.AppendDocument(nil, result.Model, i)))
				if strings.Count(text, `:id="`) != strings.Count(written[i], `xmi:id="`) {
					t.Errorf("ids are lost:\n%s", written[i])
				}
			}
			if got := dump(mustRead(t, mm, written...).Model); got != c.want {
				t.Errorf("written back\n got %s\nwant %s\n%s", got, c.want, written)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	mm := metamodel(t, "graph.ecore")
	for _, c := range []struct{ text, code, at, message string }{
		{`<g:Node NS namme="a"/>`, "unknown-feature", "a", "Node has no feature namme (did you mean name?)"},
		{`<g:Node NS ><childre><x/></childre></g:Node>`, "unknown-feature", "<childre>", "did you mean children?"},
		{`<g:Node NS ><only xsi:type="g:Value"/></g:Node>`, "unknown-class", "g:Value", "did you mean Values?"},
		{`<g:Node NS ><only xsi:type="h:Values"/></g:Node>`, "unknown-class", "h:Values", "no prefix that is declared"},
		{`<g:Values NS count="1.5"/>`, "bad-value", "1.5", "expected a whole number"},
		{`<g:Values NS colour="mixed"/>`, "bad-value", "mixed", "{red, black & white}"},
		{`<g:Values NS ><tags><b/></tags></g:Values>`, "bad-value", "<b/>", "cannot hold <b>"},
		{`<g:Node NS links="/ //@children.0"/>`, "unresolved", "//@children.0", "no such object"},
		{`<g:Node NS next="//@name"/>`, "unresolved", "//@name", "no such object"},
		{`<g:Node NS next="/-1"/>`, "unresolved", "/-1", "no such object"},
		{`<g:Node NS ><next href="gone.xmi#/"/></g:Node>`, "unresolved", "gone.xmi#/", "cannot be found"},
		{`<g:Node NS ><next href="urn:gone"/></g:Node>`, "unresolved", "", "cannot be found"},
		{`<g:Node NS ><next name="a"/></g:Node>`, "unresolved", `<next name="a"/>`, "needs an href"},
		{`<g:Node NS children="#/"/>`, "containment", "#/", "contain itself"},
		{`<xmi:XMI NS ><g:Node only="/1"/><g:Node only="/2"/><g:Node only="/3"/><g:Node only="#/0"/></xmi:XMI>`, "containment", "#/0", "contain itself"},
		{`<g:Node NS only="//@children.0"><children/></g:Node>`, "containment", "//@children.0", "two containers"},
		{`<xmi:XMI NS ><g:Node team="/1"/><g:Node/></xmi:XMI>`, "opposite", "/1", "EMF would drop this link"},
		{`<g:Node NS xmlns:e="http://www.eclipse.org/emf/2002/Ecore"><only xsi:type="e:EObject"/></g:Node>`, "wrong-type", "e:EObject", "objects of Node, not of EObject"},
	} {
		result, err := read(mm, c.text)
		if err != nil || len(result.Faults) != 1 {
			t.Errorf("%s: %v, %v", c.text, result, err)
			continue
		}
		if d := result.Faults[0]; d.Code != "xmi/"+c.code || d.Pos.Text() != c.at || !strings.Contains(d.Message, c.message) {
			t.Errorf("%s: %s at %q: %s", c.text, d.Code, d.Pos.Text(), d.Message)
		}
	}
}

func TestWrongClassInAListIsAWarning(t *testing.T) {
	result, err := read(metamodel(t, "graph.ecore"),
		`<g:Keyed NS xmlns:e="http://www.eclipse.org/emf/2002/Ecore" next="//@parts.1"><parts xsi:type="e:EObject"/><parts/></g:Keyed>`)
	if err != nil || len(result.Faults) != 0 || len(result.Warnings) != 1 {
		t.Fatal(result, err)
	}
	if got, want := dump(result.Model), "Keyed next=2 parts=2; Node; ecore.EObject"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFaultsAreCapped(t *testing.T) {
	result, _ := read(metamodel(t, "graph.ecore"), `<g:Node NS links="`+strings.Repeat("x ", xmi.MaxFaults+7)+`"/>`)
	if len(result.Faults) != xmi.MaxFaults || result.MoreFaults != 7 {
		t.Errorf("%d faults and %d more", len(result.Faults), result.MoreFaults)
	}
}

func TestUnknownPackage(t *testing.T) {
	_, err := read(metamodel(t, "graph.ecore"), `<o:A NS xmlns:o="urn:o" xsi:schemaLocation="urn:graph g.ecore urn:o o.ecore#//sub"/>`)
	if unknown, ok := errors.AsType[*xmi.UnknownPackageError](err); !ok || unknown.URI != "urn:o" || unknown.Location != "o.ecore" {
		t.Errorf("got %#v", err)
	}
}

func TestSchemaLocationNamesAPackageUnderAnotherURI(t *testing.T) {
	result := mustRead(t, metamodel(t, "graph.ecore"), `<o:Node NS xmlns:o="old" xsi:schemaLocation="old testdata/graph.ecore#//inner"/>`)
	if got := dump(result.Model); got != "inner.Node" {
		t.Errorf("got %s", got)
	}
}

func TestPlainXMLWithFeatureMaps(t *testing.T) {
	mm := metamodel(t, "letter.ecore")
	result := mustRead(t, mm, `<l:the-letter xmlns:l="urn:letter" sent-by="me">
		<to>a</to> <body-text>Dear <b>you</b> &amp; all</body-text> <to>b</to></l:the-letter>`)
	const want = `letter.DocumentRoot mixed="letter" letter=2; letter.Letter sentBy="me" group="to","body","to" to="a","b" body=3; ` +
		`letter.Text mixed="#Dear ","bold","# & all" bold="you"`
	if got := dump(result.Model); got != want {
		t.Errorf("read\n got %s\nwant %s", got, want)
	}
	written := xmi.NewWriter(mm, xmi.WriteOptions{Layout: result.Layout}).Append(nil, result.Model)
	if got := dump(mustRead(t, mm, string(written)).Model); got != want {
		t.Errorf("written back\n got %s\nwant %s\n%s", got, want, written)
	}
}

func TestWhatIsNoValueIsWrittenBack(t *testing.T) {
	for _, c := range []struct {
		metamodel, text string
		kept            []string // in this order
	}{
		{"graph.ecore", `<!--a--><g:Node NS xmlns:t="urn:t" xmi:uuid="u"><!--b--><children><xmi:Extension><t:x y="1"/></xmi:Extension></children><!--c--></g:Node><!--d-->`,
			[]string{"<!--a-->", `xmi:uuid="u"`, "<!--b-->", "<children>", `<xmi:Extension xmlns:t="urn:t"`, `><t:x y="1"/></xmi:Extension>`, "</children>", "<!--c-->", "</g:Node>", "<!--d-->"}},
		{"graph.ecore", `<xmi:XMI NS ><xmi:Documentation exporter="e"/><g:Values><born xsi:nil="true"></born></g:Values></xmi:XMI>`,
			[]string{"<xmi:XMI", "<xmi:Documentation", `exporter="e"/>`, "<g:Values>", `xsi:nil="true"></born>`}},
		{"open.ecore", `<Open xmlns="urn:open" xmlns:t="urn:t" a="1" t:b="&lt;" xml:lang="fi">x<em>y<!--z--></em>w</Open>`,
			[]string{` a="1"`, `="urn:t"`, `:b="&lt;"`, `xml:lang="fi"`, `>x<em xmlns="urn:open">y<!--z--></em>w<`}},
	} {
		mm := metamodel(t, c.metamodel)
		rewrite := func(text string) string {
			result := mustRead(t, mm, text)
			return string(xmi.NewWriter(mm, xmi.WriteOptions{Layout: result.Layout}).Append(nil, result.Model))
		}
		written := rewrite(c.text)
		rest := written
		for _, part := range c.kept {
			var found bool
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Fatalf("%s is lost or misplaced in\n%s", part, written)
			}
		}
		if again := rewrite(written); again != written {
			t.Errorf("%s\nbecomes\n%s", written, again)
		}
	}
}

func largeModel(objects int) string {
	var text strings.Builder
	text.WriteString("<g:Node NS >\n")
	for i := range objects {
		fmt.Fprintf(&text, "<children name=\"n%d\" next=\"//@children.%d\"/>\n", i, (i+1)%objects)
	}
	return text.String() + "</g:Node>"
}

// The file is large enough to be read ahead, and for room to be reserved.
func TestLargeFile(t *testing.T) {
	const objects = 20_000
	mm := metamodel(t, "graph.ecore")
	result := mustRead(t, mm, largeModel(objects))
	if got := dump(result.Model); !strings.HasSuffix(got, `name="n19998" next=20001; Node name="n19999" next=2`) {
		t.Errorf("ends with %s", got[len(got)-80:])
	}
	if got := result.Layout.Pos(objects + 1).String(); got != "0.xmi:20001:1" {
		t.Errorf("the last object is at %s", got)
	}
	if _, err := read(mm, strings.Replace(largeModel(objects), `n7" next`, `n7" name`, 1)); err == nil || !strings.HasPrefix(err.Error(), "0.xmi:9:") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	const objects = 100_000
	mm, text := metamodel(b, "graph.ecore"), largeModel(objects)
	for b.Loop() {
		mustRead(b, mm, text)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*objects), "ns/object")
}

func FuzzRead(f *testing.F) {
	graph, letter := metamodel(f, "graph.ecore"), metamodel(f, "letter.ecore")
	for _, c := range readable {
		f.Add(c.texts[0], c.texts[len(c.texts)-1])
	}
	f.Add(`<l:the-letter xmlns:l="urn:letter"><to>a</to><body>x<b>y</b></body></l:the-letter>`, "")
	f.Fuzz(func(t *testing.T, first, second string) {
		mm := graph
		if strings.Contains(first, "urn:letter") {
			mm = letter
		}
		result, err := read(mm, first, second)
		if err != nil || len(result.Faults)+len(result.Warnings) > 0 {
			return
		}
		written := xmi.NewWriter(mm, xmi.WriteOptions{Layout: result.Layout}).Append(nil, result.Model)
		if len(result.Layout.Documents) == 1 {
			if again := mustRead(t, mm, string(written)); again.Model.Size() != result.Model.Size() {
				t.Errorf("%d objects became %d:\n%s", result.Model.Size(), again.Model.Size(), written)
			}
		}
	})
}
