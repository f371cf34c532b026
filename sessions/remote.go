package sessions

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/internal/ask"
	"hearth/sessions/durable"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/netwatch"
	"hearth/sessions/internal/relink"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
	"hearth/vt"
)

// Remote is a host for a pane.
type Remote struct {
	// Host is a saved host's name, an alias of the ssh config, or user@host:port.
	Host string
	// Typed, if set, is the resolved form of Host: the host of a typed ssh, which only that command line describes.
	Typed *hosts.Target
	Store *hosts.Store
	Asker ask.Asker
	// Dormant makes the pane wait for Enter before it connects.
	Dormant    bool
	Durability Durability
	// Session, if set, is the ID of a durable session to attach.
	Session string
}

// Link is the state of a pane's connection.
type Link uint8

// The values of Link.
const (
	Local Link = iota
	Connecting
	Connected
	Down // waiting for the retry delay or for Enter
)

// remote is guarded by the pane's lock.
type remote struct {
	Remote
	link   Link
	target *hosts.Target // once it is resolved
	conn   *ssh.Conn     // while it is connected
	retry  chan struct{}
	follow *time.Timer

	hangUp context.CancelCauseFunc // ends the present shell

	session *durable.Session // nil in a plain pane
	// ownsScreen says that the screen belongs to the session's programs, even while the link is down. Hearth's messages
	// then go into the note instead.
	ownsScreen  bool
	note, cause string
	finishing   bool
	exited      bool // the host has ended the session

	interrupted bool
	lastDropped time.Time // when a key in the middle of a line was last dropped
}

func newRemote(r Remote) *remote {
	made := &remote{Remote: r, link: Connecting, retry: make(chan struct{}, 1)}
	if durable.IsID(r.Session) {
		made.session, made.Durability = durable.Existing(r.Session), Durable
	}
	return made
}

// Link is the state of the pane's connection.
func (p *Pane) Link() Link {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote == nil {
		return Local
	}
	return p.remote.link
}

// Host is the name of the pane's host, or "".
func (p *Pane) Host() string {
	if p.remote == nil {
		return ""
	}
	return p.remote.Host
}

// Target is the host as the pane last connected to it; nil if it never has.
func (p *Pane) Target() *hosts.Target {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote == nil {
		return nil
	}
	return p.remote.target
}

// takesKey consumes the keys of a pane without a connection: Enter retries, and Ctrl+D gives up, as does Ctrl+C in a
// first login. A durable pane never gives up this way, since the key may be meant for an editor in it. A line that is
// begun while disconnected is dropped whole, since the end of a command can be another command.
func (r *remote) takesKey(k vt.Key, giveUp func()) bool {
	enter := k.Code == vt.KeyEnter || k.Code == vt.KeyPadEnter
	switch {
	case k.Action == vt.Release:
		return false
	case r.link != Connected && !r.ownsScreen && k.Mods == vt.Ctrl && (k.Code == 'd' || k.Code == 'c' && !r.interrupted):
		giveUp()
		return true
	case !r.dropsInput():
		return false
	case enter && r.link == Down:
		r.reconnect()
	}
	r.lastDropped = time.Now()
	if enter {
		r.lastDropped = time.Time{}
	}
	return true
}

// dropsInput allows typing ahead only into a first login that asks nothing.
func (r *remote) dropsInput() bool {
	return r.link != Connected && r.interrupted || time.Since(r.lastDropped) < relink.TypingPause
}

// interrupt drops what was typed ahead, and what is typed until there is a shell.
func (p *Pane) interrupt() {
	p.updateAndNotify(func() { p.remote.interrupted = true })
	p.input.take()
}

func (r *remote) reconnect() {
	select {
	case r.retry <- struct{}{}:
	default:
	}
}

// Reconnect does what Enter does in a pane whose link is down.
func (p *Pane) Reconnect() {
	if p.Link() == Down {
		p.remote.reconnect()
	}
}

func (p *Pane) setLink(link Link, conn *ssh.Conn) {
	p.updateAndNotify(func() {
		p.remote.link, p.remote.conn = link, conn
		p.offer(Relabelled{})
	})
}

// printLine prints a line of our own.
func (p *Pane) printLine(colour int, text string) {
	text = vt.CleanPaste(strings.TrimRight(text, "\n"))
	noted := p.noteIfOwned(func(r *remote) {
		if colour != plainText { // do not repeat a server's banner at each login
			r.cause = asSentence(text) + " "
		}
	})
	if !noted {
		p.Print(fmt.Appendf(nil, "\r\x1b[K\x1b[0;%dm%s\x1b[m\r\n", colour, strings.ReplaceAll(text, "\n", "\r\n")))
	}
}

