package consistency

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A fault is why an object cannot have a class. It is put into words only if somebody asks.
type fault func() *diag.Diagnostic

// A test returns a fault that holds however the other objects are typed within their domains, or nil.
type test func(o int32, k *kind) fault

const mostClashes = 20

// narrow gives each object its domain, the classes that it may still have, and reports whether
// none is empty. With all links shown and one class for each object, that leaves only singletons open.
func (t *trial) narrow() bool {
	t.domains, t.excused = make([][]*kind, len(t.objects)), make([]bool, len(t.objects))
	for o := range t.all() {
		if t.domains[o] = t.candidates(o); len(t.domains[o]) == 0 {
			if f := t.typeFault(o); f != nil {
				t.excused[o] = true
				t.clash(f)
			}
		}
		t.filter(o, t.attributeFault)
		t.filter(o, t.invariantFault)
	}
	return t.propagate()
}

func (t *trial) propagate() bool {
	for changed := true; changed && t.goesOn(); changed = t.narrowByPatterns() && t.faults == 0 {
		t.narrowByLinks(slices.Collect(t.all()), func(int32) bool { return true })
	}
	if t.trees && t.faults == 0 {
		t.findCycle()
	}
	return t.faults == 0
}

// goesOn tells whether there is anything to gain from looking further.
func (t *trial) goesOn() bool { return t.faults == 0 || t.explain }

// all yields the objects for as long as the trial goes on.
func (t *trial) all() func(yield func(int32) bool) {
	return func(yield func(int32) bool) {
		for o := int32(0); int(o) < len(t.objects) && t.goesOn() && yield(o); {
			o++
		}
	}
}

func (t *trial) clash(f fault) {
	if t.faults++; t.explain && len(t.clashes) < mostClashes {
		t.clashes = append(t.clashes, f())
	}
}

func (t *trial) candidates(o int32) []*kind {
	switch class := t.objects[o].class; {
	case t.objects[o].isForeign(), class == nil && !t.keys.Has(semantics.Types):
		return nil
	case class == nil:
		return t.kindsOf(t.mm.Object)
	case t.keys.Has(semantics.Subtypes) && len(class.Concrete) > 0:
		return t.kindsOf(class)
	case class.Abstract:
		return nil
	default:
		at := slices.Index(t.kindsOf(class), t.kind(class))
		return t.kindsOf(class)[at : at+1]
	}
}

func (t *trial) typeFault(i int32) fault {
	o := &t.objects[i]
	if o.isForeign() && t.keys.Has(semantics.Classes) {
		return nil
	}
	return func() *diag.Diagnostic {
		switch {
		case o.isForeign():
			var names []string
			for _, c := range t.mm.Classes {
				names = append(names, c.Name)
			}
			return diag.New(o.Type.Pos, "consistent/unknown-class", "the class diagram has no class %s%s", o.Type.Text, diag.Suggest(o.Type.Text, names))
		case o.class == nil && t.keys.Has(semantics.Types):
			return diag.New(o.Name.Pos, "consistent/untyped", "%v has no type, and the class diagram has no concrete class", o)
		case o.class == nil:
			return diag.New(o.Name.Pos, "consistent/untyped", "%v has no type", o)
		}
		what := "is abstract"
		if o.class.Interface {
			what = "is an interface"
		}
		if len(o.class.Concrete) == 0 {
			what += ", with no concrete subclass"
		}
		return noted(diag.New(o.Type.Pos, "consistent/abstract", "%v cannot be a direct instance of %v", o, o.class), o.class.Pos, "%v %s", o.class, what)
	}
}

func note(d *diag.Diagnostic, pos diag.Pos, format string, args ...any) {
	d.Notes = append(d.Notes, diag.Note{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

func noted(d *diag.Diagnostic, pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	note(d, pos, format, args...)
	return d
}

// filter narrows a domain. If no class is left that is a clash, and the domain stays as it was, so
// that one fault does not spread to the neighbours.
func (t *trial) filter(o int32, passes test) (narrowed, failed bool) {
	domain := t.domains[o]
	var kept []*kind
	for i, k := range domain {
		if f := passes(o, k); f != nil && !narrowed {
			narrowed, kept = true, slices.Clone(domain[:i])
		} else if f == nil && narrowed {
			kept = append(kept, k)
		}
	}
	if narrowed && len(kept) == 0 {
		t.clash(func() *diag.Diagnostic { return t.noClass(o, passes) })
		return false, true
	} else if narrowed {
		t.domains[o] = kept
	}
	return narrowed, false
}

// anyFault says why a class has left a domain.
func (t *trial) anyFault(o int32, k *kind) fault {
	for _, passes := range []test{t.attributeFault, t.invariantFault, t.patternFault, t.linkFault} {
		if f := passes(o, k); f != nil {
			return f
		}
	}
	return nil
}

func (t *trial) noClass(o int32, last test) *diag.Diagnostic {
	const mostClasses = 6
	candidates := t.candidates(o)
	if len(candidates) == 1 {
		return last(o, candidates[0])()
	}
	d := diag.New(t.objects[o].Name.Pos, "consistent/no-class", "none of the %d classes that %v could have suits it", len(candidates), &t.objects[o])
	for _, k := range t.domains[o][:min(len(t.domains[o]), mostClasses)] {
		because(d, k.Class, last(o, k)())
	}
	told := len(t.domains[o])
	for _, k := range candidates {
		if told < mostClasses && !slices.Contains(t.domains[o], k) {
			if f := t.anyFault(o, k); f != nil {
				because(d, k.Class, f())
				told++
			}
		}
	}
	return d
}

func because(d *diag.Diagnostic, c *meta.Class, reason *diag.Diagnostic) {
	note(d, reason.Pos, "as %v: %s", c, reason.Message)
	d.Notes = append(d.Notes, reason.Notes...)
}

// narrowByLinks tests some objects, and the neighbours of each whose domain shrinks, as far as they are worth it.
func (t *trial) narrowByLinks(objects []int32, worth func(int32) bool) {
	if t.queued == nil {
		t.queued = make([]bool, len(t.objects))
	}
	var queue []int32
	enqueue := func(objects []int32) {
		for _, o := range objects {
			if !t.queued[o] && !t.excused[o] && worth(o) {
				t.queued[o], queue = true, append(queue, o)
			}
		}
	}
	for enqueue(objects); len(queue) > 0 && t.goesOn(); queue = queue[1:] {
		o := queue[0]
		narrowed, failed := t.filter(o, t.linkFault)
		if t.queued[o], t.excused[o] = false, failed; narrowed {
			enqueue(t.neighbours(o))
		}
	}
}

func (p *Pair) neighbours(o int32) (all []int32) {
	for _, a := range slices.Concat(p.objects[o].out, p.objects[o].in) {
		all = append(all, a.other)
	}
	return all
}

// may reports whether an object can still be of a class.
func (t *trial) may(o int32, c *meta.Class) bool {
	return slices.ContainsFunc(t.domains[o], func(k *kind) bool { return k.Is(c) })
}

// must reports whether it is sure to be.
func (t *trial) must(o int32, c *meta.Class) bool {
	return len(t.domains[o]) > 0 && !slices.ContainsFunc(t.domains[o], func(k *kind) bool { return !k.Is(c) })
}
