package draw

import (
	"path/filepath"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A notation is the language that a metamodel was written in. Its primitive types were read as
// Ecore's, and get their own names back in a picture. The zero notation is Ecore.
type notation map[string]string

// notationOf returns the notation of a metamodel's file.
func notationOf(file *diag.Source) notation {
	if file == nil {
		return nil
	}
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".uml":
		return notation{"EInt": "Integer", "EDouble": "Real", "EDoubleObject": "Real"}
	case ".cd":
		return notation{
			"EInt": "int", "ELong": "long", "EShort": "short", "EByte": "byte", "EByteArray": "byte[]",
			"EDouble": "double", "EFloat": "float", "EBoolean": "boolean", "EChar": "char",
		}
	}
	return nil
}

func (n notation) nameOf(t *meta.DataType) string {
	if n == nil || t.Package.URI != meta.EcoreURI {
		return t.Name
	} else if name, ok := n[t.Name]; ok {
		return name
	}
	return strings.TrimSuffix(strings.TrimPrefix(t.Name, "E"), "Object")
}
