package umlp

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A unit is one .cd file.
type unit struct {
	header
	root         *pack
	classifiers  []*classifier
	associations []*association
}

type pack struct {
	name
	unit        *unit
	parent      *pack
	subpackages []*pack
	classifiers []*classifier
}

type classifierKind uint8

const (
	classKind classifierKind = iota
	interfaceKind
	enumKind
	dataKind
)

type classifier struct {
	name
	modifiers
	kind       classifierKind
	pack       *pack // nil for one of Ecore's data types
	parameters []string
	extends    []typeRef
	constants  []name
	attributes []attribute
	methods    []*method

	supers     []*classifier
	ancestors  []*classifier // itself first
	heirs      []*classifier // itself too
	features   []*feature
	invariants []invariant
}

// An attribute is also a parameter, or the result of a method.
type attribute struct {
	name
	modifiers
	of      typeRef
	initial string
}

type method struct {
	attribute
	generics   []string
	parameters []attribute

	signature []*feature // its result, then its parameters
}

type association struct {
	name
	direction
	composition bool
	pack        *pack
	ends        [2]associationEnd
}

type associationEnd struct {
	annotations  []meta.Annotation
	of           name
	class        *classifier // set if the association stands in the class's body
	role         name
	lower, upper int
	ordered      bool
	qualifier    *Qualifier
	pos          diag.Pos
}
