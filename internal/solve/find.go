package solve

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Found is the smallest model that a search reached.
type Found struct {
	Model *model.Model
	// Open is the least size that is not ruled out, if that is below the model's. Otherwise it is 0.
	Open int
	// TimedOut tells that the clock ended the search for a smaller one.
	TimedOut bool
}

// A finder closes in on the smallest model from both sides.
type finder struct {
	Problem
	seed     uint64
	facts    *count.Facts
	scale    *count.Scale
	deadline time.Time
	sizes    count.Range // those not tried yet, below the best model
	Found
}

// Find returns the smallest model within the bounds that it can reach. Its errors are as for Prepare.
func Find(ctx context.Context, p Problem, seed uint64) (*Found, error) {
	f := &finder{Problem: p, seed: seed, deadline: deadlineAfter(p.Timeout)}
	f.sizes = orAny(p.Bounds.Size).Within(count.Range{Min: 1, Max: meta.Unbounded})
	if f.hasChoice() {
		f.climb(ctx, 1, 1)
	}
	if f.Model == nil {
		// Only the bounds as they were given can yield a verdict, or a model to descend from.
		err := f.search(ctx, p.Bounds.Size, true)
		if _, open := errors.AsType[*Undecided](err); err != nil && !open {
			return nil, err
		}
		if f.climb(ctx, mostSteps, mostMisses); f.Model == nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
	}
	f.descend(ctx)
	if f.Open >= f.Model.Size() {
		f.Open, f.TimedOut = 0, false
	}
	return &f.Found, context.Cause(ctx)
}

// hasChoice reports whether counting leaves more than one size. If not, it leaves none to try apart.
func (f *finder) hasChoice() bool {
	if f.sizes.Min < f.sizes.Max {
		f.facts = count.Read(f.Spec, f.Bounds)
		f.scale = f.facts.NewScale()
		if p, _ := f.scale.Weigh(f.Bounds); p == nil && f.allows(f.sizes) || p != nil &&
			(f.allows(count.Range{Min: p.Size + 1, Max: f.sizes.Max}) || f.allows(count.Range{Min: f.sizes.Min, Max: p.Size - 1})) {
			return true
		}
	}
	f.sizes.Max = 0
	return false
}

func (f *finder) withSize(sizes count.Range) count.Bounds {
	b := f.Bounds
	b.Size = &sizes
	return b
}

func (f *finder) allows(sizes count.Range) bool {
	_, impossible := f.scale.Weigh(f.withSize(sizes))
	return !impossible
}

// next returns the least size that is neither tried nor ruled out by counting.
func (f *finder) next() (int, bool) {
	return f.scale.Nearest(f.sizes, false, f.withSize)
}

// A size that is refuted brings the proof of "smallest" nearer, so the climb takes many of those. After
// a miss there is no such proof to win, and halving is the quicker way down.
const mostSteps, mostMisses = 24, 2

// climb tries sizes from the least upwards.
func (f *finder) climb(ctx context.Context, steps, misses int) {
	for ; steps > 0 && misses > 0 && ctx.Err() == nil && !f.TimedOut; steps-- {
		size, ok := f.next()
		if !ok || size > MaxSize {
			return
		}
		if f.sizes.Min = size + 1; !f.decides(ctx, size) {
			f.Open, misses = cmp.Or(f.Open, size), misses-1
		}
	}
}

// descend halves the gap between the sizes that were tried and the best model.
func (f *finder) descend(ctx context.Context) {
	for {
		least, ok := f.next()
		if !ok {
			return
		}
		if ctx.Err() != nil || f.TimedOut {
			f.Open = cmp.Or(f.Open, least)
			return
		}
		size, _ := f.scale.Nearest(count.Range{Min: least, Max: (least + f.sizes.Max) / 2}, true, f.withSize)
		size = max(size, least)
		if decided := f.decides(ctx, size); f.Model.Size() > size {
			if f.sizes.Min = size + 1; !decided || size > least {
				f.Open = cmp.Or(f.Open, least)
			}
		}
	}
}

// decides reports whether a model of that size was found, or proved not to exist.
func (f *finder) decides(ctx context.Context, size int) bool {
	exactly := count.Range{Min: size, Max: size}
	err := f.search(ctx, &exactly, false)
	if _, none := errors.AsType[*NoModel](err); none {
		// A refutation by counting may rest on what we cannot generate, which a scale never does.
		_, counted := f.facts.Populate(exactly, orAny(f.Bounds.Roots))
		_, proved := f.facts.NewScale().Weigh(f.withSize(exactly))
		return proved || !counted
	}
	return err == nil
}

// search keeps the model that it finds at those sizes.
func (f *finder) search(ctx context.Context, sizes *count.Range, explain bool) error {
	p := &preparation{Problem: f.Problem, seed: f.seed, explain: explain}
	if p.Bounds.Size = sizes; f.Timeout > 0 {
		p.Timeout = max(time.Until(f.deadline), time.Nanosecond)
	}
	_, err := p.run(ctx)
	open, undecided := errors.AsType[*Undecided](err)
	if undecided && open.Timeout > 0 {
		open.Timeout, f.TimedOut = f.Timeout, true
	}
	// The sizes that were refuted on the way need no second proof, unless that may rest on what we cannot generate.
	if undecided && explain && !slices.ContainsFunc(p.analysis.Reasons(), isLimitation) {
		f.sizes.Min = max(f.sizes.Min, open.NoneUpTo+1)
	}
	if err == nil {
		f.Model, f.sizes.Max = p.witness, min(f.sizes.Max, p.witness.Size()-1)
	}
	return err
}
