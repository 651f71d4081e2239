package syntax

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"1 +":                             "t:1:4: expected an expression, but the text ends",
		"if a then b endif":               `t:1:13: expected "else", found "endif"`,
		"a = 'b":                          "t:1:5: this string has no closing quote",
		"a = ‘b’":                         "t:1:5: a string needs straight quotes",
		"a /* b":                          "t:1:3: this comment has no closing */",
		"a != b":                          "t:1:3: unexpected character '!'",
		"a^m()":                           "t:1:2: message expressions (^) are not supported",
		"1e999":                           "t:1:1: the number 1e999 is too large",
		strings.Repeat("(", 100_000):      "nested more than 2000 deep",
		strings.Repeat("1+", 5000) + "1":  "nested more than 2000 deep",
		"a" + strings.Repeat(".b", 5000):  "nested more than 2000 deep",
		strings.Repeat("Set(", 5000) + "": "nested more than 2000 deep",
	} {
		if _, err := ParseExpr(&diag.Source{Name: "t", Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %s", text, err, want)
		}
	}
}

const document = `import m : 'a b.ecore#/' include 'more.ocl'
package p::q
context c : C inv: body = context.package inv broken: 1 + inv named('why'): pre
context C::f(x : Set(Integer)[*|1]) : D[?] pre: true post p: result = x@pre
context C static def: g() : Tuple(a : Real) = Tuple{a = 1.5e3}
endpackage`

func TestAFaultStaysInItsClause(t *testing.T) {
	file, err := ParseFile(&diag.Source{Text: document})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, context := range file.Contexts {
		for _, c := range context.Clauses {
			if c.Fault != nil {
				got = append(got, c.Name+" fails")
			} else {
				got = append(got, c.Body.Pos.Text())
			}
		}
	}
	const want = "body = context.package; broken fails; pre; true; result = x@pre; Tuple{a = 1.5e3}"
	if strings.Join(got, "; ") != want || len(file.Imports) != 2 || file.Imports[0].Resource() != "a b.ecore" {
		t.Errorf("got %q and the imports %v", got, file.Imports)
	}
}

func TestQuotingReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		for _, quoted := range []string{Quote(text), QuoteName(text)} {
			scanner := NewScanner(&diag.Source{Text: quoted})
			if token := scanner.Next(); token.Text != text || token.End != len(quoted) {
				t.Fatalf("%s reads as %q", quoted, token.Text)
			}
		}
	})
}

func FuzzParseFile(f *testing.F) {
	f.Add(document)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := ParseFile(&diag.Source{Text: text})
		if (file == nil) == (err == nil) || err != nil && err.Error() == "" {
			t.Fatalf("got %v and %v", file, err)
		}
	})
}
