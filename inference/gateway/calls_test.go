package gateway_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
)

func user(parts ...inference.Part) inference.Message {
	return inference.Message{Role: inference.User, Parts: parts}
}

func assistant(parts ...inference.Part) inference.Message {
	return inference.Message{Role: inference.Assistant, Parts: parts}
}

// toolRequest offers a shell, with a question and then further messages.
func toolRequest(further ...inference.Message) inference.Request {
	shell := inference.ToolSpec{
		Name: "shell", Description: "Runs a command.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"command":{"type":"string"}}}`),
	}
	start := []inference.Message{inference.TextMessage(inference.System, "Be brief."), user(inference.Text("Why?"))}
	return inference.Request{Tools: []inference.ToolSpec{shell}, Messages: append(start, further...), Retracts: true}
}

// answered returns a reply's message, and one with a result for each of its calls.
func answered(reply inference.Reply) []inference.Message {
	var said, results []inference.Part
	for _, thought := range reply.Thoughts {
		said = append(said, thought)
	}
	said = append(said, inference.Text(reply.Text))
	for _, call := range reply.Calls {
		said = append(said, call)
		results = append(results, inference.ToolResult{CallID: call.ID, Name: call.Name, Text: "fine"})
	}
	return []inference.Message{assistant(said...), user(results...)}
}

