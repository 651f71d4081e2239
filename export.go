package modelsmith

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// Ecore returns the metamodel that instances conform to, with its embedded OCL and all that it
// refers to, as one .ecore file.
func (s *Spec) Ecore() []byte { return s.project.Metamodel.Export() }

// OCL returns all constraints, embedded ones too, as one Complete OCL file for the folder dir,
// from which it imports the metamodel.
func (s *Spec) OCL(dir string) []byte {
	var imports []string
	for _, file := range s.project.Metamodel.Files {
		imports = append(imports, xmlfile.RelativeURI(dir, file))
	}
	sorted := *s.project.Spec
	sorted.Clauses = slices.SortedStableFunc(slices.Values(sorted.Clauses), byContext)
	return []byte(sorted.CompleteOCL(imports...))
}

// byContext groups clauses by class and then by member, wherever each was written.
func byContext(a, b *core.Clause) int {
	place := func(c *core.Clause) (class int, member string) {
		if c.Context.Class != nil {
			class = 1 + c.Context.Class.ID
		}
		switch {
		case c.Feature != nil:
			member = c.Feature.Name
		case c.Operation != nil:
			member = c.Operation.Name
		}
		return class, member
	}
	classA, memberA := place(a)
	classB, memberB := place(b)
	return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(memberA, memberB), cmp.Compare(a.Kind, b.Kind))
}

// Warnings names the parts of a UML model that cannot be used, such as a constraint in prose.
func (s *Spec) Warnings() []Diagnostic { return Diagnostics(s.project.Metamodel.Warnings.Err()) }
