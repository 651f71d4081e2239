package uml

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A writer writes Ecore, and notes where in the UML each stretch of it comes from.
type writer struct {
	text       []byte
	marks      []mark
	roots      []*pack
	operations nameSet
}

// A mark says that the text from an offset on comes from a place, or is a copy of what is there.
type mark struct {
	offset int
	from   diag.Pos
	copied bool
}

func (t *translator) write(path string) *diag.Source {
	w := &writer{roots: t.roots, operations: nameSet{}}
	for _, op := range t.operations {
		w.operations[op.name] = true
	}
	w.mark(t.roots[0].element)
	w.text = fmt.Appendf(w.text, `<xmi:XMI xmlns:xmi=%q xmlns:xsi=%q xmlns:ecore=%q>`, xmlfile.XMI, xmlfile.XSI, meta.EcoreURI)
	for _, root := range t.roots {
		w.pack("ecore:EPackage", root)
	}
	w.close("xmi:XMI")
	return &diag.Source{Name: path, Text: string(w.text), Outer: w.origin}
}

func (w *writer) origin(offset int) diag.Pos {
	m := w.marks[sort.Search(len(w.marks), func(i int) bool { return w.marks[i].offset > offset })-1]
	start := m.from.Start
	if m.copied {
		start = min(start+offset-m.offset, m.from.End)
	}
	return m.from.Source.At(start, start).InFile()
}

func (w *writer) mark(e *element) { w.marks = append(w.marks, mark{offset: len(w.text), from: e.Pos}) }

// open writes a start tag with those attributes, given as name and value, that have a value.
func (w *writer) open(tag string, attributes ...string) {
	w.text = append(append(w.text, "\n<"...), tag...)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			w.text = append(xmlfile.AppendEscaped(append(w.text, " "+pair[0]+`="`...), pair[1]), '"')
		}
	}
	w.text = append(w.text, '>')
}

func (w *writer) close(tag string) { w.text = append(w.text, "</"+tag+">"...) }

// named opens the element of something with a name, and writes its OCL.
func (w *writer) named(tag string, n *named, attributes ...string) {
	w.text = append(w.text, ' ') // so that the end of the last tag maps to its own element
	w.mark(n.element)
	w.open(tag, append([]string{"name", n.name}, attributes...)...)
	if n.original != "" && n.original != n.name {
		w.annotation(ecore.UMLSource, "originalName", n.original)
	}
	w.clauses(ecore.PivotSource, n, false)
	w.clauses(ecore.ClassicSource, n, true)
}

func (w *writer) annotation(source string, details ...string) {
	w.open("eAnnotations", "source", source)
	for pair := range slices.Chunk(details, 2) {
		w.open("details", "key", pair[0], "value", pair[1])
		w.close("details")
	}
	w.close("eAnnotations")
}

func (w *writer) clauses(source string, n *named, classic bool) {
	clauses := slices.DeleteFunc(slices.Clone(n.clauses), func(c clause) bool { return c.classic != classic })
	if len(clauses) == 0 {
		return
	}
	w.open("eAnnotations", "source", source)
	for _, c := range clauses {
		w.text = append(xmlfile.AppendEscaped(append(w.text, `<details key="`...), c.key), `" value="`...)
		w.copyClause(c)
		w.text = append(w.text, `"/>`...)
		w.mark(n.element)
	}
	w.close("eAnnotations")
}

// copyClause marks the text anew after each escape, which puts the offsets out of step.
func (w *writer) copyClause(c clause) {
	inStep := false
	for i, r := range c.String() {
		if !inStep && c.text.Outer != nil {
			w.marks = append(w.marks, mark{len(w.text), c.text.At(c.start+i, c.end), true})
		}
		before := len(w.text)
		w.text = xmlfile.AppendEscaped(w.text, string(r))
		inStep = len(w.text)-before == len(string(r))
	}
}

func (w *writer) pack(tag string, p *pack) {
	w.named(tag, &p.named, "nsURI", p.uri, "nsPrefix", p.prefix)
	if slices.ContainsFunc(p.classifiers, (*classifier).hasOCL) {
		engines := ecore.PivotSource
		if slices.ContainsFunc(p.classifiers, func(c *classifier) bool {
			return slices.ContainsFunc(c.clauses, func(c clause) bool { return c.classic })
		}) {
			engines += " " + ecore.ClassicSource
		}
		w.annotation(meta.EcoreURI, "invocationDelegates", engines, "settingDelegates", engines, "validationDelegates", engines)
	}
	for _, c := range p.classifiers {
		w.classifier(c)
	}
	for _, sub := range p.subpackages {
		w.pack("eSubpackages", sub)
	}
	w.close(tag)
}

