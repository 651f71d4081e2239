package ecore

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// The sources of annotations that give OCL further names.
const (
	importSource  = "http://www.eclipse.org/OCL/Import"
	emofSource    = "http://schema.omg.org/spec/MOF/2.0/emof.xml"
	umlRoleSource = emofSource + "#Property.oppositeRoleName"
)

// oppositeRole reads the name under which OCL navigates a reference backwards, if it has one.
func oppositeRole(e *xmlfile.Element) *meta.Role {
	var role meta.Role
	for annotation := range e.Named("eAnnotations") {
		if source := annotation.Get("source"); source != emofSource && source != umlRoleSource {
			continue
		}
		for detail := range annotation.Named("details") {
			switch value := detail.Get("value"); detail.Get("key") {
			case "Property.oppositeRoleName", "body":
				role.Name = value
			case "Property.oppositeUpper", "upper":
				role.Many = value != "1"
			case "Property.oppositeOrdered", "ordered":
				role.Ordered = value == "true"
			}
		}
	}
	if role.Name == "" {
		return nil
	}
	return new(role)
}

// isStatic reports whether OCL may read a feature from its class, as in Account::limit.
func isStatic(e *xmlfile.Element) bool {
	for annotation := range e.Named("eAnnotations") {
		for detail := range annotation.Named("details") {
			if annotation.Get("source") == UMLSource && detail.Get("key") == "isStatic" {
				return detail.Get("value") == "true"
			}
		}
	}
	return false
}

// aliases returns the names that the OCL of a file may use for other metamodels.
func (f *file) aliases() (imports []syntax.Import) {
	for _, root := range f.roots {
		for annotation := range root.Named("eAnnotations") {
			for detail := range annotation.Named("details") {
				if annotation.Get("source") == importSource {
					imports = append(imports, syntax.Import{Alias: detail.Get("key"), URI: detail.Get("value"), Pos: detail.Pos})
				}
			}
		}
	}
	return imports
}

// readAliased reads the metamodels that the user's file may mention only in its OCL.
func (r *reader) readAliased() {
	main := r.files[0]
	for _, line := range main.aliases() {
		uri := line.Resource()
		if uri != meta.EcoreURI && builtinURI(uri) == "" && strings.Contains(main.top.Pos.Source.Text, line.Alias+"::") {
			r.search(Import{URI: uri, From: main.name, Pos: line.Pos, Optional: true})
		}
	}
}

func (r *reader) giveAliases() {
	known := map[*file][]syntax.Import{}
	for _, f := range r.files {
		known[f] = f.aliases()
	}
	for i, piece := range r.ocl {
		r.ocl[i].Imports = known[r.bySource[piece.Source.At(0, 0).InFile().Source]]
	}
}
