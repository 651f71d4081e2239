package xmi_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/emftest"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// models draws valid models of a metamodel with no required features.
func models(mm *meta.Metamodel) *rapid.Generator[*model.Model] {
	return rapid.Custom(func(t *rapid.T) *model.Model {
		m := model.New(mm)
		for range rapid.IntRange(1, 12).Draw(t, "size") {
			m.Create(rapid.SampledFrom(mm.Object.Concrete).Draw(t, "class"))
		}
		object := rapid.Map(rapid.IntRange(1, m.Size()), func(i int) model.Object { return model.Object(i) })
		for range 8 * m.Size() {
			o := object.Draw(t, "object")
			f := m.Class(o).Features[rapid.Uint64().Draw(t, "feature")*2654435761>>8%uint64(len(m.Class(o).Features))]
			if !f.Written() || f.IsID || f.Keys != nil || m.Len(o, f) >= f.Upper {
				continue
			}
			if f.Data != nil {
				m.Add(o, f, drawValue(t, m, f.Data))
			} else if target := object.Draw(t, "target"); canLink(m, o, f, target) {
				m.Add(o, f, target.Cell())
			}
		}
		return m
	})
}

func canLink(m *model.Model, o model.Object, f *meta.Feature, target model.Object) bool {
	if f.Containment {
		return !m.Within(o, target)
	}
	return !m.Linked(o, f, target) && m.Len(target, f.Inverse) < f.Inverse.Upper
}

func drawValue(t *rapid.T, m *model.Model, data *meta.DataType) meta.Cell {
	text := func(choices ...string) meta.Cell { return m.NewText(rapid.SampledFrom(choices).Draw(t, "text")) }
	if data.Facets != nil {
		return text(data.Examples()...)
	}
	switch data.Kind {
	case meta.Bool, meta.Enum:
		return meta.BoolCell(rapid.Bool().Draw(t, "bool"))
	case meta.Int:
		return meta.Cell(rapid.Int64Range(data.Min, data.Max).Draw(t, "int"))
	case meta.Real:
		x := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.Inf(1), math.Inf(-1), math.NaN()})).Draw(t, "real")
		if data.Single {
			x = float64(float32(x))
		}
		return meta.RealCell(x)
	case meta.String:
		return m.NewText(rapid.StringOf(rapid.RuneFrom([]rune("a <>&\"'\t\r\n]#é\u0085\u2028😀"))).Draw(t, "string"))
	case meta.Date:
		return text("2024-02-29T13:45:00.000+0100", "1970-01-01")
	}
	return text("65", "10")
}

func TestWriteThenRead(t *testing.T) {
	mm := metamodel(t, "graph.ecore")
	w := xmi.NewWriter(mm, xmi.WriteOptions{})
	rapid.Check(t, func(t *rapid.T) {
		m := models(mm).Draw(t, "model")
		written := string(w.Append(nil, m))
		if got, want := dump(mustRead(t, mm, written).Model), dump(m); got != want {
			t.Fatalf("\n got %s\nwant %s\n%s", got, want, written)
		}
		if fresh := string(xmi.NewWriter(mm, xmi.WriteOptions{}).Append(nil, m)); fresh != written {
			t.Fatalf("a used writer gives\n%s\nand a new one\n%s", written, fresh)
		}
	})
}

func TestEMFOpensWhatIsWritten(t *testing.T) {
	mm, dir := metamodel(t, "graph.ecore"), filepath.Join(t.TempDir(), "a suite")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	w, sizes := xmi.NewWriter(mm, xmi.WriteOptions{Dir: dir}), make([]int, 150)
	for seed := range sizes {
		m := models(mm).Example(seed)
		sizes[seed] = m.Size()
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.xmi", seed)), w.Append(nil, m), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for i, verdict := range emftest.Accept(t, emftest.Job{Models: dir})[0].Models {
		if verdict.Objects != sizes[i] {
			t.Errorf("%s: EMF finds %d objects of %d", verdict.File, verdict.Objects, sizes[i])
		}
	}
}

func TestDialect(t *testing.T) {
	mm := metamodel(t, "graph.ecore")
	m := mustRead(t, mm, `<g:Node NS xmlns:i="urn:graph:inner" name="a&#9;b" members="//@only" left="/">
		<children xsi:type="g:Values" tags="x"><href>h</href></children><only xsi:type="i:Node"/></g:Node>`).Model
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<g:Node xmi:version="2.0"` + header + ` xmlns:g_1="urn:graph:inner"` +
		` xsi:schemaLocation="urn:graph ../testdata/graph.ecore urn:graph:inner ../testdata/graph.ecore#//inner" name="a&#x9;b" members="//@only">
  <children xsi:type="g:Values">
    <tags>x</tags>
    <href>h</href>
  </children>
  <only xsi:type="g_1:Node" team="/"/>
  <left href="#/"/>
  <right href="#/"/>
</g:Node>
`
	if got := string(xmi.NewWriter(mm, xmi.WriteOptions{Dir: "out"}).Append(nil, m)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDeepContainmentTakesLinearSpace(t *testing.T) {
	const depth = 50_000
	mm := metamodel(t, "graph.ecore")
	m, node := model.New(mm), mm.Classes[0]
	root := m.Create(node)
	last := root
	for range depth {
		child := m.Create(node)
		m.Add(last, node.Feature("only"), child.Cell())
		last = child
	}
	m.Add(root, node.Feature("next"), last.Cell())
	written := xmi.NewWriter(mm, xmi.WriteOptions{}).Append(nil, m)
	if len(written) > 200*depth {
		t.Errorf("%d bytes", len(written))
	}
	again := mustRead(t, mm, string(written)).Model
	if target, _ := again.Value(root, node.Feature("next")); again.Size() != m.Size() || target != last.Cell() {
		t.Errorf("%d objects, and a link to %d", again.Size(), target)
	}
}

// tree returns a model in which each object has a name and a link, as is usual.
func tree(mm *meta.Metamodel, size int) *model.Model {
	m, c := model.New(mm), mm.Classes[0]
	for i := range size {
		o := m.Create(c)
		m.Add(o, c.Feature("name"), m.NewText(fmt.Sprint("node ", i)))
		m.Add(o, c.Feature("next"), meta.Cell(1+7919%(i+1)))
		if i > 0 {
			m.Add(model.Object(1+(i-1)/8), c.Feature("children"), o.Cell())
		}
	}
	return m
}

func TestWriterDoesNotAllocate(t *testing.T) {
	mm := metamodel(t, "graph.ecore")
	w := xmi.NewWriter(mm, xmi.WriteOptions{Dir: "."})
	all := []*model.Model{tree(mm, 100), mustRead(t, mm, `<g:Values NS ratio="1e-9" count="-3" tags="a b"/>`).Model}
	var out []byte
	allocations := testing.AllocsPerRun(10, func() {
		for _, m := range all {
			out = w.Append(out[:0], m)
		}
	})
	if allocations > 0 || !strings.Contains(string(out), `ratio="1.0E-9"`) {
		t.Errorf("%v allocations for\n%s", allocations, out)
	}
}

func BenchmarkWrite(b *testing.B) {
	mm := metamodel(b, "graph.ecore")
	w, m := xmi.NewWriter(mm, xmi.WriteOptions{Dir: "."}), tree(mm, 1000)
	var out []byte
	for b.Loop() {
		out = w.Append(out[:0], m)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*m.Size()), "ns/object")
}
