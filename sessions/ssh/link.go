package ssh

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/sshconfig"
)

// link is one logged-in transport. It is safe for concurrent use.
type link struct {
	settings sshconfig.Settings
	client   *ssh.Client
	wire     *wire // nil if the link goes through a control master

	shells atomic.Int32 // the sessions that are protected
	probes chan struct{}

	done chan struct{}
	err  error // set before done is closed

	mu    sync.Mutex
	owned []io.Closer // closed with the link

	spareMu sync.Mutex
	spare   *link // for sessions past the server's MaxSessions

	sftpMu sync.Mutex
	sftp   *FileClient
}

// wire is the byte stream under a link.
type wire struct {
	net.Conn
	reads  atomic.Int64 // so far
	broken func(error)  // called when a read fails
	// buffered saves two system calls on each of a terminal's many small packets.
	buffered *bufio.Reader
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.buffered.Read(p)
	w.reads.Add(1)
	if err != nil {
		w.broken(err)
	}
	return n, err
}

// connect logs in, or joins a login of OpenSSH's.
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
	if errors.Is(err, errNeedsSystem) {
		return dialSystem(ctx, s, u)
	}
	if err == nil && s.ForwardAgent != "" && !l.throughMaster() {
		if err := forwardAgent(l.client, s.ForwardAgent); err != nil {
			u.notice(fmt.Sprintf("The ssh-agent at %s is not forwarded: %s.", s.ForwardAgent, cause(err)))
		}
	}
	return l, err
}

func newLink(s sshconfig.Settings, client *ssh.Client, w *wire) *link {
	l := &link{settings: s, client: client, wire: w, done: make(chan struct{}), probes: make(chan struct{}, 1)}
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

// ownedLink ends a link for the same reason as its owner, so that its panes also reconnect after a loss.
type ownedLink struct{ owner, link *link }

// Close is called with the owner's lock held, once its err is set.
func (o ownedLink) Close() error {
	o.link.end(o.owner.err)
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

// explain returns why the link ended, if it has, and else err. Channels fail a moment before the link is known to be dead.
func (l *link) explain(err error) error {
	if closed(l.done) || l.ping() != nil {
		<-l.done
		return l.err
	}
	return err
}
