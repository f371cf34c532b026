package tunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"hearth/sessions/internal/relink"
	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
)

// listening is a tunnel on one connection.
type listening struct {
	tunnel *tunnel
	conn   *ssh.Conn
	ctx    context.Context // ends when it is stopped
	cancel context.CancelFunc
	tried  chan struct{} // closed after the first attempt to listen
	closed chan struct{} // closed once its port is free

	mu          sync.Mutex
	state       State
	port        int
	problem     string
	connections int
	here        []net.Listener // those on this computer
}

// listen does not wait. earlier are tunnels that may still hold the same port on the host.
func listen(t *tunnel, conn *ssh.Conn, earlier []*listening) *listening {
	l := &listening{tunnel: t, conn: conn, state: Waiting, tried: make(chan struct{}), closed: make(chan struct{})}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	go func() {
		defer close(l.closed)
		for _, other := range earlier {
			if other.conn.SameLink(conn) && other.tunnel.forward.Listen == t.forward.Listen {
				<-other.closed
			}
		}
		l.run()
	}()
	return l
}

// run tries again only for a tunnel that was open before: after a lost link, the host holds its port for a while.
func (l *listening) run() {
	listeners, err := l.open()
	close(l.tried)
	for pause := relink.NextPause(0); err != nil; pause = relink.NextPause(pause) {
		if !l.tunnel.wasOpen.Load() {
			return
		}
		select {
		case <-l.ctx.Done():
			return
		case <-time.After(pause):
		}
		listeners, err = l.open()
	}
	l.tunnel.wasOpen.Store(true)
	for _, listener := range listeners {
		go l.serve(listener)
	}
	<-l.ctx.Done()
	for _, listener := range listeners {
		listener.Close()
	}
}

func (l *listening) open() (listeners []net.Listener, err error) {
	f, port := l.tunnel.forward, 0
	if f.Kind == sshconfig.Remote {
		f.Listen.Host = cmp.Or(f.Listen.Host, "localhost")
		listeners = make([]net.Listener, 1)
		listeners[0], port, err = l.conn.Listen(l.ctx, f.Listen)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if f.Kind != sshconfig.Remote {
		if err = l.ctx.Err(); err == nil {
			l.here, err = listenHere(f.Listen, l.conn.Settings())
		}
		listeners = l.here
		if err == nil && f.Listen.Path == "" {
			port = listeners[0].Addr().(*net.TCPAddr).Port
		}
	}
	l.state = Open
	l.port = port
	l.problem = ""
	if err != nil {
		l.state, l.problem = Failed, err.Error()
	}
	return listeners, err
}

// listenHere binds to loopback unless the forward names an address or GatewayPorts is on.
func listenHere(at sshconfig.Endpoint, settings sshconfig.Settings) ([]net.Listener, error) {
	if at.Path != "" {
		return listenAtPath(at.Path, settings.StreamLocalBindUnlink)
	}
	host := at.Host
	loopback := host == "localhost" || host == "" && !settings.GatewayPorts
	if loopback {
		host = "127.0.0.1"
	} else if host == "*" {
		host = ""
	}
	first, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(at.Port)))
	if err != nil {
		return nil, cannotListen("port "+at.String(), err)
	}
	if !loopback {
		return []net.Listener{first}, nil
	}
	second, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv6loopback, Port: first.Addr().(*net.TCPAddr).Port})
	if err == nil {
		return []net.Listener{first, second}, nil
	}
	if !errors.Is(err, syscall.EADDRINUSE) { // a machine may lack IPv6
		return []net.Listener{first}, nil
	}
	// "localhost" would lead some programs to whatever has the port there.
	defer first.Close()
	if at.Port == 0 {
		return listenHere(at, settings)
	}
	return nil, cannotListen("port "+at.String(), err)
}

func listenAtPath(path string, replace bool) ([]net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket && replace {
		_ = os.Remove(path) // if it stays, Listen says so
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, cannotListen(path, err)
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return []net.Listener{listener}, nil
}

func cannotListen(where string, err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot listen on %s (%w); free it or choose another", where, err)
}

// stop frees a port of this computer at once, so that the next tunnel can take it.
func (l *listening) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancel()
	for _, listener := range l.here {
		listener.Close()
	}
}

func (l *listening) isClosed() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

func (l *listening) hasFailed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state == Failed
}

func (l *listening) describe(s *Status) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s.State = l.state
	s.Port = l.port
	s.Problem = l.problem
	s.Connections = l.connections
}
