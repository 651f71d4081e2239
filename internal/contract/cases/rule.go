package cases

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
)

// A threat is an action that changes what an invariant or a multiplicity reads.
type threat struct {
	*witness.Action
	words   string
	feature *meta.Feature // nil for a call
}

func (c *chooser) editing(f *meta.Feature, verb contract.Verb, unsets bool) threat {
	words := fmt.Sprintf("the %s of %v", [...]string{"setter", "adder", "remover"}[verb], f)
	if unsets {
		words += " with null"
	}
	return threat{witness.Editing(c.Contracts, f, verb, unsets), words, f}
}

// threats lists the edits, those of the guard's own class first, and then the calls.
func (c *chooser) threats(g *contract.Guard) (all []threat) {
	features := slices.Clone(c.Reads(g).Features)
	slices.Reverse(features) // into the order of the text
	for _, f := range features {
		if f.Hidden {
			f = f.Inverse
		}
		lower, upper := contract.Bounds(f)
		isRule := g.Kind == contract.Invariant
		switch {
		case !contract.Assignable(f) || !isOwn(f.Owner):
		case f.Many():
			if isRule || upper < meta.Unbounded {
				all = append(all, c.editing(f, contract.Add, false))
			}
			if isRule || lower > 0 {
				all = append(all, c.editing(f, contract.Remove, false))
			}
		default:
			if isRule {
				all = append(all, c.editing(f, contract.Set, false))
			}
			if !f.HasDefault && (!isRule || lower == 0) {
				all = append(all, c.editing(f, contract.Set, true))
			}
		}
	}
	for _, op := range c.Operations {
		if len(op.Updates) > 0 && isOwn(op.Class) && len(c.Receivers(op)) > 0 {
			if a := witness.Calling(c.Contracts, op, witness.Plausible); a.Threatens(g) {
				all = append(all, threat{Action: a, words: op.String()})
			}
		}
	}
	return all
}

// rule tries the threats until one gives a case, and leaves the others for later.
func (c *chooser) rule(g *contract.Guard) {
	what := fmt.Sprintf("a change that breaks the %v %v", g.Kind, g)
	if rule := witness.Rule(g); rule.Body.Unknowable() != "" {
		c.miss(g, what, witness.Answer{Why: rule.Body.Unknowable()})
		return
	} else if len(rule.Context.Concrete) == 0 {
		c.miss(g, what, witness.Answer{Why: rule.Context.Name + " has no concrete class"})
		return
	}
	found, missing, answer := false, len(c.suite.Missing), witness.Answer{Why: "no setter can leave it without a value"}
	var spoilt *witness.Witness
	if g.Invariant != nil {
		spoilt = c.Spoilt(g) // while there is work for it
	}
	for _, t := range c.threats(g) {
		if found {
			c.later = append(c.later, func() { c.threat(g, t) })
		} else {
			answer = c.threat(g, t)
			found = answer.Witness != nil
		}
	}
	switch {
	case found:
		return
	case spoilt != nil:
		answer = witness.Answer{Witness: spoilt}
	case g.Invariant != nil:
		answer = c.Offender(g)
	}
	if answer.Witness != nil {
		c.addCreation(g, answer.Witness, true)
		return
	}
	c.suite.Missing = c.suite.Missing[:missing] // one line says it all
	if c.addBareCreation(g); c.covered[g.Name] {
		what = fmt.Sprintf("a change to a valid object that breaks the %v %v", g.Kind, g)
	}
	c.miss(g, what, answer)
}

// addBareCreation is the last resort, since it needs no valid state: an object with no values breaks most guards.
func (c *chooser) addBareCreation(g *contract.Guard) {
	bare := model.New(c.Spec.Meta)
	bare.Create(witness.Rule(g).Context.Concrete[0])
	if outcome := c.simulator.Check(bare); outcome != nil && slices.Contains(outcome.Refusal(), g) {
		c.addCreation(g, &witness.Witness{Outcome: outcome}, true)
	}
}

