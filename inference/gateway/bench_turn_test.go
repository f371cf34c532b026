package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/cputime"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

// BenchmarkLongConversation sends 400 messages and 300 KB to a masked profile, of which only the last is new.
// It includes the ledger, the count of tokens and a server on loopback that answers at once.
func BenchmarkLongConversation(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		scripted.Say("hi")(w, r)
	}))
	defer server.Close()
	r := newRig(b, config.Models{})
	r.Gateway.Configure(gateway.Options{Privacy: config.Default().Privacy})
	r.must(r.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m", ContextSize: 200_000}))
	req := toolRequest()
	req.Secrets = new(mask.Known)
	for turn := range 199 {
		id := fmt.Sprint("call_", turn)
		line := fmt.Sprintf("Jan 02 10:%d web nginx[812]: connect() failed while reading \"upstream\"\n", turn)
		req.Messages = append(req.Messages,
			assistant(inference.ToolCall{ID: id, Name: "shell", Arguments: fmt.Sprintf(`{"command":"journalctl -n %d"}`, turn)}),
			user(inference.ToolResult{CallID: id, Name: "shell", Text: strings.Repeat(line, 21) + "DB_PASSWORD=Zq81vXw0pLk3"}))
	}
	send := func(turn int) {
		req.Messages[399] = user(inference.ToolResult{CallID: "call_198", Name: "shell", Text: fmt.Sprint("output ", turn)})
		_, err := r.Gateway.Chat(b.Context(), req, nil)
		r.must(err)
	}
	send(-1)
	defer cputime.Report(b)()
	for turn := 0; b.Loop(); turn++ {
		send(turn)
	}
}
