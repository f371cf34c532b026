package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/ssh/internal/master"
	"hearth/sessions/sshconfig"
)

// Dial connects to a TCP address as the host sees it, without listening on this computer. ctx covers the start only.
func (c *Conn) Dial(ctx context.Context, address string) (net.Conn, error) {
	channel, err := c.DialChannel(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	// A channel's Read returns only once the server confirms a Close. Through a pipe, a dead link blocks no caller.
	near, far := net.Pipe()
	go copyAndClose(far, channel)
	go copyAndClose(channel, far)
	return near, nil
}

func copyAndClose(to io.WriteCloser, from io.Reader) {
	_, _ = io.Copy(to, from) // the reader of to sees the end
	_ = to.Close()
}

// DialChannel is Dial for the networks "tcp" and "unix". Its connection has CloseWrite, but can wait for a frozen link.
func (c *Conn) DialChannel(ctx context.Context, network, address string) (net.Conn, error) {
	channel, err := c.link.client.DialContext(ctx, network, address)
	refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case refused && refusal.Reason == ssh.Prohibited:
		return nil, fmt.Errorf("the host does not forward to %s (see AllowTcpForwarding and PermitOpen in its sshd_config)", address)
	case refused:
		return nil, fmt.Errorf("the host cannot connect to %s (%q)", address, refusal.Message)
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, c.link.explain(err) // it waits for a lost link to end, so that a retry gets a new one
	}
	return channel, nil
}

// Listen has the host listen. It also returns the port, which the host chooses for 0. Closing the listener
// waits for the host, and the end of the connection closes it too.
func (c *Conn) Listen(ctx context.Context, at sshconfig.Endpoint) (_ net.Listener, port int, _ error) {
	listener, err := await(ctx, func() (net.Listener, error) {
		if c.link.throughMaster() {
			return c.link.listenThroughMaster(ctx, at)
		}
		if at.Host == "*" {
			at.Host = ""
		}
		return c.link.client.Listen(at.Socket())
	}, func(late net.Listener) { late.Close() })
	if err != nil {
		return nil, 0, c.link.explain(errors.New("the host refuses to listen there; the port may be taken, or its sshd may not allow it"))
	}
	if address, ok := listener.Addr().(*net.TCPAddr); ok {
		port = address.Port
	}
	return listener, port, nil
}

// masterListener takes the connections that a control master passes on from the host.
type masterListener struct {
	net.Listener
	port int
	end  func()
}

func (m masterListener) Addr() net.Addr { return &net.TCPAddr{Port: m.port} }

func (m masterListener) Close() error {
	defer m.end()
	return m.Listener.Close()
}

func (l *link) listenThroughMaster(ctx context.Context, at sshconfig.Endpoint) (net.Listener, error) {
	dir, err := os.MkdirTemp("", "hearth-forward")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "s")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	port, cancel, err := master.ForwardRemote(ctx, l.settings.ControlSocket, master.Endpoint(at), socket)
	if err != nil {
		return nil, errors.Join(err, listener.Close(), os.RemoveAll(dir))
	}
	l.own(listener)
	return masterListener{listener, port, func() {
		cancel()
		os.RemoveAll(dir)
	}}, nil
}
