// Package modelsmith generates, validates and draws models of Ecore and UML metamodels with OCL
// constraints, and tests metamodels, diagrams and transformations.
//
// Load reads a metamodel and its OCL into a Spec, from which all else starts. Errors about input
// files have positions and stable codes, which Diagnostics gives.
package modelsmith

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// LoadOptions say what belongs to a metamodel.
type LoadOptions struct {
	OCL   []string // Complete OCL files
	Path  []string // folders under which other metamodels are sought
	Skip  []string // constraints to leave out, as name or Class::name
	NoOCL bool     // leave out all OCL, embedded OCL too
	// Legend is the yEd file that pairs shapes with classes. By default it is NAME.legend.graphml, if
	// that lies beside the metamodel NAME.ecore.
	Legend string
	// Induced adds the constraints that spatial annotations induce, so that a search gives models that
	// can be drawn. A class on a grid gets coordinates, which no model file holds.
	Induced bool
}

// A Spec is a metamodel with its checked OCL. It is safe for concurrent use.
type Spec struct {
	project *load.Project
}

// Load reads a metamodel, those that it refers to, and its OCL. It opens only local files.
func Load(metamodel string, opts LoadOptions) (*Spec, error) {
	project, err := load.Open(metamodel, load.Options(opts))
	if err != nil {
		return nil, err
	}
	return &Spec{project}, nil
}

// A SpecInfo describes a Spec.
type SpecInfo struct {
	Files      []string `json:"files"`   // all that were read, the metamodel first
	Classes    int      `json:"classes"` // without those of Ecore itself
	Invariants int      `json:"invariants"`
	Skipped    []string `json:"skipped,omitempty"` // the constraints that LoadOptions left out
}

// Info describes the Spec.
func (s *Spec) Info() SpecInfo {
	spec := s.project.Spec
	info := SpecInfo{Files: slices.Clone(s.project.Files), Invariants: len(spec.Invariants), Skipped: slices.Clone(spec.Skipped)}
	for _, p := range spec.Meta.Packages {
		if p.Origin != meta.Builtin {
			info.Classes += len(p.Classes)
		}
	}
	return info
}
