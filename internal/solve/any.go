package solve

import (
	"context"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Any returns the first model that the search comes upon. Its errors are as for Prepare.
func Any(ctx context.Context, problem Problem, seed uint64) (*model.Model, error) {
	p := &preparation{Problem: problem, seed: seed, explain: true}
	_, err := p.run(ctx)
	return p.witness, err
}
