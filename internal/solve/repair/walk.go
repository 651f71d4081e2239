package repair

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
)

// walkFuel bounds one walk over an expression, which recursion could otherwise make endless.
const walkFuel = 64

// enter returns the expression that gives e its value, through lets, ifs, calls, casts and
// conversions, and binds the variables on the way.
func (r *Repairer) enter(e *core.Expr) *core.Expr {
	for ; r.fuel > 0; r.fuel-- {
		switch e.Op {
		case core.Let:
			*r.env.Cell(e.Var), r.definitions[e.Var] = r.env.Eval(e.Args[0]), e.Args[0]
			e = e.Args[1]
		case core.If:
			switch condition := r.env.Eval(e.Args[0]); {
			case condition.IsTrue():
				e = e.Args[1]
			case condition.IsFalse():
				e = e.Args[2]
			default:
				return e
			}
		case core.Call:
			body := r.enterCall(e)
			if body == nil {
				return e
			}
			e = body
		case core.Cast, core.Convert:
			e = e.Args[0]
		default:
			return e
		}
	}
	return e
}

func (r *Repairer) enterCall(e *core.Expr) *core.Expr {
	values := make([]eval.Value, len(e.Args))
	for i, arg := range e.Args {
		values[i] = r.env.Eval(arg)
	}
	f := e.Func
	if len(values) != 1+len(f.Params) || f.Owner != nil && values[0].Kind() != eval.Object {
		return nil
	}
	if f.Owner != nil && e.Variant != core.Static {
		f = f.For(r.m.Class(values[0].Object()))
	}
	for i, v := range append([]*core.Var{f.Self}, f.Params...) {
		*r.env.Cell(v), r.definitions[v] = values[i], e.Args[i]
	}
	return f.Body
}

// follow is enter for an edit: it goes on from a variable to its definition, and now and then turns
// to the other branch of an if. It returns nil when the walk is to end.
func (r *Repairer) follow(e *core.Expr) *core.Expr {
	for ; r.fuel > 0; r.fuel-- {
		if e.Op == core.If && r.OneIn(4) {
			r.makeTruth(e.Args[0], !r.env.Eval(e.Args[0]).IsTrue())
			return nil
		}
		if e = r.enter(e); e.Op == core.Variable && r.definitions[e.Var] != nil {
			e = r.definitions[e.Var]
		} else if r.fuel > 0 {
			return e
		}
	}
	return nil
}

// items returns the elements of a collection, or none if it is undefined.
func (r *Repairer) items(e *core.Expr) []eval.Value {
	if v := r.env.Eval(e); v.IsCollection() {
		return v.Items()
	}
	return nil
}

// relevant returns the elements of an iteration, in a large model only those that can change its result.
func (r *Repairer) relevant(e *core.Expr) []eval.Value {
	if r.m.Size() <= sweepingFrom {
		return r.items(e.Args[0])
	}
	if v := r.env.Relevant(e); v.IsCollection() {
		return v.Items()
	}
	return nil
}

// object returns the value of e if that is an object that still exists.
func (r *Repairer) object(e *core.Expr) model.Object { return r.existing(r.env.Eval(e)) }

func (r *Repairer) existing(v eval.Value) model.Object {
	if v.Kind() != eval.Object || !r.m.Exists(v.Object()) {
		return model.None
	}
	return v.Object()
}

// visit binds the variable of an iteration. An edit behind a cast can bring an object of the wrong
// class, whose slots the evaluator would read on trust.
func (r *Repairer) visit(e *core.Expr, item eval.Value) {
	if class := e.Var.Type.Class; class != nil && item.Kind() == eval.Object && !r.m.Class(item.Object()).Is(class) {
		item = eval.InvalidValue()
	}
	*r.env.Cell(e.Var) = item
}

