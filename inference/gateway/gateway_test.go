package gateway_test

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store"
	"hearth/store/config"
)

func question(text string) inference.Request {
	return inference.Request{Messages: []inference.Message{inference.TextMessage(inference.User, text)}}
}

func open(t *testing.T, profiles ...profile.Profile) *gateway.Gateway {
	t.Helper()
	g, _ := openWithRegistry(t, profiles...)
	return g
}

func openWithRegistry(t *testing.T, profiles ...profile.Profile) (*gateway.Gateway, *profile.Registry) {
	t.Helper()
	records := store.New(t.TempDir())
	t.Cleanup(func() { records.Close() })
	registry := profile.NewRegistry(records)
	for _, p := range profiles {
		p.Provider, p.Model = profile.OpenAI, cmp.Or(p.Model, "m")
		if err := registry.Add(p); err != nil {
			t.Fatal(err)
		}
	}
	return gateway.New(registry, gateway.Options{Privacy: config.Default().Privacy}), registry
}

func TestNoProfile(t *testing.T) {
	if _, err := open(t).Chat(t.Context(), question("hi"), nil); !errors.Is(err, inference.ErrNoProfile) {
		t.Fatalf("got %v", err)
	}
}

func TestMasksForEachProfile(t *testing.T) {
	server := scripted.Start(scripted.Say("a"), scripted.Say("b"))
	defer server.Close()
	t.Setenv("TEST_KEY", "plain-words-key\n")
	g := open(t,
		profile.Profile{Name: "cloud", URL: server.URL, KeyEnv: "TEST_KEY"},
		profile.Profile{Name: "mine", URL: server.URL, Trusted: true})
	const text = "DB_PASSWORD=hunter2 and plain-words-key"
	req := question(text)
	reply, err := g.Chat(t.Context(), req, nil)
	if err != nil || reply.Masked != 2 {
		t.Fatalf("masked %d, error %v", reply.Masked, err)
	}
	req.Profile = "mine"
	if _, err := g.Chat(t.Context(), req, nil); err != nil {
		t.Fatal(err)
	}
	sent := server.Requests()
	if got := sent[0].Messages[0].Content; got != "DB_PASSWORD=*** and ***" || sent[0].Authorization != "Bearer plain-words-key" {
		t.Errorf("the cloud got %q with %q", got, sent[0].Authorization)
	}
	if got := sent[1].Messages[0].Content; got != text || sent[1].Authorization != "" {
		t.Errorf("the trusted server got %q with %q", got, sent[1].Authorization)
	}
}

func TestOverflowCorrectsTheContextSize(t *testing.T) {
	g, _ := scripted.Gateway(t, scripted.Overflow(2048, 5000))
	_, err := g.Chat(t.Context(), question("hi"), nil)
	if overflow, ok := errors.AsType[*inference.OverflowError](err); !ok || overflow.PromptTokens != 5000 {
		t.Fatalf("got %v", err)
	}
	if target, err := g.Resolve(""); err != nil || target.ContextSize != 2048 {
		t.Fatalf("got %+v, %v", target, err)
	}
}

func TestAnswerStreamsAndCancelEndsIt(t *testing.T) {
	g, _ := scripted.Gateway(t, scripted.Hang(scripted.Delta("so far")))
	ctx, cancel := context.WithCancel(t.Context())
	reply, err := g.Chat(ctx, question("hi"), func(inference.Event) { cancel() })
	if !errors.Is(err, context.Canceled) || reply.Text != "so far" {
		t.Fatalf("got %+v, %v", reply, err)
	}
}

func TestLearnsThatTheTemplateOpensTheTag(t *testing.T) {
	shown := make(chan struct{}, 8)
	slow := func(w http.ResponseWriter, r *http.Request) {
		scripted.Raw(scripted.Delta("hmm"))(w, r)
		<-shown
		scripted.Say("</think>four")(w, r)
	}
	g, _ := scripted.Gateway(t, slow, scripted.Say("plain"))
	var retracted bool
	reply, err := g.Chat(t.Context(), question("2+2"), func(e inference.Event) {
		retracted = retracted || e.Kind == inference.EventRetract
		shown <- struct{}{}
	})
	if err != nil || !retracted || reply.Text != "four" || reply.Reasoning != "hmm" {
		t.Fatalf("got %+v, retracted %v, %v", reply, retracted, err)
	}
	if target, _ := g.Resolve(""); !target.Profile.OpensThinking {
		t.Error("the profile did not learn")
	}
	reply, err = g.Chat(t.Context(), question("hi"), nil)
	if err != nil || reply.Text != "plain" {
		t.Fatalf("got %+v, %v", reply, err)
	}
	if target, _ := g.Resolve(""); target.Profile.OpensThinking {
		t.Error("the profile did not unlearn")
	}
}

func TestUnsetKeyIsNamed(t *testing.T) {
	server := scripted.Start()
	defer server.Close()
	_, err := open(t, profile.Profile{Name: "p", URL: server.URL, KeyEnv: "NO_SUCH_KEY"}).Chat(t.Context(), question("hi"), nil)
	if err == nil || !strings.Contains(err.Error(), "$NO_SUCH_KEY") || len(server.Requests()) > 0 {
		t.Fatalf("got %v", err)
	}
}
