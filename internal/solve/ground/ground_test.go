package ground

import (
	"fmt"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

// waiting asks for tasks that all wait for another, in a form from which count concludes nothing.
func waiting(t spectest.Failer, tasks int) Query {
	spec := spectest.Spec(t, "Plan { *tasks:Task[0,*] }\nTask { needs:Task[0,*] urgent:Bool[1,1] }", `context Task
inv acyclic: needs->closure(needs)->excludes(self)
inv waits: if urgent then needs->notEmpty() else false endif
inv bystander: urgent`)
	bounds := count.Bounds{Counts: []count.ClassCount{{Class: spectest.Class(spec, "Task"), Range: count.Range{Min: tasks, Max: tasks}}}}
	return Query{Analysis: count.Read(spec, bounds).Analyse(), Size: count.Range{Min: tasks + 1, Max: tasks + 1}, Gates: MaxGates}
}

func TestAFiniteAcyclicRelationHasALastElement(t *testing.T) {
	if a := Solve(waiting(t, 20), &logic.Budget{Work: 500_000}); a.Verdict != Refuted || len(a.Core) != 2 || a.Gaps != nil {
		t.Errorf("verdict %d, core %v, gaps %v", a.Verdict, a.Core, a.Gaps)
	}
}

func TestRefusesALargeFormula(t *testing.T) {
	// The first has too many links to start on, and the second too large a closure.
	for tasks, mostGates := range map[int]int{5000: 0, 60: 50_001} {
		q := waiting(t, tasks)
		q.Gates = 50_000
		if a := Solve(q, &logic.Budget{Work: 1 << 30}); a.Verdict != TooLarge || a.encoder.Circuit.Size() > mostGates+100 {
			t.Errorf("%d tasks: verdict %d after %d gates", tasks, a.Verdict, a.encoder.Circuit.Size())
		}
	}
}

func BenchmarkRefute(b *testing.B) {
	for _, tasks := range []int{10, 20, 40} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			for q := waiting(b, tasks); b.Loop(); {
				Solve(q, &logic.Budget{Work: 1 << 30})
			}
		})
	}
}