// asSentence turns a line for the terminal into one for the note.
func asSentence(line string) string {
	if cause, ok := strings.CutPrefix(line, "hearth: "); ok {
		line = "Not connected: " + cause
	}
	return strings.TrimSuffix(line, ".") + "."
}

// status shows a temporary line. hint is added where keys can close the pane.
func (p *Pane) status(text, hint string) {
	if !p.noteIfOwned(func(r *remote) { r.note = r.cause + text }) {
		p.Print([]byte(relink.StatusLine(text + hint)))
	}
}

// noteIfOwned calls note, and reports true, if the screen is not ours to print on.
func (p *Pane) noteIfOwned(note func(*remote)) (owned bool) {
	p.updateAndNotify(func() {
		owned = p.remote.ownsScreen
		if owned {
			note(p.remote)
			p.offer(Relabelled{})
		}
	})
	return owned
}

const plainText, yellow, red = 39, 33, 31

// paneAsker shows a login's notices in the pane.
type paneAsker struct{ *Pane }

func (a paneAsker) Notice(text string) { a.printLine(plainText, text) }

// Ask drops what was typed ahead, which may be a password that came too early.
func (a paneAsker) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	a.interrupt()
	return a.remote.Asker.Ask(ctx, q)
}

// runRemote keeps a shell on the host until that exits or the user gives up.
// A link that drops is tried again, with growing pauses.
func (p *Pane) runRemote(ctx context.Context, spec Spec) (int, error) {
	ctx = ask.With(ctx, paneAsker{p})
	defer p.endSession(nil, nil)
	var pause time.Duration // zero until a link has dropped
	said, wait := "", spec.Remote.Dormant
	for {
		if wait && !p.waitToRetry(ctx, pause) {
			return 1, nil
		}
		p.setLink(Connecting, nil)
		p.status("Connecting to "+hosts.Label(p.remote.Host)+"…", "")
		began := time.Now()
		status, opened, err := p.session(ctx, spec, wait)
		wait = true
		switch {
		case err == nil:
			p.updateAndNotify(func() { p.remote.exited = true })
			return status, nil
		case ctx.Err() != nil: // the user gave up, which the wait above notices
		case errors.Is(err, durable.ErrGone), errors.Is(err, durable.ErrTaken):
			wait, pause, said = !p.reportLostSession(err), 0, ""
			continue
		case opened && p.SessionID() != "":
			p.printLine(yellow, "The connection was lost. Your programs run on.")
			pause, said = 0, ""
		case opened:
			p.Print([]byte(relink.ResetModes))
			p.printLine(yellow, errorLine(err))
			said = ""
			if time.Since(began) > relink.LongestPause {
				pause = 0
			}
		case errorLine(err) != said:
			said = errorLine(err)
			p.printLine(red, said)
		}
		pause = relink.NextPause(pause)
		if !ssh.Retryable(err) {
			pause, said = 0, ""
		}
	}
}

func errorLine(err error) string {
	if errors.Is(err, ssh.ErrCancelled) {
		return "The login was cancelled."
	}
	return "hearth: " + err.Error()
}

// waitToRetry waits for Enter. If pause is not zero, it also returns after pause or when the network changes.
func (p *Pane) waitToRetry(ctx context.Context, pause time.Duration) bool {
	p.interrupt()
	p.setLink(Down, nil)
	var passed <-chan time.Time
	var networkChanged <-chan struct{}
	if pause > 0 {
		passed = time.After(pause)
		var stop func()
		networkChanged, stop = netwatch.Watch()
		defer stop()
		p.status(fmt.Sprintf("Reconnecting in %s. Enter tries now", pause), ", Ctrl+D closes the pane.")
	} else {
		p.status("Enter connects", ", Ctrl+D closes.")
	}
	select {
	case <-networkChanged:
	case <-passed:
	case <-p.remote.retry:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Secrets returns the passwords of the pane's login, to keep them from a model.
func (p *Pane) Secrets() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote == nil || p.remote.conn == nil {
		return nil
	}
	return p.remote.conn.Secrets()
}

// Machine runs commands beside the pane's shell. It is nil while a host is not connected, and for one
// that has shown no POSIX shell, such as a router.
func (p *Pane) Machine() runner.Commander {
	if p.remote == nil {
		return runner.Local{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote.conn == nil || p.shell.pid == 0 {
		return nil
	}
	return p.remote.conn.Runner()
}

// HoldUntilConnected releases a connection once the pane has one of its own, or has given up. The pane can then share it.
func (p *Pane) HoldUntilConnected(conn *ssh.Conn) {
	go func() {
		defer conn.Release()
		for p.Link() == Connecting && p.life.Err() == nil {
			time.Sleep(100 * time.Millisecond)
		}
	}()
}