func (r *vendorRig) chat(req inference.Request) inference.Reply {
	r.t.Helper()
	reply, err := r.Chat(r.t.Context(), req, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	return reply
}

// streamOf is a stream of OpenAI's protocol with these deltas, which ends with the reason "stop".
func streamOf(deltas ...string) scripted.Reply {
	var events []string
	for _, delta := range deltas {
		events = append(events, `data: {"choices":[{"delta":`+delta+"}]}\n\n")
	}
	return scripted.Raw(append(events, `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n\n", scripted.Done)...)
}

func callPieces(pieces ...string) scripted.Reply {
	deltas := []string{`{"content":"\n\n"}`}
	for _, piece := range pieces {
		deltas = append(deltas, `{"tool_calls":[`+piece+`]}`)
	}
	return streamOf(deltas...)
}

var compatible = profile.Profile{Provider: profile.OpenAI, Model: "m"}

func TestCallsAsServersSendThem(t *testing.T) {
	const (
		first  = `"function":{"name":"shell","arguments":"{\"n\":1}"}`
		second = `"function":{"name":"shell","arguments":"{\"n\":2}"}`
		open   = `"function":{"name":"shell","arguments":"{\"n\":"}`
		one    = `"function":{"arguments":"1}"}`
		two    = `"function":{"arguments":"2}"}`
	)
	for name, reply := range map[string]scripted.Reply{
		"OpenAI": scripted.Calls("",
			scripted.Call{Name: "shell", Arguments: `{"n":1}`}, scripted.Call{Name: "shell", Arguments: `{"n":2}`}),
		"interleaved": callPieces(`{"index":0,"id":"a",`+open+`}`, `{"index":1,"id":"b",`+open+`}`,
			`{"index":0,`+one+`}`, `{"index":1,`+two+`}`),
		"no index":        callPieces(`{"id":"a",`+open+`}`, `{`+one+`}`, `{"id":"b",`+open+`}`, `{`+two+`}`),
		"no ID":           callPieces(`{"index":0,`+open+`}`, `{"index":0,`+one+`}`, `{"index":1,`+second+`}`),
		"neither":         callPieces(`{`+open+`}`, `{`+one+`}`, `{`+second+`}`),
		"all at index 0":  callPieces(`{"index":0,"id":"",`+first+`}`, `{"index":0,"id":"",`+second+`}`),
		"one ID for both": callPieces(`{"index":0,"id":"a",`+first+`}`, `{"index":1,"id":"a",`+second+`}`),
		"an ID a piece":   callPieces(`{"index":0,"id":"a",`+open+`}`, `{"index":0,"id":"b",`+one+`}`, `{"index":1,"id":"c",`+second+`}`),
		"name repeated": callPieces(`{"index":0,`+open+`}`, `{"index":0,"function":{"name":"shell","arguments":"1}"}}`,
			`{"index":0,"function":{"name":"shell","arguments":""}}`, `{"index":1,`+second+`}`),
		"objects": callPieces(`{"function":{"name":"shell","arguments":{"n":1}}},{"function":{"name":"shell","arguments":{"n":2}}}`),
		"not streamed": scripted.Status(http.StatusOK,
			`{"choices":[{"message":{"content":null,"tool_calls":[{`+first+`},{`+second+`}]},"finish_reason":"tool_calls"}]}`),
	} {
		got := newVendorRig(t, compatible, reply).chat(toolRequest())
		if len(got.Calls) != 2 || got.Text != "" || got.Finish != inference.FinishStop || got.Usage.Completion == 0 {
			t.Errorf("%s: got %+v", name, got)
			continue
		}
		a, b := got.Calls[0], got.Calls[1]
		if a.ID == "" || b.ID == "" || a.ID == b.ID || a.Name+a.Arguments+b.Name+b.Arguments != `shell{"n":1}shell{"n":2}` {
			t.Errorf("%s: got %+v", name, got.Calls)
		}
	}
}

// foreignHistory holds what other vendors and a clumsy model leave behind.
func foreignHistory() []inference.Message {
	long := "call_" + strings.Repeat("x", 60)
	return []inference.Message{
		assistant(inference.Reasoning{Text: "foreign", Opaque: json.RawMessage(`{"signature":"foreign"}`), Origin: "elsewhere"},
			inference.ToolCall{ID: "functions.shell:0", Name: "shell", Arguments: `{"command":"ls`},
			inference.ToolCall{ID: long, Name: "no such.tool", Arguments: ""}),
		user(inference.ToolResult{CallID: "functions.shell:0", Name: "shell", Failed: true},
			inference.ToolResult{CallID: long, Name: "no such.tool", Text: "unknown"}, inference.Text("Try the logs.")),
		assistant(inference.Text("I cannot.")),
		user(inference.Text("Do.")),
		assistant(inference.Text("\n"), inference.ToolCall{ID: "functions.shell:0", Name: "shell", Arguments: `["ls"]`}),
		user(inference.ToolResult{CallID: "functions.shell:0", Name: "shell", Text: "a b"}),
	}
}

func TestVendorsAcceptAForeignHistory(t *testing.T) {
	hi, anthropicHi := scripted.Say("hi"), scripted.Raw(scripted.AnthropicEvents("", "hi")...)
	for name, c := range map[string]struct {
		profile profile.Profile
		reply   scripted.Reply
	}{
		"OpenAI":    {compatible, scripted.Strict(hi, scripted.OpenAIRule())},
		"Mistral":   {compatible, scripted.Strict(hi, scripted.MistralRule(), scripted.OpenAIRule())},
		"DeepSeek":  {compatible, scripted.Strict(hi, scripted.ReasoningRule(), scripted.OpenAIRule())},
		"Gemini":    {compatible, scripted.Strict(hi, scripted.GeminiRule(), scripted.OpenAIRule())},
		"Anthropic": {anthropic, scripted.Strict(anthropicHi, scripted.AnthropicRule(nil))},
		"Ollama":    {profile.Profile{Provider: profile.Ollama, Model: "m"}, scripted.Raw(scripted.OllamaLines("", "hi")...)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newVendorRig(t, c.profile, slices.Repeat([]scripted.Reply{c.reply}, 5)...)
			r.chat(toolRequest(foreignHistory()...))
			r.sent("!foreign", "Try the logs.", "(failed)", "invalid_json")
			before := r.server.Requests()
			r.chat(toolRequest(foreignHistory()...))
			if after := r.server.Requests(); len(after) != len(before)+1 || after[len(before)].Body != before[len(before)-1].Body {
				t.Errorf("the same history took %d more requests, or changed", len(after)-len(before))
			}
		})
	}
}

func TestReasoningGoesBackToItsOriginOnly(t *testing.T) {
	const call = `{"tool_calls":[{"index":0,"id":"a","function":{"name":"shell","arguments":"{}"}}]}`
	for name, c := range map[string]struct {
		provider profile.Provider
		reply    scripted.Reply
		want     string
	}{
		"DeepSeek": {
			profile.OpenAI, streamOf(`{"reasoning_content":"let me "}`, `{"reasoning_content":"see"}`, call),
			`"reasoning_content":"let me see"`,
		},
		"Gemini": {
			profile.OpenAI, callPieces(`{"id":"a","function":{"name":"shell"},"extra_content":{"google":{"thought_signature":"c2ln"}}}`),
			`"extra_content":{"google":{"thought_signature":"c2ln"}}`,
		},
		"OpenRouter": {
			profile.OpenAI, streamOf(
				`{"reasoning":"let me ","reasoning_details":[{"type":"reasoning.text","text":"let me ","format":"f","index":0}]}`,
				`{"reasoning":"see","reasoning_details":[{"type":"reasoning.text","text":"see","index":0}]}`,
				`{"reasoning_details":[{"type":"reasoning.text","signature":"c2ln","index":0},`+
					`{"type":"reasoning.encrypted","data":"ZA==","index":1}]}`, call),
			`"reasoning_details":[{"type":"reasoning.text","format":"f","index":0,"text":"let me see","signature":"c2ln"},` +
				`{"type":"reasoning.encrypted","index":1,"data":"ZA=="}]`,
		},
		"Ollama": {
			profile.Ollama,
			scripted.Raw(`{"message":{"thinking":"let me see","tool_calls":[{"function":{"name":"shell","arguments":{}}}]},"done":true}`),
			`"thinking":"let me see"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newVendorRig(t, profile.Profile{Provider: c.provider, Model: "m"}, c.reply, c.reply, c.reply)
			next := toolRequest(answered(r.chat(toolRequest()))...)
			r.chat(next)
			r.sent(c.want)
			r.update(func(p *profile.Profile) { p.Model = "other" })
			r.chat(next)
			r.sent("!let me see", "!c2ln")
		})
	}
}

func (r *vendorRig) update(change func(*profile.Profile)) {
	r.t.Helper()
	change(&r.profile)
	if err := r.profiles.Update("p", r.profile); err != nil {
		r.t.Fatal(err)
	}
}

// anthropicCalls streams a thought, a text, a call, a redacted thought and a call without arguments.
func anthropicCalls(thought, signature string) scripted.Reply {
	start := func(index, block string) string {
		return `data: {"type":"content_block_start","index":` + index + `,"content_block":` + block + "}\n\n"
	}
	delta := func(index, delta string) string {
		return `data: {"type":"content_block_delta","index":` + index + `,"delta":` + delta + "}\n\n"
	}
	return scripted.Raw(
		start("0", `{"type":"thinking","thinking":"","signature":""}`),
		delta("0", `{"type":"thinking_delta","thinking":"`+thought+`"}`),
		delta("0", `{"type":"signature_delta","signature":"`+signature+`"}`),
		start("1", `{"type":"text","text":""}`),
		delta("1", `{"type":"text_delta","text":"Looking."}`),
		start("2", `{"type":"tool_use","id":"toolu_1","name":"shell","input":{}}`),
		delta("2", `{"type":"input_json_delta","partial_json":"{\"command\":"}`),
		delta("2", `{"type":"input_json_delta","partial_json":"\"ls\"}"}`),
		start("3", `{"type":"redacted_thinking","data":"hidden-`+signature+`"}`),
		start("4", `{"type":"tool_use","id":"toolu_2","name":"shell","input":{}}`),
		delta("4", `{"type":"input_json_delta","partial_json":""}`),
		`data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":10}}`+"\n\n",
		`data: {"type":"message_stop"}`+"\n\n")
}

var anthropic = profile.Profile{Provider: profile.Anthropic, Model: "m", Effort: "high"}

func TestAnthropicCalls(t *testing.T) {
	reply := scripted.Strict(anthropicCalls("hm", "sig"), scripted.AnthropicRule(map[string]string{"sig": "hm"}))
	r := newVendorRig(t, anthropic, reply, reply)
	got := r.chat(toolRequest())
	want := []inference.ToolCall{
		{ID: "toolu_1", Name: "shell", Arguments: `{"command":"ls"}`},
		{ID: "toolu_2", Name: "shell", Arguments: "{}"},
	}
	if !reflect.DeepEqual(got.Calls, want) || got.Text != "Looking." || got.Finish != inference.FinishStop {
		t.Fatalf("got %+v", got)
	}
	next := toolRequest(answered(got)...)
	next.AnswerNow = true
	r.chat(next)
	const mark = `,"cache_control":{"type":"ephemeral"}}`
	r.sent(`[{"type":"thinking","thinking":"hm","signature":"sig"},{"type":"text","text":"Looking."}`,
		`{"command":"ls"}},{"type":"redacted_thinking","data":"hidden-sig"},{"type":"tool_use"`,
		`"Be brief."`+mark, `"Why?"`+mark, `"toolu_2","content":"fine"`+mark,
		`"tool_choice":{"type":"none"}`, `"input_schema":{"type":"object"`)
}

func TestAnthropicRefusesAnOldThought(t *testing.T) {
	reply := scripted.Strict(anthropicCalls("later", "new"), scripted.AnthropicRule(map[string]string{"new": "later"}))
	r := newVendorRig(t, anthropic, anthropicCalls("hm", "old"), reply, reply, reply)
	history := answered(r.chat(toolRequest()))
	history = append(history, answered(r.chat(toolRequest(history...)))...)
	r.chat(toolRequest(history...))
	r.sent(`!"old"`, "!hidden-old", `"signature":"new"`, `"type":"adaptive"`)
}

func TestOlderAnthropicModelGoesOnWithoutItsThoughts(t *testing.T) {
	reply := scripted.Strict(scripted.Raw(scripted.AnthropicEvents("", "hi")...), scripted.AnthropicRule(nil))
	r := newVendorRig(t, anthropic, scripted.Fail(400, "adaptive thinking is not supported on this model"), reply, reply, reply)
	r.chat(toolRequest(foreignHistory()...))
	r.sent(`!"thinking"`)
	r.chat(toolRequest())
	r.sent(`"budget_tokens"`)
}

func TestSignedThoughtWithASecretIsLeftOut(t *testing.T) {
	reply := scripted.Strict(anthropicCalls("", "sig"), scripted.AnthropicRule(nil))
	r := newVendorRig(t, anthropic, anthropicCalls("it is Zq81vXw0pLk3", "holds-it"), reply)
	history := answered(r.chat(toolRequest()))
	history[1].Parts = append(history[1].Parts, inference.Text("DB_PASSWORD=Zq81vXw0pLk3"))
	r.chat(toolRequest(history...))
	r.sent("!Zq81vXw0pLk3", `!"holds-it"`)
}

func TestEveryPartIsMaskedAndRecorded(t *testing.T) {
	r := newVendorRig(t, compatible, scripted.Say("hi"))
	r.keepLedgerTexts()
	req := toolRequest(
		assistant(
			inference.ToolCall{ID: "a", Name: "shell", Arguments: `{"command":"cd /srv\nexport API_TOKEN=Zq81vXw0\u0070Lk1\nmake"}`},
			inference.ToolCall{ID: "b", Name: "shell", Arguments: `{"password": "Zq81vXw0pLk2", "n": 1}`},
			inference.ToolCall{ID: "c", Name: "Zq81vXw0pLk4", Arguments: `{"command":"DB_PASSWORD=Zq81vXw0pLk3`}),
		user(inference.ToolResult{CallID: "a", Name: "shell", Text: "SECRET_KEY=Zq81vXw0pLk4"},
			inference.ToolResult{CallID: "b", Name: "shell"}, inference.ToolResult{CallID: "c", Name: "Zq81vXw0pLk4"}))
	req.Tools = append(req.Tools, inference.ToolSpec{
		Name: "db", Description: "Uses postgres://me:Zq81vXw0pLk5@db/app",
		Parameters: json.RawMessage(`{"type":"object","properties":{"password":{"type":"string","default":"Zq81vXw0pLk5"}}}`),
	})
	reply := r.chat(req)
	r.sent("!Zq81vXw0", `"password":{"type":"string","default":"***"}`)
	calls := r.server.Requests()[0].Messages[2].ToolCalls
	if calls[0].Arguments != `{"command":"cd /srv\nexport API_TOKEN=***\nmake"}` || calls[1].Arguments != `{"password": "***", "n": 1}` {
		t.Errorf("sent %+v", calls)
	}
	entries, err := r.Ledger().Since(time.Time{}, 0)
	if err != nil || len(entries) != 1 || entries[0].Masked != reply.Masked || reply.Distinct != 5 {
		t.Fatalf("got %+v, %+v, %v", reply, entries, err)
	}
	text, err := r.Ledger().Text(entries[0])
	for _, want := range []string{"[tool db]\nUses postgres://me:***@db/app", "[call of shell]\n{", "[result of shell]\nSECRET_KEY=***"} {
		if err != nil || !strings.Contains(text, want) || strings.Contains(text, "Zq81vXw0") {
			t.Errorf("want %q in %s (%v)", want, text, err)
		}
	}
}

func TestSecretLearntLaterIsMaskedInEarlierMessages(t *testing.T) {
	r := newVendorRig(t, compatible, scripted.Say("a"), scripted.Say("b"))
	req := toolRequest(assistant(inference.Text("I saw Zq81vXw0pLk3.")), user(inference.Text("And?")))
	req.Secrets = new(mask.Known)
	r.chat(req)
	r.sent("Zq81vXw0pLk3")
	req.Messages = append(req.Messages, assistant(inference.Text("a")), user(inference.Text("DB_PASSWORD=Zq81vXw0pLk3")))
	r.chat(req)
	r.sent("!Zq81vXw0pLk3")
}

func TestResultsCountTowardsTheInputLimit(t *testing.T) {
	r := newVendorRig(t, compatible)
	_, err := r.Chat(t.Context(), toolRequest(user(inference.ToolResult{Text: strings.Repeat("x", profile.DefaultInputLimit)})), nil)
	if _, overflow := errors.AsType[*inference.OverflowError](err); !overflow {
		t.Errorf("got %v", err)
	}
}

func TestCallsBecomeTextWithoutTools(t *testing.T) {
	r := newVendorRig(t, compatible, scripted.Say("hi"))
	req := toolRequest(foreignHistory()...)
	req.Tools = nil
	r.chat(req)
	r.sent("!tool_calls", `!"role":"tool"`, `Result of the tool shell:\na b`)
}

func TestPresetsDoNotSpeakAgainstTools(t *testing.T) {
	for model, hint := range map[string]string{"gpt-oss-20b": "Call no tools", "qwen3": "write no", "llama-3": "function calls"} {
		r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: model}, scripted.Say("hi"))
		r.chat(toolRequest())
		r.sent("Within the rules above", "!"+hint)
	}
}

func TestOllamaIsAskedAgainIfItCallsInsteadOfAnswering(t *testing.T) {
	call := scripted.Raw(`{"message":{"content":"Wait.","tool_calls":[{"function":{"name":"shell","arguments":{}}}]},"done":true}`)
	r := newVendorRig(t, profile.Profile{Provider: profile.Ollama, Model: "m"}, call, scripted.Raw(scripted.OllamaLines("", "hi")...))
	req := toolRequest()
	req.AnswerNow = true
	if reply := r.chat(req); reply.Text != "hi" || len(reply.Calls) > 0 {
		t.Errorf("got %+v", reply)
	}
	r.sent(`!"tools"`)
}

func TestReplyLimitThatIsTooHigh(t *testing.T) {
	for _, c := range []struct {
		status int
		said   string
		want   int
	}{
		{400, "max_tokens is too large: 16384. This model supports at most 4096 completion tokens, whereas you provided 16384.", 4096},
		{400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8192},
		{400, "`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window`",
			8192},
		{400, "It has a maxOutputTokens value of 16384 but the supported range is from 1 (inclusive) to 8193 (exclusive).", 8192},
		{400, "This model's maximum context length is 8192 tokens. " +
			"However, you requested 17000 tokens (616 in the messages, 16384 in the completion).", 0},
		{400, "This model's maximum context length is 16384 tokens. " +
			"However, you requested 17000 tokens (616 in the messages, 16384 in the completion).", 0},
		{400, "'max_tokens' or 'max_completion_tokens' is too large: 16384. This model's maximum context length is 8192 tokens", 0},
		{402, "This request requires more credits, or fewer max_tokens. You requested up to 16384 tokens, but can only afford 3000.", 3000},
		{413, "Request too large on tokens per minute (TPM): Limit 8000, Requested 17000", 0},
		{422, "`inputs` tokens + `max_new_tokens` must be <= 8192. Given: 2000 `inputs` tokens and 16384 `max_new_tokens`", 4096},
	} {
		r := newVendorRig(t, compatible, scripted.Fail(c.status, c.said), scripted.Say("hi"))
		req := toolRequest()
		req.MaxTokens = 16384
		r.chat(req)
		if got := r.server.Requests()[1].MaxTokens; got != c.want {
			t.Errorf("%s: then asked for %d", c.said, got)
		}
	}
}
