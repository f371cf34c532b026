package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/inference/mask"
	"hearth/internal/text"
)

const (
	// maxReceived bounds what a server may send from the start of one request to the next, and so its cost in memory.
	maxReceived = 16 << 20
	// shutdownWait is how long a server has for each step of its shutdown.
	shutdownWait = 500 * time.Millisecond
	// handshakeVersion is the last that starts with "initialize". Later ones start with a probe that older servers may never answer.
	handshakeVersion = "2025-11-25"
)

var (
	errFlood   = fmt.Errorf("it sent more than %d MiB", maxReceived>>20)
	errStopped = errors.New("it was stopped")
)

// connection is one run of a server. Once its life has ended, it is never used again.
type connection struct {
	// saved and disabled are the Server's, at the start. One that is switched off can still be tested.
	saved    time.Time
	disabled bool
	life     context.Context
	// end ends the life. The first cause is what the requests under way fail with.
	end      context.CancelCauseFunc
	received atomic.Int64
	log      text.Capture // a program's standard error

	// The fields below do not change once ready is closed.
	ready   chan struct{}
	session *sdk.ClientSession
	process *process
	secrets *mask.Known

	closed chan struct{}
}

func newConnection(s Server) *connection {
	c := &connection{saved: s.Saved, disabled: s.Disabled, secrets: new(mask.Known)}
	c.ready, c.closed = make(chan struct{}), make(chan struct{})
	c.life, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.life, c.release)
	return c
}

// started signals that starting has finished, whether or not it succeeded.
func (c *connection) started() { close(c.ready) }

// close ends the server, and waits until it is gone.
func (c *connection) close() {
	c.end(errStopped)
	<-c.closed
}

func (c *connection) release() {
	defer close(c.closed)
	<-c.ready
	if c.process != nil {
		c.process.stop()
	}
	if c.session == nil {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = c.session.Close() // nothing depends on a clean shutdown
	}()
	select {
	case <-done:
	case <-time.After(shutdownWait):
	}
}

// maskKeys masks the server's own keys in all its output.
func (c *connection) maskKeys(variables []Variable) {
	const shortest = 6
	for _, v := range variables {
		token := v.Value[strings.LastIndexByte(v.Value, ' ')+1:] // as after "Bearer"
		for _, secret := range []string{v.Value, token} {
			if v.Secret && len(secret) >= shortest {
				c.secrets.AddPasswords(secret)
			}
		}
	}
}

// clean makes a server's text fit to be shown.
func (c *connection) clean(said string) string { return c.secrets.HidePasswords(text.Clean(said)) }

// handshake opens the session. If newest is set, it asks for the newest version of the protocol.
func (c *connection) handshake(ctx context.Context, over sdk.Transport, newest bool) error {
	// With no capabilities, a server cannot ask for a model's reply, the user's input or a list of folders.
	client := sdk.NewClient(&sdk.Implementation{Name: "hearth", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	options := &sdk.ClientSessionOptions{ProtocolVersion: handshakeVersion}
	if newest {
		options = nil
	}
	session, err := await(ctx, c, func(ctx context.Context) (*sdk.ClientSession, error) { return client.Connect(ctx, over, options) })
	c.session = session
	return err
}

func (c *connection) listTools(ctx context.Context, prefix string) ([]Tool, error) {
	return await(ctx, c, func(ctx context.Context) ([]Tool, error) {
		can := c.session.InitializeResult().Capabilities
		if can != nil && can.Tools == nil && (can.Prompts != nil || can.Resources != nil) {
			return []Tool{}, nil
		}
		var listed []*sdk.Tool
		for pages, cursor := 0, ""; pages == 0 || cursor != ""; pages++ {
			page, err := c.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
			if err != nil {
				return nil, err
			}
			listed, cursor = append(listed, page.Tools...), page.NextCursor
			if len(listed) > maxTools || pages > maxTools {
				return nil, fmt.Errorf("it lists more than %d tools", maxTools)
			}
		}
		return convertTools(prefix, listed)
	})
}

// during returns a context that also ends with the connection, for the same cause.
func (c *connection) during(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(c.life, func() { cancel(context.Cause(c.life)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// await runs a request. It returns as soon as ctx or the connection ends, even if the request is stuck in a write.
func await[T any](ctx context.Context, c *connection, request func(context.Context) (T, error)) (result T, _ error) {
	type outcome struct {
		result T
		err    error
	}
	ctx, release := c.during(ctx)
	defer release()
	c.received.Store(0)
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil { // a malformed reply must not take the terminal down
				done <- outcome{err: fmt.Errorf("its reply cannot be read: %v", cause)}
			}
		}()
		result, err := request(ctx)
		done <- outcome{result, err}
	}()
	select {
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case o := <-done:
		if o.err == nil || isRefusal(o.err) {
			return o.result, o.err
		}
		if c.process != nil { // how it ended says more than a broken pipe does
			select {
			case <-ctx.Done():
			case <-time.After(2 * shutdownWait):
			}
		}
		if c.life.Err() != nil {
			return result, context.Cause(c.life)
		}
		if ctx.Err() != nil {
			return result, context.Cause(ctx)
		}
		return result, o.err
	}
}

// isRefusal reports whether err is an error reply from the server, which leaves the connection usable.
func isRefusal(err error) bool {
	const rejectedByTransport = -32005 // the SDK's own code for a request that did not arrive
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && refusal.Code != rejectedByTransport && !errors.Is(err, sdk.ErrConnectionClosed)
}

// explain returns an error that is fit to be shown, with the last of what a program has logged.
func (c *connection) explain(err error) error {
	const longest = 1000
	said := text.Clip(c.clean(err.Error()), longest)
	if logged := strings.TrimSpace(c.log.String()); logged != "" && !isRefusal(err) {
		said += "; it wrote:\n" + text.Clip(c.clean(logged), longest)
	}
	return cleanedError{said, err}
}

type cleanedError struct {
	text  string
	cause error
}

func (e cleanedError) Error() string { return e.text }
func (e cleanedError) Unwrap() error { return e.cause }

// meteredReader ends a connection that receives too much.
type meteredReader struct {
	io.ReadCloser
	of *connection
}

func (m meteredReader) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if m.of.received.Add(int64(n)) > maxReceived {
		m.of.end(errFlood)
		return 0, errFlood
	}
	return n, err
}
