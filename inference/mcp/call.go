package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/inference/ledger"
	"hearth/internal/text"
	"hearth/store/policy"
)

const (
	startLimit = 30 * time.Second
	maxResult  = 1 << 20
)

// ErrChanged says that a call was not made, because its tool is no longer the one that the user allowed.
var ErrChanged = errors.New("the server has changed this tool since it was allowed")

// Request is one call of a tool.
type Request struct {
	// Tool is a full name.
	Server, Tool string
	// Arguments come from [Registry.Screen].
	Arguments Arguments
	// Unasked says that the call runs without a prompt, only because the user allowed the tool earlier.
	Unasked bool
	// Limit, if set, shortens DefaultTimeout.
	Limit time.Duration
}

// Result is a tool's answer, as clean and bounded text.
type Result struct {
	Text   string
	Failed bool
}

// Refresh restarts a server, stores the tools that it lists, and returns it with them.
func (r *Registry) Refresh(ctx context.Context, name string) (Server, error) {
	s, err := r.Find(name)
	if err != nil {
		return s, err
	}
	r.pool.stop(name)
	defer r.pool.stop(name)
	if _, s, err = r.connect(ctx, s); err != nil {
		return s, err
	}
	s.Tested = time.Now()
	return s, r.Change(name, func(stored *Server) error {
		stored.Tested = s.Tested
		return nil
	})
}

// Call calls a tool, and starts its server if that does not run. The text of an error may be the server's.
func (r *Registry) Call(ctx context.Context, request Request) (Result, error) {
	s, err := r.Find(request.Server)
	switch {
	case err != nil:
		return Result{}, err
	case s.Disabled:
		return Result{}, errors.New("it is switched off")
	case !s.Saved.Equal(request.Arguments.screenedFor):
		return Result{}, errors.New("its settings were changed while the call waited")
	}
	c, s, err := r.connect(ctx, s)
	if err != nil {
		return Result{}, err
	}
	tool, found := s.FindTool(request.Tool)
	switch {
	case !found:
		return Result{}, errors.New("it has no such tool")
	case s.Permission(tool) == Off:
		return Result{}, errors.New("the tool is switched off")
	case request.Unasked && s.Permission(tool) != Allowed:
		return Result{}, ErrChanged
	}

	limit := cmp.Or(time.Duration(s.TimeoutSeconds)*time.Second, min(DefaultTimeout, cmp.Or(request.Limit, DefaultTimeout)))
	limited, cancel := withLimit(ctx, limit)
	defer cancel()
	arguments := request.Arguments
	failed := r.record(ctx, s, ledger.ToolCall, request.Tool+" "+arguments.text, arguments.Masked)
	answer, err := await(limited, c, func(ctx context.Context) (*sdk.CallToolResult, error) {
		return c.session.CallTool(ctx, &sdk.CallToolParams{Name: tool.Name, Arguments: json.RawMessage(arguments.text)})
	})
	if err != nil {
		failed()
		if ctx.Err() == nil && !isRefusal(err) { // after a cancel, the server is told and keeps its state
			c.end(err)
		}
		return Result{}, c.explain(err)
	}
	return Result{Text: text.Clip(c.clean(resultText(answer)), maxResult), Failed: answer.IsError}, nil
}

func withLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not answer within %v", limit))
}

// connect returns a working connection, and s with the tools that it has now. Listing them before each
// call finds a server that has died, while nothing has been sent that must not be sent twice.
func (r *Registry) connect(ctx context.Context, s Server) (*connection, Server, error) {
	if err := r.CheckReachable(s); err != nil {
		return nil, s, err
	}
	const mostTries = 3 // a connection that has died, a handshake that is refused, and one that works
	newest := false
	for try := 1; ; try++ {
		c, reused, err := r.pool.get(ctx, s, func(c *connection) error { return r.start(ctx, c, s, newest) })
		if c == nil {
			return nil, s, err
		}
		tryNewest := !newest && isRefusal(err) // it may know only the versions without "initialize"
		var tools []Tool
		if err == nil {
			limited, cancel := withLimit(ctx, s.startLimit())
			tools, err = c.listTools(limited, s.Prefix())
			cancel()
		}
		if err == nil {
			s, err = r.storeTools(s, tools)
			return c, s, err
		}
		if ctx.Err() != nil {
			return nil, s, ctx.Err()
		}
		c.end(err)
		if !reused && !tryNewest || try == mostTries {
			return nil, s, c.explain(err)
		}
		newest = newest || tryNewest
	}
}

