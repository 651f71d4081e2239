package consistency

import (
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
)

func TestVerifyRefusesFalseWitnesses(t *testing.T) {
	const cd = `classdiagram cd { <<singleton>> class S; abstract class A; class B extends A; class C { int x; } class D;
		association [0..1] A <-> C [0..1]; composition D -> D; composition B -> D; association [1] B -> (must) S; }`
	read, err := umlp.ReadCD("cd.cd", func(string) (*diag.Source, error) { return &diag.Source{Text: cd}, nil }, ecore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	diagram := func(body string) *umlp.ObjectDiagram {
		d, err := umlp.ReadOD(&diag.Source{Text: "objectdiagram od { " + body + " }"}, read.Meta)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	const base = "b:B {}; s:S {}; link b -> (must) s; "
	for witness, want := range map[string]string{
		base:                                                      "subtypes",
		base + "z:Z {};":                                          "objects links subtypes classes",
		base + "d:D { y = 1; };":                                  "objects links subtypes cdAttrs",
		"b:B {}; s:S {};":                                         "has lost a link",
		"b:D {}; s:S {}; link b -> (must) s;":                     "has lost its name or type",
		"b:A {}; s:S {}; link b -> (must) s;":                     "no concrete class",
		base + "t:S {}; link b -> (must) t;":                      "there are 2 of S",
		base + "c:C {};":                                          "lacks C.x",
		base + "c:C { x = true; };":                               "has a bad C.x",
		base + "d:D { y = 1; }; e:D {};":                          "only some have D.y",
		base + "d:D { y = 1; }; e:D { y = true; };":               "two types",
		base + "link s -> b;":                                     "S has no role b",
		base + "c:C { x = 1; }; link b -> c;":                     "has a bad partner",
		base + "d:D {}; link d -> (d) s;":                         "has a bad partner",
		base + "e:B {}; link e -> (must) s;":                      "breaks the multiplicity",
		base + "d:D {}; e:D {}; link b, d -> e;":                  "two wholes",
		base + "d:D {}; e:D {}; link d -> e; link e -> d;":        "part of itself",
		base + "c:C { x = 1; }; e:C { x = 1; }; link b <-> c, e;": "breaks the multiplicity of A.c",
	} {
		needs, err := verify(read.Meta, true, diagram("b:A {}; s:S {}; link b -> (must) s;"), diagram(witness))
		if got := strings.Join(needs.Names(), " "); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q and %v, want %s", witness, got, err, want)
		}
	}
}
