package gateway_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestLMStudioSearchesWithTheMaskedQueryAlone(t *testing.T) {
	server := scripted.Start()
	defer server.Close()
	var sent []byte
	output := `{"type":"tool_call","tool":"find","output":"[{\"url\":\"https:\\/\\/a.example/x\"}]"},`
	server.Handle("POST /api/v1/chat", func(w http.ResponseWriter, r *http.Request) {
		sent, _ = io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"output":[%s{"type":"message","content":"It is so."}]}`, output)
	})
	g, registry := openWithRegistry(t)
	options := gateway.Options{
		Privacy: config.Default().Privacy,
		Web:     config.Web{Provider: config.WebMCPPlugin, Plugin: "mcp/brave-search"},
	}
	g.Configure(options)
	search := func() (inference.WebSearch, error) {
		return g.SearchWeb(t.Context(), "why  open-sesame\nfails", mask.NewKnown("open-sesame"))
	}
	if _, err := search(); err == nil || !strings.Contains(err.Error(), "profile of LM Studio") {
		t.Errorf("without a profile: %v", err)
	}
	if err := registry.Add(profile.Profile{
		Name:     "shy",
		Provider: profile.LMStudio,
		URL:      server.URL,
		Model:    "shy",
		Limits:   profile.Limits{Web: profile.WebNever},
	}); err != nil {
		t.Fatal(err)
	}
	if _, err := search(); err == nil || !strings.Contains(err.Error(), "web access is never") || sent != nil {
		t.Errorf("with one that may not: %v, after %s", err, sent)
	}
	if err := registry.Add(profile.Profile{
		Name: "lms", Provider: profile.LMStudio, URL: server.URL, Model: "m", Trusted: true,
	}); err != nil {
		t.Fatal(err)
	}
	found, err := search()
	if err != nil || len(found.Hits) != 1 || found.Hits[0].URL != "https://a.example/x" || found.Hits[0].Snippet != "It is so." {
		t.Fatalf("%+v, %v", found, err)
	}
	var body struct {
		Input        string
		Store        *bool
		Integrations json.RawMessage
	}
	if json.Unmarshal(sent, &body) != nil || body.Input != "why *** fails" || *body.Store ||
		string(body.Integrations) != `[{"type":"plugin","id":"mcp/brave-search"}]` {
		t.Errorf("LM Studio got %s", sent)
	}
	entries, err := g.Ledger().Since(time.Time{}, 0)
	if err != nil || len(entries) != 1 || entries[0].Masked != 1 || entries[0].Why != "web search" {
		t.Errorf("the ledger has %+v, %v", entries, err)
	}

	if today, err := g.Ledger().Today(); err != nil || today.Lookups != 1 {
		t.Errorf("today: %+v, %v", today, err)
	}

	output = ""
	if _, err := search(); err == nil || !strings.Contains(err.Error(), "called no tool") {
		t.Errorf("a report without a source: %v", err)
	}
	sent, options.Privacy.Offline = nil, true
	g.Configure(options)
	if _, err := search(); !errors.Is(err, inference.ErrOffline) || sent != nil {
		t.Errorf("offline: %v", err)
	}
}
