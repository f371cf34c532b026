package place

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

const sudoRetries = 3

// passwordCache holds the sudo passwords that outlast a run, by account. It is safe for concurrent use.
type passwordCache struct{ byAccount sync.Map }

func (c *passwordCache) get(account string) string {
	password, _ := c.byAccount.Load(account)
	known, _ := password.(string)
	return known
}

// Passwords returns the sudo passwords that are kept for the session.
func (m *Machines) Passwords() (all []string) {
	for _, password := range m.passwords.byAccount.Range {
		if password != "" {
			all = append(all, password.(string))
		}
	}
	return all
}

// account returns the cache key for a sudo password. It comes from the user's own settings, so that no host can claim
// another's password.
func (p *Place) account() string {
	if p.Host == nil {
		return p.Route.String()
	}
	return p.Host.Settings.String() + "\n" + p.Route.String()
}

// PasswordRequest says how to ask for the sudo password.
type PasswordRequest struct {
	// Need tells the user what the password is for.
	Need string
	// Recall tries the password that is kept for the session first, and Remember keeps this one.
	Recall, Remember bool
	// Asking, if set, is called before each prompt.
	Asking func(attempt int)
}

// NeedsPassword reports whether sudo would fail until Authenticate has been called.
func (p *Place) NeedsPassword() bool { return p.password == nil && p.Probed.Sudo.NeedsPassword() }

// Authenticate gets a password that sudo accepts, from the ask.Asker of ctx.
// An empty answer means to go on without one.
func (p *Place) Authenticate(ctx context.Context, request PasswordRequest) (string, error) {
	known := ""
	if request.Recall {
		known = p.machines.passwords.get(p.account())
	}
	password, err := p.askPassword(ctx, request, known)
	if request.Remember {
		p.machines.passwords.byAccount.Store(p.account(), password)
	}
	// Where some commands need no password, it is worth going on without one.
	if err == nil || errors.Is(err, ask.ErrNobody) && p.Probed.Sudo == sudo.Partly {
		p.password = &password
		return password, nil
	}
	if errors.Is(err, sudo.ErrDenied) {
		p.Probed.Sudo = sudo.Denied
	}
	return "", err
}

// ForgetPassword makes the next use of sudo ask again.
func (p *Place) ForgetPassword() { p.password = nil }

func (p *Place) askPassword(ctx context.Context, request PasswordRequest, known string) (string, error) {
	if known != "" {
		if err := sudo.Verify(ctx, p.Runner, known); err == nil {
			return known, nil
		} else if !errors.Is(err, sudo.ErrWrongPassword) {
			return "", err
		}
	}
	question := ask.Question{
		Kind: ask.Secret, Title: "sudo password for " + text.Line(p.who()), Accept: "Continue",
		Text: "For: " + text.Line(request.Need) + "\nOnly sudo gets it. It is not stored, and the model never sees it.",
	}
	for attempt := 1; attempt <= 1+sudoRetries; attempt++ {
		if request.Asking != nil {
			request.Asking(attempt)
		}
		given, err := ask.From(ctx).Ask(ctx, question)
		if err != nil || given.Text == "" {
			return "", err
		}
		if err := sudo.Verify(ctx, p.Runner, given.Text); err == nil {
			return given.Text, nil
		} else if !errors.Is(err, sudo.ErrWrongPassword) {
			return "", err
		}
		question.Problem = fmt.Sprintf("sudo refused that. Retry %d of %d.", attempt, sudoRetries)
	}
	return "", fmt.Errorf("sudo: %w %d times; check it with `sudo -v`", sudo.ErrWrongPassword, 1+sudoRetries)
}

func (p *Place) who() string {
	switch {
	case p.Probed.User != "":
		return p.Probed.Who()
	case p.Host != nil:
		return p.Host.Settings.Target()
	}
	return "this computer"
}

// HasPassword reports whether Authenticate got a password.
func (p *Place) HasPassword() bool { return p.password != nil && *p.password != "" }

// WithSudo returns the machine on which sudo gets the password, if there is one.
func (p *Place) WithSudo() runner.Commander {
	if p.password == nil {
		return p.Runner
	}
	return sudo.WithPassword(p.Runner, *p.password)
}

// Files returns the machine for reading and writing files, as the user or as root.
func (p *Place) Files(asRoot bool) runner.Runner {
	if asRoot {
		return sudo.AsRoot(p.WithSudo())
	}
	return p.Runner
}

// Elevate prepares sudo in a place that was not probed. It does nothing where sudo needs no password or is of no use.
func (p *Place) Elevate(ctx context.Context, need string) (err error) {
	if p.Probed.Sudo == "" {
		p.Probed.Sudo, err = sudo.Probe(ctx, p.Runner)
	}
	if err == nil && p.NeedsPassword() {
		_, err = p.Authenticate(ctx, PasswordRequest{Need: need, Recall: true})
	}
	return err
}
