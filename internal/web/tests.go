package web

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/modelsmith-dev/modelsmith"
)

func test(r *request) (string, func() (*Document, error)) {
	files := arguments(r.query["file"]...)
	return Command(words("test"), files, r.flags("seed")), func() (*Document, error) {
		seed, err := r.seed()
		if err != nil {
			return nil, err
		}
		defer r.relayEnded(runKey(r.query["file"], seed))()
		report, err := r.runTests(r.query["file"], seed)
		if err != nil {
			return nil, err
		}
		return Tests(report, r.flags("seed")), nil
	}
}

func runKey(files []string, seed uint64) string { return fmt.Sprintf("%q %d", files, seed) }

// runTests depends on whole folders, since the report does not know what its models refer to.
func (r *request) runTests(files []string, seed uint64) (*modelsmith.TestReport, error) {
	key, log := runKey(files, seed), &testLog{}
	return remember(r, r.runs, key, func() (*modelsmith.TestReport, error) {
		r.running.Store(key, log)
		defer r.running.Delete(key)
		report, err := modelsmith.Test(r.ctx, files, modelsmith.TestOptions{Seed: seed, Path: r.Path, Ended: log.add})
		if err != nil {
			return nil, err
		}
		for _, file := range report.Inputs() {
			r.dependOn(filepath.Dir(file))
		}
		if report.Errors > 0 {
			r.dependOn(".")
		}
		return report, nil
	})
}

// A testNode is a file, a test or a part of one.
type testNode struct {
	modelsmith.TestResult
	Tests   []testNode `json:"tests,omitempty"`
	Command string     `json:"command,omitempty"` // that runs this test alone
	Figure  int        `json:"figure,omitempty"`
	Trace   *trace     `json:"trace,omitempty"`
}

// Tests returns the document of a run of tests. The flags are those that running one of them again needs.
func Tests(report *modelsmith.TestReport, flags []string) *Document {
	d, files := &Document{view: "tests"}, []testNode{}
	for _, file := range report.Files {
		node := d.testNode(file)
		for i, t := range node.Tests {
			node.Tests[i].Command = Command(words("test"), arguments(file.Name), words("--run", "^"+regexp.QuoteMeta(t.Name)+"$", "-v"), flags)
		}
		files = append(files, node)
	}
	totals := *report
	totals.Files = nil
	d.body = struct {
		modelsmith.TestReport
		Files []testNode `json:"files"`
	}{totals, files}
	return d
}

// passedRank puts the pictures of what passed behind those of failures, but for the early states of a long trace.
const passedRank = 50

func (d *Document) testNode(result *modelsmith.TestResult) testNode {
	node, first := testNode{TestResult: *result}, len(d.figures)
	node.TestResult.Tests = nil
	if node.Trace = d.addTrace(result); node.Trace == nil && result.HasModel() {
		node.Figure = d.addFigure(result.Draw)
	}
	for i := first; i < len(d.figures) && result.Status == modelsmith.TestPassed; i++ {
		d.figures[i].rank += passedRank
	}
	for _, part := range result.Tests {
		node.Tests = append(node.Tests, d.testNode(part))
	}
	return node
}
