package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// IsOD reports whether a path names one of MontiCore's object diagrams.
func IsOD(path string) bool { return strings.EqualFold(filepath.Ext(path), ".od") }

// IsCD reports whether a path names one of MontiCore's class diagrams.
func IsCD(path string) bool { return strings.EqualFold(filepath.Ext(path), ".cd") }

func openText(path string) (*diag.Source, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, xmlfile.FileError(path, err)
	}
	return &diag.Source{Name: path, Text: text}, nil
}

// ObjectDiagram reads an .od file, a drawing, or XMI as an object diagram.
func (p *Project) ObjectDiagram(path string) (*umlp.ObjectDiagram, error) {
	if IsOD(path) {
		src, err := openText(path)
		if err != nil {
			return nil, err
		}
		return umlp.ReadOD(src, p.Spec.Meta)
	}
	if IsDrawing(path) {
		drawing, err := p.Drawing(path)
		if err != nil {
			return nil, err
		}
		d, err := umlp.FromSketch(drawing.Sketch, p.Spec.Meta)
		d.Name = nameAfter(drawing.Source)
		return d, err
	}
	return p.diagramOfXMI(path)
}

func (p *Project) diagramOfXMI(path string) (d *umlp.ObjectDiagram, err error) {
	m, err := p.Model(path)
	if err != nil {
		return nil, err
	} else if m.Spec != p.Spec {
		return nil, diag.New(m.Layout.Pos(m.Model.FirstRoot()), "model/other-metamodel", "the model has objects of a metamodel other than %s", p.metamodel)
	}
	src := m.Layout.Documents[0].Source
	if m.Err() == nil {
		d = umlp.FromModel(m.Model, sketch.Names(m.Model, nil), m.Layout.Pos, false)
	} else if loose := p.looseSketch(src); loose != nil {
		d, err = umlp.FromSketch(loose, p.Spec.Meta)
	} else {
		return nil, m.Err()
	}
	d.Name, d.Stored = nameAfter(src), true
	return d, err
}

func nameAfter(file *diag.Source) notation.Name {
	return notation.Name{Text: strings.TrimSuffix(filepath.Base(file.Name), filepath.Ext(file.Name)), Pos: file.At(0, 0)}
}

func (p *Project) modelOfOD(src *diag.Source) (*Model, error) {
	d, err := umlp.ReadOD(src, p.Spec.Meta)
	if err != nil {
		return nil, err
	}
	for _, o := range d.Objects {
		if at := slices.IndexFunc(o.Slots, umlp.IsComputed); at >= 0 {
			return nil, diag.New(o.Slots[at].Pos, "od/unsupported", "a model cannot hold an expression: write its value")
		}
	}
	m := p.bind(umlp.NewVocabulary(p.Spec.Meta).Bindable(d.Objects), d.Name.Pos.Source)
	m.Warnings = d.Warnings
	return m, nil
}
