package repair

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
)

// A wish describes an element to add. The zero wish is for any.
type wish struct {
	value eval.Value // if exact
	exact bool
	class func(*meta.Class) bool // what it must be
	suits func(eval.Value) bool  // what it had better be
}

func exactly(v eval.Value) wish { return wish{value: v, exact: true} }

func (w wish) admits(c *meta.Class) bool { return w.class == nil || w.class(c) }

func (w wish) likes(v eval.Value) bool { return w.suits == nil || w.suits(v) }

func (w wish) narrowed(suits func(eval.Value) bool, class func(*meta.Class) bool) wish {
	narrow := w
	narrow.suits = func(v eval.Value) bool { return w.likes(v) && suits(v) }
	narrow.class = func(c *meta.Class) bool { return w.admits(c) && (class == nil || class(c)) }
	return narrow
}

// contains reports whether v is the value, or one of its elements if that is a collection.
func contains(value, v eval.Value) bool {
	if !value.IsCollection() {
		return eval.Equal(value, v)
	}
	return slices.ContainsFunc(value.Items(), func(item eval.Value) bool { return eval.Equal(item, v) })
}

// candidate returns a value of the type as wished, or invalid if it finds none.
func (r *Repairer) candidate(t *core.Type, w wish) eval.Value {
	if w.exact {
		return w.value
	}
	if t.Class != nil {
		if o := r.choose(t.Class.Concrete, w, nil); o != model.None {
			return eval.ObjectValue(o)
		}
	}
	return eval.InvalidValue()
}

// choose returns an allowed object of the classes, one that the wish likes if it finds one soon.
func (r *Repairer) choose(classes []*meta.Class, w wish, allowed func(model.Object) bool) model.Object {
	classes = slices.DeleteFunc(slices.Clone(classes), func(c *meta.Class) bool { return !w.admits(c) })
	fallback := model.None
	liked := func(o model.Object) bool {
		if allowed != nil && !allowed(o) {
			return false
		}
		fallback = o
		return w.likes(eval.ObjectValue(o))
	}
	for walks := r.Below(2) * 4; walks > 0 && !r.wantsCompanion(classes); walks-- {
		if o := r.nearFocus(); o != model.None && slices.Contains(classes, r.m.Class(o)) && liked(o) {
			return o
		}
	}
	return cmp.Or(r.sample(classes, liked), fallback)
}

// nearFocus walks a few links from the object being mended. Invariants mostly relate objects that
// are near each other, and in a large model a draw from all would seldom hit one.
func (r *Repairer) nearFocus() model.Object {
	o := r.focus
	for hops := 1 + r.Below(3); hops > 0 && r.m.Exists(o); hops-- {
		slots, next := r.m.Class(o).Slots, r.m.Container(o)
		for i, first := 0, r.Below(len(slots)); i < len(slots); i++ {
			if f := slots[(first+i)%len(slots)]; f.Target != nil && r.m.Len(o, f) > 0 {
				next = r.anyOf(o, f)
				break
			}
		}
		o = next
	}
	if !r.m.Exists(o) || o == r.focus {
		return model.None
	}
	return o
}

// insert edits towards one more element in a collection, and returns it. A single value counts as a
// collection of one.
func (r *Repairer) insert(e *core.Expr, w wish) (eval.Value, bool) {
	if elements := cmp.Or(e.Type.Elem, e.Type).Class; elements != nil {
		w = w.narrowed(func(eval.Value) bool { return true }, func(c *meta.Class) bool { return c.Is(elements) })
	}
	if e = r.follow(e); e == nil || w.exact && w.value.Kind() == eval.Invalid {
		return w.value, false
	}
	r.fuel--
	switch {
	case e.Op == core.Get:
		return r.insertStored(e, w)
	case !e.Type.IsCollection():
		value := r.candidate(e.Type, w)
		r.assign(e, value)
		return value, value.Kind() != eval.Invalid
	case e.Op == core.AsSet || e.Op == core.Union || e.Op == core.Collection && len(e.Args) > 0:
		return r.insert(r.editable(e.Args), w)
	case e.Op == core.Select:
		return r.enlist(e, true, w)
	case e.Op == core.Collect || e.Op == core.Closure:
		return r.insertReached(e, w)
	case e.Op == core.AllInstances && e.Class != nil && !w.exact:
		o := r.create(func(c *meta.Class) bool { return c.Is(e.Class) && w.admits(c) })
		return eval.ObjectValue(o), o != model.None
	case e.Op == core.Library && len(e.Args) > 0 && e.Args[0].Type.IsCollection() && !r.OneIn(4):
		return r.insert(e.Args[0], w)
	}
	r.shake(e)
	return w.value, false
}

