// Package xmi reads and writes models in XMI, as EMF does.
//
// A model may span documents: one that refers to another brings it in. The store knows nothing of
// that, so the reader gives a Layout with it, by which messages point into the files and the
// writer puts each object back where it was.
//
// The slot of a feature map holds a text for each entry: the name of the feature that has the
// entry's value, textEntry followed by a run of mixed text, or an element that a wildcard admits.
package xmi

import (
	"sort"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

const textEntry = "#"

// A Layout says where the objects of a model were written.
type Layout struct {
	Documents []*Document // the one that was asked for first

	offsets   []int                   // of each object's tag
	ids       map[model.Object]string // xmi:id
	fragments map[model.Object]string // by which another document refers to an object
	joined    map[int]bool            // the documents that have become part of the first
	asides
}

// A Document is one file of a model. Its objects have consecutive ids.
type Document struct {
	Source *diag.Source
	URI    string // by which others refer to it, unless that is a path
	Roots  []model.Object

	wrapped    bool     // its xmi:XMI holds more than objects
	trailing   []string // asides after the last root
	end        model.Object
	ids        map[string]model.Object // by xmi:id
	identified map[string]model.Object // by the value of an ID attribute
}

// Document returns the index of the document that holds an object.
func (l *Layout) Document(o model.Object) int {
	if origin := l.origin(o); origin > 0 && !l.joined[origin] {
		return origin
	}
	return 0
}

// origin returns the index of the document that an object was read from.
func (l *Layout) origin(o model.Object) int {
	if o < l.Documents[0].end || o >= l.Documents[len(l.Documents)-1].end {
		return 0
	}
	return sort.Search(len(l.Documents), func(i int) bool { return o < l.Documents[i].end })
}

// Pos returns the start of an object's tag.
func (l *Layout) Pos(o model.Object) diag.Pos {
	return l.Documents[l.origin(o)].Source.At(l.offsets[o], l.offsets[o])
}
