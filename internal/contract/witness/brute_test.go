package witness

import (
	"context"
	"flag"
	"iter"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// TestMain makes a plain run short. A flag on the command line still counts.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.checks", "20"); err != nil {
		panic(err)
	}
	m.Run()
}

// smallCalls yields the calls of an operation on some valid models of up to three objects.
func smallCalls(spec *core.Spec, op *contract.Operation) iter.Seq2[*model.Model, *contract.Call] {
	const mostOfASize, mostValid = 1000, 12
	return func(yield func(*model.Model, *contract.Call) bool) {
		validator := validate.New(spec)
		for size := 1; size <= 3; size++ {
			seen, valid := 0, 0
			for m := range spectest.Enumerate(spec.Meta, size) {
				if seen++; seen > mostOfASize || valid == mostValid {
					break
				}
				if size > 1 && seen%3 != 0 || !validator.Valid(m) {
					continue
				}
				valid++
				for i := range size * size * 4 {
					self, p, k := model.Object(1+i%size), model.Object(1+i/size%size), int64(i/size/size-1)
					call := &contract.Call{Operation: op, Receiver: self, Args: []contract.Value{{eval.ObjectValue(p)}, {eval.IntValue(k)}}}
					if m.Class(self).Is(op.Class) && m.Class(p).Is(op.Params[0].Type.Class) && !yield(m, call) {
						return
					}
				}
			}
		}
	}
}

func questionsAbout(c *contract.Contracts, op *contract.Operation) map[string]Question {
	a := Calling(c, op, Plausible)
	questions := map[string]Question{"entering": a.Entering()}
	for _, g := range op.Pre {
		questions["only "+g.Name] = a.FailingEntry(g, true)
	}
	if !op.HasBody() {
		return questions
	}
	questions["succeeding"] = a.Succeeding()
	for i, g := range op.Post {
		questions["failing "+g.Name] = a.FailingPost(g, op.Post[:i])
	}
	for _, g := range slices.Concat(c.Invariants, c.Multiplicities) {
		questions["breaking "+g.Name] = a.Breaking(g, false)
	}
	return questions
}

func outcomeOf(s *contract.Simulator, q Question, m *model.Model, call *contract.Call) bool {
	outcome := s.Enter(m, call)
	if !q.entryOnly {
		outcome = s.Call(m, call)
	}
	return outcome != nil && q.Accept(outcome)
}

func TestAGoalIsTrueExactlyOfTheCallsThatHaveItsOutcome(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := spectest.RandomContract(t)
		c := contract.Read(spectest.Spec(t, metamodel, ocl))
		op, s := c.Operations[0], c.NewSimulator()
		questions := questionsAbout(c, op)
		for name, q := range questions {
			q.Goal = expr.IsTrue(q.Goal)
			questions[name] = q
		}
		for m, call := range smallCalls(c.Spec, op) {
			bindings := map[*core.Var]contract.Value{op.Self: {eval.ObjectValue(call.Receiver)}, op.Params[0]: call.Args[0], op.Params[1]: call.Args[1]}
			for name, q := range questions {
				if got, known := s.Evaluate(m, q.Goal, bindings); known && got[0].IsTrue() != outcomeOf(s, q, m, call) {
					t.Fatalf("%s: the goal is %v of %d.go(%d, %d) in\n%s\n%s\n%s", name, got[0].IsTrue(), call.Receiver, call.Args[0][0].Object(), call.Args[1][0].Int(), sketch.Print(m), metamodel, ocl)
				}
			}
			if outcome := s.Call(m, call); outcome != nil && slices.ContainsFunc(outcome.Post, func(g *contract.Guard) bool { return g.Stated }) {
				t.Fatalf("the derived body fails %v in\n%s\n%s\n%s", outcome.Post, sketch.Print(m), metamodel, ocl)
			}
		}
	})
}

func TestAnswersAgreeWithBruteForce(t *testing.T) {
	exist, found := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		metamodel, ocl := spectest.RandomContract(t)
		c := contract.Read(spectest.Spec(t, metamodel, ocl))
		op, s := c.Operations[0], c.NewSimulator()
		questions, shown := questionsAbout(c, op), map[string]string{}
		for m, call := range smallCalls(c.Spec, op) {
			for name, q := range questions {
				if shown[name] == "" && outcomeOf(s, q, m, call) {
					shown[name] = sketch.Print(m)
				}
			}
		}
		f := NewFinder(context.Background(), c, 1<<30)
		for _, name := range slices.Sorted(maps.Keys(questions)) {
			q, example := questions[name], shown[name]
			q.Brief = example == ""
			w := f.Find(q).Witness
			if example != "" {
				exist++
			}
			if w != nil && example != "" {
				found++
			}
			if w != nil {
				if example = sketch.Print(w.Before); !validate.New(c.Spec).Valid(w.Before) || !outcomeOf(s, q, w.Before, w.Call) {
					t.Fatalf("%s has a false witness\n%s\n%s\n%s", name, example, metamodel, ocl)
				}
			}
			if example != "" && (f.Refute(q.Action, q.Goal).Proved || name == "succeeding" && f.RefutePost(op, slices.Concat(op.Pre, op.Post)).Proved) {
				t.Fatalf("%s is said to be impossible, but is not in\n%s\n%s\n%s", name, example, metamodel, ocl)
			}
		}
	})
	if t.Logf("found %d of the %d witnesses that brute force has", found, exist); found < exist*9/10-2 {
		t.Fail()
	}
}
