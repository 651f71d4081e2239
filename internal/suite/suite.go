// Package suite finds and reads .mtest files, and runs every kind of test into one tree of results.
package suite

import (
	"context"
	"regexp"
	"runtime"
	"sync"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
)

// Options say which tests to run, and how.
type Options struct {
	mtest.Options
	Run  *regexp.Regexp // only tests whose name it matches; nil for all
	Path []string       // further folders under which other metamodels are sought
	// Each, if set, is given the result of each file as soon as it and those before it are complete.
	Each func(*mtest.Result)
}

// An Outcome is the results of a run.
type Outcome struct {
	// Files holds a result for each file, or for a path that leads to none, in the order of the paths.
	Files []*mtest.Result
	// Inputs are the files that were read, which no report may replace.
	Inputs []string
}

type runner struct {
	Options
	Outcome
	projects map[string]*load.Project
	slots    chan struct{} // holds a token for each test that is running
	selected int
}

// A pending file has tests that may still be running.
type pending struct {
	result *mtest.Result
	tests  []*mtest.Result
	sync.WaitGroup
}

// Run runs the tests under the paths in parallel. A mistake in a file is part of that file's result.
// The error is the cause of the context's end, or says that Options.Run matches no test.
func Run(ctx context.Context, paths []string, opts Options) (*Outcome, error) {
	r := &runner{Options: opts, projects: map[string]*load.Project{}, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	const filesAhead = 64
	queue := make(chan *pending, filesAhead)
	go func() {
		defer close(queue)
		r.startAll(ctx, paths, queue)
	}()
	status := mtest.Passed
	for file := range queue {
		file.Wait()
		for _, test := range file.tests {
			file.result.Add(test)
		}
		r.Files, status = append(r.Files, file.result), max(status, file.result.Status)
		if r.Each != nil && ctx.Err() == nil {
			r.Each(file.result)
		}
	}
	if ctx.Err() == nil && r.selected == 0 && status != mtest.Broken {
		return nil, diag.New(diag.Pos{}, "test/no-tests", "no test has a name that matches %s", r.Run)
	}
	return &r.Outcome, context.Cause(ctx)
}

func (r *runner) startAll(ctx context.Context, paths []string, queue chan<- *pending) {
	seen := map[string]bool{}
	for _, path := range paths {
		files, errs := testFiles(path)
		if errs != nil {
			queue <- &pending{result: broken(path, errs)}
		}
		for _, file := range files {
			if key := xmlfile.Absolute(file); !seen[key] && ctx.Err() == nil {
				seen[key] = true
				if started := r.start(ctx, file); started.tests != nil || started.result.Errors != nil {
					queue <- started
				}
			}
		}
	}
}

func broken(path string, errs diag.List) *mtest.Result {
	return &mtest.Result{Name: path, Kind: "file", Status: mtest.Broken, Errors: errs}
}

// start checks a whole file, and starts those of its tests that are asked for.
func (r *runner) start(ctx context.Context, path string) *pending {
	r.Inputs = append(r.Inputs, path)
	f, err := r.read(path)
	if err != nil {
		return &pending{result: broken(path, diag.From(err))}
	}
	runs, errs := f.check()
	if r.Inputs = append(append(r.Inputs, f.Inputs...), f.Project.Files...); errs != nil {
		return &pending{result: broken(path, errs)}
	}
	file := &pending{result: &mtest.Result{Name: path, Kind: "file"}}
	for i, test := range f.tests {
		if r.Run != nil && !r.Run.MatchString(test.Name.Text) {
			continue
		}
		result := &mtest.Result{}
		file.tests, r.selected = append(file.tests, result), r.selected+1
		r.slots <- struct{}{}
		file.Go(func() {
			defer func() { <-r.slots }()
			if ran := runs[i](ctx); ctx.Err() == nil {
				*result = *ran
				result.Name, result.Kind, result.Pos = test.Name.Text, test.Kind, test.Name.Pos
			}
		})
	}
	return file
}
