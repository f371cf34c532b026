package gateway_test

import (
	"net/http"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
)

func TestSamplingInEachProtocol(t *testing.T) {
	for name, c := range map[string]struct {
		provider profile.Provider
		replies  []scripted.Reply
		want     string
		not      string
	}{
		"ollama":    {profile.Ollama, []scripted.Reply{scripted.Raw(scripted.OllamaLines("", "OK")...)}, `"top_k":7,"top_p":0.5`, "null"},
		"anthropic": {profile.Anthropic, []scripted.Reply{scripted.Raw(scripted.AnthropicEvents("", "OK")...)}, `"top_k":7`, "temperature"},
		"a server that refuses top_k": {
			profile.OpenAI, []scripted.Reply{scripted.Fail(http.StatusBadRequest, "Unknown parameter: 'top_k'."), scripted.Say("OK")},
			`"top_p":0.5`, "top_k",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, server := scripted.Gateway(t, c.replies...)
			p := profile.Profile{Name: "tuned", Provider: c.provider, URL: server.URL, Model: "m"}
			p.Sampling = inference.Sampling{TopP: "0.5", TopK: "7"}
			if err := g.SaveProfile(t.Context(), "", p, ""); err != nil {
				t.Fatal(err)
			}
			hello := []inference.Message{inference.TextMessage(inference.User, "hello")}
			if _, err := g.Chat(t.Context(), inference.Request{Profile: p.Name, Messages: hello, Temperature: new(0.2)}, nil); err != nil {
				t.Fatal(err)
			}
			if body := server.Requests()[len(c.replies)-1].Body; !strings.Contains(body, c.want) || strings.Contains(body, c.not) {
				t.Errorf("got %s, want %s and no %s", body, c.want, c.not)
			}
		})
	}
}
