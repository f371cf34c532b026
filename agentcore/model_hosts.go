package agentcore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"hearth/inference/gateway"
	"hearth/sessions/hosts"
	"hearth/sessions/ssh"
)

const (
	// keepLogin is how long a login stays open after its last request, so that a conversation asks for a password only once.
	keepLogin = 15 * time.Minute
	// dialLimit is how long a host may take to connect to its model server.
	dialLimit = 30 * time.Second
)

// modelHosts lets the gateway reach model servers through SSH hosts.
type modelHosts struct {
	hosts *hosts.Store
	// open is cancelled by close, which ends every login.
	open  context.Context
	close context.CancelFunc
}

func newModelHosts(saved *hosts.Store) *modelHosts {
	open, cancel := context.WithCancel(context.Background())
	return &modelHosts{hosts: saved, open: open, close: cancel}
}

// Find implements gateway.Hosts.
func (m *modelHosts) Find(ctx context.Context, name string) (gateway.Host, error) {
	resolver, err := m.hosts.Resolver("") // a command's -F option applies only to the host that the command works on
	if err != nil {
		return gateway.Host{}, err
	}
	target, err := resolver.Resolve(ctx, name)
	if err != nil {
		return gateway.Host{}, err
	}
	target.NoTunnels = true // asking a model opens no port
	dial := func(ctx context.Context, address string) (net.Conn, error) {
		conn, err := m.dial(ctx, target, address)
		if errors.Is(err, ssh.ErrLost) { // a link that dropped while idle; nothing was sent yet
			return m.dial(ctx, target, address)
		}
		return conn, err
	}
	return gateway.Host{Machine: describeMachine(target.Machine()), Dial: dial}, nil
}

// describeMachine hashes the route, since a proxy command may hold a secret. Profiles store the result.
func describeMachine(m hosts.Machine) string {
	address := net.JoinHostPort(m.Host, strconv.Itoa(m.Port))
	if m.Route == "" {
		return address
	}
	sum := sha256.Sum256([]byte(m.Route))
	return fmt.Sprintf("%s by route %x", address, sum[:6])
}

func (m *modelHosts) dial(ctx context.Context, target hosts.Target, address string) (net.Conn, error) {
	login, err := m.hosts.Connect(ctx, target)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(m.open, login.Release)
	releaseLater := func() {
		time.AfterFunc(keepLogin, func() {
			stop()
			login.Release()
		})
	}
	ctx, cancel := context.WithTimeoutCause(ctx, dialLimit, errors.New("the host does not answer"))
	defer cancel()
	conn, err := login.Dial(ctx, address)
	if err != nil {
		releaseLater()
		return nil, err
	}
	return hostConn{conn, releaseLater}, nil
}

// hostConn is a connection that keeps its SSH login open.
type hostConn struct {
	net.Conn
	release func()
}

func (c hostConn) Close() error {
	c.release()
	return c.Conn.Close()
}
