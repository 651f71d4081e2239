package atl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// What a core.Host node does with its Args, as its Value.
type (
	navigation string   // reads that feature, attribute helper or part of a tuple
	operation  string   // calls that helper, rule or operation of the library
	coercion   uint8    // checks or converts a value for a core node
	tupleOrder []int    // makes a tuple whose i-th part is that argument
	literal    struct{} // makes a collection or a map, of the kind of the node's Type
	sorting    struct{} // sorts a sequence by a sequence of keys
	failure    struct { // crashes
		kind, message string
	}
)

const (
	isTrue     coercion = iota // all else counts as false
	toBoolean                  // all else crashes
	toSequence                 // of a collection
)

// A place is where an expression stands. Some things are not allowed in some places.
type place uint8

const (
	inBody place = iota
	inAttribute
	inFilter
	inBinding
)

// A lowerer lowers the expressions of one rule or helper.
type lowerer struct {
	*setting
	place   place
	hasSelf bool
	scope   []*core.Var // those with no type do not exist yet
	deepest int         // of scope
	free    []use       // of variables outside the scope, since takeUses
	calls   []string    // the names of all operations called, and of all that is navigated
	faults  diag.List

	level, height int // of the present expression in its member, and of the deepest
}

// A use is a mention of a variable.
type use struct {
	v   *core.Var
	pos diag.Pos
}

func (l *lowerer) takeUses() []use {
	uses := l.free
	l.free = nil
	return uses
}

func node(op core.Op, t *core.Type, pos diag.Pos, args ...*core.Expr) *core.Expr {
	return &core.Expr{Op: op, Type: t, Pos: pos, Args: args}
}

func host(what any, pos diag.Pos, args ...*core.Expr) *core.Expr {
	return &core.Expr{Op: core.Library, Name: core.Host, Value: what, Type: core.Any, Pos: pos, Args: args}
}

func constant(v any, pos diag.Pos) *core.Expr {
	if x, isReal := v.(float64); isReal {
		v = eval.DoubleValue(x)
	}
	return &core.Expr{Op: core.Const, Type: core.Any, Pos: pos, Value: v}
}

func reference(v *core.Var, pos diag.Pos) *core.Expr {
	return &core.Expr{Op: core.Variable, Type: core.Any, Pos: pos, Var: v}
}

// declare returns the variable of a declaration.
func (l *lowerer) declare(name syntax.Name) *core.Var {
	if name.Text == "self" || name.Text == "thisModule" {
		l.faults.Add(name.Pos, "atl/reserved-name", "%s cannot be the name of a variable", name.Text)
	}
	return l.variable(name.Text)
}

// within lowers something in the scope of further variables.
func within[T any](l *lowerer, variables []*core.Var, lower func() T) T {
	outer := len(l.scope)
	l.scope = append(l.scope, variables...)
	l.deepest = max(l.deepest, len(l.scope))
	inner := lower()
	l.scope = l.scope[:outer]
	return inner
}

// before lowers an expression that Eclipse counts into the scope of variables, though it runs before they exist.
func (l *lowerer) before(e *syntax.Expr, variables ...*core.Var) *core.Expr {
	outer := len(l.scope)
	for _, v := range variables {
		l.scope = append(l.scope, &core.Var{Name: v.Name})
	}
	lowered := l.expression(e)
	l.scope = l.scope[:outer]
	return lowered
}

func (l *lowerer) expression(e *syntax.Expr) *core.Expr {
	levels := 1 + 2*len(e.Decls)
	l.level += levels
	l.height = max(l.height, l.level)
	lowered := l.byForm(e)
	l.level -= levels
	return lowered
}

func (l *lowerer) byForm(e *syntax.Expr) *core.Expr {
	switch e.Form {
	case syntax.Literal:
		return constant(e.Value, e.Pos)
	case syntax.EnumLiteral:
		return constant(eval.SymbolValue(enumTag, strings.TrimPrefix(e.Name.Text, "#")), e.Pos)
	case syntax.Variable:
		return l.mention(e.Name)
	case syntax.TypeLiteral:
		return l.typeValue(e.Type)
	case syntax.Navigation:
		l.calls = append(l.calls, e.Name.Text)
		return host(navigation(e.Name.Text), e.Name.Pos, l.expression(e.Source))
	case syntax.Call, syntax.Unary, syntax.Binary:
		return l.call(e)
	case syntax.Iteration:
		earlier := len(l.calls)
		loop := l.iteration(e)
		return host(invariant{slices.Clip(l.calls[earlier:])}, e.Pos, loop)
	case syntax.If:
		args := l.expressions(nil, e.Args)
		args[0] = host(isTrue, e.Args[0].Pos, args[0])
		return node(core.If, core.Any, e.Pos, args...)
	case syntax.Let:
		v := l.declare(e.Decls[0].Name)
		first := l.before(e.Decls[0].Init, v)
		return bind(core.Let, v, first, within(l, []*core.Var{v}, func() *core.Expr { return l.expression(e.Args[0]) }))
	case syntax.CollectionLiteral, syntax.MapLiteral:
		return l.collection(e)
	case syntax.TupleLiteral:
		return l.tuple(e)
	default:
		l.faults.Add(e.Pos, KindUnsupported, "super is not supported, nor does EMFVM run it")
		return constant(nil, e.Pos)
	}
}

