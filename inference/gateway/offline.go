package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"hearth/inference"
	"hearth/inference/internal/transport"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/store/policy"
)

// offlineSwitch refuses or cancels all traffic that leaves this computer while Hearth is offline. It is safe for
// concurrent use.
type offlineSwitch struct {
	mu sync.Mutex
	// open ends when Hearth goes offline.
	open   context.Context
	shut   context.CancelFunc
	passed func()
}

func (s *offlineSwitch) set(open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil || open && s.open.Err() != nil {
		s.open, s.shut = context.WithCancel(context.Background())
	}
	if !open {
		s.shut()
	}
}

// pass returns a context that ends with inference.ErrOffline when Hearth goes offline.
func (s *offlineSwitch) pass(ctx context.Context) (context.Context, context.CancelFunc, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open.Err() != nil {
		return nil, nil, offlineError()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.open, func() { cancel(inference.ErrOffline) })
	return ctx, func() { stop(); cancel(nil) }, nil
}

// forcedOffline is an inference.ErrOffline without the advice to turn that off.
type forcedOffline struct{ error }

func (f forcedOffline) Unwrap() []error { return []error{f.error, inference.ErrOffline} }

func offlineError() error {
	if err := policy.InForce().Check(policy.Network); err != nil {
		return forcedOffline{err}
	}
	return inference.ErrOffline
}

// Ledger returns the record of what has left this computer.
func (g *Gateway) Ledger() ledger.Ledger {
	return ledger.New(g.profiles.Records(), g.settings().Privacy)
}

// OnLeave registers passed to be called, on any goroutine, after each entry that this process adds to the ledger.
func (g *Gateway) OnLeave(passed func()) {
	g.offlineSwitch.mu.Lock()
	defer g.offlineSwitch.mu.Unlock()
	g.offlineSwitch.passed = passed
}

// record runs before the request is sent, so that killing the process cannot hide a request. A failure to write the
// ledger does not stop the request, since the user may be asking the model about a full disk.
func (g *Gateway) record(ctx context.Context, e ledger.Entry, text string) (failed func()) {
	log, owner := g.Ledger(), ledger.OwnerOf(ctx)
	e.Run, e.Chat = owner.Run, owner.Chat
	e, err := log.Add(e, text)
	if g.pruning.due(len(text)) {
		err = errors.Join(err, log.Prune())
	}
	if err != nil {
		ask.From(ctx).Notice(fmt.Sprintf("The ledger may lack this request to %s: %v", e.To, err))
	}
	g.offlineSwitch.mu.Lock()
	passed := g.offlineSwitch.passed
	g.offlineSwitch.mu.Unlock()
	if passed != nil {
		passed()
	}
	return func() { _ = log.Fail(e) } // the entry itself is already written
}

// Transport carries all outbound traffic that is not a prompt. It obeys the offline switch, and records each request in
// the ledger under why.
func (g *Gateway) Transport(why string) http.RoundTripper {
	return outbound{gateway: g, why: why, via: transport.Network()}
}

// transportFor is Transport, unless p's server is on this computer. A loopback server
// counts as a cloud once it has been stored without trust.
func (g *Gateway) transportFor(p profile.Profile, why string) http.RoundTripper {
	if p.Loopback() && (!p.Masked() || p.Added.IsZero()) {
		return transport.Network()
	}
	if !p.Masked() {
		why = "" // a trusted host is not in the ledger
	}
	return outbound{gateway: g, why: why, via: g.networkOf(p), sshHost: p.Via}
}

type outbound struct {
	gateway *Gateway
	why     string // empty if the caller writes the ledger
	via     http.RoundTripper
	sshHost string // that via goes through, if any
}

func (o outbound) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, release, err := o.gateway.offlineSwitch.pass(req.Context())
	if err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	failed := func() {}
	if o.why != "" {
		line := req.Method + " " + req.URL.String()
		text, _ := mask.Text(line + "\n")
		to := describeAddress(req.URL.Host, o.sshHost)
		failed = o.gateway.record(ctx, ledger.Entry{To: to, Why: o.why, Bytes: len(line) + int(max(0, req.ContentLength))}, text)
	}
	resp, err := o.via.RoundTrip(req.WithContext(ctx))
	if err != nil {
		err = offlineOr(ctx, err)
		failed()
		release()
		return nil, err
	}
	resp.Request, resp.Body = req, cancelableBody{resp.Body, ctx, release}
	return resp, nil
}

// cancelableBody is a response body that going offline can still cut off.
type cancelableBody struct {
	io.ReadCloser
	ctx     context.Context
	release context.CancelFunc
}

func (p cancelableBody) Read(b []byte) (int, error) {
	n, err := p.ReadCloser.Read(b)
	return n, offlineOr(p.ctx, err)
}

func (p cancelableBody) Close() error {
	defer p.release()
	return p.ReadCloser.Close()
}

func offlineOr(ctx context.Context, err error) error {
	if err != nil && errors.Is(context.Cause(ctx), inference.ErrOffline) {
		return inference.ErrOffline
	}
	return err
}
