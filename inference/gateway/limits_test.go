package gateway_test

import (
	"errors"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestQuotaWarnsThenRefuses(t *testing.T) {
	server := serving(t)
	g, registry := openWithRegistry(t, profile.Profile{
		Name:   "p",
		URL:    server.URL,
		Limits: profile.Limits{Quota: profile.Quota{Tokens: 400, WarnAt: 50, AlarmAt: 80}},
	})
	for _, want := range []string{"", "much of its quota: 220 of 400", "nearly all", "used all"} { // 110 tokens each
		server.Add(scripted.Say("a"))
		reply, err := g.Chat(t.Context(), question("hi"), nil)
		if err != nil || !strings.Contains(reply.Warning, want) || want == "" && reply.Warning != "" {
			t.Fatalf("want %q, got %q, %v", want, reply.Warning, err)
		}
	}
	_, err := g.Chat(t.Context(), question("hi"), nil)
	if err == nil || !strings.Contains(err.Error(), "quota") || len(server.Requests()) != 4 {
		t.Fatalf("past the quota: %v", err)
	}
	server.Add(scripted.Say("a"))
	if err := registry.ResetSpent("p"); err != nil {
		t.Fatal(err)
	}
	if _, err := g.Chat(t.Context(), question("hi"), nil); err != nil {
		t.Fatalf("after a reset: %v", err)
	}
}

func TestTokenizerCountsWhatTheServerDoesNot(t *testing.T) {
	for tokenizer, want := range map[string]int{"": 6, "cl100k": 4, "o200k": 4} {
		server := serving(t,
			scripted.Raw(scripted.Delta("yes"), `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n\n", scripted.Done))
		g := open(t, profile.Profile{Name: "p", URL: server.URL, Limits: profile.Limits{Tokenizer: tokenizer}})
		reply, err := g.Chat(t.Context(), question("the international space?"), nil)
		if err != nil || reply.Usage != (inference.Usage{Prompt: want, Completion: 1}) {
			t.Errorf("%q: got %+v, %v", tokenizer, reply.Usage, err)
		}
	}
}

func TestInputLimitRefusesBeforeSending(t *testing.T) {
	server := serving(t, scripted.Say("a"))
	g := open(t, profile.Profile{Name: "p", URL: server.URL, Limits: profile.Limits{InputLimit: 6000}})
	_, err := g.Chat(t.Context(), question(strings.Repeat("é", 6001)), nil)
	overflow, ok := errors.AsType[*inference.OverflowError](err)
	if !ok || overflow.ContextSize != 2000 || !strings.Contains(err.Error(), "6000 characters") {
		t.Fatalf("got %v", err)
	}
	if _, err := g.Chat(t.Context(), question(strings.Repeat("é", 6000)), nil); err != nil || len(server.Requests()) != 1 {
		t.Fatalf("at the limit: %v", err)
	}
}

func TestTimeouts(t *testing.T) {
	gateway.ShortenMinutes(t)
	server := serving(t, scripted.Hang(), scripted.Hang())
	g := open(t,
		profile.Profile{Name: "usual", URL: server.URL},
		profile.Profile{Name: "own", URL: server.URL, Limits: profile.Limits{TimeoutMinutes: 2}})
	g.Configure(gateway.Options{Models: config.Models{TimeoutMinutes: 1}})
	for name, want := range map[string]string{"usual": "after 1 min", "own": "after 2 min"} {
		if _, err := g.Chat(t.Context(), inference.Request{Profile: name}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPresetFollowsTheModelsName(t *testing.T) {
	server := serving(t, scripted.Say("a"), scripted.Say("b"), scripted.Say("c"))
	g := open(t,
		profile.Profile{Name: "qwen", URL: server.URL, Model: "Qwen3-8B"},
		profile.Profile{Name: "gemma", URL: server.URL, Model: "google/gemma-3"},
		profile.Profile{Name: "generic", URL: server.URL, Model: "qwen3", Limits: profile.Limits{Preset: "generic"}})
	for _, name := range []string{"qwen", "gemma", "generic"} {
		req := inference.Request{
			Profile:  name,
			Messages: []inference.Message{inference.TextMessage(inference.System, "Rules."), inference.TextMessage(inference.User, "Hi.")},
		}
		if _, err := g.Chat(t.Context(), req, nil); err != nil {
			t.Fatal(err)
		}
	}
	sent := server.Requests()
	if m := sent[0].Messages; len(m) != 2 || !strings.HasPrefix(m[0].Content, "Rules.") || !strings.Contains(m[0].Content, "<think>") {
		t.Errorf("Qwen got %q", m)
	}
	m := sent[1].Messages
	if len(m) != 1 || m[0].Role != inference.User || !strings.HasPrefix(m[0].Content, "Rules.") || !strings.HasSuffix(m[0].Content, "Hi.") {
		t.Errorf("Gemma got %q", m)
	}
	if m := sent[2].Messages; m[0].Content != "Rules." {
		t.Errorf("the generic preset got %q", m)
	}
}
