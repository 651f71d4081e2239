package xmi

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// WriteOptions say where a model goes.
type WriteOptions struct {
	// Dir is the folder that the file will lie in. If it is set, xsi:schemaLocation leads from
	// there to the metamodel, so that Eclipse opens the file with no set-up.
	Dir string
	// Layout is that of a model that was read. It keeps the model's xmi:ids and its documents apart.
	Layout *Layout
}

// A Writer writes models of one metamodel. It allocates nothing once it has seen their classes and
// sizes, and serves one goroutine.
type Writer struct {
	opts       WriteOptions
	namespaces []namespace
	tables     []*table // by class ID
	fields     []*field // by feature ID
	asides              // empty without a Layout

	// The state of one document.
	model    *model.Model
	document int
	uris     []string // of the other documents
	roots    []model.Object
	stack    []frame
	places   []place // by object
	paths    []byte
	idPrefix string
	chain    []model.Object
	taken    map[model.Place]int // how many values of a feature its feature map has written
}

// A frame is an element whose children are being written.
type frame struct {
	object  model.Object
	fields  []*field    // those still to come
	field   *field      // the present one
	values  []meta.Cell // what is left of its values
	close   string
	hasBody bool
	inline  bool // it holds mixed text, which indentation would change
}

// NewWriter returns a writer for models of a metamodel.
func NewWriter(mm *meta.Metamodel, opts WriteOptions) *Writer {
	w := &Writer{
		opts: opts, namespaces: newNamespaces(mm),
		tables: make([]*table, len(mm.Classes)), fields: make([]*field, len(mm.Features)),
	}
	if opts.Layout != nil {
		w.asides = opts.Layout.asides
	}
	return w
}

// Append appends a model as an XMI file in UTF-8. With a Layout, that is its first document.
func (w *Writer) Append(dst []byte, m *model.Model) []byte { return w.AppendDocument(dst, m, 0) }

// AppendDocument appends the document of the Layout that has an index.
func (w *Writer) AppendDocument(dst []byte, m *model.Model, document int) []byte {
	w.prepare(m, document)
	w.nameDeepTargets()
	dst = append(dst, `<?xml version="1.0" encoding="UTF-8"?>`...)
	depth, read := 0, &Document{}
	if w.opts.Layout != nil {
		read = w.opts.Layout.Documents[document]
	}
	if len(w.roots) != 1 || read.wrapped {
		dst = append(w.appendHeader(append(dst, "\n<xmi:XMI"...)), '>')
		depth = 1
	}
	for _, o := range w.roots {
		t := w.tables[m.ClassID(o)]
		dst = append(newLine(appendAsides(dst, w.before[o], depth, false), depth), t.tag.open...)
		if depth == 0 {
			dst = w.appendHeader(dst)
		}
		dst = w.appendBodies(w.appendObject(dst, o, t, t.tag.close), depth)
	}
	if dst = appendAsides(dst, read.trailing, depth, false); depth == 1 {
		dst = append(dst, "\n</xmi:XMI>"...)
	}
	return append(dst, '\n')
}

// prepare finds the roots, and the packages that the header must declare.
func (w *Writer) prepare(m *model.Model, document int) {
	w.model, w.document, w.roots, w.paths = m, document, w.roots[:0], w.paths[:0]
	w.places = slices.Grow(w.places[:0], int(m.End()))[:m.End()]
	clear(w.places)
	clear(w.taken)
	for i := range w.namespaces {
		w.namespaces[i].used = false
	}
	for o := range m.Objects() {
		class := m.ClassID(o)
		if w.tables[class] == nil {
			w.tables[class] = w.newTable(m.Class(o))
		}
		w.tables[class].namespace.used = true
		if m.Container(o) == model.None {
			w.roots = append(w.roots, o)
		}
	}
	if w.opts.Layout == nil {
		w.placeRoots(w.roots)
		return
	}
	documents := w.opts.Layout.Documents
	w.uris = make([]string, len(documents))
	for i := range documents {
		w.placeRoots(w.rootsOf(i))
	}
	w.roots = w.rootsOf(document)
}

// rootsOf leaves out the top-level objects that their own document contains by reference.
func (w *Writer) rootsOf(document int) []model.Object {
	l := w.opts.Layout
	return slices.DeleteFunc(slices.Clone(l.Documents[document].Roots), func(o model.Object) bool {
		container := w.model.Container(o)
		return container != model.None && l.Document(container) == document
	})
}

func (w *Writer) appendHeader(dst []byte) []byte {
	dst = append(dst, ` xmi:version="2.0" xmlns:xmi="`+xmlfile.XMI+`" xmlns:xsi="`+xmlfile.XSI+`"`...)
	for i := range w.namespaces {
		if n := &w.namespaces[i]; n.used {
			dst = append(dst, n.declaration...)
		}
	}
	located := false
	for i := range w.namespaces {
		if n := &w.namespaces[i]; n.used && n.location != "" {
			if dst = append(dst, ' '); !located {
				dst, located = append(dst, `xsi:schemaLocation="`...), true
			}
			dst = append(dst, n.location...)
		}
	}
	if located {
		dst = append(dst, '"')
	}
	return dst
}

// newLine stops indenting at some depth, or a long chain of objects would take quadratic space.
func newLine(dst []byte, depth int) []byte {
	const margin = "\n                                                                "
	return append(dst, margin[:min(1+2*depth, len(margin))]...)
}

