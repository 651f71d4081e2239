package eval

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// library compiles the Library nodes that do not simply evaluate their arguments first.
func (env *Env) library(e *core.Expr) Code {
	switch e.Name {
	case core.Unknown:
		why := diag.New(e.Pos, "ocl/not-defined", "%s", e.Value)
		return func() Value { return env.undecided(why) }
	case core.AtPre, "oclIsNew":
		return env.inPostcondition(e)
	case core.Host:
		return env.Host(e)
	case core.Stored:
		return env.stored(e)
	case "oclIsInvalid":
		a := env.Compile(e.Args[0])
		return func() Value { return BoolValue(a().kind == Invalid) }
	case "count":
		return env.count(e)
	case "collectNested":
		return env.over(e, env.loop(e).collectNested)
	case "sortedBy":
		return env.over(e, env.loop(e).sortedBy)
	case "collectBy":
		return env.over(e, env.loop(e).collectBy(env.Compile(e.Args[2])))
	case "iterate":
		return env.over(e, env.loop(e).iterate(env.Compile(e.Args[2]), env.Cell(e.Accumulator)))
	}
	apply, takesNull := env.meaning(e)
	if len(e.Args) == 1 && e.Args[0].Type.IsCollection() && takesNull == 0 {
		return env.over(e, func(c Value) Value {
			height := len(env.stack)
			env.push(c)
			defer env.pop(height)
			return apply(env.stack[height:])
		})
	}
	args := env.operands(e.Args)
	return func() Value {
		height := env.pushAll(args)
		defer env.pop(height)
		for i, arg := range env.stack[height:] {
			if arg.kind == Invalid || arg.kind == Null && takesNull>>min(i, 2)&1 == 0 {
				return InvalidValue()
			}
		}
		return apply(env.stack[height:])
	}
}

// A meaning computes a result from a receiver and its arguments, none of which is invalid.
type meaning func(args []Value) Value

// nullable says which of them may be null, one bit each. The third stands for all later ones.
type nullable uint8

const (
	receiver nullable = 1 << iota
	firstArgument
	secondArgument
)

// meaning returns nil for a name that is not in the library.
func (env *Env) meaning(e *core.Expr) (meaning, nullable) {
	name, last := e.Name, len(e.Args)-1
	if last >= 0 && e.Args[0].Type.Kind == core.StringType {
		if apply := env.textual(e); apply != nil {
			return apply, 0
		}
	}
	switch name {
	case "Tuple":
		return func(args []Value) Value {
			height := len(env.stack)
			env.stack = append(append(env.stack, typeValue(e.Type)), args...)
			return env.copyOf(Tuple, env.pop(height))
		}, ^nullable(0)
	case "Map":
		return env.mapOf, ^nullable(0)
	case "part":
		return func(args []Value) Value { return args[0].Items()[1+args[1].Int()] }, 0
	case "..":
		return func(args []Value) Value { return env.integerRange(args[0], args[1]) }, 0
	case "toString":
		return func(args []Value) Value { return env.toString(args[0]) }, receiver
	case "compareTo":
		return func(args []Value) Value { return IntValue(int64(compare(args[0], args[1]))) }, 0
	case "max", "min":
		return env.extremum(name), 0
	case "/", "abs", "floor", "round", "div", "mod", "toInteger", "toUnlimitedNatural":
		return func(args []Value) Value { return env.numeric(name, args[0], args[last]) }, 0
	case "oclType", "oclIsKindOf", "oclIsTypeOf", "oclAsType":
		return func(args []Value) Value { return env.typeTest(e, args[0], args[last]) }, receiver
	case "conformsTo", "allInstances", "name", "abstract", "interface", "eSuperTypes", "eAllSuperTypes":
		return func(args []Value) Value { return env.aboutType(name, args[0].typ(), args[last].typ()) }, 0
	case "eContents", "eAllContents", "eCrossReferences", "eContainingFeature", "containerBy":
		return func(args []Value) Value { return env.reflection(e, args[0]) }, 0
	case "flatten", "intersection", "symmetricDifference", "product":
		return func(args []Value) Value { return env.collective(e, args[0], args[last]) }, 0
	case "indexOf":
		return env.indexOf(), firstArgument
	case "keys", "values", "includesMap", "excludesMap", "includingMap", "excludingMap":
		return func(args []Value) Value { return env.mapping(name, args[0], args[last]) }, 0
	case "at":
		if e.Args[0].Type.Kind == core.MapType {
			return env.lookUp(), firstArgument
		}
		fallthrough
	case "first", "last", "reverse", "appendAll", "prependAll", "subSequence", "subOrderedSet":
		return func(args []Value) Value { return env.ordered(name, args[0], args[1:]) }, 0
	case "append", "prepend", "insertAt":
		return func(args []Value) Value { return env.ordered(name, args[0], args[1:]) }, 1 << last
	}
	return env.textual(e), 0 // of null
}

func (env *Env) extremum(name string) meaning {
	sign := 1
	if name == "min" {
		sign = -1
	}
	return func(args []Value) Value {
		if args[0].IsCollection() {
			args = args[0].Items()
		}
		env.spend(len(args))
		return extreme(args, sign)
	}
}

func (env *Env) indexOf() meaning {
	search := new(finder)
	return func(args []Value) Value {
		if at := search.find(env, args[0], args[1]); at >= 0 {
			return IntValue(int64(at + 1))
		}
		return InvalidValue()
	}
}
