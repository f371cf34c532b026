package runner

import (
	"context"
	"errors"
	"io"
	"strings"
	"syscall"
	"time"

	"hearth/internal/replace"
)

// DefaultLimit is how long a command may run unless it names its own limit.
const DefaultLimit = 15 * time.Minute

// Errors that callers can act on.
var (
	ErrTimeLimit = errors.New("the command ran past its time limit and was stopped")
	ErrDetached  = errors.New("the command was left running")
	ErrTooLarge  = errors.New("the file is too large")
	// ErrNoSpace is what a local write reports, so that one errors.Is check works for every machine.
	ErrNoSpace error = syscall.ENOSPC
)

// Command is one shell command line.
type Command struct {
	Line  string
	Dir   string
	Limit time.Duration // zero means DefaultLimit
	// Env, if set, replaces the variables that the machine would give the command.
	Env Env
	// SystemOnly is for Hearth's own scripts. Their PATH has only the SystemDirs, and no variable puts code into their programs.
	SystemOnly bool
	// Input is the command's standard input, without NUL bytes. It never shows in a process's arguments.
	Input string
	// Sandboxed says that the command only reads. It gets no search path that leads into the working folder,
	// and runs in a sandbox if the Runner is a Sandboxer that has one.
	Sandboxed bool
	// Access lists the permissions that the sandbox grants besides reading.
	Access Access
	// Job, if set, keeps Run going for as long as anything that the command started holds its output open.
	// A Runner that cannot do that ignores it.
	Job *Job
}

// Job follows a command that may leave something running, as `server &` does.
type Job struct {
	// Exited is called, on any goroutine, if the command's shell ends and its output stays open.
	// From then on, what is left outlives a cut connection and Hearth itself.
	Exited func(status int)
	// Detach, once it is closed, makes Run return ErrDetached. The processes go on, and their output is thrown away.
	Detach <-chan struct{}
}

// Relay is a shell script that copies a Job's output. Once nobody reads the output, it discards it, so that no process
// dies of a closed pipe.
const Relay = `trap '' PIPE HUP; cat 2>/dev/null; exec cat >/dev/null 2>&1`

// Access is a set of things that the sandbox denies unless a command needs them.
type Access uint8

// The members of an Access.
const (
	Network Access = 1 << iota // sockets of any family but Unix and netlink
	Sockets                    // connections to the Unix sockets of other programs
	Signals                    // signals to processes that the command did not start
)

// Quote makes s one word for a POSIX shell.
func Quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Commander is the part of a Runner that runs commands.
type Commander interface {
	Run(ctx context.Context, c Command, output io.Writer) (status int, err error)
}

// Sandboxer is a Runner that may honour Command.Sandboxed.
type Sandboxer interface {
	// Sandbox names the sandbox, or says why there is none.
	Sandbox() (name string, err error)
}

// Runner is a machine to work on. Implementations are safe for concurrent use.
type Runner interface {
	// Run runs a command in a fresh shell, copies its standard
	// output and error to output, and returns its exit status; 128+N stands for
	// signal N. When ctx or the limit ends, so does everything that it started.
	// The error is nil whenever the command ended by itself.
	Run(ctx context.Context, c Command, output io.Writer) (status int, err error)
	// ReadFile reads a regular file of at most limit bytes, by absolute path.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
	// WriteFile creates or replaces a file, by absolute path, as [replace.Edit] does.
	// It fails with replace.ErrChanged if the file is no longer as expected.
	WriteFile(ctx context.Context, path string, data []byte, expected replace.Precondition) error
	// RemoveFile deletes a file, by absolute path, on the same condition.
	RemoveFile(ctx context.Context, path string, expected replace.Precondition) error
}
