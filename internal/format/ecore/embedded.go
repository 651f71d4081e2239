package ecore

import (
	"iter"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// The sources of annotations that hold OCL.
const (
	ClassicSource = meta.EcoreURI + "/OCL"
	PivotSource   = ClassicSource + "/Pivot"
	dresdenSource = "http://www.eclipse.org/OCL/1.0.0"
	exampleSource = "http://www.eclipse.org/ocl/examples/OCL"
)

// Expressions yields the OCL in an element's annotations, each piece named by its key.
func Expressions(e *xmlfile.Element) iter.Seq[core.Embedded] {
	return func(yield func(core.Embedded) bool) {
		for annotation := range e.Named("eAnnotations") {
			source := annotation.Get("source")
			if !strings.HasPrefix(source, ClassicSource) && !strings.HasPrefix(source, dresdenSource) && !strings.EqualFold(source, exampleSource) {
				continue
			}
			for detail := range annotation.Named("details") {
				text := detail.Embedded("value")
				if child := detail.Child("value"); child != nil {
					text = child.Content()
				}
				if text != nil && !yield(core.Embedded{Name: detail.Get("key"), Source: text, Classic: !strings.HasPrefix(source, PivotSource)}) {
					return
				}
			}
		}
	}
}

func (r *reader) classifierOCL(e *xmlfile.Element, c *meta.Class, t *meta.DataType) {
	first := len(r.ocl)
	for piece := range Expressions(e) {
		piece.Class, piece.DataType = c, t
		if name, ok := strings.CutSuffix(piece.Name, "$message"); ok {
			piece.Kind, piece.Name = core.MessageClause, name
		}
		r.ocl = append(r.ocl, piece)
	}
	if c != nil && c.Package.Origin == meta.Main {
		r.warnOfJava(e, c, r.ocl[first:])
	}
}

func (r *reader) featureOCL(e *xmlfile.Element, f *meta.Feature) {
	for piece := range Expressions(e) {
		switch piece.Name {
		case "derivation", "derive", "get", "body":
			piece.Kind = core.DeriveClause
		case "initial", "init":
			piece.Kind = core.InitClause
		default:
			r.unknownKey(piece, "derivation or initial")
			continue
		}
		piece.Name, piece.Class, piece.Feature = "", f.Owner, f
		r.ocl = append(r.ocl, piece)
	}
}

func (r *reader) operationOCL(e *xmlfile.Element, op *meta.Operation) {
	for piece := range Expressions(e) {
		key := piece.Name
		switch {
		case strings.HasPrefix(key, "body"):
			piece.Kind, piece.Name = core.BodyClause, ""
		case strings.HasPrefix(key, "pre"):
			piece.Kind, piece.Name = core.PreClause, strings.TrimPrefix(key[len("pre"):], "_")
		case strings.HasPrefix(key, "post"):
			piece.Kind, piece.Name = core.PostClause, strings.TrimPrefix(key[len("post"):], "_")
		default:
			r.unknownKey(piece, "body, pre or post")
			continue
		}
		piece.Class, piece.Operation = op.Owner, op
		r.ocl = append(r.ocl, piece)
	}
}

func (r *reader) unknownKey(piece core.Embedded, expected string) {
	r.warnings.Add(piece.Source.At(0, 0), "ecore/unchecked", "this OCL is not used: its key is %q, and not %s", piece.Name, expected)
}

// warnOfJava names the constraints that a class lists but gives no OCL for, since Java code has them.
func (r *reader) warnOfJava(e *xmlfile.Element, c *meta.Class, given []core.Embedded) {
	for annotation := range e.Named("eAnnotations") {
		for detail := range annotation.Named("details") {
			if annotation.Get("source") != meta.EcoreURI || detail.Get("key") != "constraints" {
				continue
			}
			missing := slices.DeleteFunc(strings.Fields(detail.Get("value")), func(name string) bool {
				return slices.ContainsFunc(given, func(piece core.Embedded) bool { return piece.Name == name })
			})
			if len(missing) > 0 {
				r.warnings.Add(detail.AttrPos("value"), "ecore/unchecked", "%s names constraints that have no OCL here and are not checked: %s",
					c, strings.Join(missing, ", "))
			}
		}
	}
}
