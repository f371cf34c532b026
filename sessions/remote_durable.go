package sessions

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hearth/sessions/durable"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/relink"
	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/tty"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
	"hearth/vt"
)

// endLimit is how long a closed pane tries to end its session.
const endLimit = 4 * time.Second

// errSwitched ends a shell that must restart because the pane switched between plain and durable.
var errSwitched = errors.New("the pane has changed its kind")

// Durability says whether a pane's programs outlast its connection.
type Durability uint8

// The values of Durability.
const (
	AsHost Durability = iota
	Durable
	Plain
)

// replay says what kind of output a pane is being given.
type replay uint8

const (
	liveOutput   replay = iota
	missedOutput        // its queries are too old to answer, and its times are not known
	oldOutput           // like missedOutput, and an earlier client has already acted on it
)

// SessionID names the pane's durable session. It is empty for a pane that has none.
func (p *Pane) SessionID() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote == nil || p.remote.session == nil {
		return ""
	}
	return p.remote.session.ID
}

// LinkNote describes the link state of a durable pane, since that cannot be printed over its programs. It is empty
// while all is well.
func (p *Pane) LinkNote() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote == nil || p.remote.link == Connected {
		return ""
	}
	return p.remote.note
}

// SetDurable ends the shell of a pane on a host, and starts one of that kind in the same folder.
func (p *Pane) SetDurable(on bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.remote
	r.Durability = Plain
	if on {
		r.Durability = Durable
	}
	if r.hangUp != nil {
		r.hangUp(errSwitched)
	}
}

// ClearScrollback clears the terminal's scrollback. In a durable pane it stays cleared after a restart, unless the link
// is down.
func (p *Pane) ClearScrollback() {
	p.With(func(term *vt.Terminal) {
		term.ClearScrollback()
		if r := p.remote; r != nil && r.session != nil && r.conn != nil {
			session, conn := r.session, r.conn
			go func() { _ = session.MarkCleared(p.life, conn) }() // the pane reports a lost link
		}
	})
}

// Finish is Close, and also ends a durable session. The channel is closed once that is done, or has been given up.
func (p *Pane) Finish() <-chan struct{} {
	p.With(func(*vt.Terminal) {
		if p.remote != nil {
			p.remote.finishing = true
		}
	})
	p.Close()
	return p.done
}

func (p *Pane) wantsDurable(target hosts.Target) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.remote
	return r.session != nil || r.Durability == Durable || r.Durability == AsHost && target.Durable
}

// runDurable shows the pane's session until it ends or the link does. It makes one if there is none.
func (p *Pane) runDurable(ctx context.Context, spec Spec, conn *ssh.Conn, target hosts.Target) (status int, opened bool, err error) {
	var session *durable.Session
	var size tty.Size
	p.With(func(*vt.Terminal) {
		if p.remote.session == nil {
			p.remote.session = durable.New(p.durableStart(spec, target))
		}
		session, size = p.remote.session, p.size
	})
	defer func() {
		if ctx.Err() != nil {
			p.endSession(context.Cause(ctx), conn)
		}
	}()
	attachment, err := session.Attach(ctx, conn, ssh.Size(size))
	if err != nil {
		return 0, false, err
	}
	defer attachment.Close()
	defer context.AfterFunc(ctx, attachment.Close)()
	redraw, err := p.catchUp(attachment)
	if err != nil {
		return 0, true, err
	}
	p.With(func(*vt.Terminal) { p.remote.cause = "" })
	p.setLink(Connected, conn)
	program := durableProgram{attachment, newChannelProgram(attachment.Terminal)}
	if attachment.New {
		go p.enterStartCommand(ctx, target.StartCommand)
	} else if redraw {
		go p.askForRedraw(program)
	}
	p.attach(ctx, program)
	if status, err = attachment.Wait(); err == nil {
		p.dropSession()
	}
	return status, true, err
}

// durableStart needs the lock.
func (p *Pane) durableStart(spec Spec, target hosts.Target) durable.Start {
	channel := shell.NewChannel()
	start := durable.Start{Token: channel.Token(), Term: ssh.Term(target.Settings.SetEnv)}
	switch command := target.Settings.RemoteCommand; {
	case command != "":
		start.Files = shell.PlainFiles(p.shell.directory, "-c "+runner.Quote(command))
	case spec.ScriptDir == "":
		start.Files = shell.PlainFiles(p.shell.directory, "-l")
	default:
		start.Files = shell.StagedFiles(channel, p.shell.directory, p.agent)
	}
	return start
}

