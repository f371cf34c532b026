package hosts

import (
	"context"
	"errors"
	"sync"

	"hearth/internal/ask"
	"hearth/sessions/ssh"
	"hearth/store/vault"
)

// Connect returns the connection that all users of a target share, logging in
// if there is none. Questions that the vault cannot answer go to the ask.Asker
// of ctx. The caller releases the connection.
func (s *Store) Connect(ctx context.Context, t Target) (*ssh.Conn, error) {
	l := s.newLogin(ctx)
	conn, err := s.pool.Connect(ctx, t.Settings, l)
	// Secrets are saved after the login, because a server limits how long a login may take.
	for _, secret := range l.accepted {
		if err := s.vault.Put(ctx, secret.name, secret.value); err != nil {
			l.user.Notice("It was not kept in the vault: " + err.Error())
		}
	}
	if err != nil || t.NoTunnels {
		return conn, err
	}
	if err := s.attachTunnels(ctx, t, conn); err != nil {
		conn.Release()
		return nil, err
	}
	return conn, nil
}

func (s *Store) newLogin(ctx context.Context) *login {
	return &login{user: ask.From(ctx), vault: s.vault, remember: map[string]bool{}, tried: map[string]bool{}}
}

// login answers the questions of one login.
type login struct {
	user  ask.Asker
	vault *vault.Vault

	mu       sync.Mutex
	tried    map[string]bool // by secret's name: the vault has been asked
	remember map[string]bool // by secret's name, for typed secrets: the user wants it saved
	accepted []secret
}

type secret struct{ name, value string }

func (l *login) Notice(text string) { l.user.Notice(text) }

func (l *login) Ask(ctx context.Context, p ssh.Prompt) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := ask.Question{Kind: ask.Line, Title: p.Title, Text: p.Text, Accept: "Log in", CanRemember: p.SecretName != ""}
	switch {
	case p.Kind == ssh.HostKey:
		q.Kind, q.Accept = ask.Confirm, "Trust and connect"
	case p.Secret:
		q.Kind = ask.Secret
	}
	if p.Retry {
		q.Problem = "That was refused."
	}
	if name := p.SecretName; name != "" && !l.tried[name] {
		l.tried[name] = true
		switch value, err := l.vault.Get(ask.With(ctx, l.user), name); {
		case err == nil:
			return value, nil
		case !errors.Is(err, vault.ErrNotFound) && !errors.Is(err, ask.ErrCancelled):
			l.user.Notice(err.Error())
		}
	} else if _, typedBefore := l.remember[name]; name != "" && p.Retry && !typedBefore {
		q.Problem = "The one in the vault was refused."
	}
	answer, err := l.user.Ask(ctx, q)
	switch {
	case errors.Is(err, ask.ErrCancelled):
		return "", ssh.ErrCancelled
	case p.Kind == ssh.HostKey:
		return ssh.Yes, err
	}
	l.remember[p.SecretName] = answer.Remember && q.CanRemember
	return answer.Text, err
}

func (l *login) Accepted(p ssh.Prompt, answer string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.remember[p.SecretName] {
		l.accepted = append(l.accepted, secret{p.SecretName, answer})
	}
}
