package derive

import (
	"encoding/xml"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func builtin(dataType string) string { return "ecore:EDataType " + meta.EcoreURI + "#//" + dataType }

// dataURI returns a copy of an enumeration, and for any other type the one of Ecore's that has its values.
func (p *plan) dataURI(t *meta.DataType) string {
	if t.Kind == meta.Enum {
		if p.enumCopies[t] == nil {
			p.enumCopies[t] = &enum{claim(t.Name, title(t.Package.Name), p.names), t.Literals}
			p.enums = append(p.enums, p.enumCopies[t])
		}
		return "#//" + p.enumCopies[t].name
	}
	plain, boxed := "EString", "EString"
	switch {
	case t.Kind == meta.Bool:
		plain, boxed = "EBoolean", "EBooleanObject"
	case t.Kind == meta.Int && t.Min >= math.MinInt32 && t.Max <= math.MaxInt32:
		plain, boxed = "EInt", "EIntegerObject"
	case t.Kind == meta.Int:
		plain, boxed = "ELong", "ELongObject"
	case t.Kind == meta.Real && t.Single:
		plain, boxed = "EFloat", "EFloatObject"
	case t.Kind == meta.Real:
		plain, boxed = "EDouble", "EDoubleObject"
	case t.Kind == meta.Char:
		plain, boxed = "EChar", "ECharacterObject"
	case t.Kind == meta.BigInt:
		boxed = "EBigInteger"
	case t.Kind == meta.Decimal:
		boxed = "EBigDecimal"
	case t.Kind == meta.Date && !t.Schema:
		boxed = "EDate"
	case t.Kind == meta.Bytes && !t.Schema:
		boxed = "EByteArray"
	}
	if t.Primitive && plain != "EString" {
		return builtin(plain)
	}
	return builtin(boxed)
}

func defaultOf(mm *meta.Metamodel, f *meta.Feature) string {
	if f.Data.Kind.IsText() {
		return mm.Constant(f.Default)
	}
	inJava := *f.Data
	inJava.Schema = false
	return string(inJava.Append(nil, f.Default))
}

// A document is XML that is being written.
type document struct {
	text  []byte
	depth int
}

// element writes those attributes, given as name and value, that have a value, and then any children.
func (w *document) element(tag string, children func(), attributes ...string) {
	margin := strings.Repeat("  ", w.depth)
	w.text = append(w.text, margin+"<"+tag...)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			w.text = append(xmlfile.AppendEscaped(append(w.text, " "+pair[0]+`="`...), pair[1]), '"')
		}
	}
	w.text = append(w.text, ">\n"...)
	empty := len(w.text)
	if w.depth++; children != nil {
		children()
	}
	if w.depth--; len(w.text) == empty {
		w.text = append(w.text[:empty-len(">\n")], "/>\n"...)
	} else {
		w.text = append(w.text, margin+"</"+tag+">\n"...)
	}
}

func (w *document) annotation(source string, details ...[2]string) {
	w.element("eAnnotations", func() {
		for _, detail := range details {
			w.element("details", nil, "key", detail[0], "value", detail[1])
		}
	}, "source", source)
}

func (p *plan) ecore() []byte {
	w, main := &document{text: []byte(xml.Header)}, p.domain.Packages[0]
	name := meta.Identifier(main.Name) + "_" + string(p.kind)
	prefix := name
	if strings.HasPrefix(strings.ToLower(name), "xml") { // which XML reserves
		prefix = "_" + name
	}
	w.element("ecore:EPackage", func() {
		if len(p.derivations) > 0 || slices.ContainsFunc(p.classes, func(c *class) bool { return c.invariants != nil }) {
			w.annotation(meta.EcoreURI, [2]string{"settingDelegates", ecore.PivotSource}, [2]string{"validationDelegates", ecore.PivotSource})
		}
		for _, c := range p.classes {
			w.class(c)
		}
		for _, e := range p.enums {
			w.element("eClassifiers", func() { w.literals(e.literals) }, "xsi:type", "ecore:EEnum", "name", e.name)
		}
	}, "xmi:version", "2.0", "xmlns:xmi", xmlfile.XMI, "xmlns:xsi", xmlfile.XSI, "xmlns:ecore", meta.EcoreURI,
		"name", name, "nsURI", strings.TrimRight(strings.Join(strings.Fields(main.URI), "_"), "/#")+"/"+string(p.kind), "nsPrefix", prefix)
	return w.text
}

func (w *document) literals(literals []meta.Literal) {
	taken := namespace{}
	for _, l := range literals {
		name, text := claim(l.Name, "also", taken), l.Text
		if text == name {
			text = ""
		}
		w.element("eLiterals", nil, "name", name, "value", unless(strconv.Itoa(l.Value), "0"), "literal", text)
	}
}

func (w *document) class(c *class) {
	supers := make([]string, len(c.supers))
	for i, super := range c.supers {
		supers[i] = "#//" + super.name
	}
	w.element("eClassifiers", func() {
		if c.invariants != nil {
			names := make([]string, len(c.invariants))
			for i, invariant := range c.invariants {
				names[i] = invariant[0]
			}
			w.annotation(meta.EcoreURI, [2]string{"constraints", strings.Join(names, " ")})
			w.annotation(ecore.PivotSource, c.invariants...)
		}
		for _, f := range c.features {
			w.feature(f)
		}
	}, "xsi:type", "ecore:EClass", "name", c.name, "abstract", flag(c.abstract, false), "eSuperTypes", strings.Join(supers, " "))
}

func (w *document) feature(f *feature) {
	kind, upper, defaultValue := "ecore:EAttribute", strconv.Itoa(f.upper), ""
	if f.reference {
		kind = "ecore:EReference"
	}
	if f.upper == meta.Unbounded {
		upper = "-1"
	}
	if f.defaultValue != nil {
		defaultValue = *f.defaultValue
	}
	derived := flag(f.derivation != "", false)
	w.element("eStructuralFeatures", func() {
		if f.derivation != "" {
			w.annotation(ecore.PivotSource, [2]string{"derivation", f.derivation})
		}
	}, "xsi:type", kind, "name", f.name, "ordered", flag(!f.unordered, true), "unique", flag(!f.repeats, true),
		"lowerBound", unless(strconv.Itoa(f.lower), "0"), "upperBound", unless(upper, "1"), "eType", f.typ, "defaultValueLiteral", defaultValue,
		"volatile", derived, "transient", derived, "derived", derived,
		"unsettable", flag(f.unsettable, false), "iD", flag(f.id, false), "containment", flag(f.containment, false), "eOpposite", f.opposite)
}

func unless(value, usual string) string {
	if value == usual {
		return ""
	}
	return value
}

func flag(value, usual bool) string {
	return unless(strconv.FormatBool(value), strconv.FormatBool(usual))
}
