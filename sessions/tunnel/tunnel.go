// Package tunnel keeps the port forwards of hosts.
//
// A tunnel belongs to a host's name, and not to one connection. It is open while some connection to that host is
// attached to the [Registry], and opens again with the next.
package tunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
)

// State is the state of a tunnel.
type State string

// The values of State.
const (
	Waiting State = "waiting" // for a connection to its host
	Open    State = "open"
	Stopped State = "stopped"
	Failed  State = "failed"
)

// Status is a tunnel at one moment.
type Status struct {
	ID      int
	Host    string
	Forward sshconfig.Forward
	// Configured says that it comes from the saved host or the ssh config. Any other lasts until Hearth ends.
	Configured bool
	State      State
	// Port is the one that it listens on, while it is open.
	Port int
	// Problem says why it has failed, or why its latest connection has.
	Problem string
	// Connections are open now. The bytes, to the destination and from it, count since the tunnel was made.
	Connections    int
	Sent, Received int64
}

// Config is the forwards that a host's settings had at some time.
type Config struct {
	Forwards []sshconfig.Forward
	Read     time.Time
}

// Registry is all tunnels of a process. The zero value is ready, and it is safe for concurrent use.
type Registry struct {
	mu     sync.Mutex
	hosts  map[string]*host
	lastID int
}

type host struct {
	name    string
	read    time.Time // of its Config
	conns   []*ssh.Conn
	tunnels []*tunnel
	ended   []*listening // that the host may still be closing
}

type tunnel struct {
	id         int
	forward    sshconfig.Forward
	configured bool
	stopped    bool
	listening  *listening // nil without a connection, and when it is stopped

	wasOpen        atomic.Bool
	sent, received atomic.Int64
}

func (r *Registry) host(name string) *host {
	if r.hosts[name] == nil {
		if r.hosts == nil {
			r.hosts = map[string]*host{}
		}
		r.hosts[name] = &host{name: name}
	}
	return r.hosts[name]
}

// change edits a host under the lock, and then opens and closes tunnels to match. It returns the tunnels that it has
// begun to open.
func (r *Registry) change(name string, edit func(*host)) (begun []*listening) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := r.host(name)
	before := slices.Clone(h.tunnels)
	edit(h)
	h.conns = slices.DeleteFunc(h.conns, func(c *ssh.Conn) bool { return c.Err() != nil })
	h.ended = slices.DeleteFunc(h.ended, (*listening).isClosed)
	for _, t := range before {
		l := t.listening
		if l != nil && (t.stopped || !slices.Contains(h.tunnels, t) || !slices.ContainsFunc(h.conns, l.conn.SameLink)) {
			l.stop()
			t.listening, h.ended = nil, append(h.ended, l)
		}
	}
	for _, t := range h.tunnels {
		if t.listening == nil && !t.stopped && len(h.conns) > 0 {
			t.listening = listen(t, h.conns[len(h.conns)-1], slices.Clone(h.ended))
			begun = append(begun, t.listening)
		}
	}
	if len(h.conns)+len(h.tunnels) == 0 {
		delete(r.hosts, name)
	}
	return begun
}

// Attach lets a host's tunnels use a connection until that ends or is released. It returns those that
// it has tried to open, once each has opened or failed.
func (r *Registry) Attach(ctx context.Context, name string, conn *ssh.Conn, config Config) []Status {
	released := make(chan struct{})
	detach := func() {
		r.change(name, func(h *host) { h.conns = slices.DeleteFunc(h.conns, func(c *ssh.Conn) bool { return c == conn }) })
	}
	conn.OnRelease(func() {
		close(released)
		detach()
	})
	begun := r.change(name, func(h *host) {
		h.conns = append(h.conns, conn)
		r.configure(h, config)
	})
	go func() {
		select {
		case <-conn.Done():
			detach()
		case <-released:
		}
	}()
	return r.await(ctx, begun)
}

func (r *Registry) await(ctx context.Context, begun []*listening) []Status {
	for _, l := range begun {
		select {
		case <-l.tried:
		case <-ctx.Done():
		}
	}
	return slices.DeleteFunc(r.List(), func(s Status) bool {
		return !slices.ContainsFunc(begun, func(l *listening) bool { return l.tunnel.id == s.ID })
	})
}

// Configure follows a change of a host's settings. A Config that is older than the last is ignored.
func (r *Registry) Configure(name string, config Config) {
	r.change(name, func(h *host) { r.configure(h, config) })
}

