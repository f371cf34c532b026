// Package preset adds the format hints that a family of models needs.
package preset

import (
	"cmp"
	"slices"
	"strings"

	"hearth/inference"
)

type family struct {
	name string
	// marks are parts of a model's name, in lower case.
	marks []string
	hint  string
	// toolsHint replaces a hint that discourages tool calls, when tools are offered.
	toolsHint string
	// noSystem says that the family was not trained on a system message.
	noSystem bool
}

// families are tried in order: DeepSeek's distilled models name Qwen or Llama too.
var families = []family{
	{
		name: "deepseek", marks: []string{"deepseek"},
		hint: "Keep your reasoning out of the answer, and answer in the language of the question.",
	},
	{
		name: "gpt-oss", marks: []string{"gpt-oss"},
		hint:      "Put the whole answer in your final message. Call no tools, and use a table only when one is asked for.",
		toolsHint: "Put the whole answer in your final message, and use a table only when one is asked for.",
	},
	{
		name: "qwen", marks: []string{"qwen", "qwq"},
		hint:      "Answer in the language of the question, and write no <think> or <tool_call> tags in the answer.",
		toolsHint: "Answer in the language of the question.",
	},
	{
		name: "gemma", marks: []string{"gemma"}, noSystem: true,
		hint: "Start with the answer, and end without an offer of more help.",
	},
	{
		name: "mistral", marks: []string{"mistral", "mixtral", "ministral", "codestral", "devstral", "magistral"},
		hint: "Do not escape underscores or other characters for Markdown inside code, paths or JSON.",
	},
	{
		name: "phi", marks: []string{"phi-", "phi3", "phi4"},
		hint: "Stop when the question is answered; add no further questions or exercises.",
	},
	{
		name: "llama", marks: []string{"llama-", "llama2", "llama3", "llama4", "codellama"},
		hint:      "Start with the answer, with no preamble, and write no function calls.",
		toolsHint: "Start with the answer, with no preamble.",
	},
}

// Apply returns the messages of req with the hints of a preset, which may be empty or "auto" to go by the model's name.
// A format that the prompt asks for still takes precedence.
func Apply(preset, model string, req inference.Request) []inference.Message {
	messages := req.Messages
	model = strings.ToLower(model)
	i := slices.IndexFunc(families, func(f family) bool {
		if preset != "" && preset != "auto" {
			return f.name == preset
		}
		return slices.ContainsFunc(f.marks, func(mark string) bool { return strings.Contains(model, mark) })
	})
	if i < 0 || len(messages) == 0 {
		return messages
	}
	system := families[i].hint
	if len(req.Tools) > 0 {
		system = cmp.Or(families[i].toolsHint, system)
	}
	if messages[0].Role == inference.System {
		system, messages = messages[0].Text()+"\n\nWithin the rules above: "+system, messages[1:]
	}
	if families[i].noSystem && len(messages) > 0 && messages[0].Role == inference.User {
		first := inference.Message{Role: inference.User, Parts: slices.Concat([]inference.Part{inference.Text(system)}, messages[0].Parts)}
		return slices.Concat([]inference.Message{first}, messages[1:])
	}
	return slices.Concat([]inference.Message{inference.TextMessage(inference.System, system)}, messages)
}

// Temperature returns the temperature to send in place of the one that a task suggests. Gemini 3 and later can loop
// below their default, so they keep that.
func Temperature(model string, suggested *float64) *float64 {
	_, version, isGemini := strings.Cut(strings.ToLower(model), "gemini-")
	if isGemini && !strings.HasPrefix(version, "1.") && !strings.HasPrefix(version, "2.") {
		return nil
	}
	return suggested
}
