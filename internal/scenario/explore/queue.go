package explore

import "context"

// A Queue lines up the tests of a run. A search grows large only once all tests before its own have
// ended, so many tests need no more memory than one, and what it may spend does not depend on timing.
// The zero Queue is ready.
type Queue struct {
	last       <-chan struct{} // closed when all tests so far have ended
	explosions int             // searches that have reached a default limit; for the test whose turn it is
}

type place struct {
	*Queue
	turn <-chan struct{} // nil for the first
}

type placeKey struct{}

// Join returns the context for the next test, and what to call when that has ended.
func (q *Queue) Join(ctx context.Context) (_ context.Context, leave func()) {
	p, ended := place{q, q.last}, make(chan struct{})
	q.last = ended
	return context.WithValue(ctx, placeKey{}, p), func() {
		go func() {
			if p.turn != nil {
				<-p.turn
			}
			close(ended)
		}()
	}
}

// AwaitTurn returns the queue that a context has joined, or one of its own, when its turn has come or it has ended.
func AwaitTurn(ctx context.Context) *Queue {
	p, joined := ctx.Value(placeKey{}).(place)
	if !joined {
		return &Queue{}
	} else if p.turn == nil {
		return p.Queue
	}
	select {
	case <-p.turn:
		return p.Queue
	case <-ctx.Done():
		return &Queue{}
	}
}
