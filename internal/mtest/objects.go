package mtest

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// Objects are those that a test gives, in its own text or in other files.
type Objects struct {
	files   []notation.Name
	written []*sketch.Object
}

// Parse reads any objects, and lines such as from "plan.xmi", that come next.
func (o *Objects) Parse(p *notation.Parser) {
	for {
		if o.written = append(o.written, sketch.Parse(p).Objects...); p.Peek(1).Kind != syntax.String || !p.Accept("from") {
			return
		}
		o.files = append(o.files, p.String("the path of a model"))
	}
}

// Sketch returns the objects of the files, and then those that are written.
func (o *Objects) Sketch(f *File) (*sketch.Sketch, error) {
	var objects []*sketch.Object
	for _, name := range o.files {
		read, err := f.ReadSketch(name)
		if err != nil {
			return nil, err
		}
		objects = append(objects, read.Objects...)
	}
	return &sketch.Sketch{Objects: slices.Concat(objects, o.written)}, nil
}

// ReadSketch reads the objects of a file that this one names.
func (f *File) ReadSketch(name notation.Name) (*sketch.Sketch, error) {
	path, err := f.Locate(name)
	if err != nil {
		return nil, err
	}
	if load.IsDrawing(path) {
		drawing, err := f.Project.Drawing(path)
		if err != nil {
			return nil, err
		}
		return drawing.Sketch, nil
	}
	if load.IsOD(path) {
		d, err := f.Project.ObjectDiagram(path)
		if err != nil {
			return nil, err
		}
		return umlp.NewVocabulary(f.Project.Spec.Meta).Bindable(d.Objects), nil
	}
	read, err := f.Project.Model(path)
	if err == nil {
		err = read.Faults.Err()
	}
	if err != nil {
		return nil, err
	}
	if read.Spec.Meta != f.Project.Spec.Meta || len(read.Layout.Documents) > 1 {
		return nil, diag.New(name.Pos, "test/other-files", "%s refers to other models or metamodels, so it cannot be part of a test", name.Text)
	}
	return sketch.Of(read.Model, read.Layout.Pos), nil
}
