package cases

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

func (c *chooser) operation(op *contract.Operation) {
	if len(c.Receivers(op)) == 0 {
		if len(op.Class.Concrete) == 0 {
			c.miss(op, "a call of "+op.String(), witness.Answer{Why: op.Class.Name + " has no concrete class"})
		}
		return
	}
	success := c.success(op, nil)
	if success.Witness != nil {
		c.add(success.Witness, nil, "succeeds", fmt.Sprintf("%v succeeds where its preconditions hold.", op))
	} else {
		c.miss(op, "a call of "+op.String()+" that succeeds", success)
	}
	for _, g := range slices.Concat(op.Required, op.Pre) {
		c.entry(op, g, success.Witness)
	}
	for i, g := range op.Post {
		c.postcondition(op, g, op.Post[:i])
	}
}

// success prefers a call that does something. Without a body, it prefers one that some body could serve.
func (c *chooser) success(op *contract.Operation, detail *core.Expr) witness.Answer {
	a := witness.Calling(c.Contracts, op, witness.Plausible)
	q := a.Succeeding()
	q.Detail = detail
	if op.HasBody() {
		answer := c.Find(q)
		if answer.Witness != nil && op.Kind == contract.Command && len(op.Updates) > 0 {
			q.Goal, q.Brief = expr.And(q.Goal, a.Changes()), true
			q.Accept = func(o *contract.Outcome) bool { return o.Refusal() == nil && o.Changed }
			if !answer.Changed {
				return orElse(c.Find(q), answer)
			}
		}
		return answer
	}
	if q = witness.Stubbing(c.Contracts, op, witness.Guided).Succeeding(); len(op.Post) > 0 && !op.Creates {
		q.Detail, q.Brief = detail, true
		if answer := c.Find(q); answer.Witness != nil {
			answer.Call.Stub, answer.Outcome = nil, &contract.Outcome{}
			return answer
		}
	}
	q = a.Entering()
	q.Detail = detail
	return c.Find(q)
}

func orElse(preferred, other witness.Answer) witness.Answer {
	if preferred.Witness != nil {
		return preferred
	}
	return other
}

func (c *chooser) entry(op *contract.Operation, g *contract.Guard, success *witness.Witness) {
	nulls := witness.Plausible
	if g.Kind == contract.Multiplicity {
		nulls = witness.Any
	}
	a := witness.Calling(c.Contracts, op, nulls)
	q, about := a.FailingEntry(g, true), fmt.Sprintf("Only the %v %v fails, so the call is refused and changes nothing.", g.Kind, g)
	answer := c.Find(q)
	if answer.Witness != nil && g.Body != nil && !answer.Shows(expr.Not(g.Body)) {
		plainly := q
		plainly.Detail = expr.Not(g.Body) // false says more than invalid
		answer = orElse(c.Glance(plainly), answer)
	}
	if answer.Witness == nil {
		c.miss(g, fmt.Sprintf("a call of %v that only %v refuses", op, g), answer)
		q, about = a.FailingEntry(g, false), fmt.Sprintf("The %v %v is the first to fail, so the call is refused and changes nothing.", g.Kind, g)
		if answer = c.Find(q); answer.Witness == nil {
			return
		}
	}
	c.add(answer.Witness, g, "refused by "+g.Short(), about)
	if g.Body == nil || success == nil {
		return
	}
	for _, l := range limitsOf(g.Body) {
		c.later = append(c.later, func() {
			for _, looser := range l.looser {
				if q.Detail = looser.body; !answer.Shows(q.Detail) {
					c.pastLimit(g, l.words(looser), op.String(), c.Find(q))
				}
			}
			for _, stricter := range l.stricter {
				if within := expr.Not(expr.IsTrue(stricter.body)); !success.Shows(within) {
					c.withinLimit(g, l.words(stricter), op.String(), c.success(op, within))
				}
			}
		})
	}
}

// postcondition seeks a call on which the body fails it, or else a faulty body that does.
func (c *chooser) postcondition(op *contract.Operation, g *contract.Guard, earlier []*contract.Guard) {
	what := fmt.Sprintf("a call of %v that %v refuses", op, g)
	if op.HasBody() && !g.Stated {
		answer := c.Find(witness.Calling(c.Contracts, op, witness.Plausible).FailingPost(g, earlier))
		if answer.Witness != nil {
			c.add(answer.Witness, g, "refused by "+g.Short(), fmt.Sprintf("The body fails the postcondition %v, so the call is undone.", g))
			return
		} else if !answer.Proved {
			c.miss(g, what+" with its own body", answer)
		}
	}
	answer := c.Glance(witness.Stubbing(c.Contracts, op, witness.Idle).FailingPost(g, earlier))
	if answer.Witness == nil {
		q := witness.Stubbing(c.Contracts, op, witness.Slight).FailingPost(g, earlier)
		if !op.Creates {
			answer = c.Find(q)
		} else if answer = c.Glance(q); answer.Witness == nil {
			answer.Why = "the operation creates objects, which a faulty body does not"
		}
	}
	if answer.Witness == nil {
		c.miss(g, what+" with a faulty body", answer)
		return
	}
	c.add(answer.Witness, g, "with a faulty body refused by "+g.Short(), fmt.Sprintf("A faulty body fails the postcondition %v, so the call is undone.", g))
}
