package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

func (e *encoder) wish(lits ...lit) {
	if lits = slices.DeleteFunc(lits, func(l lit) bool { return l == never }); len(lits) > 0 && lits[0] != always {
		e.wishes = append(e.wishes, wish{lits: lits})
	}
}

// wishFewRoots asks for at most one root of each kind, or else for as few more as can be.
func (e *encoder) wishFewRoots() {
	if e.Bounds.Roots != nil || e.Alone != nil || e.Scene != nil {
		return
	}
	for _, class := range e.Roots {
		if e.Kind[class] != class && slices.Contains(e.Roots, e.Kind[class]) {
			continue
		}
		roots := e.each(func(o *object) lit {
			return e.And(e.state.isRoot[o.index], e.among(o, func(c *meta.Class) bool { return e.Kind[c] == e.Kind[class] }))
		})
		w := wish{firm: true}
		for _, most := range []int{1, 2, 3, 4, 6, 8} {
			w.lits = append(w.lits, e.Between(0, most, roots))
		}
		if w.lits[0] != always {
			e.wishes = append(e.wishes, w)
		}
	}
}

// wishPlainness asks for small values and few roots.
func (e *encoder) wishPlainness() {
	if e.VerdictOnly {
		return
	}
	for _, a := range slices.Concat(e.state.attributes...) {
		if a != nil {
			e.wish(a.modest)
		}
	}
	e.wishFewRoots()
}

// resemble wishes for each choice of the model that the answer is to be like, in a random order.
func (e *encoder) resemble() {
	twins, s := e.twins(), e.state
	for _, o := range e.objects {
		twin := twins[o.index]
		if twin == model.None {
			e.wish(o.exists.Not())
		}
		if twin == model.None || o.fixed {
			continue
		}
		class := e.Like.Class(twin)
		e.wish(e.among(o, func(c *meta.Class) bool { return c == class }))
		for _, f := range class.Features {
			if attributes := s.attributes[f.ID]; attributes != nil && attributes[o.index] != nil {
				e.wish(e.holdsCells(attributes[o.index], f, e.Like.Values(twin, f)), attributes[o.index].modest)
			} else if slices.Contains(s.references, f) {
				e.resembleLinks(s.row(o, f), e.Like.Values(twin, f), twins)
			}
		}
	}
	for i := range e.wishes {
		if w := &e.wishes[i]; e.Stray && e.Below(2) == 0 {
			w.lits = []lit{e.And(w.lits[0].Not(), e.Or(append(w.lits[1:], always.Is(len(w.lits) == 1))...))}
		}
		j := e.Below(i + 1)
		e.wishes[i], e.wishes[j] = e.wishes[j], e.wishes[i]
	}
	e.wishFewRoots()
}

// twins gives objects their counterparts in Like, as far as there are places for those.
func (e *encoder) twins() []model.Object {
	twins := make([]model.Object, len(e.objects))
	for i, o := range e.objects {
		if e.Like.Exists(o.origin) {
			twins[i] = o.origin
		}
	}
	for twin := range e.Like.Objects() {
		if base := e.base(); base != nil && base.Exists(twin) {
			continue
		}
		if at := slices.IndexFunc(e.objects, func(o *object) bool {
			return o.origin == model.None && twins[o.index] == model.None && slices.Contains(o.classes, e.Like.Class(twin))
		}); at >= 0 {
			twins[at] = twin
		}
	}
	return twins
}

func (e *encoder) resembleLinks(row []link, cells []meta.Cell, twins []model.Object) {
	cells = slices.Clone(cells)
	var others []lit
	for _, l := range row {
		if at := slices.Index(cells, twins[l.to.index].Cell()); at >= 0 {
			cells = slices.Delete(cells, at, at+1)
			e.wish(l.when)
		} else {
			others = append(others, l.when)
		}
	}
	e.wish(e.Between(0, 0, others), e.Between(0, 1, others), e.Between(0, 2, others))
}

func (e *encoder) holdsCells(a *attribute, f *meta.Feature, cells []meta.Cell) lit {
	if len(cells) == 0 && f.HasDefault {
		return e.same(a.value, e.cell(nil, f, f.Default))
	}
	var agree []lit
	for i, entry := range a.entries {
		if i >= len(cells) {
			agree = append(agree, entry.when.Not())
		} else if wanted := e.cell(e.Like, f, cells[i]); wanted.vague == always {
			agree = append(agree, entry.when, entry.value.vague)
		} else {
			agree = append(agree, entry.when, e.same(entry.value, wanted))
		}
	}
	return e.And(agree...)
}
