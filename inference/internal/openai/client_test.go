package openai_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/internal/openai"
	"hearth/inference/internal/transport"
	"hearth/internal/testkit/scripted"
)

func serve(t *testing.T, replies ...scripted.Reply) (*openai.Client, *scripted.Server) {
	t.Helper()
	server := scripted.Start(replies...)
	t.Cleanup(server.Close)
	base, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return &openai.Client{
		Server: "the server", BaseURL: base, Model: "m", Key: "open-sesame", KeyHint: "check $KEY",
		Transport: transport.Network(), Local: true, FirstWait: time.Minute, NextWait: time.Minute,
	}, server
}

func chat(t *testing.T, c *openai.Client, req inference.Request) (inference.Reply, error) {
	t.Helper()
	said := map[inference.EventKind]string{}
	reply, err := c.Chat(t.Context(), req, func(e inference.Event) { said[e.Kind] += e.Text })
	reply.Text, reply.Reasoning = said[inference.EventText], said[inference.EventReasoning]
	return reply, err
}

func TestReplyShapes(t *testing.T) {
	hi := inference.Reply{Text: "hi", Finish: inference.FinishStop}
	thought := inference.Reply{Text: "hi", Reasoning: "why", Finish: inference.FinishStop}
	for name, c := range map[string]struct {
		reply scripted.Reply
		want  inference.Reply
	}{
		"usage without choices": {scripted.SayUntil("hi", "length"),
			inference.Reply{Text: "hi", Finish: "length", Usage: inference.Usage{Prompt: 100, Cached: 60, Completion: 10}}},
		"keep-alives": {
			scripted.Raw(":\n\n", scripted.Delta("h"), ":\n", ": ping\n\nevent: x\nid: 1\ndata:\n\n", scripted.Delta("i"), scripted.Done),
			hi,
		},
		"CRLF and BOM":      {scripted.Raw("\uFEFF" + strings.ReplaceAll(scripted.Delta("hi")+scripted.Done, "\n", "\r\n")), hi},
		"split anywhere":    {scripted.Raw(strings.Split(scripted.Delta("hi")+scripted.Done, "")...), hi},
		"data on two lines": {scripted.Raw("data:{\"choices\":\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\n\n", scripted.Done), hi},
		"no DONE":           {scripted.Raw(`data: {"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}],"error":null}`), hi},
		"reasoning": {
			scripted.Raw(`data: {"choices":[{"delta":{"content":null,"reasoning":"why"}}]}`+"\n\n", scripted.Delta("hi"), scripted.Done),
			thought,
		},
		"not streamed": {scripted.Status(200, "\n"+`{"choices":[{"message":{"content":"hi","reasoning_content":"why"}}]}`), thought},
	} {
		client, _ := serve(t, c.reply)
		if got, err := chat(t, client, inference.Request{}); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFailures(t *testing.T) {
	header := func(name, value string, status int) scripted.Reply {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(name, value)
			w.WriteHeader(status)
		}
	}
	for _, c := range []struct {
		reply scripted.Reply
		want  string
	}{
		{scripted.Fail(401, "bad key open-sesame"), "401 Unauthorized (bad key ***); check $KEY"},
		{scripted.Status(404, `{"error":"no\u001b[2J\nmodel"}`), `(no [2J model); check the model ID "m"`},
		{header("Retry-After", "700", 429), "try again in 700 s"},
		{scripted.Status(500, strings.Repeat("x", 1<<20)), "x…); try again"},
		{header("Location", "/elsewhere", 307), "redirects are not followed"},
		{scripted.Raw(scripted.Delta("hi")), "before the reply was complete"},
		{scripted.Raw(scripted.Delta("hi"), `data: {"choi`), "before the reply was complete"},
		{scripted.Raw(scripted.Delta("hi"), `data: {"error":{"message":"boom"}}`+"\n\n"), "failed while answering: boom"},
		{scripted.Raw("data: {nonsense\n\n"), "malformed"},
		{scripted.Raw("data: nonsense\n\n"), "no chat reply"},
		{scripted.Raw(scripted.Delta("hi"), "data: upstream timed out\n\n", scripted.Done), "before the reply was complete"},
		{scripted.Status(200, "<html>hello</html>"), "no chat reply"},
		{scripted.Status(200, `{"choices":[]}`), "no chat reply"},
		{scripted.Raw("data: {" + strings.Repeat("x", 9<<20)), "more than 8 MiB"},
		{scripted.Raw(strings.Repeat(scripted.Delta(strings.Repeat("x", 1<<20)), 9)), "more than 8 MiB"},
	} {
		client, server := serve(t, c.reply)
		_, err := chat(t, client, inference.Request{})
		if err == nil || !strings.Contains(err.Error(), c.want) || len(server.Requests()) != 1 {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSilence(t *testing.T) {
	client, _ := serve(t, scripted.Hang(scripted.Delta("hi")), scripted.Hang(":\n\n"))
	for _, wait := range []*time.Duration{&client.NextWait, &client.FirstWait} {
		*wait = 20 * time.Millisecond
		if _, err := chat(t, client, inference.Request{}); err == nil || !strings.Contains(err.Error(), "timed out") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOverflowWordings(t *testing.T) {
	for message, want := range map[string]inference.OverflowError{
		"This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.": {
			ContextSize: 8192, PromptTokens: 9000,
		},
		"request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it": {
			ContextSize: 4096, PromptTokens: 9000,
		},
		"prompt is too long: 210000 tokens > 200000 maximum":          {ContextSize: 200000, PromptTokens: 210000},
		"the model is loaded with context length of only 4096 tokens": {ContextSize: 4096},
		"Your input exceeds the context window of this model.":        {},
	} {
		client, _ := serve(t, scripted.Fail(400, message))
		_, err := chat(t, client, inference.Request{Schema: json.RawMessage(`{}`)})
		if got, ok := errors.AsType[*inference.OverflowError](err); !ok || *got != want {
			t.Errorf("%s: got %#v", message, err)
		}
	}
}

func TestRejectedOptionsAreDroppedAndRemembered(t *testing.T) {
	client, server := serve(t,
		scripted.Fail(400, "Unrecognized request argument: chat_template_kwargs"), scripted.Fail(422, "extra field stream_options"),
		scripted.Fail(400, "Use 'max_completion_tokens' instead."), scripted.Fail(400, "'temperature' does not support 0"),
		scripted.Fail(400, "no"), scripted.Say("a"), scripted.Say("b"), scripted.Fail(400, "no"))
	req := inference.Request{Schema: json.RawMessage(`{"b":1,"a":2}`), MaxTokens: 9, Temperature: new(0.0)}
	for _, want := range []string{"a", "b"} {
		if reply, err := chat(t, client, req); err != nil || reply.Text != want {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	if _, err := chat(t, client, req); err == nil {
		t.Error("a refusal with nothing left to drop is no error")
	}
	sent := server.Requests()
	for _, want := range []string{
		`"json_schema":{"name":"reply","schema":{"b":1,"a":2}}`, `"enable_thinking":false`, `"temperature":0`, `"max_tokens":9`,
	} {
		if !strings.Contains(sent[0].Body, want) {
			t.Errorf("%s lacks %s", sent[0].Body, want)
		}
	}
	if got := sent[6].Body; len(sent) != 8 || got != `{"model":"m","messages":null,"stream":true,"max_completion_tokens":9}` {
		t.Errorf("%d requests, then %s", len(sent), got)
	}
}

func TestServerThatRefusesToStream(t *testing.T) {
	for _, refusal := range []scripted.Reply{
		scripted.Fail(400, "'stream' must be false"), scripted.Fail(501, "Streaming is not implemented"),
	} {
		client, server := serve(t, refusal, scripted.Status(200, `{"choices":[{"message":{"content":"hi"}}]}`))
		if reply, err := chat(t, client, inference.Request{Schema: json.RawMessage(`{}`)}); err != nil || reply.Text != "hi" {
			t.Fatalf("got %+v, %v", reply, err)
		}
		if got := server.Requests()[1].Body; !strings.Contains(got, `"stream":false,"response_format"`) {
			t.Errorf("sent %s", got)
		}
	}
}
