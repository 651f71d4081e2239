package sketch

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const maps = `
URLMap { title:String *parts:A[0,*]#whole kit:Colour tags:Int[0,*] }
A { whole:URLMap#parts context:A }
A1 < A`

func TestPrint(t *testing.T) {
	spec := spectest.Spec(t, maps, "")
	m := model.New(spec.Meta)
	create := func(class string) model.Object { return m.Create(spectest.Class(spec, class)) }
	add := func(o model.Object, feature string, value meta.Cell) { m.Add(o, m.Class(o).Feature(feature), value) }
	second, first, root, lone := create("A"), create("A1"), create("URLMap"), create("A")
	add(root, "parts", first.Cell())
	add(root, "parts", second.Cell())
	add(root, "kit", 2)
	add(first, "context", lone.Cell())
	for n := range 10 {
		add(root, "tags", meta.Cell(1_000_000_000+n))
	}
	const want = `urlMap1 : URLMap {
  ref parts = a1_1, a1
  attr kit = blue
  attr tags = 1000000000, 1000000001, 1000000002, 1000000003, 1000000004, 1000000005, 1000000006,
    1000000007, 1000000008, 1000000009
}
a1_1 : A1 {
  ref _'context' = a2
}
a1 : A {}
a2 : A {}
`
	if got := Print(m); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTextStaysText(t *testing.T) {
	spec := spectest.Spec(t, maps, "")
	class := spectest.Class(spec, "URLMap")
	rapid.Check(t, func(t *rapid.T) {
		title, m := rapid.String().Draw(t, "title")+"'\x1b[2J\u202e\n}", model.New(spec.Meta)
		m.Set(m.Create(class), class.Feature("title"), m.NewText(title))
		text := Print(m)
		if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("%q has a control character", text)
		}
		var literals []string
		scanner := syntax.NewScanner(&diag.Source{Text: text})
		for token := scanner.Next(); token.Kind != syntax.End; token = scanner.Next() {
			if token.Kind == syntax.String || token.Kind == syntax.Bad {
				literals = append(literals, token.Text)
			}
		}
		if !slices.Equal(literals, []string{title}) {
			t.Fatalf("%q reads back as %q", title, literals)
		}
	})
}