func (c *classifier) hasOCL() bool {
	return len(c.clauses) > 0 ||
		slices.ContainsFunc(c.features, func(f *feature) bool { return len(f.clauses) > 0 }) ||
		slices.ContainsFunc(c.operations, func(op *operation) bool { return len(op.clauses) > 0 })
}

func (w *writer) uriOf(c *classifier) string {
	if c.uri != "" {
		return c.uri
	}
	path, p := c.name, c.pack
	for ; p.parent != nil; p = p.parent {
		path = p.name + "/" + path
	}
	return fmt.Sprintf("#/%d/%s", slices.Index(w.roots, p), path)
}

func when(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}

func (w *writer) classifier(c *classifier) {
	var supers, constraints []string
	for _, super := range c.supers {
		supers = append(supers, w.uriOf(super))
	}
	w.named("eClassifiers", &c.named, "xsi:type", "ecore:"+string(c.kind), "instanceClassName", c.javaClass,
		"abstract", when(c.abstract && c.kind == classKind, "true"), "interface", when(c.isInterface, "true"), "eSuperTypes", strings.Join(supers, " "))
	for _, invariant := range c.clauses {
		if !strings.HasSuffix(invariant.key, "$message") {
			constraints = append(constraints, invariant.key)
		}
	}
	if len(constraints) > 0 {
		w.annotation(meta.EcoreURI, "constraints", strings.Join(constraints, " "))
	}
	w.literals(c)
	for _, op := range c.operations {
		w.typed("eOperations", &op.typed)
		for _, parameter := range op.parameters {
			w.typed("eParameters", parameter)
			w.close("eParameters")
		}
		w.close("eOperations")
	}
	for _, f := range c.features {
		if !f.merged {
			w.feature(f)
		}
	}
	w.close("eClassifiers")
}

func (w *writer) literals(c *classifier) {
	names := nameSet{}
	for e := range c.element.Named("ownedLiteral") {
		literal := nameOf(e, "unnamed")
		literal.name = names.claim(literal.name)
		w.named("eLiterals", &literal, "value", when(len(names) > 1, strconv.Itoa(len(names)-1)),
			"literal", when(literal.name != literal.original && !names[literal.original], literal.original))
		w.close("eLiterals")
	}
}

func (w *writer) typed(tag string, t *typed, attributes ...string) {
	if t.of != nil {
		upper := when(t.many(), strconv.Itoa(t.upper))
		if t.upper == meta.Unbounded {
			upper = "-1"
		}
		attributes = append([]string{
			"ordered", when(t.many() && !t.ordered, "false"), "unique", when(t.many() && !t.unique, "false"),
			"lowerBound", when(t.lower > 0, strconv.Itoa(t.lower)), "upperBound", upper, "eType", w.uriOf(t.of),
		}, attributes...)
	}
	w.named(tag, &t.named, attributes...)
}

func (w *writer) feature(f *feature) {
	kind, opposite := "ecore:EAttribute", ""
	if f.of.kind == classKind {
		kind = "ecore:EReference"
	}
	if f.opposite != nil {
		opposite = w.uriOf(f.opposite.owner) + "/" + f.opposite.name + f.opposite.namesakes()
	}
	w.typed("eStructuralFeatures", &f.typed, "xsi:type", kind,
		"volatile", when(f.derived, "true"), "transient", when(f.derived || f.static, "true"), "derived", when(f.derived, "true"),
		"defaultValueLiteral", f.defaultLiteral, "containment", when(f.containment, "true"), "eOpposite", opposite)
	if f.static {
		w.annotation(ecore.UMLSource, "isStatic", "true")
	}
	// EMF rejects an operation that looks like the accessor it would generate for a feature.
	accessor := []rune(f.name)
	name := strings.ToUpper(string(accessor[0])) + string(accessor[1:])
	if w.operations["get"+name] || w.operations["is"+name] || w.operations["set"+name] {
		w.annotation("http://www.eclipse.org/emf/2002/GenModel", "suppressedGetVisibility", "true", "suppressedSetVisibility", "true")
	}
	w.close("eStructuralFeatures")
}

// namesakes returns the suffix by which a path tells a feature from operations of its name.
func (f *feature) namesakes() string {
	before := 0
	for _, op := range f.owner.operations {
		if op.name == f.name {
			before++
		}
	}
	return when(before > 0, "."+strconv.Itoa(before))
}
