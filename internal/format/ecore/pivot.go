package ecore

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// Eclipse's Pivot engine merges its library with metamodels that are marked as OCL's own.

func isOCLMetamodel(pkg *xmlfile.Element) bool {
	for annotation := range pkg.Named("eAnnotations") {
		if source := annotation.Get("source"); source == "http://www.eclipse.org/OCL/ASMetamodel" || source == "http://www.eclipse.org/OCL/ASLibrary" {
			return true
		}
	}
	return false
}

// addLibraryOperations declares what only that engine can compute, so that a call is undecided.
func (r *reader) addLibraryOperations(c *meta.Class) {
	if c.Package.IsOCL && c.Name == "Type" {
		c.Operations = append(c.Operations, &meta.Operation{
			Name: "conformsTo", Owner: c, Pos: c.Pos,
			Parameters: []*meta.Parameter{{Name: "other", Upper: 1, Target: c}},
			Result:     &meta.Parameter{Upper: 1, Data: r.builtinDataType(meta.EcoreURI, "EBoolean")},
		})
	}
}

// unwrapCollection makes a parameter of the library's class Set<T>, or its kin, a list of T.
func (r *reader) unwrapCollection(e *xmlfile.Element, p *meta.Parameter) {
	generic := e.Child("eGenericType")
	if generic == nil || p.Upper != 1 || p.Target == nil || !p.Target.Package.IsOCL || !syntax.IsCollectionName(p.Target.Name) {
		return
	}
	kind := p.Target.Name
	p.Upper, p.Ordered, p.Unique = meta.Unbounded, kind == "OrderedSet" || kind == "Sequence", strings.HasSuffix(kind, "Set")
	p.AnyKind = kind == "Collection"
	p.Target, p.Data = r.erase(e, nil, generic.Child("eTypeArguments"))
}
