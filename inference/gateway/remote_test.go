package gateway_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store"
)

// vendorRig is a gateway whose one profile goes to a scripted server.
type vendorRig struct {
	*gateway.Gateway
	t        *testing.T
	server   *scripted.Server
	profiles *profile.Registry
	profile  profile.Profile
}

func newVendorRig(t *testing.T, p profile.Profile, replies ...scripted.Reply) *vendorRig {
	t.Helper()
	records := store.New(t.TempDir())
	r := &vendorRig{t: t, server: scripted.Start(replies...), profiles: profile.NewRegistry(records)}
	r.Gateway = gateway.New(r.profiles, gateway.Options{})
	t.Cleanup(func() {
		r.Close()
		r.server.Close()
		records.Close()
	})
	p.Name = "p"
	if p.Provider != profile.CLI && p.URL == "" {
		p.URL = r.server.URL
	}
	r.profile = p
	if r.profiles.Add(p) != nil {
		t.Fatal(r.profiles.Add(p))
	}
	return r
}

func (r *vendorRig) say(schema string) (inference.Reply, error) {
	return r.Chat(r.t.Context(), inference.Request{Schema: json.RawMessage(schema), Messages: []inference.Message{
		inference.TextMessage(inference.System, "Be brief."), inference.TextMessage(inference.User, "DB_PASSWORD=hunter2hunter2"),
	}}, nil)
}

func (r *vendorRig) fails(want string) {
	r.t.Helper()
	if _, err := r.say(""); err == nil || !strings.Contains(err.Error(), want) {
		r.t.Errorf("got %v, want %q", err, want)
	}
}

// sent checks the last request. A part that starts with ! must be absent.
func (r *vendorRig) sent(parts ...string) {
	r.t.Helper()
	all := r.server.Requests()
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(all[len(all)-1].Body, text) == absent {
			r.t.Errorf("want %s in %s", part, all[len(all)-1].Body)
		}
	}
}

