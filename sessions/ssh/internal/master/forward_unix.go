//go:build unix

package master

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/crypto/ssh"
)

// bareChannel is the part of an ssh.Channel that a forwarded connection has no use for.
type bareChannel struct{}

func (bareChannel) Stderr() io.ReadWriter                          { return new(bytes.Buffer) }
func (bareChannel) SendRequest(string, bool, []byte) (bool, error) { return false, nil }

func noRequests() <-chan *ssh.Request {
	requests := make(chan *ssh.Request)
	close(requests)
	return requests
}

// stream is a connection that the master has made from the host, as an ssh.Channel.
type stream struct {
	bareChannel
	control       control // the master ends the connection when this closes
	input, output *os.File
	unlink        func() bool
}

func (c *conn) openStream(to Endpoint) (_ ssh.Channel, _ <-chan *ssh.Request, err error) {
	control, _, err := connect(c.life, c.socket)
	if err != nil {
		return nil, nil, err
	}
	s := &stream{control: control}
	s.unlink = context.AfterFunc(c.life, func() { control.Close() })
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	s.input, s.output = input, output
	defer closeAll(theirInput, theirOutput)
	request := ssh.Marshal(struct {
		Kind, Request  uint32
		Reserved, Host string
		Port           uint32
	}{newStream, 1, "", to.name(), to.port()})
	if err = cmp.Or(inputErr, outputErr); err == nil {
		_, err = control.ask(request, theirInput, theirOutput)
	}
	if err == nil {
		return s, noRequests(), nil
	}
	s.Close()
	if errors.Is(err, ErrRefused) {
		err = &ssh.OpenChannelError{Reason: ssh.ConnectionFailed, Message: "the connection was refused"}
	}
	return nil, nil, err
}

func (s *stream) Read(p []byte) (int, error)  { return readOrEnd(s.output, p) }
func (s *stream) Write(p []byte) (int, error) { return s.input.Write(p) }
func (s *stream) CloseWrite() error           { return s.input.Close() }

// Close lets the master pass on the input that it still holds.
func (s *stream) Close() error {
	closeAll(s.input, s.output)
	go func() {
		s.control.drain(closeGrace)
		s.unlink()
	}()
	return nil
}

// socketStream is a connection to a Unix socket of the host.
type socketStream struct {
	bareChannel
	*net.UnixConn
	endForward func()
}

// openSocket goes through a forward of its own, since a master before OpenSSH 9.4 opens streams to ports only.
func (c *conn) openSocket(path string) (ssh.Channel, <-chan *ssh.Request, error) {
	dir, err := os.MkdirTemp("", "hearth-forward")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	near := filepath.Join(dir, "s")
	_, cancel, err := forward(c.life, c.socket, localForward, Endpoint{Path: near}, path)
	if err != nil {
		return nil, nil, err
	}
	socket, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: near})
	if err != nil {
		cancel()
		return nil, nil, err
	}
	return socketStream{UnixConn: socket, endForward: sync.OnceFunc(cancel)}, noRequests(), nil
}

func (s socketStream) Close() error {
	go s.endForward()
	return s.UnixConn.Close()
}

// ForwardRemote makes the master at socket listen on the host, and pass each connection to a Unix socket of this
// computer. It returns the port that the host has chosen, if it was asked to, and a function that ends the forward.
func ForwardRemote(ctx context.Context, socket string, at Endpoint, toSocket string) (port int, cancel func(), _ error) {
	return forward(ctx, socket, remoteForward, at, toSocket)
}

func forward(ctx context.Context, socket string, direction uint32, at Endpoint, toSocket string) (port int, cancel func(), _ error) {
	send := func(ctx context.Context, kind uint32) (message, error) {
		control, _, err := connect(ctx, socket)
		if err != nil {
			return message{}, err
		}
		defer control.Close()
		defer context.AfterFunc(ctx, func() { control.Close() })()
		return control.ask(ssh.Marshal(struct {
			Kind, Request, Type uint32
			ListenHost          string
			ListenPort          uint32
			ConnectHost         string
			ConnectPort         uint32
		}{kind, 1, direction, at.name(), at.port(), toSocket, unixPort}))
	}
	reply, err := send(ctx, openForward)
	port = at.Port
	if reply.kind == remotePort {
		port = int(reply.second)
	}
	return port, func() { _, _ = send(context.Background(), closeForward) }, err // a master that is gone has no forwards
}

// unixPort marks a host's name as the path of a socket.
const unixPort = 1<<32 - 2

func (e Endpoint) name() string { return cmp.Or(e.Path, e.Host) }

func (e Endpoint) port() uint32 {
	if e.Path != "" {
		return unixPort
	}
	return uint32(e.Port)
}
