package uml

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// tellMembers gives the ends of associations what a class diagram draws of them.
func (t *translator) tellMembers(mm *meta.Metamodel) {
	stored := map[[3]string]*meta.Feature{}
	for _, f := range mm.Features {
		stored[[3]string{f.Owner.Package.URI, f.Owner.Name, f.Name}] = f
	}
	for _, a := range t.associations {
		arrows := t.targets(a, "navigableOwnedEnd")
		hasArrow := func(f *feature) bool { return !f.borrowed || slices.Contains(arrows, f.element) }
		for _, e := range slices.AppendSeq(t.targets(a, "memberEnd"), a.Named("ownedEnd")) {
			end := t.features[e]
			if end == nil || end.owner == nil || end.opposite == nil {
				continue
			}
			if f := stored[[3]string{end.owner.pack.uri, end.owner.name, end.name}]; f != nil && f.Target != nil {
				drawn := f.Drawn()
				// A line with no arrow leads both ways.
				drawn.Association, drawn.Navigable = a.Get("name"), hasArrow(end) || !hasArrow(end.opposite)
				f.Member = &drawn
			}
		}
	}
}
