package consistency

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func (t *trial) linkFault(o int32, k *kind) fault {
	for rest := t.objects[o].out; len(rest) > 0; {
		slot := withRole(rest, rest[0].role)
		if f := t.slotFault(o, k, slot); f != nil {
			return f
		}
		rest = rest[len(slot):]
	}
	for _, a := range t.objects[o].in {
		if e := t.refusing(a, k); e != nil {
			return func() *diag.Diagnostic { return t.wrongPartner(a.other, e, o, k.Name, *a.pos) }
		}
	}
	for _, e := range k.ends {
		if f := t.boundsFault(o, e); f != nil {
			return f
		}
	}
	return t.wholeFault(o, k)
}

func (t *trial) slotFault(i int32, k *kind, slot []arc) fault {
	o, name := &t.objects[i], t.roleNames[slot[0].role]
	ends := k.roles[slot[0].role]
	if ends == nil {
		return func() *diag.Diagnostic {
			d := diag.New(*slot[0].pos, "consistent/unknown-role", "%v has %v as %s, but %v has no such role%s", o, &t.objects[slot[0].other], name, k, suggest(name, k))
			if at := slices.IndexFunc(k.ends, func(e *end) bool { return e.Name == name }); at >= 0 {
				return noted(d, k.ends[at].pos, "%s is not navigable", name)
			}
			return noted(d, k.Pos, "%v is declared here", k)
		}
	}
	for _, e := range ends {
		for _, a := range slot {
			switch partner := &t.objects[a.other]; {
			case t.excused[a.other]:
			case !t.may(a.other, e.target):
				return func() *diag.Diagnostic {
					return t.whyNot(t.wrongPartner(i, e, a.other, t.typeOf(a.other), *a.pos), a.other, e.target)
				}
			case e.opposite.Navigable && !t.keys.Has(semantics.Links) && !partner.shows(e.opposite.role, i):
				return func() *diag.Diagnostic {
					d := diag.New(*a.pos, "consistent/one-way", "%v has %v as %s, but %[2]v does not have %[1]v as %[4]s", o, partner, name, e.opposite.Name)
					return noted(d, e.opposite.pos, "the association leads both ways")
				}
			}
		}
	}
	return nil
}

// refusing returns an end that keeps objects of a class out of a slot, whatever class its owner takes.
func (t *trial) refusing(slot arc, k *kind) (refusal *end) {
	if t.excused[slot.other] {
		return nil
	}
	for _, owner := range t.domains[slot.other] {
		ends := owner.roles[slot.role]
		at := slices.IndexFunc(ends, func(e *end) bool { return !k.Is(e.target) })
		if at < 0 && ends != nil {
			return nil
		} else if at >= 0 {
			refusal = ends[at]
		}
	}
	return refusal
}

func (t *trial) typeOf(o int32) string {
	var names []string
	for _, k := range t.domains[o][:min(len(t.domains[o]), 4)] {
		names = append(names, k.Name)
	}
	if len(t.domains[o]) > len(names) {
		names = append(names, "the like")
	}
	return cmp.Or(diag.Series(names, "or"), t.objects[o].Type.Text)
}

func (t *trial) wrongPartner(o int32, e *end, partner int32, class string, pos diag.Pos) *diag.Diagnostic {
	d := diag.New(pos, "consistent/wrong-type", "%v has %v as %s, but the class of %[2]v is %[4]s, not %v", &t.objects[o], &t.objects[partner], e.Name, class, e.target)
	return noted(d, e.pos, "%v holds objects of %v", e, e.target)
}

// whyNot adds why an object lost a class that would have done. It goes one step back, and no further.
func (t *trial) whyNot(d *diag.Diagnostic, o int32, wanted *meta.Class) *diag.Diagnostic {
	candidates := t.candidates(o)
	if at := slices.IndexFunc(candidates, func(k *kind) bool { return k.Is(wanted) }); at >= 0 && !t.digressing {
		t.digressing = true
		if f := t.anyFault(o, candidates[at]); f != nil {
			because(d, candidates[at].Class, f())
		}
		t.digressing = false
	}
	return d
}

// partners returns those that the diagram gives an object at an end, from either side, if it has
// that end. Whether another's slot counts may depend on its class, which counts decides. The list is
// valid until the next call.
func (t *trial) partners(o int32, e *end, counts func(int32, *meta.Class) bool) []arc {
	own, others := withRole(t.objects[o].out, e.role), withRole(t.objects[o].in, e.opposite.role)
	all := t.scratch[:0]
	for _, a := range others {
		for ; len(own) > 0 && own[0].other < a.other; own = own[1:] {
			all = append(all, own[0])
		}
		if (len(own) == 0 || own[0].other != a.other) && counts(a.other, e.target) {
			all = append(all, a)
		}
	}
	all = append(all, own...)
	t.scratch = all
	return all
}

func (t *trial) boundsFault(i int32, e *end) fault {
	o := &t.objects[i]
	if e.Upper < len(o.out)+len(o.in) && len(t.partners(i, e, t.must)) > e.Upper {
		return func() *diag.Diagnostic {
			const mostLines = 4
			arcs := t.partners(i, e, t.must)
			d := diag.New(o.Name.Pos, "consistent/too-many", "%v has %s", o, e.amount(len(arcs)))
			lines := slices.CompactFunc(arcs, func(a, b arc) bool { return *a.pos == *b.pos })
			for _, a := range lines[:min(len(lines), mostLines)] {
				note(d, *a.pos, "it is linked here")
			}
			return noted(d, e.pos, "%s", e.upperRule())
		}
	}
	if e.Lower == 0 || t.keys.Has(semantics.Links) {
		return nil
	}
	// An object that has a fault of its own may be the partner that was meant.
	n := len(t.partners(i, e, func(other int32, c *meta.Class) bool { return t.may(other, c) || t.excused[other] }))
	if n >= e.Lower {
		return nil
	}
	return func() *diag.Diagnostic {
		return noted(diag.New(o.Name.Pos, "consistent/too-few", "%v has %s", o, e.amount(n)), e.pos, "%s", e.lowerRule())
	}
}

// amount words a number of partners: "2 Tasks as worksOn".
func (e *end) amount(n int) string {
	text := diag.Count(n, e.target.Name)
	if n == 0 {
		text = "no " + e.target.Name
	}
	if !e.Navigable {
		return fmt.Sprintf("%s whose %s it is", text, e.opposite.Name)
	}
	return text + " as " + e.Name
}

func (e *end) lowerRule() string {
	return fmt.Sprintf("each %v has at least %s", e.owner, e.amount(e.Lower))
}

func (e *end) upperRule() string {
	if e.most() == 0 {
		return fmt.Sprintf("each %v has %s", e.owner, e.amount(0))
	}
	return fmt.Sprintf("each %v has at most %s", e.owner, e.amount(e.most()))
}
