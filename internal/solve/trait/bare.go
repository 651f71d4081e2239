package trait

import "github.com/modelsmith-dev/modelsmith/internal/meta"

// A program that fails on one optional feature fails on nearly every rich model, and the suite then
// tests nothing else. So each class has the trait of being in a bare model: one with no optional
// value or link, whose every optional object is as near to a root as its class can be.

// InBareModel returns the trait of a bare model that has an object of the class with that ID.
func (c *Catalogue) InBareModel(classID int) ID { return c.firstBare + ID(classID) }

// IsNearest reports whether a child of one class in a container of another is as near to a root as it can be.
func (c *Catalogue) IsNearest(ownerID, childID int) bool {
	return c.Classes[childID].Depth > c.Classes[ownerID].Depth
}

func (c *Catalogue) bareClass(id ID) *meta.Class {
	if id < c.firstBare || id >= c.firstMatch {
		return nil
	}
	return c.Spec.Meta.Classes[id-c.firstBare]
}
