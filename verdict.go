package modelsmith

import (
	"errors"
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A Reason is an invariant, a multiplicity or a bound.
type Reason struct {
	Position  Position `json:"position,omitzero"`
	Text      string   `json:"text"`
	Invariant string   `json:"invariant,omitempty"` // as Class::name
	// Attempts is, in an UndecidedError, the number of attempts that it defeated.
	Attempts int `json:"attempts,omitempty"`
}

// A NoModelError is the proof that no valid model lies within the bounds.
type NoModelError struct {
	Message  string   `json:"message"`  // with the bounds and roots that it holds for
	Conflict []Reason `json:"conflict"` // what cannot all hold
	AnySize  bool     `json:"any_size"` // no other size would help
	// NearestSizes are those below and above the bounds at which a model was found.
	NearestSizes []int `json:"nearest_sizes,omitempty"`
}

func (e *NoModelError) Error() string { return e.Message }

// An UndecidedError says that no model was found, and that none is ruled out.
type UndecidedError struct {
	Message  string   `json:"message"`
	Blockers []Reason `json:"blockers"` // what stood in the way, the most frequent first
	Attempts int      `json:"attempts"` // that failed
	TimedOut bool     `json:"timed_out"`
	Models   int      `json:"models"` // that were made before
}

func (e *UndecidedError) Error() string { return e.Message }

func newReason(r count.Reason, attempts int) Reason {
	reason := Reason{Position: newPosition(r.Pos()), Text: r.String(), Attempts: attempts}
	if r.Invariant != nil && r.Bound == "" {
		reason.Invariant = r.Invariant.String()
	}
	return reason
}

// verdict gives the search's errors their public types.
func verdict(err error, made int) error {
	if none, ok := errors.AsType[*solve.NoModel](err); ok {
		e := &NoModelError{Message: none.Error(), Conflict: []Reason{}, AnySize: none.AnySize, NearestSizes: none.NearestSizes}
		for _, r := range none.Conflict {
			e.Conflict = append(e.Conflict, newReason(r, 0))
		}
		return e
	}
	if open, ok := errors.AsType[*solve.Undecided](err); ok {
		e := &UndecidedError{Message: open.Error(), Blockers: []Reason{}, Attempts: open.Attempts, TimedOut: open.Timeout > 0, Models: made}
		if made > 0 {
			e.Message = fmt.Sprintf("after the first %d, %s", made, e.Message)
		}
		for _, b := range open.Blockers {
			e.Blockers = append(e.Blockers, newReason(b.Reason, b.Attempts))
		}
		return e
	}
	return err
}
