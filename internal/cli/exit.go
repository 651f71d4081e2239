package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// The exit statuses. An error that is not an exitError means bad input.
const (
	exitYes         = 0
	exitNo          = 1
	exitBadInput    = 2
	exitUndecided   = 3
	exitInterrupted = 130 // as shells report a Ctrl-C
)

// An exitError ends a command with a status. Its cause is printed, and is nil if the command has
// said all that there is to say.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d: %v", e.status, e.cause) }

func (e *exitError) Unwrap() error { return e.cause }

// exit returns the error that ends a command with a status, after printing cause unless it is nil.
func exit(status int, cause error) error { return &exitError{status, cause} }

// usageError words a wrong use of a command.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	d := diag.New(diag.Pos{}, "usage", format, args...)
	d.Notes = []diag.Note{{Message: fmt.Sprintf("usage: %s; see %s --help", cmd.UseLine(), cmd.CommandPath())}}
	return d
}

// finish prints what a command ended with, and returns the exit status.
func (a *app) finish(err error) int {
	status := statusOf(err)
	if e, ok := errors.AsType[*exitError](err); ok {
		err = e.cause
	}
	if status == exitInterrupted {
		err = diag.New(diag.Pos{}, "interrupted", "interrupted")
	}
	if err == nil {
		return status
	}
	if a.json && !a.printedJSON {
		document := struct {
			Errors []modelsmith.Diagnostic `json:"errors"`
		}{modelsmith.Diagnostics(err)}
		if a.printJSON(document) == nil {
			return status
		}
	}
	a.printError(err)
	return status
}

func statusOf(err error) int {
	e, hasStatus := errors.AsType[*exitError](err)
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case hasStatus:
		return e.status
	case slices.ContainsFunc(diag.From(err), func(d *diag.Diagnostic) bool { return !diag.IsUndecided(d.Code) }):
		return exitBadInput
	}
	return exitUndecided
}
