package ssh

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/sshconfig"
)

// link is one logged-in transport. It is safe for concurrent use.
type link struct {
	settings sshconfig.Settings
	client   *ssh.Client
	wire     *wire // nil where a control master has it

	done chan struct{}
	err  error // set before done is closed

	mu    sync.Mutex
	owned []io.Closer // closed with the link

	spareMu sync.Mutex
	spare   *link // for sessions past the server's MaxSessions

	sftpMu sync.Mutex
	sftp   *sftpSession
}

// wire is the byte stream under a link.
type wire struct {
	net.Conn
	heard  atomic.Bool // something arrived since the last keep-alive
	broken func(error) // told of a failed read
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	w.heard.Store(true)
	if err != nil {
		w.broken(err)
	}
	return n, err
}

// connect logs in and sets up the forwards.
func connect(ctx context.Context, s sshconfig.Settings, prompter Prompter) (*link, error) {
	if s.ControlSocket != "" {
		if l, err := joinMaster(ctx, s); err == nil || s.ControlOnly {
			return l, err
		}
		s.ControlSocket = ""
	}
	u := &user{prompter: prompter, batch: prompter == nil || s.BatchMode}
	defer u.dismiss()
	l, err := dial(ctx, s, u)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { l.end(ErrClosed) })
	err = l.forward(u)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		l.end(ErrClosed)
		return nil, err
	}
	return l, nil
}

func newLink(s sshconfig.Settings, client *ssh.Client, w *wire) *link {
	l := &link{settings: s, client: client, wire: w, done: make(chan struct{})}
	go func() {
		err := client.Wait()
		l.end(fail(ErrLost, "the connection to %s was lost: %s", s.Alias, cause(err)))
	}()
	if s.ServerAliveInterval > 0 {
		go l.keepAlive()
	}
	return l
}

// cause drops the addresses and system calls that a network error is wrapped in.
func cause(err error) string {
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the other side hung up"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		if dns, ok := errors.AsType[*net.DNSError](op); ok {
			return dns.Err
		}
		for err = op; errors.Unwrap(err) != nil; {
			err = errors.Unwrap(err)
		}
	}
	return err.Error()
}

// end closes the link, unless it has ended already. It never waits for the network.
func (l *link) end(why error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return
	}
	l.err = why
	l.client.Close()
	for _, c := range l.owned {
		c.Close()
	}
	close(l.done)
}

// Close lets one link own another.
func (l *link) Close() error {
	l.end(ErrClosed)
	return nil
}

func (l *link) own(c io.Closer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		c.Close()
		return
	}
	l.owned = append(l.owned, c)
}

func (l *link) ping() error {
	_, _, err := l.client.SendRequest("keepalive@openssh.com", true, nil)
	return err
}

// keepAlive counts any data as an answer: on a slow link, the real one may queue behind a transfer.
func (l *link) keepAlive() {
	interval, limit := l.settings.ServerAliveInterval, l.settings.ServerAliveCountMax
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var waiting atomic.Bool
	for silent := 0; ; {
		select {
		case <-l.done:
			return
		case <-ticker.C:
		}
		if silent++; l.wire.heard.Swap(false) {
			silent = 0
		}
		if limit > 0 && silent >= limit {
			l.end(fail(ErrLost, "the connection to %s was lost: no answer for %v", l.settings.Alias, time.Duration(silent)*interval))
			return
		}
		if !waiting.Swap(true) {
			go func() {
				_ = l.ping() // a failure ends the link by itself
				waiting.Store(false)
			}()
		}
	}
}

// explain returns why the link ended, if it has, and else err. Channels fail a moment before the link is known to be dead.
func (l *link) explain(err error) error {
	if closed(l.done) || l.ping() != nil {
		<-l.done
		return l.err
	}
	return err
}
