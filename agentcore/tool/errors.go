package tool

import (
	"context"
	"errors"
	"strings"

	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
)

// EndsRun reports whether err is a failure that a model cannot work around.
func EndsRun(err error) bool {
	for _, fatal := range []error{context.Canceled, runner.ErrNoSpace, runner.ErrTimeLimit, ssh.ErrLost, ssh.ErrClosed} {
		if errors.Is(err, fatal) {
			return true
		}
	}
	return errors.As(err, new(event.StopError)) || errors.As(err, new(history.WriteError)) || errors.As(err, new(*hosts.DisabledError))
}

// EditError says why a file was not edited.
type EditError struct {
	Edit event.Edit
	Err  error
	// Nearest holds the lines of the file that are most like the text that was not found.
	Nearest string
}

func (e *EditError) Error() string { return e.Err.Error() }
func (e *EditError) Unwrap() error { return e.Err }

// MistakeError says why a command would give a wrong result.
type MistakeError struct{ Problem string }

func (e MistakeError) Error() string { return strings.TrimSuffix(e.Problem, ".") }
