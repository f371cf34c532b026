package sessions

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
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

const (
	// stagingLimit is how long a host may take to prepare the integration
	// before the pane goes without.
	stagingLimit = 5 * time.Second
	// stagedFor is how long the prepared files may wait for their shell.
	stagedFor = 15 * time.Second
)

// session logs in and runs one shell. It reports whether that got as far as
// starting.
func (p *Pane) session(ctx context.Context, spec Spec, again bool) (status int, opened bool, err error) {
	target, err := p.remote.resolve(ctx, again || spec.Beside != nil)
	if err != nil {
		return 0, false, err
	}
	conn, err := p.remote.Store.Connect(ctx, target)
	if err != nil {
		return 0, false, err
	}
	defer conn.Release()
	if spec.Beside != nil && !again {
		dir := spec.Beside.Directory()
		if where := spec.Beside.Location(); where.Shared {
			dir = where.Dir
		}
		p.updateAndNotify(func() { p.shell.directory = dir })
	}
	p.With(func(*vt.Terminal) { p.remote.target = &target })
	// A change of kind keeps the connection, whose login may have needed a code.
	for {
		shellCtx, hangUp := context.WithCancelCause(ctx)
		p.With(func(*vt.Terminal) { p.remote.hangUp = hangUp })
		status, opened, err = p.runShell(shellCtx, spec, conn, target)
		hangUp(nil)
		if !errors.Is(context.Cause(shellCtx), errSwitched) {
			return status, opened, err
		}
		p.setLink(Connecting, nil)
		p.Print([]byte(relink.ResetModes))
	}
}

func (p *Pane) runShell(ctx context.Context, spec Spec, conn *ssh.Conn, target hosts.Target) (status int, opened bool, err error) {
	if p.wantsDurable(target) {
		status, opened, err = p.runDurable(ctx, spec, conn, target)
		if !errors.Is(err, durable.ErrUnsupported) {
			return status, opened, err
		}
		p.dropSession()
		p.printLine(yellow, "This pane is not durable, since "+err.Error()+".")
	}
	return p.runPlain(ctx, spec, conn, target)
}

func (p *Pane) runPlain(ctx context.Context, spec Spec, conn *ssh.Conn, target hosts.Target) (status int, opened bool, err error) {
	var size tty.Size
	channel, dir := shell.NewChannel(), p.ReportedDirectory()
	p.With(func(*vt.Terminal) {
		p.shell, size = shellWatch{channel: channel, name: p.shell.name, directory: dir, opened: time.Now()}, p.size
	})

	command, unstage := "", func() {}
	if spec.ScriptDir != "" && target.Settings.RemoteCommand == "" && conn.LikelyPOSIX() {
		command, unstage = stage(ctx, conn, shell.StagingScript(channel, dir, p.agent))
	}
	defer unstage()
	session, err := conn.Shell(ctx, ssh.Size(size), []string{"COLORTERM=truecolor"}, command)
	if err != nil {
		return 0, false, err
	}
	defer session.Close()
	session.Protect()
	if command == "" {
		p.updateAndNotify(func() { p.setDirectory("") }) // it starts in the home folder, whose path is not known
	}
	p.Print([]byte("\r\x1b[K"))
	p.setLink(Connected, conn)
	go p.enterStartCommand(ctx, target.StartCommand)
	p.attach(ctx, newChannelProgram(session))
	status, err = session.Wait()
	return status, true, err
}

// resolve works out the host's settings. old says that its name is from earlier, so that it may have been renamed since.
func (r *Remote) resolve(ctx context.Context, old bool) (hosts.Target, error) {
	switch {
	case r.Typed != nil:
		return *r.Typed, nil
	case old || r.Dormant:
		return r.Store.Resolve(ctx, r.Store.PresentName(r.Host))
	}
	return r.Store.Resolve(ctx, r.Host)
}

// Beside returns the machine for a pane that is to start beside this one: nil for this computer, and else a Remote without an Asker.
func (p *Pane) Beside() *Remote {
	if where := p.Location(); where.Shared {
		return &Remote{Host: where.Typed.Name, Typed: where.Typed, Store: p.hosts}
	}
	if p.remote == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return &Remote{Host: p.remote.Host, Typed: p.remote.Typed, Store: p.hosts, Durability: p.remote.Durability}
}

// stage prepares the shell integration on a host, and returns the command that
// starts the shell with it, or "" where that fails.
func stage(ctx context.Context, conn *ssh.Conn, script string) (command string, unstage func()) {
	ctx, cancel := context.WithTimeout(ctx, stagingLimit)
	defer cancel()
	session, err := conn.StartSh(ctx)
	if err != nil {
		return "", func() {}
	}
	release := func() {
		_ = session.CloseWrite() // its sh then removes the files
		session.Close()
	}
	found := make(chan string, 1)
	go func() {
		defer close(found)
		_, _ = io.WriteString(session, script) // a failure ends the output too
		for lines := bufio.NewScanner(io.LimitReader(session, 64<<10)); lines.Scan(); {
			if command, ok := shell.StagedCommand(lines.Text()); ok {
				found <- command
				return
			}
		}
	}()
	select {
	case command = <-found:
	case <-ctx.Done():
	}
	if command == "" {
		go release()
		return "", func() {}
	}
	timer := time.AfterFunc(stagedFor, release)
	return command, func() {
		if timer.Stop() {
			go release()
		}
	}
}

// channelProgram is a remote shell as a pane's program.
type channelProgram struct {
	*ssh.Session
	sizes chan tty.Size // holds the size that is still to be sent
}

func newChannelProgram(session *ssh.Session) channelProgram {
	c, ended := channelProgram{session, make(chan tty.Size, 1)}, make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = session.Wait() // the pane waits too, and reports
	}()
	go func() {
		for {
			select {
			case size := <-c.sizes:
				_ = session.Resize(ssh.Size(size)) // fails only with the link
			case <-ended:
				return
			}
		}
	}()
	return c
}

// Resize does not wait for the network. The pane's lock serialises callers.
func (c channelProgram) Resize(size tty.Size) {
	select {
	case <-c.sizes:
	default:
	}
	c.sizes <- size
}

func (c channelProgram) Hangup() { c.Close() }

// remoteDirectory asks the host where the shell is, unless the shell has just reported it.
func (p *Pane) remoteDirectory() string {
	p.mu.Lock()
	s, conn := p.shell, p.remote.conn
	p.mu.Unlock()
	if s.hooked && !s.running || s.pid == 0 || conn == nil {
		return s.directory
	}
	var output strings.Builder
	line := fmt.Sprintf("{ readlink /proc/%d/cwd || lsof -a -p %[1]d -d cwd -Fn | sed -n 's/^n//p'; } 2>/dev/null | head -c 4096", s.pid)
	_, err := conn.Runner().Run(context.Background(), runner.Command{Line: line, Limit: stagingLimit}, &output)
	dir := strings.TrimSuffix(output.String(), "\n")
	switch found := err == nil && path.IsAbs(dir); {
	case !found && s.hooked:
		return s.directory
	case !found:
		return ""
	}
	p.updateAndNotify(func() { p.setDirectory(dir) })
	return dir
}

// followDirectory checks, after a short delay, whether the line just entered changed the directory.
func (p *Pane) followDirectory() {
	if p.remote.follow == nil {
		p.remote.follow = time.AfterFunc(time.Hour, func() { p.remoteDirectory() })
	}
	p.remote.follow.Reset(200 * time.Millisecond)
}