// editable picks one of the expressions, if it can one that reads the model.
func (r *Repairer) editable(args []*core.Expr) *core.Expr {
	var isFixed func(e *core.Expr) bool
	isFixed = func(e *core.Expr) bool {
		return e.Op == core.Const || e.Op == core.Variable && r.definitions[e.Var] == nil ||
			e.Op == core.Collection && !slices.ContainsFunc(e.Args, func(arg *core.Expr) bool { return !isFixed(arg) })
	}
	first := r.Below(len(args))
	if at := slices.IndexFunc(args, func(arg *core.Expr) bool { return arg.Op == core.Closure || arg.Op == core.Union }); at >= 0 && r.OneIn(2) {
		first = at // the larger part
	}
	for i := range args {
		if arg := args[(first+i)%len(args)]; !isFixed(arg) {
			return arg
		}
	}
	return args[first]
}

func (r *Repairer) insertStored(e *core.Expr, w wish) (eval.Value, bool) {
	o := r.object(e.Args[0])
	switch {
	case w.exact:
		r.assignNavigation(e, w.value)
		return w.value, true
	case o == model.None:
		r.define(e.Args[0])
	case r.slot(o, e.Feature) != nil:
		if cell, ok := r.fill(o, r.slot(o, e.Feature), w); ok {
			return r.env.FromCell(e.Feature, cell), true
		}
	}
	return w.value, false
}

// insertReached adds to a collect or a closure: through an element that it starts from already, or
// through a new one, if it can one that leads to what is wished.
func (r *Repairer) insertReached(e *core.Expr, w wish) (eval.Value, bool) {
	source, body := e.Args[0], e.Args[1]
	starts := r.items(source)
	if e.Op == core.Closure {
		starts = slices.Concat(starts, r.items(e))
	}
	if len(starts) > 0 && r.Below(len(starts)+2) > 0 && (e.Op == core.Closure || body.Type.IsCollection() || w.exact && r.OneIn(2)) {
		// Where a step leads nowhere yet, a link costs no other.
		if _, found := r.find(e, starts, func() bool { return body.Type.IsCollection() || r.env.Eval(body).IsUndefined() }); !found || r.OneIn(4) {
			r.find(e, starts, nil)
		}
		return r.insert(body, w)
	}
	if e.Op == core.Closure {
		return r.insert(source, w)
	}
	leads := func(start eval.Value) bool {
		r.visit(e, start)
		value := r.env.Eval(body)
		return w.exact && contains(value, w.value) || !w.exact && !value.IsCollection() && w.likes(value)
	}
	start, ok := r.insert(source, wish{suits: leads})
	if !ok {
		return w.value, false
	}
	if leads(start) && !body.Type.IsCollection() {
		return r.env.Eval(body), true
	}
	return r.insert(body, w)
}

