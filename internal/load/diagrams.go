package load

import (
	"path/filepath"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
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

// ObjectDiagram reads an .od file, or any model that the metamodel can hold, as an object diagram.
func (p *Project) ObjectDiagram(path string) (*umlp.ObjectDiagram, error) {
	if IsOD(path) {
		src, err := openText(path)
		if err != nil {
			return nil, err
		}
		return umlp.ReadOD(src, p.Spec.Meta)
	}
	m, err := p.Model(path)
	if err != nil {
		return nil, err
	} else if err := m.Faults.Err(); err != nil {
		return nil, err
	} else if m.Spec != p.Spec {
		return nil, diag.New(m.Layout.Pos(m.Model.FirstRoot()), "model/other-metamodel", "the model has objects of a metamodel other than %s", p.metamodel)
	}
	d := umlp.FromModel(m.Model, sketch.Names(m.Model, nil), m.Layout.Pos, false)
	d.Name.Text, d.Warnings = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), m.Warnings
	d.Name.Pos = m.Layout.Documents[0].Source.At(0, 0)
	return d, nil
}

func (p *Project) modelOfOD(path string) (*Model, error) {
	d, err := p.ObjectDiagram(path)
	if err != nil {
		return nil, err
	}
	b := sketch.Bind(umlp.NewVocabulary(p.Spec.Meta).Bindable(d.Objects), p.Spec.Meta)
	offsets := make([]int, len(b.Sources))
	for o := range b.Model.Objects() {
		offsets[o] = b.Sources[o].Name.Pos.Start
	}
	layout := xmi.LayoutOf(b.Model, d.Name.Pos.Source, offsets)
	return &Model{Result: xmi.Result{Model: b.Model, Layout: layout, Faults: diag.From(b.Err()), Warnings: d.Warnings}, Spec: p.Spec, Names: b.Names()}, nil
}
