package xmi

import (
	"fmt"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Asides are what a file holds that is no value in the store: comments, xmi:Extension, xsi:nil and
// what a wildcard admits. They are kept as XML, beside the nearest object, to be written back.
type asides struct {
	before, within map[model.Object][]string // within come after the object's children
	attributes     map[model.Object][]byte
}

func newAsides() asides {
	return asides{map[model.Object][]string{}, map[model.Object][]string{}, map[model.Object][]byte{}}
}

func (b *builder) Comment(pos diag.Pos) {
	if b.skipping == 0 {
		b.loose = append(b.loose, pos.Text())
	}
}

// setAside starts to keep an element that is passed over.
func (b *builder) setAside(tag *xmlfile.Tag) {
	b.aside = new(*tag)
	b.document.wrapped = b.document.wrapped || b.stack[len(b.stack)-1].object == model.None
}

// endAside keeps the element whose content ends at the offset. Among mixed text it has its exact place.
func (b *builder) endAside(offset int) {
	text, top := b.aside.Standalone(offset), b.stack[len(b.stack)-1]
	if b.aside = nil; top.content != nil && isFeatureMap(top.content) && len(text) < model.MaxText {
		b.Model.Add(top.object, top.content, b.Model.NewText(text))
		return
	}
	b.loose = append(b.loose, text)
}

// attach gives the asides since the last object's tag to an object.
func (b *builder) attach(to map[model.Object][]string, o model.Object) {
	if b.loose != nil {
		to[o], b.loose = b.loose, nil
	}
}

// keepAttribute declares a prefix of its own, since the writer chooses those of the root.
func (b *builder) keepAttribute(o model.Object, tag *xmlfile.Tag, i int) {
	kept, a := b.Layout.attributes[o], tag.Attrs[i]
	prefix := ""
	switch space := a.Name.Space; {
	case xmlfile.IsXMI(space):
		prefix = "xmi:"
	case space == xmlfile.XML:
		prefix = "xml:"
	case space != "":
		prefix = fmt.Sprintf("_%d:", len(kept))
		kept = fmt.Appendf(kept, ` xmlns:%s="%s"`, strings.TrimSuffix(prefix, ":"), escape(space))
	}
	b.Layout.attributes[o] = fmt.Appendf(kept, ` %s%s="%s"`, prefix, a.Name.Local, escape(a.Value))
}

func appendAsides(dst []byte, texts []string, depth int, inline bool) []byte {
	for _, text := range texts {
		if !inline {
			dst = newLine(dst, depth)
		}
		dst = append(dst, text...)
	}
	return dst
}
