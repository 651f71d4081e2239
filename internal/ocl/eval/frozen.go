package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// long is the length from which a list of a frozen model is worth remembering.
const long = 48

// frozenState is what an Env remembers of a model that does not change. It keeps checking linear
// where every object asks about the same long list: its class's instances, or its siblings.
type frozenState struct {
	frozen bool
	epoch  int
	kept   arena
	lists  map[model.Place]Value
	memos  map[application]memo
	joins  map[application]*joinIndex
}

// An application is a node applied to a kept collection.
type application struct {
	e      *core.Expr
	serial uint64
}

type memo struct {
	value Value
	err   *diag.Diagnostic
}

// Frozen is SetModel with the promise that the model does not change until the next call of
// either. The Env then evaluates only once what depends on no variable. It also calls Release.
func (env *Env) Frozen(m *model.Model) {
	env.Release()
	env.model, env.frozen, env.kept.used = m, true, 0
	env.epoch++
	clear(env.lists)
	clear(env.memos)
	clear(env.joins)
	if env.lists == nil {
		env.lists, env.memos, env.joins = map[model.Place]Value{}, map[application]memo{}, map[application]*joinIndex{}
	}
}

func (env *Env) remembers() bool { return env.frozen && env.Reads == nil }

func (env *Env) worthRemembering(c Value) bool {
	return c.length >= long && c.isKept() && env.remembers()
}

// list makes the collection of the n values at a place. Fill reports whether all are valid.
func (env *Env) list(place model.Place, kind Kind, n int, fill func(items []Value) bool) Value {
	from, kept := &env.arena, uint64(0)
	if n >= long && env.remembers() {
		if known, ok := env.lists[place]; ok {
			return known
		}
		from, kept = &env.kept, keptBit
	}
	if !env.room(n) {
		return InvalidValue()
	}
	items := from.allocate(n)
	if !fill(items) {
		return InvalidValue()
	}
	v := env.wrap(kind, items, n, 1)
	if v.bits |= kept; kept != 0 {
		env.lists[place] = v
	}
	return v
}

// memorize computes a result, and reports whether it will do for a later evaluation too.
func (env *Env) memorize(compute func() Value) (memo, bool) {
	outer := env.err
	env.err = nil
	m := memo{value: compute()}
	m.err, env.err = env.err, outer
	if env.Exhausted() || env.kept.used+m.value.weight() > maxLiveItems {
		return m, false
	}
	m.value = env.keep(m.value)
	return m, true
}

func (env *Env) recall(m memo) Value {
	if env.err == nil {
		env.err = m.err
	}
	return m.value
}

// once wraps the code of an expression that has no free variables.
func (env *Env) once(code Code) Code {
	var known memo
	var epoch int
	return func() Value {
		if !env.remembers() {
			return code()
		}
		if epoch != env.epoch {
			m, lasts := env.memorize(code)
			if !lasts {
				return env.recall(m)
			}
			known, epoch = m, env.epoch
		}
		return env.recall(known)
	}
}

// over makes the code of a node that works on the collection that is its first argument.
func (env *Env) over(e *core.Expr, apply func(Value) Value) Code {
	return env.applied(e, env.source(e), apply)
}

func (env *Env) applied(e *core.Expr, source operand, apply func(Value) Value) Code {
	cell := new(Value)
	if e.Var != nil {
		cell = env.Cell(e.Var)
	}
	var applyToKept func(Value) Value
	return func() Value {
		c := source.value()
		if !c.IsCollection() {
			return InvalidValue()
		}
		outer, run := *cell, apply
		if env.worthRemembering(c) {
			if applyToKept == nil {
				applyToKept = env.shortcut(e, apply)
			}
			run = applyToKept
		}
		result := run(c)
		*cell = outer
		return result
	}
}

// shortcut returns a way to apply a node to the same kept collection many times.
func (env *Env) shortcut(e *core.Expr, apply func(Value) Value) func(Value) Value {
	for i := 1; i < len(e.Args); i++ {
		if slices.ContainsFunc(env.node(e.Args[i]).free, func(v *core.Var) bool { return !e.Binds(v, i) }) {
			j := env.joinOf(e)
			return func(c Value) Value { return apply(j.narrow(c)) }
		}
	}
	return func(c Value) Value {
		key := application{e, c.serial()}
		m, ok := env.memos[key]
		if !ok {
			if m, ok = env.memorize(func() Value { return apply(c) }); ok {
				env.memos[key] = m
			}
		}
		return env.recall(m)
	}
}
