package ecore

import (
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func annotations(e *xmlfile.Element) (all []meta.Annotation) {
	for annotation := range e.Named("eAnnotations") {
		source := annotation.Get("source")
		if annotation.Child("details") == nil {
			all = append(all, meta.Annotation{Source: source, Pos: annotation.Pos})
		}
		for detail := range annotation.Named("details") {
			all = append(all, meta.Annotation{Source: source, Key: detail.Get("key"), Pos: detail.Pos})
		}
	}
	return all
}

// addAuxiliary gives classes further integer attributes, by the IDs that the classes are about to get.
func (r *reader) addAuxiliary(names map[int][]string) {
	id := 0
	for _, p := range r.packages {
		for _, c := range p.Classes {
			for _, name := range names[id] {
				c.Own = append(c.Own, &meta.Feature{
					Name: name, Upper: 1, Ordered: true, Unique: true, Auxiliary: true, Pos: c.Pos,
					Data: r.builtinDataType(meta.EcoreURI, "EInt"),
				})
			}
			id++
		}
	}
}

// additions returns the lines that a class or a feature gets in an export, beyond what its file had.
func (x *exporter) additions(e *xmlfile.Element, margin string) (lines xmlfile.Markup) {
	switch thing := x.declared[e].(type) {
	case *meta.Class:
		for _, f := range thing.Own {
			if f.Auxiliary {
				lines.Put(`%<eStructuralFeatures xsi:type="ecore:EAttribute" name="%" eType="%"/>`+"\n", margin, f.Name, x.uri(f.Data))
			}
		}
	case *meta.Feature:
		if added := x.annotations[thing]; len(added) > 0 {
			lines.Put(`%<eAnnotations source="%">`+"\n", margin, added[0].Source)
			for _, a := range added {
				lines.Put(`%  <details key="%"/>`+"\n", margin, a.Key)
			}
			lines.Put("%</eAnnotations>\n", margin)
		}
	}
	return lines
}
