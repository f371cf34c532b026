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
	"hearth/internal/testkit/scripted"
)

func cloud(service, model string) profile.Profile {
	return profile.Profile{Provider: profile.OpenAI, Service: service, Model: model}
}

func endedWith(reason string) scripted.Reply {
	return scripted.Raw(scripted.Delta("hi"), `data: {"choices":[{"delta":{},"finish_reason":"`+reason+`"}]}`+"\n\n", scripted.Done)
}

// inPieces streams text in pieces of size bytes.
func inPieces(text string, size int) scripted.Reply {
	var events []string
	for i := 0; i < len(text); i += size {
		events = append(events, scripted.Delta(text[i:min(i+size, len(text))]))
	}
	return scripted.Raw(append(events, scripted.Done)...)
}

func TestKeepAlivesAreSkipped(t *testing.T) {
	for _, alive := range []string{
		"data: : keepalive\n\n", "data: : OPENROUTER PROCESSING\n", "data: ping\n\n", "data:[KEEPALIVE]\n", "data: null\n\n",
		"data: \"ping\"\n\n", "event: ping\ndata: 2026-01-01 10:00:00\n\n", "keep-alive\n", "data: {\"type\":\"ping\"}\n\n",
	} {
		anthropic := profile.Profile{Provider: profile.Anthropic, Model: "m"}
		for _, r := range []*vendorRig{
			newVendorRig(t, compatible, scripted.Raw(alive, scripted.Delta("h"), alive, scripted.Delta("i"), scripted.Done)),
			newVendorRig(t, anthropic, scripted.Raw(strings.Join(scripted.AnthropicEvents("", "hi"), alive))),
		} {
			if reply, err := r.say(""); err != nil || reply.Text != "hi" {
				t.Errorf("%s, %q: got %q, %v", r.profile.Provider, alive, reply.Text, err)
			}
		}
	}
}

func TestBedrocksReasoningTags(t *testing.T) {
	const said = "<reasoning>a < b</reasoning><reasoning> so</reasoning>\nUse <reasoning> tags."
	for size := 1; size <= len(said); size += 5 {
		reply, err := newVendorRig(t, cloud("bedrock", "openai.gpt-oss-20b-1:0"), inPieces(said, size)).say("")
		if err != nil || reply.Reasoning != "a < b so" || reply.Text != "Use <reasoning> tags." {
			t.Errorf("pieces of %d: got %+v, %v", size, reply, err)
		}
	}
	if reply, _ := newVendorRig(t, compatible, inPieces(said, 9)).say(""); reply.Text != said {
		t.Errorf("another model's answer became %q", reply.Text)
	}
}

func TestJSONThatArrivesAsReasoning(t *testing.T) {
	stream := streamOf(`{"reasoning_content":"{\"a\":"}`, `{"reasoning_content":"1}"}`)
	r := newVendorRig(t, profile.Profile{Provider: profile.LMStudio, Model: "qwen3.5"}, stream, stream)
	if reply, err := r.say(`{"type":"object"}`); err != nil || reply.Text != `{"a":1}` {
		t.Errorf("got %+v, %v", reply, err)
	}
	if reply, _ := r.say(""); reply.Text != "" {
		t.Errorf("without a schema, reasoning became the answer %q", reply.Text)
	}
}

func TestOpenAIGetsAStrictSchema(t *testing.T) {
	const (
		closed = `{"type":"object","properties":{"b":{"type":"string"}},"required":["b"],"additionalProperties":false}`
		answer = `{"b":"} }"}`
	)
	for _, said := range []string{`{"reply":` + answer + `}`, "{\n \"reply\" : " + answer + "}\n", answer} {
		for _, size := range []int{1, 4, 99} {
			r := newVendorRig(t, cloud("openai", "m"), inPieces(said, size))
			if reply, err := r.say(`{"type":"object","anyOf":[` + closed + `]}`); err != nil || reply.Text != answer {
				t.Errorf("%q in pieces of %d: got %q, %v", said, size, reply.Text, err)
			}
			r.sent(`"strict":true`, `"schema":{"type":"object","properties":{"reply":{"anyOf":[`+closed)
		}
	}
	r := newVendorRig(t, cloud("openai", "m"), scripted.Say("{}"))
	if _, err := r.say(`{"type":"object","anyOf":[{"type":"object","additionalProperties":true}]}`); err != nil {
		t.Fatal(err)
	}
	r.sent("!strict")
}

