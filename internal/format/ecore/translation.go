package ecore

import (
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A Translation is Ecore that another format writes, with notes of where each stretch of it comes from.
type Translation struct {
	text  []byte
	marks []mark
}

// A mark says that the text from an offset on comes from a place, or is a copy of what is there.
type mark struct {
	offset int
	from   diag.Pos
	copied bool
}

// NewTranslation starts a document, to which packages are written as ecore:EPackage.
func NewTranslation(from diag.Pos) *Translation {
	w := &Translation{marks: []mark{{from: from}}}
	w.text = fmt.Appendf(w.text, `<xmi:XMI xmlns:xmi=%q xmlns:xsi=%q xmlns:ecore=%q>`, xmlfile.XMI, xmlfile.XSI, meta.EcoreURI)
	return w
}

// Source ends the document, and returns it for Options.Source.
func (w *Translation) Source(path string) *diag.Source {
	w.Close("xmi:XMI")
	return &diag.Source{Name: path, Text: string(w.text), Outer: w.origin}
}

func (w *Translation) origin(offset int) diag.Pos {
	m := w.marks[sort.Search(len(w.marks), func(i int) bool { return w.marks[i].offset > offset })-1]
	start := m.from.Start
	if m.copied {
		start = min(start+offset-m.offset, m.from.End)
	}
	return m.from.Source.At(start, start).InFile()
}

// Mark says where what follows comes from.
func (w *Translation) Mark(from diag.Pos) {
	w.text = append(w.text, ' ') // so that the end of the last tag maps to its own element
	w.marks = append(w.marks, mark{offset: len(w.text), from: from})
}

// Open writes a start tag with those attributes, given as name and value, that have a value.
func (w *Translation) Open(tag string, attributes ...string) {
	w.text = append(append(w.text, "\n<"...), tag...)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			w.text = append(xmlfile.AppendEscaped(append(w.text, " "+pair[0]+`="`...), pair[1]), '"')
		}
	}
	w.text = append(w.text, '>')
}

// Close writes an end tag.
func (w *Translation) Close(tag string) { w.text = append(w.text, "</"+tag+">"...) }

// Annotation writes an annotation whose details are given as key and value.
func (w *Translation) Annotation(source string, details ...string) {
	w.Open("eAnnotations", "source", source)
	for pair := range slices.Chunk(details, 2) {
		w.Open("details", "key", pair[0], "value", pair[1])
		w.Close("details")
	}
	w.Close("eAnnotations")
}

// Annotations writes one annotation for each key.
func (w *Translation) Annotations(all []meta.Annotation) {
	for _, a := range all {
		w.Mark(a.Pos)
		w.Annotation(a.Source, a.Key, "")
	}
}

// Delegates tells Eclipse which engines run the OCL of the open package.
func (w *Translation) Delegates(engines string) {
	w.Annotation(meta.EcoreURI, "invocationDelegates", engines, "settingDelegates", engines, "validationDelegates", engines)
}

// Clause writes OCL as a detail of the open annotation, whose owner comes from after. It marks the
// text anew after each escape, which puts the offsets out of step.
func (w *Translation) Clause(key string, text, after diag.Pos) {
	w.text = append(xmlfile.AppendEscaped(append(w.text, `<details key="`...), key), `" value="`...)
	inStep := false
	for i, r := range text.Text() {
		if !inStep && text.Source.Outer != nil {
			w.marks = append(w.marks, mark{len(w.text), text.Source.At(text.Start+i, text.End), true})
		}
		before := len(w.text)
		w.text = xmlfile.AppendEscaped(w.text, string(r))
		inStep = len(w.text)-before == len(string(r))
	}
	w.text = append(w.text, `"/>`...)
	w.Mark(after)
}

// SpareAccessors annotates the open feature if an operation looks like an accessor that EMF would
// generate for it, which EMF rejects.
func (w *Translation) SpareAccessors(feature string, operations map[string]bool) {
	accessor := []rune(feature)
	name := strings.ToUpper(string(accessor[0])) + string(accessor[1:])
	if operations["get"+name] || operations["is"+name] || operations["set"+name] {
		w.Annotation("http://www.eclipse.org/emf/2002/GenModel", "suppressedGetVisibility", "true", "suppressedSetVisibility", "true")
	}
}

// TypeOfJavaClass returns the name of Ecore's data type for a Java class such as int or java.util.Date, or "".
func TypeOfJavaClass(class string) string {
	for line := range strings.Lines(ecoreDataTypes) {
		if name, rest, _ := strings.Cut(strings.TrimSpace(line), " "); rest == class {
			return name
		}
	}
	return ""
}

// BuiltinDataType returns one of Ecore's data types, apart from any metamodel.
func BuiltinDataType(name string) *meta.DataType {
	_, class := row(ecoreDataTypes, name)
	t := javaType(class)
	t.Name = name
	return &t
}

// ReadTranslated reads what another format made of some files, the first of which the user named.
func ReadTranslated(translation *diag.Source, files []string, warnings diag.List, opts Options) (*Result, error) {
	path := files[0]
	opts.Source = translation
	result, err := Read(path, opts)
	if err != nil {
		return nil, err
	}
	result.Files, result.Warnings = append(result.Files, files[1:]...), warnings
	// Instances lead Eclipse to where an export would lie, since it cannot use the original.
	for _, p := range result.Meta.Packages {
		if p.Origin == meta.Main {
			p.File = strings.TrimSuffix(path, filepath.Ext(path)) + ".ecore"
		}
	}
	return result, nil
}
