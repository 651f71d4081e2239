package validate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

func structureSpec(tb testing.TB) *core.Spec {
	tb.Helper()
	project, err := load.Open("testdata/structure.ecore", load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return project.Spec
}

func modelOf(tb testing.TB, spec *core.Spec, roots string) *model.Model {
	tb.Helper()
	read, err := xmi.Read(spec.Meta, &diag.Source{Text: `<xmi:XMI xmlns="urn:s">` + roots + `</xmi:XMI>`}, nil)
	if err != nil || len(read.Faults) > 0 {
		tb.Fatal(err, read)
	}
	return read.Model
}

func structureMessages(m *model.Model, report validate.Report) string {
	var lines []string
	for _, v := range report.Violations {
		lines = append(lines, validate.Name(m, v.Object)+" "+v.Message)
	}
	return strings.Join(lines, "; ")
}

func TestStructure(t *testing.T) {
	spec := structureSpec(t)
	v := validate.New(spec) // one for all, as nothing may carry over
	for _, c := range []struct{ roots, want string }{
		{`<Counts name="" explicit="0" few="1 2"/>`, ""},
		{`<Counts few="1"/>`, "Counts #1 has no name, which is required; Counts #1 has no explicit, which is required; Counts #1 has 1 value for few, but needs at least 2"},
		{`<Counts name="a" explicit="1" few="1 2 3 4"><name>b</name></Counts>`,
			`Counts "a" has 2 values for name, but may have at most 1; Counts "a" has 4 values for few, but may have at most 3`},
		{`<Base/>`, "Base #1 is an instance of an abstract class"},
		{`<Bag tags="a b" notes="a a" language="en-GB" links="/1 /2"/><Item/><Item/>`, ""},
		{`<Bag tags="a b a" links="/1 /1"/><Item/>`, `Bag #1 has "a" twice in tags, which is unique; Bag #1 has Item #2 twice in links, which is unique`},
		{`<Bag language="en GB"/>`, `Bag #1 has a bad language: "en GB" is not a value of Language: it does not match "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"`},
		{`<Bag><items x="1"/><items x="1" y=""/><items y="a"/></Bag>`, ""},
		{`<Bag name="b"><items x="0" y="a"/><items y="a"/></Bag>`, `Item #3 in Bag "b" has the same x and y as another in the items of Bag "b"`},
		{`<Bag><map key="a"/><map key="b"/><map key="a" value="1"/></Bag>`, `Entry "a" has the same key as another in the map of Bag #1`},
		{`<Item code="7"/><Numbered number="7"/>`, `Numbered "7" has the ID "7", which another object has too`},
		{`<Item code="7"/><Item/><Item/><Numbered number="0"/><Numbered number="0"/>`, ""},
		{`<Item code="/x"/>`, `Item "/x" has the ID "/x", which EMF would take for a path`},
	} {
		m := modelOf(t, spec, c.roots)
		if got := structureMessages(m, v.Check(m)); got != c.want || v.Valid(m) != (c.want == "") {
			t.Errorf("%s is valid: %v\n got %s\nwant %s", c.roots, v.Valid(m), got, c.want)
		}
	}
}

// No file leads to these, but an engine's edits could.
func TestIllTypedStore(t *testing.T) {
	spec := structureSpec(t)
	m := modelOf(t, spec, `<Bag/>`)
	bag := m.FirstRoot()
	m.Add(bag, m.Class(bag).Feature("small"), meta.Cell(128))
	m.Add(bag, m.Class(bag).Feature("map"), m.Create(m.Class(bag)).Cell())
	const want = `Bag #1 has a bad small: "128" is not a value of EByte: expected a whole number from -128 to 127; ` +
		`Bag #1 has Bag #2 in map, which holds objects of Entry`
	if got := structureMessages(m, validate.New(spec).Check(m)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestScope(t *testing.T) {
	spec := structureSpec(t)
	m := modelOf(t, spec, `<Bag tags="a a"/><Base/><Base/><Base/><Item code="a"/><Item code="a"/>`)
	report := validate.New(spec).CheckScope(m, validate.Scope{
		Limit: 1, Lenient: true,
		Includes: func(o model.Object) bool { return o != 2 },
		Document: func(o model.Object) int { return int(o) },
	})
	if len(report.Violations) != 1 || report.Violations[0].Object != 3 || report.Omitted != 1 || len(report.Warnings) != 1 || report.Objects != 5 {
		t.Errorf("got %+v", report)
	}
}

func bags(tb testing.TB, spec *core.Spec, format string) *model.Model {
	tb.Helper()
	var roots strings.Builder
	for i := range 200 {
		fmt.Fprintf(&roots, format, i)
	}
	return modelOf(tb, spec, roots.String())
}

func TestValidDoesNotAllocate(t *testing.T) {
	spec := structureSpec(t)
	v, m := validate.New(spec), bags(t, spec, `<Bag tags="a b" links="/%[1]d/@items.0 /%[1]d/@items.1"><items code="c%[1]d"/><items x="1"/></Bag>`)
	valid := true
	if allocations := testing.AllocsPerRun(10, func() { valid = valid && v.Valid(m) }); allocations > 0 || !valid {
		t.Errorf("%v allocations; valid: %v", allocations, valid)
	}
}

func BenchmarkStructure(b *testing.B) {
	spec := structureSpec(b)
	v, m := validate.New(spec), bags(b, spec, `<Bag name="b" links="/%d/@items.0"><items x="1"/></Bag>`)
	for b.Loop() {
		if !v.Valid(m) {
			b.Fatal("invalid")
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*m.Size()), "ns/object")
}
