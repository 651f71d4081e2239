package flow

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomGraph(random *rand.Rand) *Graph {
	var g Graph
	for side := range g {
		for id := range int32(1 + random.IntN(4-side)) {
			lower := random.IntN(4)
			g[side] = append(g[side], Node{ID: id, Lower: lower, Upper: lower + random.IntN(2)})
		}
	}
	for a := range g[0] {
		for b := range g[1] {
			if random.IntN(4) == 0 && g[0][a].hasRoom() && g[1][b].hasRoom() {
				g.Join(0, int32(a), int32(b))
			}
		}
	}
	return &g
}

// edgesOf has a bit for each pair, as the side tells them.
func edgesOf(g *Graph, side int) (set, count int) {
	for i, node := range g[side] {
		for _, other := range node.Edges {
			pair := [2]int{i, int(other)}
			set, count = set|1<<(pair[side]*len(g[1])+pair[1-side]), count+1
		}
	}
	return set, count
}

func fits(g *Graph, edges int) bool {
	degrees := [2][]int{make([]int, len(g[0])), make([]int, len(g[1]))}
	for bit := range len(g[0]) * len(g[1]) {
		degrees[0][bit/len(g[1])] += edges >> bit & 1
		degrees[1][bit%len(g[1])] += edges >> bit & 1
	}
	within := func(node Node, degree int) bool { return node.Lower <= degree && degree <= node.Upper }
	return slices.EqualFunc(g[0], degrees[0], within) && slices.EqualFunc(g[1], degrees[1], within)
}

func TestCompleteAgreesWithBruteForce(t *testing.T) {
	random, completed := rand.New(rand.NewPCG(1, 1)), 0
	for range 3000 {
		g := randomGraph(random)
		given, _ := edgesOf(g, 0)
		possible := false
		for edges := range 1 << (len(g[0]) * len(g[1])) {
			possible = possible || edges&given == given && fits(g, edges)
		}
		short := g.Complete(func() bool { return false })
		edges, count := edgesOf(g, 0)
		mirror, mirrorCount := edgesOf(g, 1)
		if possible != (short == nil) || edges&given != given || edges != mirror || count != mirrorCount || possible && !fits(g, edges) {
			t.Fatalf("possible is %v, and the result %+v with %+v", possible, short, *g)
		} else if possible {
			completed++
		}
	}
	if completed < 300 {
		t.Errorf("only %d graphs could be completed", completed)
	}
}
