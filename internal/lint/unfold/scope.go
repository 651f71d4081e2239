package unfold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A scope binds a variable to an object, or else to an expression in another scope.
type scope struct {
	outer    *scope
	variable *core.Var
	object   *object
	expr     *core.Expr
	key      string
}

func bind(outer *scope, v *core.Var, o *object) *scope {
	return &scope{outer: outer, variable: v, object: o, key: o.key}
}

func (s *scope) find(v *core.Var) *scope {
	for s != nil && s.variable != v {
		s = s.outer
	}
	return s
}

// keyOf is the same for two expressions only if they have the same value.
func (u *unfolder) keyOf(e *core.Expr, s *scope) string {
	var key strings.Builder
	var write func(e *core.Expr, bound []*core.Var)
	write = func(e *core.Expr, bound []*core.Var) {
		if at := slices.Index(bound, e.Var); e.Op == core.Variable && at >= 0 {
			fmt.Fprintf(&key, "v%d ", at)
			return
		} else if e.Op == core.Variable {
			fmt.Fprintf(&key, "<%s>", s.find(e.Var).key)
			return
		}
		variant := e.Variant
		if variant == core.Implication {
			variant = core.Plain
		}
		fmt.Fprintf(&key, "(%d %d %d %s %p %p %p %#v ", e.Op, variant, e.Type.Kind, e.Name, e.Feature, e.Class, e.Func, e.Value)
		if e.Type.Kind == core.TupleType {
			key.WriteString(e.Type.String())
		}
		for i, arg := range e.Args {
			inner := slices.Clip(bound)
			for _, v := range [...]*core.Var{e.Var, e.Accumulator} {
				if v != nil && e.Binds(v, i) {
					inner = append(inner, v)
				}
			}
			write(arg, inner)
		}
		key.WriteByte(')')
	}
	write(e, nil)
	// Keys are built from keys, so each stands for its text by a number.
	if u.keys[key.String()] == "" {
		u.keys[key.String()] = fmt.Sprint("e", len(u.keys))
	}
	return u.keys[key.String()]
}

// resolve looks through lets and their variables.
func (u *unfolder) resolve(e *core.Expr, s *scope) (*core.Expr, *scope) {
	for {
		switch {
		case e.Op == core.Let && e.Variant != core.Strict:
			e, s = e.Args[1], &scope{outer: s, variable: e.Var, expr: e.Args[0], key: u.keyOf(e.Args[0], s)}
		case e.Op == core.Variable && s.find(e.Var).expr != nil:
			e, s = s.find(e.Var).expr, s.find(e.Var).outer
		default:
			return e, s
		}
	}
}
