package explore

import (
	"context"
	"fmt"
	"runtime/debug"
)

// The limits of a search.
const (
	DefaultStates = 2_000_000
	MaxStates     = 1 << idBits / 2
	// All else is limited in proportion to the states.
	bytesPerState    = 200
	workPerState     = 600
	matchingPerState = 120
	// A search within the limits for so many states is small: it waits for no turn.
	smallStates = DefaultStates / 64
)

// A Cost is what a system has spent.
type Cost struct {
	Bytes, Work int
	// Matching is the work of a matcher. What that remembers depends on the cores, so the count may too.
	Matching int
}

// passes returns the limit that a search with so many states has passed, or "".
func (c Cost) passes(states, mostStates, scale int) string {
	switch {
	case states > mostStates:
		return fmt.Sprintf("the limit of %d configurations", mostStates)
	case c.Bytes > scale*bytesPerState:
		return fmt.Sprintf("the limit of %d MB", scale*bytesPerState/1e6)
	case c.Work > scale*workPerState, c.Matching > scale*matchingPerState:
		return "the limit on work"
	}
	return ""
}

// A budget is the limits of one search.
type budget struct {
	asked     int    // states; 0 for the default
	queue     *Queue // once it has its turn
	collected int    // bytes that it held at the last collection
}

// reached returns the limit that ends the search, or "". By default each explosion leaves later
// searches a quarter of its limits, so that many take little longer than one.
func (b *budget) reached(ctx context.Context, states int, c Cost) string {
	if b.queue == nil && c.passes(states, smallStates, smallStates) != "" {
		b.queue = AwaitTurn(ctx)
	}
	b.collect(c.Bytes)
	switch {
	case ctx.Err() != nil:
		return "the time-out"
	case b.asked > 0:
		return c.passes(states, b.asked, max(b.asked, DefaultStates))
	case b.queue == nil:
		return ""
	}
	most := max(DefaultStates>>(2*b.queue.explosions), smallStates)
	limit := c.passes(states, most, most)
	if limit == "" {
		return ""
	}
	if b.queue.explosions++; most < DefaultStates {
		limit += " (lowered since an earlier exploration has reached its own; see --max-states)"
	}
	return limit
}

// collect frees outgrown lists, and what the search before has left. The collector would wait until the
// heap is several times as large, and a heap with no pointers costs it next to nothing.
func (b *budget) collect(bytes int) {
	const step = 48 << 20
	if bytes > b.collected+max(step, b.collected/4) {
		b.collected = bytes
		debug.FreeOSMemory()
	}
}