// catchUp shows the output that came while the pane was away. It reports whether some of it is lost.
func (p *Pane) catchUp(a *durable.Attachment) (incomplete bool, err error) {
	if a.New {
		p.Print([]byte("\r\x1b[K"))
	}
	p.updateAndNotify(func() {
		p.replay, p.remote.ownsScreen = max(p.replay, missedOutput), true
		if !a.FromStart {
			return
		}
		p.shell = shellWatch{
			channel:   shell.ChannelWith(a.Token),
			name:      p.shell.name,
			directory: p.shell.directory,
			opened:    time.Now(),
			pid:       a.Shell,
		}
		if !a.New { // what is on the screen is about to come again
			p.replay = oldOutput
			p.term.Reset()
			p.term.ClearScrollback()
		}
	})
	incomplete = a.FromStart
	skipped := func() {
		incomplete = true
		p.Print(fmt.Appendf(nil, "\x18\r\n\x1b[0;%dmMore was printed than the host keeps, so some output is missing here.\x1b[m\r\n",
			yellow))
	}
	cleared := func() {
		if a.FromStart {
			p.With((*vt.Terminal).ClearScrollback)
		}
	}
	err = a.CatchUp(durable.Screen{Show: p.Print, Skipped: skipped, Cleared: cleared})
	if err != nil {
		return false, err // the next attach goes on with the same kind of output
	}
	p.updateAndNotify(func() {
		p.replay = liveOutput
		p.offer(Relabelled{})
	})
	return incomplete, nil
}

// askForRedraw makes a full-screen program redraw everything, which it does only after a resize.
func (p *Pane) askForRedraw(to program) {
	const step = 400 * time.Millisecond // tmux joins changes that come faster
	for _, fewerCols := range []int{1, 0} {
		time.Sleep(step)
		p.With(func(term *vt.Terminal) {
			size := p.size
			if term.OnAlternateScreen() {
				size.Cols -= fewerCols
			}
			to.Resize(size)
		})
	}
}

// dropSession forgets a session that has ended.
func (p *Pane) dropSession() {
	p.updateAndNotify(func() {
		p.remote.session = nil
		p.remote.ownsScreen = false
		p.remote.note = ""
		p.replay = liveOutput
		p.logHangup()
		p.offer(Relabelled{})
	})
}

// endSession ends the session if that is why the pane has hung up. With a nil conn it tries a login that asks nothing.
func (p *Pane) endSession(why error, conn *ssh.Conn) {
	p.mu.Lock()
	session, wanted, target := p.remote.session, p.remote.finishing || errors.Is(why, errSwitched), p.remote.target
	p.mu.Unlock()
	if session == nil || !wanted || target == nil {
		return
	}
	defer p.dropSession()
	ctx, cancel := context.WithTimeout(context.Background(), endLimit)
	defer cancel()
	if conn == nil {
		quiet := *target
		quiet.NoTunnels, quiet.Settings.BatchMode = true, true
		var err error
		if conn, err = p.remote.Store.Connect(ctx, quiet); err != nil {
			return // the session stays in the host's list of sessions
		}
		defer conn.Release()
	}
	_ = session.End(ctx, conn) // as above
}

// reportLostSession tells why a durable pane is not attached. It reports whether the next attempt can come by itself.
func (p *Pane) reportLostSession(err error) (again bool) {
	if errors.Is(err, durable.ErrTaken) {
		p.With(func(*vt.Terminal) { p.remote.session.Claim() })
		p.printLine(yellow, "This session is now shown somewhere else.")
		return false
	}
	p.dropSession()
	p.Print([]byte(relink.ResetModes))
	p.printLine(yellow, "The session has ended on "+p.shell.name+", so a new one starts.")
	return true
}

// durableProgram is an attached session as a pane's program.
type durableProgram struct {
	*durable.Attachment
	sizes channelProgram
}

func (d durableProgram) Resize(size tty.Size) { d.sizes.Resize(size) }
func (d durableProgram) Hangup()              { d.Close() }
