package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A table is a system whose edges are given: 0 is none, 1 is plain and 2 is tagged.
type table struct {
	edges [][]int
	seen  []int
}

func (s *table) Spent() Cost { return Cost{} }

func (s *table) Expand(state int32, g *Graph) bool {
	for to, kind := range s.edges[s.seen[state]] {
		if kind > 0 && !slices.Contains(s.seen, to) {
			s.seen = append(s.seen, to)
		}
		if kind > 0 {
			g.Link(int32(slices.Index(s.seen, to)), Tag(kind-1))
		}
	}
	return true
}

const far = 1000

// distances are the lengths of the shortest paths that are not empty, along edges of at least that kind.
func (s *table) distances(least int) (d [][]int) {
	for _, row := range s.edges {
		d = append(d, make([]int, len(row)))
		for to, kind := range row {
			d[len(d)-1][to] = map[bool]int{true: 1, false: far}[kind >= least]
		}
	}
	for via := range d {
		for from := range d {
			for to := range d {
				d[from][to] = min(d[from][to], d[from][via]+d[via][to])
			}
		}
	}
	return d
}

func TestPathsAndLassosAreShortest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, s := rapid.IntRange(1, 9).Draw(t, "states"), &table{seen: []int{0}}
		for from := range n {
			s.edges = append(s.edges, make([]int, n))
			for _, to := range rapid.SliceOfN(rapid.IntRange(1, n), 1, 3).Draw(t, "to") {
				s.edges[from][(from+to)%n] = 2 - rapid.IntRange(0, 2).Draw(t, "kind")/2
			}
		}
		g, depths, cycles, want, got := Search(context.Background(), s, DefaultStates), s.distances(1)[0], s.distances(2), far, far
		depths[0] = 0
		for state, name := range s.seen {
			if want = min(want, depths[name]+cycles[name][name]); len(g.Path(int32(state))) != depths[name]+1 {
				t.Fatalf("the path %v is not of length %d", g.Path(int32(state)), depths[name])
			}
		}
		if cycle := g.Lasso(1); cycle != nil {
			got = depths[s.seen[cycle[0]]] + len(cycle) - 1
			for i, to := range cycle[1:] {
				if s.edges[s.seen[cycle[i]]][s.seen[to]] != 2 || cycle[0] != cycle[len(cycle)-1] {
					t.Fatalf("%v is no tagged cycle", cycle)
				}
			}
		}
		if got != want {
			t.Fatalf("the lasso has length %d, want %d", got, want)
		}
	})
}

type endless Cost

func (s endless) Spent() Cost                       { return Cost(s) }
func (s endless) Expand(state int32, g *Graph) bool { g.Link(state+1, 0); return true }

func TestLimits(t *testing.T) {
	for want, s := range map[string]endless{"the limit of 10 configurations": {}, "the limit of 400 MB": {Bytes: 1 << 30}, "the limit on work": {Work: DefaultStates*workPerState + 1}} {
		if got := Search(context.Background(), s, 10).Limit; got != want {
			t.Errorf("ended at %q, want %q", got, want)
		}
	}
}

// A line is a system with so many states, each of which takes a thousand times the work that one may.
type line struct{ length, at int }

func (s *line) Spent() Cost { return Cost{Work: s.at * 1000 * workPerState} }

func (s *line) Expand(state int32, g *Graph) bool {
	if s.at++; s.at < s.length {
		g.Link(state+1, 0)
	}
	return true
}

func TestEachExplosionLowersTheDefaultLimitsOfLaterTests(t *testing.T) {
	const endless = 1 << 20
	tests := []struct{ length, asked int }{{1500, 0}, {endless, 0}, {400, 0}, {endless, 0}, {1500, DefaultStates}, {400, 0}, {endless, 0}, {endless, 0}, {30, 0}}
	var queue Queue
	var running sync.WaitGroup
	got := make([]string, len(tests))
	for i, test := range tests {
		ctx, leave := queue.Join(t.Context())
		running.Go(func() {
			defer leave()
			g := Search(ctx, &line{length: test.length}, test.asked)
			got[i] = fmt.Sprint(g.States(), map[bool]string{true: "!"}[g.Limit != ""], map[bool]string{true: "!"}[strings.Contains(g.Limit, "lowered")])
		})
	}
	running.Wait()
	if want := "[1500 2002! 400 502!! 1500 127!! 33!! 33!! 30]"; fmt.Sprint(got) != want {
		t.Errorf("the searches saw %v states, want %s", got, want)
	}
}
