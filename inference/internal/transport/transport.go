// Package transport is the one place where Hearth's HTTP traffic is dialled.
package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Network returns the transport for everything that has a URL.
func Network() http.RoundTripper { return network() }

var network = sync.OnceValue(func() *http.Transport {
	dialer := &net.Dialer{Timeout: 15 * time.Second}
	return &http.Transport{
		Proxy:               proxy,
		DialContext:         dialer.DialContext,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 15 * time.Second,
		IdleConnTimeout:     90 * time.Second,
	}
})

// proxy returns no proxy for this computer, whose trusted servers get text unmasked. The library alone would send
// LOCALHOST through a proxy.
func proxy(req *http.Request) (*url.URL, error) {
	if Loopback(req.URL.Hostname()) {
		return nil, nil
	}
	return http.ProxyFromEnvironment(req)
}

// Unix returns a transport that reaches only the socket at path.
func Unix(path string) http.RoundTripper {
	return &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", path)
		},
	}
}

// DialFunc is a transport that has each request dialled by a function, and uses no proxy.
type DialFunc func(ctx context.Context, address string) (net.Conn, error)

// RoundTrip dials with the request's own context. The context that net/http passes is not cancelled with the request,
// so a password prompt would stay open.
func (dial DialFunc) RoundTrip(req *http.Request) (*http.Response, error) {
	once := &http.Transport{
		DisableKeepAlives:   true,
		TLSHandshakeTimeout: 15 * time.Second,
		DialContext:         func(_ context.Context, _, address string) (net.Conn, error) { return dial(req.Context(), address) },
	}
	return once.RoundTrip(req)
}

// Loopback reports whether host, without a port, names this computer.
func Loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

// ErrStalled is the cause of a context that a Watchdog ended.
var ErrStalled = errors.New("the server stopped sending")

// Watchdog cancels a request whose server falls silent. Unlike a deadline, it
// lets a slow but live transfer run for as long as it needs.
type Watchdog struct {
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

// Watch returns a context that ends with ErrStalled after wait, unless the
// watchdog is fed. The caller must call Stop.
func Watch(ctx context.Context, wait time.Duration) (context.Context, *Watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, &Watchdog{timer: time.AfterFunc(wait, func() { cancel(ErrStalled) }), cancel: cancel}
}

// Feed allows the server another wait from now.
func (w *Watchdog) Feed(wait time.Duration) { w.timer.Reset(wait) }

// Stop releases the watchdog and ends its context.
func (w *Watchdog) Stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// Reader allows the server wait for each read from r.
func (w *Watchdog) Reader(r io.Reader, wait time.Duration) io.Reader {
	return watchedReader{r, w, wait}
}

type watchedReader struct {
	r    io.Reader
	dog  *Watchdog
	wait time.Duration
}

func (f watchedReader) Read(p []byte) (int, error) {
	f.dog.Feed(f.wait)
	return f.r.Read(p)
}
