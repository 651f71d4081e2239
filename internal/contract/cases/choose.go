package cases

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/witness"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// allowance is the work of SAT for one suite, and again that of simpler tries: a few seconds' worth.
const allowance = 8_000_000

// A chooser first seeks one case for each operation and guard, and with the work that is left the others.
type chooser struct {
	*contract.Contracts
	*witness.Finder
	suite     Suite
	simulator *contract.Simulator
	later     []func()
	covered   map[string]bool // by the name of a guard
}

// Choose returns the cases of a Spec. They depend on nothing else, unless the context ends.
func Choose(ctx context.Context, contracts *contract.Contracts) *Suite {
	c := &chooser{Contracts: contracts, Finder: witness.NewFinder(ctx, contracts, allowance), simulator: contracts.NewSimulator(), covered: map[string]bool{}}
	var jobs, queries []func()
	for _, op := range contracts.Operations {
		switch job := func() { c.operation(op) }; {
		case !isOwn(op.Class):
		case len(op.Pre)+len(op.Post)+len(op.Updates) > 0:
			jobs = append(jobs, job)
		default:
			queries = append(queries, job)
		}
	}
	for _, g := range slices.Concat(contracts.Multiplicities, contracts.Invariants) {
		if isOwn(witness.Rule(g).Context) {
			jobs = append(jobs, func() { c.rule(g) })
		}
	}
	jobs = append(jobs, queries...)
	for ; len(jobs) > 0; jobs, c.later = c.later, nil {
		c.Share(jobs)
	}
	c.name()
	c.abridge()
	return &c.suite
}

func isOwn(class *meta.Class) bool { return class.Package.Origin != meta.Builtin }

// name orders the cases by class, and numbers those that share a name.
func (c *chooser) name() {
	slices.SortStableFunc(c.suite.Cases, func(a, b *Case) int {
		return cmp.Or(a.Class.ID-b.Class.ID, strings.Compare(a.topic(), b.topic()))
	})
	type key struct {
		class *meta.Class
		name  string
	}
	seen := map[key]int{}
	for _, test := range c.suite.Cases {
		k := key{test.Class, strings.ToLower(test.Name)}
		if seen[k]++; seen[k] > 1 {
			test.Name += " " + strconv.Itoa(seen[k])
		}
	}
}

// abridge names in one line all that a guard with a case lacks for want of work.
func (c *chooser) abridge() {
	var kept []Missing
	named := map[string]bool{}
	for _, m := range c.suite.Missing {
		if m.Why == witness.OutOfWork().Why && c.covered[m.Subject] {
			if named[m.Subject] {
				continue
			}
			named[m.Subject], m.What = true, "further cases for "+m.Subject
		}
		kept = append(kept, m)
	}
	c.suite.Missing = kept
}

func (c *Case) topic() string {
	switch {
	case c.Call != nil:
		return "1" + c.Call.Operation.Declared.Name
	case c.Edit != nil:
		return "2" + c.Edit.Feature.Name
	}
	return "0"
}

// add makes a case of a witness. The guard is the one that refuses it, or nil.
func (c *chooser) add(w *witness.Witness, g *contract.Guard, outcome, about string) {
	test := &Case{About: about, Before: w.Before, Call: w.Call, Edit: w.Edit, Refused: g, Broken: w.Refusal()}
	var changed []*meta.Feature
	if w.Call != nil {
		op := w.Call.Operation
		test.Class, test.Name = op.Class, op.Declared.Name+" "+outcome
		for _, place := range op.Frame {
			changed = append(changed, place.Feature)
		}
	} else {
		changed = append(changed, w.Edit.Feature)
		test.Class, test.Name = w.Edit.Feature.Owner, fmt.Sprintf("%v %s %s", w.Edit.Verb, w.Edit.Feature.Name, outcome)
	}
	if g != nil {
		c.covered[g.Name] = true
	} else if w.After != nil {
		test.After, test.Result, test.HasResult = w.After, w.Result, w.HasResult
		test.Changes = contract.Diff(c.simulator.Env, w.Before, w.After, changed...)
	}
	c.suite.Cases = append(c.suite.Cases, test)
}

func (c *chooser) miss(subject fmt.Stringer, what string, answer witness.Answer) {
	why := answer.Why
	if answer.Proved {
		why = "it is proved that there is none"
	}
	c.suite.Missing = append(c.suite.Missing, Missing{subject.String(), what, why, answer.Proved})
}
