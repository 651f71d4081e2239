package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

// node has ordered features, but for peers, tags and parts.
func node(t spectest.Failer) (*meta.Metamodel, *meta.Class) {
	spec := spectest.Spec(t, "Node { name:String n:Int x:Real tags:String[0,*] words:String[0,*] *parts:Node[0,*] list:Node[0,*] peers:Node[0,*] }", "")
	c := spectest.Class(spec, "Node")
	for _, name := range []string{"peers", "tags", "parts"} {
		c.Feature(name).Ordered = false
	}
	return spec.Meta, c
}

func of(m *model.Model) *Graph {
	g := &Graph{}
	g.Add(m, 0)
	return g
}

func TestWhatCounts(t *testing.T) {
	mm, c := node(t)
	type values map[string][]any // of the first of three objects; a model.Object is a link
	build := func(given values) *Graph {
		m := model.New(mm)
		for i := range 3 {
			m.Add(m.Create(c), c.Feature("words"), m.NewText(fmt.Sprint(i)))
		}
		for name, list := range given {
			for _, v := range list {
				switch v := v.(type) {
				case string:
					m.Add(1, c.Feature(name), m.NewText(v))
				case meta.Cell:
					m.Add(1, c.Feature(name), v)
				case int:
					m.Add(1, c.Feature(name), meta.Cell(v))
				}
			}
		}
		return of(m)
	}
	for _, test := range []struct {
		a, b  values
		equal bool
	}{
		{values{"peers": {2, 3}}, values{"peers": {3, 2}}, true},
		{values{"list": {2, 3}}, values{"list": {3, 2}}, false},
		{values{"parts": {2, 3}}, values{"parts": {3, 2}}, false},
		{values{"peers": {2}}, values{"list": {2}}, false},
		{values{"tags": {"a", "b"}}, values{"tags": {"b", "a"}}, true},
		{values{"tags": {"a", "b"}}, values{"tags": {"ab", ""}}, false},
		{values{"words": {"a", "b"}}, values{"words": {"b", "a"}}, false},
		{values{"name": {""}}, values{}, false},
		{values{"n": {0}}, values{}, true},
		{values{"x": {meta.RealCell(math.NaN())}}, values{"x": {meta.RealCell(math.NaN()) + 1}}, true},
		{values{"x": {meta.RealCell(math.Copysign(0, -1))}}, values{}, false},
	} {
		if got := Equal(build(test.a), build(test.b)); got != test.equal {
			t.Errorf("%v and %v: equal is %v", test.a, test.b, got)
		}
	}
}

// linked makes bare objects, numbered as order says, with unordered links.
func linked(t spectest.Failer, order []int, links [][2]int) *Graph {
	mm, c := node(t)
	m := model.New(mm)
	for range order {
		m.Create(c)
	}
	for _, l := range links {
		m.Add(model.Object(order[l[0]]+1), c.Feature("peers"), meta.Cell(order[l[1]]+1))
	}
	return of(m)
}

func shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 0)).Perm(n) }

func sameByBruteForce(n int, a, b [][2]int) bool {
	var extend func(order []int) bool
	extend = func(order []int) bool {
		if len(order) == n {
			var balance [8][8]int
			for i := range a {
				balance[order[a[i][0]]][order[a[i][1]]]++
				balance[b[i][0]][b[i][1]]--
			}
			return balance == [8][8]int{}
		}
		for v := range n {
			if !slices.Contains(order, v) && extend(append(order, v)) {
				return true
			}
		}
		return false
	}
	return extend(nil)
}

// Every node of these graphs looks like every other, so hashes tell nothing.
func TestRegularGraphsAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, degree := rapid.IntRange(1, 6).Draw(t, "n"), rapid.IntRange(1, 3).Draw(t, "degree")
		regular := func() (links [][2]int) {
			for range degree {
				for from, to := range shuffled(n, rapid.Uint64().Draw(t, "seed")) {
					links = append(links, [2]int{from, to})
				}
			}
			return links
		}
		a, b := regular(), regular()
		first := linked(t, shuffled(n, 1), a)
		if !Equal(first, linked(t, shuffled(n, 2), a)) {
			t.Fatalf("%v differs from itself", a)
		}
		if got := Equal(first, linked(t, shuffled(n, 3), b)); got != sameByBruteForce(n, a, b) {
			t.Fatalf("%v and %v: equal is %v", a, b, got)
		}
	})
}

// The rook's graph and Shrikhande's still look alike after one node of each is singled out.
func TestStronglyRegularGraphs(t *testing.T) {
	torus := func(steps ...[2]int) (links [][2]int) {
		for v := range 16 {
			for _, s := range steps {
				links = append(links, [2]int{v, (v/4+s[0])%4*4 + (v+s[1])%4})
			}
		}
		return links
	}
	rook := torus([2]int{0, 1}, [2]int{0, 2}, [2]int{0, 3}, [2]int{1, 0}, [2]int{2, 0}, [2]int{3, 0})
	shrikhande := torus([2]int{0, 1}, [2]int{0, 3}, [2]int{1, 0}, [2]int{3, 0}, [2]int{1, 1}, [2]int{3, 3})
	g := linked(t, shuffled(16, 1), shrikhande)
	if Equal(g, linked(t, shuffled(16, 2), rook)) || !Equal(g, linked(t, shuffled(16, 3), shrikhande)) {
		t.Error("wrong verdict")
	}
}

func TestLargeSymmetricGraphs(t *testing.T) {
	const n = 1800
	rings := func(lengths ...int) (links [][2]int) { // all held by node 0; the last length repeats
		for start := 1; start <= n; {
			for i := range lengths[0] {
				links = append(links, [2]int{0, start + i}, [2]int{start + i, start + (i+1)%lengths[0]})
			}
			if start += lengths[0]; len(lengths) > 1 {
				lengths = lengths[1:]
			}
		}
		return links
	}
	for _, length := range []int{1, 3, n} {
		g := linked(t, shuffled(n+1, 1), rings(length))
		if !Equal(g, linked(t, shuffled(n+1, 2), rings(length))) {
			t.Errorf("rings of %d differ from themselves", length)
		}
		if Equal(g, linked(t, shuffled(n+1, 2), rings(6, 3))) {
			t.Errorf("rings of %d equal others", length)
		}
	}
}
