package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// source returns the first argument of a node, less some items that cannot change its result. The
// join reaches through a filter that differs from object to object, as in
//
//	Person.allInstances()->excluding(self)->forAll(p | p.name <> self.name)
func (env *Env) source(e *core.Expr) operand {
	of := e.Args[0]
	if code, ok := env.referrers(e); ok {
		return operand{code: code}
	}
	if env.isFiltered(of) {
		if j := env.joinOf(e); j.keys != nil {
			return operand{code: env.narrowed(of, j)}
		}
	}
	return env.operand(of)
}

// searched is source for a node that compares the items of its first argument with its second, as
// others.name->excludes(self.name) does.
func (env *Env) searched(e *core.Expr) operand {
	of := e.Args[0]
	if of.Op != core.Collect || !env.isFiltered(of.Args[0]) || !env.readsOnly(of.Args[1], of.Var) || !isPlain(of.Args[1].Type) {
		return env.operand(of)
	}
	j := &join{env: env, e: e, v: of.Var, keys: []Code{env.Compile(of.Args[1])}, probes: []Code{env.Compile(e.Args[1])}}
	return operand{code: env.applied(of, operand{code: env.narrowed(of.Args[0], j)}, env.loop(of).collect)}
}

// isPlain reports whether no value of a type is a collection, which collect would flatten.
func isPlain(t *core.Type) bool { return !t.IsCollection() && t.Kind != core.AnyType }

// isFiltered reports whether e drops the items that are, or are among, the values of variables.
func (env *Env) isFiltered(e *core.Expr) bool {
	if e.Op == core.Let {
		return env.isFiltered(e.Args[1])
	}
	return e.Op == core.Select && !env.readsOnly(e.Args[1], e.Var) && comparesWithVariable(e.Args[1], e.Var)
}

func comparesWithVariable(e *core.Expr, item *core.Var) bool {
	if e.Op == core.Not {
		return comparesWithVariable(e.Args[0], item)
	}
	return (e.Op == core.Equal && e.Variant == core.Plain || e.Op == core.Includes && e.Args[0].Var != item) &&
		e.Args[0].Op == core.Variable && e.Args[1].Op == core.Variable
}

func (env *Env) narrowed(e *core.Expr, j *join) Code {
	switch {
	case !env.isFiltered(e):
		whole := env.Compile(e)
		return func() Value { return j.narrow(whole()) }
	case e.Op == core.Let:
		return env.let(e, env.narrowed(e.Args[1], j))
	}
	plain, narrowed := env.Compile(e), env.applied(e, operand{code: env.narrowed(e.Args[0], j)}, env.loop(e).selectItems)
	var others []*Value
	for _, v := range env.node(e.Args[1]).free {
		if v != e.Var {
			others = append(others, env.Cell(v))
		}
	}
	return func() Value {
		// Only an undefined variable can make the filter invalid, which a dropped item would hide.
		if slices.ContainsFunc(others, func(cell *Value) bool { return cell.IsUndefined() }) {
			return plain()
		}
		return narrowed()
	}
}