// remove edits towards taking a value out of a collection, or out of a single value.
func (r *Repairer) remove(e *core.Expr, v eval.Value) {
	if e = r.follow(e); e == nil {
		return
	}
	r.fuel--
	switch {
	case e.Op == core.Get:
		r.removeStored(e, v)
	case !e.Type.IsCollection():
		r.change(e)
	case e.Op == core.AsSet || e.Op == core.Union || e.Op == core.Collection:
		for _, arg := range e.Args {
			if contains(r.env.Eval(arg), v) {
				r.remove(arg, v)
			}
		}
	case e.Op == core.Select:
		mark := r.m.Mark()
		if r.visit(e, v); r.sparing || r.OneIn(2) {
			r.makeTruth(e.Args[1], false)
		}
		if r.m.Mark() == mark {
			r.remove(e.Args[0], v)
		}
	case e.Op == core.Collect || e.Op == core.Closure:
		r.removeReached(e, v)
	case e.Op == core.AllInstances:
		r.discard(r.existing(v))
	case e.Op == core.Library && len(e.Args) > 0 && contains(r.env.Eval(e.Args[0]), v):
		r.remove(e.Args[0], v)
	default:
		r.shake(e)
	}
}

func (r *Repairer) removeStored(e *core.Expr, v eval.Value) {
	o, f := r.object(e.Args[0]), e.Feature
	if o == model.None || r.slot(o, f) == nil {
		return
	}
	if e.Args[0].Op != core.Variable && r.OneIn(4) {
		r.change(e.Args[0])
		return
	}
	for _, cell := range r.m.Values(o, f) {
		if eval.Equal(r.env.FromCell(f, cell), v) {
			r.drop(o, f, cell)
			return
		}
	}
	r.mutate(o, f)
}

// removeReached cuts the last step by which a collect or a closure reaches v, or the one before it.
func (r *Repairer) removeReached(e *core.Expr, v eval.Value) {
	source, body := e.Args[0], e.Args[1]
	starts := r.items(source)
	if e.Op == core.Closure {
		starts = slices.Concat(starts, r.items(e))
	}
	start, found := r.find(e, starts, func() bool { return contains(r.env.Eval(body), v) })
	switch {
	case !found || e.Op == core.Closure && contains(r.env.Eval(source), v) && r.OneIn(2):
		r.remove(source, v)
	case r.OneIn(2):
		r.remove(body, v)
	case e.Op == core.Closure:
		r.remove(e, start)
	default:
		r.remove(source, start)
	}
}

// sample looks for an allowed object among a few of the classes' instances, or among all if they are few.
func (r *Repairer) sample(classes []*meta.Class, allowed func(model.Object) bool) model.Object {
	if r.dormant > 0 {
		return r.sampleInStage(classes, allowed)
	}
	return r.sampleFrom(r.m.Extent, classes, allowed)
}

func (r *Repairer) sampleFrom(extent func(*meta.Class) []model.Object, classes []*meta.Class, allowed func(model.Object) bool) model.Object {
	const looks = 32
	total := 0
	for _, c := range classes {
		total += len(extent(c))
	}
	for i, first := 0, r.Below(total); i < min(total, looks); i++ {
		at := (first + i) % total
		if total > looks {
			at = r.Below(total)
		}
		for _, c := range classes {
			objects := extent(c)
			if at -= len(objects); at < 0 {
				if o := objects[at+len(objects)]; allowed == nil || allowed(o) {
					return o
				}
				break
			}
		}
	}
	return model.None
}

// pickClass returns one of the classes that is allowed and not shunned, or nil. It
// draws twice and keeps the cheaper, since each required child must be found room for.
func (r *Repairer) pickClass(classes []*meta.Class, allowed func(*meta.Class) bool) *meta.Class {
	classes = slices.DeleteFunc(slices.Clone(classes), func(c *meta.Class) bool {
		return r.dormant > 0 || r.following || r.shunned.Has(c.ID) || allowed != nil && !allowed(c)
	})
	if len(classes) == 0 {
		return nil
	}
	a, b := build.Pick(r.Random, classes), build.Pick(r.Random, classes)
	if r.Classes[b.ID].Cost < r.Classes[a.ID].Cost {
		return b
	}
	return a
}
