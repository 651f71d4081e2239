package modelsmith

import (
	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// An Outline has the names that a metamodel declares, for choosing among and completing.
type Outline struct {
	Packages   []string       `json:"packages"`
	Namespaces []string       `json:"namespaces"` // of those packages
	Classes    []ClassOutline `json:"classes"`
	// Spatial tells that it has spatial annotations, and so can be loaded with LoadOptions.Induced.
	Spatial bool `json:"spatial"`
}

// A ClassOutline is a class, by the name that Bounds and DrawOptions take.
type ClassOutline struct {
	Name     string   `json:"name"`
	Abstract bool     `json:"abstract,omitempty"`
	Features []string `json:"features,omitempty"` // its own
}

// Outline describes the metamodel's own file, without those that it refers to.
func (s *Spec) Outline() Outline {
	mm := s.project.Spec.Meta
	spatial, _ := concrete.SpatialOf(mm) // whatever uses the annotations reports their mistakes
	o := Outline{Classes: []ClassOutline{}, Spatial: len(spatial) > 0}
	for _, p := range mm.Packages {
		if p.Origin == mm.Packages[0].Origin {
			o.add(mm, p)
		}
	}
	return o
}

func (o *Outline) add(mm *meta.Metamodel, p *meta.Package) {
	o.Packages, o.Namespaces = append(o.Packages, p.Name), append(o.Namespaces, p.URI)
	for _, c := range p.Classes {
		class := ClassOutline{Name: mm.ClassName(c), Abstract: c.Abstract}
		for _, f := range c.Own {
			class.Features = append(class.Features, f.Name)
		}
		o.Classes = append(o.Classes, class)
	}
}
