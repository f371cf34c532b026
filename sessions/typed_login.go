package sessions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/ask"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/foreground"
	"hearth/sessions/internal/shell"
	"hearth/sessions/typedssh"
	"hearth/vt"
)

const (
	// maxAdoptions is how many times the pane looks for a typed login's shell. A router is then left alone.
	maxAdoptions = 3
	// adoptionLimit is how long one such look may take.
	adoptionLimit = 20 * time.Second
)

// typedLogin is an ssh that the user typed at a local pane's own prompt, and that shares its connection
// as package typedssh arranges. The pane's lock guards it.
type typedLogin struct {
	pid int
	// made is zero until ssh has logged in.
	made typedssh.Login
	// adopted says that the host has shown a POSIX shell, and tries counts the attempts to find one.
	adopted bool
	tries   int
	// innerShell is that shell, if it has our integration. dir is its folder.
	innerShell *innerShell
	dir        string
}

// currentLogin brings the pane's typed login up to date, and returns it. It is nil unless such a login is in the foreground.
func (p *Pane) currentLogin() *typedLogin {
	s, job := &p.shell, p.foreground()
	if argv := job.Argv(); len(argv) == 0 || argv[0] != typedssh.Link(p.scriptDir) {
		s.login = nil
		return nil
	}
	if s.login == nil || s.login.pid != job.ID {
		s.login = &typedLogin{pid: job.ID}
	}
	if made := typedssh.Current(p.scriptDir, job.ID); made != s.login.made {
		if s.login.made != (typedssh.Login{}) { // the link has dropped
			s.innerShells = nil
			p.endVisits(0)
		}
		s.login = &typedLogin{pid: job.ID, made: made}
	}
	return s.login
}

// loginOf returns a copy of the pane's typed login, if that is the process with this id.
func (p *Pane) loginOf(pid int) *typedLogin {
	p.mu.Lock()
	defer p.mu.Unlock()
	if login := p.currentLogin(); login != nil && login.pid == pid {
		return login.copy()
	}
	return nil
}

// copy returns a copy that can be used without the lock, or nil for nil.
func (l *typedLogin) copy() *typedLogin {
	if l == nil {
		return nil
	}
	c := *l
	if l.innerShell != nil {
		c.innerShell = new(*l.innerShell)
	}
	return &c
}

// start says which terminal of the host is the login's.
func (l *typedLogin) start() foreground.Start {
	start := foreground.Start{Since: l.made.Since, SameConnection: true}
	if l.innerShell != nil {
		start.PID = l.innerShell.pid
	}
	return start
}

// shared returns host set up to use the connection of the login's control master, while there is one.
func (l *typedLogin) shared(host hosts.Target) hosts.Target {
	if l != nil {
		host.Settings.ControlSocket = l.made.Socket
	}
	return host
}

// walkFromLogin returns a walk that starts on the host of a typed login. It never opens a new login. The caller calls
// release.
func (p *Pane) walkFromLogin(ctx context.Context, login *typedLogin, host hosts.Target) (_ *walk, release func(), _ error) {
	onlyShared := host
	onlyShared.Settings.ControlOnly = true
	conn, err := p.hosts.Connect(ask.With(ctx, nil), onlyShared)
	if err != nil {
		return nil, nil, err
	}
	w := &walk{pane: p, place: Place{Host: &host}, machine: conn, runner: conn.Runner(), start: login.start(), hops: 1}
	return w, conn.Release, nil
}

// adoptLogin gives the shell of a typed login our integration, once that shows an empty prompt.
// Until then nothing runs on the host, which may be a router or have a forced command.
func (p *Pane) adoptLogin(ctx context.Context, host hosts.Target) {
	var login, snapshot *typedLogin
	var before activity
	p.With(func(*vt.Terminal) {
		l := p.currentLogin()
		if l == nil || l.made.Socket != host.Settings.ControlSocket || l.made.Socket == "" || l.adopted || l.tries >= maxAdoptions {
			return
		}
		if prompt, ok := p.promptOnScreen(""); ok && strings.HasSuffix(prompt, " ") && p.linesAreIdle() {
			l.tries++
			login, snapshot, before = l, l.copy(), p.activity
		}
	})
	if login == nil || p.agentDisabled(ctx, &host) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, adoptionLimit)
	defer cancel()
	w, release, err := p.walkFromLogin(ctx, snapshot, host)
	if err != nil {
		return
	}
	defer release()
	if err := w.inspect(ctx); err != nil {
		return
	}

	// The check ran without holding back the user's keys, so it is valid only if nothing has happened since.
	defer p.holdInput()()
	integrable := w.front.Hop == nil && w.view == nil && slices.Contains([]string{"bash", "zsh", "fish"}, w.front.Shell)
	undisturbed := false
	p.With(func(*vt.Terminal) {
		if p.activity != before { // that try does not count
			login.tries--
		}
		prompt, _ := p.promptOnScreen("")
		// To the terminal, a question of `read -e` in a start-up file is the same as bash's prompt.
		undisturbed = p.activity == before && p.holds == 1 && (w.front.Shell != "bash" || shell.NamesPlace(prompt))
		login.adopted = undisturbed && !integrable
	})
	if !undisturbed || !integrable || !p.mayReport(w.front, nil, false) || !p.locating.TryLock() {
		return
	}
	defer p.locating.Unlock()
	p.With(func(*vt.Terminal) { login.adopted = true })
	_, _ = w.askInnerShell(ctx, w.place, true) // without an answer it stays a plain shell
}

// linesAreIdle reports whether nothing is typed, and no agent line is on its way.
func (p *Pane) linesAreIdle() bool {
	return p.shell.unsent.Empty() && p.shell.erased == nil && p.holds == 0
}

// Confirm asks whether the agent may act in the place of an agent line, unless the user has agreed to that already.
// If they decline, the error is ask.ErrCancelled.
func (p *Pane) Confirm(ctx context.Context, place Place) error {
	if place.unconfirmed == 0 {
		return nil
	}
	w := p.newWalk()
	if err := w.inspect(ctx); err != nil {
		return err
	}
	if w.front.Hop == nil || w.front.Process.PID != place.unconfirmed {
		return fmt.Errorf("nothing was run, since you have left %s", place.Host.Name)
	}
	return w.takeHop(ctx)
}
