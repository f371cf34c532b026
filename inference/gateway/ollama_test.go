package gateway_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/realmodel"
)

func TestRealOllama(t *testing.T) {
	t.Parallel()
	address := realmodel.Ollama(t)
	r := newVendorRig(t, profile.Profile{Provider: profile.Ollama, URL: address + "/v1", Model: "small", Trusted: true, ContextSize: 768})
	found, err := r.Scan(t.Context(), "")
	if err != nil || found[0].Service.ID != "ollama" || len(found[0].Models) != 2 ||
		found[0].Models[0].Embeds == found[0].Models[1].Embeds {
		t.Fatalf("scan: %+v, %v", found, err)
	}

	req := inference.Request{
		Messages: []inference.Message{inference.TextMessage(inference.User, "Is water wet?")}, MaxTokens: 40, Temperature: new(0.0),
		Schema: json.RawMessage(`{"type":"object","properties":{"wet":{"type":"boolean"}},"required":["wet"]}`),
	}
	var answer struct{ Wet *bool }
	reply, err := r.Chat(t.Context(), req, nil)
	if err != nil || json.Unmarshal([]byte(reply.Text), &answer) != nil || answer.Wet == nil {
		t.Fatalf("chat: %+v, %v", reply, err)
	}
	running, err := http.Get(address + "/api/ps")
	if err != nil {
		t.Fatal(err)
	}
	defer running.Body.Close()
	if said, _ := io.ReadAll(running.Body); !strings.Contains(string(said), `"context_length":768`) {
		t.Errorf("it runs as %s", said)
	}

	req.Messages[0] = inference.TextMessage(inference.User, strings.Repeat("1 2 3 ", 400))
	_, err = r.Chat(t.Context(), req, nil)
	if overflow, ok := errors.AsType[*inference.OverflowError](err); !ok || overflow.ContextSize != 768 || overflow.InputLimit != 0 {
		t.Errorf("a long prompt: %v", err)
	}

	// Ollama also speaks the other two protocols, written by other hands than the mocks.
	for _, provider := range []profile.Provider{profile.OpenAI, profile.Anthropic} {
		other := newVendorRig(t, profile.Profile{Provider: provider, URL: address + "/v1", Model: "small"})
		reply, err := other.Chat(t.Context(), inference.Request{
			Messages:    []inference.Message{inference.TextMessage(inference.User, "Count to ten.")},
			MaxTokens:   3,
			Temperature: new(0.0),
		}, nil)
		if err != nil || reply.Text == "" || reply.Finish != inference.FinishLength || reply.Usage.Completion != 3 {
			t.Errorf("%s: %+v, %v", provider, reply, err)
		}
	}

	p := r.profile
	p.Model, p.Embeds = "embedder", true
	if trial, err := r.Test(t.Context(), p, ""); err != nil || trial.Dimensions != 384 {
		t.Errorf("embeddings: %v, %v", trial, err)
	}
	p.Model, p.Embeds = "absent", false
	if _, err := r.Test(t.Context(), p, ""); err == nil || !strings.Contains(err.Error(), "ollama pull") {
		t.Errorf("a missing model: %v", err)
	}
}