func (r *Registry) configure(h *host, config Config) {
	if config.Read.IsZero() || config.Read.Before(h.read) {
		return
	}
	h.read = config.Read
	h.tunnels = slices.DeleteFunc(h.tunnels, func(t *tunnel) bool { return t.configured && !slices.Contains(config.Forwards, t.forward) })
	for _, f := range config.Forwards {
		r.tunnelFor(h, f).configured = true
	}
}

func (r *Registry) tunnelFor(h *host, f sshconfig.Forward) *tunnel {
	if i := slices.IndexFunc(h.tunnels, func(t *tunnel) bool { return t.forward == f }); i >= 0 {
		return h.tunnels[i]
	}
	r.lastID++
	t := &tunnel{id: r.lastID, forward: f}
	h.tunnels = append(h.tunnels, t)
	return t
}

// Add gives a host a tunnel, or starts the one that it has. If that fails, a new one is not kept.
func (r *Registry) Add(ctx context.Context, name string, f sshconfig.Forward) (Status, error) {
	var t *tunnel
	isNew := false
	r.change(name, func(h *host) {
		count := len(h.tunnels)
		t = r.tunnelFor(h, f)
		isNew = len(h.tunnels) > count
		t.stopped = t.listening != nil && t.listening.hasFailed() // so that it is retried
	})
	var begun []*listening
	r.change(name, func(*host) { t.stopped = false })
	r.mu.Lock()
	if t.listening != nil {
		begun = append(begun, t.listening)
	}
	r.mu.Unlock()
	settled := r.await(ctx, begun)
	if len(settled) == 0 {
		return Status{ID: t.id, Host: name, Forward: f, State: Waiting}, nil
	}
	status := settled[0]
	if status.State != Failed {
		return status, ctx.Err()
	}
	if isNew {
		r.Remove(name, f)
	}
	return status, errors.New(status.Problem)
}

// Stop closes a tunnel with all its connections, until Add starts it again.
func (r *Registry) Stop(name string, f sshconfig.Forward) {
	r.change(name, func(h *host) {
		for _, t := range h.tunnels {
			t.stopped = t.stopped || t.forward == f
		}
	})
}

// Remove closes a tunnel and forgets it. One that is still configured comes back with the next Config.
func (r *Registry) Remove(name string, f sshconfig.Forward) {
	r.change(name, func(h *host) {
		h.tunnels = slices.DeleteFunc(h.tunnels, func(t *tunnel) bool { return t.forward == f })
	})
}

// List returns all tunnels, by host and then in the order in which they were made.
func (r *Registry) List() (all []Status) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, h := range r.hosts {
		for _, t := range h.tunnels {
			all = append(all, t.status(h.name))
		}
	}
	slices.SortFunc(all, func(a, b Status) int { return cmp.Or(cmp.Compare(a.Host, b.Host), a.ID-b.ID) })
	return all
}

// Hosts names those that have a tunnel or a connection.
func (r *Registry) Hosts() (names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name := range r.hosts {
		names = append(names, name)
	}
	return names
}

func (t *tunnel) status(host string) Status {
	s := Status{
		ID:         t.id,
		Host:       host,
		Forward:    t.forward,
		Configured: t.configured,
		State:      Waiting,
		Sent:       t.sent.Load(),
		Received:   t.received.Load(),
	}
	if t.stopped {
		s.State = Stopped
	} else if t.listening != nil {
		t.listening.describe(&s)
	}
	return s
}

// Address is where the tunnel listens, as a program on that machine would name it.
func (s Status) Address() string {
	at := s.Forward.Listen
	at.Port = cmp.Or(s.Port, at.Port)
	if at.Host == "" || at.Host == "*" {
		at.Host = "localhost"
	}
	return at.String()
}

// Route says where a tunnel listens and where it leads, as in "localhost:8080 here → localhost:80 on web".
func (s Status) Route() string {
	from, to := s.Address(), s.Forward.To.String()
	if s.Forward.Listen.Host == "*" {
		from = strings.Replace(from, "localhost", "*", 1)
	}
	if s.Forward.To == (sshconfig.Endpoint{}) {
		to = "SOCKS proxy"
	}
	if s.Forward.Kind == sshconfig.Remote {
		return fmt.Sprintf("%s on %s → %s here", from, s.Host, to)
	}
	return fmt.Sprintf("%s here → %s on %s", from, to, s.Host)
}