// appendObject goes on from the name in an object's tag. If children may follow, it leaves the tag
// open and the object on the stack.
func (w *Writer) appendObject(dst []byte, o model.Object, t *table, closing string) []byte {
	m, layout := w.model, w.opts.Layout
	if layout != nil {
		if id, ok := layout.ids[o]; ok {
			dst = append(xmlfile.AppendEscaped(append(dst, ` xmi:id="`...), id), '"')
		}
		dst = append(dst, w.attributes[o]...)
	}
	if w.idPrefix != "" && w.places[o].named {
		dst = append(w.appendOwnID(append(dst, ` xmi:id="`...), o), '"')
	}
	for _, f := range t.attributes {
		values := m.Values(o, f.Feature)
		switch {
		case len(values) == 0:
		case f.Data != nil:
			dst = append(w.appendValue(append(dst, f.attribute...), f.Data, values[0]), '"')
		case !w.needsHref(o, f, values):
			dst = append(dst, f.attribute...)
			for _, target := range values {
				dst = append(w.appendFragment(dst, model.Object(target)), ' ')
			}
			dst[len(dst)-1] = '"'
		}
	}
	for i, f := range t.elements {
		if m.Len(o, f.Feature) > 0 {
			w.stack = append(w.stack, frame{object: o, fields: t.elements[i:], close: closing})
			return dst
		}
	}
	if w.within[o] != nil {
		w.stack = append(w.stack, frame{object: o, close: closing})
		return dst
	}
	return append(dst, "/>"...)
}

// needsHref reports whether a reference must be written as elements. In an attribute, EMF would
// lose a one-to-one link from an object to itself.
func (w *Writer) needsHref(o model.Object, f *field, targets []meta.Cell) bool {
	return f.oneToOne && targets[0] == o.Cell() || w.opts.Layout != nil && w.leaves(targets)
}

func (w *Writer) leaves(targets []meta.Cell) bool {
	return slices.ContainsFunc(targets, func(target meta.Cell) bool { return w.elsewhere(model.Object(target)) })
}

func (w *Writer) appendValue(dst []byte, t *meta.DataType, value meta.Cell) []byte {
	switch {
	case t.Kind.IsText():
		return xmlfile.AppendEscaped(dst, w.model.Text(value))
	case t.Kind == meta.Enum:
		return xmlfile.AppendEscaped(dst, t.Literals[value].Text)
	}
	return t.Append(dst, value)
}

// appendBodies writes the children of the objects on the stack until it is empty.
func (w *Writer) appendBodies(dst []byte, base int) []byte {
	for len(w.stack) > 0 {
		top, depth := &w.stack[len(w.stack)-1], base+len(w.stack)
		if len(top.values) == 0 && !w.advance(top) {
			dst = w.appendEnd(dst, top, depth-1)
			w.stack = w.stack[:len(w.stack)-1]
			continue
		}
		f, value := top.field, top.values[0]
		top.values = top.values[1:]
		if !top.hasBody {
			dst, top.hasBody = append(dst, '>'), true
		}
		if isFeatureMap(f.Feature) {
			entry := w.model.Text(value)
			if text, ok := strings.CutPrefix(entry, textEntry); ok {
				dst = xmlfile.AppendEscaped(dst, text)
				continue
			}
			if strings.HasPrefix(entry, "<") {
				dst = appendAsides(dst, []string{entry}, depth, top.inline)
				continue
			}
			f, value = w.take(top.object, entry)
		}
		if f.Containment && w.before != nil && !w.elsewhere(model.Object(value)) {
			dst = appendAsides(dst, w.before[model.Object(value)], depth, top.inline)
		}
		if !top.inline {
			dst = newLine(dst, depth)
		}
		dst = w.appendChild(append(dst, f.tag.open...), f, value)
	}
	return dst
}

func (w *Writer) appendEnd(dst []byte, top *frame, depth int) []byte {
	within := w.within[top.object]
	if !top.hasBody {
		if within == nil {
			return append(dst, "/>"...)
		}
		dst = append(dst, '>')
	}
	if dst = appendAsides(dst, within, depth+1, top.inline); !top.inline {
		dst = newLine(dst, depth)
	}
	return append(dst, top.close...)
}

// advance moves on to the next field that has children to write, if there is one.
func (w *Writer) advance(top *frame) bool {
	for i, f := range top.fields {
		values := w.model.Values(top.object, f.Feature)
		if f.Group != nil {
			values = values[w.taken[model.FeaturePlace(top.object, f.Feature)]:]
		}
		if len(values) == 0 || !f.asElement && !w.needsHref(top.object, f, values) {
			continue
		}
		if isFeatureMap(f.Feature) {
			top.inline = top.inline || slices.ContainsFunc(values, func(entry meta.Cell) bool {
				return strings.HasPrefix(w.model.Text(entry), textEntry)
			})
		}
		top.fields, top.field, top.values = top.fields[i+1:], f, values
		return true
	}
	return false
}

// take returns the next value of the feature that an entry of a feature map names.
func (w *Writer) take(o model.Object, entry string) (*field, meta.Cell) {
	if w.taken == nil {
		w.taken = map[model.Place]int{}
	}
	f := firstNamed(w.model.Class(o), entry)
	at := model.FeaturePlace(o, f)
	w.taken[at]++
	return w.field(f), w.model.Values(o, f)[w.taken[at]-1]
}

// appendChild goes on from the name in the tag of one value.
func (w *Writer) appendChild(dst []byte, f *field, value meta.Cell) []byte {
	if f.Data != nil {
		return append(w.appendValue(append(dst, '>'), f.Data, value), f.tag.close...)
	}
	child := model.Object(value)
	t := w.tables[w.model.ClassID(child)]
	if w.model.ClassID(child) != f.Target.ID {
		dst = append(dst, t.xsiType...)
	}
	if f.Containment && !w.elsewhere(child) {
		return w.appendObject(dst, child, t, f.tag.close)
	}
	return append(w.appendURI(append(dst, ` href="`...), child), `"/>`...)
}
