package gateway

import (
	"context"
	"net/http"

	"hearth/inference/internal/transport"
	"hearth/inference/ledger"
)

// ToolTransport is the way to an MCP server. It obeys the offline switch, but records nothing:
// one use of a tool is several requests, and is entered once, by [Gateway.RecordToolUse].
func (g *Gateway) ToolTransport() http.RoundTripper {
	return outbound{gateway: g, via: transport.Network()}
}

// RecordToolUse enters in the ledger what is about to be sent to an MCP server. The text must be masked.
func (g *Gateway) RecordToolUse(ctx context.Context, e ledger.Entry, text string) (failed func()) {
	return g.record(ctx, e, text)
}

// CheckOnline returns an inference.ErrOffline while offline mode is on.
func (g *Gateway) CheckOnline() error {
	_, release, err := g.offlineSwitch.pass(context.Background())
	if err == nil {
		release()
	}
	return err
}
