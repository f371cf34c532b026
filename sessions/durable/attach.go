package durable

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
)

// attachLimit is how long a host may take from the login to its first output.
const attachLimit = 30 * time.Second

// ErrDetached says that the host has detached a client whose link is still up. Attaching again may work.
var ErrDetached = fmt.Errorf("the host has let go of the session: %w", ssh.ErrLost)

// Attachment is a session's input and output over one connection. Call CatchUp, and then Read.
type Attachment struct {
	// Token is that of the session's Start, and Shell the process ID of its shell, or 0 before that has started.
	Token string
	Shell int
	// New says that the session has only now been started.
	New bool
	// FromStart says that this client has shown none of the output yet, so it gets all that the host has kept.
	FromStart bool
	// Terminal carries the size: resize it, and the shell's terminal follows.
	Terminal *ssh.Session

	session *Session
	conn    *ssh.Conn
	data    *ssh.Session
	stream  *stream
	nonce   int64
	status  int
	exited  bool
}

// Attach joins the session, and first starts it if it is new. ctx covers the start only.
func (s *Session) Attach(ctx context.Context, conn *ssh.Conn, size ssh.Size) (*Attachment, error) {
	if !conn.LikelyPOSIX() {
		return nil, fmt.Errorf("%w: it has no Unix shell", ErrUnsupported)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, attachLimit, ErrDetached)
	defer cancel()
	data, err := conn.StartSh(ctx)
	if errors.Is(err, ssh.ErrNoShell) {
		return nil, fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	if err != nil {
		return nil, err
	}
	a := &Attachment{New: s.start != nil, FromStart: s.offset < 0, session: s, conn: conn, data: data, nonce: rand.Int64()}
	stop := context.AfterFunc(ctx, func() { data.Close() })
	defer stop()
	go func() { _, _ = io.Copy(io.Discard, data.Stderr()) }()
	_, _ = io.WriteString(data, s.script(a.nonce, size)) // a failure shows as the end of the output
	socket, err := a.readGreeting()
	if err == nil {
		a.Terminal, err = conn.Shell(ctx, size, nil, "exec tmux -S "+runner.Quote(socket)+" attach -d")
	}
	if err != nil {
		data.Close()
		return nil, err
	}
	s.start, s.claim = nil, false
	go a.keepAttached()
	return a, nil
}

// script is sent on stdin, so that the token is in no command line. It is wrapped in braces, so that sh reads all of it
// before it runs any.
func (s *Session) script(nonce int64, size ssh.Size) string {
	var script strings.Builder
	fmt.Fprintf(&script, "{\n%sdir=$base/%s marker=%s owner=%s claim=%t from=%d nonce=%d\n",
		prelude, s.ID, runner.Quote(markerFormat(s.ID)), s.owner, s.claim, max(s.offset, 0), nonce)
	if start := s.start; start != nil {
		keep := strings.ReplaceAll(keepScript, "@LOG_SIZE@", strconv.Itoa(LogSize))
		fmt.Fprintf(&script, "cols=%d rows=%d term=%s token=%s\n",
			size.Cols, size.Rows, runner.Quote(start.Term), runner.Quote(start.Token))
		fmt.Fprintf(&script, `write_files() {
printf %%s "$marker" >"$dir/marker" && printf %%s %s >"$dir/keep" && printf %%s %s >"$dir/tmux.conf" || exit
%s
}
%s`, runner.Quote(keep), runner.Quote(tmuxConfig), start.Files, createScript)
	}
	return script.String() + attachScript + "}\n"
}

// readGreeting returns the socket of the session's tmux.
func (a *Attachment) readGreeting() (socket string, _ error) {
	lines := bufio.NewReaderSize(a.data, streamBuffer)
	line, err := lines.ReadSlice('\n')
	fields := strings.SplitN(strings.TrimSuffix(string(line), "\n"), " ", 4)
	switch {
	case err != nil || len(fields) < 2:
		return "", a.whyEnded()
	case fields[0] == "hearth-attached" && len(fields) == 4:
		a.Token, a.stream = fields[1], newStream(lines, a.session.ID)
		a.Shell, _ = strconv.Atoi(fields[2]) // zero stands for unknown
		return fields[3], nil
	case fields[1] == "gone":
		return "", ErrGone
	case fields[1] == "taken":
		return "", ErrTaken
	}
	return "", fmt.Errorf("%w: %s", ErrUnsupported, text.Line(strings.Join(fields[2:], " ")))
}

func (a *Attachment) whyEnded() error {
	if err := a.conn.Err(); err != nil {
		return err
	}
	return ErrDetached
}

// keepAttached sends the heartbeat, and discards what tmux draws.
func (a *Attachment) keepAttached() {
	go func() { _, _ = io.Copy(io.Discard, a.Terminal) }()
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		_, _ = a.Terminal.Write([]byte{'.'}) // a failure ends the session too
		select {
		case <-a.Terminal.Done():
			return
		case <-ticker.C:
		}
	}
}

// Screen is what a client shows missed output on.
type Screen struct {
	Show func([]byte)
	// Skipped marks a place where the host no longer has all of it, and Cleared one where [Session.MarkCleared] was called.
	Skipped, Cleared func()
}

// CatchUp passes on the output that this client has missed.
func (a *Attachment) CatchUp(screen Screen) error {
	s, inLog, synced := a.session, false, false
	var modes []byte // those that the dropped output has set
	for {
		output, mark, err := a.stream.next(streamBuffer)
		switch {
		case err != nil:
			return a.whyEnded()
		case mark.kind == endOfLog:
			if !synced { // the host's memory is full, so its log has stopped
				screen.Skipped()
				s.offset = -1
			}
			return nil
		case synced: // the live output has this too
		case mark.kind == logOffset:
			if mark.value > s.offset && s.offset >= 0 {
				screen.Skipped()
			}
			if mark.value > s.offset && !inLog {
				screen.Show(modes)
			}
			s.offset, inLog = mark.value, true
		case !inLog:
			modes = append(modes, output[:min(len(output), streamBuffer-len(modes))]...)
		default:
			synced = mark.kind == syncPoint && mark.value == a.nonce
			a.take(output, mark)
			screen.Show(output)
			if mark.kind == cleared {
				screen.Cleared()
			}
		}
	}
}

// take counts a piece of the session's output as shown.
func (a *Attachment) take(output []byte, mark marker) {
	size := int64(len(output))
	if mark.kind != 0 {
		size = markerSize
	}
	if a.session.offset >= 0 {
		a.session.offset += size
	}
	if mark.kind == exitStatus {
		a.status, a.exited = int(mark.value), true
	}
}

// Read reads the live output. It gives io.EOF however that ends; Wait tells how.
func (a *Attachment) Read(p []byte) (int, error) {
	for !a.exited {
		output, mark, err := a.stream.next(len(p))
		if err != nil {
			break
		}
		a.take(output, mark)
		if len(output) > 0 {
			return copy(p, output), nil
		}
	}
	return 0, io.EOF
}

// Write sends input. Somebody is waiting for its echo, so the link has to answer soon.
func (a *Attachment) Write(p []byte) (int, error) {
	a.conn.Probe()
	return a.data.Write(p)
}

// Close detaches. The session goes on.
func (a *Attachment) Close() {
	a.data.Close()
	a.Terminal.Close()
}

// Wait must be called after the end of the output. It returns the shell's exit status, or why the client was detached.
func (a *Attachment) Wait() (status int, err error) {
	if a.exited {
		return a.status, nil
	}
	return 0, a.whyEnded()
}
