package agentcore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"hearth/agentcore/internal/text"
	"hearth/internal/ask"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

const sudoRetries = 3

// passwords holds the sudo passwords that outlast a run, by account. It is safe for concurrent use.
type passwords struct {
	mu        sync.Mutex
	byAccount map[string]string
}

func (p *passwords) get(account string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byAccount[account]
}

func (p *passwords) all() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Values(p.byAccount)), func(password string) bool { return password == "" })
}

func (p *passwords) set(account, password string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byAccount == nil {
		p.byAccount = map[string]string{}
	}
	p.byAccount[account] = password
}

// account comes from the user's own settings, so that no host can claim another's password.
func account(host *hosts.Target) string {
	if host == nil {
		return ""
	}
	return host.Settings.String()
}

// authenticate gets a password that sudo accepts, if one is needed. need is what for.
func (r *run) authenticate(ctx context.Context, need string) error {
	if r.password != nil || !r.place.Sudo.NeedsPassword() {
		return nil
	}
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	cache := r.open.passwords
	if r.SudoCache != CacheSession || cache == nil {
		cache = &passwords{}
	}
	var password string
	var err error
	r.await(func() {
		password, err = askPassword(ctx, r.Runner, r.place.User+"@"+r.place.Host, need, cache.get(account(r.Host)), func(attempt int) {
			r.emit(PasswordNeeded{r.place.User, r.place.Host, attempt})
		})
	})
	cache.set(account(r.Host), password)
	switch {
	case errors.Is(err, sudo.ErrDenied): // sudo's own words will tell the model
		r.place.Sudo = sudo.Denied
		r.emit(Notice{"This user may not use sudo."})
		return nil
	case errors.Is(err, ask.ErrNobody) && r.place.Sudo == sudo.Partly:
	case errors.Is(err, ask.ErrNobody):
		return stopError{Declined, "sudo needs a password, and there is no terminal to ask on"}
	case errors.Is(err, ask.ErrCancelled):
		return stopError{Declined, "no sudo password was given"}
	case errors.Is(err, sudo.ErrWrongPassword):
		return stopError{Blocked, err.Error()}
	case err != nil:
		return err
	}
	if r.password = &password; password != "" {
		r.Secrets.AddPasswords(password)
		r.emit(PasswordAccepted{})
	}
	return nil
}

// sudoNeeds names what in the batch uses sudo.
func (b *batch) sudoNeeds() (needs []string) {
	for _, c := range b.changes {
		if c.shown.Sudo {
			needs = append(needs, "writing "+c.shown.Path)
		}
	}
	for _, c := range b.commands {
		if c.sudo {
			needs = append(needs, c.Line)
		}
	}
	return needs
}

// askPassword tries a known password, if there is one, and then asks the user. An empty answer means to go on without.
func askPassword(ctx context.Context, machine runner.Commander, who, need, known string, asking func(attempt int)) (string, error) {
	if known != "" {
		if err := sudo.Verify(ctx, machine, known); err == nil {
			return known, nil
		} else if !errors.Is(err, sudo.ErrWrongPassword) {
			return "", err
		}
	}
	question := ask.Question{
		Kind: ask.Secret, Title: "sudo password for " + text.Line(who), Accept: "Continue",
		Text: "For: " + text.Line(need) + "\nOnly sudo gets it. It is not stored, and the model never sees it.",
	}
	for attempt := 1; attempt <= 1+sudoRetries; attempt++ {
		asking(attempt)
		given, err := ask.From(ctx).Ask(ctx, question)
		if err != nil || given.Text == "" {
			return "", err
		}
		if err := sudo.Verify(ctx, machine, given.Text); err == nil {
			return given.Text, nil
		} else if !errors.Is(err, sudo.ErrWrongPassword) {
			return "", err
		}
		question.Problem = fmt.Sprintf("sudo refused that. Retry %d of %d.", attempt, sudoRetries)
	}
	return "", fmt.Errorf("sudo: %w %d times; check it with `sudo -v`", sudo.ErrWrongPassword, 1+sudoRetries)
}

func (r *run) withSudo() runner.Commander {
	if r.password == nil {
		return r.Runner
	}
	return sudo.WithPassword(r.Runner, *r.password)
}

func (r *run) files(asRoot bool) runner.Runner {
	if asRoot {
		return sudo.AsRoot(r.withSudo())
	}
	return r.Runner
}