func TestEveryProtocol(t *testing.T) {
	t.Setenv("VENDOR_KEY", "open-sesame")
	compatible := []string{
		`data: {"choices":[{"delta":{"reasoning_content":"why"}}]}` + "\n\n:\n\n", scripted.Delta("hi"),
		`data: {"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":10}}` + "\n\n" + scripted.Done,
	}
	for provider, c := range map[profile.Provider]struct {
		stream         []string
		header, schema string
		midway         string
	}{
		profile.OpenAI:   {compatible, "Authorization", `"response_format"`, `data: {"error":{"message":"boom"}}` + "\n\n"},
		profile.LMStudio: {compatible, "Authorization", `"response_format"`, `data: {"error":"boom"}` + "\n\n"},
		profile.Anthropic: {scripted.AnthropicEvents("why", "hi"), "X-Api-Key", `"format"`,
			`data: {"type":"error","error":{"type":"api_error","message":"boom"}}` + "\n\n"},
		profile.Ollama: {scripted.OllamaLines("why", "hi"), "Authorization", `"format"`, `{"error":"boom"}` + "\n"},
	} {
		t.Run(string(provider), func(t *testing.T) {
			good := scripted.Raw(c.stream...)
			r := newVendorRig(t, profile.Profile{Provider: provider, Model: "m", KeyEnv: "VENDOR_KEY"},
				scripted.Busy(429, "0"), scripted.Busy(529, "0.01"), good)
			reply, err := r.say("")
			if err != nil || reply.Text != "hi" || reply.Reasoning != "why" || reply.Usage.Prompt != 100 ||
				reply.Usage.Completion != 10 || reply.Finish != inference.FinishStop {
				t.Fatalf("got %+v, %v", reply, err)
			}
			r.sent("DB_PASSWORD=***", "Be brief.", "!hunter2")
			if got := r.server.Requests()[2].Header.Get(c.header); !strings.HasSuffix(got, "open-sesame") {
				t.Errorf("%s is %q", c.header, got)
			}

			for want, failure := range map[string]scripted.Reply{
				"(bad key ***); check the key in $VENDOR_KEY": scripted.Fail(401, "bad key open-sesame"),
				"500 Internal Server Error":                   scripted.Fail(500, "oops"),
				"try again in 3600 s":                         scripted.Busy(429, "3600"),
				"check the account's credit": scripted.Status(429,
					`{"error":{"message":"no","code":"insufficient_quota"}}`),
				"closed the connection":         scripted.Raw(c.stream[:2]...),
				"before the reply was complete": scripted.Raw(c.stream[0], c.stream[1][:30]),
				"failed while answering: boom":  scripted.Raw(c.stream[0], c.midway),
				"redirects are not followed":    http.RedirectHandler("/v1/messages", http.StatusTemporaryRedirect).ServeHTTP,
				"context of 8192 tokens":        scripted.Fail(400, "prompt is too long: 9000 tokens > 8192 maximum"),
			} {
				before := len(r.server.Requests())
				r.server.Add(failure)
				r.fails(want)
				if len(r.server.Requests()) != before+1 {
					t.Errorf("%s: the request was repeated", want)
				}
			}

			r.server.Add(scripted.Fail(400, "this schema is not supported"), good, good)
			for range 2 {
				if reply, err := r.say(`{"type":"object"}`); err != nil || reply.Text != "hi" {
					t.Fatalf("without a schema: %+v, %v", reply, err)
				}
				r.sent("!" + c.schema)
			}
			if all := r.server.Requests(); !strings.Contains(all[len(all)-3].Body, c.schema) {
				t.Errorf("no schema was tried: %s", all[len(all)-3].Body)
			}
			r.server.Close()
			r.fails("cannot reach")
		})
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	dated := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Date", "Mon, 01 Jan 2001 00:00:00 GMT")
		scripted.Busy(503, "Mon, 01 Jan 2001 00:00:42 GMT")(w, r)
	}
	busy := scripted.Busy(429, "0")
	r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m"},
		scripted.Busy(429, "0.3"), scripted.Say("hi"), dated, busy, busy, busy, busy)
	start := time.Now()
	if _, err := r.say(""); err != nil || time.Since(start) < 300*time.Millisecond {
		t.Errorf("after %v: %v", time.Since(start), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	status := ""
	_, err := r.Chat(ctx, inference.Request{}, func(e inference.Event) {
		status = e.Text
		cancel()
	})
	if !errors.Is(err, context.Canceled) || !strings.HasSuffix(status, "again in 42 s") {
		t.Errorf("got %q, %v", status, err)
	}
	r.fails("a rate limit")
}

func TestVendorsReplies(t *testing.T) {
	event := func(delta string) string { return `data: {"choices":[{"delta":` + delta + "}]}\n\n" }
	call := func(id, arguments string) string {
		return event(`{"tool_calls":[{"index":0,"id":"` + id + `","function":{"arguments":"` + arguments + `"}}]}`)
	}
	for name, c := range map[string]struct {
		events          []string
		reasoning, text string
	}{
		"opened by the template": {[]string{scripted.Delta("why</think>hi")}, "why", "hi"},
		"Mistral's parts": {[]string{
			event(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"why"}]}]}`),
			event(`{"content":[{"type":"text","text":"hi"}]}`),
		}, "why", "hi"},
		"two calls at index 0": {[]string{call("a", "[1"), call("", "]"), call("b", "[2"), call("b", "]")}, "", "[1]\n[2]"},
		"a call beside text":   {[]string{scripted.Delta("hi"), call("a", "{}")}, "", "hi"},
	} {
		r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m"}, scripted.Raw(append(c.events, scripted.Done)...))
		if reply, err := r.say(""); err != nil || reply.Text != c.text || reply.Reasoning != c.reasoning {
			t.Errorf("%s: got %+v, %v", name, reply, err)
		}
	}
	newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m"},
		scripted.Status(200, `{"base_resp":{"status_code":1008,"status_msg":"insufficient balance"}}`)).fails("insufficient balance")
	newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m"},
		scripted.Status(400, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`)).fails("valid API key); it needs a key")
}

