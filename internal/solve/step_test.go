package solve

import (
	"errors"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

// breaking asks for a call of the spec's one operation that keeps its contract and breaks the first
// invariant, changing only that feature of Account.
func breaking(t *testing.T, feature, ocl string) (Problem, *ground.Step) {
	spec := spectest.Spec(t, "Bank { *accounts:Account[1,*] }\nAccount { balance:Int[1,1] backers:Account[0,*] }", ocl)
	account := spectest.Class(spec, "Account")
	step := &ground.Step{Changes: []*meta.Feature{account.Feature(feature)}}
	for _, c := range spec.Clauses {
		if c.Kind != core.PreClause && c.Kind != core.PostClause {
			continue
		}
		if step.Variables == nil {
			step.Variables = []ground.Variable{{Var: c.Self}, {Var: c.Params[0], Data: account.Feature("balance").Data}}
		}
		// Each clause has variables of its own.
		body := c.Body
		for i, v := range []*core.Var{c.Self, c.Params[0]} {
			shared := &core.Expr{Op: core.Variable, Type: v.Type, Var: step.Variables[i].Var}
			body = &core.Expr{Op: core.Let, Type: body.Type, Var: v, Args: []*core.Expr{shared, body}}
		}
		step.Goals = append(step.Goals, ground.Goal{Name: c.Name, Condition: body, After: c.Kind == core.PostClause})
	}
	step.Goals = append(step.Goals, ground.Goal{Name: "broken", Invariant: spec.Invariants[0], After: true, Negated: true})
	return Problem{Spec: spec, Bounds: count.Bounds{Size: &count.Range{Min: 1, Max: 4}}, Attempts: 1}, step
}

const withdrawal = `context Account inv solvent: balance >= 0 and balance <= 50
def: withdraw(amount : Integer) : Boolean = true
context Account::withdraw(amount : Integer) : Boolean
pre positive: amount > 0
post debited: balance = balance@pre - amount
post others: Account.allInstances()->forAll(a | a = self or a.balance = a.balance@pre)
`

func TestFindsAStepThatBreaksAnInvariant(t *testing.T) {
	p, step := breaking(t, "balance", withdrawal)
	got, err := p.FindStep(t.Context(), step, 1)
	if err != nil {
		t.Fatal(err)
	}
	self, amount := got.Arguments[0].Object(), got.Arguments[1].Int()
	before, _ := got.Before.Value(self, step.Changes[0])
	after, _ := got.After.Value(self, step.Changes[0])
	if got.Before.Size() != 2 || before.Int() < 0 || after.Int() >= 0 || after.Int() != before.Int()-amount {
		t.Errorf("%d objects; withdrawing %d from %d leaves %d", got.Before.Size(), amount, before.Int(), after.Int())
	}
}

func TestProvesThatNoStepBreaksAnInvariant(t *testing.T) {
	p, step := breaking(t, "balance", withdrawal+"pre covered: amount <= balance\npre round: amount.mod(5) = 0")
	_, err := p.FindStep(t.Context(), step, 1)
	const want = "invariant Account::solvent; --size 1..4; positive; debited; others; covered; broken"
	if none, ok := errors.AsType[*NoModel](err); !ok {
		t.Errorf("error %v, want a proof", err)
	} else if got := spell(none.Conflict); got != want {
		t.Errorf("conflict %s, want %s", got, want)
	}
}

func TestFindsAStepThatChangesLinks(t *testing.T) {
	p, step := breaking(t, "backers", `context Account inv acyclic: backers->closure(backers)->excludes(self)
def: back(other : Account) : Boolean = true
context Account::back(other : Account) : Boolean
pre apart: other <> self
post added: backers->asSet() = backers@pre->asSet()->including(other)
post others: Account.allInstances()->forAll(a | a = self or a.backers->asSet() = a.backers@pre->asSet())`)
	got, err := p.FindStep(t.Context(), step, 1)
	if err != nil {
		t.Fatal(err)
	}
	self, other, backers := got.Arguments[0].Object(), got.Arguments[1].Object(), step.Changes[0]
	if !got.Before.Linked(other, backers, self) || got.Before.Linked(self, backers, other) || !got.After.Linked(self, backers, other) {
		t.Error("the step does not close a cycle of two")
	}
}
