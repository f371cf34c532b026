package mcp

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func pingServer(options *sdk.StreamableHTTPOptions) http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "ping"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "ping"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "pong"}}}, nil, nil
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func TestHeadersAreSentAndALostSessionIsRenewed(t *testing.T) {
	var current atomic.Value
	current.Store(pingServer(nil))
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer the-right-key" || r.Header.Get("X-Team") != "ops" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if handler, ok := current.Load().(http.Handler); ok {
			handler.ServeHTTP(w, r)
		}
	})
	f, s := newFixture(t), Server{Name: "web", URL: address, Variables: []Variable{{"X-Team", "ops", false}}}
	f.check(f.Add(f.ctx, s))
	f.fails(f.request("web__ping", ""), "401 Unauthorized; give it a valid key")
	s.SetVariable(Variable{"Authorization", "Bearer the-right-key", true})
	f.check(f.Update(f.ctx, s))
	f.returns("web__ping", "", "pong")
	current.Store(pingServer(nil))
	f.returns("web__ping", "", "pong")

	s, err := f.Find("web")
	f.check(err)
	s.URL = "https://example.org/mcp"
	if err := f.Update(f.ctx, s); err == nil || !strings.Contains(err.Error(), "enter it again") {
		t.Errorf("the key would follow to another host: %v", err)
	}
}

func TestAServerThatKnowsOnlyTheNewestProtocol(t *testing.T) {
	handler := pingServer(&sdk.StreamableHTTPOptions{Stateless: true})
	f := newFixture(t)
	f.add(Server{Name: "web", URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "" {
			http.Error(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"no such method"}}`, http.StatusBadRequest)
		} else {
			handler.ServeHTTP(w, r)
		}
	})})
	f.returns("web__ping", "", "pong")
}

func TestABadAddressFails(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	for want, handler := range map[string]http.HandlerFunc{
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		},
		"Not Found": http.NotFound,
		"more than 16 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat(" ", 1<<16))
			}
		},
	} {
		f := newFixture(t)
		f.check(f.Add(f.ctx, Server{Name: "web", URL: serve(t, handler)}))
		f.fails(f.request("web__ping", ""), want)
	}
}
