//go:build unix

package master

import (
	"context"
	"io"
	"math"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/crypto/ssh"
	"golang.org/x/term"
)

// closeGrace is how long a closed session may take to pass on the input that it still holds.
const closeGrace = time.Second

// channel is a session as an ssh.Channel. It gathers the requests that prepare one, since a master takes them in one message.
type channel struct {
	conn     *conn
	control  control
	requests chan *ssh.Request // closed when the session has ended
	ended    context.Context
	end      func()

	terminal    string // its type; empty for none
	size        pty.Winsize
	forwardKeys bool
	env         []string

	// Our ends of its streams, once it has started. With a terminal, input and output are one file, and errors is nil.
	started               chan struct{}
	input, output, errors *os.File
}

func newChannel(c *conn) (*channel, error) {
	control, _, err := connect(c.life, c.socket)
	if err != nil {
		return nil, err
	}
	s := &channel{conn: c, control: control, requests: make(chan *ssh.Request, 1), started: make(chan struct{})}
	ended, cancel := context.WithCancel(context.Background())
	stop := context.AfterFunc(c.life, func() { s.Close() })
	s.ended = ended
	s.end = sync.OnceFunc(func() {
		stop()
		control.Close()
		cancel()
		close(s.requests)
	})
	return s, nil
}

// windowSize is how requests spell a terminal's size.
type windowSize struct {
	Cols, Rows, Width, Height uint32
	Rest                      []byte `ssh:"rest"`
}

func (s *channel) SendRequest(name string, _ bool, payload []byte) (bool, error) {
	var request struct {
		Text string
		Rest []byte `ssh:"rest"`
	}
	_ = ssh.Unmarshal(payload, &request) // not all of them start with a text
	switch name {
	case "pty-req":
		s.terminal = request.Text
		return true, s.readSize(request.Rest)
	case "window-change":
		return true, s.resize(payload)
	case "auth-agent-req@openssh.com":
		s.forwardKeys = true
	case "env":
		var variable struct{ Name, Value string }
		if err := ssh.Unmarshal(payload, &variable); err != nil {
			return false, err
		}
		s.env = append(s.env, variable.Name+"="+variable.Value)
	case "shell", "exec", "subsystem":
		err := s.start(request.Text, name == "subsystem")
		if err != nil {
			s.end()
		}
		return err == nil, err
	default:
		return false, nil
	}
	return true, nil
}

func (s *channel) readSize(payload []byte) error {
	var size windowSize
	err := ssh.Unmarshal(payload, &size)
	s.size = pty.Winsize{Cols: uint16(size.Cols), Rows: uint16(size.Rows), X: uint16(size.Width), Y: uint16(size.Height)}
	return err
}

// resize makes the master reread the sizes of its terminals, as ssh does.
func (s *channel) resize(payload []byte) error {
	if err := s.readSize(payload); err != nil {
		return err
	}
	if !s.awaitStart() || s.conn.life.Err() != nil || s.conn.pid <= 1 {
		return io.EOF
	}
	if err := pty.Setsize(s.output, &s.size); err != nil {
		return err
	}
	return syscall.Kill(s.conn.pid, syscall.SIGWINCH)
}

func (s *channel) start(command string, subsystem bool) (err error) {
	theirs, err := s.openStreams()
	defer closeAll(theirs...)
	if err == nil {
		err = s.askForSession(command, subsystem, theirs)
	}
	if err == nil && s.terminal != "" { // only now, since the master has passed its usual modes on to the host
		_, err = term.MakeRaw(int(theirs[0].Fd()))
	}
	if err != nil {
		closeAll(s.input, s.output, s.errors)
		return err
	}
	close(s.started)
	go s.awaitExit()
	return nil
}

// openStreams returns the master's ends of the input, the output and the errors.
func (s *channel) openStreams() (theirs []*os.File, err error) {
	if s.terminal != "" {
		ours, terminal, err := pty.Open()
		if err != nil {
			return nil, err
		}
		s.input, s.output = ours, ours
		return []*os.File{terminal, terminal, terminal}, pty.Setsize(ours, &s.size)
	}
	theirs = make([]*os.File, 3)
	if theirs[0], s.input, err = os.Pipe(); err != nil {
		return theirs, err
	}
	if s.output, theirs[1], err = os.Pipe(); err != nil {
		return theirs, err
	}
	s.errors, theirs[2], err = os.Pipe()
	return theirs, err
}

func (s *channel) askForSession(command string, subsystem bool, streams []*os.File) error {
	flag := func(on bool) uint32 {
		if on {
			return 1
		}
		return 0
	}
	body := ssh.Marshal(struct {
		Kind, Request                      uint32
		Reserved                           string
		TTY, X11, Agent, Subsystem, Escape uint32
		Terminal, Command                  string
	}{
		Kind: newSession, Request: 1, TTY: flag(s.terminal != ""), Agent: flag(s.forwardKeys), Subsystem: flag(subsystem),
		Escape: math.MaxUint32, Terminal: s.terminal, Command: command,
	})
	for _, variable := range s.env {
		body = append(body, ssh.Marshal(struct{ Text string }{variable})...)
	}
	_, err := s.control.ask(body, streams...)
	return err
}

// awaitExit passes the exit status on. The master hangs up once it has written all output.
func (s *channel) awaitExit() {
	told := false
	for {
		reply, err := s.control.receive()
		if err != nil {
			break
		}
		if reply.kind == exitMessage && !told {
			s.requests <- &ssh.Request{Type: "exit-status", Payload: ssh.Marshal(struct{ Status uint32 }{reply.second})}
			told = true
		}
	}
	s.end()
	if s.terminal == "" {
		s.input.Close()
	}
}

// awaitStart reports false for a session that has ended without starting.
func (s *channel) awaitStart() bool {
	select {
	case <-s.started:
	case <-s.ended.Done():
	}
	return s.hasStarted()
}

func (s *channel) hasStarted() bool {
	select {
	case <-s.started:
		return true
	default:
		return false
	}
}

func (s *channel) Read(p []byte) (int, error) {
	if !s.awaitStart() {
		return 0, io.EOF
	}
	return readOrEnd(s.output, p)
}

// readOrEnd closes a stream at its end, which a terminal reports as an error.
func readOrEnd(stream *os.File, p []byte) (int, error) {
	n, err := stream.Read(p)
	if err != nil {
		stream.Close()
		return n, io.EOF
	}
	return n, nil
}

func (s *channel) Write(p []byte) (int, error) {
	if !s.awaitStart() {
		return 0, io.EOF
	}
	return s.input.Write(p)
}

func (s *channel) CloseWrite() error {
	if !s.awaitStart() || s.terminal != "" {
		return nil
	}
	return s.input.Close()
}

func (s *channel) Stderr() io.ReadWriter { return errorStream{s} }

type errorStream struct{ *channel }

func (e errorStream) Read(p []byte) (int, error) {
	if !e.awaitStart() || e.errors == nil {
		return 0, io.EOF
	}
	return readOrEnd(e.errors, p)
}

func (s *channel) Close() error {
	if !s.hasStarted() {
		s.control.Close() // this makes a start in progress fail
		return nil
	}
	if s.terminal == "" {
		s.input.Close()
		select {
		case <-s.ended.Done():
		case <-time.After(closeGrace):
		}
	}
	s.control.Close()
	closeAll(s.input, s.output, s.errors)
	return nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close() // safe for nil
	}
}
