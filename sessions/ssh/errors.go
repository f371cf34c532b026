package ssh

import (
	"errors"
	"fmt"
)

// Errors that callers can act on, through errors.Is.
var (
	ErrUnreachable = errors.New("the host cannot be reached")
	ErrLost        = errors.New("the connection was lost")
	ErrAuth        = errors.New("the login was refused")
	ErrHostKey     = errors.New("the host's key is not trusted")
	ErrCancelled   = errors.New("the login was cancelled")
	ErrClosed      = errors.New("the connection was closed")
	ErrSessions    = errors.New("the server allows no further session")
	ErrNoSFTP      = errors.New("the server offers no SFTP")
	ErrNoShell     = errors.New("the account has no shell")
)

// ErrServerBusy is the ErrUnreachable of a server that hung up before it showed its key, as a busy one does.
var ErrServerBusy = fmt.Errorf("%w for now", ErrUnreachable)

// Retryable reports whether err came from the network, so that trying again later may work.
func Retryable(err error) bool { return errors.Is(err, ErrUnreachable) || errors.Is(err, ErrLost) }

// failure is one of the errors above with a more specific message.
type failure struct {
	kind error
	text string
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.kind }

// fail sanitizes its text, as causes often quote the server.
func fail(kind error, format string, args ...any) error {
	return &failure{kind, sanitized(fmt.Sprintf(format, args...))}
}
