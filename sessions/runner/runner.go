// Package runner runs single commands without a terminal, and reads and
// replaces files, on the machine where an agent works.
package runner

import (
	"context"
	"errors"
	"io"
	"time"
)

// DefaultLimit is how long a command may run unless it names its own limit.
const DefaultLimit = 15 * time.Minute

// Errors that callers can act on.
var (
	ErrTimeLimit = errors.New("the command ran past its time limit and was stopped")
	ErrTooLarge  = errors.New("the file is too large")
)

// Command is one shell command line.
type Command struct {
	Line  string
	Dir   string
	Limit time.Duration // zero means DefaultLimit
}

// Runner is a machine to work on. Implementations are safe for concurrent use.
type Runner interface {
	// Run runs a command with empty input in a fresh shell, copies its standard
	// output and error to output, and returns its exit status; 128+N stands for
	// signal N. When ctx or the limit ends, so does everything that it started.
	// The error is nil whenever the command ended by itself.
	Run(ctx context.Context, c Command, output io.Writer) (status int, err error)
	// ReadFile reads a regular file of at most limit bytes, by absolute path.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
	// WriteFile creates or replaces a file, by absolute path, in one step. It
	// writes through symbolic links, and keeps the mode and the owner.
	WriteFile(ctx context.Context, path string, data []byte) error
}
