package cmdutil

import (
	"context"
	"errors"
	"fmt"
)

// Exit statuses besides 0.
const (
	ExitFailed   = 1
	ExitUsage    = 2
	ExitDeclined = 3
)

// ExitError ends the program with a status. A nil err prints nothing.
type ExitError struct {
	Status int
	Err    error
}

func (e ExitError) Error() string { return fmt.Sprint(e.Err) }

func (e ExitError) Unwrap() error { return e.Err }

// UsageError marks err as wrong usage, which ends the program with [ExitUsage].
func UsageError(err error) error { return ExitError{Status: ExitUsage, Err: err} }

// ExplainCancel turns a cancelled context's error into "interrupted".
func ExplainCancel(err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}