func (c *chooser) threat(g *contract.Guard, t threat) witness.Answer {
	answer, q := witness.OutOfWork(), witness.Question{}
	if !c.Spent() {
		q = t.Breaking(g, false)
		q.Brief = t.feature != nil && c.covered[g.Name]
		answer = c.Find(q)
	}
	if answer.Witness == nil {
		if !answer.Proved {
			c.miss(g, fmt.Sprintf("a use of %s that breaks %v", t.words, g), answer)
		}
		return answer
	}
	if len(answer.Refusal()) > 1 {
		answer = orElse(c.Glance(t.Breaking(g, true)), answer)
	}
	if t.feature != nil && t.feature.ReadOnly {
		c.addCreation(g, answer.Witness, true)
		return answer
	}
	c.add(answer.Witness, g, "refused by "+g.Short(), fmt.Sprintf("The change would break the %v %v, so it is undone.", g.Kind, g))
	if f := t.feature; f != nil && f.Lower > 0 && f.DefaultLiteral == nil { // a constructor takes it
		c.addCreation(g, answer.Witness, false)
	}
	c.limits(g, t, answer.Witness, q)
	return answer
}

func (c *chooser) limits(g *contract.Guard, t threat, inHand *witness.Witness, refusing witness.Question) {
	rule := witness.Rule(g)
	ruleOf := func(body *core.Expr) *core.Invariant {
		return &core.Invariant{Context: rule.Context, Self: rule.Self, Body: body}
	}
	if g.Feature != nil && !g.Feature.Many() || inHand.Edit != nil && len(inHand.Edit.Value) == 0 {
		return
	}
	for _, l := range limitsOf(rule.Body) {
		if t.feature != nil && !contract.ReadsOf(l.comparison).Notice(t.feature) || g.Feature != nil && !inHand.Shows(t.Breaks(ruleOf(l.comparison))) {
			continue
		}
		c.later = append(c.later, func() {
			if c.Spent() {
				c.miss(g, "the boundary values of "+t.words, witness.OutOfWork())
				return
			}
			for _, looser := range l.looser {
				if refusing.Detail = expr.Not(t.Breaks(ruleOf(looser.body))); !inHand.Shows(refusing.Detail) {
					c.pastLimit(g, l.words(looser), t.words, c.Find(refusing))
				}
			}
			for _, stricter := range l.stricter {
				q := t.Succeeding()
				if q.Detail, q.Brief = t.Breaks(ruleOf(stricter.body)), true; l.comparison.Op != core.Equal {
					q.Detail = expr.And(witness.Always(ruleOf(stricter.body)), q.Detail) // the change is what reaches the limit
				}
				c.withinLimit(g, l.words(stricter), t.words, c.Find(q))
			}
		})
	}
}

// addCreation makes a case in which the object that an edit has spoilt is created that way. Unless the rest
// is valid without it, that takes creating all of them, which is worth it only if there is no other case.
func (c *chooser) addCreation(g *contract.Guard, w *witness.Witness, needed bool) {
	spoilt := w.Exit[slices.IndexFunc(w.Exit, func(b contract.Breach) bool { return b.Guard == g })].Object
	others := slices.DeleteFunc(slices.Collect(w.After.Objects()), func(o model.Object) bool { return o == spoilt })
	before, after := witness.Renumbered(w.After, others), witness.Renumbered(w.After, append(others, spoilt))
	if rest := c.simulator.Check(before); rest == nil || len(rest.Exit) > 0 {
		if before = model.New(after.Meta); !needed {
			return
		}
	}
	outcome := c.simulator.Check(after)
	if outcome == nil || !slices.Contains(outcome.Refusal(), g) || !needed && (spoilt != w.Object || c.covered["new "+g.Name]) {
		return
	}
	c.covered[g.Name], c.covered["new "+g.Name] = true, true
	c.suite.Cases = append(c.suite.Cases, &Case{
		Class: witness.Rule(g).Context, Name: "creation refused by " + g.Short(), About: fmt.Sprintf("No object can be made that breaks the %v %v.", g.Kind, g),
		Before: before, After: after, Create: after.End() - 1, Refused: g, Broken: outcome.Refusal(),
	})
}
