package ecore

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// targets returns what an element refers to by a feature, as an attribute or as child elements.
// Each is a declared thing, an element that declares none, or nil after an error.
func (r *reader) targets(e *xmlfile.Element, feature string) []any {
	var found []any
	if i := e.Index("", feature); i >= 0 {
		for uri := range strings.FieldsSeq(e.Attrs[i].Value) {
			if !xmlfile.IsTypeHint(uri) {
				found = append(found, r.target(e, uri, i))
			}
		}
	}
	for child := range e.Named(feature) {
		i := max(child.Index("", "href"), child.Index(xmlfile.XMI, "idref"))
		if i < 0 {
			r.errors.Add(child.Pos, "ecore/unresolved", "<%s> has no href", feature)
			continue
		}
		found = append(found, r.target(child, child.Attrs[i].Value, i))
	}
	return found
}

// target resolves a URI that is written in the attribute at an index.
func (r *reader) target(e *xmlfile.Element, uri string, attribute int) any {
	f := r.bySource[e.Pos.Source]
	document, fragment, external := strings.Cut(uri, "#")
	if !external {
		document, fragment = "", uri
	}
	r.noteCopy(f, document)
	if t := r.builtinTarget(document, fragment); t != nil {
		return t
	}
	if document != "" {
		if f = r.locate(Import{URI: document, From: f.name, Pos: e.ValuePos(attribute)}); f == nil {
			return nil
		}
	}
	found, hint := r.find(f, document, fragment)
	if found == nil {
		r.errors.Add(e.ValuePos(attribute), "ecore/unresolved", "%s refers to nothing%s", uri, hint)
		return nil
	}
	if thing, ok := r.declared[found]; ok {
		return thing
	}
	return found
}

// noteCopy records that a path which we take for Ecore leads to a file. EMF would read that file as
// another package, and the generator must know.
func (r *reader) noteCopy(from *file, document string) {
	if document == meta.EcoreURI || builtinURI(document) != meta.EcoreURI || r.builtinPackage(meta.EcoreURI).File != "" {
		return
	}
	path := filepath.Join(filepath.Dir(from.name), document)
	if _, err := input.Stat(path); err == nil {
		r.builtinPackage(meta.EcoreURI).File = path
	}
}

// builtinTarget spares most metamodels the making of all of Ecore.
func (r *reader) builtinTarget(document, fragment string) any {
	uri := builtinURI(document)
	if uri == "" {
		return nil
	}
	name := strings.TrimPrefix(strings.TrimPrefix(fragment, "//"), "/0/")
	if uri == meta.EcoreURI && name == "EObject" {
		return r.eObject()
	}
	if t := r.builtinDataType(uri, name); t != nil && t.Name == name {
		return t
	}
	return nil
}

// find follows a fragment in a file. Where that fails, it may give a hint.
func (r *reader) find(f *file, document, fragment string) (found *xmlfile.Element, hint string) {
	path, isPath := strings.CutPrefix(fragment, "/")
	if !isPath {
		return f.byID(fragment), ""
	}
	root, path, _ := strings.Cut(path, "/")
	index, err := strconv.Atoi(root)
	if root != "" && err != nil || index < 0 || index >= len(f.roots) {
		return nil, ""
	}
	found = f.roots[index]
	if root == "" && document != "" {
		// After an nsURI, some tools start the path at that package, and EMF at the file's root.
		first, _, _ := strings.Cut(path, "/")
		if inner := packageNamed(f, document, found); r.step(inner, first) != nil {
			found = inner
		}
	}
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" {
			continue
		}
		parent := found
		if found = r.step(parent, xmlfile.Unescape(segment)); found == nil {
			return nil, r.errors.Suggest(segment, func() []string { return slices.Sorted(maps.Keys(r.children[parent])) })
		}
	}
	return found, ""
}

// packageNamed returns the package with an nsURI.
func packageNamed(f *file, uri string, otherwise *xmlfile.Element) *xmlfile.Element {
	for _, e := range packagesUnder(f.roots) {
		if uriOf(e) == uri {
			return e
		}
	}
	return otherwise
}

// step follows one segment: @feature.index, a name, or name.index among those of one name.
func (r *reader) step(parent *xmlfile.Element, segment string) *xmlfile.Element {
	named := r.children[parent]
	if named == nil {
		named = make(map[string][]*xmlfile.Element, len(parent.Children))
		r.children[parent] = named
		for _, child := range parent.Children {
			tag, name := "@"+child.Name.Local, child.Get("name")
			named[tag], named[name] = append(named[tag], child), append(named[name], child)
		}
	}
	if found := named[segment]; found != nil {
		return found[0]
	}
	if dot := strings.LastIndexByte(segment, '.'); dot >= 0 {
		found := named[segment[:dot]]
		if i, err := strconv.Atoi(segment[dot+1:]); err == nil && 0 <= i && i < len(found) {
			return found[i]
		}
	}
	return nil
}

func (f *file) byID(id string) *xmlfile.Element {
	if f.ids == nil {
		f.ids = map[string]*xmlfile.Element{}
		for queue := []*xmlfile.Element{f.top}; len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
			if own := queue[0].GetNS(xmlfile.XMI, "id"); own != "" {
				f.ids[own] = queue[0]
			}
		}
	}
	return f.ids[id]
}
