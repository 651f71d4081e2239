package count

import (
	"slices"
	"sort"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count/ilp"
)

// An argument is a few claims about the numbers of objects that cannot all be true. Each follows from
// the conflict by itself, and their clash is checked by exact arithmetic, so no argument is false.
// It knows less than a system does, so some proofs have none.

// A claim says of every valid model that need ≤ offer.
type claim struct {
	kind        claimKind
	need, offer tally
	when        []*meta.Class // it is only about models with one of these; nil for all
	reason      Reason        // of a rule
	feature     *meta.Feature // of links and targets
	of          []*meta.Class // what is linked to
}

type claimKind uint8

const (
	ruleClaim    claimKind = iota // an invariant or a bound on the counts
	rootClaim                     // a model has a root
	targetsClaim                  // one object needs distinct objects to link to
	linksClaim                    // the links that one end needs fit the other end
	partsClaim                    // the parts that containers need exist
	placesClaim                   // every object but a root has a place in a container
)

// A tally is a constant and multiples of the sizes of disjoint groups.
type tally struct {
	groups   []group
	constant int
}

type group struct {
	classes []*meta.Class
	each    int
}

func (t *tally) add(each int, c *meta.Class) {
	if each == 0 {
		return
	}
	at := slices.IndexFunc(t.groups, func(g group) bool { return g.each == each })
	if at < 0 {
		at, t.groups = len(t.groups), append(t.groups, group{each: each})
	}
	t.groups[at].classes = append(t.groups[at].classes, c)
}

func (t tally) classes() (all []*meta.Class) {
	for _, g := range t.groups {
		all = append(all, g.classes...)
	}
	return all
}

func tallyOf(classes []*meta.Class) (t tally) {
	for _, c := range classes {
		t.add(1, c)
	}
	return t
}

// Argument returns, as sentences, the counting argument that a conflict rests on, if it has a short one.
func (f *Facts) Argument(conflict []Reason) []string {
	const longest = 8
	a := f.newArguer(conflict)
	claims := a.claims()
	if !a.clash(claims) {
		return nil
	}
	for i := range slices.Backward(claims) {
		if fewer := slices.Delete(slices.Clone(claims), i, i+1); a.clash(fewer) {
			claims = fewer
		}
	}
	if len(claims) < 2 || len(claims) > longest {
		return nil
	}
	if sentences := a.inNumbers(claims); sentences != nil {
		return sentences
	}
	return a.inSymbols(claims)
}

// An arguer holds the slots as the conflict alone shapes them, with no conclusion drawn yet.
type arguer struct {
	*Analysis
	budget int
}

func (f *Facts) newArguer(conflict []Reason) *arguer {
	bare := f.analyse(f.Roots, func(Reason) bool { return false })
	a := &Analysis{
		Facts: f, Classes: make([]Class, len(bare.Classes)), Alive: bare.Alive, alive: bare.alive,
		counts: func(r Reason) bool { return slices.Contains(conflict, r) },
	}
	a.makeSlots()
	for _, s := range a.Slots {
		s.Targets = among(s.Targets, a.alive)
	}
	return &arguer{a, budget}
}

// clash reports whether it is proved that no numbers of objects satisfy all the claims.
func (a *arguer) clash(claims []claim) bool {
	const share = budget / 200
	var s ilp.System
	vars := map[*meta.Class]ilp.Var{}
	terms := func(t tally, sign int) (all []ilp.Term) {
		for _, g := range t.groups {
			for _, c := range g.classes {
				if _, ok := vars[c]; !ok {
					vars[c] = s.NewVar()
				}
				all = append(all, ilp.Term{Var: vars[c], Coefficient: sign * g.each})
			}
		}
		return all
	}
	for _, c := range claims {
		spare, least := s.Sum(append(terms(c.offer, 1), terms(c.need, -1)...)), c.need.constant-c.offer.constant
		if c.when == nil {
			s.Bound(spare, int64(least), ilp.Infinity)
		} else {
			s.Imply(s.Sum(terms(tallyOf(c.when), 1)), spare, least)
		}
	}
	given := min(share, a.budget)
	verdict, left := s.Solve(given)
	a.budget -= given - left
	return verdict == ilp.Infeasible
}

// fewest returns a number of objects that the claims prove the classes to have at least.
func (a *arguer) fewest(claims []claim, classes []*meta.Class) int {
	return firstFalse(func(n int) bool {
		return a.clash(append(slices.Clip(claims), claim{need: tallyOf(classes), offer: tally{constant: n}}))
	}, Endless)
}

// most returns a number of objects that the claims prove the classes to have at most, or Endless.
func (a *arguer) most(claims []claim, classes []*meta.Class) int {
	return firstFalse(func(n int) bool {
		return !a.clash(append(slices.Clip(claims), claim{need: tally{constant: n + 1}, offer: tallyOf(classes)}))
	}, Endless)
}

// firstFalse returns the number up to limit at which a test that starts true turns false. The test was
// seen to be true just before it, if it is above zero, and false at it, if it is below the limit.
func firstFalse(test func(int) bool, limit int) int {
	low, high := 0, 0
	for high < limit && test(high) {
		low, high = high+1, min(2*high+1, limit)
	}
	return low + sort.Search(high-low, func(i int) bool { return !test(low + i) })
}
