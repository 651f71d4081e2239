package consistency

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// reconsider holds a verdict to what the search leaves aside, so that none rests on that.
func (t *trial) reconsider(verdict Verdict) Verdict {
	switch guess := t.diagram.Guess; {
	case verdict == Inconsistent && guess.Source != nil && t.keys&(semantics.Types|semantics.Subtypes) != 0:
		t.limit = fmt.Sprintf("there is no witness for one reading of the link at %v, but it has others: give it an arrow and a role", guess)
		return Undecided
	case verdict != Consistent:
		return verdict
	}
	t.faults, t.clashes, t.limit = 0, nil, ""
	t.checkBags()
	t.checkQualified()
	t.checkShownValues()
	switch {
	case t.faults > 0:
		return t.reconsider(Inconsistent)
	case t.limit != "":
		return Undecided
	}
	return Consistent
}

func (t *trial) doubt(format string, args ...any) {
	if t.limit == "" {
		t.limit = fmt.Sprintf(format, args...)
	}
}

// checkShownValues looks at those that are expressions, and those that OCL derives.
func (t *trial) checkShownValues() {
	var d *deriver
	for o := range t.all() {
		class := t.Class(t.witness.Objects[o].Type.Text)
		for _, slot := range t.objects[o].attributes {
			features := t.Features(class, slot.Feature.Text)
			switch {
			case class != nil && umlp.IsComputed(slot):
				t.doubt("all else fits, but the expression at %v is not evaluated", slot.Pos)
			case features != nil && features[0].Derived && t.spec.Derivation(features[0], class) != nil:
				if d == nil {
					d = t.newDeriver()
				}
				d.check(o, class, features[0], slot)
			}
		}
	}
}

// A deriver computes derived attributes in the witness.
type deriver struct {
	*trial
	bound *sketch.Binding
	env   *eval.Env
	fixed map[*core.Function]bool // what it reads, in the whole diagram
}

func (t *trial) newDeriver() *deriver {
	d := &deriver{trial: t, env: eval.NewEnv(t.spec), fixed: map[*core.Function]bool{}}
	d.bound, _ = t.bind(t.witness.Objects)
	d.env.SetModel(d.bound.Model)
	return d
}

func (d *deriver) check(i int32, class *meta.Class, f *meta.Feature, slot *sketch.Slot) {
	o, function := &d.objects[i], d.spec.Derivation(f, class)
	defer d.env.Release()
	*d.env.Cell(function.Self) = eval.ObjectValue(d.bound.Object(o.Name.Text))
	value := d.env.Eval(function.Body)
	if d.env.Err() == nil && d.agrees(f, slot, value) {
		return
	}
	fault := func() *diag.Diagnostic {
		derived := eval.Printer{Model: d.bound.Model, MaxLength: 100}.Print(value)
		return noted(diag.New(slot.Pos, "consistent/bad-value", "%v has a bad %s: its OCL gives %s", o, f.Name, derived), function.Body.Pos, "%v is derived here", f)
	}
	if d.env.Err() == nil && !umlp.IsOpen(slot) && d.isSettled(i, class, function) {
		d.clash(fault)
	} else if d.limit == "" {
		d.doubt("no witness was found; in the nearest, %s", fault().Message)
	}
}

func (d *deriver) agrees(f *meta.Feature, slot *sketch.Slot, value eval.Value) bool {
	if umlp.IsOpen(slot) {
		return len(slot.Values) == 0
	}
	items := []eval.Value{value}
	if value.IsCollection() {
		items = value.Items()
	} else if value.Kind() == eval.Null {
		items = nil
	}
	shown := umlp.Spellings(slot, f)
	var derived []string
	for _, item := range items {
		cell, ok := d.env.ToCell(f, item)
		if !ok {
			return false
		}
		derived = append(derived, f.Data.Canonical(d.bound.Model.Spell(f.Data, cell)))
	}
	if !f.Ordered {
		slices.Sort(shown)
		slices.Sort(derived)
	}
	return slices.Equal(shown, derived)
}

// isSettled reports whether a derivation gives an object the same value in every witness.
func (d *deriver) isSettled(o int32, class *meta.Class, function *core.Function) bool {
	r := readingOf(d.mm, &core.Invariant{Context: class, Self: function.Self, Body: function.Body})
	if len(d.domains[o]) > 1 || slices.ContainsFunc(d.bound.Faults, func(fault sketch.Fault) bool {
		return fault.Slot != nil && slices.ContainsFunc(r.features, func(f *meta.Feature) bool { return f.Name == fault.Slot.Feature.Text })
	}) {
		return false
	} else if r.local {
		return d.isFixed(r, o, o+1)
	}
	if _, asked := d.fixed[function]; !asked {
		d.fixed[function] = d.isFixed(r, 0, int32(len(d.objects)))
	}
	return d.fixed[function]
}
