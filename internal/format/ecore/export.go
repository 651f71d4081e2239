package ecore

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// Export returns the metamodel and all that it refers to as one .ecore file. It copies the trees
// that were read, so annotations and generics stay, and spells out what the reader assumed, so
// that EMF gives the file the same meaning.
func (res *Result) Export() []byte { return res.ExportAnnotated(nil) }

// ExportAnnotated is Export with one more EAnnotation, given by its keys, on some features.
func (res *Result) ExportAnnotated(added map[*meta.Feature][]meta.Annotation) []byte {
	x := &exporter{reader: res.reader, annotations: added, elements: map[any]*xmlfile.Element{}, fragments: map[*xmlfile.Element]string{}}
	for e, thing := range x.declared {
		x.elements[thing] = e
	}
	var roots []*xmlfile.Element
	for _, f := range x.files {
		for _, root := range f.roots {
			if f.origin != meta.Builtin && isPackage(root) {
				roots = append(roots, root)
			}
		}
	}
	const header = ` xmi:version="2.0" xmlns:xmi="` + xmlfile.XMI + `" xmlns:xsi="` + xmlfile.XSI + `" xmlns:ecore="` + meta.EcoreURI + `"`
	x.out = []byte(xml.Header)
	if len(roots) == 1 {
		x.locateParts(roots[0], "/")
		x.element(roots[0], "ecore:EPackage", header, 0)
		return x.out
	}
	for i, root := range roots {
		x.locateParts(root, "/"+strconv.Itoa(i))
	}
	x.out = append(x.out, "<xmi:XMI"+header+">\n"...)
	for _, root := range roots {
		x.element(root, "ecore:EPackage", "", 1)
	}
	return append(x.out, "</xmi:XMI>\n"...)
}

type exporter struct {
	*reader
	elements  map[any]*xmlfile.Element    // by what they declare
	fragments map[*xmlfile.Element]string // in the new file
	out       []byte

	annotations map[*meta.Feature][]meta.Annotation
}

// attributes are those of one tag, in order. One with an empty value is written only if the
// original had it so.
type attributes []xml.Attr

func (a *attributes) set(name, value string) {
	i := slices.IndexFunc(*a, func(attr xml.Attr) bool { return attr.Name.Local == name })
	switch {
	case i >= 0 && value == "":
		*a = slices.Delete(*a, i, i+1)
	case i >= 0:
		(*a)[i].Value = value
	case value != "":
		*a = append(*a, xml.Attr{Name: xml.Name{Local: name}, Value: value})
	}
}

func referenceNames() []string {
	return []string{"eType", "eSuperTypes", "eOpposite", "eKeys", "eExceptions", "eClassifier", "eTypeParameter", "references"}
}

// parts returns the children that are copied. References become attributes, and objects of other
// metamodels in annotations are left out, since EMF would need those metamodels to load the file.
func parts(e *xmlfile.Element) []*xmlfile.Element {
	return slices.DeleteFunc(slices.Clone(e.Children), func(child *xmlfile.Element) bool {
		return slices.Contains(referenceNames(), child.Name.Local) || child.Get("href") != "" || xmlfile.IsXMI(child.Name.Space) ||
			child.Name.Local == "contents" && child.Type().Space != meta.EcoreURI
	})
}

func tagOf(e *xmlfile.Element) string {
	if isFeature(e) {
		return "eStructuralFeatures"
	}
	return e.Name.Local
}

func (x *exporter) locateParts(e *xmlfile.Element, fragment string) {
	x.fragments[e] = fragment
	children := parts(e)
	names, positions := map[string]int{}, map[string]int{}
	for _, child := range children {
		names[child.Get("name")]++
	}
	for _, child := range children {
		segment, tag := child.Get("name"), tagOf(child)
		if names[segment] > 1 || !xmlfile.IsName(segment) || strings.Contains(segment, ".") || tag == "contents" {
			segment = "@" + tag + "." + strconv.Itoa(positions[tag])
		}
		positions[tag]++
		x.locateParts(child, fragment+"/"+segment)
	}
}

