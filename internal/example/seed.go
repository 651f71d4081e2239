package example

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A line is what the slots of a seed say of one feature of one object.
type line struct {
	object  model.Object
	feature *meta.Feature
	values  []sketch.Value // without null
	pos     diag.Pos
}

// bindSeed returns the model of a seed, and the mistakes in it. That a seed is impossible is no mistake:
// a negative example may say just that. Then, or if it needs subclasses, its model is not whole.
func bindSeed(s *sketch.Sketch, mm *meta.Metamodel) (seed *sketch.Binding, whole bool, errs diag.List) {
	seed, whole = sketch.Bind(s, mm), true
	for _, fault := range seed.Faults {
		switch {
		case fault.Code == sketch.TwoContainers, fault.Code == sketch.ContainsItself, fault.Code == sketch.Derived:
			whole = false
		case fault.Code == sketch.WrongType && subclassesCanMend(seed, fault):
			whole = false
		default:
			errs = append(errs, fault.Diagnostic)
		}
	}
	if o := seed.Object(self); o != model.None {
		errs.Add(seed.Sources[o].Name.Pos, "example/reserved-name", "an object of a seed cannot be called self")
	}
	impossible := func(v validate.Violation) bool { return v.Code != "validate/too-few" && v.Code != "validate/abstract" }
	return seed, whole && !slices.ContainsFunc(validate.New(&core.Spec{Meta: mm}).Check(seed.Model).Violations, impossible), errs
}

func subclassesCanMend(seed *sketch.Binding, fault sketch.Fault) bool {
	f := seed.Model.Class(seed.Object(fault.Object.Name.Text)).Feature(fault.Slot.Feature.Text)
	return f.Target != nil && !slices.ContainsFunc(fault.Slot.Values, func(v sketch.Value) bool {
		target := seed.Object(v.Text)
		return v.Pos == fault.Pos && target != model.None && !overlap(seed.Model.Class(target), f.Target)
	})
}

// bareObjects returns a model with the objects of another and none of their values.
func bareObjects(m *model.Model) *model.Model {
	bare := model.New(m.Meta)
	for o := range m.Objects() {
		bare.Create(m.Class(o))
	}
	return bare
}

func linesOf(seed *sketch.Binding) (lines []*line) {
	for o := range seed.Model.Objects() {
		first := len(lines)
		for _, slot := range seed.Sources[o].Slots {
			f := seed.Model.Class(o).Feature(slot.Feature.Text)
			at := slices.IndexFunc(lines[first:], func(l *line) bool { return l.feature == f })
			if at < 0 {
				at, lines = len(lines)-first, append(lines, &line{object: o, feature: f, pos: slot.Pos})
			}
			l := lines[first+at]
			l.values = slices.DeleteFunc(append(l.values, slot.Values...), func(v sketch.Value) bool { return v.Kind == sketch.Null })
		}
	}
	return lines
}

// words returns the line as a conflict names it.
func (l *line) words(seed *sketch.Binding) string {
	const most = 6
	values := []string{"null"}
	for i, v := range l.values[:min(len(l.values), most)] {
		values = append(values[:i], v.String())
	}
	if len(l.values) > most {
		values = append(values, "...")
	}
	return fmt.Sprintf("the seed's %s.%s = %s", seed.Sources[l.object].Name.Text, l.feature.Name, strings.Join(values, ", "))
}

// line returns all that a line demands.
func (c *compiler) line(l *line) string {
	it, f := c.seedObject(l.object), l.feature
	if len(l.values) == 0 {
		return c.closed(l)
	}
	parts := make([]string, len(l.values))
	for i, v := range l.values {
		switch {
		case f.Target != nil:
			if to, ok := c.object(v.Name(), operand{}); ok {
				parts[i] = c.linked(it, []*meta.Feature{f}, to)
			}
		case f.Many():
			parts[i] = c.literal(v, f, false)
		default:
			parts[i] = c.reading(it, f, func(value string) string { return value + " = " + c.literal(v, f, false) })
		}
	}
	if f.Target != nil || !f.Many() {
		return all(parts...)
	}
	kind := core.CollectionKind(f.Ordered, false)
	return c.reading(it, f, func(value string) string {
		return fmt.Sprintf("%s->as%v() = %[2]v{%s}", value, kind, strings.Join(parts, ", "))
	})
}

// closed returns what a line demands of a model that has its values already: that there are no more,
// unless they are links. It is "true" if that is nothing.
func (c *compiler) closed(l *line) string {
	if len(l.values) > 0 && (l.feature.Target != nil || !l.feature.Many()) {
		return "true"
	}
	return c.reading(c.seedObject(l.object), l.feature, func(value string) string { return fmt.Sprintf("%s->size() = %d", value, len(l.values)) })
}
