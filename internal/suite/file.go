package suite

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/consistency"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/example"
	"github.com/modelsmith-dev/modelsmith/internal/mmspec"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/scenario"
)

// kinds lists the languages of tests. To add one, give it a line here.
func kinds() []mtest.Kind {
	return []mtest.Kind{
		example.Examples(),
		example.Units(),
		mmspec.Kind(),
		consistency.Tests(),
		scenario.Tests(),
	}
}

// A file is an .mtest file as it is written:
//
//	file    ::= ("metamodel" | "language") STRING setting* test*
//	setting ::= "constraints" STRING | "path" STRING | "skip" NAME ("," NAME)* | bounds
//	          | "legend" STRING | "induced" "constraints"
type file struct {
	mtest.File
	metamodel                 notation.Name
	constraints, paths, skips []notation.Name
	legend                    []notation.Name
	induced, reactive         bool
	tests                     []*mtest.Test
}

// parse returns what it could read, and the first mistake of each test.
func parse(src *diag.Source) (*file, error) {
	p, f := notation.NewParser(src), &file{File: mtest.File{Source: src}}
	if f.reactive = p.Accept("language"); f.reactive {
		f.metamodel = p.String("the path of a .rules file")
	} else if p.Accept("metamodel") {
		f.metamodel = p.String("the path of a metamodel")
	} else {
		p.Expected(`the first line, such as metamodel "house.ecore"`)
	}
	for more := true; more; {
		more = f.parseSetting(p)
	}
	const mostErrors = 20
	errs := diag.From(p.Err())
	for all := kinds(); p.More() && len(errs) < mostErrors; {
		start := p.Pos()
		if f.parseTest(p, all); p.Err() != nil {
			errs = append(errs, diag.From(p.Err())...)
			p.Recover(start, func() bool { return surelyAtTest(p, all) })
		}
	}
	return f, errs.Err()
}

// surelyAtTest is true only where no part of a test could stand, such as an object or a rule.
func surelyAtTest(p *notation.Parser, kinds []mtest.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind mtest.Kind) bool {
		begins := func(t syntax.Token) bool { return t.Kind == syntax.Word && slices.Contains(kind.Keywords, t.Text) }
		if kind.Unmarked {
			return p.Peek(1).Is(":") && begins(p.Peek(2))
		}
		return begins(p.Token) && p.Peek(1).Kind != syntax.Symbol
	})
}

// parseSetting reads a line of the header, if one comes next.
func (f *file) parseSetting(p *notation.Parser) bool {
	switch {
	case p.Peek(1).Is(":"): // the name of a test
		return false
	case p.Accept("constraints"):
		f.constraints = append(f.constraints, p.String("the path of an OCL file"))
	case p.Accept("induced"):
		p.Expect("constraints")
		f.induced = true
	case p.Accept("legend"):
		f.legend = []notation.Name{p.String("the path of a legend")}
	case p.Accept("path"):
		f.paths = append(f.paths, p.String("the path of a folder"))
	case p.Accept("skip"):
		f.skips = append(f.skips, notation.Commas(p, func() notation.Name { return p.Path("a constraint") })...)
	case mtest.AtBounds(p):
		f.Bounds.Parse(p)
	default:
		return false
	}
	return true
}

func (f *file) parseTest(p *notation.Parser, kinds []mtest.Kind) {
	unmarked := notation.IsName(p.Token) && p.Peek(1).Is(":")
	var keywords []string
	for _, kind := range kinds {
		if unmarked && kind.Unmarked || !unmarked && slices.ContainsFunc(kind.Keywords, func(word string) bool { return p.At(word) }) {
			f.tests = append(f.tests, kind.Parse(p))
			return
		}
		for _, word := range kind.Keywords {
			keywords = append(keywords, strconv.Quote(word))
		}
	}
	if start := p.Pos(); p.At("metamodel") || p.At("language") {
		p.Fail(start, "test/misplaced", "a file has one %s, on its first line", start.Text())
	} else if f.parseSetting(p) {
		p.Fail(start, "test/misplaced", "%s must come before the first test", start.Text())
	}
	p.Expected(fmt.Sprintf("a test, which begins with %s", diag.Series(keywords, "or")))
}

// check returns a way to run each test, or all mistakes in them.
func (f *file) check() (runs []mtest.Run, errs diag.List) {
	_, err := f.Bounds.Resolve(&f.File)
	named, errs := map[string]*mtest.Test{}, diag.From(err)
	for _, test := range f.tests {
		if errs.Full() {
			break
		}
		if first := named[test.Name.Text]; first != nil {
			errs.Add(test.Name.Pos, "test/duplicate-name", "there is already a test %s", test.Name.Text).Notes =
				[]diag.Note{{Pos: first.Name.Pos, Message: "the first"}}
		}
		named[test.Name.Text] = test
		run, err := test.Check(&f.File)
		runs, errs = append(runs, run), append(errs, diag.From(err)...)
	}
	if len(f.tests) == 0 {
		errs.Add(f.metamodel.Pos, "test/no-tests", "this file has no test")
	}
	errs.Sort() // and a mistake in the file's bounds, which each example meets, is told once
	return runs, slices.CompactFunc(errs, func(a, b *diag.Diagnostic) bool { return a.Pos == b.Pos && a.Message == b.Message })
}