func (x *exporter) element(e *xmlfile.Element, tag, header string, depth int) {
	margin := strings.Repeat("  ", depth)
	x.out = append(x.out, margin+"<"+tag+header...)
	for _, a := range x.attributesOf(e) {
		x.out = append(xmlfile.AppendEscaped(append(x.out, " "+a.Name.Local+`="`...), a.Value), '"')
	}
	children, added := parts(e), x.additions(e, margin+"  ")
	switch text := e.Content().Text; {
	case len(children)+len(added) > 0:
		x.out = append(x.out, ">\n"...)
		for _, child := range children {
			x.element(child, tagOf(child), "", depth+1)
		}
		x.out = append(append(x.out, added...), margin+"</"+tag+">\n"...)
	case strings.TrimSpace(text) != "":
		x.out = append(xmlfile.AppendEscaped(append(x.out, '>'), text), "</"+tag+">\n"...)
	default:
		x.out = append(x.out, "/>\n"...)
	}
}

func (x *exporter) attributesOf(e *xmlfile.Element) (a attributes) {
	if e.TypeIndex() >= 0 && !isPackage(e) {
		a.set("xsi:type", "ecore:"+e.Type().Local)
	}
	for _, attr := range e.Attrs {
		if attr.Name.Space == "" && attr.Name.Local != "xmlns" {
			a = append(a, attr)
		}
	}
	for _, name := range referenceNames() {
		a.set(name, x.uris(e, name))
	}
	switch thing := x.declared[e].(type) {
	case *meta.Package:
		a.set("nsURI", thing.URI)
		a.set("nsPrefix", thing.Prefix)
	case *meta.DataType:
		if thing.Kind != meta.Enum && instanceClass(e) == "" {
			a.set("instanceClassName", "java.lang."+namedClass(thing.Name))
		}
	case *meta.Class:
		if thing.Interface {
			a.set("abstract", "true")
		}
	case *meta.Feature:
		x.settleFeature(&a, e, thing)
	}
	return a
}

func (x *exporter) settleFeature(a *attributes, e *xmlfile.Element, f *meta.Feature) {
	kind, target := "ecore:EAttribute", any(f.Data)
	if f.Target != nil {
		kind, target = "ecore:EReference", f.Target
	}
	a.set("xsi:type", kind)
	if e.Child("eGenericType") == nil {
		a.set("eType", x.uri(target))
	}
	opposite := ""
	if f.Opposite != nil {
		opposite = x.uri(f.Opposite)
	}
	a.set("eOpposite", opposite)
	if f.IsContainer() {
		a.set("upperBound", "")
		a.set("lowerBound", strings.TrimPrefix(strconv.Itoa(f.Lower), "0"))
	}
	if f.DefaultLiteral != nil && (f.Data == nil || f.Data.Check(*f.DefaultLiteral) != nil) {
		a.set("defaultValueLiteral", "")
	}
}

// uris returns the value of a reference in the new file. A target that the metamodel does not
// need may be in a file that was never read, and is left out.
func (x *exporter) uris(e *xmlfile.Element, name string) string {
	written := slices.DeleteFunc(strings.Fields(e.Get(name)), xmlfile.IsTypeHint)
	for child := range e.Named(name) {
		written = append(written, cmp.Or(child.Get("href"), child.GetNS(xmlfile.XMI, "idref")))
	}
	var uris []string
	for _, uri := range written {
		f := x.bySource[e.Pos.Source]
		document, _, external := strings.Cut(uri, "#")
		if external && document != "" && builtinURI(document) == "" && x.byURI[[2]string{f.name, document}] == nil {
			continue
		}
		if uri = x.uri(x.target(e, uri, -1)); uri != "" {
			uris = append(uris, uri)
		}
	}
	return strings.Join(uris, " ")
}

// uri returns how the new file refers to a target, or "" if it cannot.
func (x *exporter) uri(target any) string {
	e, isElement := target.(*xmlfile.Element)
	if !isElement {
		e = x.elements[target]
	}
	if fragment, ok := x.fragments[e]; ok {
		return "#" + fragment
	}
	switch builtin := target.(type) {
	case *meta.Class:
		return "ecore:EClass " + builtin.Package.URI + "#//" + builtin.Name
	case *meta.DataType:
		return "ecore:EDataType " + builtin.Package.URI + "#//" + builtin.Name
	case *meta.Feature:
		kind := "ecore:EAttribute "
		if builtin.Target != nil {
			kind = "ecore:EReference "
		}
		return kind + builtin.Owner.Package.URI + "#//" + builtin.Owner.Name + "/" + builtin.Name
	}
	return ""
}
