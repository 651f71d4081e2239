package xmi_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

const header = ` xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:g="urn:graph"`

func metamodel(tb testing.TB, name string) *meta.Metamodel {
	tb.Helper()
	read, err := ecore.Read(filepath.Join("testdata", name), ecore.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return read.Meta
}

// read reads texts named 0.xmi, 1.xmi and so on, of which the first is the model. In each, NS
// stands for the usual namespaces.
func read(mm *meta.Metamodel, texts ...string) (*xmi.Result, error) {
	sources := map[string]*diag.Source{}
	for i, text := range texts {
		name := fmt.Sprintf("%d.xmi", i)
		sources[name] = &diag.Source{Name: name, Text: strings.Replace(text, " NS ", header+" ", 1)}
	}
	return xmi.Read(mm, sources["0.xmi"], func(uri, _ string) (*diag.Source, error) { return sources[uri], nil })
}

func mustRead(tb interface{ Fatalf(string, ...any) }, mm *meta.Metamodel, texts ...string) *xmi.Result {
	result, err := read(mm, texts...)
	if err != nil {
		tb.Fatalf("%v\n%s", err, texts[0])
	} else if len(result.Faults)+len(result.Warnings) > 0 {
		tb.Fatalf("%v%v\n%s", result.Faults, result.Warnings, texts[0])
	}
	return result
}

// dump describes a model with its objects numbered in the order of its tree, so that two models are
// equal if their dumps are.
func dump(m *model.Model) string {
	var order []model.Object
	number := map[model.Object]int{}
	var visit func(o model.Object)
	visit = func(o model.Object) {
		order = append(order, o)
		number[o] = len(order)
		for _, f := range m.Class(o).Features {
			for _, child := range m.Values(o, f) {
				if f.Containment {
					visit(model.Object(child))
				}
			}
		}
	}
	for root := range m.Roots() {
		visit(root)
	}
	var lines []string
	for _, o := range order {
		words := []string{m.Class(o).Package.Name + "." + m.Class(o).Name}
		for _, f := range m.Class(o).Features {
			var values []string
			for _, value := range m.Values(o, f) {
				if f.Data != nil {
					values = append(values, fmt.Sprintf("%q", m.Spell(f.Data, value)))
				} else {
					values = append(values, fmt.Sprint(number[model.Object(value)]))
				}
			}
			if len(values) > 0 && !f.IsContainer() {
				words = append(words, f.Name+"="+strings.Join(values, ","))
			}
		}
		lines = append(lines, strings.TrimPrefix(strings.Join(words, " "), "graph."))
	}
	return strings.Join(lines, "; ")
}
