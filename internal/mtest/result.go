package mtest

import (
	"fmt"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/derive"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Status is how a test ended. A group of tests has the greatest of theirs.
type Status uint8

// The statuses.
const (
	Passed Status = iota
	Undecided
	Failed
	Broken // the input has a mistake
)

func (s Status) String() string { return [...]string{"passed", "undecided", "failed", "error"}[s] }

// A Result is a node of the tree of results: a file, a test in it, or a part of a test.
type Result struct {
	Name, Kind string
	Pos        diag.Pos
	Status     Status
	Summary    string // one line: what was found, or why it failed
	// Caveat tells that the Summary limits what a pass means, and so is always shown.
	Caveat   bool
	Notes    []diag.Note   // the detail, a line each, with a position where there is one
	Model    *Model        // the example, counterexample or witness, or nil
	OCL      string        // what the test compiled to, if it did
	Errors   diag.List     // the mistakes, if it is Broken
	File     *File         // that it belongs to, unless it is Broken
	Elapsed  time.Duration // of a whole test
	Children []*Result

	// These are for a scenario or a property.
	Outcome        play.Status
	Played         *play.Result
	Steps          []string // the names of those that the Notes list
	Fired          []int    // how often each rule was applied, if that counts for coverage
	Counterexample string   // as a scenario
	// Save returns the scenario, or else the counterexample, as a named instance of the test language
	// for a file in a folder.
	Save func(language *derive.Derived, name, dir string) (*model.Model, error)
}

// Notef adds a line of detail.
func (r *Result) Notef(pos diag.Pos, format string, args ...any) {
	r.Notes = append(r.Notes, diag.Note{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Add adds a child, whose status counts for the parent.
func (r *Result) Add(child *Result) {
	r.Children, r.Status = append(r.Children, child), max(r.Status, child.Status)
}

// A Model is one that a result shows, as text or as a picture.
type Model struct {
	*model.Model
	Names []string // by object id, as sketch.Names gives them
	// Given holds, by object id, what the test's author wrote or drew. It is nil, or ends, at the objects
	// that a search added.
	Given []*sketch.Object
	// Found tells that a search made it, so that it is printed.
	Found bool
	// Violating are the objects that the result finds fault with.
	Violating []model.Object
}

// IsNew reports whether a search added the object.
func (m *Model) IsNew(o model.Object) bool { return int(o) >= len(m.Given) || m.Given[o] == nil }
