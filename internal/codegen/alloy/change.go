package alloy

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// edits hold what the fields are after the updates so far, by one end of each link.
type edits struct {
	*operation
	edited []*meta.Feature
	next   map[*meta.Feature]expr
	sound  *formula // no update has an undefined part
}

// exclusive reports whether a target that is linked to one object has to leave any other.
func exclusive(f *meta.Feature) bool { return f.Containment || f.Opposite != nil && !f.Opposite.Many() }

func (e *edits) update(u contract.Update) {
	f := u.Feature
	target, v := e.translate(u.Object, e.in), e.translate(u.Value, e.in)
	object, values, faults := target.atom, e.atomOf(v), or(target.undefined(), v.invalid)
	switch {
	case u.Value.Type.IsCollection():
		items := e.asSet(v.items)
		values, faults = items.set, or(faults, v.null, items.hasNull)
	case u.Verb != contract.Set:
		faults = or(faults, v.null)
	}
	if e.sound = and(e.sound, not(faults)); u.Verb == contract.Remove {
		e.edit(f, object, values, expr.without)
		return
	}
	if u.Verb == contract.Set && f.Data != nil && !f.Many() && v.null.isFalse() {
		e.edit(f, object, values, func(relation, link expr) expr { return relation.narrowed(" ++ ", link) })
		return
	}
	if u.Verb == contract.Set {
		e.edit(f, object, e.valuesOf(f), expr.without)
	}
	if exclusive(f) {
		e.edit(f, e.instances(f.Owner), values, expr.without)
	}
	if containment := contract.Containment(f); containment != nil {
		parts := values
		if containment != f {
			parts = choose(some(values), object, none())
		}
		for _, other := range e.containments {
			if other != containment && contract.Affects(f, other) {
				e.edit(other, e.instances(other.Owner), parts, expr.without)
			}
		}
	}
	e.edit(f, object, values, func(relation, links expr) expr { return union(relation, links) })
}

// edit adds or removes the links from some objects to some values.
func (e *edits) edit(f *meta.Feature, from, to expr, how func(relation, links expr) expr) {
	links := arrow(from, to)
	if _, turned := e.next[f.Opposite]; turned && f.Opposite != f {
		f, links = f.Opposite, arrow(to, from)
	} else if f.Opposite == f {
		links = union(links, arrow(to, from))
	}
	if _, seen := e.next[f]; !seen {
		e.edited, e.next[f] = append(e.edited, f), e.field(f, false)
	}
	e.next[f] = how(e.next[f], links)
}

// frame lets only the places of the frame change, and what must give way to them.
func (o *operation) frame(into *block) {
	var framed []*meta.Feature
	for _, f := range o.features {
		if !o.MayChange(f) || f.IsContainer() || slices.Contains(framed, f.Opposite) {
			continue
		}
		framed = append(framed, f)
		o.state(into, "the frame of "+o.String()+" for "+f.String(), o.Declared.Pos, func() *formula {
			owners, targets := o.touched(f)
			if f.Opposite != nil {
				others, sources := o.touched(f.Opposite)
				owners, targets = union(owners, sources), union(targets, others)
			}
			for _, other := range o.containments {
				if other != f && contract.Affects(other, f) {
					_, moved := o.touched(other)
					parts, _ := o.touched(other.Opposite)
					targets = union(targets, moved, parts)
				}
			}
			if owners.text == o.instances(f.Owner).text {
				return truth(true)
			}
			b, item, release := o.bind("x", o.instances(f.Owner).without(owners))
			defer release()
			return forAll(b, equal(item.join(o.field(f, true)).without(targets), item.join(o.field(f, false)).without(targets)))
		})
	}
	into.require(and(o.unchanged(framed)...))
}

// touched returns the objects whose feature is in the frame, and the targets that they take from others.
func (o *operation) touched(f *meta.Feature) (objects, taken expr) {
	objects = none()
	for _, p := range o.Frame {
		switch {
		case p.Feature != f:
		case p.Object == nil:
			objects = o.instances(f.Owner)
		case p.Object.Type.IsCollection():
			objects = union(objects, o.asSet(o.translate(p.Object, o.in).items).set)
		default:
			objects = union(objects, o.translate(p.Object, o.in).atom)
		}
	}
	if objects.isNone() || !exclusive(f) {
		return objects, none()
	}
	return objects, objects.join(o.field(f, true))
}
