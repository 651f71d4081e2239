package load

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// looseSketch reads XMI that its metamodel cannot hold: objects with features of their subclasses, links
// to objects of the wrong class, and bad values. It is nil if the file has other faults.
func (p *Project) looseSketch(src *diag.Source) *sketch.Sketch {
	mm, err := loosen(p.Spec.Meta)
	if err != nil {
		return nil
	}
	read, err := xmi.Read(mm, src, (&documents{project: p, first: src}).open)
	if err != nil || len(read.Faults)+len(read.Warnings) > 0 {
		return nil
	}
	return sketch.Of(read.Model, read.Layout.Pos)
}

// loosen returns a metamodel in which each class also has the features of its subclasses, every value
// is text, and a cross reference holds any object.
func loosen(mm *meta.Metamodel) (*meta.Metamodel, error) {
	classes := make([]*meta.Class, len(mm.Classes))
	for i, c := range mm.Classes {
		classes[i] = &meta.Class{Name: c.Name, Abstract: c.Abstract, Implicit: c.Implicit}
	}
	text := &meta.DataType{Name: "EString", Kind: meta.String}
	for i, c := range mm.Classes {
		for _, super := range c.Supers {
			classes[i].Supers = append(classes[i].Supers, classes[super.ID])
		}
		for _, f := range featuresAtOrUnder(c, mm) {
			loose := &meta.Feature{Name: f.Name, Upper: f.Upper, Ordered: true, IsID: f.IsID, Containment: f.Containment, Derived: f.Derived}
			switch classes[i].Own = append(classes[i].Own, loose); {
			case f.Target == nil:
				loose.Data = text
			case f.Containment:
				loose.Target = classes[f.Target.ID]
			default:
				loose.Target = classes[mm.Object.ID]
			}
		}
	}
	packages, copies := make([]*meta.Package, len(mm.Packages)), map[*meta.Package]*meta.Package{}
	for i, p := range mm.Packages {
		packages[i] = new(*p)
		packages[i].Classes, copies[p] = nil, packages[i]
		for _, c := range p.Classes {
			packages[i].Classes = append(packages[i].Classes, classes[c.ID])
		}
	}
	for _, p := range packages {
		p.Parent = copies[p.Parent]
	}
	return meta.Seal(packages, classes[mm.Object.ID])
}

// featuresAtOrUnder returns one feature of each name among those of a class and its subclasses.
func featuresAtOrUnder(c *meta.Class, mm *meta.Metamodel) []*meta.Feature {
	all := slices.Clone(c.Own)
	for _, f := range mm.Features {
		if c != mm.Object && !f.Hidden && f.Owner.Is(c) && !slices.ContainsFunc(all, func(other *meta.Feature) bool { return other.Name == f.Name }) {
			all = append(all, f)
		}
	}
	return all
}
