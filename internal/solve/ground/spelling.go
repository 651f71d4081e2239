package ground

import (
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// onText encodes the lengths of computed texts. Their characters are left to the solver, which can
// only add models: a refutation stands, and a model is a guess.
func (e *encoder) onText(x *core.Expr, args []*value) *value {
	text, last, s := args[0], args[len(args)-1], e.needing(len(args), args...)
	switch {
	case !e.measured || text.kind != textKind:
	case x.Name == "concat" && last.kind == textKind:
		return e.unless(s, e.textOfLength(x, e.Add(text.length, last.length)))
	case (x.Name == "substring" || x.Name == "at") && args[1].kind == numberKind && last.kind == numberKind:
		from, to := e.wordOf(args[1]), e.wordOf(last)
		outside := e.Or(e.Less(from, logic.Constant(1)), e.Less(to, from), e.Less(text.length, to))
		part := e.textOfLength(x, e.Add(e.Subtract(to, from), logic.Constant(1)))
		return e.unless(s, e.unless(status{invalid: outside}, part))
	}
	return e.gap(x.Name)
}

func (e *encoder) textOfLength(x *core.Expr, length logic.Word) *value {
	e.note(always, "the characters of "+x.Name)
	e.guesses = append(e.guesses, always)
	// A formula has far fewer texts than this, so all can differ.
	return &value{kind: textKind, word: e.Integer(0, math.MaxInt32), length: length}
}
