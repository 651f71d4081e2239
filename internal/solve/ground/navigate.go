package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// elsewhere is what an object that is taken alone sees of the rest of its model.
const elsewhere = "other objects"

// navigate reads something of whichever object the source is.
func (e *encoder) navigate(source *value, read func(*object) *value) *value {
	if source.kind != objectKind && source.kind != noKind {
		return e.gap("navigation from a value")
	}
	cases := make([]item, len(source.options))
	for i, o := range source.options {
		cases[i] = item{o.when, read(e.objects[o.id])}
	}
	return e.unless(e.needing(1, source), e.choose(cases))
}

func (e *encoder) get(o *object, f *meta.Feature) *value {
	v := e.slot(e.state, o, f)
	if v.vague != never && f.Many() {
		e.note(v.vague, "many values of "+f.String())
	} else if v.vague != never && f.Data != nil {
		e.note(v.vague, "some values of "+f.Data.Name)
	}
	return v
}

func (e *encoder) slot(s *state, o *object, f *meta.Feature) *value {
	if f.Data != nil {
		if a := s.attributes[f.ID][o.index]; a != nil {
			return a.value
		}
		return e.null // o is of another class, so nothing depends on it
	}
	if e.Alone != nil {
		return e.gap(elsewhere)
	}
	key := slotKey{o, f}
	if e.slots[key] == nil {
		e.slots[key] = e.targets(s.row(o, f), f)
	}
	return e.slots[key]
}

func (e *encoder) targets(row []link, f *meta.Feature) *value {
	items, more := make([]item, len(row)), never
	for i, l := range row {
		if items[i] = (item{l.when, l.to.value}); l.more {
			more = e.Or(more, l.when)
		}
	}
	if f.Many() {
		return e.unless(status{vague: more}, e.collection(core.FeatureType(f).Kind, items))
	}
	return e.atMostOne(items)
}

// atMostOne returns the object that is there, or null.
func (e *encoder) atMostOne(items []item) *value {
	v := &value{status: status{null: e.Or(presence(items)...).Not()}, kind: objectKind, options: e.options(items)}
	if len(v.options) == 1 && v.options[0].when == always {
		return e.objects[v.options[0].id].value
	}
	return v
}

// container returns what holds an object by one of the containments, or by any if they are nil.
func (e *encoder) container(o *object, containments []*meta.Feature) *value {
	if e.Alone != nil {
		return e.gap(elsewhere)
	}
	var items []item
	for _, h := range e.state.holders[o.index] {
		if containments == nil || slices.Contains(containments, h.via) {
			items = append(items, item{h.when, h.to.value})
		}
	}
	return e.atMostOne(items)
}

// contents returns the children of an object, or all its descendants.
func (e *encoder) contents(o *object, deep bool) *value {
	if e.Alone != nil {
		return e.gap(elsewhere)
	}
	children := func(parent *value) *value {
		var items []item
		for _, f := range e.state.references {
			if f.Containment {
				for _, l := range e.state.row(e.objects[parent.options[0].id], f) {
					items = append(items, item{l.when, l.to.value})
				}
			}
		}
		return e.gather(core.OrderedSetType, items, false)
	}
	if !deep {
		return children(o.value)
	}
	return e.reachable([]item{{always, o.value}}, children, false, core.OrderedSetType)
}

func (e *encoder) instances(class *meta.Class) *value {
	if e.Alone != nil {
		return e.gap(elsewhere)
	}
	items := make([]item, len(e.objects))
	for i, o := range e.objects {
		items[i] = item{e.And(e.is(o, class), always.Is(!o.unborn)), o.value}
	}
	return e.collection(core.SetType, items)
}

func (e *encoder) classTest(x *core.Expr, v *value) *value {
	passing := &value{status: status{null: v.null}, kind: objectKind}
	var passes []lit
	if x.Op != core.IsType && x.Variant != core.NullIsFalse {
		passes = append(passes, v.null)
	}
	for _, option := range v.options {
		if v.kind != objectKind {
			break
		}
		o := e.objects[option.id]
		conforms := e.is(o, x.Class)
		if x.Op == core.IsType {
			conforms = e.among(o, func(c *meta.Class) bool { return c == x.Class })
		}
		if option.when = e.And(option.when, conforms); option.when != never {
			passes, passing.options = append(passes, option.when), append(passing.options, option)
		}
	}
	if x.Op != core.Cast {
		return e.boolean(e.needing(0, v), e.Or(passes...))
	}
	return e.unless(status{invalid: e.And(v.vague.Not(), e.Or(passes...).Not()), vague: v.vague}, passing)
}

func (e *encoder) classOf(o *object) *value {
	v := &value{kind: classKind}
	for i, c := range o.classes {
		v.options = append(v.options, option{c.ID, o.has[i]})
	}
	return v
}