func TestGemini(t *testing.T) {
	limited := func(quota, wait string) scripted.Reply {
		return scripted.Status(429, `[{"error":{"code":429,"message":"You exceeded your current quota","details":[
			{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"`+quota+`"}]},
			{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"`+wait+`"}]}}]`)
	}
	gemini := cloud("gemini", "gemini-3.5-flash")
	newVendorRig(t, gemini, limited("GenerateRequestsPerMinutePerProjectPerModel", "90s")).fails("try again in 91 s")
	newVendorRig(t, gemini, limited("GenerateRequestsPerDayPerProjectPerModel", "1s")).fails("quota for the day")

	for model, want := range map[string]string{
		"gemini-3.5-flash": "!temperature", "google/gemini-flash-latest": "!temperature", "gemini-2.5-pro": `"temperature":0.2`,
	} {
		r := newVendorRig(t, cloud("gemini", model), scripted.Say("hi"))
		req := toolRequest()
		req.Temperature = new(0.2)
		r.chat(req)
		r.sent(want)
	}
}

func TestGroqsRateBecomesTheContext(t *testing.T) {
	tooLarge := scripted.Fail(413, "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 9000")
	_, err := newVendorRig(t, cloud("groq", "m"), tooLarge).say("")
	overflow, ok := errors.AsType[*inference.OverflowError](err)
	if !ok || overflow.ContextSize != 8000 || !strings.Contains(err.Error(), "tokens a minute") {
		t.Errorf("got %v", err)
	}
}

func TestVendorsFailures(t *testing.T) {
	for want, reply := range map[string]scripted.Reply{
		"insufficient_system_resource": endedWith("insufficient_system_resource"),
		"ended the reply with error":   endedWith("error"),
		"content filter":               endedWith("content_filter"),
		"moderation refused":           scripted.Fail(403, `m requires moderation on OpenRouter. Your input was flagged for "violence".`),
		"a rate limit":                 scripted.Raw(`data: {"error":{"code":429,"message":"Provider returned error"}}` + "\n\n"),
		"account's credit":             scripted.Status(200, `{"base_resp":{"status_code":1008,"status_msg":"insufficient balance"}}`),
		"does not fit":                 scripted.Fail(400, "invalid params, context window exceeds limit (2013)"),
		"so send less":                 scripted.Status(413, "<html>413 Request Entity Too Large</html>"),
	} {
		newVendorRig(t, compatible, reply).fails(want)
	}
	if reply, err := newVendorRig(t, compatible, endedWith("model_length")).say(""); err != nil || reply.Finish != inference.FinishLength {
		t.Errorf("Mistral's full context: got %+v, %v", reply, err)
	}
}

func TestThinkingLeavesRoomForTheAnswer(t *testing.T) {
	said := scripted.Raw(scripted.AnthropicEvents("", "hi")...)
	alwaysThinks := scripted.Fail(400, `"thinking.type.disabled" is not supported for this model.`)
	claude := func(effort string) profile.Profile {
		return profile.Profile{Provider: profile.Anthropic, Model: "m", Effort: effort}
	}
	for _, c := range []struct {
		rig  *vendorRig
		want []string
	}{
		{newVendorRig(t, claude("high"), said), []string{`"max_tokens":20000`}},
		{newVendorRig(t, claude("none"), said), []string{`"max_tokens":4000`, `"disabled"`}},
		{newVendorRig(t, claude("none"), alwaysThinks, said), []string{`"max_tokens":20000`, `"effort":"low"`, "!disabled"}},
		{newVendorRig(t, cloud("openai", "m"), scripted.Say("hi")), []string{`"max_tokens":20000`}},
		{newVendorRig(t, cloud("groq", "m"), scripted.Say("hi")), []string{`"max_tokens":4000`}},
		{newVendorRig(t, compatible, scripted.Say("hi")), []string{`"max_tokens":4000`, `"thinking_budget_tokens":2000`}},
	} {
		req := toolRequest()
		req.MaxTokens = 4000
		c.rig.chat(req)
		c.rig.sent(c.want...)
	}
}

