package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// constraints are what a metamodel demands beyond a class diagram: OCL, IDs and keys.
type constraints struct {
	spec *core.Spec
	// invariants leave out those that only restate a .cd file.
	invariants []*core.Invariant
	reads      map[*core.Invariant]*reading
	isRead     map[*meta.Feature]bool
	binding    bool // there are any
}

// A reading is what the truth of an invariant rests on.
type reading struct {
	features []*meta.Feature
	classes  []*meta.Class // whether an object conforms to them
	exact    bool          // the very class of objects
	extents  bool          // which objects there are
	local    bool          // nothing but the class and the attributes of self
	shallow  bool          // nothing but the class and the slots of self, and which objects those hold
	alone    *validate.Validator
}

func newConstraints(spec *core.Spec) *constraints {
	c := &constraints{spec: spec, reads: map[*core.Invariant]*reading{}, isRead: map[*meta.Feature]bool{}}
	for _, inv := range spec.Invariants {
		if file, _, _ := inv.Pos.Location(); load.IsCD(file) {
			continue
		}
		c.invariants, c.reads[inv], c.binding = append(c.invariants, inv), readingOf(spec.Meta, inv), true
		for _, f := range c.reads[inv].features {
			c.isRead[f] = true
		}
	}
	for _, f := range spec.Meta.Features {
		for _, key := range keysOf(f) {
			c.isRead[key], c.isRead[f], c.binding = true, true, true
		}
	}
	return c
}

// keysOf returns the attributes that must differ among the values of a feature, or that is an ID itself.
func keysOf(f *meta.Feature) []*meta.Feature {
	switch {
	case f.IsID:
		return []*meta.Feature{f}
	case f.Owner.Package.Origin != meta.Builtin:
		return f.DistinctBy()
	}
	return f.Keys
}

func readingOf(mm *meta.Metamodel, inv *core.Invariant) *reading {
	r := &reading{classes: []*meta.Class{inv.Context}, shallow: true}
	all := func(such func(*meta.Feature) bool) {
		for _, f := range mm.Features {
			if such(f) {
				r.features = append(r.features, f)
			}
		}
	}
	for e := range inv.Body.Reachable() {
		switch {
		case e.Op == core.Get:
			r.features, r.shallow = append(r.features, e.Feature), r.shallow && e.Args[0].Op == core.Variable && e.Args[0].Var == inv.Self
		case e.Op == core.Container:
			r.shallow = false
			all(func(f *meta.Feature) bool { return f.Containment })
		case e.Op == core.AllInstances || e.Op == core.IsKind || e.Op == core.Cast:
			r.classes, r.extents = append(r.classes, e.Class), r.extents || e.Op == core.AllInstances
		case e.Op == core.IsType || e.Op == core.Call && len(e.Func.Overrides) > 0:
			r.exact = true
		case e.Op == core.Library && isReflective(e):
			r.exact, r.extents = true, true
			all(func(*meta.Feature) bool { return true })
		}
	}
	r.shallow = r.shallow && !r.exact && len(r.classes) == 1
	for _, f := range r.features {
		if r.classes = append(r.classes, f.Owner); f.Target != nil {
			r.classes = append(r.classes, f.Target)
		}
	}
	r.local = !r.extents && !slices.ContainsFunc(r.features, func(f *meta.Feature) bool { return f.Target != nil })
	return r
}

// isReflective reports whether an operation of the library may look at any part of an object.
func isReflective(e *core.Expr) bool {
	return len(e.Args) > 0 && e.Args[0].Type.Class != nil || slices.ContainsFunc(e.Args, func(arg *core.Expr) bool {
		_, isType := arg.Value.(*core.Type)
		return isType
	}) || e.Class != nil
}
