package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A routine is a compiled function.
type routine struct {
	cells  []*Value // of self and the parameters
	body   Code
	height int
	watch  watch
}

func (env *Env) routine(f *core.Function) *routine {
	r := env.routines[f]
	if r == nil {
		r = &routine{cells: []*Value{env.Cell(f.Self)}, body: env.Compile(f.Body), height: env.node(f.Body).height}
		for _, param := range f.Params {
			r.cells = append(r.cells, env.Cell(param))
		}
		env.routines[f] = r
	}
	return r
}

// Callee returns the function that a call runs for a receiver.
func (env *Env) Callee(call *core.Expr, receiver Value) *core.Function {
	if receiver.kind != Object || call.Variant == core.Static {
		return call.Func
	}
	return call.Func.For(env.model.Class(receiver.Object()))
}

// call compiles a body only once it is needed, which also ends the compilation of recursion.
func (env *Env) call(e *core.Expr) Code {
	args, invoke := env.operands(e.Args), env.invoker(e)
	if known := env.lastingOf(e); known != nil {
		return env.remembered(known, args[0], invoke)
	}
	return func() Value {
		mark := env.arena.used
		return invoke(mark, env.pushAll(args))
	}
}

// invoker returns what runs a call on the arguments that lie on the stack from a height, and frees the arena
// down to a mark if it can.
func (env *Env) invoker(e *core.Expr) func(mark, height int) Value {
	var last *core.Function
	var r *routine
	return func(mark, height int) Value {
		values, result := env.stack[height:], InvalidValue()
		if (values[0].kind != Null || e.Variant == core.Static) && !slices.ContainsFunc(values, isInvalid) {
			if f := env.Callee(e, values[0]); f != last {
				last, r = f, env.routine(f)
			}
			result = env.run(r, height)
		}
		env.pop(height)
		if !result.hasItems() {
			env.arena.used = mark
		}
		return result
	}
}

func isInvalid(v Value) bool { return v.kind == Invalid }

// run swaps the arguments on the stack with the routine's cells for as long as its body runs.
func (env *Env) run(r *routine, height int) Value {
	if !env.spend(r.height) || (env.recursion > MaxRecursion || !r.watch.enter(env.stack[height:])) &&
		!env.exceed("calls lie more than %d levels of expression deep", MaxRecursion) {
		return InvalidValue()
	}
	for i, cell := range r.cells {
		*cell, env.stack[height+i] = env.stack[height+i], *cell
	}
	env.recursion += r.height
	result := r.body()
	env.recursion -= r.height
	r.watch.leave()
	for i, cell := range r.cells {
		*cell = env.stack[height+i]
	}
	return result
}