// responsesServer follows the types of OpenAI's Python library. It returns the bodies that it was sent.
func responsesServer(r *vendorRig, replies ...scripted.Reply) *[]string {
	var bodies []string
	r.server.Handle("POST /v1/responses", func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		bodies = append(bodies, string(body))
		replies[len(bodies)-1](w, req)
	})
	return &bodies
}

func responsesEvents(events ...string) scripted.Reply {
	return scripted.Raw("data: " + strings.Join(events, "\n\ndata: ") + "\n\n")
}

const needsResponses = "Function tools with reasoning_effort are not supported for gpt-5.5 in /v1/chat/completions. " +
	"Please use /v1/responses instead."

func TestToolsThroughTheResponsesProtocol(t *testing.T) {
	const completed = `{"type":"response.completed","response":{"object":"response","error":null,"incomplete_details":null,` +
		`"usage":{"input_tokens":9,"input_tokens_details":{"cached_tokens":4},"output_tokens":3}}}`
	r := newVendorRig(t, cloud("openai", "gpt-5.5"), scripted.Fail(400, needsResponses))
	bodies := responsesServer(r, responsesEvents(
		`{"type":"response.created","response":{"object":"response","usage":null}}`,
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning",`+
			`"id":"rs_1","summary":[],"encrypted_content":"sealed"}}`,
		`{"type":"response.output_item.added","output_index":1,`+
			`"item":{"type":"function_call","call_id":"c1","name":"shell","arguments":""}}`,
		`{"type":"response.function_call_arguments.delta","output_index":1,"delta":"{\"command\":"}`,
		`{"type":"response.function_call_arguments.delta","output_index":1,"delta":"\"ls\"}"}`,
		`{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","call_id":"c1","name":"shell",`+
			`"arguments":"{\"command\":\"ls\"}"}}`,
		completed,
	), scripted.Fail(400, "Unsupported parameter: 'temperature' is not supported with this model."),
		responsesEvents(`{"type":"response.output_text.delta","delta":"hi"}`, completed),
		responsesEvents(`{"type":"response.output_text.delta","delta":"hi"}`),
		responsesEvents(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"boom"}}}`))

	first := r.chat(toolRequest())
	want := inference.ToolCall{ID: "c1", Name: "shell", Arguments: `{"command":"ls"}`}
	if len(first.Calls) != 1 || first.Calls[0] != want || first.Usage != (inference.Usage{Prompt: 9, Cached: 4, Completion: 3}) {
		t.Fatalf("got %+v", first)
	}
	next := toolRequest(answered(first)...)
	next.Temperature = new(0.2)
	if reply := r.chat(next); reply.Text != "hi" {
		t.Errorf("got %+v", reply)
	}
	for _, part := range []string{
		`"store":false`, `{"type":"function","name":"shell"`, `"strict":false`,
		`{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"},{"type":"function_call","call_id":"c1"`,
		`{"type":"function_call_output","call_id":"c1","output":"fine"}`,
	} {
		if !strings.Contains((*bodies)[2], part) {
			t.Errorf("want %s in %s", part, (*bodies)[2])
		}
	}
	r.fails("before the reply was complete")
	r.fails("boom")
	if strings.Contains((*bodies)[3], "hunter2") {
		t.Error("a secret was sent")
	}
}

func TestModelThatHasOnlyResponses(t *testing.T) {
	only := scripted.Fail(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
	r := newVendorRig(t, cloud("openai", "gpt-5-pro"), only)
	responsesServer(r, scripted.Status(200, `{"object":"response","incomplete_details":{"reason":"max_output_tokens"},
		"output":[{"type":"message","content":[{"type":"output_text","text":"hi"}]}]}`))
	reply := r.chat(inference.Request{Schema: json.RawMessage(`{}`), Messages: toolRequest().Messages})
	if reply.Text != "hi" || reply.Finish != inference.FinishLength {
		t.Errorf("got %+v", reply)
	}
}

func TestProxyWithoutResponsesGoesOnWithoutTools(t *testing.T) {
	r := newVendorRig(t, compatible, scripted.Fail(400, needsResponses))
	responsesServer(r, scripted.Status(404, "not found"))
	if _, err := r.Chat(t.Context(), toolRequest(), nil); !errors.Is(err, inference.ErrNoTools) {
		t.Errorf("got %v", err)
	}
}
