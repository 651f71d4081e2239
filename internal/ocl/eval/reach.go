package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A reach tells whether a closure holds an object without making the closure, so that
//
//	parents->closure(parents)->excludes(self)
//
// is linear over a whole frozen model. It finds the strongly connected components of the graph that
// the body spans, by Gabow's method. No path leads to a component that was completed later.
type reach struct {
	*loop
	epoch  int
	usable bool // false during a visit, and once the body has given anything but objects

	// By object: 0 before its visit, then its place in open from 1, then minus its component.
	number       []int32
	onCycle      []bool
	components   int32
	agenda, open []model.Object // agenda has minus an object for the end of its visit
	starts       []int32        // of the components that open may yet fall into
}

// inClosure returns code that answers an Includes by a reach where it can, and else by plain.
func (env *Env) inClosure(e *core.Expr, plain Code) Code {
	closure := e.Args[0]
	if closure.Op != core.Closure || !env.readsOnly(closure.Args[1], closure.Var) {
		return plain
	}
	r, sources, sought := &reach{loop: env.loop(closure)}, env.operand(closure.Args[0]), env.operand(e.Args[1])
	return func() Value {
		if env.remembers() && env.model.Size() >= long && r.ready() {
			if holds, known := r.holds(sources.value(), sought.value()); known {
				return BoolValue(holds)
			}
		}
		return plain()
	}
}

func (r *reach) ready() bool {
	if r.epoch != r.env.epoch {
		n := r.env.model.End()
		r.epoch, r.usable, r.components = r.env.epoch, true, 0
		r.number, r.onCycle = append(r.number[:0], make([]int32, n)...), append(r.onCycle[:0], make([]bool, n)...)
	}
	return r.usable
}

func (r *reach) holds(sources, sought Value) (holds, known bool) {
	if !sources.IsCollection() || sought.kind != Object || !r.env.spend(int(sources.length)) {
		return false, false
	}
	for _, source := range sources.Items() {
		if source.kind != Object || !r.visit(source.Object()) {
			return false, false
		}
	}
	o := sought.Object()
	known = true
	for _, source := range sources.Items() {
		switch from := r.number[source.Object()]; {
		case r.number[o] == from && (r.onCycle[o] || r.e.Variant != core.WithoutSource):
			return true, true
		case r.number[o] != 0 && r.number[o] > from:
			known = false
		}
	}
	return false, known
}

// visit completes the components of all that an object leads to, and reports whether it could.
func (r *reach) visit(start model.Object) bool {
	if !r.usable {
		return false
	}
	defer func(outer Value) { *r.cell = outer }(*r.cell)
	r.usable, r.agenda, r.open, r.starts = false, append(r.agenda[:0], start), r.open[:0], r.starts[:0]
	for len(r.agenda) > 0 {
		o := r.agenda[len(r.agenda)-1]
		r.agenda = r.agenda[:len(r.agenda)-1]
		switch {
		case o < 0:
			r.leave(-o)
		case r.number[o] > 0:
			after, _ := slices.BinarySearch(r.starts, r.number[o]+1)
			r.starts, r.onCycle[o] = r.starts[:after], true
		case r.number[o] == 0 && !r.enter(o):
			return false
		}
	}
	r.usable = true
	return true
}

func (r *reach) enter(o model.Object) bool {
	r.open = append(r.open, o)
	r.number[o] = int32(len(r.open))
	r.starts, r.agenda = append(r.starts, r.number[o]), append(r.agenda, -o)
	height := len(r.env.stack)
	ok := r.successors(ObjectValue(o)) && r.env.err == nil
	for _, next := range r.env.pop(height) {
		if ok = ok && next.kind == Object; ok {
			r.agenda = append(r.agenda, next.Object())
		}
	}
	return ok
}

func (r *reach) leave(o model.Object) {
	start := r.number[o]
	if r.starts[len(r.starts)-1] != start {
		return
	}
	r.components++
	for _, member := range r.open[start-1:] {
		r.number[member], r.onCycle[member] = -r.components, r.onCycle[o]
	}
	r.open, r.starts = r.open[:start-1], r.starts[:len(r.starts)-1]
}
