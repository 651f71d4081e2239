package xmlfile

import (
	"iter"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// The limits of a tree.
const (
	MaxDepth    = 1000 // so that its readers can recurse
	MaxElements = 500_000
)

// An Element is a tag with what it holds.
type Element struct {
	Tag
	Parent     *Element
	Children   []*Element
	contentEnd int
}

// Parse reads a document as a tree and returns its root element.
func Parse(src *diag.Source) (*Element, error) {
	var b treeBuilder
	if err := Scan(src, &b); err != nil {
		return nil, err
	}
	return b.root, nil
}

// Named yields the children with that local name.
func (e *Element) Named(local string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, child := range e.Children {
			if child.Name.Local == local && !yield(child) {
				return
			}
		}
	}
}

// Child returns the first child with that local name, or nil.
func (e *Element) Child(local string) *Element {
	for child := range e.Named(local) {
		return child
	}
	return nil
}

// Content returns the text of an element up to its first child, as a source of its own whose
// positions lead back into the file.
func (e *Element) Content() *diag.Source {
	end := e.contentEnd
	if len(e.Children) > 0 {
		end = e.Children[0].Pos.Start
	}
	return embed(e.Pos.Source.At(e.Pos.End, end), false)
}

type treeBuilder struct {
	root, current *Element
	depth, size   int
}

func (b *treeBuilder) Start(tag *Tag) error {
	if b.depth++; b.depth > MaxDepth {
		return diag.New(tag.Pos, "xml/too-deep", "elements nest more than %d deep", MaxDepth)
	}
	if b.size++; b.size > MaxElements {
		return diag.Limit(tag.Pos, "the file has more than the limit of %d elements", MaxElements)
	}
	e := &Element{Tag: *tag, Parent: b.current}
	if b.current == nil {
		b.root = e
	} else {
		b.current.Children = append(b.current.Children, e)
	}
	b.current = e
	return nil
}

func (b *treeBuilder) Text([]byte) {}

func (b *treeBuilder) Comment(diag.Pos) {}

func (b *treeBuilder) End(offset int) error {
	b.current.contentEnd = offset
	b.current = b.current.Parent
	b.depth--
	return nil
}
