package ground

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// The caps on recursion, past which a call is vague.
const (
	deepestCall = 24
	mostCalls   = 400 // with parameters, in one conjunct of one object
)

// A scope is where an expression is translated, and what is remembered of earlier ones.
type scope struct {
	reason    count.Reason
	variables map[*core.Var]*value
	depth     int
	calls     int

	evaluator *eval.Env
	free      map[*core.Expr][]*core.Var
	memo      map[memoKey]*value
	slots     map[slotKey]*value
	closures  map[string][][]lit
}

type memoKey struct {
	expr     *core.Expr
	variable *value
	depth    int
}

type slotKey struct {
	object  *object
	feature *meta.Feature
}

func newScope() scope {
	return scope{
		variables: map[*core.Var]*value{}, free: map[*core.Expr][]*core.Var{}, memo: map[memoKey]*value{},
		slots: map[slotKey]*value{}, closures: map[string][][]lit{},
	}
}

func (e *encoder) bind(v *core.Var, to *value) (restore func()) {
	outer := e.variables[v]
	e.variables[v] = to
	return func() { e.variables[v] = outer }
}

func (e *encoder) with(v *core.Var, to *value, body *core.Expr) *value {
	defer e.bind(v, to)()
	return e.translate(body)
}

func (e *encoder) freeIn(x *core.Expr) []*core.Var {
	free, ok := e.free[x]
	if ok {
		return free
	}
	if x.Op == core.Variable {
		free = []*core.Var{x.Var}
	}
	for i, arg := range x.Args {
		for _, v := range e.freeIn(arg) {
			if !x.Binds(v, i) && !slices.Contains(free, v) {
				free = append(free, v)
			}
		}
	}
	e.free[x] = free
	return free
}

// translate returns the value of an expression. It remembers those with at most one free variable.
func (e *encoder) translate(x *core.Expr) *value {
	if x.Op == core.Variable {
		return e.variables[x.Var]
	}
	e.spend(2)
	free, key := e.freeIn(x), memoKey{expr: x, depth: e.depth}
	if len(free) > 1 {
		return e.node(x)
	}
	if len(free) == 1 {
		key.variable = e.variables[free[0]]
	}
	v := e.memo[key]
	if v == nil {
		e.spend(8)
		v = e.node(x)
		e.memo[key] = v
	}
	return v
}

func (e *encoder) node(x *core.Expr) *value {
	switch x.Op {
	case core.Const:
		return e.constant(x.Value)
	case core.Let:
		return e.let(x)
	case core.If:
		return e.conditional(x)
	case core.And, core.Or:
		and, a := x.Op == core.And, e.translate(x.Args[0])
		if and && a.no == always || !and && a.yes == always {
			return a
		}
		return e.connect(and, []item{{always, a}, {always, e.translate(x.Args[1])}})
	case core.ForAll, core.Exists, core.Select, core.Collect, core.IsUnique, core.Closure:
		c := e.translate(x.Args[0])
		return e.unless(e.needing(1, c), e.iteration(x, c))
	case core.Library:
		return e.library(x)
	}
	return e.apply(x, e.operands(x))
}

func (e *encoder) operands(x *core.Expr) []*value {
	args := make([]*value, len(x.Args))
	for i, arg := range x.Args {
		args[i] = e.translate(arg)
	}
	return args
}

