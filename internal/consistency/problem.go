package consistency

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// surelyTyped returns the shown objects, each with a class that it is sure to conform to. They are
// open if one of them still has a choice.
func (t *trial) surelyTyped() (objects []*sketch.Object, open bool) {
	objects = make([]*sketch.Object, len(t.objects))
	for o, domain := range t.domains {
		objects[o] = &sketch.Object{Name: t.objects[o].Name, Slots: t.objects[o].Slots}
		if len(domain) > 0 {
			at := slices.IndexFunc(domain[0].Ancestors, func(c *meta.Class) bool { return t.must(int32(o), c) })
			objects[o].Type = notation.Name{Text: t.TypeName(domain[0].Ancestors[at])}
			open = open || len(domain) > 1
		}
	}
	return objects, open
}

func (t *trial) problem() (p solve.Problem, seed *sketch.Binding, ok bool) {
	objects, open := t.surelyTyped()
	seed, lacks := t.bind(objects)
	if lacks != "" && !open || seed.Model.Size() == 0 && !t.keys.Has(semantics.Objects) {
		return p, nil, false
	}
	p = t.problemOf(seed, !t.keys.Has(semantics.Objects))
	p.Bounds.OpenSeed, p.Bounds.Where = open, t.closures(seed, func(o model.Object, f *meta.Feature) (int, bool) {
		shown := &t.objects[t.index[seed.Sources[o].Name.Text]]
		return max(seed.Model.Len(o, f), len(t.partnersAt(shown, f))), !t.keys.Has(semantics.Links)
	})
	return p, seed, true
}

func (t *trial) problemOf(seed *sketch.Binding, allObjects bool) solve.Problem {
	p := solve.Problem{Spec: t.spec, Attempts: 2, Timeout: t.Timeout, VerdictOnly: !t.explain, NoRemedies: true}
	if t.explain {
		p.Attempts = 10
	}
	p.Bounds.RootClasses, p.Bounds.Roots = []*meta.Class{t.mm.Object}, &count.Range{Min: 1, Max: meta.Unbounded}
	if n := seed.Model.Size(); n > 0 {
		p.Bounds.Seed = seed.Model
		if allObjects {
			p.Bounds.Size = &count.Range{Min: n, Max: n}
		}
	}
	return p
}

// closures say that the slots which OCL reads hold no more: attributes where the diagram settles
// them, and references where links says so.
func (t *trial) closures(seed *sketch.Binding, links func(model.Object, *meta.Feature) (most int, closed bool)) (all []*core.Invariant) {
	m, names := seed.Model, make([]string, seed.Model.End())
	for o := range names {
		names[o] = "_" + strconv.Itoa(o)
	}
	subject := t.spec.Naming(m, names)
	for o := range m.Objects() {
		name := seed.Sources[o].Name
		at, shown := t.index[name.Text]
		for _, f := range m.Class(o).Features {
			n := m.Len(o, f)
			switch {
			case !t.isRead[f] && (f.Inverse == nil || !t.isRead[f.Inverse]), f.Derived, n >= max(1, f.Upper):
				continue
			case f.Target != nil:
				var closed bool
				if n, closed = links(o, f); !closed {
					continue
				}
			case !shown || !t.settles(&t.objects[at], f):
				continue
			case f.HasDefault:
				m.Add(o, f, f.Default)
				continue
			}
			text := fmt.Sprintf("%s.%s->size() <= %d", names[o], syntax.QuoteName(f.Name), n)
			if body, err := subject.Rule(&diag.Source{Text: text}); err == nil {
				all = append(all, &core.Invariant{
					Name: fmt.Sprintf("%s shows all of its %s", name.Text, f.Drawn().Name), Pos: name.Pos,
					Context: t.mm.Object, Self: &core.Var{Type: core.ClassType(t.mm.Object)}, Body: body,
				})
			}
		}
	}
	return all
}

// partnersAt returns all that the diagram may give an object for a reference.
func (t *trial) partnersAt(o *object, f *meta.Feature) []arc {
	if drawn := f.Drawn(); drawn.Navigable {
		return withRole(o.out, t.role(drawn.Name))
	}
	return slices.DeleteFunc(slices.Clone(withRole(o.in, t.role(f.Opposite.Drawn().Name))), func(a arc) bool { return !t.may(a.other, f.Target) })
}

func (t *trial) describeNone(none *solve.NoModel, bounds count.Bounds, seed *sketch.Binding) *diag.Diagnostic {
	d := diag.New(t.diagram.Name.Pos, "consistent/conflict", "the diagram cannot be completed, because these cannot all hold")
	if seed.Model.Size() > 0 {
		d.Pos = seed.Sources[1].Name.Pos
	}
	for _, r := range none.Conflict {
		switch {
		case r.Bound == "":
			note(d, r.Pos(), "%s", solve.Sentence(r, bounds))
		case r.Invariant != nil:
			note(d, r.Invariant.Pos, "%s", r.Invariant.Name)
		case bounds.Size != nil && r == count.SizeReason(*bounds.Size):
			note(d, diag.Pos{}, "all objects are shown")
		case r == count.SeedReason:
			note(d, diag.Pos{}, "the shown objects, links and values")
		default:
			note(d, diag.Pos{}, "%s", strings.ReplaceAll(r.Bound, count.SeedReason.Bound, "the diagram"))
		}
	}
	return d
}
