package hunt

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A race runs subjects on models in parallel, with the outcome of running them one by one.
type race struct {
	subjects []Subject
	limit    time.Duration
	slowest  time.Duration // of the runs that passed
}

type trial struct {
	model   *model.Model
	failure *Failure
	err     error
	took    time.Duration
	done    chan struct{}
}

// run returns the first trial with a failure that counts, or nil. It tells tried of each model in
// order, up to that one.
func (r *race) run(ctx context.Context, models iter.Seq[*model.Model], counts func(*Failure) bool, tried func(*model.Model)) (*trial, error) {
	ctx, cancel := context.WithCancel(ctx)
	queue := make(chan *trial, len(r.subjects))
	var jobs sync.WaitGroup
	defer func() { cancel(); close(queue); jobs.Wait() }()
	for _, subject := range r.subjects {
		jobs.Go(func() {
			for t := range queue {
				start := time.Now()
				if ctx.Err() == nil {
					t.failure, t.err = subject(ctx, t.model, r.limit)
				}
				t.took = time.Since(start)
				close(t.done)
			}
		})
	}
	var underWay []*trial
	settle := func(leave int) (*trial, error) {
		for ; len(underWay) > leave; underWay = underWay[1:] {
			t := underWay[0]
			if <-t.done; ctx.Err() != nil {
				return nil, context.Cause(ctx)
			} else if t.err != nil {
				return nil, t.err
			}
			if tried(t.model); t.failure == nil {
				r.slowest = max(r.slowest, t.took)
			} else if counts(t.failure) {
				return t, nil
			}
		}
		return nil, nil
	}
	for m := range models {
		t := &trial{model: m, done: make(chan struct{})}
		queue <- t
		underWay = append(underWay, t)
		if won, err := settle(len(r.subjects) - 1); won != nil || err != nil {
			return won, err
		}
	}
	return settle(0)
}
