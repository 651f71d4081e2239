package rewrite

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Change is something that a step did, in names and literals.
type Change struct {
	Kind    string `json:"kind"` // create, delete, set, add or remove
	Object  string `json:"object"`
	Feature string `json:"feature,omitempty"`
	Old     string `json:"old,omitempty"` // of set and remove
	New     string `json:"new,omitempty"` // of set and add; of create, the class
}

func (c Change) String() string {
	switch slot := c.Object + "." + c.Feature; c.Kind {
	case "create":
		return "create " + c.Object + " : " + c.New
	case "delete":
		return "delete " + c.Object
	case "add":
		return slot + " += " + c.New
	case "remove":
		return slot + " -= " + c.Old
	default:
		return slot + " = " + c.New
	}
}

// Changes words the edits since a mark, at which the model's End was a given one. It leaves out those of
// hidden inverses and of deleted objects, and values that stayed the same.
func Changes(m *model.Model, names []string, since model.Mark, end model.Object) (changes []Change) {
	name := func(o model.Object) string { return NameOf(m, names, o) }
	for o := end; o < m.End(); o++ {
		changes = append(changes, Change{Kind: "create", Object: name(o), New: m.Class(o).Name})
	}
	spell := func(f *meta.Feature, value meta.Cell, present bool) string {
		if !present {
			return "null"
		} else if f.Target != nil {
			return name(model.Object(value))
		}
		return sketch.Literal(m, f, value)
	}
	told := map[model.Place]bool{}
	for e := range m.Edits(since) {
		f, place := e.Feature, model.FeaturePlace(e.Object, e.Feature)
		if f.Hidden || !m.Exists(e.Object) || told[place] {
			continue
		}
		c := Change{Object: name(e.Object), Feature: f.Name}
		switch value := spell(f, e.Value, true); {
		case f.Many() && e.Removed:
			c.Kind, c.Old = "remove", value
		case f.Many():
			c.Kind, c.New = "add", value
		default:
			now, present := m.Value(e.Object, f)
			if c.Kind, c.Old, c.New, told[place] = "set", value, spell(f, now, present), true; !e.Removed {
				c.Old = spell(f, f.Default, f.HasDefault)
			}
		}
		changes = append(changes, c)
	}
	for place := range m.Changes(since) {
		if o := place.Object; place == model.ContainerPlace(o) && o != model.None && !m.Exists(o) && !told[place] {
			changes, told[place] = append(changes, Change{Kind: "delete", Object: name(o)}), true
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Kind == "set" && c.Old == c.New })
}

// Written yields the features that a rule or an event gives values to, each with the object of a match.
func (r *Rule) Written(found []model.Object, yield func(model.Object, *meta.Feature)) {
	for _, e := range r.edits {
		if e.label < len(found) {
			yield(found[e.label], e.feature)
		}
	}
}
