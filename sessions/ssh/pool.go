package ssh

import (
	"context"
	"fmt"
	"sync"

	"hearth/sessions/sshconfig"
)

// Pool keeps one connection for each set of settings. The zero value is ready, and it is safe for concurrent use.
type Pool struct {
	mu     sync.Mutex
	shares map[string]*sharedLogin
}

// sharedLogin is a login and, once ready is closed, its result.
type sharedLogin struct {
	ready     chan struct{}
	link      *link
	secrets   []string
	err       error
	abandoned bool // the caller who was logging in gave up or could not ask, so the others must try for themselves
	users     int  // under Pool.mu
}

// Conn is one user's reference to a shared connection. It is safe for concurrent use.
type Conn struct {
	link     *link
	settings sshconfig.Settings
	secrets  []string
	release  func()
}

// Connect returns the live connection for s, or logs in. Callers that come during a login wait for it and
// share its result. ctx covers the login only. With a nil prompter nothing is asked, as in BatchMode.
func (p *Pool) Connect(ctx context.Context, s sshconfig.Settings, prompter Prompter) (*Conn, error) {
	key := shareKey(s)
	for {
		sh, first := p.join(key)
		if first {
			sh.link, sh.secrets, sh.err = connectRecordingSecrets(ctx, s, prompter)
			sh.abandoned = ctx.Err() != nil || (prompter == nil || s.BatchMode) && !Retryable(sh.err)
			close(sh.ready)
		} else {
			select {
			case <-sh.ready:
			case <-ctx.Done():
				p.leave(key, sh)
				return nil, context.Cause(ctx)
			}
		}
		if sh.err == nil {
			return &Conn{sh.link, s, sh.secrets, sync.OnceFunc(func() { p.leave(key, sh) })}, nil
		}
		p.leave(key, sh)
		if first || !sh.abandoned {
			return nil, sh.err
		}
	}
}

// shareKey leaves out what only concerns a session, a tunnel or how a login behaves.
func shareKey(s sshconfig.Settings) string {
	s.Alias = ""
	s.RemoteCommand = ""
	s.SendEnv = nil
	s.SetEnv = nil
	s.BatchMode = false
	s.Forwards = nil
	return fmt.Sprint(s, s.ControlSocket, s.ControlOnly)
}

func (p *Pool) join(key string) (sh *sharedLogin, first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	sh = p.shares[key]
	first = sh == nil || closed(sh.ready) && (sh.err != nil || closed(sh.link.done))
	if first {
		if p.shares == nil {
			p.shares = map[string]*sharedLogin{}
		}
		sh = &sharedLogin{ready: make(chan struct{})}
		p.shares[key] = sh
	}
	sh.users++
	return sh, first
}

func (p *Pool) leave(key string, sh *sharedLogin) {
	p.mu.Lock()
	defer p.mu.Unlock()
	sh.users--
	if sh.users > 0 {
		return
	}
	if p.shares[key] == sh {
		delete(p.shares, key)
	}
	if sh.link != nil {
		sh.link.end(ErrClosed)
	}
}

// Release drops this reference; the last one closes the connection and its sessions. Calling it again does nothing.
func (c *Conn) Release() { c.release() }

// OnRelease makes Release call do first. Call it before the Conn is shared.
func (c *Conn) OnRelease(do func()) {
	release := c.release
	c.release = sync.OnceFunc(func() {
		do()
		release()
	})
}

// SameLink reports whether two references are to one connection.
func (c *Conn) SameLink(other *Conn) bool { return c.link == other.link }

// Settings returns what Connect was given.
func (c *Conn) Settings() sshconfig.Settings { return c.settings }

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.link.done }

// Err is nil until Done is closed, and then ErrLost or ErrClosed.
func (c *Conn) Err() error {
	if !closed(c.link.done) {
		return nil
	}
	return c.link.err
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// await returns when ctx ends even if work, which the network may hold up, does not.
// discard, if not nil, gets a result that came too late.
func await[T any](ctx context.Context, work func() (T, error), discard func(T)) (T, error) {
	var result, zero T
	if ctx.Err() != nil {
		return zero, context.Cause(ctx)
	}
	done := make(chan error)
	go func() {
		var err error
		result, err = work()
		select {
		case done <- err:
		case <-ctx.Done():
			if err == nil && discard != nil {
				discard(result)
			}
		}
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}
