package load

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

const library = "../../testdata/library/"

func TestOCLInAnyUsualEncoding(t *testing.T) {
	const text = "context library::Author\r\ninv: name = 'Zoë'\r\n"
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, charmap.ISO8859_1, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		path := filepath.Join(t.TempDir(), "règles 1.ocl")
		data, _ := e.NewEncoder().Bytes([]byte(text))
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		p, err := Open(library+"library.ecore", Options{OCL: []string{path}})
		if err != nil {
			t.Fatal(e, err)
		}
		m, err := p.Model(library + "good.xmi")
		if err != nil {
			t.Fatal(err)
		}
		if report := validate.New(m.Spec).Check(m.Model); !report.Valid() || report.Checks != 1 || len(p.Files) != 2 {
			t.Errorf("%s: %+v from %v", e, report, p.Files)
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		if _, err := Open(library+"library.ecore", Options{OCL: []string{library + "library.ocl"}}); err != nil {
			b.Fatal(err)
		}
	}
}
