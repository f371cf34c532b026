package gateway_test

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func (r *vendorRig) keepLedgerTexts() {
	r.Configure(gateway.Options{Privacy: config.Default().Privacy})
}

func (r *vendorRig) callsTools() bool {
	r.t.Helper()
	target, err := r.Resolve("p")
	if err != nil {
		r.t.Fatal(err)
	}
	return target.CallsTools
}

func TestRefusalsOfTools(t *testing.T) {
	for server, refusal := range map[string]scripted.Reply{
		"scripted":     scripted.NoTools(),
		"llama-server": scripted.Fail(500, "tools param requires --jinja flag"),
		"older one":    scripted.Fail(500, "Unsupported param: tools"),
		"Ollama":       scripted.Fail(400, "registry.ollama.ai/library/gemma3:4b does not support tools"),
		"vLLM": scripted.Status(400,
			`{"message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`),
		"LM Studio": scripted.Fail(400, `Error rendering prompt with jinja template: "Unknown test: sequence".`),
		"in its stream": scripted.Raw("event: error\n" +
			`data: {"error":{"message":"Error rendering prompt with jinja template: no"}}` + "\n\n"),
		"OpenRouter": scripted.Fail(404, "No endpoints found that support tool use. To learn more about provider routing, visit the docs"),
		"behind it": scripted.Status(400,
			`{"error":{"message":"Provider returned error","metadata":{"raw":"model features function calling not support"}}}`),
		"OpenAI":      scripted.Fail(400, "Unsupported parameter: 'tools' is not supported with this model."),
		"with effort": scripted.Fail(400, "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions."),
		"Azure":       scripted.Fail(400, "Unrecognized request argument supplied: tools"),
		"Groq":        scripted.Fail(400, "`tool calling` is not supported with this model"),
		"Gemini":      scripted.Fail(400, "Function calling is not enabled for models/gemma-3-27b-it"),
		"DeepSeek":    scripted.Fail(400, "deepseek-reasoner does not support Function Calling"),
		"Bedrock":     scripted.Status(400, `{"message":"This model doesn't support tool use."}`),
		"LiteLLM":     scripted.Fail(400, "UnsupportedParamsError: m does not support parameters: ['tools']"),
		"pydantic": scripted.Status(422,
			`{"detail":[{"type":"extra_forbidden","loc":["body","tools"],"msg":"Extra inputs are not permitted"}]}`),
	} {
		r := newVendorRig(t, compatible, refusal)
		if _, err := r.Chat(t.Context(), toolRequest(), nil); !errors.Is(err, inference.ErrNoTools) || r.callsTools() {
			t.Errorf("%s: got %v", server, err)
		}
	}
}

func TestOtherErrorsAreNoRefusalOfTools(t *testing.T) {
	for _, said := range []string{
		"Invalid schema for function 'shell': 'oneOf' is not supported.",
		"Unknown parameter: 'tools[0].function.strict'.",
		"Failed to call a function. Please adjust your prompt.",
		"This model does not support parallel tool calls",
		"the model is not available",
	} {
		r := newVendorRig(t, compatible, scripted.Fail(400, said))
		if _, err := r.Chat(t.Context(), toolRequest(), nil); err == nil || errors.Is(err, inference.ErrNoTools) || !r.callsTools() {
			t.Errorf("%s: got %v", said, err)
		}
	}
}

