package logic

import (
	"reflect"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// A Verdict is the answer to one question.
type Verdict int8

// The verdicts, as gini numbers them.
const (
	Unsatisfiable Verdict = iota - 1
	Unknown
	Satisfiable
)

// A Budget limits solving. An answer counts only if it took no more than the Work left, so it
// depends neither on the clock nor on the scheduler.
type Budget struct {
	Work    int         // propagations, of which a second has a few million
	Stopped func() bool // polled; may be nil
}

// Ended reports whether the caller has asked to stop.
func (b *Budget) Ended() bool { return b.Stopped != nil && b.Stopped() }

// A Solver answers questions about a circuit. It is all that knows gini, and hands it only the gates
// that a clause or an assumption leads to.
type Solver struct {
	circuit   *Circuit
	gini      *gini.Gini
	variables []z.Lit // by node; 0 until it is handed over
	// propagations is gini's own counter. It offers no limit on work, nor a way to ask for this.
	propagations reflect.Value
	// over tells that gini must not be asked again: after a refutation that needed no assumption it
	// may end the process, and after an interruption its state depends on the scheduler.
	over    bool
	verdict Verdict
	core    []Lit
}

// NewSolver returns a solver for a circuit, which gets no more gates or clauses afterwards.
func NewSolver(c *Circuit) *Solver {
	s := &Solver{circuit: c, gini: gini.NewVc(len(c.gates)+1, len(c.operands)+len(c.clauses)), variables: make([]z.Lit, len(c.gates))}
	s.propagations = reflect.ValueOf(s.gini).Elem().FieldByName("xo").Elem().FieldByName("Trail").Elem().FieldByName("Props")
	s.variables[0] = s.gini.Lit()
	s.add(s.variables[0].Not())
	var clause []z.Lit
	for _, l := range c.clauses {
		if l != False {
			clause = append(clause, s.literal(l))
			continue
		}
		s.add(clause...)
		clause = clause[:0]
	}
	return s
}

func (s *Solver) add(clause ...z.Lit) {
	for _, l := range clause {
		s.gini.Add(l)
	}
	s.gini.Add(z.LitNull)
}

func (s *Solver) literal(l Lit) z.Lit {
	if s.variables[l.node()] == z.LitNull {
		s.define(l.node())
	}
	if l.negated() {
		return s.variables[l.node()].Not()
	}
	return s.variables[l.node()]
}

// define is Tseitin's translation.
func (s *Solver) define(node int32) {
	g := s.circuit.gates[node]
	in := make([]z.Lit, 0, 4)
	for _, l := range s.circuit.operands[g.start:g.end] {
		in = append(in, s.literal(l))
	}
	out := s.gini.Lit()
	switch s.variables[node] = out; {
	case g.choice:
		s.add(in[0].Not(), in[1].Not(), out)
		s.add(in[0].Not(), in[1], out.Not())
		s.add(in[0], in[2].Not(), out)
		s.add(in[0], in[2], out.Not())
	case len(in) > 0:
		for i, l := range in {
			s.add(out.Not(), l)
			in[i] = l.Not()
		}
		s.add(append(in, out)...)
	}
}

// Solve tells whether the clauses and the assumptions can all hold, and charges the budget. Once it
// has answered Unknown it always does.
func (s *Solver) Solve(assumptions []Lit, budget *Budget) Verdict {
	if s.over {
		return s.verdict
	}
	assumed := make([]z.Lit, len(assumptions))
	for i, l := range assumptions {
		assumed[i] = s.literal(l)
	}
	s.gini.Assume(assumed...)
	s.verdict, s.core = s.run(budget), nil
	if s.verdict == Unsatisfiable {
		failed := map[z.Lit]bool{}
		for _, l := range s.gini.Why(nil) {
			failed[l] = true
		}
		for i, l := range assumptions {
			if failed[assumed[i]] {
				s.core = append(s.core, l)
			}
		}
	}
	s.over = s.verdict != Satisfiable && s.core == nil
	return s.verdict
}

// run looks at the counter whenever gini can be paused, which is every few milliseconds.
func (s *Solver) run(budget *Budget) Verdict {
	start := s.propagations.Int()
	spent := func() int { return int(s.propagations.Int() - start) }
	for solving := s.gini.GoSolve(); ; {
		verdict, paused := solving.Pause()
		exhausted := spent() > budget.Work
		if !paused && !exhausted {
			budget.Work -= spent()
			return Verdict(verdict)
		}
		if paused {
			if solving.Unpause(); !exhausted && !budget.Ended() {
				continue
			}
			solving.Stop()
		}
		budget.Work = 0
		return Unknown
	}
}

// Core returns, after Unsatisfiable, some of the assumptions that cannot all hold, in their order.
func (s *Solver) Core() []Lit { return s.core }

// Assignment returns the solution, after Satisfiable. Inputs that nothing constrains are false.
func (s *Solver) Assignment() Assignment {
	return s.circuit.evaluate(func(node int) bool { return s.variables[node] != z.LitNull && s.gini.Value(s.variables[node]) })
}
