// Package role reads the annotations that divide a metamodel into design and state.
package role

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A Role says who may change a feature.
type Role uint8

// The roles.
const (
	Static  Role = iota // nobody
	Runtime             // rules
	Event               // rules and the environment
)

// Roles are those of one metamodel. Both ends of an association have the same. A feature that a
// transient class declares, or that leads to one, is Runtime.
type Roles struct {
	features  []Role
	varies    []bool
	transient []bool
	events    []*meta.Feature
}

// Read returns the roles of a metamodel. The error is a diag.List.
func Read(mm *meta.Metamodel) (*Roles, error) {
	r := &Roles{features: make([]Role, len(mm.Features)), varies: make([]bool, len(mm.Features)), transient: make([]bool, len(mm.Classes))}
	var errs diag.List
	marked := make([]bool, len(mm.Classes))
	for _, c := range mm.Classes {
		stated, pos := stated(c.Annotations, &errs)
		if marked[c.ID] = stated != Static; stated == Event {
			errs.Add(pos, "rules/annotation", "an event sets features: mark those of %s, and not the class", c)
		}
	}
	for _, c := range mm.Classes {
		r.transient[c.ID] = slices.ContainsFunc(c.Ancestors, func(a *meta.Class) bool { return marked[a.ID] })
	}
	for _, f := range mm.Features {
		if !f.Hidden {
			r.place(f, &errs)
		}
	}
	return r, errs.Err()
}

func (r *Roles) place(f *meta.Feature, errs *diag.List) {
	role, pos := stated(f.Annotations, errs)
	fleeting := r.Transient(f.Owner) || f.Target != nil && r.Transient(f.Target)
	switch {
	case role == Event && fleeting:
		errs.Add(pos, "rules/annotation", "%s cannot be an event feature, since an event names no object of a runtime class", f)
	case role == Event && f.Derived:
		errs.Add(pos, "rules/annotation", "%s is derived, so no event can set it", f)
	case role == Event:
		r.events = append(r.events, f)
	case fleeting:
		role = Runtime
	}
	varies := role != Static || r.AdmitsTransient(f.Owner) || f.Target != nil && r.AdmitsTransient(f.Target)
	for _, end := range [...]*meta.Feature{f, f.Inverse} {
		if end != nil {
			r.features[end.ID], r.varies[end.ID] = max(r.features[end.ID], role), r.varies[end.ID] || varies
		}
	}
}

// AdmitsTransient reports whether some instances of a class may come and go.
func (r *Roles) AdmitsTransient(c *meta.Class) bool {
	return slices.ContainsFunc(c.Concrete, r.Transient)
}

func stated(annotations []meta.Annotation, errs *diag.List) (role Role, pos diag.Pos) {
	for _, a := range annotations {
		if a.Source != meta.ReactiveSource {
			continue
		}
		switch pos = a.Pos; meta.ReactiveKey(a.Key) {
		case "runtime":
			role = max(role, Runtime)
		case "event":
			role = Event
		default:
			errs.Add(a.Pos, "rules/annotation", "the key of a %s annotation is runtime or event, and not %q%s",
				a.Source, a.Key, diag.Suggest(a.Key, []string{"runtime", "event"}))
		}
	}
	return role, pos
}

// Of returns the role of a feature.
func (r *Roles) Of(f *meta.Feature) Role { return r.features[f.ID] }

// Transient reports whether rules may create and delete instances of a class. All that such an object
// holds is state, and so is every link to it.
func (r *Roles) Transient(c *meta.Class) bool { return r.transient[c.ID] }

// Varies reports whether a run may change a feature of some object.
func (r *Roles) Varies(f *meta.Feature) bool { return r.varies[f.ID] }

// Events returns the features that are marked as events.
func (r *Roles) Events() []*meta.Feature { return r.events }
