package solve

import (
	"context"
	"slices"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// An Account is what can be said of a "none" beyond its conflict.
type Account struct {
	// Argument is the counting argument in sentences, if there is a short one.
	Argument []string
	// Bounded tells that a bound on the size, a count or the roots is in the conflict.
	Bounded  bool
	Remedies []Remedy
}

// A Remedy moves one bound of a conflict to a number outside it.
type Remedy struct {
	Bound string // as the command line spells the bound without its number
	To    int
	Raise bool
	Size  int // what the bound on the size must become with it, or 0
	// Verified tells that a model was built so. Otherwise it is the nearest that counting allows.
	Verified bool
}

// A dial is a bound that is a range of numbers.
type dial struct {
	count.Range
	reason     count.Reason
	flag, noun string
	least      int
	turn       func(*count.Bounds, count.Range)
}

const sizeFlag = "--size"

func dials(b count.Bounds) (all []dial) {
	if b.Size != nil {
		all = append(all, dial{*b.Size, count.SizeReason(*b.Size), sizeFlag, "object", 1, func(b *count.Bounds, r count.Range) { b.Size = &r }})
	}
	for i, c := range b.Counts {
		all = append(all, dial{c.Range, c.Reason(), "--count " + c.Class.Name, c.Class.Name, 0, func(b *count.Bounds, r count.Range) {
			b.Counts = slices.Clone(b.Counts)
			b.Counts[i].Range = r
		}})
	}
	if b.Roots != nil {
		all = append(all, dial{*b.Roots, count.RootsReason(*b.Roots), "--roots", "root", 1, func(b *count.Bounds, r count.Range) { b.Roots = &r }})
	}
	return all
}

// An adviser looks for remedies. It builds only so many objects, since a "none" should come quickly.
type adviser struct {
	Problem
	seed     uint64
	scale    *count.Scale
	deadline time.Time
	objects  int // that it may still build
}

// Explain returns the account of a proof that the problem has no model. The remedies leave out the
// size, which the proof has covered with its NearestSizes.
func Explain(ctx context.Context, p Problem, seed uint64, none *NoModel) Account {
	const mostObjects = 3000
	facts := count.Read(p.Spec, p.Bounds)
	a := &adviser{p, seed, facts.NewScale(), deadlineAfter(p.Timeout), mostObjects}
	isNumber := func(r count.Reason) bool { return r.Bound != "" && r.Invariant == nil && r != count.SeedReason }
	account := Account{Argument: facts.Argument(none.Conflict), Bounded: !none.AnySize || slices.ContainsFunc(none.Conflict, isNumber)}
	for _, d := range dials(p.Bounds) {
		if d.flag == sizeFlag || !slices.Contains(none.Conflict, d.reason) {
			continue
		}
		for _, raise := range []bool{true, false} {
			if remedy, ok := a.remedy(ctx, d, raise); ok {
				account.Remedies = append(account.Remedies, remedy)
			}
		}
	}
	return account
}

// remedy tries the nearest number that counting allows, and then a few that are ever further off.
func (a *adviser) remedy(ctx context.Context, d dial, raise bool) (nearest Remedy, ok bool) {
	untried := count.Range{Min: d.least, Max: d.Min - 1}
	if raise {
		untried = count.Range{Min: d.Max + 1, Max: MaxSize}
	}
	// Counting says something of the number only if it is what rules the present one out.
	_, counted := a.scale.Weigh(a.Bounds)
	for i, step := range [...]int{1, 1, 1, 2, 4, 0} {
		remedy, bounds, size := a.candidate(d, untried, raise)
		if size == 0 {
			break
		}
		if remedy.Verified = a.builds(ctx, bounds, size); remedy.Verified {
			return remedy, true
		}
		if i == 0 && counted {
			nearest, ok = remedy, true
		}
		if size > a.objects {
			break
		}
		if raise {
			untried.Min = remedy.To + step
		} else {
			untried.Max = remedy.To - step
		}
	}
	return nearest, ok
}

// candidate returns the nearest remedy in a range that counting allows, with its bounds and a size that
// they allow, which is 0 if there is none. It moves the bound on the size too if it must.
func (a *adviser) candidate(d dial, numbers count.Range, raise bool) (Remedy, count.Bounds, int) {
	b := a.Bounds
	with := func(r count.Range) count.Bounds {
		turned := b
		d.turn(&turned, r)
		return turned
	}
	to, ok := a.scale.Nearest(numbers, !raise, with)
	resized := !ok && b.Size != nil
	if resized {
		b.Size = nil
		to, ok = a.scale.Nearest(numbers, !raise, with)
	}
	if !ok {
		return Remedy{}, b, 0
	}
	remedy, turned := Remedy{Bound: d.flag, To: to, Raise: raise}, with(count.Range{Min: to, Max: to})
	population, _ := a.scale.Weigh(turned)
	if population == nil {
		return Remedy{}, b, 0
	}
	if resized {
		remedy.Size, turned.Size = population.Size, &count.Range{Min: population.Size, Max: population.Size}
	}
	return remedy, turned, population.Size
}

// builds reports whether a short search finds a model within the bounds, of about that size.
func (a *adviser) builds(ctx context.Context, b count.Bounds, size int) bool {
	const attempts, leastCharge = 3, 100
	charge := max(size, leastCharge)
	if charge > a.objects {
		return false
	}
	a.objects -= charge
	p := &preparation{Problem: a.Problem, seed: a.seed, deadline: a.deadline}
	p.Bounds = b
	p.catalogue = trait.New(count.Read(p.Spec, b).Analyse())
	return p.triesBriefly(ctx, size, attempts)
}
