package limits_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestThePageIsTrue compares the numbers in each row with the constants that its comment names, in order.
func TestThePageIsTrue(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`\| ([^|]*) <!-- (.*) --> \|`).FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("no row names a constant")
	}
	number := regexp.MustCompile(`(\d[\d,]*)( million| MiB)?`)
	for _, row := range rows {
		stated := number.FindAllStringSubmatch(row[1], -1)
		for i, name := range strings.Fields(row[2]) {
			n, _ := strconv.ParseInt(strings.ReplaceAll(stated[i][1], ",", ""), 10, 64)
			n *= map[string]int64{"": 1, " million": 1_000_000, " MiB": 1 << 20}[stated[i][2]]
			if value := valueOf(t, name); value != n {
				t.Errorf("%s is %d, but the page says %s", name, value, stated[i][0])
			}
		}
	}
}

// valueOf evaluates a constant such as ocl/eval.MaxWork, which must mention no other.
func valueOf(t *testing.T, qualified string) int64 {
	dir, name, _ := strings.Cut(qualified, ".")
	paths, _ := filepath.Glob(filepath.Join("..", dir, "*.go"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		if !strings.Contains(string(text), name) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			if i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name }); i >= 0 {
				result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(spec.Values[i]))
				if err != nil {
					t.Fatal(qualified, err)
				}
				value, _ := constant.Int64Val(result.Value)
				return value
			}
		}
	}
	t.Fatal("there is no constant", qualified)
	return 0
}
