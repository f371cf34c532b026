//go:build unix

package master

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/crypto/ssh"
	"golang.org/x/sys/unix"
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
	size        unix.Winsize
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

func (c *channel) SendRequest(name string, _ bool, payload []byte) (bool, error) {
	var request struct {
		Text string
		Rest []byte `ssh:"rest"`
	}
	_ = ssh.Unmarshal(payload, &request) // not all of them start with a text
	switch name {
	case "pty-req":
		c.terminal = request.Text
		return true, c.readSize(request.Rest)
	case "window-change":
		return true, c.resize(payload)
	case "auth-agent-req@openssh.com":
		c.forwardKeys = true
	case "env":
		var variable struct{ Name, Value string }
		if err := ssh.Unmarshal(payload, &variable); err != nil {
			return false, err
		}
		c.env = append(c.env, variable.Name+"="+variable.Value)
	case "shell", "exec", "subsystem":
		err := c.start(request.Text, name == "subsystem")
		if err != nil {
			c.end()
		}
		return err == nil, err
	default:
		return false, nil
	}
	return true, nil
}

func (c *channel) readSize(payload []byte) error {
	var size windowSize
	err := ssh.Unmarshal(payload, &size)
	c.size = unix.Winsize{Col: uint16(size.Cols), Row: uint16(size.Rows), Xpixel: uint16(size.Width), Ypixel: uint16(size.Height)}
	return err
}

// resize makes the master reread the sizes of its terminals, as ssh does.
func (c *channel) resize(payload []byte) error {
	if err := c.readSize(payload); err != nil {
		return err
	}
	if !c.awaitStart() || c.conn.life.Err() != nil || c.conn.pid <= 1 {
		return io.EOF
	}
	if err := c.applySize(); err != nil {
		return err
	}
	return syscall.Kill(c.conn.pid, syscall.SIGWINCH)
}

// applySize sets the terminal's size. It holds the descriptor meanwhile, since another goroutine may close the file.
func (c *channel) applySize() error {
	raw, err := c.output.SyscallConn()
	if err != nil {
		return err
	}
	var ioctlErr error
	err = raw.Control(func(fd uintptr) { ioctlErr = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &c.size) })
	return errors.Join(err, ioctlErr)
}

func (c *channel) start(command string, subsystem bool) (err error) {
	theirs, err := c.openStreams()
	defer closeAll(theirs...)
	if err == nil {
		err = c.askForSession(command, subsystem, theirs)
	}
	if err == nil && c.terminal != "" { // only now, since the master has passed its usual modes on to the host
		_, err = term.MakeRaw(int(theirs[0].Fd()))
	}
	if err != nil {
		closeAll(c.input, c.output, c.errors)
		return err
	}
	close(c.started)
	go c.awaitExit()
	return nil
}

// openStreams returns the master's ends of the input, the output and the errors.
func (c *channel) openStreams() (theirs []*os.File, err error) {
	if c.terminal != "" {
		ours, terminal, err := pty.Open()
		if err != nil {
			return nil, err
		}
		c.input, c.output = ours, ours
		return []*os.File{terminal, terminal, terminal}, c.applySize()
	}
	theirs = make([]*os.File, 3)
	if theirs[0], c.input, err = os.Pipe(); err != nil {
		return theirs, err
	}
	if c.output, theirs[1], err = os.Pipe(); err != nil {
		return theirs, err
	}
	c.errors, theirs[2], err = os.Pipe()
	return theirs, err
}

func (c *channel) askForSession(command string, subsystem bool, streams []*os.File) error {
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
		Kind: newSession, Request: 1, TTY: flag(c.terminal != ""), Agent: flag(c.forwardKeys), Subsystem: flag(subsystem),
		Escape: math.MaxUint32, Terminal: c.terminal, Command: command,
	})
	for _, variable := range c.env {
		body = append(body, ssh.Marshal(struct{ Text string }{variable})...)
	}
	_, err := c.control.ask(body, streams...)
	return err
}

// awaitExit passes the exit status on. The master hangs up once it has written all output.
func (c *channel) awaitExit() {
	told := false
	for {
		reply, err := c.control.receive()
		if err != nil {
			break
		}
		if reply.kind == exitMessage && !told {
			c.requests <- &ssh.Request{Type: "exit-status", Payload: ssh.Marshal(struct{ Status uint32 }{reply.second})}
			told = true
		}
	}
	c.end()
	if c.terminal == "" {
		c.input.Close()
	}
}

// awaitStart reports false for a session that has ended without starting.
func (c *channel) awaitStart() bool {
	select {
	case <-c.started:
	case <-c.ended.Done():
	}
	return c.hasStarted()
}

func (c *channel) hasStarted() bool {
	select {
	case <-c.started:
		return true
	default:
		return false
	}
}

func (c *channel) Read(p []byte) (int, error) {
	if !c.awaitStart() {
		return 0, io.EOF
	}
	return readOrEnd(c.output, p)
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

func (c *channel) Write(p []byte) (int, error) {
	if !c.awaitStart() {
		return 0, io.EOF
	}
	return c.input.Write(p)
}

func (c *channel) CloseWrite() error {
	if !c.awaitStart() || c.terminal != "" {
		return nil
	}
	return c.input.Close()
}

func (c *channel) Stderr() io.ReadWriter { return errorStream{c} }

type errorStream struct{ *channel }

func (e errorStream) Read(p []byte) (int, error) {
	if !e.awaitStart() || e.errors == nil {
		return 0, io.EOF
	}
	return readOrEnd(e.errors, p)
}

func (c *channel) Close() error {
	if !c.hasStarted() {
		c.control.Close() // this makes a start in progress fail
		return nil
	}
	if c.terminal == "" {
		c.input.Close()
		select {
		case <-c.ended.Done():
		case <-time.After(closeGrace):
		}
	}
	c.control.Close()
	closeAll(c.input, c.output, c.errors)
	return nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close() // safe for nil
	}
}
