package solve

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

func TestFindPassesOverNoSmallerModel(t *testing.T) {
	smallest := 0
	rapid.Check(t, func(t *rapid.T) {
		const enumerable = 3
		p := drawProblem(t, 1, 1)
		p.Bounds.Size = &count.Range{Min: rapid.IntRange(1, 3).Draw(t, "least"), Max: 6}
		facts := count.Read(p.Spec, p.Bounds)
		found, err := Find(context.Background(), p, 1)
		ruledOutBelow := 0
		if _, none := errors.AsType[*NoModel](err); none {
			ruledOutBelow = enumerable + 1
		} else if err == nil {
			if !withinBounds(found.Model, facts) || !validate.New(p.Spec).Valid(found.Model) {
				t.Fatalf("the model is invalid or out of bounds")
			}
			if ruledOutBelow = found.Open; found.Open == 0 {
				ruledOutBelow, smallest = found.Model.Size(), smallest+1
			}
		}
		for size := 1; size < min(ruledOutBelow, enumerable+1); size++ {
			if exists(p.Spec, facts, size) {
				t.Fatalf("there is a model of %d objects, but Find gives %+v, %v", size, found, err)
			}
		}
	})
	if smallest == 0 {
		t.Error("no model was proved to be the smallest")
	}
}

func TestFindDescendsWhereCountingIsNoGuide(t *testing.T) {
	p := problemCase{metamodel: "Top { *all:A[0,*] }\nA", ocl: "context Top inv: all->size() * all->size() > 120"}.problem(t)
	if found, err := Find(t.Context(), p, 1); err != nil || found.Model.Size() != 12 {
		t.Errorf("found %+v, error %v; want 12 objects", found, err)
	}
}

func TestFindStopsForTimeoutAndCancel(t *testing.T) {
	p := problemCase{metamodel: teams, ocl: "context Player inv: height * height < 0"}.problem(t)
	p.Attempts, p.Timeout = 1<<30, time.Millisecond
	_, err := Find(t.Context(), p, 1)
	if open, ok := errors.AsType[*Undecided](err); !ok || open.Timeout != p.Timeout {
		t.Errorf("error %v, want a time-out", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Millisecond, cancel)
	p.Timeout = 0
	if _, err := Find(ctx, p, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want the cancellation", err)
	}
}

func TestRemediesOfAProofThatIsNoCounting(t *testing.T) {
	p := problemCase{metamodel: "Top { *all:A[0,*] }\nA", ocl: "context Top inv: all->size().mod(4) = 0", counts: map[string]int{"Top": 1, "A": 5}}.problem(t)
	none := &NoModel{AnySize: true, Conflict: []count.Reason{{Invariant: p.Spec.Invariants[0]}, p.Bounds.Counts[1].Reason()}}
	want := []Remedy{{Bound: "--count A", To: 8, Raise: true, Verified: true}, {Bound: "--count A", To: 4, Verified: true}}
	if got := Explain(t.Context(), p, 1, none); !got.Bounded || got.Argument != nil || !slices.Equal(got.Remedies, want) {
		t.Errorf("got %+v, want the remedies %+v", got, want)
	}
}
