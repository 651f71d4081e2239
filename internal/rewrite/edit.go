package rewrite

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/role"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

type verb uint8

const (
	assign verb = iota
	add
	remove
)

// An edit changes one feature of a label's object.
type edit struct {
	verb    verb
	label   int
	feature *meta.Feature
	values  []*core.Expr
	pos     diag.Pos
}

// edit checks a slot of a right side.
func (b *binder) edit(r *Rule, label int, slot *written.Slot) {
	class := r.whole.Labels[label].Class
	f, at := b.Feature(class, slot), slices.Index([]string{"=", "+=", "-="}, slot.Operator)
	switch {
	case f == nil:
		return
	case at < 0:
		b.Errors.Add(slot.Pos, "rules/misplaced", `after "then" a feature takes =, += or -=, and not %s`, slot.Operator)
		return
	case f.Derived || f.Auxiliary:
		b.Errors.Add(slot.Feature.Pos, sketch.Derived, "%v is derived, so it cannot be given a value", f)
		return
	}
	e, values := edit{verb: verb(at), label: label, feature: f, pos: slot.Pos}, slot.Values
	if e.verb != assign && f.Data != nil && !f.Many() {
		args := []*syntax.Expr{match.Navigation(r.whole.Labels[label].Name, slot), values[0]}
		e.verb, values = assign, []*syntax.Expr{{Form: syntax.Binary, Pos: slot.Pos, Operator: slot.Operator[:1], Args: args}}
	}
	for _, written := range values {
		value := b.assignable(r, label, f, written)
		if value == nil {
			return
		}
		e.values = append(e.values, value)
	}
	if !b.writable(class, e) {
		b.static(slot.Feature.Pos, f.Pos, "%v is static, so a rule cannot change it", f)
	} else if e.verb == assign && slices.ContainsFunc(r.edits, func(other edit) bool { return other.label == label && other.feature == f }) {
		b.Errors.Add(slot.Pos, "rules/assigned-twice", "this replaces what the rule has just given to %s.%s", r.whole.Labels[label].Name, f.Name)
	}
	r.edits = append(r.edits, e)
}

// assignable checks a value for a feature, and returns nil after a mistake.
func (b *binder) assignable(r *Rule, label int, f *meta.Feature, e *syntax.Expr) *core.Expr {
	value := b.Value(r.whole, label, f, e)
	if value == nil {
		return nil
	}
	want, have := match.Element(core.FeatureType(f)), value.Type
	if f.Many() {
		have = match.Element(have)
	}
	isNew := func(label int) bool { return label >= len(r.Left.Labels) }
	switch {
	case !have.Conforms(want):
		b.Errors.Add(value.Pos, sketch.WrongType, "%v holds %s, but %s is %s", f, want, value.Pos.Text(), value.Type)
	case written.IsNull(e) && f.Data != nil && f.Data.Primitive && !f.Many() && !f.Unsettable:
		b.Errors.Add(value.Pos, sketch.WrongType, "%v cannot be null", f)
	case value.Op != core.Variable && slices.ContainsFunc(r.whole.Mentioned(value), isNew):
		b.Errors.Add(value.Pos, "rules/reads-new", "values are computed before the rule changes anything, so this cannot read an object that it creates")
	default:
		return value
	}
	return nil
}

// writable reports whether an edit leaves the design alone. A link is state if the object at one end is.
func (b *binder) writable(class *meta.Class, e edit) bool {
	if b.roles.Of(e.feature) != role.Static || b.roles.Transient(class) {
		return true
	}
	return e.verb != assign && e.feature.Many() && !slices.ContainsFunc(e.values, func(value *core.Expr) bool {
		t := match.Element(value.Type)
		return t.Class == nil || !b.roles.Transient(t.Class)
	})
}

// Event checks the pattern of an event. Its slots for event features are not matched, but assigned.
func (l *Language) Event(w *written.Pattern) (*Rule, error) {
	b, left := l.newBinder(), *w
	r := &Rule{Name: "event", Index: -1, Pos: w.Pos}
	if r.whole = b.Pattern(&written.Pattern{Objects: withSlots(w.Objects, func(*written.Object, *written.Slot) bool { return false })}, nil); len(b.Errors) > 0 {
		return checked(r, b)
	}
	sets := func(o *written.Object, slot *written.Slot) bool {
		f := r.whole.Labels[r.whole.Find(o.Label.Text)].Class.Feature(slot.Feature.Text)
		return f != nil && l.Roles.Of(f) == role.Event
	}
	left.Objects = withSlots(w.Objects, func(o *written.Object, slot *written.Slot) bool { return !sets(o, slot) })
	assigned := withSlots(w.Objects, sets)
	r.Left = b.Pattern(&left, nil)
	r.whole = r.Left
	for _, o := range assigned {
		for _, slot := range o.Slots {
			b.edit(r, r.Left.Find(o.Label.Text), slot)
		}
	}
	if b.checkEvent(r); len(r.edits) == 0 && len(b.Errors) == 0 {
		b.Errors.Add(w.Pos, "rules/idle-event", "an event must set an event feature%s", l.eventHint())
	}
	return checked(r, b)
}

func withSlots(objects []*written.Object, keep func(*written.Object, *written.Slot) bool) (copies []*written.Object) {
	for _, o := range objects {
		kept := *o
		kept.Slots = slices.DeleteFunc(slices.Clone(o.Slots), func(slot *written.Slot) bool { return !keep(o, slot) })
		copies = append(copies, &kept)
	}
	return copies
}

func (l *Language) eventHint() string {
	if events := l.Roles.Events(); len(events) > 0 {
		return ", such as " + events[0].String()
	}
	return ", and the metamodel marks none"
}

// checkEvent refuses what the environment cannot see.
func (b *binder) checkEvent(r *Rule) {
	const code = "rules/event-reads-runtime"
	labels, read := r.Left.Declared(), r.Left.Conditions()
	for _, l := range labels {
		if b.roles.Transient(l.Class) {
			b.Errors.Add(l.Pos, code, "%s is a runtime class, which an event cannot use", l.Class)
			return
		}
	}
	for _, e := range r.edits {
		read = append(read, e.values...)
	}
	for _, expr := range read {
		for e := range expr.Reachable() {
			if e.Op == core.Get && b.roles.Of(e.Feature) == role.Runtime {
				b.Errors.Add(expr.Pos, code, "%v is a runtime feature, which an event cannot use", e.Feature)
			} else if e.Op == core.AllInstances && b.roles.Transient(e.Class) {
				b.Errors.Add(expr.Pos, code, "%v is a runtime class, which an event cannot use", e.Class)
			}
		}
	}
}
