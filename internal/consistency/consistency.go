// Package consistency decides whether a class diagram and an object diagram share an object model,
// under any configuration of their semantics.
//
// A trial is one pair under one configuration. Its steps, each of which may end it:
//
//  1. narrow gives each object a domain, the classes that its attributes and links leave it.
//  2. A census is an integer program over the numbers of objects and links. It refutes the pair at
//     any size, or says how many objects to give each class and how many to add.
//  3. A world has those objects, and flows fill in its links. Where a flow fails whatever the classes
//     are, that is a proof. Where the classes of linked objects depend on each other, a dive settles
//     them bit by bit.
//  4. A formula gives the rest to SAT: first the classes alone, then the links too.
//  5. OCL, if there is any, is checked on the witness, and package solve mends what fails.
//  6. reconsider checks repeated links, qualifiers and derived values, and takes back a verdict that rests on a guess.
//
// No step is trusted with "consistent": verify holds every witness to the definitions.
package consistency

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A Verdict is the answer for one configuration.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Consistent
	Inconsistent
)

func (v Verdict) String() string { return [...]string{"undecided", "consistent", "inconsistent"}[v] }

// A Result is a verdict with its reason.
type Result struct {
	Verdict Verdict
	// Witness is an object model of both diagrams. The shown objects come first, and what was added has no position.
	Witness *umlp.ObjectDiagram
	// Needs are the keys on which the witness relies.
	Needs semantics.Keys
	// Clashes each point into the object diagram, and with their notes into the class diagram.
	Clashes     diag.List
	MoreClashes int
	// Limit says what kept the search from a verdict.
	Limit string
}

// A Pair is a class diagram with an object diagram. It remembers its verdicts, and serves one goroutine.
type Pair struct {
	// Timeout limits each check by the clock, in place of the budgets of work.
	Timeout time.Duration
	// Warnings are those of reading the object diagram.
	Warnings diag.List
	// Limit is that of the first check that was left undecided.
	Limit string

	*schema
	*constraints
	diagram  *umlp.ObjectDiagram
	objects  []object
	index    map[string]int32
	relevant semantics.Keys
	known    map[semantics.Keys]Verdict // by the relevant keys
}

// New returns the pair of a class diagram, with its OCL, and an object diagram.
func New(spec *core.Spec, d *umlp.ObjectDiagram) (*Pair, error) {
	p := &Pair{Warnings: d.Warnings, constraints: newConstraints(spec), diagram: d, index: indexOf(d.Objects), known: map[semantics.Keys]Verdict{}}
	file, _, _ := spec.Meta.Packages[0].Pos.Location()
	p.schema = newSchema(spec.Meta, !load.IsCD(file) || len(p.invariants) > 0)
	var err error
	if p.objects, err = p.read(d, p.index); err != nil {
		return nil, err
	}
	p.relevant = p.relevantKeys()
	return p, nil
}

type trial struct {
	*Pair
	ctx     context.Context //nolint:containedctx // a trial is one call
	keys    semantics.Keys
	explain bool
	budget  *logic.Budget

	domains    [][]*kind // by object; none for a foreign one
	excused    []bool    // its fault is told, so its neighbours are not blamed for it
	queued     []bool
	patterns   map[*kind]*pattern
	scratch    []arc
	digressing bool

	faults  int
	clashes diag.List
	world   *world // of the witness
	witness *umlp.ObjectDiagram
	needs   semantics.Keys
	limit   string
}

// What SAT may spend on the question that was asked, and on each that is asked beside it.
const earnestWork, sideWork = 40_000_000, 2_000_000

// Check returns the verdict under a legal configuration. The error is the cause of the context's end.
func (p *Pair) Check(ctx context.Context, keys semantics.Keys) (*Result, error) {
	r := p.try(ctx, keys, true)
	return r, context.Cause(ctx)
}

func (p *Pair) try(ctx context.Context, keys semantics.Keys, explain bool) *Result {
	t := &trial{Pair: p, ctx: ctx, keys: keys, explain: explain, budget: &logic.Budget{Work: sideWork}}
	if explain {
		t.budget.Work = earnestWork
	}
	if p.Timeout > 0 {
		var cancel func()
		t.ctx, cancel = context.WithTimeout(ctx, p.Timeout)
		defer cancel()
		t.budget.Work = 1 << 60
	}
	t.budget.Stopped = t.stopped
	r := &Result{Verdict: t.reconsider(t.decide())}
	switch r.Verdict {
	case Consistent:
		r.Witness, r.Needs = t.witness, t.needs
	case Inconsistent:
		t.clashes.Sort()
		r.Clashes, r.MoreClashes = t.clashes, t.faults-len(t.clashes)
	case Undecided:
		if r.Limit = cmp.Or(t.limit, "no witness was found, and none is ruled out"); t.stopped() {
			r.Limit = fmt.Sprintf("no witness was found in %v", p.Timeout)
		}
	}
	p.Limit = cmp.Or(p.Limit, r.Limit)
	p.learn(keys, r)
	return r
}

func (t *trial) stopped() bool { return t.ctx.Err() != nil }

func (t *trial) decide() Verdict {
	if len(t.objects) == 0 && !t.keys.Has(semantics.Empty) && !t.keys.Has(semantics.Objects) {
		t.clash(func() *diag.Diagnostic {
			return diag.New(t.diagram.Name.Pos, "consistent/empty", "the diagram has no object, and an object model needs one")
		})
		return Inconsistent
	} else if !t.narrow() {
		return Inconsistent
	}
	verdict := t.decideStructure()
	if verdict == Consistent && t.binding || verdict == Undecided && t.trees {
		return t.decideConstraints(verdict)
	}
	return verdict
}

// mostFresh is the number of objects that SAT may add, where counting and flows found no witness.
const mostFresh = 8

func (t *trial) decideStructure() Verdict {
	// The program of a small class diagram is quick, and adds the fewest objects.
	const fewVariables = 200
	c := t.newCensus(t.domains)
	switch large := c.variables() > fewVariables; {
	case large && t.attempt(c.estimate):
		return Consistent
	case c.refutes():
		return Inconsistent
	case t.attempt(c.plan), !large && t.attempt(c.estimate):
		return Consistent
	case t.refuteByFlows(c):
		return Inconsistent
	case t.dive(c):
		return Consistent
	}
	closed := !t.keys.Has(semantics.Links)
	switch w, verdict := t.ask(question{census: c, exact: closed, proves: true}); {
	case verdict == logic.Unsatisfiable:
		return Inconsistent
	case w != nil && (closed && t.accept(w, nil) || t.attempt(t.newCensus(t.pinEntangled(w)).plan)):
		return Consistent
	case closed:
		return Undecided
	}
	return t.askForLinks(c)
}

// askForLinks gives SAT every link that could be needed, with more and more objects if counting allows those.
func (t *trial) askForLinks(c *census) Verdict {
	sizes := []int{0}
	if c.canAdd(t.mm.Object, 1) {
		sizes = []int{0, 2, mostFresh}
	}
	for _, fresh := range sizes {
		q := question{census: c, exact: true, fresh: fresh, proves: !c.canAdd(t.mm.Object, fresh+1)}
		switch w, verdict := t.ask(q); {
		case verdict == logic.Unsatisfiable && q.proves:
			return Inconsistent
		case w != nil && t.accept(w, nil):
			return Consistent
		case verdict != logic.Unsatisfiable:
			return Undecided
		}
		t.limit = fmt.Sprintf("there is no witness with at most %s, but a larger one is not ruled out", diag.Count(fresh, "more object"))
	}
	return Undecided
}
