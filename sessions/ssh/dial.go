package ssh

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"net"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/sshconfig"
)

// loginStepTimeout is how long a server may take over one step of a login, which can be a push to a phone.
const loginStepTimeout = 2 * time.Minute

// dial logs in to s, through its jump hosts. For each of them, a live control master takes the place of the login.
func dial(ctx context.Context, s sshconfig.Settings, u *user) (l *link, err error) {
	if s.ControlPath != "" {
		shared := s
		shared.ControlSocket = s.ControlPath
		if l, err := joinMaster(ctx, shared); err == nil {
			return l, nil
		}
	}
	for _, w := range s.Warnings {
		u.notice(w.String())
	}
	var via *link
	if s.Jump != nil {
		if via, err = dial(ctx, *s.Jump, u); err != nil {
			return nil, err
		}
	}
	conn, err := transport(ctx, s, via, u)
	for attempt := 1; Retryable(err) && attempt < s.ConnectionAttempts; attempt++ {
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
		conn, err = transport(ctx, s, via, u)
	}
	if err == nil {
		l, err = handshake(ctx, s, conn, u)
	}
	if via != nil && err != nil {
		via.end(ErrClosed)
	}
	return l, err
}

func transport(ctx context.Context, s sshconfig.Settings, via *link, u *user) (conn net.Conn, err error) {
	limited, cancel := context.WithTimeout(ctx, cmp.Or(s.ConnectTimeout, math.MaxInt64))
	defer cancel()
	route := ""
	switch {
	case via != nil:
		route = " from " + via.settings.Alias
		if conn, err = via.client.DialContext(limited, "tcp", s.Address()); err == nil {
			conn = jumpConn{conn, via}
		}
	case s.ProxyCommand != "":
		conn, err = startProxy(s.ProxyCommand, u)
	default:
		conn, err = dialTCP(limited, s)
	}
	refusal, _ := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case err == nil:
		return conn, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case refusal != nil && refusal.Reason == ssh.Prohibited:
		return nil, fail(nil, "%s does not allow jumping to %s; its sshd needs AllowTcpForwarding", via.settings.Alias, s.Address())
	case limited.Err() != nil:
		return nil, timedOut(s, s.ConnectTimeout)
	}
	return nil, fail(ErrUnreachable, "cannot reach %s%s: %s; check the name, the port and the network", s.Address(), route, cause(err))
}

func timedOut(s sshconfig.Settings, limit time.Duration) error {
	return fail(ErrUnreachable, "%s did not answer within %v; check the network, or raise ConnectTimeout", s.Address(), limit)
}

func dialTCP(ctx context.Context, s sshconfig.Settings) (net.Conn, error) {
	network := cmp.Or(map[string]string{"inet": "tcp4", "inet6": "tcp6"}[s.AddressFamily], "tcp")
	var dialer net.Dialer
	if s.BindAddress != "" {
		local, err := net.ResolveTCPAddr(network, net.JoinHostPort(s.BindAddress, "0"))
		if err != nil {
			return nil, err
		}
		dialer.LocalAddr = local
	}
	return dialer.DialContext(ctx, network, s.Address())
}

// jumpConn closes the whole link under it, as closing a channel would wait for a host that may be gone.
type jumpConn struct {
	net.Conn
	via *link
}

func (j jumpConn) Close() error {
	j.via.end(ErrClosed)
	return nil
}

// handshake takes ownership of conn.
func handshake(parent context.Context, s sshconfig.Settings, conn net.Conn, u *user) (*link, error) {
	ctx, abort := context.WithCancelCause(parent)
	defer abort(nil)
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	a := &login{ctx: ctx, abort: abort, settings: s, user: u, refused: map[string]bool{}, tries: map[string]int{}}
	hungUp := func(err error) error {
		kind := ErrServerBusy
		if a.greeted.Load() {
			kind = ErrUnreachable
		}
		return fail(kind, "the connection to %s ended during the login: %s", s.Address(), cause(err))
	}
	// Aborting on a failed read dismisses a question that the server no longer waits for.
	w := &wire{Conn: conn, buffered: bufio.NewReaderSize(conn, 64<<10), broken: func(err error) {
		if !errors.Is(err, net.ErrClosed) && !errors.Is(err, fs.ErrClosed) {
			abort(hungUp(err))
		}
	}}
	defer a.close()
	a.expect(cmp.Or(s.ConnectTimeout, math.MaxInt64))

	config, err := a.clientConfig()
	if err != nil {
		conn.Close()
		return nil, err
	}
	c, channels, requests, err := ssh.NewClientConn(w, s.Address(), config)
	if err == nil && stop() {
		a.succeeded()
		return newLink(s, ssh.NewClient(c, channels, requests), w), nil
	}
	if parent.Err() != nil {
		return nil, context.Cause(parent)
	}
	if own, ok := errors.AsType[*failure](err); ok {
		return nil, own
	}
	if mismatch, ok := errors.AsType[*ssh.AlgorithmNegotiationError](err); ok {
		return nil, noCommonAlgorithm(s, mismatch)
	}
	if err != nil && strings.Contains(strings.ToLower(err.Error()), "too many authentication failures") {
		return nil, fail(ErrAuth,
			"%s gave up after too many wrong keys or passwords; name the right key with IdentityFile and set IdentitiesOnly yes", s.Alias)
	}
	return nil, cmp.Or(context.Cause(ctx), hungUp(err))
}

func (l *login) clientConfig() (*ssh.ClientConfig, error) {
	hostKeyVerifier := newHostKeyVerifier(l)
	config := &ssh.ClientConfig{
		User: l.settings.User, ClientVersion: "SSH-2.0-Hearth", AuthCallback: l.next, HostKeyCallback: hostKeyVerifier.check,
		BannerCallback: func(text string) error {
			l.user.notice(text)
			return nil
		},
	}
	return config, chooseAlgorithms(config, l.settings, hostKeyVerifier.known)
}
