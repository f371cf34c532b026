package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"hearth/sessions/ssh"
)

// ErrFull says that the target has no room left.
var ErrFull = errors.New("the disk is full")

// failure is an error that is ready to be shown.
type failure struct {
	cause error
	text  string
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.cause }

func fail(cause error, name, text string) error { return &failure{cause, Shown(name) + ": " + text} }

func explained(err error) bool {
	var known *failure
	return err == nil || errors.As(err, &known) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// explain wraps a system error about name in a message that gives the next step.
func explain(name string, err error) error {
	switch {
	case explained(err):
		return err
	case errors.Is(err, ErrFull), errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fail(ErrFull, name, "the disk or your quota is full; free some space and try again")
	case errors.Is(err, syscall.EROFS):
		return fail(fs.ErrPermission, name, "the disk is read-only; choose another folder")
	case errors.Is(err, syscall.ENOTEMPTY):
		return fail(err, name, "the folder is not empty; look at what is left in it")
	case errors.Is(err, fs.ErrPermission):
		return fail(fs.ErrPermission, name, "permission denied; check its owner and mode, and those of its folder")
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return fail(fs.ErrNotExist, name, "no such file or folder; check the path")
	case errors.Is(err, fs.ErrExist):
		return fail(fs.ErrExist, name, "it already exists; choose another name")
	}
	var onePath *fs.PathError
	var twoPaths *os.LinkError
	if errors.As(err, &onePath) {
		err = onePath.Err
	} else if errors.As(err, &twoPaths) {
		err = twoPaths.Err
	}
	return fail(err, name, Shown(err.Error()))
}

// fatal reports whether the files after this one would fail as well.
func fatal(err error) bool {
	return errors.Is(err, ssh.ErrLost) || errors.Is(err, ErrFull) || errors.Is(err, errTooMany) ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
