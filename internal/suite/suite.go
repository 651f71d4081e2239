// Package suite finds and reads .mtest files, and runs every kind of test into one tree of results.
package suite

import (
	"context"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/explore"
)

// Options say which tests to run, and how.
type Options struct {
	mtest.Options
	Run  *regexp.Regexp // only tests whose name it matches
	Path []string       // further folders under which other metamodels are sought
	// Skip names constraints to leave out of each metamodel that has them. NoOCL leaves out all.
	Skip  []string
	NoOCL bool
	// Each is given the result of each file, or of a path that leads to none, as soon as it and those
	// before it are complete.
	Each func(*mtest.Result)
	// Ended, unless it is nil, is given the result of each test as it ends, on the test's goroutine.
	Ended func(*mtest.Result)
}

type runner struct {
	Options
	inputs   []string
	projects map[string]opened
	slots    chan struct{} // holds a token for each test that is running
	queue    explore.Queue
	selected int
	skipped  map[string]bool // those of Skip that some metamodel has
}

// A pending file has tests that may still be running.
type pending struct {
	result *mtest.Result
	tests  []*mtest.Result
	sync.WaitGroup
}

// Run runs the tests under the paths in parallel, and returns the files that it read, which no report
// may replace. A mistake in a file is part of that file's result.
// The error is the cause of the context's end, or says that Options.Run or Options.Skip matches nothing.
func Run(ctx context.Context, paths []string, opts Options) (inputs []string, err error) {
	r := &runner{Options: opts, projects: map[string]opened{}, skipped: map[string]bool{}, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	const filesAhead = 64
	queue := make(chan *pending, filesAhead)
	go func() {
		defer close(queue)
		defer diag.Catch(func(err error) { queue <- &pending{result: broken(paths[0], diag.From(err))} })
		r.startAll(ctx, paths, queue)
	}()
	status := mtest.Passed
	for file := range queue {
		file.Wait()
		for _, test := range file.tests {
			file.result.Add(test)
		}
		if status = max(status, file.result.Status); ctx.Err() == nil {
			r.Each(file.result)
		}
	}
	if ctx.Err() != nil || status == mtest.Broken {
		return r.inputs, context.Cause(ctx)
	}
	return r.inputs, r.unusedOptions()
}

func (r *runner) unusedOptions() error {
	if r.selected == 0 {
		return diag.New(diag.Pos{}, "test/no-tests", "no test has a name that matches %s", r.Run)
	}
	for _, name := range r.Skip {
		if !r.skipped[name] {
			return diag.New(diag.Pos{}, "ocl/unknown-skip", "no metamodel has a constraint %s to skip", name)
		}
	}
	return nil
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
	r.inputs = append(r.inputs, path)
	f, err := r.read(path)
	if err != nil {
		return &pending{result: broken(path, diag.From(err))}
	}
	runs, errs := f.check()
	if r.inputs = append(append(r.inputs, f.Inputs...), f.Project.Files...); errs != nil {
		return &pending{result: broken(path, errs)}
	}
	file := &pending{result: &mtest.Result{Name: path, Kind: "file", Notes: r.remarks(f.Project), File: &f.File}}
	for i, test := range f.tests {
		if runs[i] == nil || !r.Run.MatchString(test.Name.Text) {
			continue
		}
		result := &mtest.Result{}
		file.tests, r.selected = append(file.tests, result), r.selected+1
		r.slots <- struct{}{}
		ctx, leave := r.queue.Join(ctx)
		file.Go(func() {
			defer func() { <-r.slots }()
			defer leave()
			defer diag.Catch(func(err error) {
				*result = mtest.Result{Name: test.Name.Text, Kind: test.Kind, Pos: test.Name.Pos, Status: mtest.Failed, Summary: err.Error()}
			})
			start := time.Now()
			if ran := runs[i](ctx); ctx.Err() == nil {
				*result = *ran
				result.Elapsed = time.Since(start)
				result.Name, result.Kind, result.Pos, result.File = test.Name.Text, test.Kind, test.Name.Pos, &f.File
				if r.Ended != nil {
					r.Ended(result)
				}
			}
		})
	}
	return file
}
