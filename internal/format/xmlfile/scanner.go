package xmlfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// A Handler receives a document piece by piece. What it is given is valid only during the call,
// but for the Attrs of a tag.
type Handler interface {
	Start(tag *Tag) error
	Text(text []byte)
	Comment(pos diag.Pos)
	// End closes the innermost element, whose content ends at the offset.
	End(offset int) error
}

type scanner struct {
	src     *diag.Source
	handler Handler
	open    []openTag
	tag     Tag
	hasRoot bool
}

type openTag struct {
	name  xml.Name // as written
	start int
	scope *scope
}

// Scan checks that a document is well-formed and feeds it to a handler, whose first error ends it.
func Scan(src *diag.Source, handler Handler) error {
	const large = 1 << 18
	s, all := scanner{src: src, handler: handler}, tokens(src.Text)
	if len(src.Text) > large {
		all = readAhead(all)
	}
	var err error
	for t := range all {
		if t.err != nil {
			err = s.finish(t.err, t.start, t.end)
		} else if err = s.take(t.Token, src.At(t.start, t.end)); err != nil {
			break
		}
	}
	return err
}

func (s *scanner) take(token xml.Token, pos diag.Pos) error {
	switch token := token.(type) {
	case xml.StartElement:
		return s.start(token, pos)
	case xml.EndElement:
		return s.end(token.Name, pos)
	case xml.CharData:
		if len(s.open) > 0 {
			s.handler.Text(token)
		} else if len(bytes.TrimSpace(token)) > 0 {
			return malformed(pos, "text outside the root element")
		}
	case xml.Comment:
		s.handler.Comment(pos)
	case xml.Directive:
		if s.hasRoot {
			return malformed(pos, "a declaration after the start of the root element")
		}
	}
	return nil
}

func malformed(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	return diag.New(pos, "xml/malformed", "not well-formed XML: "+format, args...)
}

func (s *scanner) finish(err error, start, end int) error {
	pos := s.src.At(end, end)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		if syntax.Msg == "invalid UTF-8" {
			at := start + strings.IndexRune(s.src.Text[start:], '\uFFFD')
			return diag.New(s.src.At(at, at), "xml/encoding", "these bytes are not UTF-8, and the file declares no other encoding")
		}
		return malformed(pos, "%s", syntax.Msg)
	}
	switch {
	case errors.Is(err, errCrowded):
		return diag.Limit(pos, "this tag has more than the limit of %d attributes", MaxAttributes)
	case !errors.Is(err, io.EOF):
		return malformed(pos, "%v", err)
	case len(s.open) > 0:
		last := s.open[len(s.open)-1]
		return malformed(s.src.At(last.start, last.start), "the file ends before <%s> is closed", written(last.name))
	case !s.hasRoot:
		return malformed(pos, "the file holds no element")
	}
	return nil
}

func written(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func (s *scanner) start(token xml.StartElement, pos diag.Pos) error {
	s.tag = Tag{Name: token.Name, Attrs: token.Attr, Pos: pos}
	if len(s.open) > 0 {
		s.tag.scope = s.open[len(s.open)-1].scope
	} else if s.hasRoot {
		return malformed(pos, "a second root element")
	}
	s.hasRoot = true
	s.tag.normalize()
	if s.tag.declare(); s.tag.scope != nil && s.tag.scope.size > maxNamespaces {
		return diag.Limit(pos, "this tag and those around it declare more than the limit of %d namespaces", maxNamespaces)
	}
	s.open = append(s.open, openTag{token.Name, pos.Start, s.tag.scope})
	if err := s.tag.expand(); err != nil {
		return err
	}
	return s.handler.Start(&s.tag)
}

func (s *scanner) end(name xml.Name, pos diag.Pos) error {
	if len(s.open) == 0 {
		return malformed(pos, "</%s> closes nothing", written(name))
	}
	last := s.open[len(s.open)-1]
	if last.name != name {
		d := malformed(pos, "</%s> does not close <%s>", written(name), written(last.name))
		d.Notes = []diag.Note{{Pos: s.src.At(last.start, last.start), Message: "which opens here"}}
		return d
	}
	s.open = s.open[:len(s.open)-1]
	return s.handler.End(pos.Start)
}

// normalize turns line ends and tabs that are written as such in a value into spaces, as XML
// demands and encoding/xml does not.
func (t *Tag) normalize() {
	value, located := t.Pos.Source.At(0, t.Pos.Start), 0
	for i := range t.Attrs {
		if text := t.Attrs[i].Value; strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\t') >= 0 {
			for ; located <= i; located++ {
				value = nextValue(value.Source, value.End+1)
			}
			t.Attrs[i].Value = embed(value, true).Text
		}
	}
}

func (t *Tag) declare() {
	outer := t.scope
	for i := range t.Attrs {
		a := &t.Attrs[i]
		if a.Name.Space == "" && a.Name.Local == "xmlns" {
			a.Name = xml.Name{Space: "xmlns"}
		}
		if a.Name.Space != "xmlns" {
			continue
		}
		if uri, ok := t.scope.lookup(a.Name.Local); ok && uri == a.Value {
			continue // keeps the chain of scopes short where every tag repeats a declaration
		}
		if t.scope == outer {
			t.scope = &scope{uris: map[string]string{}, outer: outer}
			if outer != nil {
				t.scope.size = outer.size
			}
		}
		t.scope.size++
		t.scope.uris[a.Name.Local] = a.Value
	}
}

// expand replaces prefixes by namespaces.
func (t *Tag) expand() error {
	if err := t.expandName(&t.Name); err != nil {
		return err
	}
	for i := range t.Attrs {
		if name := &t.Attrs[i].Name; name.Space != "" && name.Space != "xmlns" {
			if err := t.expandName(name); err != nil {
				return err
			}
		}
	}
	if i := t.repeated(); i >= 0 {
		return malformed(t.ValuePos(i), "the attribute %s is given twice", t.Attrs[i].Name.Local)
	}
	return nil
}

func (t *Tag) expandName(name *xml.Name) error {
	uri, ok := t.scope.lookup(name.Space)
	switch {
	case ok:
		name.Space = uri
	case name.Space == "xsi": // EMF knows these two without a declaration
		name.Space = XSI
	case name.Space == "xmi":
		name.Space = XMI
	default:
		return malformed(t.Pos, "the prefix %s is not declared", name.Space)
	}
	return nil
}

// repeated returns the place of an attribute whose name came before, or -1.
func (t *Tag) repeated() int {
	const few = 16
	if len(t.Attrs) <= few {
		for i := 1; i < len(t.Attrs); i++ {
			if name := t.Attrs[i].Name; t.Index(name.Space, name.Local) < i {
				return i
			}
		}
		return -1
	}
	seen := make(map[xml.Name]bool, len(t.Attrs))
	for i, a := range t.Attrs {
		if seen[a.Name] {
			return i
		}
		seen[a.Name] = true
	}
	return -1
}
