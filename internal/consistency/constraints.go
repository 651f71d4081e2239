package consistency

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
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
	case f.Target != nil && f.Target.MapEntry && f.Target.Feature("key") != nil && f.Owner.Package.Origin != meta.Builtin:
		return []*meta.Feature{f.Target.Feature("key")}
	}
	return f.Keys
}

func readingOf(mm *meta.Metamodel, inv *core.Invariant) *reading {
	r := &reading{classes: []*meta.Class{inv.Context}}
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
			r.features = append(r.features, e.Feature)
		case e.Op == core.Container:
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

// warnOfDerived names each derived attribute that is shown, and whose value OCL would compute.
func (p *Pair) warnOfDerived() {
	for _, clause := range p.spec.Clauses {
		for i := 0; clause.Kind == core.DeriveClause && clause.Feature != nil && i < len(p.objects); i++ {
			o := &p.objects[i]
			if slot := o.attribute(clause.Feature.Name); slot != nil && (o.class == nil || meet(o.class, clause.Feature.Owner)) {
				p.Warnings.Add(slot.Pos, "consistent/unchecked", "%v is derived: its values are checked for their type, and not against its OCL", clause.Feature)
				break
			}
		}
	}
}

// settles reports whether the diagram leaves no choice for an attribute of an object.
func (t *trial) settles(o *object, f *meta.Feature) bool {
	if slot := o.attribute(f.Drawn().Name); slot != nil {
		return !umlp.IsOpen(slot)
	}
	return !t.keys.Has(semantics.ODAttrs)
}

// invariantFault tries the invariants that read only an object's own attributes, if it has a choice of classes.
func (t *trial) invariantFault(i int32, k *kind) fault {
	o := &t.objects[i]
	if len(t.invariants) == 0 || len(t.candidates(i)) < 2 {
		return nil
	}
	return t.localFault(o, k, func(f *meta.Feature) bool { return t.settles(o, f) })
}

// forbids reports whether an invariant is false of every object of a class, as a complete or disjoint
// generalisation set makes it.
func (t *trial) forbids(k *kind) bool {
	return t.localFault(&object{Object: &sketch.Object{}}, k, func(*meta.Feature) bool { return false }) != nil
}

func (t *trial) localFault(o *object, k *kind, settled func(*meta.Feature) bool) fault {
	var b *sketch.Binding
	for _, inv := range t.invariants {
		r := t.reads[inv]
		if !r.local || !k.Is(inv.Context) || slices.ContainsFunc(r.features, func(f *meta.Feature) bool { return k.Is(f.Owner) && !settled(f) }) {
			continue
		}
		if b == nil {
			b, _ = t.bind([]*sketch.Object{{Name: o.Name, Type: notation.Name{Text: t.TypeName(k.Class)}, Slots: o.attributes}})
		}
		if r.alone == nil {
			spec := *t.spec
			spec.Invariants = []*core.Invariant{inv}
			r.alone = validate.New(&spec)
		}
		for _, v := range r.alone.Check(b.Model).Violations {
			if v.Invariant != nil && !v.Undecided && !slices.ContainsFunc(b.Faults, func(f sketch.Fault) bool { return f.Code == sketch.WrongType }) {
				return func() *diag.Diagnostic { return describeViolation(b, v) }
			}
		}
	}
	return nil
}

// bind returns the model of some objects, without foreign ones and undeclared attributes. The text
// says what else it lacks that OCL reads.
func (p *Pair) bind(objects []*sketch.Object) (b *sketch.Binding, lacks string) {
	b = sketch.Bind(p.Bindable(objects), p.mm)
	for _, fault := range b.Faults {
		if fault.Code == sketch.UnknownType || fault.Code == sketch.UnknownFeature || fault.Slot == nil {
			continue
		}
		if f := p.Class(fault.Object.Type.Text).Feature(fault.Slot.Feature.Text); f.Target != nil || p.isRead[f] {
			return b, fmt.Sprintf("OCL cannot be evaluated: %v", fault.Diagnostic)
		}
	}
	return b, ""
}

func describeViolation(b *sketch.Binding, v validate.Violation) *diag.Diagnostic {
	o := b.Sources[v.Object]
	d := diag.New(o.Name.Pos, v.Code, "%s %s", o.Name.Text, v.Message)
	if v.Other != model.None {
		noted(d, b.Sources[v.Other].Name.Pos, "the other is %s", b.Sources[v.Other].Name.Text)
	}
	if d.Notes = append(d.Notes, v.Notes...); v.Invariant != nil && !slices.ContainsFunc(d.Notes, func(n diag.Note) bool { return n.Pos.Source != nil }) {
		noted(d, v.Invariant.Pos, "the invariant")
	}
	return d
}

// judge validates the witness. It is Inconsistent only if a violation rests on nothing that the
// diagram leaves open.
func (t *trial) judge() Verdict {
	b, lacks := t.bind(t.witness.Objects)
	if lacks != "" {
		t.limit = lacks
		return Undecided
	}
	verdict, forced := Consistent, map[*core.Invariant]bool{}
	for _, v := range validate.New(t.spec).CheckScope(b.Model, validate.Scope{Limit: 10 * mostClashes}).Violations {
		if v.Code == "validate/too-few" && !t.isRead[v.Feature] {
			continue // a value that no model can spell
		}
		if verdict == Consistent {
			verdict, t.limit = Undecided, fmt.Sprintf("no witness was found; in the nearest, %s", describeViolation(b, v).Message)
		}
		if !v.Undecided && t.isForced(b, v, forced) {
			verdict = Inconsistent
			t.clash(func() *diag.Diagnostic { return describeViolation(b, v) })
		}
	}
	return verdict
}

func (t *trial) isForced(b *sketch.Binding, v validate.Violation, known map[*core.Invariant]bool) bool {
	o, shown := t.index[b.Sources[v.Object].Name.Text]
	r := t.reads[v.Invariant]
	switch {
	case !shown:
		return false
	case r != nil && r.local && t.isFixed(r, o, o+1):
		return true
	case r != nil:
		if _, asked := known[v.Invariant]; !asked {
			known[v.Invariant] = t.isFixed(r, 0, int32(len(t.objects)))
		}
		return known[v.Invariant]
	case v.Other == model.None || v.Feature == nil:
		return false
	}
	other, shown := t.index[b.Sources[v.Other].Name.Text]
	r = &reading{features: append([]*meta.Feature{v.Feature}, keysOf(v.Feature)...), exact: true}
	return shown && t.isFixed(r, o, o+1) && t.isFixed(r, other, other+1)
}

// isFixed reports whether all that is read is the same in every witness, for a range of the objects.
func (t *trial) isFixed(r *reading, from, to int32) bool {
	isReference := func(f *meta.Feature) bool { return f.Target != nil }
	if r.extents && t.keys.Has(semantics.Objects) || t.keys.Has(semantics.Links) && slices.ContainsFunc(r.features, isReference) {
		return false
	}
	for o := from; o < to; o++ {
		if r.exact && len(t.domains[o]) > 1 ||
			slices.ContainsFunc(r.classes, func(c *meta.Class) bool { return t.may(o, c) != t.must(o, c) }) ||
			slices.ContainsFunc(r.features, func(f *meta.Feature) bool { return f.Data != nil && t.may(o, f.Owner) && !t.settles(&t.objects[o], f) }) {
			return false
		}
	}
	return true
}
