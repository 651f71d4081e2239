package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// inPostcondition compiles @pre and oclIsNew.
func (env *Env) inPostcondition(e *core.Expr) Code {
	why := diag.New(e.Pos, "ocl/not-defined", "%s needs the state before an operation", e.Name)
	code := env.isNew
	if e.Name == core.AtPre {
		code = env.earlier
	}
	run := code(e.Args[0])
	return func() Value {
		if env.Before == nil {
			return env.undecided(why)
		}
		return run()
	}
}

func (env *Env) wasAbsent(v Value) bool { return v.kind == Object && !env.Before.Exists(v.Object()) }

func (env *Env) isNew(e *core.Expr) Code {
	source := env.Compile(e)
	return func() Value {
		if v := source(); !v.IsUndefined() {
			return BoolValue(env.wasAbsent(v))
		}
		return InvalidValue()
	}
}

// earlier evaluates the operands of a step now, and the step itself in the state before.
func (env *Env) earlier(e *core.Expr) Code {
	step, operands := *e, e.Args
	if e.Var != nil {
		operands = operands[:1]
	}
	step.Args = slices.Clone(e.Args)
	var codes []Code
	var cells []*Value
	for i, operand := range operands {
		v := &core.Var{Type: operand.Type}
		step.Args[i] = &core.Expr{Op: core.Variable, Type: v.Type, Var: v}
		codes, cells = append(codes, env.Compile(operand)), append(cells, env.Cell(v))
	}
	take := env.Compile(&step)
	return func() Value {
		for i, code := range codes {
			if *cells[i] = code(); env.wasAbsent(*cells[i]) {
				return InvalidValue()
			}
		}
		now := env.model
		env.model = env.Before
		result := take()
		env.model = now
		return result
	}
}