func TestNoToolsIsRememberedAndCostsNothing(t *testing.T) {
	r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m", Trusted: true}, scripted.NoTools(), scripted.NoTools())
	if err := r.profiles.Add(profile.Profile{Name: "cloud", Provider: profile.OpenAI, URL: r.server.URL, Model: "other"}); err != nil {
		t.Fatal(err)
	}
	r.update(func(p *profile.Profile) { p.Fallback, p.FallbackUnasked = "cloud", true })
	for range 2 {
		if _, err := r.Chat(t.Context(), toolRequest(), nil); !errors.Is(err, inference.ErrNoTools) || len(r.server.Requests()) != 1 {
			t.Fatalf("got %v after %d requests", err, len(r.server.Requests()))
		}
	}
	stored, _ := r.profiles.Find("p")
	if spent, err := r.profiles.Spent(stored); err != nil || spent.Input != 0 || !stored.NoTools {
		t.Errorf("got %+v, %+v, %v", stored, spent, err)
	}
	r.update(func(p *profile.Profile) { p.ContextSize = 9000 })
	if r.callsTools() {
		t.Error("an unrelated change made it forget")
	}
	r.update(func(p *profile.Profile) { p.Model = "newer" })
	if !r.callsTools() {
		t.Error("another model is not tried")
	}
	r.update(func(p *profile.Profile) { p.Protocol = profile.ProtocolTools })
	if _, err := r.Chat(t.Context(), toolRequest(), nil); !errors.Is(err, inference.ErrNoTools) || !r.callsTools() {
		t.Errorf("under the protocol tools: %v", err)
	}
	r.update(func(p *profile.Profile) { p.Protocol = profile.ProtocolJSON })
	if r.callsTools() {
		t.Error("the protocol json calls tools")
	}
	if newVendorRig(t, profile.Profile{Provider: profile.CLI, Tool: profile.ToolCodex}).callsTools() {
		t.Error("a command-line tool calls tools")
	}
}

func TestServersThatSaySoBeforehand(t *testing.T) {
	const studio = `{"models":[{"type":"llm","key":"m","loaded_instances":[{}],"capabilities":{"trained_for_tool_use":false}}]}`
	for _, c := range []struct {
		provider           profile.Provider
		model, route, says string
	}{
		{profile.OpenAI, "m", "GET /props", `{"chat_template_caps":{"supports_tools":false,"supports_tool_calls":false}}`},
		{profile.OpenAI, "m", "GET /props", `{"chat_template":"{{ messages }}"}`},
		{profile.Ollama, "m", "POST /api/show", `{"capabilities":["completion"]}`},
		{profile.LMStudio, "m", "GET /api/v1/models", studio},
		{profile.LMStudio, profile.AutoModel, "GET /api/v1/models", studio},
	} {
		r := newVendorRig(t, profile.Profile{Provider: c.provider, Model: c.model})
		r.server.Handle(c.route, scripted.Status(http.StatusOK, c.says))
		_, err := r.Chat(t.Context(), toolRequest(), nil)
		if !errors.Is(err, inference.ErrNoTools) || r.callsTools() || len(r.server.Requests()) > 0 {
			t.Errorf("%+v: got %v", c, err)
		}
		if entries, err := r.Ledger().Since(time.Time{}, 0); err != nil || len(entries) != 1 || entries[0].Bytes != 0 || entries[0].Failed {
			t.Errorf("%+v: the ledger has %+v, %v", c, entries, err)
		}
		if stored, _ := r.profiles.Find("p"); stored.NoTools == (c.model == profile.AutoModel) {
			t.Errorf("%+v: stored %+v", c, stored)
		}
	}
}

func TestLocalModelIsJudgedByItsFile(t *testing.T) {
	const withTools = "{% for tool in tools %}{% endfor %}{{ message.tool_calls }}"
	for _, c := range []struct {
		template   string
		parameters uint64
		want       bool
	}{{withTools, 4e9, true}, {withTools, 2e9, false}, {"{{ messages }}", 4e9, false}, {strings.Repeat(" ", 1e5) + withTools, 4e9, true}} {
		r := newRig(t, config.Models{})
		header, size := mockhub.ChatModelHeader(c.template, c.parameters)
		path := r.write("m.gguf", string(header))
		r.must(os.Truncate(path, size)) // the weights are a hole, and take no room
		r.must(r.Profiles.AddModel(profile.Model{Name: "m", Path: path}))
		r.must(r.Profiles.Add(profile.Profile{Name: "m", Provider: profile.Local, Model: "m"}))
		if target, err := r.Gateway.Resolve(""); err != nil || target.CallsTools != c.want {
			t.Errorf("%d parameters and %.20q: got %v, %v", c.parameters, c.template, target.CallsTools, err)
		}
	}
}
