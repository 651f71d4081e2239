package umlp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

type ecoreWriter struct {
	*ecore.Translation
	units   []*unit
	methods map[string]bool
}

func (t *translator) write(path string) *diag.Source {
	w := &ecoreWriter{Translation: ecore.NewTranslation(t.units[0].pos), units: t.units, methods: map[string]bool{}}
	for _, c := range t.classifiers {
		for _, m := range c.methods {
			w.methods[m.text] = true
		}
	}
	for _, u := range t.units {
		w.pack("ecore:EPackage", u.root)
	}
	return w.Source(path)
}

func (w *ecoreWriter) named(tag string, n name, attributes ...string) {
	w.Mark(n.pos)
	w.Open(tag, append([]string{"name", n.text}, attributes...)...)
}

func only(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}

func (w *ecoreWriter) pack(tag string, k *pack) {
	w.named(tag, k.name, "nsURI", k.uri(), "nsPrefix", meta.Identifier(k.text))
	if slices.ContainsFunc(k.classifiers, func(c *classifier) bool { return c.invariants != nil }) {
		w.Delegates(ecore.PivotSource)
	}
	for _, c := range k.classifiers {
		switch c.kind {
		case dataKind:
			w.named("eClassifiers", c.name, "xsi:type", "ecore:EDataType", "instanceClassName", "java.lang.String")
		case enumKind:
			w.named("eClassifiers", c.name, "xsi:type", "ecore:EEnum")
			for i, constant := range c.constants {
				w.named("eLiterals", constant, "value", only(i > 0, strconv.Itoa(i)))
				w.Close("eLiterals")
			}
		default:
			w.class(c)
		}
		w.Close("eClassifiers")
	}
	for _, sub := range k.subpackages {
		w.pack("eSubpackages", sub)
	}
	w.Close(tag)
}

func (w *ecoreWriter) uriOf(c *classifier) string {
	if c.pack == nil {
		return meta.EcoreURI + "#//" + c.text
	}
	return fmt.Sprintf("#/%d/%s", slices.Index(w.units, c.pack.unit), strings.Join(append(c.pack.path()[1:], c.text), "/"))
}

func (w *ecoreWriter) class(c *classifier) {
	var supers, constraints []string
	for _, super := range c.supers {
		supers = append(supers, w.uriOf(super))
	}
	w.named("eClassifiers", c.name, "xsi:type", "ecore:EClass", "abstract", only(c.abstract || c.kind == interfaceKind, "true"),
		"interface", only(c.kind == interfaceKind, "true"), "eSuperTypes", strings.Join(supers, " "))
	w.Annotations(slices.DeleteFunc(slices.Clone(c.annotations), func(a meta.Annotation) bool { return a.Key != "runtime" })) // the others are for features
	if c.invariants != nil {
		w.Open("eAnnotations", "source", ecore.PivotSource)
		for _, inv := range c.invariants {
			w.Mark(inv.pos)
			w.Clause(inv.name, (&diag.Source{Text: inv.text}).At(0, len(inv.text)), c.pos)
			constraints = append(constraints, inv.name)
		}
		w.Close("eAnnotations")
		w.Annotation(meta.EcoreURI, "constraints", strings.Join(constraints, " "))
	}
	for _, m := range c.methods {
		for i, f := range m.signature {
			if f.lower, f.upper = f.Lower, f.Upper; i == 0 {
				w.typed("eOperations", f)
				continue
			}
			w.typed("eParameters", f)
			w.Close("eParameters")
		}
		w.Close("eOperations")
	}
	for _, f := range c.features {
		w.feature(f)
	}
}

func (w *ecoreWriter) typed(tag string, f *feature, attributes ...string) {
	if many := f.upper > 1; f.of != nil {
		upper := only(many, strconv.Itoa(f.upper))
		if f.upper == meta.Unbounded {
			upper = "-1"
		}
		attributes = append(attributes, "ordered", only(many && !f.ordered, "false"), "unique", only(many && !f.unique, "false"),
			"lowerBound", only(f.lower > 0, strconv.Itoa(f.lower)), "upperBound", upper, "eType", w.uriOf(f.of))
	}
	w.named(tag, f.name, attributes...)
}

func (w *ecoreWriter) feature(f *feature) {
	kind, opposite := "ecore:EAttribute", ""
	if f.of.isClass() {
		kind = "ecore:EReference"
	}
	if other := f.opposite; other != nil {
		opposite = w.uriOf(other.owner) + "/" + other.text
		// EMF counts operations first where they share a feature's name.
		if before := other.owner.methodsNamed(other.text); before > 0 {
			opposite += "." + strconv.Itoa(before)
		}
	}
	w.typed("eStructuralFeatures", f, "xsi:type", kind, "volatile", only(f.derived, "true"), "transient", only(f.derived || f.static, "true"),
		"derived", only(f.derived, "true"), "defaultValueLiteral", f.initial, "containment", only(f.containment, "true"), "eOpposite", opposite)
	if f.static {
		w.Annotation(ecore.UMLSource, "isStatic", "true")
	}
	w.Annotations(f.annotations)
	w.SpareAccessors(f.text, w.methods)
	w.Close("eStructuralFeatures")
}

func (c *classifier) methodsNamed(text string) (n int) {
	for _, m := range c.methods {
		if m.text == text {
			n++
		}
	}
	return n
}
