package sshd

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"
)

// Proxy sits between a client and a server, and breaks the link on demand. It is safe for concurrent use.
type Proxy struct {
	Port int

	mu       sync.Mutex
	thawed   *sync.Cond
	open     map[net.Conn]bool
	accepted int
	frozen   bool
	refusing bool
	delay    time.Duration
	cutAfter int64 // bytes left until a cut; zero for never
}

// NewProxy listens on the loopback address of target until the test ends.
func NewProxy(t testing.TB, target *net.TCPAddr) *Proxy {
	listener := listen(t, target.IP.To4() == nil)
	p := &Proxy{Port: listener.Addr().(*net.TCPAddr).Port, open: map[net.Conn]bool{}}
	p.thawed = sync.NewCond(&p.mu)
	serve(t, listener, func(client net.Conn, _ <-chan struct{}) { p.relay(client, target) })
	t.Cleanup(func() {
		p.Refuse(true)
		p.Cut()
	})
	return p
}

func (p *Proxy) locked(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
	p.thawed.Broadcast()
}

// Cut drops every open connection and ends a freeze. New connections work.
func (p *Proxy) Cut() {
	p.locked(func() {
		for conn := range p.open {
			conn.Close()
		}
		clear(p.open)
		p.frozen = false
	})
}

// CutAfter cuts once n more bytes have passed, in either direction.
func (p *Proxy) CutAfter(n int64) { p.locked(func() { p.cutAfter = n }) }

// Freeze holds back all data, or lets it flow again. Neither side is told.
func (p *Proxy) Freeze(on bool) { p.locked(func() { p.frozen = on }) }

// Refuse hangs up on new connections, or accepts them again.
func (p *Proxy) Refuse(on bool) { p.locked(func() { p.refusing = on }) }

// Delay adds to the round trip, half each way, without limiting the rate.
func (p *Proxy) Delay(roundTrip time.Duration) { p.locked(func() { p.delay = roundTrip / 2 }) }

// Connections counts the connections that were passed on, and those of them still open.
func (p *Proxy) Connections() (accepted, open int) {
	p.locked(func() { accepted, open = p.accepted, len(p.open)/2 })
	return accepted, open
}

func (p *Proxy) relay(client net.Conn, target *net.TCPAddr) {
	defer client.Close()
	var server net.Conn
	p.locked(func() {
		if p.refusing {
			return
		}
		if conn, err := net.DialTCP("tcp", nil, target); err == nil {
			server = conn
			p.accepted++
			p.open[client], p.open[server] = true, true
		}
	})
	if server == nil {
		return
	}
	var both sync.WaitGroup
	both.Go(func() { p.pump(server, client) })
	p.pump(client, server)
	both.Wait()
	p.locked(func() {
		delete(p.open, client)
		delete(p.open, server)
	})
}

type delayedChunk struct {
	buffer *[64 << 10]byte
	size   int
	due    time.Time
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func (p *Proxy) pump(to, from net.Conn) {
	queue := make(chan delayedChunk, 4096)
	go func() {
		defer close(queue)
		for {
			buffer := buffers.Get().(*[64 << 10]byte)
			n, err := from.Read(buffer[:])
			if err != nil {
				return
			}
			p.mu.Lock()
			due := time.Now().Add(p.delay)
			p.mu.Unlock()
			queue <- delayedChunk{buffer, n, due}
		}
	}()
	for next := range queue {
		time.Sleep(time.Until(next.due))
		if p.admit(next.size) {
			p.Cut()
		}
		if _, err := to.Write(next.buffer[:next.size]); err != nil {
			from.Close()
		}
		buffers.Put(next.buffer)
	}
	p.admit(0) // a frozen link does not pass on a hang-up either
	to.Close()
}

// admit waits until a freeze ends, and reports whether these bytes are the ones to cut at.
func (p *Proxy) admit(size int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.frozen {
		p.thawed.Wait()
	}
	if p.cutAfter == 0 {
		return false
	}
	p.cutAfter = max(p.cutAfter-int64(size), 0)
	return p.cutAfter == 0
}

func listen(t testing.TB, ipv6 bool) net.Listener {
	t.Helper()
	address := "127.0.0.1:0"
	if ipv6 {
		address = "[::1]:0"
	}
	listener, err := net.Listen("tcp", address)
	check(t, err)
	return listener
}

// RefusingPort returns a port of 127.0.0.1 at which nothing listens. A connection holds it until the test ends,
// since a port that is merely closed may be given to another test's server.
func RefusingPort(t testing.TB) int {
	t.Helper()
	listener := listen(t, false)
	defer listener.Close()
	near, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	t.Cleanup(func() { near.Close() })
	far, err := listener.Accept()
	check(t, err)
	t.Cleanup(func() { far.Close() })
	return listener.Addr().(*net.TCPAddr).Port
}

// serve handles each connection in a goroutine. When the test ends, it closes stop and waits for them.
func serve(t testing.TB, listener net.Listener, handle func(conn net.Conn, stop <-chan struct{})) {
	stop := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { handle(conn, stop) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		close(stop)
		running.Wait()
	})
}

// Fleet returns blocks for the start of an ssh config, in which each name has a port of its own, and so is a machine
// of its own. All lead to the one server. The other settings must come from a later block.
func (c Client) Fleet(t testing.TB, names ...string) string {
	var config strings.Builder
	for _, name := range names {
		proxy := NewProxy(t, &net.TCPAddr{IP: net.ParseIP(c.Host), Port: c.Port})
		fmt.Fprintf(&config, "Host %s\n  Port %d\n  HostKeyAlias [%s]:%d\n", name, proxy.Port, c.Host, c.Port)
	}
	return config.String()
}