func TestEffortInEachDialect(t *testing.T) {
	for _, c := range []struct {
		p     profile.Profile
		reply scripted.Reply
		want  []string
	}{
		{profile.Profile{Provider: profile.OpenAI, Effort: "high"}, scripted.Say("hi"), []string{`"reasoning_effort":"high"`}},
		{profile.Profile{Provider: profile.OpenAI}, scripted.Say("hi"), []string{"!reasoning", "!thinking"}},
		{profile.Profile{Provider: profile.OpenAI, Service: "deepseek", Effort: "none"}, scripted.Say("hi"),
			[]string{`"thinking":{"type":"disabled"}`, `!"reasoning_effort":"none"`}},
		{profile.Profile{Provider: profile.Anthropic, Effort: "max"}, scripted.Raw(scripted.AnthropicEvents("", "hi")...),
			[]string{`"type":"adaptive"`, `"effort":"max"`, `"system":"Be brief.`}},
		{profile.Profile{Provider: profile.Ollama, Effort: "on", ContextSize: 9000}, scripted.Raw(scripted.OllamaLines("", "hi")...),
			[]string{`"think":true`, `"num_ctx":9000`, `"truncate":false`}},
	} {
		c.p.Model = "m"
		r := newVendorRig(t, c.p, c.reply)
		if _, err := r.say(""); err != nil {
			t.Fatal(err)
		}
		r.sent(c.want...)
	}
	newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m", Effort: "max"},
		scripted.Fail(400, "Unsupported value: reasoning_effort")).fails(`does not take the reasoning effort "max"`)
}

func TestOlderAnthropicModel(t *testing.T) {
	r := newVendorRig(t, profile.Profile{Provider: profile.Anthropic, Model: "m", Effort: "medium"},
		scripted.Fail(400, "adaptive thinking is not supported on this model"), scripted.Fail(400, "max_tokens: 34048 > 8192"),
		scripted.Raw(scripted.AnthropicEvents("why", "hi")...))
	reply, err := r.say(`{"type":"object","anyOf":[{"type":"string", "minLength":1, "maxLength":9}]}`)
	if err != nil || reply.Usage.Cached != 60 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	r.sent(`"thinking":{"type":"enabled","budget_tokens":2048}`, `"max_tokens":6144`, `"schema":{"anyOf":[{"type":"string"}]}`, "!effort")
}

func TestLMStudioAuto(t *testing.T) {
	entry := scripted.LMStudioModel
	for _, c := range []struct{ models, prefer, effort, want string }{
		{entry("a", false, "") + "," + entry("b", true, `"off","on"`), "a", "none", `"model":"b"`},
		{entry("a", true, "") + "," + entry("b", true, ""), "b", "", `"model":"b"`},
		{entry("a", true, "") + "," + entry("b", true, ""), "c", "", "several models loaded (a, b)"},
		{entry("a", false, ""), "", "", "no model loaded"},
		{entry("a", true, `"off","on"`), "", "high", "none or on or the model's default"},
	} {
		r := newVendorRig(t, profile.Profile{Provider: profile.LMStudio, Model: profile.AutoModel, Prefer: c.prefer, Effort: c.effort},
			scripted.Say("hi"))
		r.server.Handle("GET /api/v1/models", scripted.Status(200, `{"models":[`+c.models+`]}`))
		if _, err := r.say(""); err == nil {
			r.sent(c.want)
		} else if !strings.Contains(err.Error(), c.want) || len(r.server.Requests()) > 0 {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestOllamasCloudNeverSeesSecrets(t *testing.T) {
	for model, want := range map[string]string{"local": "hunter2", "gpt-oss:120b-cloud": "!hunter2", "glm:Cloud": "!hunter2", "alias": ""} {
		r := newVendorRig(t, profile.Profile{Provider: profile.Ollama, Model: model, Trusted: true},
			scripted.Raw(scripted.OllamaLines("", "hi")...))
		r.server.AsOllama(`{"name":"local:latest"},{"name":"alias:latest","remote_host":"https://ollama.com:443"}`)
		if _, err := r.say(""); err == nil && want != "" {
			r.sent(want)
		} else if want != "" || len(r.server.Requests()) > 0 || !strings.Contains(err.Error(), "Ollama's cloud") {
			t.Errorf("%s: %v", model, err)
		}
	}
}

func TestVectorsComeInTheOrderOfTheirTexts(t *testing.T) {
	r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m", Embeds: true},
		scripted.Status(200, `{"data":[{"index":1,"embedding":[2]},{"index":0,"embedding":[1]}]}`),
		scripted.Status(200, `{"data":[{"embedding":[1]}]}`))
	req := inference.Embedding{Profile: "p", Texts: []string{"a", "b"}}
	if vectors, err := r.Embed(t.Context(), req); err != nil || vectors[0][0] != 1 || vectors[1][0] != 2 {
		t.Errorf("got %v, %v", vectors, err)
	}
	if _, err := r.Embed(t.Context(), req); err == nil {
		t.Error("one vector passed for two")
	}
}