func (l *lowerer) expressions(first *syntax.Expr, rest []*syntax.Expr) []*core.Expr {
	all := make([]*core.Expr, 0, 1+len(rest))
	if first != nil {
		all = append(all, l.expression(first))
	}
	for _, e := range rest {
		all = append(all, l.expression(e))
	}
	return all
}

func (l *lowerer) mention(name syntax.Name) *core.Expr {
	if name.Text == "self" && (l.place == inFilter || l.place == inBinding) {
		l.faults.Add(name.Pos, "atl/self-in-rule", "self cannot be used in the filter or the bindings of a rule")
	}
	if name.Text == "thisModule" || name.Text == "self" && !l.hasSelf {
		return constant(thisModule(), name.Pos)
	}
	for _, v := range slices.Backward(l.scope) {
		if v.Name == name.Text && v.Type == nil {
			return host(failure{kindUnborn, fmt.Sprintf(unbornMessage, v.Name)}, name.Pos)
		} else if v.Name == name.Text {
			return reference(v, name.Pos)
		}
	}
	v := l.variable(name.Text)
	l.free = append(l.free, use{v, name.Pos})
	return reference(v, name.Pos)
}

// typeValue leaves an unknown class to crash where it is reached, since nothing is checked before.
func (l *lowerer) typeValue(t *syntax.Type) *core.Expr {
	if t.Metamodel.Text == "" {
		return constant(nativeType(t.Name.Text), t.Pos)
	}
	if c := l.classOf(t); c != nil {
		return constant(c.value(), t.Pos)
	}
	return host(t, t.Pos)
}

func (s *setting) classOf(t *syntax.Type) *class {
	return s.metamodels[t.Metamodel.Text].class(t.Name.Text)
}

func (l *lowerer) call(e *syntax.Expr) *core.Expr {
	name, args := e.Name.Text, l.expressions(e.Source, e.Args)
	l.calls = append(l.calls, name)
	if name == "-" && e.Form == syntax.Unary {
		switch e.Args[0].Value.(type) {
		case int64, float64:
			args = []*core.Expr{constant(int64(0), e.Pos), args[0]}
		default:
			return host(failure{kindArguments, "ATL can negate only a literal; write 0 - x"}, e.Name.Pos, args...)
		}
	}
	if name == "resolveTemp" && (l.place == inFilter || l.place == inAttribute) && e.Source.Form == syntax.Variable && e.Source.Name.Text == "thisModule" {
		l.faults.Add(e.Name.Pos, "atl/early-resolve", "resolveTemp cannot be used in a filter or an attribute")
	}
	return host(operation(name), e.Name.Pos, args...)
}

func (l *lowerer) collection(e *syntax.Expr) *core.Expr {
	made := host(literal{}, e.Pos, l.expressions(nil, e.Args)...)
	for _, kind := range [...]core.TypeKind{core.SetType, core.OrderedSetType, core.BagType, core.SequenceType, core.MapType} {
		if kind.String() == e.Name.Text {
			made.Type = &core.Type{Kind: kind, Key: core.Any, Elem: core.Any}
		}
	}
	if kind := made.Type.Kind; kind == core.SequenceType || kind == core.OrderedSetType {
		return node(core.Collection, made.Type, e.Pos, made.Args...)
	}
	return made
}

func (l *lowerer) tuple(e *syntax.Expr) *core.Expr {
	names, args := make([]*core.Var, len(e.Decls)), make([]*core.Expr, len(e.Decls))
	for i, d := range e.Decls {
		names[i], args[i] = l.declare(d.Name), l.expression(d.Init)
	}
	t, order := tupleType(names)
	made := host(order, e.Pos, args...)
	made.Type = t
	return made
}

// tupleType sorts the names of parts, of which the last with a name counts.
func tupleType(names []*core.Var) (*core.Type, tupleOrder) {
	var order tupleOrder
	for i, name := range names {
		if !slices.Contains(names[i+1:], name) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a].Name, names[b].Name) })
	t := &core.Type{Kind: core.TupleType}
	for _, i := range order {
		t.Parts = append(t.Parts, *names[i])
	}
	return t, order
}
