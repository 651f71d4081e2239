package hunt

import (
	"context"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
)

// Shrink returns the simplest valid model that it reaches from m without losing a property. It takes
// one test of the property for each job.
func Shrink(ctx context.Context, m *model.Model, amender *solve.Amender, tests []func(context.Context, *model.Model) bool) (*model.Model, error) {
	const mostRuns = 5000
	holds, race := &Failure{Causes: []string{""}}, &race{}
	for _, test := range tests {
		race.subjects = append(race.subjects, func(ctx context.Context, m *model.Model, _ time.Duration) (*Failure, error) {
			if test(ctx, m) {
				return holds, nil
			}
			return nil, nil
		})
	}
	r := &Result{Failure: holds, Model: m}
	err := shrinkResult(ctx, r, race, amender, mostRuns, nil)
	return r.Model, err
}
