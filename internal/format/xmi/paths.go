package xmi

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A place is what the writer has worked out of where an object is. Zero means not yet.
type place struct {
	start    int   // of its path in Writer.paths
	length   int32 // of that path
	position int32 // in its container's list, from 1
	level    int32
	named    bool // it gets an id of ours
}

// placeRoots starts the paths of a document's objects.
func (w *Writer) placeRoots(roots []model.Object) {
	for i, o := range roots {
		start := len(w.paths)
		w.paths = append(w.paths, '/')
		if len(roots) > 1 {
			w.paths = strconv.AppendInt(w.paths, int64(i), 10)
		}
		w.places[o] = place{start: start, length: int32(len(w.paths) - start)}
	}
}

// path returns an object's path from its document's root. The paths of its containers are
// prefixes of it and share its bytes, so no more is built than is written.
func (w *Writer) path(o model.Object) []byte {
	if w.places[o].length == 0 {
		w.buildPath(o)
	}
	p := w.places[o]
	return w.paths[p.start : p.start+int(p.length)]
}

func (w *Writer) buildPath(o model.Object) {
	m, chain := w.model, w.chain[:0]
	for ; w.places[o].length == 0; o = m.Container(o) {
		chain = append(chain, o)
	}
	paths, start := w.paths, len(w.paths)
	paths = append(paths, w.path(o)...)
	for _, o := range slices.Backward(chain) {
		f, p := m.ContainedBy(o), &w.places[o]
		paths = append(paths, w.field(f).segment...)
		if f.Many() {
			if p.position == 0 {
				for i, sibling := range m.Values(m.Container(o), f) {
					w.places[sibling].position = int32(i + 1)
				}
			}
			paths = appendIndex(paths, p.position-1)
		}
		p.start, p.length = start, int32(len(paths)-start)
	}
	w.paths, w.chain = paths, chain
}

func appendIndex(dst []byte, i int32) []byte {
	switch {
	case i < 10:
		return append(dst, byte('0'+i))
	case i < 100:
		return append(dst, byte('0'+i/10), byte('0'+i%10))
	}
	return strconv.AppendInt(dst, int64(i), 10)
}

// appendFragment appends what names an object within its document.
func (w *Writer) appendFragment(dst []byte, o model.Object) []byte {
	if l := w.opts.Layout; l != nil {
		if id, ok := l.ids[o]; ok && xmlfile.IsName("_"+id) {
			return xmlfile.AppendEscaped(dst, id)
		}
	}
	if w.places[o].named {
		return w.appendOwnID(dst, o)
	}
	return append(dst, w.path(o)...)
}

// elsewhere reports whether an object is in another document than the one being written.
func (w *Writer) elsewhere(o model.Object) bool {
	return w.opts.Layout != nil && w.opts.Layout.Document(o) != w.document
}

func (w *Writer) appendURI(dst []byte, o model.Object) []byte {
	if !w.elsewhere(o) {
		return w.appendFragment(append(dst, '#'), o)
	}
	l := w.opts.Layout
	index := l.Document(o)
	if w.uris[index] == "" {
		if w.uris[index] = l.Documents[index].URI; w.uris[index] == "" {
			dir := w.opts.Dir
			if dir == "" {
				dir = filepath.Dir(l.Documents[w.document].Source.Name)
			}
			w.uris[index] = xmlfile.RelativeURI(dir, l.Documents[index].Source.Name)
		}
	}
	dst = append(xmlfile.AppendEscaped(dst, w.uris[index]), '#')
	if fragment, ok := l.fragments[o]; ok {
		return xmlfile.AppendEscaped(dst, fragment)
	}
	return w.appendFragment(dst, o)
}
