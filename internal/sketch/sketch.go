// Package sketch is the notation in which people read and write objects:
//
//	shelf1 : Shelf {
//	  attr label = 'A'
//	  ref items = book1, film1
//	}
//
// Its names, literals and comments are those of OCL. Whatever may be partial or ill-typed, such as a
// seed, an object diagram or a drawing, is read into a Sketch, which nothing has checked. Bind makes a
// model of it, and says what did not fit.
package sketch

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// A Sketch is objects as somebody wrote or drew them.
type Sketch struct {
	Objects []*Object
}

// An Object has a name by which slots refer to it. A reader makes one up where its format has none.
type Object struct {
	Name  notation.Name
	Type  notation.Name // Class or package::Class; empty if a format leaves it out
	Slots []*Slot
	Place struct{ X, Y, W, H float64 } // its box, if it comes from a drawing
	// Order sorts lists of links, and makes none. Links that it does not name come last.
	Order []*Slot
}

// A Nature says what kind of feature a slot claims to be for.
type Nature uint8

// The natures.
const (
	Unstated  Nature = iota // the feature decides
	Attribute               // attr
	Reference               // ref
)

// A Slot gives values to a feature. Several slots for one feature add up.
type Slot struct {
	Feature     notation.Name
	Nature      Nature
	Annotations []notation.Name // as in @^containment, without the marks
	Values      []Value
	Pos         diag.Pos // from its keyword to its last value
}

// A ValueKind says how a value was written.
type ValueKind uint8

// The kinds of values.
const (
	Name    ValueKind = iota // an object, or a literal of an enumeration, which may be qualified
	String                   // Text is without quotes and escapes
	Integer                  // Text has the sign
	Real
	Boolean
	Null    // no value
	Spelled // as a model file spells it, for formats whose values are all plain text
)

// A Value is a literal or a name.
type Value struct {
	Kind ValueKind
	Text string
	Pos  diag.Pos
}
