package draw

import (
	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A composition with no annotation would be a line from its owner to each room of a floor plan. So an
// owner of such objects, if it has no relations of its own, is drawn as a frame around its parts.

// frame adds the ties for that, and notes in framed the links that they stand for.
func (d *objectDiagram) frame(scene *layout.Scene, parts []part) {
	frames := map[model.Object]bool{}
	for i, o := range d.objects {
		for owner := d.m.Container(o); parts[i].tied && d.nodes[owner] != nil && !parts[d.indexOf(owner)].tied && !frames[owner]; owner = d.m.Container(owner) {
			frames[owner] = true
		}
	}
	for i, l := range d.links {
		outer, inner := d.placeOf(l.From), d.placeOf(l.To)
		if !frames[l.From] || !l.Feature.Containment || outer.W > 0 && inner.W > 0 && !layout.Between(outer, inner).Has(layout.Contains) {
			continue
		}
		a, b := d.indexOf(l.From), d.indexOf(l.To)
		scene.Ties = append(scene.Ties, layout.Tie{Link: i, A: a, B: b, Relation: layout.Contains})
		parts[a].tied, parts[a].holds, d.framed[l] = true, true, true
		d.nodes[l.To].property(concrete.PartOfProperty, d.slot(l.Feature.Name, l.From))
	}
}
