package trait

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A cross reference that can lead to its owner's container often stands in for an opposite, and
// programs then count on it. It has a trait for each of several containments that it can lead back along.

// A BackLink is a cross reference that leads back along a containment.
type BackLink struct {
	Reference, Containment *meta.Feature
	Container, Child       *meta.Class // two classes that can show it
}

func (c *Catalogue) findBackLinks() {
	for _, s := range c.Slots {
		f := s.Feature
		if !isOpen(s) || f.Target == nil || f.Containment || f.IsContainer() || len(s.Owners) > MaxHeirs || c.Features[f.ID].backLinks != nil {
			continue
		}
		var found []BackLink
		for _, child := range s.Owners {
			for _, home := range c.Classes[child.ID].Homes {
				at := slices.IndexFunc(home.Owners, func(owner *meta.Class) bool { return s.Accepts(owner.ID) })
				if at >= 0 && !slices.ContainsFunc(found, func(l BackLink) bool { return l.Containment == home.Feature }) {
					found = append(found, BackLink{f, home.Feature, home.Owners[at], child})
				}
			}
		}
		if len(found) > 1 && len(found) <= MaxHeirs {
			c.Features[f.ID].backLinks, c.Features[f.ID].firstBack = found, c.firstBack+ID(len(c.backLinks))
			c.backLinks = append(c.backLinks, found...)
		}
	}
}

// Back returns the trait of leading back along a containment. It is false if there is none.
func (t *Feature) Back(containment *meta.Feature) (ID, bool) {
	at := slices.IndexFunc(t.backLinks, func(l BackLink) bool { return l.Containment == containment })
	return t.firstBack + ID(at), at >= 0
}

// BackLink undoes Back. It is nil for any other trait.
func (c *Catalogue) BackLink(id ID) *BackLink {
	if id < c.firstBack || id >= c.firstBare {
		return nil
	}
	return &c.backLinks[id-c.firstBack]
}
