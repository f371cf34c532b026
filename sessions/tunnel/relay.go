package tunnel

import (
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hearth/internal/text"
	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel/internal/socks"
)

func (l *listening) serve(listener net.Listener) {
	for {
		near, err := listener.Accept()
		if err == nil {
			go l.relay(near)
			continue
		}
		select {
		case <-l.ctx.Done():
			return
		case <-time.After(time.Second): // out of file descriptors, for now
		}
	}
}

// relay relays one connection. It closes a client whose destination cannot be reached, as ssh does.
func (l *listening) relay(near net.Conn) {
	defer near.Close()
	defer context.AfterFunc(l.ctx, func() { near.Close() })()
	var far net.Conn
	var err error
	if to := l.tunnel.forward.To; to == (sshconfig.Endpoint{}) {
		far, err = socks.Serve(near, l.dialForProxy)
	} else {
		far, err = l.dial(to.Socket())
	}
	l.noteDial(err)
	if err != nil {
		return
	}
	defer l.noteHangUp()
	defer far.Close()
	defer context.AfterFunc(l.ctx, func() { far.Close() })()
	var both sync.WaitGroup
	both.Go(func() { copyOneWay(far, near, &l.tunnel.sent) })
	copyOneWay(near, far, &l.tunnel.received)
	both.Wait()
}

func (l *listening) dial(network, address string) (net.Conn, error) {
	if l.tunnel.forward.Kind == sshconfig.Remote {
		return new(net.Dialer).DialContext(l.ctx, network, address)
	}
	return l.conn.DialChannel(l.ctx, network, address)
}

func (l *listening) dialForProxy(address string) (net.Conn, error) {
	allowed := l.conn.Settings().PermitRemoteOpen
	limited := l.tunnel.forward.Kind == sshconfig.Remote && len(allowed) > 0 && !slices.Contains(allowed, "any")
	if limited && !sshconfig.Matches(address, allowed) {
		return nil, fmt.Errorf("PermitRemoteOpen does not list %s", address)
	}
	return l.dial("tcp", address)
}

func (l *listening) noteDial(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.problem = text.Line(err.Error())
		return
	}
	l.problem = ""
	l.connections++
}

func (l *listening) noteHangUp() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.connections--
}

// copyOneWay copies one direction and forwards a half-close, since a client may finish sending and then wait for the answer.
func copyOneWay(to, from net.Conn, count *atomic.Int64) {
	_, err := io.Copy(countingWriter{to, count}, from)
	if half, ok := to.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
		to.Close()
	}
}

type countingWriter struct {
	to    io.Writer
	count *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.count.Add(int64(len(p)))
	return w.to.Write(p)
}
