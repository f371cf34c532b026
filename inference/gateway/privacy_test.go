package gateway_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

var offlineOptions = gateway.Options{Privacy: config.Privacy{Offline: true}}

func serving(t *testing.T, replies ...scripted.Reply) *scripted.Server {
	server := scripted.Start(replies...)
	t.Cleanup(server.Close)
	return server
}

func ledgerOf(t *testing.T, g *gateway.Gateway) []ledger.Entry {
	t.Helper()
	entries, err := g.Ledger().Since(time.Time{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestTheWholeHistoryIsMaskedAndRecorded(t *testing.T) {
	server := serving(t, scripted.Say("fine"), scripted.Say("fine"), scripted.Fail(http.StatusUnauthorized, "no"))
	g := open(t, profile.Profile{Name: "mine", URL: server.URL, Trusted: true}, profile.Profile{Name: "cloud", URL: server.URL})
	g.Configure(gateway.Options{Privacy: config.Privacy{MaskPattern: `CUST-\d+`, LedgerTextHours: 1}})
	req := inference.Request{Why: "chat", Secrets: mask.NewKnown("pw1"), Messages: []inference.Message{
		inference.TextMessage(inference.User, "TOKEN=abc123 for CUST-77"),
		inference.TextMessage(inference.Assistant, "you set TOKEN=abc123"),
		inference.TextMessage(inference.User, "is pw1 the same as pw12?"),
	}}
	if _, err := g.Chat(t.Context(), req, nil); err != nil || len(ledgerOf(t, g)) != 0 {
		t.Fatalf("a trusted server's request: %v, ledger %v", err, ledgerOf(t, g))
	}
	req.Profile = "cloud"
	reply, err := g.Chat(t.Context(), req, nil)
	if err != nil || reply.Masked != 4 || reply.Distinct != 3 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	const want = "[user]\nTOKEN=*** for ***\n\n[assistant]\nyou set TOKEN=***\n\n[user]\nis *** the same as pw12?\n"
	entry, size := ledgerOf(t, g)[0], 0
	for _, m := range server.Requests()[1].Messages {
		size += len(m.Content)
		if !strings.Contains(want, "\n"+m.Content+"\n") {
			t.Errorf("the cloud got %q", m.Content)
		}
	}
	if text, err := g.Ledger().Text(entry); err != nil || text != want {
		t.Errorf("the ledger kept %q, %v", text, err)
	}
	if !strings.Contains(server.URL, "//"+entry.To+"/") || entry.Why != "chat" || entry.Masked != 4 || entry.Bytes != size || entry.Failed {
		t.Errorf("the entry is %+v", entry)
	}
	if req.Messages[0].Text() != "TOKEN=abc123 for CUST-77" {
		t.Error("the caller's history was changed")
	}
	if _, err := g.Chat(t.Context(), req, nil); err == nil || !ledgerOf(t, g)[0].Failed {
		t.Errorf("a refused request: %v, ledger %v", err, ledgerOf(t, g))
	}
}

func TestOfflineStopsAllButLocalModels(t *testing.T) {
	server := serving(t, scripted.Say("here"))
	g := open(t, profile.Profile{Name: "mine", URL: server.URL, Trusted: true}, profile.Profile{Name: "cloud", URL: server.URL},
		profile.Profile{Name: "vectors", URL: server.URL, Embeds: true})
	g.Configure(offlineOptions)
	cloud, _ := g.Resolve("cloud")
	_, chatErr := g.Chat(t.Context(), inference.Request{Profile: "cloud"}, nil)
	_, embedErr := g.Embed(t.Context(), inference.Embedding{Profile: "vectors", Texts: []string{"a"}})
	_, testErr := g.Test(t.Context(), cloud.Profile, "")
	_, getErr := fetchThrough(t, g, server.URL)
	_, listErr := g.ListModels(t.Context(), cloud.Profile, "")
	for i, err := range []error{chatErr, embedErr, testErr, getErr, listErr} {
		if !errors.Is(err, inference.ErrOffline) {
			t.Errorf("way %d: got %v", i, err)
		}
	}
	if len(server.Requests()) > 0 || len(ledgerOf(t, g)) > 0 {
		t.Error("something left")
	}
	if reply, err := g.Chat(t.Context(), question("hi"), nil); err != nil || reply.Text != "here" {
		t.Errorf("the local model: %+v, %v", reply, err)
	}
}

func fetchThrough(t *testing.T, g *gateway.Gateway, url string) (io.Reader, error) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := g.Transport("model download").RoundTrip(req)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { resp.Body.Close() })
	return resp.Body, nil
}

func TestGoingOfflineCutsWhatIsUnderWay(t *testing.T) {
	server := serving(t, scripted.Hang(scripted.Delta("{so far")), scripted.Say("back"))
	files := httptest.NewServer(scripted.Hang("the start of a file"))
	t.Cleanup(files.Close)
	g := open(t, profile.Profile{Name: "cloud", URL: server.URL})
	body, err := fetchThrough(t, g, files.URL+"/model?token=abc123")
	if err != nil {
		t.Fatal(err)
	}
	if text, err := g.Ledger().Text(ledgerOf(t, g)[0]); err != nil || text != "GET "+files.URL+"/model?token=***\n" {
		t.Errorf("the ledger kept %q, %v", text, err)
	}
	_, err = g.Chat(t.Context(), question("hi"), func(inference.Event) { g.Configure(offlineOptions) })
	if !errors.Is(err, inference.ErrOffline) {
		t.Errorf("the answer: %v", err)
	}
	_, err = io.ReadAll(body)
	if !errors.Is(err, inference.ErrOffline) {
		t.Errorf("the download: %v", err)
	}
	g.Configure(gateway.Options{})
	if _, err = g.Chat(t.Context(), question("hi"), nil); err != nil {
		t.Errorf("online again: %v", err)
	}
}

func TestEmbeddingsAreMasked(t *testing.T) {
	got := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got <- string(body)
		scripted.Status(http.StatusOK, `{"data":[{"index":0,"embedding":[0.6,0.8]}]}`)(w, r)
	}))
	defer server.Close()
	g, registry := openWithRegistry(t, profile.Profile{Name: "vectors", URL: server.URL, Embeds: true})
	req := inference.Embedding{Texts: []string{"PASSWORD=hunter2"}}
	if _, err := g.Embed(t.Context(), req); !errors.Is(err, profile.ErrNoEmbedder) {
		t.Fatalf("without the role: %v", err)
	}
	if err := registry.SetRole(inference.ForEmbedding, "vectors"); err != nil {
		t.Fatal(err)
	}
	if vectors, err := g.Embed(t.Context(), req); err != nil || len(vectors[0]) != 2 {
		t.Fatalf("got %v, %v", vectors, err)
	}
	if body := <-got; !strings.Contains(body, "PASSWORD=***") || ledgerOf(t, g)[0].Masked != 1 {
		t.Errorf("sent %s, ledger %v", body, ledgerOf(t, g))
	}
}