// apply gives their meaning to the nodes that take the values of all their arguments.
func (e *encoder) apply(x *core.Expr, args []*value) *value {
	switch x.Op {
	case core.Call:
		return e.call(x, args)
	case core.Get:
		return e.navigate(args[0], func(o *object) *value { return e.get(o, x.Feature) })
	case core.Container:
		return e.navigate(args[0], func(o *object) *value { return e.container(o, nil) })
	case core.AllInstances:
		return e.instances(x.Class)
	case core.IsKind, core.IsType, core.Cast:
		return e.classTest(x, args[0])
	case core.Not:
		return &value{status: args[0].status, kind: booleanKind, yes: args[0].no, no: args[0].yes}
	case core.IsUndefined:
		return e.boolean(status{vague: args[0].vague}, e.Or(args[0].null, args[0].invalid))
	case core.Equal:
		return e.equal(x, args[0], args[1])
	case core.Less, core.LessEqual:
		return e.compare(x.Op, args[0], args[1])
	case core.Add, core.Subtract, core.Multiply:
		return e.arithmetic(x.Op, args[0], args[1])
	case core.Length:
		if args[0].kind != textKind {
			return &value{status: e.needing(1, args[0])}
		}
		return e.unless(e.needing(1, args[0]), number(args[0].length))
	case core.Collection:
		items := make([]item, len(args))
		for i, v := range args {
			items[i] = item{always, v}
		}
		return e.gather(x.Type.Kind, items, true)
	case core.AsSet:
		return e.collection(core.SetType, []item{{args[0].null.Not(), args[0]}})
	case core.Convert:
		return e.unless(e.needing(1, args...), e.convert(args[0], x.Type.Kind))
	case core.Size:
		return e.unless(e.needing(1, args...), tally(presence(args[0].items)))
	case core.Sum:
		return e.unless(e.needing(1, args...), e.sum(args[0]))
	case core.Includes:
		return e.boolean(e.needing(1, args...), e.includes(args[0].items, args[1]))
	case core.Union:
		return e.unless(e.needing(2, args...), e.union(x, args[0], args[1]))
	}
	return e.gap("an expression of an unknown kind")
}

func (e *encoder) let(x *core.Expr) *value {
	bound := e.translate(x.Args[0])
	body := e.with(x.Var, bound, x.Args[1])
	switch {
	case x.Variant != core.Strict:
		return body
	case x.Var.Type.IsCollection():
		return e.unless(e.needing(1, bound), body)
	}
	return e.unless(e.needing(0, bound), body)
}

func (e *encoder) conditional(x *core.Expr) *value {
	condition := e.translate(x.Args[0])
	var cases []item
	for i, when := range []lit{condition.yes, condition.no} {
		if when != never {
			cases = append(cases, item{when, e.translate(x.Args[1+i])})
		}
	}
	return e.unless(e.needing(1, condition), e.choose(cases))
}

func (e *encoder) equal(x *core.Expr, a, b *value) *value {
	s := e.needing(0, a, b)
	if x.Variant == core.KeepsNull {
		s.null = e.And(e.defined(s), e.Or(a.null, b.null))
	}
	if a.kind != collectionKind || b.kind != collectionKind {
		return e.boolean(s, e.same(a, b))
	}
	return e.unless(s, e.either(e.Or(a.null, b.null), e.boolean(status{}, e.And(a.null, b.null)), e.equalCollections(a, b)))
}

// call runs a body for each object that the receiver may be, so that recursion shares its results.
func (e *encoder) call(x *core.Expr, args []*value) *value {
	receiver := args[0]
	if x.Variant == core.Static {
		return e.unless(e.needing(0, args...), e.run(x.Func, receiver, args[1:]))
	}
	if receiver.kind != objectKind && receiver.kind != noKind {
		return e.unless(e.needing(1, args...), e.run(x.Func, receiver, args[1:]))
	}
	return e.unless(e.needing(1, args...), e.navigate(receiver, func(o *object) *value {
		var cases []item
		for _, f := range append([]*core.Function{x.Func}, x.Func.Overrides...) {
			if runs := e.among(o, func(c *meta.Class) bool { return x.Func.For(c) == f }); runs != never {
				cases = append(cases, item{runs, e.run(f, o.value, args[1:])})
			}
		}
		if len(cases) == 1 {
			return cases[0].value
		}
		return e.choose(cases)
	}))
}

func (e *encoder) run(f *core.Function, self *value, args []*value) *value {
	const ordinaryNesting = 6
	if len(args) > 0 && e.depth > 0 {
		e.calls++
	}
	if e.depth >= min(len(e.objects)+ordinaryNesting, deepestCall) || len(args) > 0 && e.depth > 0 && e.calls > mostCalls {
		return e.gap("the deep recursion of " + f.Name)
	}
	for i, param := range f.Params {
		defer e.bind(param, args[i])()
	}
	e.depth++
	defer func() { e.depth-- }()
	return e.with(f.Self, self, f.Body)
}
