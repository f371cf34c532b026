// Package sudo finds out what sudo allows on a machine, and gives it a password
// that reaches no process's arguments or environment, no file, and not the command's input.
package sudo

import (
	"context"
	_ "embed" // the scripts
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"hearth/sessions/runner"
)

// Access is the user's level of sudo rights.
type Access string

// The kinds of access.
const (
	Root         Access = "root" // the user has no need of it
	Missing      Access = "missing"
	Denied       Access = "denied"
	Passwordless Access = "passwordless"
	Password     Access = "password"
	Partly       Access = "partly" // some commands need no password
)

// NeedsPassword reports whether a command may be asked for a password.
func (a Access) NeedsPassword() bool { return a == Password || a == Partly }

// Usable reports whether sudo can give the user more rights.
func (a Access) Usable() bool { return a == Passwordless || a.NeedsPassword() }

// Errors of Verify.
var (
	ErrWrongPassword = errors.New("the password was refused")
	ErrDenied        = errors.New("this user may not use sudo")
)

const probeTimeout = 30 * time.Second

// -v comes first, since unlike a command it does not report a user without rights to the administrator.
// -k leaves out a recent authentication, which the later commands may not share.
const probeScript = `export LC_ALL=C
if [ "$(id -u)" = 0 ]; then echo root
elif ! command -v sudo >/dev/null; then echo missing
elif said=$(sudo -k -n -v 2>&1); then echo passwordless
else case $said in
	*'is required'*)
		if sudo -k -n true >/dev/null 2>&1; then echo passwordless
		elif sudo -k -n -l 2>/dev/null | grep -q NOPASSWD; then echo partly
		else echo password; fi ;;
	*) echo denied ;;
	esac
fi`

// Probe asks sudo, without a password.
func Probe(ctx context.Context, r runner.Commander) (Access, error) {
	said, _, err := capture(ctx, r, runner.Command{Line: probeScript})
	switch access := Access(strings.TrimSpace(said)); access {
	case Root, Denied, Passwordless, Password, Partly:
		return access, err
	}
	return Missing, err
}

var notAllowed = regexp.MustCompile(`not in the sudoers|may not run sudo|not allowed to|afraid I can't`)

// Verify tries a password once.
func Verify(ctx context.Context, r runner.Commander, password string) error {
	if len(password) > 1000 || strings.ContainsAny(password, "\x00\r\n") {
		return ErrWrongPassword // sudo could not read it
	}
	said, status, err := capture(ctx, r, runner.Command{Line: `LC_ALL=C sudo -k -S -p '' -v`, Input: password + "\n"})
	switch {
	case err != nil || status == 0:
		return err
	case notAllowed.MatchString(said):
		return ErrDenied
	}
	return ErrWrongPassword
}

func capture(ctx context.Context, r runner.Commander, c runner.Command) (string, int, error) {
	c.Dir = "/"
	c.Limit = probeTimeout
	c.SystemOnly = true
	output := &runner.Head{Room: 4 << 10}
	status, err := r.Run(ctx, c, output)
	return string(output.Data), status, err
}

var (
	//go:embed wrap.sh
	wrapScript string
	//go:embed shim.sh
	shimScript string
)

// WithPassword runs commands in which sudo, if it is found through PATH, gets the password.
// An empty one changes nothing.
func WithPassword(r runner.Commander, password string) runner.Commander {
	if password == "" {
		return r
	}
	return wrapped{r, password}
}

type wrapped struct {
	inner    runner.Commander
	password string
}

func (w wrapped) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	c.Line = fmt.Sprintf("set -- %s %s\n%s", runner.Quote(c.Line), runner.Quote(shimScript), runner.FindSystemPath+wrapScript)
	c.Input = w.password + "\n" + c.Input
	return w.inner.Run(ctx, c, output)
}
