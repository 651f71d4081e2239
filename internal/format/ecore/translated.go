package ecore

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// UMLSource marks the annotations with which a metamodel made from UML keeps its original names.
const UMLSource = "http://www.eclipse.org/uml2/2.0.0/UML"

func (r *reader) openMain(path string, translation *diag.Source) *file {
	if translation != nil {
		return r.add(translation, meta.Main)
	}
	return r.open(path, meta.Main)
}

// IsBuiltinDataType reports whether a name in Ecore or XMLType is that of a data type.
func IsBuiltinDataType(uri, name string) bool {
	spelled, _ := row(ecoreDataTypes, name)
	return uri != meta.EcoreURI || spelled == name
}
