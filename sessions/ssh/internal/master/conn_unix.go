//go:build unix

package master

import (
	"context"
	"io"

	"golang.org/x/crypto/ssh"
)

// conn is a master as an ssh.Conn. Its idle control connection keeps the master from ending.
type conn struct {
	control
	socket string
	pid    int
	life   context.Context // ends with the connection
	end    context.CancelFunc
}

// Dial connects to the master that listens at a socket.
func Dial(ctx context.Context, socket string) (ssh.Conn, error) {
	control, pid, err := connect(ctx, socket)
	if err != nil {
		return nil, err
	}
	c := &conn{control: control, socket: socket, pid: pid}
	c.life, c.end = context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, control) // until either side hangs up
		c.Close()
	}()
	return c, nil
}

// Close ends the sessions too, but not the master.
func (c *conn) Close() error {
	c.end()
	return c.control.Close()
}

func (c *conn) Wait() error {
	<-c.life.Done()
	return io.EOF
}

// SendRequest grants nothing, but fails if the master has ended. That is enough for a keep-alive.
func (c *conn) SendRequest(string, bool, []byte) (bool, []byte, error) {
	probe, _, err := connect(c.life, c.socket)
	if err != nil {
		c.Close()
		return false, nil, err
	}
	return false, nil, probe.Close()
}

func (c *conn) OpenChannel(kind string, payload []byte) (ssh.Channel, <-chan *ssh.Request, error) {
	var to struct {
		Name string
		Port uint32
		Rest []byte `ssh:"rest"`
	}
	switch err := ssh.Unmarshal(payload, &to); {
	case kind == "direct-tcpip" && err == nil:
		return c.openStream(Endpoint{Host: to.Name, Port: int(to.Port)})
	case kind == "direct-streamlocal@openssh.com" && err == nil:
		return c.openSocket(to.Name)
	case kind != "session":
		return nil, nil, &ssh.OpenChannelError{Reason: ssh.UnknownChannelType, Message: "a shared login has no such channel"}
	}
	s, err := newChannel(c)
	if err != nil {
		return nil, nil, err
	}
	return s, s.requests, nil
}

// A master does not report any of these.

func (*conn) User() string          { return "" }
func (*conn) SessionID() []byte     { return nil }
func (*conn) ClientVersion() []byte { return nil }
func (*conn) ServerVersion() []byte { return nil }
