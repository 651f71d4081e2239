package unfold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A scope binds a variable to an object, to an expression in another scope, or if it is one of the
// question's, to a value or a set.
type scope struct {
	outer    *scope
	variable *core.Var
	object   *object
	expr     *core.Expr
	value    *core.Expr
	there    *core.Expr // the value is not null
	set      *set
	key      string
}

func bind(outer *scope, v *core.Var, o *object) *scope {
	return &scope{outer: outer, variable: v, object: o, key: o.key}
}

func (u *unfolder) find(s *scope, v *core.Var) *scope {
	for ; s != nil; s = s.outer {
		if s.variable == v {
			return s
		}
	}
	return u.variables[v]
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
			fmt.Fprintf(&key, "<%s>", u.find(s, e.Var).key)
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
			e, s = e.Args[1], u.let(e, s)
		case e.Op == core.Variable && u.find(s, e.Var).expr != nil:
			e, s = u.find(s, e.Var).expr, u.find(s, e.Var).outer
		default:
			return e, s
		}
	}
}

func (u *unfolder) let(e *core.Expr, s *scope) *scope {
	return &scope{outer: s, variable: e.Var, expr: e.Args[0], key: u.keyOf(e.Args[0], s)}
}

// survives is true where a strict let has the value of its body. It is nil if that cannot be told.
func (u *unfolder) survives(e *core.Expr, s *scope) *core.Expr {
	if e.Var.Type.IsCollection() {
		_, defined := u.set(e.Args[0], s)
		return defined
	}
	if o := u.object(e.Args[0], s); o != nil {
		return o.valid
	}
	return nil
}