func (s Server) startLimit() time.Duration {
	return max(startLimit, time.Duration(s.TimeoutSeconds)*time.Second)
}

// CheckReachable returns an error if the policy or offline mode forbids using a server.
func (r *Registry) CheckReachable(s Server) error {
	if err := policy.InForce().Check(policy.Agent); err != nil {
		return err
	}
	if s.URL != "" && !s.Trusted {
		return r.gateway.CheckOnline()
	}
	return nil
}

// CheckAllowance returns nil, or the reason why the server's allowed tools must still ask.
func (r *Registry) CheckAllowance(s Server) error {
	if err := policy.InForce().Check(policy.Unasked); err != nil {
		return err
	}
	if !s.Trusted && r.gateway.CheckOnline() != nil {
		return errors.New("offline mode is on, and this server's program may use the network")
	}
	return nil
}

func (r *Registry) start(ctx context.Context, c *connection, s Server, newest bool) error {
	if s.URL == "" && len(s.Command) == 0 {
		return errors.New("its record has no program and no URL; remove the server, and add it again")
	}
	ctx, release := c.during(ctx) // the vault may be asking for its password
	defer release()
	variables, err := r.readSecrets(ctx, s)
	if err != nil {
		return err
	}
	c.maskKeys(variables)
	failed := func() {}
	if s.URL != "" {
		failed = r.record(ctx, s, ledger.ToolServer, "connect to "+s.URL, 0)
	}
	ctx, cancel := withLimit(ctx, s.startLimit())
	defer cancel()
	over, err := r.open(c, s, variables)
	if err == nil {
		err = c.handshake(ctx, over, newest)
	}
	if err != nil {
		failed()
	}
	return err
}

func (r *Registry) open(c *connection, s Server, variables []Variable) (sdk.Transport, error) {
	if s.URL != "" {
		return r.overHTTP(c, s, variables)
	}
	environment, err := r.environment(variables)
	if err != nil {
		return nil, err
	}
	return c.startProgram(s, environment)
}

// storeTools returns the server as it is stored now, with these tools.
func (r *Registry) storeTools(s Server, tools []Tool) (Server, error) {
	same := func(a, b Tool) bool { return a.Name == b.Name && a.Digest == b.Digest }
	if s.Listed && slices.EqualFunc(s.Tools, tools, same) {
		return s, nil
	}
	err := r.Change(s.Name, func(stored *Server) error {
		if !stored.Saved.Equal(s.Saved) {
			return errors.New("its settings were changed while it started")
		}
		stored.Listed, stored.Tools = true, tools
		s = *stored
		return nil
	})
	return s, err
}

// record enters what is about to be sent in the ledger, unless the server is trusted.
func (r *Registry) record(ctx context.Context, s Server, why, sent string, masked int) (failed func()) {
	if s.Trusted {
		return func() {}
	}
	return r.gateway.RecordToolUse(ctx, ledger.Entry{To: s.Destination(), Why: why, Bytes: len(sent), Masked: masked}, sent+"\n")
}

// resultText returns a result's text, with a note for each part that is not text.
func resultText(result *sdk.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, content.Text)
		case *sdk.ImageContent:
			parts = append(parts, notShown("an image", content.MIMEType, content.Data))
		case *sdk.AudioContent:
			parts = append(parts, notShown("a sound", content.MIMEType, content.Data))
		case *sdk.ResourceLink:
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("[a link: %s %s] %s", content.Name, content.URI, content.Description)))
		case *sdk.EmbeddedResource:
			if file := content.Resource; file != nil && len(file.Blob) > 0 {
				parts = append(parts, notShown(file.URI, file.MIMEType, file.Blob))
			} else if file != nil {
				parts = append(parts, file.URI+":\n"+file.Text)
			}
		}
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent) // it came as JSON
		return string(encoded)
	}
	return strings.Join(parts, "\n")
}

func notShown(what, mimeType string, data []byte) string {
	return fmt.Sprintf("[%s, not shown: %s, %d bytes]", what, mimeType, len(data))
}
