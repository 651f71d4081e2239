// Package fuzz_test feeds each language to the public API, from parsing through checking to a short run.
package fuzz_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// patience ends each search, and is the only bound on the larger seeds.
const patience = 100 * time.Millisecond

// A trial is one fuzzed file, which lies beside the seed that it came from.
type trial struct {
	*testing.T
	ctx        context.Context //nolint:containedctx // as long-lived as the T
	path, seed string
}

// ok reports whether a call succeeded. Any error will do, if it can be printed and is no recovered panic.
func (t trial) ok(err error) bool {
	for _, d := range modelsmith.Diagnostics(err) {
		if d.Code == "internal" || strings.Contains(d.Message, "%!") && !strings.Contains(t.text(), "%") {
			t.Fatal(d)
		}
	}
	return err == nil
}

func (t trial) text() string {
	text, _ := os.ReadFile(t.path)
	return string(text)
}

// A workspace is a copy of the examples and of the other seeds, which no fuzzed path can leave.
type workspace struct {
	*testing.F
	home, dir string
}

func enter(f *testing.F) workspace {
	f.Helper()
	dir := f.TempDir()
	home, err := os.Getwd()
	err = errors.Join(err,
		os.CopyFS(dir, os.DirFS("../../examples")),
		os.CopyFS(filepath.Join(dir, "atl"), os.DirFS("../atl/testdata")),
		os.CopyFS(filepath.Join(dir, "uml"), os.DirFS("../format/uml/testdata")),
		os.CopyFS(filepath.Join(dir, "zoo"), os.DirFS("../ocl/eval/testdata")),
	)
	archive, errParse := txtar.ParseFile("testdata/seeds.txtar")
	if errParse != nil {
		f.Fatal(errParse)
	}
	if err = errors.Join(err, txtar.Write(archive, dir), input.Confine(dir)); err != nil {
		f.Fatal(err)
	}
	f.Chdir(dir)
	return workspace{f, home, dir}
}

// fuzz tries variants of the files that match some patterns.
func (f workspace) fuzz(try func(trial), patterns ...string) {
	var seeds []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if seeds = append(seeds, matches...); len(matches) == 0 {
			f.Fatal("no seed matches", pattern)
		}
	}
	texts := make([]string, len(seeds))
	for i, seed := range seeds {
		texts[i] = trial{path: seed}.text()
		f.Add(uint8(i), texts[i], []byte{})
	}
	e := newEditor(texts)
	f.Chdir(f.home) // where the engine starts its workers, and keeps its corpus
	f.Fuzz(func(t *testing.T, which uint8, text string, edits []byte) {
		t.Chdir(f.dir)
		seed := seeds[int(which)%len(seeds)]
		path := filepath.Join(filepath.Dir(seed), "fuzzed"+filepath.Ext(seed))
		text = e.edit(text, edits)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = os.Remove(path) }()
		t.Logf("%s:\n%s", path, text)
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		try(trial{t, ctx, path, seed})
	})
}

// An editor changes whole tokens and lines. Changes of bytes alone seldom get past a parser.
type editor struct {
	token *regexp.Regexp
	words []string
}

func newEditor(texts []string) editor {
	e := editor{token: regexp.MustCompile(`\s*(\w+|->|<-|=>|::|\.\.|(?s:.))`)}
	e.words = e.token.FindAllString(strings.Join(texts, " ")+" 0 -1 2147483647 9223372036854775807 99999999999999999999 1e999 '' é", -1)
	e.words = slices.Compact(slices.Sorted(slices.Values(e.words)))
	return e
}

// edit takes five bytes for each change: its kind, its place, and what it takes from where.
func (e editor) edit(text string, edits []byte) string {
	const mostEdits = 8
	for n := 0; len(edits) >= 5 && n < mostEdits && text != ""; n, edits = n+1, edits[5:] {
		parts := e.token.FindAllString(text, -1)
		if edits[0]&8 != 0 {
			parts = slices.Collect(strings.Lines(text))
		}
		at, from := (int(edits[1])<<8|int(edits[2]))%len(parts), int(edits[3])<<8|int(edits[4])
		span := func(start int) []string { return parts[start:min(len(parts), start+1+int(edits[0]>>5))] }
		switch edits[0] & 7 {
		case 0:
			parts = slices.Delete(parts, at, at+len(span(at)))
		case 1:
			parts = slices.Insert(parts, at, slices.Clone(span(from%len(parts)))...)
		case 2:
			parts = slices.Insert(parts, at, e.words[from%len(e.words)])
		case 3, 4:
			parts[at] = e.words[from%len(e.words)]
		default:
			parts[at] = parts[from%len(parts)]
		}
		text = strings.Join(parts, "")
	}
	return text
}
