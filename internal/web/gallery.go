package web

import (
	"bytes"
	"context"
	"iter"
	"path/filepath"

	"github.com/modelsmith-dev/modelsmith"
)

// The most that a gallery holds, however large the suite.
const (
	mostExhibits = 48
	mostObjects  = 200_000
)

// A Gallery keeps the first models of a suite, to be shown with its coverage.
type Gallery struct {
	spec     *modelsmith.Spec
	document Document
	exhibits []exhibit
	objects  int
}

type exhibit struct {
	File    string `json:"file"`
	Objects int    `json:"objects"`
	Figure  int    `json:"figure"`
}

// NewGallery returns an empty gallery for models of a spec.
func NewGallery(spec *modelsmith.Spec) *Gallery { return &Gallery{spec: spec, exhibits: []exhibit{}} }

func (g *Gallery) isFull() bool { return len(g.exhibits) == mostExhibits || g.objects > mostObjects }

// Add offers it a model that was read from a file.
func (g *Gallery) Add(m *modelsmith.Model) {
	if !g.isFull() {
		g.exhibits = append(g.exhibits, exhibit{filepath.ToSlash(m.Files()[0]), m.Size(), g.document.addPictureOf(g.spec, m)})
		g.objects += m.Size()
	}
}

// FilesIn returns what offers it each file of a suite that is being written to a folder.
func (g *Gallery) FilesIn(dir string) func(name string, data []byte) {
	return func(name string, data []byte) {
		if g.isFull() {
			return
		}
		// The picture is of the file, so it is the one that draw gives.
		if m, err := g.spec.ParseModel(filepath.Join(dir, name), bytes.Clone(data)); err == nil {
			g.Add(m)
		}
	}
}

// Suite returns the document of the models and their coverage.
func (g *Gallery) Suite(report modelsmith.SuiteReport) *Document {
	g.document.view, g.document.body = "suite", struct {
		Verdict string `json:"verdict"`
		modelsmith.SuiteReport
		Gallery []exhibit `json:"gallery"`
	}{"found", report, g.exhibits}
	return &g.document
}

// Coverage is Suite for models that the user knows already, and so puts them last.
func (g *Gallery) Coverage(report modelsmith.SuiteReport) *Document {
	d := g.Suite(report)
	d.view = "coverage"
	return d
}

func coverage(r *request) (string, func() (*Document, error)) {
	return Command(words("coverage"), r.inputs(), r.flags()), func() (*Document, error) {
		spec, err := r.spec()
		if err != nil {
			return nil, err
		}
		r.dependOn(r.query["model"]...)
		files, err := spec.ModelFiles(r.query["model"]...)
		if err != nil {
			return nil, err
		}
		gallery := NewGallery(spec)
		report, err := spec.Coverage(r.eachModel(spec, files, gallery))
		return gallery.Coverage(report), err
	}
}

func (r *request) eachModel(spec *modelsmith.Spec, files []string, gallery *Gallery) iter.Seq2[*modelsmith.Model, error] {
	return func(yield func(*modelsmith.Model, error) bool) {
		for i, file := range files {
			m, err := r.readModel(spec, file)
			if r.progress(i, len(files)); err == nil {
				gallery.Add(m)
				err = context.Cause(r.ctx)
			}
			if !yield(m, err) {
				return
			}
		}
	}
}
