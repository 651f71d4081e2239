package eval

import (
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// lasting holds the values of a function that takes only an object, by that object.
type lasting struct {
	values []Value
	known  []bool
}

// lastingOf returns where the values of a call are kept, or nil if they are not.
func (env *Env) lastingOf(call *core.Expr) *lasting {
	if env.Lasting == nil || len(call.Args) != 1 || call.Variant == core.Static {
		return nil
	}
	known, asked := env.lasting[call.Func]
	if !asked && env.Lasting(call.Func) {
		known = &lasting{}
	}
	if env.lasting == nil {
		env.lasting = map[*core.Function]*lasting{}
	}
	env.lasting[call.Func] = known
	return known
}

// remembered computes a single value once for each object. Collections lie in the arena, and so cannot stay.
func (env *Env) remembered(l *lasting, receiver operand, invoke func(mark, height int) Value) Code {
	return func() Value {
		mark := env.arena.used
		self := receiver.value()
		o := int(self.Object())
		if self.kind == Object && o < len(l.known) && l.known[o] {
			return l.values[o]
		}
		env.push(self)
		result := invoke(mark, len(env.stack)-1)
		if self.kind == Object && env.err == nil && !result.hasItems() {
			if more := o + 1 - len(l.known); more > 0 {
				l.values, l.known = append(l.values, make([]Value, more)...), append(l.known, make([]bool, more)...)
			}
			l.values[o], l.known[o] = result, true
		}
		return result
	}
}

// Forget drops the values of the lasting functions.
func (env *Env) Forget() {
	for _, l := range env.lasting {
		if l != nil {
			l.values, l.known = l.values[:0], l.known[:0]
		}
	}
}
