package sketch

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

func bindText(t spectest.Failer, mm *meta.Metamodel, text string) *Binding {
	t.Helper()
	p := notation.NewParser(&diag.Source{Text: text})
	s := Parse(p)
	if p.More() || p.Err() != nil {
		t.Fatalf("%v in\n%s", p.Err(), text)
	}
	return Bind(s, mm)
}

func drawModel(t *rapid.T, mm *meta.Metamodel) *model.Model {
	m := model.New(mm)
	for range rapid.IntRange(1, 5).Draw(t, "size") {
		m.Create(rapid.SampledFrom(mm.Object.Concrete).Draw(t, "class"))
	}
	objects := rapid.SampledFrom(slices.Collect(m.Objects()))
	for range rapid.IntRange(0, 20).Draw(t, "values") {
		o, to := objects.Draw(t, "owner"), objects.Draw(t, "target")
		switch f := rapid.SampledFrom(m.Class(o).Features).Draw(t, "feature"); {
		case f.Target != nil:
			if !f.IsContainer() && (!f.Containment || !m.Within(o, to)) {
				m.Add(o, f, to.Cell())
			}
		case f.Data.Kind == meta.String:
			m.Add(o, f, m.NewText(rapid.String().Draw(t, "text")))
		case f.Data.Kind == meta.Real:
			m.Add(o, f, meta.RealCell(rapid.Float64().Draw(t, "real")/float64(rapid.IntRange(0, 3).Draw(t, "divisor"))))
		case f.Data.Kind == meta.Int:
			m.Add(o, f, meta.Cell(rapid.Int64().Draw(t, "integer")))
		default:
			m.Add(o, f, meta.Cell(rapid.IntRange(0, 1).Draw(t, "choice")))
		}
	}
	return m
}

func TestWhatIsPrintedReadsBack(t *testing.T) {
	mm := spectest.Spec(t, `
A { *parts:A[0,*]#whole whole:A#parts to:A[0,*]#from~ from:A[0,*]#to~ peers:A[0,*]#peers ref:A[0,*] attr:String[0,*] null:Real[0,*] }
B < A { n:Long[0,*] on:Bool kit:Colour }`, "").Meta
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t, mm)
		text, names := Print(m), Names(m, nil)
		for _, b := range []*Binding{bindText(t, mm, text), Bind(Of(m, func(model.Object) diag.Pos { return diag.Pos{} }), mm)} {
			if b.Err() != nil || b.Model.Size() != m.Size() {
				t.Fatalf("%v in\n%s", b.Err(), text)
			}
			if again := PrintNamed(b.Model, b.Names()); again != text {
				t.Fatalf("%s\nof %v reads back as\n%s", text, names, again)
			}
		}
	})
}

func TestALinkMayBeGivenAtEitherEnd(t *testing.T) {
	mm := spectest.Spec(t, maps, "").Meta
	const want = "m : URLMap {\n  ref parts = a, b\n  attr kit = red\n}\na : A {}\nb : A {}\n"
	for _, text := range []string{
		"m : URLMap { @^containment ref parts = a, b } a : A {} b : A {}",
		"m : URLMap {} a : A { whole = m } b : A { whole = m }",
		"b : A { whole = m } m : URLMap { parts = a parts = b } a : A { ref whole = m }",
	} {
		if b := bindText(t, mm, text); b.Err() != nil || PrintNamed(b.Model, b.Names()) != want {
			t.Errorf("%s gives %v\n%s", text, b.Err(), PrintNamed(b.Model, b.Names()))
		}
	}
}

func TestNewNamesAvoidThoseGiven(t *testing.T) {
	b := bindText(t, spectest.Spec(t, maps, "").Meta, "a2 : A {}")
	b.Model.Create(b.Model.Class(1))
	b.Model.Create(b.Model.Class(1))
	if got := Names(b.Model, []string{"", "a2"}); !slices.Equal(got, []string{"", "a2", "a1", "a3"}) {
		t.Errorf("got %q", got)
	}
}