// find binds the variable of an iteration to a random one of the items for which test holds.
func (r *Repairer) find(e *core.Expr, items []eval.Value, test func() bool) (eval.Value, bool) {
	for i, first := 0, r.Below(len(items)); i < len(items); i++ {
		item := items[(first+i)%len(items)]
		if r.visit(e, item); test == nil || test() {
			return item, true
		}
	}
	return eval.Value{}, false
}

// each is find for a batch of items, and edits for each of them.
func (r *Repairer) each(e *core.Expr, items []eval.Value, test func() bool, edit func(eval.Value)) {
	batch, fuel := r.batch, r.fuel
	r.batch = 1
	for i, first := 0, r.Below(len(items)); i < len(items) && batch > 0; i++ {
		item := items[(first+i)%len(items)]
		if r.visit(e, item); test == nil || test() {
			r.fuel, batch = fuel, batch-1
			edit(item)
		}
	}
}

// define edits towards giving an undefined expression a value, at the step where it got lost.
func (r *Repairer) define(e *core.Expr) {
	if e = r.follow(e); e == nil {
		return
	}
	for i, arg := range e.Args {
		undefined := func() bool {
			kind := r.env.Eval(arg).Kind()
			return kind == eval.Invalid || kind == eval.Null && arg.Op != core.Const && e.Op != core.Equal && e.Op != core.Collection
		}
		var lost bool
		if e.Var != nil && i == 1 {
			_, lost = r.find(e, r.items(e.Args[0]), undefined)
		} else {
			lost = undefined()
		}
		if lost && arg.Op == core.Cast {
			r.makeKind(arg.Args[0], func(c *meta.Class) bool { return c.Is(arg.Class) })
		} else if lost {
			r.define(arg)
		}
		if lost {
			return
		}
	}
	switch {
	case e.Op == core.Get || e.Op == core.Container:
		r.change(e)
	case isSelector(e):
		r.insert(e.Args[0], wish{})
	default:
		r.shake(e)
	}
}

// isSelector reports whether e is one element of its first argument.
func isSelector(e *core.Expr) bool {
	return e.Op == core.Library && len(e.Args) > 0 && e.Args[0].Type.IsCollection() &&
		(e.Name == "first" || e.Name == "last" || e.Name == "at" || e.Name == "min" || e.Name == "max")
}

// change edits towards any other value for e.
func (r *Repairer) change(e *core.Expr) {
	if e = r.follow(e); e == nil {
		return
	}
	if e.Op == core.Get && (e.Args[0].Op == core.Variable || !r.OneIn(3)) {
		if o := r.object(e.Args[0]); o != model.None {
			r.mutate(o, e.Feature)
			return
		}
	}
	r.shake(e)
}

// shake edits at random something that e reads. It needs no knowledge of e, and so is the way out
// for every operation that no other walk understands.
func (r *Repairer) shake(e *core.Expr) {
	var reads []model.Place
	r.env.Reads = &reads
	r.env.Eval(e)
	if r.env.Reads = nil; len(reads) == 0 {
		return
	}
	place := build.Pick(r.Random, reads)
	switch f, class := r.m.Describe(place); {
	case class != nil && r.OneIn(2):
		r.create(func(c *meta.Class) bool { return c.Is(class) })
	case class != nil:
		r.discard(r.sample(class.Concrete, nil))
	case !r.m.Exists(place.Object):
	case f == nil:
		r.rehome(place.Object)
	case f.Data != nil && r.OneIn(3) && r.tryConstant(e, place.Object, f):
	default:
		r.mutate(place.Object, f)
	}
}

// tryConstant gives an attribute one of the constants that e mentions.
func (r *Repairer) tryConstant(e *core.Expr, o model.Object, f *meta.Feature) bool {
	var constants []*core.Expr
	for node := range e.Reachable() {
		if node.Op == core.Const && node.Value != nil {
			constants = append(constants, node)
		}
	}
	return len(constants) > 0 && r.store(o, f, r.env.Eval(build.Pick(r.Random, constants)))
}
