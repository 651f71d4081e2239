package ecore

import (
	"fmt"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// umlTypesURI names the primitive types that Eclipse gives every Ecore file that it makes from UML.
const umlTypesURI = "http://www.eclipse.org/uml2/5.0.0/Types"

func isUMLTypes(uri string) bool {
	return strings.HasSuffix(uri, "org.eclipse.uml2.types/model/Types.ecore") ||
		strings.HasPrefix(uri, "http://www.eclipse.org/uml2/") && strings.HasSuffix(uri, "/Types")
}

func umlTypes() *diag.Source {
	var text strings.Builder
	fmt.Fprintf(&text, "<ecore:EPackage xmlns:ecore=%q name='types' nsURI=%q nsPrefix='types'>\n", meta.EcoreURI, umlTypesURI)
	for _, t := range [...][2]string{
		{"Boolean", "boolean"}, {"Integer", "int"}, {"Real", "double"}, {"String", "java.lang.String"}, {"UnlimitedNatural", "int"},
	} {
		fmt.Fprintf(&text, "<eClassifiers xsi:type='ecore:EDataType' name=%q instanceClassName=%q/>\n", t[0], t[1])
	}
	return &diag.Source{Name: umlTypesURI, Text: text.String() + "</ecore:EPackage>\n"}
}
