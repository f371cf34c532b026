package gateway_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/realmodel"
	"hearth/store/config"
)

// weatherRequest shows the small model three calls, from which it makes the fourth.
func weatherRequest() inference.Request {
	req := inference.Request{MaxTokens: 60, Temperature: new(0.0), SkipThinking: true, Tools: []inference.ToolSpec{{
		Name: "weather", Description: "Gets the weather.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
	}}}
	var result []inference.Part
	for _, city := range []string{"Paris", "Rome", "Oslo", "Tokyo"} {
		req.Messages = append(req.Messages,
			user(append(result, inference.Text("Weather in "+city+"?"))...),
			assistant(inference.ToolCall{ID: city, Name: "weather", Arguments: `{"city": "` + city + `"}`}))
		result = []inference.Part{inference.ToolResult{CallID: city, Name: "weather", Text: "sunny"}}
	}
	req.Messages = req.Messages[:len(req.Messages)-1]
	return req
}

// callAndAnswer has the model call a tool and then forbids further calls. It returns the usage of a follow-up in between.
func callAndAnswer(t *testing.T, g *gateway.Gateway) inference.Usage {
	t.Helper()
	req, announced := weatherRequest(), false
	reply, err := g.Chat(t.Context(), req, func(e inference.Event) { announced = announced || e.Kind == inference.EventToolCall })
	var arguments struct{ City string }
	if err != nil || len(reply.Calls) == 0 || json.Unmarshal([]byte(reply.Calls[0].Arguments), &arguments) != nil {
		t.Fatalf("got %+v, %v", reply, err)
	}
	call := reply.Calls[0]
	if call.ID == "" || call.Name != "weather" || arguments.City != "Tokyo" || !announced || reply.Finish != inference.FinishStop {
		t.Errorf("got %+v, announced: %v", reply, announced)
	}
	req.Messages = append(req.Messages, assistant(call), user(inference.ToolResult{CallID: call.ID, Name: call.Name, Text: "rain"}))
	followUp, err := g.Chat(t.Context(), req, nil)
	if err != nil {
		t.Fatalf("with the result: %v", err)
	}
	req.AnswerNow, req.MaxTokens = true, 30
	if reply, err := g.Chat(t.Context(), req, nil); err != nil || len(reply.Calls) > 0 {
		t.Errorf("with calls forbidden: %+v, %v", reply, err)
	}
	return followUp.Usage
}

func refusesTools(t *testing.T, g *gateway.Gateway, stillCalls bool) {
	t.Helper()
	if _, err := g.Chat(t.Context(), weatherRequest(), nil); !errors.Is(err, inference.ErrNoTools) {
		t.Errorf("got %v", err)
	}
	if target, err := g.Resolve(""); err != nil || target.CallsTools != stillCalls {
		t.Errorf("afterwards: %+v, %v", target, err)
	}
}

// toolsTemplate returns the chat template to try. HEARTH_TEST_TEMPLATE names another, such as a real model's.
func toolsTemplate(t *testing.T) string {
	t.Helper()
	if path := os.Getenv("HEARTH_TEST_TEMPLATE"); path != "" {
		return path
	}
	path, err := filepath.Abs(filepath.Join("testdata", "tools.jinja"))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRealLlamaServerCallsTools(t *testing.T) {
	t.Parallel()
	address := realmodel.Serve(t, "--jinja", "--chat-template-file", toolsTemplate(t))
	usage := callAndAnswer(t, newVendorRig(t, profile.Profile{Provider: profile.OpenAI, URL: address, Model: "m"}).Gateway)
	if usage.Cached*10 < usage.Prompt*9 {
		t.Errorf("only %d of the follow-up's %d tokens were cached", usage.Cached, usage.Prompt)
	}
}

func TestRealLlamaServerWithoutTools(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--jinja", "--no-jinja"} {
		p := profile.Profile{Provider: profile.OpenAI, URL: realmodel.Serve(t, flag), Model: "m"}
		refusesTools(t, newVendorRig(t, p).Gateway, false)
	}
}

func TestRealLocalModelCallsTools(t *testing.T) {
	t.Parallel()
	start := func(server string) rig {
		r := newRig(t, config.Models{LlamaServer: server, ContextSize: 2048})
		r.add("m", realmodel.File(t))
		target, err := r.Gateway.Resolve("")
		if err != nil || target.CallsTools {
			t.Fatalf("a small model under auto: %+v, %v", target, err)
		}
		target.Profile.Protocol = profile.ProtocolTools
		r.must(r.Profiles.Update(target.Profile.Name, target.Profile))
		return r
	}
	refusesTools(t, start(realmodel.Server(t)).Gateway, true)

	wrapper := filepath.Join(t.TempDir(), "llama-server")
	script := fmt.Sprintf("#!/bin/sh\nexec %q --threads 1 --chat-template-file %q \"$@\"\n", realmodel.Server(t), toolsTemplate(t))
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	callAndAnswer(t, start(wrapper).Gateway)
}

func TestRealOllamaCallsTools(t *testing.T) {
	t.Parallel()
	address := realmodel.Ollama(t)
	realmodel.AddOllamaModel(t, address, "caller", strings.Join([]string{
		"{{ if .Tools }}<|im_start|>system\nTools:\n",
		"{{ range .Tools }}{{ .Function.Name }}: {{ .Function.Description }}\n{{ end }}<|im_end|>\n{{ end }}",
		"{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}",
		`{{ if .ToolCalls }}<call>{{ range .ToolCalls }}`,
		`{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</call>{{ end }}`,
		"<|im_end|>\n{{ end }}<|im_start|>assistant\n",
	}, ""))
	callAndAnswer(t, newVendorRig(t, profile.Profile{Provider: profile.Ollama, URL: address, Model: "caller", ContextSize: 2048}).Gateway)

	// Ollama also speaks the other two protocols, written by other hands than the mocks.
	for _, provider := range []profile.Provider{profile.OpenAI, profile.Anthropic} {
		r := newVendorRig(t, profile.Profile{Provider: provider, URL: address + "/v1", Model: "caller"})
		reply, err := r.Chat(t.Context(), weatherRequest(), nil)
		if err != nil || len(reply.Calls) == 0 || !strings.Contains(reply.Calls[0].Arguments, "Tokyo") {
			t.Errorf("%s: %+v, %v", provider, reply, err)
		}
	}
	for _, provider := range []profile.Provider{profile.Ollama, profile.OpenAI, profile.Anthropic} {
		refusesTools(t, newVendorRig(t, profile.Profile{Provider: provider, URL: address + "/v1", Model: "small"}).Gateway, false)
	}
}
