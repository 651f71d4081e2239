// Package ocltest holds the assertions of generated tests. A test that meets an operation with no body
// is skipped.
package ocltest

import (
	"errors"
	"slices"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/codegen/support/ocl"
)

func skipIfMissing(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, ocl.ErrMissingBody) {
		t.Skip(err)
	}
}

// Must ends the test if there is an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if skipIfMissing(t, err); err != nil {
		t.Fatal(err)
	}
}

// Result is like Must for a call with a result: Result(call())(t).
func Result[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		Must(t, err)
		return result
	}
}

// AssertRefused checks that a constraint refuses a change, and that every object stays as it was.
func AssertRefused(t *testing.T, model *ocl.Model, kind ocl.ConstraintKind, constraint string, change func() error) {
	t.Helper()
	before := model.String()
	err := change()
	skipIfMissing(t, err)
	isWanted := func(v ocl.Violation) bool { return v.Kind == kind && v.Constraint == constraint }
	var refusal *ocl.ViolationError
	if !errors.As(err, &refusal) || !slices.ContainsFunc(refusal.Violations, isWanted) {
		t.Fatalf("the error is %v, want a refusal by the %s %s", err, kind, constraint)
	}
	if after := model.String(); after != before {
		t.Errorf("the refused change has left\n%swant\n%s", after, before)
	}
}

// AssertValue checks that two values are equal, as OCL sees them.
func AssertValue(t *testing.T, want, got any) {
	t.Helper()
	if !ocl.Equal(want, got) {
		t.Errorf("got %s, want %s", ocl.Spell(got), ocl.Spell(want))
	}
}

// AssertInOrder checks the values of a collection.
func AssertInOrder[T any](t *testing.T, got *ocl.Collection[T], want ...any) {
	t.Helper()
	AssertValue(t, ocl.Of(ocl.Sequence, want...), ocl.Convert(ocl.Sequence, got))
}

// AssertInAnyOrder checks the values of a collection, and how often each occurs.
func AssertInAnyOrder[T any](t *testing.T, got *ocl.Collection[T], want ...any) {
	t.Helper()
	AssertValue(t, ocl.Of(ocl.Bag, want...), ocl.Convert(ocl.Bag, got))
}
