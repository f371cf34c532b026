package gateway

import (
	"encoding/json"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/store"
)

func TestTunedPrefersTheProfileThenTheTaskThenThePublisher(t *testing.T) {
	records := store.New(t.TempDir())
	defer records.Close()
	g := New(profile.NewRegistry(records), Options{})
	if err := g.profiles.AddModel(profile.Model{Name: "mine", Source: "unsloth/Qwen3.5-4B-GGUF@abc"}); err != nil {
		t.Fatal(err)
	}
	agent := inference.Request{Temperature: new(0.2), SkipThinking: true}
	direct := inference.Request{SkipThinking: true}
	own := profile.Tuning{Temperature: "0", Sampling: inference.Sampling{TopK: "5", PresencePenalty: "1"}}
	for _, c := range []struct {
		tuning      profile.Tuning
		req         inference.Request
		temperature float64
		sampling    string
	}{
		{temperature: 1, sampling: `{"top_p":0.95,"top_k":20,"min_p":0,"presence_penalty":1.5}`},
		{req: direct, temperature: 0.7, sampling: `{"top_p":0.8,"top_k":20,"min_p":0,"presence_penalty":1.5}`},
		{req: agent, temperature: 0.2, sampling: `{"top_p":0.8,"top_k":20,"min_p":0}`},
		{tuning: own, req: agent, temperature: 0, sampling: `{"top_p":0.8,"top_k":5,"min_p":0,"presence_penalty":1}`},
	} {
		got := g.tuned(profile.Profile{Provider: profile.Local, Model: "mine", Tuning: c.tuning}, c.req)
		if sampling, _ := json.Marshal(got.Sampling); *got.Temperature != c.temperature || string(sampling) != c.sampling {
			t.Errorf("got %g and %s, want %g and %s", *got.Temperature, sampling, c.temperature, c.sampling)
		}
	}
}

func TestSystemPromptIsNoFixedStart(t *testing.T) {
	req := inference.Request{FixedStart: true, Messages: []inference.Message{inference.TextMessage(inference.System, "Rules.")}}
	got := new(Gateway).tuned(profile.Profile{Tuning: profile.Tuning{SystemPrompt: "In German."}}, req)
	text := got.Messages[0].Text()
	if got.FixedStart || len(got.Messages) != 1 || !strings.HasPrefix(text, "Rules.") || !strings.HasSuffix(text, "In German.") {
		t.Errorf("got %+v", got)
	}
	if req.Messages[0].Text() != "Rules." {
		t.Error("the caller's messages were changed")
	}
}
