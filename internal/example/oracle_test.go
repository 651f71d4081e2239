package example

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// An oracle reads an example by its definition, on one model, with no OCL and no search.
type oracle struct {
	*model.Model
	named map[string]model.Object
}

// describes reports whether some distinct objects of the model can stand for those of the seed.
func (r oracle) describes(seed []*sketch.Object, rules []*rule) bool {
	if len(r.named) == len(seed) {
		return !slices.ContainsFunc(seed, r.lacksSlot) && !slices.ContainsFunc(rules, r.breaks)
	}
	next := seed[len(r.named)]
	for _, o := range r.instances(next.Type.Text) {
		if r.isSeed(o) {
			continue
		}
		r.named[next.Name.Text] = o
		found := r.describes(seed, rules)
		if delete(r.named, next.Name.Text); found {
			return true
		}
	}
	return false
}

func (r oracle) isSeed(o model.Object) bool {
	for _, seeded := range r.named {
		if o == seeded {
			return true
		}
	}
	return false
}

func (r oracle) instances(name string) []model.Object {
	class, _ := r.Meta.FindClass(name)
	return slices.DeleteFunc(slices.Collect(r.Objects()), func(o model.Object) bool { return !r.Class(o).Is(class) })
}

func (r oracle) lacksSlot(o *sketch.Object) bool {
	it := r.named[o.Name.Text]
	return slices.ContainsFunc(o.Slots, func(s *sketch.Slot) bool {
		path, v := []notation.Name{s.Feature}, s.Values[0]
		if s.Nature == sketch.Reference {
			return !slices.Contains(r.step([]model.Object{it}, path, reference), r.named[v.Text])
		}
		return !slices.Equal(r.values(it, path), []string{v.Text})
	})
}

func (r oracle) breaks(rule *rule) bool {
	return !r.meets(rule.subject, model.None, func(o model.Object) bool { return r.holds(rule.then, o) })
}

func (r oracle) meets(t target, it model.Object, test func(model.Object) bool) bool {
	if t.group == nil {
		return test(cmp.Or(r.named[t.object.Text], it))
	}
	members, matching := 0, 0
	for _, o := range r.instances(t.group.class.Text) {
		if (!t.group.onlyNew || !r.isSeed(o)) && r.holds(t.group.filter, o) {
			if members++; test(o) {
				matching++
			}
		}
	}
	return t.group.quantifier.Holds(matching, members)
}

func (r oracle) holds(c *condition, it model.Object) bool {
	return c.Holds(func(a *atom) bool {
		switch a.verb {
		case compare:
			return r.compares(a, it)
		case satisfy: // the one condition that is drawn is invalid where on is false
			return slices.Equal(r.values(it, []notation.Name{{Text: "on"}}), []string{"true"})
		}
		targets := r.targets(a, it)
		return r.meets(a.target, it, func(o model.Object) bool { return slices.Contains(targets, o) })
	})
}

// step follows each reference that has one of the names, or all if there are none.
func (r oracle) step(from []model.Object, names []notation.Name, v verb) (to []model.Object) {
	for _, o := range from {
		for _, f := range r.Class(o).Features {
			chosen := names == nil || slices.ContainsFunc(names, func(name notation.Name) bool { return name.Text == f.Name })
			for _, cell := range r.Values(o, f) {
				if chosen && f.Target != nil && (f.Containment || v != contain) && !slices.Contains(to, model.Object(cell)) {
					to = append(to, model.Object(cell))
				}
			}
		}
	}
	return to
}

func (r oracle) targets(a *atom, it model.Object) (all []model.Object) {
	front := []model.Object{it}
	if a.verb == reach {
		for range cmp.Or(a.within, r.Size()) {
			front = r.step(front, a.path, reach)
			all = append(all, front...)
		}
		return all
	}
	if a.path == nil {
		return r.step(front, nil, a.verb)
	}
	for i := range a.path {
		front = r.step(front, a.path[i:i+1], a.verb)
	}
	return front
}

// values spells those at the end of a path. One that is unset is "null".
func (r oracle) values(it model.Object, path []notation.Name) (texts []string) {
	owners, last := []model.Object{it}, len(path)-1
	for i := range last {
		owners = r.step(owners, path[i:i+1], reference)
	}
	for _, o := range owners {
		f := r.Class(o).Feature(path[last].Text)
		if f == nil {
			continue
		}
		cells := r.Values(o, f)
		if cell, set := r.Value(o, f); set && !f.Many() {
			cells = []meta.Cell{cell}
		} else if !f.Many() {
			texts = append(texts, "null")
		}
		for _, cell := range cells {
			texts = append(texts, r.Spell(f.Data, cell))
		}
	}
	return texts
}

func (r oracle) compares(a *atom, it model.Object) bool {
	rights := []string{a.value.Text}
	if a.other != nil {
		rights = r.values(cmp.Or(r.named[a.value.Text], it), a.other)
	}
	for _, left := range r.values(it, a.path) {
		for _, right := range rights {
			x, _ := strconv.Atoi(left)
			y, _ := strconv.Atoi(right)
			if map[string]bool{"=": left == right, "<>": left != right, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[a.operator.Text] {
				return true
			}
		}
	}
	return false
}
