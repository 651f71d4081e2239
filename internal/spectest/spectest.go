// Package spectest makes specs for tests from a few lines of text, and at random.
package spectest

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Failer is a testing.TB or a rapid.T.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Spec compiles a metamodel and its OCL. The metamodel has a class on each line:
//
//	abstract Item < Named Priced { count:Int[1,1] *parts:Item[0,*]#whole whole:Item#parts }
//
// A star marks a containment, and # names the opposite. At the end, ! marks an ID and ~ a feature that
// may hold a value twice. The bounds default to [0,1]. The data types are Bool, Int, Long,
// Small (-1 to 2), Real, String, Date and Colour (red, green, blue). An operation has a line of its own:
//
//	Item::price(rate:Real[1,1]):Int
func Spec(t Failer, metamodel, ocl string) *core.Spec {
	t.Helper()
	mm, err := meta.Seal([]*meta.Package{parse(metamodel)}, nil)
	if err != nil {
		t.Fatalf("%v", err)
	}
	file, err := syntax.ParseFile(&diag.Source{Name: "test.ocl", Text: ocl})
	if err != nil {
		t.Fatalf("%v", err)
	}
	spec, err := core.Compile(mm, nil, []*syntax.File{file}, core.Options{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return spec
}

// Class returns the class with that name, or nil.
func Class(spec *core.Spec, name string) *meta.Class {
	for _, c := range spec.Meta.Classes {
		if c.Name == name {
			return c
		}
	}
	return nil
}

func parse(text string) *meta.Package {
	classPattern := regexp.MustCompile(`(?m)^\s*(abstract )?(\w+)(?: < ([\w ]+))? *(?:\{(.*)\})?$`)
	featurePattern := regexp.MustCompile(`(\*)?(\w+):(\w+)(?:\[(\d+),(\d+|\*)\])?(?:#(\w+))?([!~])?`)
	p := &meta.Package{Name: "test", URI: "http://example.org/test", Prefix: "test"}
	types := dataTypes(p)
	classes, features := map[string]*meta.Class{}, map[string]*meta.Feature{}
	declarations := classPattern.FindAllStringSubmatch(text, -1)
	for _, d := range declarations {
		classes[d[2]] = &meta.Class{Name: d[2], Abstract: d[1] != ""}
		p.Classes = append(p.Classes, classes[d[2]])
	}
	for _, d := range declarations {
		c := classes[d[2]]
		for super := range strings.FieldsSeq(d[3]) {
			c.Supers = append(c.Supers, classes[super])
		}
		for _, m := range featurePattern.FindAllStringSubmatch(d[4], -1) {
			f := &meta.Feature{
				Name: m[2], Containment: m[1] != "", Target: classes[m[3]], Data: types[m[3]], IsID: m[7] == "!",
				Lower: bound(m[4], 0), Upper: bound(m[5], 1), Ordered: true, Unique: m[7] != "~",
			}
			c.Own, features[c.Name+"."+f.Name] = append(c.Own, f), f
			if opposite := features[m[3]+"."+m[6]]; opposite != nil {
				f.Opposite, opposite.Opposite = opposite, f
			}
		}
	}
	parseOperations(text, classes, types)
	return p
}

func bound(text string, otherwise int) int {
	if text == "*" {
		return meta.Unbounded
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}

func dataTypes(p *meta.Package) map[string]*meta.DataType {
	p.DataTypes = []*meta.DataType{
		{Name: "Bool", Kind: meta.Bool, Primitive: true},
		{Name: "Int", Kind: meta.Int, Primitive: true, Min: math.MinInt32, Max: math.MaxInt32},
		{Name: "Long", Kind: meta.Int, Primitive: true, Min: math.MinInt64, Max: math.MaxInt64},
		{Name: "Small", Kind: meta.Int, Primitive: true, Min: -1, Max: 2},
		{Name: "Real", Kind: meta.Real, Primitive: true},
		{Name: "String", Kind: meta.String},
		{Name: "Date", Kind: meta.Date},
		{Name: "Colour", Kind: meta.Enum},
	}
	types := map[string]*meta.DataType{}
	for _, t := range p.DataTypes {
		t.Package, types[t.Name] = p, t
	}
	for value, name := range []string{"red", "green", "blue"} {
		types["Colour"].Literals = append(types["Colour"].Literals, meta.Literal{Name: name, Text: name, Value: value})
	}
	return types
}
