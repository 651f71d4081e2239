package solve

import (
	"context"

	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
)

// PrepareBriefly returns a search if one of the attempts at construction works, and else nil. It proves nothing.
func PrepareBriefly(ctx context.Context, problem Problem, seed uint64) *Search {
	p := problem.begin(ctx, seed)
	s, _ := p.try(ctx, build.LimitsFor(p.catalogue), 0, p.Attempts)
	return s
}
